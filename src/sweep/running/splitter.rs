//! Cuts runs into blocks of about a second's work.

use super::run_set::RunSet;
use super::{Block, BlockTask};
use crate::sim::engine::{RunOutputs, check_lanes};
use crate::sim::measures::ExtraTables;
use crate::sim::parameters::Parameters;
use crate::store::folder::{Folder, Part, Runs, common, joined, run_count, table_cursor};
use crate::store::tables::{RowCursor, Table};
use crate::support::{Engine, EngineChoice, Result, RunOptions};
use crate::sweep::plan::{Numbering, Stretch};

/// About a second's work, in cell-ticks of one swap round on a fast engine.
const BLOCK_EFFORT: f64 = 6e7;
/// These bound a block's memory.
const BLOCK_RUNS: f64 = 4_096.0;
const BLOCK_DETAIL_ROWS: f64 = 32_768.0;
/// A block takes up to so many times its usual rows to fill the lanes.
const ROWS_FOR_LANES: f64 = 16.0;

/// Gives the blocks for the runs of one task.
///
/// A block starts with the first runs that are left, and also has the later ones that can share a run with those.
pub(crate) struct BlockSplitter<'a> {
    numbering: &'a Numbering,
    engine: EngineChoice,
    threads: usize,
    /// Of all the runs that there were to give out.
    runs_per_thread: u64,
    task: BlockTask,
    /// What is left to give out. No range reaches from one segment into the next.
    left: RunSet,
    /// How far beyond its first run a block may reach for runs to share with.
    reach: u64,
    /// The folder's `runs` table, if only the runs that have a row there are wanted.
    kept: Option<RowCursor>,
}

impl<'a> BlockSplitter<'a> {
    pub(crate) fn new(numbering: &'a Numbering, options: &RunOptions, task: BlockTask, gaps: Vec<Runs>) -> Self {
        Self {
            numbering,
            engine: options.engine_choice(),
            threads: options.thread_count(),
            runs_per_thread: run_count(&gaps).div_ceil(options.thread_count() as u64),
            task,
            left: RunSet::new(gaps),
            reach: u64::MAX,
            kept: None,
        }
    }

    /// Splits the runs of a folder that has these `parts`. If only some runs are kept, just those are replayed.
    pub(crate) fn for_folder(
        numbering: &'a Numbering,
        folder: &Folder,
        parts: &[Part],
        task: BlockTask,
        gaps: Vec<Runs>,
    ) -> Result<Self> {
        let is_selective = task.is_replay() && !numbering.plan.keep.keeps_all();
        let kept = if is_selective {
            Some(table_cursor(folder, parts.to_vec(), Table::Runs, Table::Runs.run_id_and(&[]))?)
        } else {
            None
        };
        Ok(Self { kept, ..Self::new(numbering, &folder.options, task, gaps) })
    }

    /// Keeps each block within so many runs of its first, for a caller that has to hold the rows of those in between.
    pub(crate) fn within(self, reach: u64) -> Self {
        Self { reach, ..self }
    }

    /// `None` once all runs have been given out.
    pub(crate) fn next(&mut self) -> Result<Option<Block>> {
        self.next_from(0, 1.0)
    }

    /// A block that starts at this run if it can, and has `size` times the usual work. Kept runs are only taken in order.
    pub(crate) fn next_from(&mut self, run_id: u64, size: f64) -> Result<Option<Block>> {
        let wanted = if self.kept.is_none() { self.left.first_from(run_id) } else { None };
        let Some(gap) = wanted.or_else(|| self.left.first_from(0)) else { return Ok(None) };
        let extra_tables = self.extra_tables_of(gap.start);
        let (ranges, kept) = match self.kept.take() {
            Some(mut table) => {
                let (runs, kept) = self.first_kept_runs(&gap, extra_tables, size, &mut table)?;
                self.kept = Some(table);
                (self.left.take(runs), Some(kept))
            }
            None => (self.take_runs_from(gap.start, extra_tables, size), None),
        };
        let next_run = self.left.first_from(0).map_or(u64::MAX, |gap| gap.start);
        Ok(Some(Block { task: self.task, ranges, kept, next_run }))
    }

    /// About how many blocks' work the runs of a stretch are.
    pub(crate) fn work_of(&self, stretch: &Stretch) -> f64 {
        let extra_tables = self.extra_tables_of(stretch.runs.start);
        let sharers = if extra_tables.are_long() { 1 } else { self.numbering.family(&stretch.combination).len() };
        let share = self.share(&self.numbering.parameters(stretch.combination), extra_tables) / sharers as f64;
        share.max(1.0 / BLOCK_RUNS) * (stretch.runs.end - stretch.runs.start) as f64
    }

    /// The tiles of a run's board if the lanes hold it, and else 0.
    pub(crate) fn lane_tiles(&self, run_id: u64) -> u64 {
        let parameters = self.parameters_of(run_id);
        if self.uses_lanes(&parameters) { parameters.recipe.tiles() } else { 0 }
    }

    fn extra_tables_of(&self, first_run: u64) -> ExtraTables {
        self.task.extra_tables(&self.numbering.manifest, first_run)
    }

