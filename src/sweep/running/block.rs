//! A block of runs on one worker: make them, and the rows of those that are kept.

use std::ops::Range;

use super::compact_runs::CompactRuns;
use super::planned_run::{Combination, PlannedRun};
use super::run_boards::RunBoards;
use super::scenario_runs::ScenarioRuns;
use crate::sim::engine::Runner;
use crate::sim::measures::ExtraTables;
use crate::store::folder::{Manifest, PartId, RowBlock, Runs, TableSet};
use crate::store::tables::{Census, CensusRow, Rows, RunValues};
use crate::support::Stop;
use crate::sweep::plan::{KeepRule, Numbering};

/// What runs are made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockTask {
    /// Their rows in a set of tables.
    Fill(TableSet),
    /// Their rows in `measures`, in place of older ones.
    Remeasure,
}

impl BlockTask {
    /// Whether the runs have their rows in `runs` and `census` already.
    pub(crate) fn is_replay(self) -> bool {
        self != Self::Fill(TableSet::Original)
    }

    /// Whether it takes no tick to give these tables their rows.
    pub(super) fn takes_only_boards(self, extra_tables: ExtraTables) -> bool {
        self.is_replay() && extra_tables == ExtraTables::BOARDS
    }

    /// What has to be recorded of the runs from this one on.
    pub(crate) fn extra_tables(self, manifest: &Manifest, first_run: u64) -> ExtraTables {
        match self {
            Self::Fill(set) => manifest.extra_tables_of(PartId { set, first_run }),
            Self::Remeasure => ExtraTables::MEASURES,
        }
    }
}

/// Runs of one segment, for one worker.
pub(crate) struct Block {
    pub task: BlockTask,
    /// In order. There is at least one.
    pub ranges: Vec<Runs>,
    /// When runs are replayed in a sweep that keeps only some runs: those that have a row in `runs`.
    pub kept: Option<Vec<u64>>,
    /// The first run that is in none of the blocks up to this one.
    pub next_run: u64,
}

/// The rows of each of a block's ranges, with its `next_run`.
pub(crate) struct BlockRows {
    pub rows: Vec<RowBlock>,
    pub next_run: u64,
}

impl BlockRows {
    /// The runs that it covers, kept or not.
    pub(super) fn run_count(&self) -> u64 {
        self.rows.iter().map(|rows| rows.runs.end - rows.runs.start).sum()
    }
}

/// Makes one block after another, and keeps its memory between them.
pub(crate) struct BlockWorker<'a> {
    numbering: &'a Numbering,
    boards: RunBoards,
    combinations: Vec<Combination<'a>>,
    /// In the order of their `run_id`.
    runs: Vec<PlannedRun>,
}

impl<'a> BlockWorker<'a> {
    pub(crate) fn new(numbering: &'a Numbering, stop: Stop) -> Self {
        Self { numbering, boards: RunBoards::new(stop), combinations: Vec::new(), runs: Vec::new() }
    }

    /// Makes the block's runs, and returns their rows. `None` if the runner is stopped meanwhile.
    pub(crate) fn evaluate(&mut self, runner: &mut Runner, block: Block) -> Option<BlockRows> {
        let task = block.task;
        let set = if let BlockTask::Fill(set) = task { set } else { TableSet::default() };
        let extra_tables = task.extra_tables(&self.numbering.manifest, block.ranges[0].start);
        // Only runs that have been kept are replayed.
        let keep = if task.is_replay() { &KeepRule::default() } else { &self.numbering.plan.keep };
        self.plan_runs(&block, keep);
        if !task.takes_only_boards(extra_tables) {
            self.make_runs(runner, extra_tables, keep)?;
        }
        let mut rows = Vec::new();
        for runs in block.ranges {
            let [start, end] =
                [runs.start, runs.end].map(|run_id| self.runs.partition_point(|run| run.run_id < run_id));
            let batches = self.rows(start..end, task, extra_tables)?.to_batches();
            let census = if task.is_replay() { Vec::new() } else { self.census(start..end) };
            rows.push(RowBlock { set, runs, batches, census, scenarios: Vec::new() });
        }
        runner.stop().check().ok()?;
        Some(BlockRows { rows, next_run: block.next_run })
    }

