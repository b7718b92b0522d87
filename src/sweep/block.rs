//! One worker's share of a sweep at a time: screen fast, then replay what is kept in detail.

use std::ops::ControlFlow;

use super::Plan;
use crate::engine::{Batch, CellEnd, Job, Runner, Wanted};
use crate::folder::{RowBlock, Runs};
use crate::measures::{Detail, DetailedRun, damage};
use crate::model::CompactBoard;
use crate::parameters::Parameters;
use crate::score::{Summary, Tally};
use crate::sources::Generator;
use crate::stop::Stop;
use crate::tables::{Census, CensusRow, Origin, Rows, RunRow};

pub(super) struct Block<'a> {
    plan: &'a Plan,
    runs: Runs,
    /// For each combination from the block's first on.
    parameters: Vec<(Parameters, Job)>,
    /// For each run, its position in `parameters`.
    combinations: Vec<u32>,
    /// `None` for a run that was ended early.
    summaries: Vec<Option<Summary>>,
    generator: Generator,
}

impl<'a> Block<'a> {
    pub(super) fn new(plan: &'a Plan, stop: Stop) -> Self {
        Self {
            plan,
            runs: 0..0,
            parameters: Vec::new(),
            combinations: Vec::new(),
            summaries: Vec::new(),
            generator: Generator::new(stop),
        }
    }

    /// Makes the runs, and returns their rows. `None` if the runner is stopped meanwhile.
    pub(super) fn evaluate(&mut self, runner: &mut Runner, runs: Runs) -> Option<RowBlock> {
        self.prepare(runs.clone());
        let keep = self.plan.keep;
        let detail = self.plan.detail;
        let needs_replay = detail != Detail::default() || keep.healthy;
        if !(needs_replay && keep.keeps_all()) {
            runner.run(self);
        }

        let mut rows = Rows::default();
        let mut census = Vec::new();
        let mut boards = Vec::new();
        for (combination, stretch) in self.plan.stretches(runs.clone()) {
            let mut counts = Census::default();
            let (parameters, job) = self.parameters[census.len()];
            for run_id in stretch.clone() {
                let number = (run_id - runs.start) as usize;
                let mut summary = self.summaries[number];
                let mut is_kept = keep.keeps_all() || summary.is_some_and(|summary| keep.admits(&summary));
                if is_kept && needs_replay {
                    let mut board = CompactBoard::default();
                    self.fill(number, &mut board).continue_value()?;
                    let scenario = board.to_scenario(&job.form, job.rules);
                    let wanted = Detail { measures: detail.measures || keep.healthy, ..detail };
                    let detailed = DetailedRun::without_resilience(runner, &scenario, parameters.ticks, wanted, ())?;
                    summary = Some(detailed.summary);
                    is_kept = !keep.healthy || detailed.measures.is_some_and(|measures| measures.healthy);
                    if is_kept {
                        rows.add_detail(run_id as i64, &scenario, &detailed, detail);
                        boards.push((Job { wanted: Wanted::TALLY, ..job }, board));
                    }
                }
                counts.count(summary.as_ref(), is_kept);
                if let Some(summary) = summary.filter(|_| is_kept) {
                    let origin = Origin::Seed(self.plan.seed_of(run_id));
                    rows.runs.push(RunRow { run_id: run_id as i64, combination, origin, parameters, summary });
                }
            }
            census.push(CensusRow {
                combination,
                parameters: Some(parameters),
                first_run_id: stretch.start as i64,
                census: counts,
            });
        }

        if detail.measures {
            let resilience = damage::resilience_of_boards(runner, &boards);
            rows.measures.iter_mut().zip(resilience).for_each(|(row, resilience)| row.measures.resilience = resilience);
        }
        runner.stop().check().ok()?;
        Some(RowBlock { runs, batches: rows.to_batches(), census, scenarios: Vec::new() })
    }

    fn prepare(&mut self, runs: Runs) {
        self.parameters.clear();
        self.combinations.clear();
        for (combination, stretch) in self.plan.stretches(runs.clone()) {
            self.combinations.extend(stretch.map(|_| self.parameters.len() as u32));
            let parameters = self.plan.parameters(combination);
            let wanted =
                Wanted { most_strained: self.plan.keep.most_strained(parameters.recipe.cells), ..Wanted::TALLY };
            self.parameters.push((parameters, parameters.job(wanted)));
        }
        self.summaries.clear();
        self.summaries.resize(self.combinations.len(), None);
        self.runs = runs;
    }
}

impl Batch for Block<'_> {
    fn len(&self) -> usize {
        self.combinations.len()
    }

    fn job(&self, number: usize) -> &Job {
        &self.parameters[self.combinations[number] as usize].1
    }

    fn fill(&mut self, number: usize, board: &mut CompactBoard) -> ControlFlow<()> {
        let (parameters, _) = &self.parameters[self.combinations[number] as usize];
        self.generator.fill(board, &parameters.recipe, self.plan.seed_of(self.runs.start + number as u64))
    }

    fn finish(&mut self, number: usize, tally: Tally, _: &[CellEnd]) {
        self.summaries[number] = Some(tally.into());
    }
}
