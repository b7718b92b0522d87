//! A block of runs on one worker: make them on a fast engine, then add what else is wanted of those that are kept.

use std::ops::ControlFlow;

use super::Numbering;
use crate::engine::{Batch, CellEnd, Job, Run, Runner, Wanted};
use crate::folder::{PartId, RowBlock, Runs, TableSet};
use crate::measures::{Detail, DetailedRun, Measures, damage};
use crate::model::CompactBoard;
use crate::parameters::Parameters;
use crate::score::Summary;
use crate::sources::Generator;
use crate::stop::Stop;
use crate::tables::{Census, CensusRow, MeasuresRow, Origin, Rows, RunRow};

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
    measures: Option<Measures>,
    is_kept: bool,
}

/// Makes one block after another, and keeps its memory between them.
pub(super) struct BlockWorker<'a> {
    numbering: &'a Numbering,
    generator: Generator,
    combinations: Vec<Combination>,
    runs: Vec<PlannedRun>,
}

impl<'a> BlockWorker<'a> {
    pub(super) fn new(numbering: &'a Numbering, stop: Stop) -> Self {
        let generator = Generator::new(stop);
        Self { numbering, generator, combinations: Vec::new(), runs: Vec::new() }
    }

    /// Makes the block's runs, and returns their rows. `None` if the runner is stopped meanwhile.
    pub(super) fn evaluate(&mut self, runner: &mut Runner, block: Block) -> Option<RowBlock> {
        let detail = self.numbering.manifest.detail_of(PartId { set: block.set, first_run: block.runs.start });
        self.prepare(&block, detail);
        // Filling in cells or ticks for earlier runs takes nothing but the replay.
        if block.set == TableSet::Original || detail.measures {
            runner.run(self);
        }
        if detail.measures && !self.numbering.plan.lacks_resilience {
            self.add_resilience(runner)?;
        }
        let rows = self.rows(runner, &block, detail)?;
        let census = if block.set == TableSet::Original { self.census() } else { Vec::new() };
        runner.stop().check().ok()?;
        Some(RowBlock { set: block.set, runs: block.runs, batches: rows.to_batches(), census, scenarios: Vec::new() })
    }

    fn prepare(&mut self, block: &Block, detail: Detail) {
        self.combinations.clear();
        self.runs.clear();
        let keep = self.numbering.plan.keep;
        let is_kept = block.set != TableSet::Original;
        let stretches: Vec<_> = match &block.kept {
            Some(kept) => kept.iter().flat_map(|&run_id| self.numbering.stretches(run_id..run_id + 1)).collect(),
            None => self.numbering.stretches(block.runs.clone()).collect(),
        };
        for stretch in stretches {
            let parameters = self.numbering.parameters(stretch.combination);
            let most_strained = keep.most_strained(parameters.recipe.cells);
            let job =
                parameters.job(Wanted { most_strained, measures: detail.measures || keep.healthy, ..Wanted::TALLY });
            let combination = self.combinations.len();
            let planned = |run_id| PlannedRun {
                run_id,
                seed: stretch.seed_of(run_id),
                combination,
                summary: None,
                measures: None,
                is_kept,
            };
            self.runs.extend(stretch.runs.clone().map(planned));
            self.combinations.push(Combination { number: stretch.combination, parameters, job });
        }
    }

    /// Runs the damaged copies of the boards that are kept.
    fn add_resilience(&mut self, runner: &mut Runner) -> Option<()> {
        let kept: Vec<_> = (0..self.runs.len()).filter(|&number| self.runs[number].is_kept).collect();
        let boards = kept.iter().map(|&number| self.board(number)).collect::<Option<Vec<_>>>()?;
        let boards: Vec<_> = kept.iter().map(|&number| self.job(number)).zip(&boards).collect();
        for (&number, resilience) in kept.iter().zip(damage::resilience_of_boards(runner, &boards)?) {
            self.runs[number].measures.iter_mut().for_each(|measures| measures.resilience = Some(resilience[0]));
        }
        Some(())
    }

    fn board(&mut self, number: usize) -> Option<CompactBoard> {
        let mut board = CompactBoard::default();
        self.fill(number, &mut board).continue_value().map(|()| board)
    }

    /// Returns the rows of the runs that are kept. Those of `cells` and `ticks` take a replay.
    fn rows(&mut self, runner: &mut Runner, block: &Block, detail: Detail) -> Option<Rows> {
        let mut rows = Rows::default();
        for number in 0..self.runs.len() {
            let PlannedRun { run_id, seed, combination, summary, measures, is_kept: true } = self.runs[number] else {
                continue;
            };
            let run_id = run_id as i64;
            let Combination { number: combination, parameters, .. } = self.combinations[combination];
            if let Some(summary) = summary.filter(|_| block.set == TableSet::Original) {
                rows.runs.push(RunRow { run_id, combination, origin: Origin::Seed(seed), parameters, summary });
            }
            rows.measures.extend(measures.filter(|_| detail.measures).map(|measures| MeasuresRow { run_id, measures }));
            if detail.needs_watchers() {
                let detail = Detail { measures: false, ..detail };
                let scenario = self.board(number)?.to_scenario(&parameters.recipe.form(), parameters.rules);
                let detailed = DetailedRun::new(runner, &scenario, parameters.ticks, detail, None)?;
                rows.add_detail(run_id, &scenario, &detailed, detail);
            }
        }
        Some(rows)
    }

    fn census(&self) -> Vec<CensusRow> {
        let row = |runs: &[PlannedRun]| {
            let Combination { number: combination, parameters, .. } = self.combinations[runs[0].combination];
            let mut census = Census::default();
            runs.iter().for_each(|run| census.count(run.summary.as_ref(), run.is_kept));
            CensusRow { combination, parameters: Some(parameters), first_run_id: runs[0].run_id as i64, census }
        };
        self.runs.chunk_by(|a, b| a.combination == b.combination).map(row).collect()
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
        let (summary, measures) = (run.tally.into(), Measures::of(&run));
        let is_kept = self.numbering.plan.keep.admits(&summary, measures.as_ref());
        self.runs[number] = PlannedRun { summary: Some(summary), measures, is_kept, ..self.runs[number] };
    }
}
