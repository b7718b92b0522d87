//! `cellsweep top`.

use std::path::PathBuf;

use clap::Args;
use serde_json::Value as Json;

use super::flags::{ParameterFlags, whole};
use super::{Status, console};
use crate::error::Result;
use crate::folder::{Folder, Purpose};
use crate::query::{CheckedFolder, Field, Filter, Leaders, MOST_ROWS, Order, ParetoFront, RowLocation};
use crate::report::Export;
use crate::stop::Stop;
use crate::sweep::Numbering;
use crate::tables::{Record, Table};
use crate::text::{aligned, counted, shown_json, shown_path};

/// Whole rows are fetched so many at a time.
const PAGE: usize = 5_000;
const EQUALS_ON_THE_FRONT: usize = 100;

#[derive(Args)]
#[command(mut_args(ParameterFlags::as_filter))]
#[command(
    after_help = "A column of the cells or ticks table, such as cells.reactions, ranks the rows of that table.\n\
                        A parameter's flag keeps the runs that have one of its values."
)]
pub(super) struct Arguments {
    /// A folder that cellsweep wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Ranks by these columns in turn, highest first; COLUMN:min puts the lowest first
    #[arg(long, value_name = "COLUMN", value_delimiter = ',', default_value = "total_score")]
    by: Vec<String>,
    /// Puts the lowest first
    #[arg(long, visible_alias = "asc")]
    ascending: bool,
    /// Lists the rows that no other beats in all of these columns, instead of ranking
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', conflicts_with = "by")]
    pareto: Vec<String>,
    /// Keeps the rows for which this holds: stable, "not broad", "max_swap<=2", run_id=1,2,3, won_tick=null; may be repeated
    #[arg(long = "where", visible_alias = "filter", alias = "keep", value_name = "CONDITION")]
    conditions: Vec<String>,
    /// Rows to list [default: 10, or the whole Pareto front]
    #[arg(long, value_name = "N", value_parser = whole(1..=MOST_ROWS as u32))]
    count: Option<u32>,
    /// Saves each run listed as a game file, with a map beside it
    #[arg(long, value_name = "FOLDER")]
    export: Option<PathBuf>,
    /// Replaces files that cellsweep exported there before
    #[arg(long, requires = "export")]
    overwrite: bool,
    /// Prints each whole row as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    parameters: ParameterFlags,
}

impl Arguments {
    fn filters(&self) -> Result<Vec<Filter>> {
        let seeds = self.parameters.text_of("seed").map(|seeds| format!("seed={seeds}"));
        let request = self.parameters.without("seed").choices()?;
        let mut filters = Vec::new();
        for conditions in self.conditions.iter().chain(&seeds) {
            filters.extend(Filter::parse_all(conditions)?);
        }
        filters.extend(Filter::of_choices(&request.lists()?)?);
        request.warn(&super::options(&Stop::new()));
        filters.iter().filter_map(|filter| filter.warning.clone()).for_each(console::warn);
        Ok(filters)
    }

    fn select(&self, results: &CheckedFolder<'_>, orders: &[Order], filters: &[Filter]) -> Result<Vec<RowLocation>> {
        let (fields, count): (Vec<_>, _) =
            (orders.iter().map(|order| order.field).collect(), self.count.map(|count| count as usize));
        if self.pareto.is_empty() {
            let mut leaders = Leaders::new(orders, count.unwrap_or(10));
            results.scan(&fields, filters, &mut |row| {
                leaders.consider(row);
                Ok(())
            })?;
            return Ok(leaders.finish());
        }
        let mut front = ParetoFront::new(orders, count.unwrap_or(EQUALS_ON_THE_FRONT));
        results.scan(&fields, filters, &mut |row| front.consider(row))?;
        Ok(front.finish().into_iter().take(count.unwrap_or(MOST_ROWS)).collect())
    }
}

pub(super) fn main(arguments: Arguments, stop: &Stop) -> Result<Status> {
    let columns = if arguments.pareto.is_empty() { &arguments.by } else { &arguments.pareto };
    let orders = columns.iter().map(|text| Order::parse(text, arguments.ascending)).collect::<Result<Vec<_>>>()?;
    let filters = arguments.filters()?;
    let folder = Folder::open(&arguments.folder, &crate::cli::options(stop))?;
    let results = CheckedFolder::new(&folder)?;
    let places = arguments.select(&results, &orders, &filters)?;
    if places.is_empty() {
        console::note("No row matches.");
    }

    let fields = orders.iter().map(|order| order.field).chain(filters.iter().flat_map(|filter| filter.fields.clone()));
    let keys = shown_keys(&results, &fields.collect::<Vec<_>>())?;
    let export =
        arguments.export.as_deref().map(|folder| Export::new(&results, folder, arguments.overwrite)).transpose()?;
    let ranked_pages = || places.chunks(PAGE).zip((1..).step_by(PAGE));
    if let Some(export) = &export {
        for (places, first_rank) in ranked_pages() {
            results
                .fetch(places)?
                .iter()
                .zip(first_rank..)
                .try_for_each(|(record, rank)| export.check(record, rank))?;
        }
    }
    for (places, first_rank) in ranked_pages() {
        let records = results.fetch(places)?;
        if let Some(export) = &export {
            records.iter().zip(first_rank..).try_for_each(|(record, rank)| export.save(record, rank))?;
        }
        if arguments.json {
            console::print(records.into_iter().map(console::json_line).collect::<String>())?;
        } else {
            let row =
                |record: &Record| keys.iter().map(|key| shown_json(record.get(key).unwrap_or(&Json::Null))).collect();
            console::print(aligned([keys.clone()].into_iter().chain(records.iter().map(row))))?;
        }
    }
    if let Some(folder) = arguments.export.as_deref().filter(|_| !places.is_empty()) {
        let saved = format!("Saved {} in {}.", counted(places.len(), "scenario"), shown_path(folder));
        console::note(format_args!(
            "{saved} A file cannot hold the event buffer's length: the map beside it has the command that replays it."
        ));
    }
    Ok(Status::Done)
}

/// The columns of the table in the terminal: what tells the rows apart, what was asked about, and the result.
fn shown_keys(results: &CheckedFolder<'_>, asked: &[Field]) -> Result<Vec<String>> {
    let manifest = &results.folder.manifest;
    let mut keys = vec!["run_id"];
    match manifest.purpose {
        Purpose::Sweep => {
            keys.extend(["seed"].into_iter().chain(Numbering::stored(results.folder)?.plan.swept_columns()))
        }
        Purpose::Run | Purpose::Search => keys.push("name"),
    }
    for (table, key) in [(Table::Cells, "cells.id"), (Table::Ticks, "ticks.tick")] {
        keys.extend(asked.iter().any(|field| field.table == table).then_some(key));
    }
    let mut seen = std::collections::BTreeSet::new();
    let keys = keys
        .into_iter()
        .map(str::to_owned)
        .chain(asked.iter().map(|field| field.key()))
        .chain(["total_score".into(), "stable".into()]);
    Ok(keys.filter(|key| seen.insert(key.clone())).collect())
}