    /// Takes out the runs of one block, all of the segment of the `first`. A whole block has a `room` of 1.
    fn take_runs_from(&mut self, first: u64, extra_tables: ExtraTables, mut room: f64) -> Vec<Runs> {
        let numbering = self.numbering;
        let segment_end = numbering.manifest.all_runs().iter().map(|runs| runs.end).find(|&end| end > first);
        let reach = first..segment_end.unwrap_or(u64::MAX).min(first.saturating_add(self.reach));
        // A block fills the lanes, even if that makes it longer, unless that takes too much memory or leaves a thread without work.
        let parameters = self.parameters_of(first);
        let fills_lanes = self.uses_lanes(&parameters) && !self.task.takes_only_boards(extra_tables);
        let lanes = if fills_lanes { self.engine.lanes() as u64 } else { 1 };
        let lanes = lanes
            .min((ROWS_FOR_LANES * BLOCK_DETAIL_ROWS / detail_rows(&parameters, extra_tables)) as u64)
            .min(self.runs_per_thread)
            .max(1);
        // Blocks shrink towards the end, so that the threads finish together.
        let share_of_rest = if self.threads > 1 { (2 * self.threads) as f64 / self.left.count as f64 } else { 0.0 };

        let mut taken = Vec::new();
        let mut boards = 0;
        while let Some(gap) = self.left.first_from(first).map(|gap| common(&gap, &reach)).filter(|gap| !gap.is_empty())
        {
            let mut stretch = numbering.stretch_from(gap.start);
            // With cells or ticks, too many rows of the other members would wait in memory.
            let own = [stretch.combination];
            let family = if extra_tables.are_long() { &own } else { numbering.family(&own[0]) };
            let longest = family.iter().map(|&member| self.share(&numbering.parameters(member), extra_tables));
            let share = longest.fold(family.len() as f64 * share_of_rest.max(1.0 / BLOCK_RUNS), f64::max);
            let fitting = (boards + (room / share) as u64).max(1).next_multiple_of(lanes) - boards;
            if fitting == 0 {
                break;
            }
            stretch.runs.end = stretch.runs.end.min(gap.end).min(gap.start + fitting);
            for runs in family.iter().flat_map(|&member| numbering.runs_with_seeds_of(&stretch, member)) {
                taken.extend(self.left.take(common(&runs, &reach)));
            }
            boards += stretch.runs.end - stretch.runs.start;
            room -= (stretch.runs.end - stretch.runs.start) as f64 * share;
        }
        joined(taken)
    }

    /// The runs up to the first kept one that a block has no room for, and those of them that are kept.
    fn first_kept_runs(
        &self,
        gap: &Runs,
        extra_tables: ExtraTables,
        mut room: f64,
        table: &mut RowCursor,
    ) -> Result<(Runs, Vec<u64>)> {
        let mut kept = Vec::new();
        table.seek(gap.start)?;
        while let Some(run_id) = table.run_id().filter(|run_id| gap.contains(run_id) && room > 0.0) {
            room -= self.share(&self.parameters_of(run_id), extra_tables);
            kept.push(run_id);
            table.advance()?;
        }
        let end = table.run_id().map_or(gap.end, |next| next.min(gap.end));
        Ok((gap.start..end, kept))
    }

    fn parameters_of(&self, run_id: u64) -> Parameters {
        self.numbering.parameters(self.numbering.stretch_from(run_id).combination)
    }

    fn uses_lanes(&self, parameters: &Parameters) -> bool {
        matches!(self.engine.engine, Engine::Auto | Engine::Lanes)
            && parameters.is_compact()
            && check_lanes(&parameters.job(RunOutputs::TALLY)).is_ok()
    }

    /// The share of a block that one run takes up.
    fn share(&self, parameters: &Parameters, extra_tables: ExtraTables) -> f64 {
        let Parameters { recipe, rules, .. } = parameters;
        let cells = f64::from(recipe.cells);
        let ticks = if self.task.takes_only_boards(extra_tables) { 1.0 } else { f64::from(parameters.ticks) };
        let slowness = match self.engine.engine {
            Engine::Reference => 64.0,
            _ if self.uses_lanes(parameters) => 1.0,
            _ => 4.0,
        };
        let plan = &self.numbering.plan;
        let keep_takes_copies = !self.task.is_replay() && plan.keep.conditions.needs_resilience();
        let runs = if keep_takes_copies || (extra_tables.measures && !plan.lacks_resilience) { 6.0 } else { 1.0 };
        let rounds = f64::from(rules.swap_rounds.min(4) + 1) / 2.0;
        let generating = cells * f64::from(recipe.resources) / 8.0 + recipe.tiles() as f64;
        ((cells * ticks * rounds * slowness * runs + generating) / BLOCK_EFFORT)
            .max(detail_rows(parameters, extra_tables) / BLOCK_DETAIL_ROWS)
            .max(1.0 / BLOCK_RUNS)
    }
}

/// A run's rows in `cells` and `ticks`.
fn detail_rows(parameters: &Parameters, extra_tables: ExtraTables) -> f64 {
    f64::from(
        u32::from(extra_tables.cells) * parameters.recipe.cells + u32::from(extra_tables.ticks) * parameters.ticks,
    )
}
