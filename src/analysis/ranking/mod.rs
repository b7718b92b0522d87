//! `top`: picks a folder's best rows.

mod columns;
mod leaders;
mod level_rows;
mod ranked_files;

use std::path::{Path, PathBuf};

use arrow_array::RecordBatch;

pub(crate) use leaders::Leaders;
pub(crate) use level_rows::{LEVEL_ORDER, LevelRows};

use super::{RowLocation, fetch, scan};
use crate::formula::{FINAL, Field, Formula, Order, Score, conditions_of, one_of, read_conditions};
use crate::sim::parameters::Choices;
use crate::store::folder::{Folder, Manifest};
use crate::store::tables::{Record, TableSource, batch_of_records};
use crate::support::text::{counted, grouped};
use crate::support::{Result, RunOptions, refuse};
use crate::sweep::plan::left_out_note;
use crate::sweep::{MemoryTables, Results};
use leaders::{MAX_ROWS, ParetoFront, RowsSeen};
use ranked_files::RankedFiles;

/// Whole rows are fetched so many at a time.
const PAGE: usize = 5_000;
const DEFAULT_COUNT: usize = 10;
const EQUALS_ON_THE_FRONT: usize = 100;

/// Picks the best rows of a [`Folder`], in memory that follows their number and not the folder's size.
///
/// A row is a run, joined with its `measures`. If a column of `cells` or `ticks` is named, as in `cells.swaps`, it is a row of
/// that table, joined with its run. Wherever a column is taken, so is a formula, such as `0.7*calm_index - strain_penalty/1e5`.
/// Columns, formulas and conditions are checked when the ranking is run.
///
/// ```
/// use cellsweep::{Choices, Folder, Ranking, RunOptions};
///
/// let folder = Folder::open("data/format-1", &RunOptions::new())?;
/// let ranking = Ranking::new().by(["strain_penalty:min"]).filter("has_swaps").matching(Choices::new().max_swap([2]));
/// let rows = ranking.count(3).rows(&folder)?;
/// assert!(rows.len() == 3 && rows.is_sorted_by_key(|row| row["strain_penalty"].as_i64()));
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct Ranking {
    columns: Vec<String>,
    is_ascending: bool,
    is_pareto: bool,
    conditions: Vec<String>,
    choices: Choices,
    score: Score,
    count: Option<usize>,
    wants_all: bool,
    export: Option<PathBuf>,
    overwrites: bool,
}

