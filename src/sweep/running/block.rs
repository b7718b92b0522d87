//! A block of runs on one worker: make them, and the rows of those that are kept.

use std::ops::{ControlFlow, Range};

use super::planned_run::PlannedRun;
use super::run_boards::RunBoards;
use super::scenario_runs::run_family;
use crate::sim::engine::{Batch, CellEnd, Details, Job, Run, RunOutputs, Runner, ScoringPoint};
use crate::sim::measures::{ExtraTables, Measures, damage};
use crate::sim::model::CompactBoard;
use crate::sim::parameters::Parameters;
use crate::store::folder::{Manifest, PartId, RowBlock, Runs, TableSet};
use crate::store::tables::{Census, CensusRow, Origin, Rows, RunRow};
use crate::support::Stop;
use crate::sweep::plan::Numbering;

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

/// A combination, as far as a block has consecutive runs of it.
struct Combination {
    number: u32,
    parameters: Parameters,
    /// The first combination that it can share runs with.
    family: u32,
}

impl Combination {
    fn point(&self) -> ScoringPoint {
        ScoringPoint::new(self.parameters.ticks, &self.parameters.rules)
    }
}

/// A board that is run once, for one or more of the planned runs.
struct SharedBoard {
    job: usize,
    /// Its part of the worker's `sharers`.
    sharers: Range<usize>,
}

/// Makes one block after another, and keeps its memory between them.
pub(crate) struct BlockWorker<'a> {
    numbering: &'a Numbering,
    boards_of_runs: RunBoards,
    combinations: Vec<Combination>,
    /// In the order of their `run_id`.
    runs: Vec<PlannedRun>,
    jobs: Vec<Job>,
    boards: Vec<SharedBoard>,
    /// The positions in `runs`, board by board and then by scoring point.
    sharers: Vec<usize>,
}

impl<'a> BlockWorker<'a> {
    pub(crate) fn new(numbering: &'a Numbering, stop: Stop) -> Self {
        Self {
            numbering,
            boards_of_runs: RunBoards::new(stop),
            combinations: Vec::new(),
            runs: Vec::new(),
            jobs: Vec::new(),
            boards: Vec::new(),
            sharers: Vec::new(),
        }
    }