    fn plan_runs(&mut self, block: &Block, keep: &KeepRule) {
        let numbering = self.numbering;
        self.combinations.clear();
        self.runs.clear();
        let kept = block.kept.as_ref().map(|kept| kept.iter().map(|&run_id| run_id..run_id + 1).collect());
        for stretch in kept.as_ref().unwrap_or(&block.ranges).iter().flat_map(|runs| numbering.stretches(runs.clone()))
        {
            let number = stretch.combination;
            if self.combinations.last().is_none_or(|last| last.number != number) {
                let (parameters, level) = (numbering.parameters(number), numbering.level(number));
                let max_strained = if level.is_some() { u32::MAX } else { keep.max_strained(parameters.recipe.cells) };
                self.combinations.push(Combination {
                    number,
                    parameters,
                    level,
                    family: numbering.family(&number)[0],
                    max_strained,
                });
            }
            let combination = self.combinations.len() - 1;
            self.runs.extend(stretch.runs.clone().map(|run_id| PlannedRun {
                run_id,
                seed: stretch.seed_of(run_id),
                combination,
                is_kept: true,
                ..PlannedRun::default()
            }));
        }
    }

    /// Makes the runs, and finds out which are kept. The damaged copies are run for just those that may be.
    fn make_runs(&mut self, runner: &mut Runner, extra_tables: ExtraTables, keep: &KeepRule) -> Option<()> {
        let tables = keep.tables_with(extra_tables);
        // Most runs go on to their end unless they can be dropped for their strain. Then it pays to record only those that are kept.
        let ends_early = self.combinations.iter().any(|combination| combination.max_strained < u32::MAX);
        let records_later = tables.are_long() && !keep.keeps_all() && !ends_early;
        runner.run_batch(&mut self.compact_runs(if records_later {
            keep.tables_with(ExtraTables::default())
        } else {
            tables
        }));
        self.scenario_runs().make(runner, tables)?;
        self.judge(keep, false)?;
        if records_later {
            runner.run_batch(&mut self.compact_runs(tables));
        }
        if keep.conditions.needs_resilience() || (extra_tables.measures && !self.numbering.plan.lacks_resilience) {
            self.compact_runs(tables).add_resilience(runner)?;
            self.scenario_runs().add_resilience(runner)?;
            self.judge(keep, true)?;
        }
        Some(())
    }

    fn compact_runs(&mut self, tables: ExtraTables) -> CompactRuns<'_> {
        CompactRuns::new(&self.combinations, &mut self.runs, &mut self.boards.generator, tables)
    }

    fn scenario_runs(&mut self) -> ScenarioRuns<'_> {
        ScenarioRuns { combinations: &self.combinations, runs: &mut self.runs, generator: &mut self.boards.generator }
    }

    /// Drops the runs that are not to be kept. A condition on resilience waits until they have that.
    fn judge(&mut self, keep: &KeepRule, has_resilience: bool) -> Option<()> {
        let needs_features = keep.tables_with(ExtraTables::default()).boards;
        for run in self.runs.iter_mut().filter(|run| run.is_kept) {
            let combination = &self.combinations[run.combination];
            run.is_kept = run.summary.as_ref().is_some_and(|summary| keep.flags.admits(summary, run.measures.as_ref()));
            if run.is_kept && !keep.conditions.is_empty() {
                if needs_features && run.features.is_none() {
                    run.features = Some(self.boards.features(combination, run.seed)?);
                }
                let values = RunValues::new(run.row(combination)?, run.measures, run.features);
                run.is_kept = keep.conditions.unmet(&values).all(|unmet| !has_resilience && unmet.needs_resilience());
            }
        }
        Some(())
    }

    /// Returns the rows of the kept runs at these positions.
    fn rows(&mut self, positions: Range<usize>, task: BlockTask, extra_tables: ExtraTables) -> Option<Rows> {
        let mut rows = Rows::default();
        for run in self.runs[positions].iter_mut().filter(|run| run.is_kept) {
            let run_id = run.run_id as i64;
            let combination = &self.combinations[run.combination];
            let measures = if extra_tables.measures { run.measures } else { None };
            if task.is_replay() {
                rows.add_measures(run_id, measures);
            } else {
                rows.add(run.row(combination)?, measures);
            }
            rows.add_ticks(run_id, std::mem::take(&mut run.details.ticks));
            if extra_tables.boards {
                rows.add_board(run_id, Some(run.features.or_else(|| self.boards.features(combination, run.seed))?));
            }
            if extra_tables.cells {
                rows.add_cells(
                    run_id,
                    &self.boards.scenario(combination, run.seed)?,
                    std::mem::take(&mut run.details.cells),
                );
            }
        }
        Some(rows)
    }

    fn census(&self, positions: Range<usize>) -> Vec<CensusRow> {
        let row = |runs: &[PlannedRun]| {
            let Combination { number: combination, parameters, level, .. } = self.combinations[runs[0].combination];
            let mut census = Census::default();
            for run in runs {
                run.count_in(&mut census, &self.combinations[run.combination]);
            }
            let name = level.map(|level| level.name.clone());
            CensusRow { combination, name, parameters: Some(parameters), first_run_id: runs[0].run_id as i64, census }
        };
        self.runs[positions].chunk_by(|a, b| a.combination == b.combination).map(row).collect()
    }
}
