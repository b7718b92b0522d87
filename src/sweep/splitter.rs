//! Cuts runs into blocks of about a second's work.

use std::collections::VecDeque;

use super::Numbering;
use super::block::Block;
use crate::engine::{Engine, EngineChoice, Wanted, check_lanes};
use crate::error::Result;
use crate::folder::{PartId, Runs, TableReader, TableSet, run_count};
use crate::measures::Detail;
use crate::options::RunOptions;
use crate::parameters::Parameters;

/// About a second's work, in cell-ticks of one swap round on a fast engine.
const BLOCK_EFFORT: f64 = 6e7;
/// These bound a block's memory.
const BLOCK_RUNS: f64 = 4_096.0;
const BLOCK_DETAIL_ROWS: f64 = 32_768.0;

/// Gives the blocks for the runs that one set of tables lacks, in order.
pub(super) struct BlockSplitter<'a> {
    numbering: &'a Numbering,
    engine: EngineChoice,
    threads: usize,
    set: TableSet,
    /// What is left to give out. No gap reaches from one segment into the next.
    gaps: VecDeque<Runs>,
    remaining: u64,
    /// The folder's `runs` table, if only the runs that have a row there are wanted.
    kept: Option<TableReader>,
}

impl<'a> BlockSplitter<'a> {
    pub(super) fn new(
        numbering: &'a Numbering,
        options: &RunOptions,
        set: TableSet,
        gaps: Vec<Runs>,
        kept: Option<TableReader>,
    ) -> Self {
        Self {
            numbering,
            engine: options.engine_choice(),
            threads: options.thread_count(),
            set,
            remaining: run_count(&gaps),
            gaps: gaps.into(),
            kept,
        }
    }

    /// `None` once all runs have been given out.
    pub(super) fn next(&mut self) -> Result<Option<Block>> {
        let Some(gap) = self.gaps.pop_front() else { return Ok(None) };
        let detail = self.numbering.manifest.detail_of(PartId { set: self.set, first_run: gap.start });
        let block = match self.kept.take() {
            Some(mut kept) => self.first_kept_runs(&gap, detail, &mut kept).inspect(|_| self.kept = Some(kept))?,
            None => Block { set: self.set, runs: self.first_runs(&gap, detail), kept: None },
        };
        if block.runs.end < gap.end {
            self.gaps.push_front(block.runs.end..gap.end);
        }
        self.remaining -= block.runs.end - block.runs.start;
        Ok(Some(block))
    }

    fn first_runs(&self, gap: &Runs, detail: Detail) -> Runs {
        let mut count = 0;
        let mut room = 1.0;
        for stretch in self.numbering.stretches(gap.clone()) {
            let share = self.share(&self.numbering.parameters(stretch.combination), detail);
            let fitting = ((room / share) as u64).min(stretch.runs.end - stretch.runs.start);
            count += fitting;
            room -= fitting as f64 * share;
            if stretch.runs.start + fitting < stretch.runs.end {
                break;
            }
        }
        // Blocks shrink towards the end, so that the threads finish together.
        if self.threads > 1 {
            count = count.min(self.remaining / (2 * self.threads as u64));
        }
        // A block fills the lanes, even if that makes it longer.
        let fills_lanes = !detail.needs_watchers() && self.uses_lanes(&self.parameters_of(gap.start));
        let count = count.max(1).next_multiple_of(if fills_lanes { self.engine.lanes() as u64 } else { 1 });
        gap.start..gap.end.min(gap.start + count)
    }

    /// A block that reaches up to the first kept run that it has no room for.
    fn first_kept_runs(&self, gap: &Runs, detail: Detail, table: &mut TableReader) -> Result<Block> {
        let mut kept = Vec::new();
        let mut room = 1.0;
        table.seek(gap.start)?;
        while let Some(run_id) = table.run_id().filter(|run_id| gap.contains(run_id) && room > 0.0) {
            room -= self.share(&self.parameters_of(run_id), detail);
            kept.push(run_id);
            table.advance()?;
        }
        let end = table.run_id().map_or(gap.end, |next| next.min(gap.end));
        Ok(Block { set: self.set, runs: gap.start..end, kept: Some(kept) })
    }

    fn parameters_of(&self, run_id: u64) -> Parameters {
        self.numbering.parameters(self.numbering.stretch_from(run_id).combination)
    }

    fn uses_lanes(&self, parameters: &Parameters) -> bool {
        matches!(self.engine.engine, Engine::Auto | Engine::Lanes)
            && check_lanes(&parameters.job(Wanted::TALLY)).is_ok()
    }

    /// The share of a block that one run takes up.
    fn share(&self, parameters: &Parameters, detail: Detail) -> f64 {
        let Parameters { recipe, rules, .. } = parameters;
        let cells = f64::from(recipe.cells);
        let ticks = f64::from(parameters.ticks);
        let slowness = match self.engine.engine {
            Engine::Reference => 64.0,
            _ if detail.needs_watchers() => 16.0,
            _ if self.uses_lanes(parameters) => 1.0,
            _ => 4.0,
        };
        let runs = if detail.measures && !self.numbering.plan.lacks_resilience { 6.0 } else { 1.0 };
        let rounds = f64::from(rules.swap_rounds.min(4) + 1) / 2.0;
        let generating = cells * f64::from(recipe.resources) / 8.0 + recipe.tiles() as f64;
        let detail_rows = f64::from(u8::from(detail.cells)) * cells + f64::from(u8::from(detail.ticks)) * ticks;
        ((cells * ticks * rounds * slowness * runs + generating) / BLOCK_EFFORT)
            .max(detail_rows / BLOCK_DETAIL_ROWS)
            .max(1.0 / BLOCK_RUNS)
    }
}