impl Ranking {
    /// The ten runs with the highest `total_score`. Among levels, those that are won come first, and then those that live longest;
    /// with no condition, files that cannot be won are left out.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ranks by these columns or formulas in turn, highest first unless a column is better low, and nulls last. `:min` or
    /// `:max` after one says which end comes first. A tick that never came is later than any. Each row then has a formula's
    /// value, under its text.
    pub fn by(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), is_pareto: false, ..self }
    }

    /// Picks the rows that no other beats in all of these columns, instead of ranking.
    pub fn pareto(self, columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { is_pareto: true, ..self.by(columns) }
    }

    /// Puts the lowest first, in each column that does not end in `:max`.
    pub fn ascending(self, is_ascending: bool) -> Self {
        Self { is_ascending, ..self }
    }

    /// Keeps only the rows for which this holds too: `stable`, `not broad`, `max_swap<=2`, `run_id=1,2`, `won_tick=null` or
    /// `swaps/reactions > 2`.
    pub fn filter(mut self, condition: impl Into<String>) -> Self {
        self.conditions.push(condition.into());
        self
    }

    /// Keeps only the runs that have one of the values that `choices` gives each parameter, and its seed if it has one.
    pub fn matching(self, choices: Choices) -> Self {
        Self { choices, ..self }
    }

    /// Lets the terms of this score count as columns, and adds them to each row. Unless told otherwise, it ranks by `final`.
    pub fn score(self, score: Score) -> Self {
        Self { score, ..self }
    }

    /// Picks so many rows, from 1 to 1,000,000. The default is 10, or the whole Pareto front.
    pub fn count(self, count: usize) -> Self {
        Self { count: Some(count), ..self }
    }

    /// Without a [`count`](Self::count), picks every row that matches, and refuses more than 1,000,000.
    pub fn all(self, wants_all: bool) -> Self {
        Self { wants_all, ..self }
    }

    /// Also saves each picked run in this folder as a game file, with its map and its command beside it.
    pub fn export(self, folder: impl AsRef<Path>) -> Self {
        Self { export: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Replaces files that cellsweep exported there before.
    pub fn overwrite(self, overwrites: bool) -> Self {
        Self { overwrites, ..self }
    }

    /// The picked rows, best first.
    ///
    /// # Errors
    /// As [`for_each_page`](Self::for_each_page).
    pub fn rows(&self, folder: &Folder) -> Result<Vec<Record>> {
        let mut rows = Vec::new();
        self.for_each_page(folder, |page| {
            rows.extend(page);
            Ok(())
        })?;
        Ok(rows)
    }

    /// Hands over the picked rows, best first, some thousands at a time. Returns how many there were.
    ///
    /// # Errors
    /// If a column or condition is wrong, the folder is damaged, or an exported file may not be written, all of which is known
    /// before the first page; or the first error that `each` returns.
    pub fn for_each_page(&self, folder: &Folder, mut each: impl FnMut(Vec<Record>) -> Result<()>) -> Result<usize> {
        self.hand_over(|| Results::in_folder(folder), &mut each)
    }

    /// The picked rows as Arrow batches, best first. There is at least one batch.
    ///
    /// # Errors
    /// As [`for_each_page`](Self::for_each_page).
    pub fn tabulate(&self, folder: &Folder) -> Result<Vec<RecordBatch>> {
        self.batches(&folder.manifest, || Results::in_folder(folder))
    }

    /// The same for tables in memory.
    ///
    /// # Errors
    /// Also if an [export](Self::export) is asked for, which takes a folder.
    pub fn tabulate_in_memory(&self, tables: &MemoryTables, options: &RunOptions) -> Result<Vec<RecordBatch>> {
        self.batches(tables.manifest(), || Ok(Results::in_memory(tables, options)))
    }

    fn batches<'a>(&self, manifest: &Manifest, open: impl FnOnce() -> Result<Results<'a>>) -> Result<Vec<RecordBatch>> {
        let columns = self.typed_columns(manifest)?;
        let mut batches = Vec::new();
        let count = self.hand_over(open, &mut |rows| {
            batches.push(batch_of_records(&columns, &rows));
            Ok(())
        })?;
        Ok(if count == 0 { vec![batch_of_records(&columns, &[])] } else { batches })
    }

    /// The results are only opened once all that was asked for has been read.
    fn hand_over<'a>(
        &self,
        open: impl FnOnce() -> Result<Results<'a>>,
        each: &mut dyn FnMut(Vec<Record>) -> Result<()>,
    ) -> Result<usize> {
        let orders = self.orders()?;
        let filters = self.filters()?;
        let results = open()?;
        for warning in filters.iter().filter_map(|filter| filter.warning.as_ref()) {
            results.options().warn(warning);
        }
        self.score.check_tables_in(&results)?;
        let picked = if orders.is_empty() {
            self.pick_in_usual_order(&results, filters)?
        } else {
            self.pick(&results, &orders, &filters)?
        };

        let files = match (&self.export, &results) {
            (Some(out), Results::Folder(checked)) => Some(RankedFiles::new(checked, out, self.overwrites)?),
            (Some(_), Results::Memory(_)) => {
                refuse!("only the runs of a folder can be exported; save these results first")
            }
            (None, _) => None,
        };
        let pages = || picked.chunks(PAGE).zip((1..).step_by(PAGE));
        if let Some(files) = &files {
            for (page, first_rank) in pages() {
                for (row, rank) in fetch(&results, page)?.iter().zip(first_rank..) {
                    files.check(row, rank)?;
                }
            }
        }
        for (page, first_rank) in pages() {
            let mut rows = fetch(&results, page)?;
            if let Some(files) = &files {
                for (row, rank) in rows.iter().zip(first_rank..) {
                    files.save(row, rank)?;
                }
            }
            let ranked_by = orders.iter().map(|order| &order.formula).filter(|formula| formula.column().is_none());
            for formula in self.score.formulas().iter().chain(ranked_by) {
                for row in &mut rows {
                    row.insert(formula.key(), formula.value_in(row).into());
                }
            }
            each(rows)?;
        }
        Ok(picked.len())
    }

    /// Those that are asked for, which may be none.
    fn orders(&self) -> Result<Vec<Order>> {
        if self.columns.is_empty() && self.score.final_term().is_some() {
            return Order::parse_all(FINAL, self.is_ascending, &self.score);
        }
        let mut orders = Vec::new();
        for text in &self.columns {
            orders.extend(Order::parse_all(text, self.is_ascending, &self.score)?);
            Order::check_count(orders.len())?;
        }
        Ok(orders)
    }

    /// All columns that the orders and conditions name.
    fn fields(&self) -> Result<Vec<Field>> {
        let filtered = self.filters()?.into_iter().flat_map(|filter| filter.fields);
        Ok(self.orders()?.into_iter().flat_map(|order| order.formula.fields).chain(filtered).collect())
    }

    fn filters(&self) -> Result<Vec<Formula>> {
        let mut filters = read_conditions(&self.conditions, &self.score)?;
        if let Some(seed) = self.choices.chosen_seed() {
            filters.push(one_of("seed", vec![seed.into()])?);
        }
        filters.extend(conditions_of(&self.choices.lists()?)?);
        Ok(filters)
    }

    fn pick_in_usual_order(&self, results: &Results<'_>, mut filters: Vec<Formula>) -> Result<Vec<RowLocation>> {
        let levels = LevelRows::of(results)?;
        let orders = Order::parse_all(
            if levels.is_some() { LEVEL_ORDER } else { "total_score" },
            self.is_ascending,
            &self.score,
        )?;
        if let Some(levels) = levels
            && filters.is_empty()
            && !self.wants_all
        {
            if let Some(note) = &left_out_note(levels.left_out) {
                results.options().warn(note);
            }
            filters = levels.filters;
        }
        self.pick(results, &orders, &filters)
    }

    fn pick(&self, results: &Results<'_>, orders: &[Order], filters: &[Formula]) -> Result<Vec<RowLocation>> {
        if let Some(count) = self.count.filter(|count| !(1..=MAX_ROWS).contains(count)) {
            refuse!("count is {}; expected 1 to {} rows", grouped(count as u64), grouped(MAX_ROWS as u64));
        }
        let fields = Order::fields_of(orders);
        let mut seen = RowsSeen::new(orders);
        if self.is_pareto {
            let mut front = ParetoFront::new(orders, self.count.unwrap_or(EQUALS_ON_THE_FRONT));
            scan(results, &fields, filters, &mut |row| {
                seen.add(row);
                front.consider(row)
            })?;
            seen.check()?;
            return Ok(front.finish().into_iter().take(self.count.unwrap_or(MAX_ROWS)).collect());
        }
        let wants_all = self.wants_all && self.count.is_none();
        let mut leaders = Leaders::new(orders, self.count.unwrap_or(if wants_all { MAX_ROWS } else { DEFAULT_COUNT }));
        scan(results, &fields, filters, &mut |row| {
            seen.add(row);
            if wants_all && seen.count > MAX_ROWS as u64 {
                refuse!("more than the limit of {} match; give a count, or a filter", counted(MAX_ROWS, "row"));
            }
            leaders.consider(row);
            Ok(())
        })?;
        seen.check()?;
        Ok(leaders.finish())
    }
}
