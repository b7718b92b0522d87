//! A block of runs on one worker: screen them on a fast engine, then replay in detail those that are kept.

use std::ops::ControlFlow;

use super::Numbering;
use crate::engine::{Batch, CellEnd, Job, Run, Runner, Wanted};
use crate::folder::{PartId, RowBlock, Runs, TableSet};
use crate::measures::{Detail, DetailedRun, damage};
use crate::model::CompactBoard;
use crate::parameters::Parameters;
use crate::score::Summary;
use crate::sources::Generator;
use crate::stop::Stop;
use crate::tables::{Census, CensusRow, Origin, Rows, RunRow};

/// Consecutive runs of one segment, for one worker.
pub(super) struct Block {
    pub set: TableSet,
    pub runs: Runs,
    /// When added tables are filled in a sweep that keeps only some runs: those that have a row in `runs`.
    pub kept: Option<Vec<u64>>,
}

/// A combination, as far as a block has runs of it.
struct Combination {
    number: u32,
    parameters: Parameters,
    job: Job,
}

struct PlannedRun {
    run_id: u64,
    seed: i64,
    /// Its position among the block's combinations.
    combination: usize,
    /// `None` before the run, and if it was ended early.
    summary: Option<Summary>,
}

/// Makes one block after another, and keeps its memory between them.
pub(super) struct BlockWorker<'a> {
    numbering: &'a Numbering,
    generator: Generator,
    combinations: Vec<Combination>,
    runs: Vec<PlannedRun>,
    /// The boards that have a row in `measures`, whose damaged copies are still to be run.
    measured: Vec<(Job, CompactBoard)>,
}

impl<'a> BlockWorker<'a> {
    pub(super) fn new(numbering: &'a Numbering, stop: Stop) -> Self {
        let generator = Generator::new(stop);
        Self { numbering, generator, combinations: Vec::new(), runs: Vec::new(), measured: Vec::new() }
    }

    /// Makes the block's runs, and returns their rows. `None` if the runner is stopped meanwhile.
    pub(super) fn evaluate(&mut self, runner: &mut Runner, block: Block) -> Option<RowBlock> {
        self.prepare(&block);
        let detail = self.numbering.manifest.detail_of(PartId { set: block.set, first_run: block.runs.start });
        let mut rows = Rows::default();
        let mut census = Vec::new();
        match block.set {
            TableSet::Original => self.make_runs(runner, detail, &mut rows, &mut census)?,
            TableSet::AddedBy(_) => {
                for number in 0..self.runs.len() {
                    self.replay(runner, number, detail, false, &mut rows)?;
                }
            }
        }
        let resilience = damage::resilience_of_boards(runner, &self.measured);
        rows.measures.iter_mut().zip(resilience).for_each(|(row, resilience)| row.measures.resilience = resilience);
        runner.stop().check().ok()?;
        Some(RowBlock { set: block.set, runs: block.runs, batches: rows.to_batches(), census, scenarios: Vec::new() })
    }

    fn prepare(&mut self, block: &Block) {
        self.combinations.clear();
        self.runs.clear();
        self.measured.clear();
        let stretches: Vec<_> = match &block.kept {
            Some(kept) => kept.iter().flat_map(|&run_id| self.numbering.stretches(run_id..run_id + 1)).collect(),
            None => self.numbering.stretches(block.runs.clone()).collect(),
        };
        for stretch in stretches {
            let parameters = self.numbering.parameters(stretch.combination);
            let most_strained = self.numbering.plan.keep.most_strained(parameters.recipe.cells);
            let job = parameters.job(Wanted { most_strained, ..Wanted::TALLY });
            let combination = self.combinations.len();
            let planned = |run_id| PlannedRun { run_id, seed: stretch.seed_of(run_id), combination, summary: None };
            self.runs.extend(stretch.runs.clone().map(planned));
            self.combinations.push(Combination { number: stretch.combination, parameters, job });
        }
    }

    /// Makes each run, counts it, and adds its rows if it is kept.
    fn make_runs(
        &mut self,
        runner: &mut Runner,
        detail: Detail,
        rows: &mut Rows,
        census: &mut Vec<CensusRow>,
    ) -> Option<()> {
        let keep = self.numbering.plan.keep;
        let needs_replay = detail != Detail::default() || keep.healthy;
        if !(needs_replay && keep.keeps_all()) {
            runner.run(self);
        }
        if keep.keeps_all() {
            rows.runs.reserve(self.runs.len());
        }
        for number in 0..self.runs.len() {
            let mut is_kept =
                keep.keeps_all() || self.runs[number].summary.is_some_and(|summary| keep.admits(&summary));
            if is_kept && needs_replay {
                is_kept = self.replay(runner, number, detail, keep.healthy, rows)?;
            }
            let run = &self.runs[number];
            let Combination { number: combination, parameters, .. } = &self.combinations[run.combination];
            let run_id = run.run_id as i64;
            if census.len() == run.combination {
                let parameters = Some(*parameters);
                census.push(CensusRow {
                    combination: *combination,
                    parameters,
                    first_run_id: run_id,
                    census: Census::default(),
                });
            }
            census[run.combination].census.count(run.summary.as_ref(), is_kept);
            if let Some(summary) = run.summary.filter(|_| is_kept) {
                let origin = Origin::Seed(run.seed);
                rows.runs.push(RunRow { run_id, combination: *combination, origin, parameters: *parameters, summary });
            }
        }
        Some(())
    }

    /// Runs a board in detail and adds its rows, unless it `must_be_healthy` and is not. Returns whether it added them.
    fn replay(
        &mut self,
        runner: &mut Runner,
        number: usize,
        detail: Detail,
        must_be_healthy: bool,
        rows: &mut Rows,
    ) -> Option<bool> {
        let mut board = CompactBoard::default();
        self.fill(number, &mut board).continue_value()?;
        let job = Job { wanted: Wanted::TALLY, ..self.job(number).clone() };
        let scenario = board.to_scenario(&job.form, job.rules);
        let recorded = Detail { measures: detail.measures || must_be_healthy, ..detail };
        let detailed = DetailedRun::without_resilience(runner, &scenario, job.readings[0].ticks, recorded, None)?;
        self.runs[number].summary = Some(detailed.summary);
        let is_kept = !must_be_healthy || detailed.measures.is_some_and(|measures| measures.healthy);
        if is_kept {
            rows.add_detail(self.runs[number].run_id as i64, &scenario, &detailed, detail);
            self.measured.extend(detail.measures.then_some((job, board)));
        }
        Some(is_kept)
    }
}

impl Batch for BlockWorker<'_> {
    fn len(&self) -> usize {
        self.runs.len()
    }

    fn job(&self, number: usize) -> &Job {
        &self.combinations[self.runs[number].combination].job
    }

    fn fill(&mut self, number: usize, board: &mut CompactBoard) -> ControlFlow<()> {
        let run = &self.runs[number];
        self.generator.fill(board, &self.combinations[run.combination].parameters.recipe, run.seed)
    }

    fn finish(&mut self, number: usize, _: usize, run: Run<&[CellEnd]>) {
        self.runs[number].summary = Some(run.tally.into());
    }
}