    /// Makes the block's runs, and returns their rows. `None` if the runner is stopped meanwhile.
    pub(crate) fn evaluate(&mut self, runner: &mut Runner, block: Block) -> Option<BlockRows> {
        let task = block.task;
        let set = if let BlockTask::Fill(set) = task { set } else { TableSet::default() };
        let extra_tables = task.extra_tables(&self.numbering.manifest, block.ranges[0].start);
        self.plan_runs(&block);
        if !task.takes_only_boards(extra_tables) {
            self.run_compact(runner, extra_tables)?;
            self.run_scenarios(runner, extra_tables)?;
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

    fn run_compact(&mut self, runner: &mut Runner, extra_tables: ExtraTables) -> Option<()> {
        let keep = self.numbering.plan.keep;
        // Most runs go on to their end unless they can be dropped for their strain. Then it pays to record only those that are kept.
        if extra_tables.are_long() && !keep.keeps_all() && !keep.ends_runs_early() {
            self.share_boards(ExtraTables::default(), |run| !run.is_kept);
            runner.run_batch(self);
            self.share_boards(extra_tables, |run| run.is_kept);
        } else {
            self.share_boards(extra_tables, |_| true);
        }
        runner.run_batch(self);
        if extra_tables.measures && !self.numbering.plan.lacks_resilience {
            self.add_resilience(runner)
        } else {
            Some(())
        }
    }

    fn run_scenarios(&mut self, runner: &mut Runner, extra_tables: ExtraTables) -> Option<()> {
        let Self { numbering, combinations, runs, .. } = self;
        let family_of = |run: &PlannedRun| combinations[run.combination].family;
        let runs = runs.iter_mut().filter(|run| !combinations[run.combination].parameters.is_compact());
        let mut runs: Vec<_> = runs.map(|run| (combinations[run.combination].parameters.ticks, run)).collect();
        runs.sort_by_key(|(ticks, run)| (family_of(run), run.seed, *ticks));
        for runs in runs.chunk_by_mut(|a, b| family_of(a.1) == family_of(b.1)) {
            let Combination { number, parameters, .. } = &combinations[runs[0].1.combination];
            run_family(runner, &numbering.plan, numbering.level(*number), parameters, extra_tables, runs)?;
        }
        Some(())
    }

    fn plan_runs(&mut self, block: &Block) {
        self.combinations.clear();
        self.runs.clear();
        let is_kept = block.task.is_replay();
        let kept = block.kept.as_ref().map(|kept| kept.iter().map(|&run_id| run_id..run_id + 1).collect());
        for stretch in
            kept.as_ref().unwrap_or(&block.ranges).iter().flat_map(|runs| self.numbering.stretches(runs.clone()))
        {
            let number = stretch.combination;
            if self.combinations.last().is_none_or(|last| last.number != number) {
                let family = self.numbering.family(&number)[0];
                self.combinations.push(Combination { number, parameters: self.numbering.parameters(number), family });
            }
            let combination = self.combinations.len() - 1;
            self.runs.extend(stretch.runs.clone().map(|run_id| PlannedRun {
                run_id,
                seed: stretch.seed_of(run_id),
                combination,
                summary: None,
                measures: None,
                details: Details::default(),
                is_kept,
            }));
        }
    }

    /// Makes one compact board of the runs that are due and have the same family and seed, with a scoring point for each.
    fn share_boards(&mut self, extra_tables: ExtraTables, is_due: fn(&PlannedRun) -> bool) {
        let Self { numbering, combinations, runs, jobs, boards, sharers, .. } = self;
        let keep = numbering.plan.keep;
        let combination_of = |run: usize| &combinations[runs[run].combination];
        let board_of = |run: usize| {
            let Combination { family, parameters, .. } = combination_of(run);
            (*family, extra_tables.ticks.then_some(parameters.rules.glow_ttl), runs[run].seed)
        };
        jobs.clear();
        boards.clear();
        sharers.clear();
        sharers
            .extend((0..runs.len()).filter(|&run| is_due(&runs[run]) && combination_of(run).parameters.is_compact()));
        sharers.sort_by_key(|&run| (board_of(run), combination_of(run).point()));

        let mut last_family = None;
        let mut points = Vec::new();
        for sharing in sharers.chunk_by(|&a, &b| board_of(a) == board_of(b)) {
            let Combination { parameters, family, .. } = combination_of(sharing[0]);
            points.clear();
            points.extend(sharing.iter().map(|&run| combination_of(run).point()));
            points.dedup();
            if last_family.replace(family) != Some(family) || jobs.last().is_none_or(|job| *job.points != points) {
                let max_strained = keep.max_strained(parameters.recipe.cells);
                let outputs = keep.tables_with(extra_tables).added_to(RunOutputs { max_strained, ..RunOutputs::TALLY });
                jobs.push(Job { points: points.as_slice().into(), ..parameters.job(outputs) });
            }
            let start = boards.last().map_or(0, |board| board.sharers.end);
            boards.push(SharedBoard { job: jobs.len() - 1, sharers: start..start + sharing.len() });
        }
    }

    /// The part of `sharers` that has one scoring point of a board.
    fn sharers_of(&self, board: usize, point: usize) -> Range<usize> {
        let point = self.job(board).points[point];
        let Range { start, end } = self.boards[board].sharers;
        let point_of = |&run: &usize| self.combinations[self.runs[run].combination].point();
        let sharers = &self.sharers[start..end];
        start + sharers.partition_point(|run| point_of(run) < point)
            ..start + sharers.partition_point(|run| point_of(run) <= point)
    }

    /// Runs the damaged copies of the boards that have a run that is kept.
    fn add_resilience(&mut self, runner: &mut Runner) -> Option<()> {
        let is_kept =
            |&board: &usize| self.sharers[self.boards[board].sharers.clone()].iter().any(|&run| self.runs[run].is_kept);
        let kept: Vec<_> = (0..self.boards.len()).filter(is_kept).collect();
        let mut boards = vec![CompactBoard::default(); kept.len()];
        kept.iter().zip(&mut boards).try_for_each(|(&number, board)| self.fill(number, board)).continue_value()?;
        let boards: Vec<_> = kept.iter().map(|&number| self.job(number)).zip(&boards).collect();
        for (&board, by_point) in kept.iter().zip(damage::resilience_of_boards(runner, &boards)?) {
            for (point, resilience) in by_point.into_iter().enumerate() {
                for &run in &self.sharers[self.sharers_of(board, point)] {
                    self.runs[run].set_resilience(resilience);
                }
            }
        }
        Some(())
    }

    /// Returns the rows of the kept runs at these positions.
    fn rows(&mut self, positions: Range<usize>, task: BlockTask, extra_tables: ExtraTables) -> Option<Rows> {
        let mut rows = Rows::default();
        for run in self.runs[positions].iter_mut().filter(|run| run.is_kept) {
            let run_id = run.run_id as i64;
            let Combination { number: combination, parameters, .. } = self.combinations[run.combination];
            let level = self.numbering.level(combination);
            let measures = if extra_tables.measures { run.measures } else { None };
            match run.summary {
                Some(summary) if !task.is_replay() => {
                    let origin = match level {
                        Some(level) => Origin::of_file(level.name.clone(), &parameters, run.seed),
                        None => Origin::Seed(run.seed),
                    };
                    rows.add(RunRow { run_id, combination, origin, parameters, summary }, measures);
                }
                _ => rows.add_measures(run_id, measures),
            }
            rows.add_ticks(run_id, std::mem::take(&mut run.details.ticks));
            if extra_tables.boards {
                rows.add_board(run_id, Some(self.boards_of_runs.features(level, &parameters, run.seed)?));
            }
            if extra_tables.cells {
                let scenario = self.boards_of_runs.scenario(level, &parameters, run.seed)?;
                rows.add_cells(run_id, &scenario, std::mem::take(&mut run.details.cells));
            }
        }
        Some(rows)
    }

    fn census(&self, positions: Range<usize>) -> Vec<CensusRow> {
        let row = |runs: &[PlannedRun]| {
            let Combination { number: combination, parameters, .. } = self.combinations[runs[0].combination];
            let mut census = Census::default();
            for run in runs {
                census.count(run.summary.as_ref(), run.is_kept);
            }
            let name = self.numbering.level(combination).map(|level| level.name.clone());
            CensusRow { combination, name, parameters: Some(parameters), first_run_id: runs[0].run_id as i64, census }
        };
        self.runs[positions].chunk_by(|a, b| a.combination == b.combination).map(row).collect()
    }
}

impl Batch for BlockWorker<'_> {
    fn len(&self) -> usize {
        self.boards.len()
    }

    fn job(&self, number: usize) -> &Job {
        &self.jobs[self.boards[number].job]
    }

    fn are_alike(&self, first: usize, second: usize) -> bool {
        self.boards[first].job == self.boards[second].job
    }

    fn fill(&mut self, number: usize, board: &mut CompactBoard) -> ControlFlow<()> {
        let run = &self.runs[self.sharers[self.boards[number].sharers.start]];
        self.boards_of_runs.generator.fill(board, &self.combinations[run.combination].parameters.recipe, run.seed)
    }

    fn finish(&mut self, number: usize, point: usize, run: Run<&[CellEnd]>) {
        let (summary, measures) = (run.tally.into(), Measures::of(&run));
        let sharers = &self.sharers[self.sharers_of(number, point)];
        for (&sharer, details) in sharers.iter().zip(std::iter::repeat_n(run.details, sharers.len())) {
            self.runs[sharer].record(summary, measures, details, self.numbering.plan.keep);
        }
    }
}
