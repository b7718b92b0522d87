//! Runs designs on all threads, and says how far each is from the goal.

use std::sync::Mutex;

use rayon::prelude::*;

use super::designs::{DesignResult, Designs, RunEnd};
use super::objective::Objective;
use super::options::SearchOptions;
use super::space::DesignSpace;
use super::target::DesignTarget;
use crate::sim::Flag;
use crate::sim::engine::{Job, RunOutputs, Runner, ScoringPoint};
use crate::sim::measures::damage;
use crate::sim::model::CompactBoard;
use crate::store::tables::{RunValues, Table};
use crate::support::{EngineChoice, Stop, locked};

/// How a design ran.
#[derive(Clone)]
pub(super) struct Evaluation {
    /// Its results after the ticks of the search, and at its end. They only differ in a run that is longer than those.
    pub first: RunEnd,
    pub last: RunEnd,
    /// Each cell's strain at the end.
    pub strain: Vec<u64>,
    pub ticks: u32,
    /// How far it is from meeting the conditions. It is 0 for a run that is too short to tell.
    pub shortfall: f64,
    /// Whether it is as the target asks for as long as it was run.
    pub holds_so_far: bool,
    /// Whether it is all that the target asks, which it cannot be if the run was too short to tell.
    pub meets_goal: bool,
}

impl RunEnd {
    pub(super) fn has_goal(&self, target: &DesignTarget) -> bool {
        target.has_goal_in(&self.summary, self.measures)
    }
}

impl Evaluation {
    /// Returns how far the design is from having these flags, in cells. With `minds_strain`, a cell that is strained only a little,
    /// or late, counts for less.
    fn cost_of_flags(&self, flags: &[Flag], minds_strain: bool) -> f64 {
        let Self { last: RunEnd { summary, .. }, ticks, .. } = self;
        let weight = |&strain: &u64| {
            if strain == 0 { 0.0 } else { 0.5 + 0.5 * (strain as f64 / (3.0 * f64::from(*ticks))).min(1.0) }
        };
        let missed = |&flag| {
            let condition = summary.condition(flag);
            condition.shortfall() as f64 / condition.threshold.max(1) as f64
        };
        let strain: f64 = if minds_strain { self.strain.iter().map(weight).sum() } else { 0.0 };
        let other_flags: f64 = flags.iter().filter(|&&flag| flag != Flag::LowStrain).map(missed).sum();
        strain + summary.cells as f64 / 4.0 * other_flags
    }

    /// Returns how far the design is from being stable, in cells.
    pub(super) fn instability(&self) -> f64 {
        self.cost_of_flags(&Flag::ALL, true)
    }
}

/// Runs designs on a pool of threads, and counts them against the limit on evaluations.
pub(super) struct Evaluator<'a> {
    pub space: &'a DesignSpace,
    pub options: &'a SearchOptions,
    pub pool: &'a rayon::ThreadPool,
    pub stop: Stop,
    /// The most strained cells that a find can have.
    pub max_strained: u32,
    /// A runner for each thread of the pool.
    runners: Vec<Mutex<Runner>>,
    lanes: usize,
    pub evaluations: u64,
    pub max_evaluations: Option<u64>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(
        space: &'a DesignSpace,
        options: &'a SearchOptions,
        method: EngineChoice,
        pool: &'a rayon::ThreadPool,
        stop: Stop,
    ) -> Self {
        let runners = std::iter::repeat_with(|| Mutex::new(Runner::new(method, stop.clone())))
            .take(pool.current_num_threads())
            .collect();
        Self {
            space,
            options,
            pool,
            stop,
            max_strained: options.target.max_strained(space.start.cells.len() as u32),
            runners,
            lanes: method.lanes(),
            evaluations: 0,
            max_evaluations: options.max_evaluations,
        }
    }

    /// Whether the search must end, as it was stopped or has used up its evaluations.
    pub(super) fn is_spent(&self) -> bool {
        self.stop.is_requested() || self.max_evaluations.is_some_and(|most| self.evaluations >= most)
    }

    /// Calls `work` with the present thread's runner.
    pub(super) fn with_runner<T>(&self, work: impl FnOnce(&mut Runner) -> T) -> T {
        work(&mut locked(&self.runners[self.pool.current_thread_index().unwrap_or(0)]))
    }

    /// Runs as many of the boards as the limit allows, and drops those with too many strained cells.
    pub(super) fn run(
        &mut self,
        mut boards: Vec<CompactBoard>,
        ticks: u32,
        max_strained: u32,
    ) -> Vec<(CompactBoard, Evaluation)> {
        boards.truncate(self.max_evaluations.map_or(usize::MAX, |most| most.saturating_sub(self.evaluations) as usize));
        self.evaluations += boards.len() as u64;
        let needs_measures = self.options.target.needs_measures()
            || self.options.objective.as_ref().is_some_and(Objective::needs_measures);
        let measures = needs_measures && ticks >= self.space.ticks();
        let mut points = vec![ticks.min(self.space.ticks()), ticks];
        points.dedup();
        let points = points.into_iter().map(|ticks| ScoringPoint::new(ticks, &self.space.parameters.rules)).collect();
        let job =
            Job { points, ..self.space.parameters.job(RunOutputs { max_strained, measures, ..RunOutputs::CELL_ENDS }) };
        let share = boards.len().div_ceil(self.runners.len()).max(1);
        let share =
            if self.space.is_plain && boards.len() >= self.lanes { share.next_multiple_of(self.lanes) } else { share };
        let run_share = |boards: &[CompactBoard]| self.with_runner(|runner| self.run_share(runner, boards, &job));
        let evaluations: Vec<_> = self.pool.install(|| boards.par_chunks(share).flat_map_iter(run_share).collect());
        let evaluated =
            boards.into_iter().zip(evaluations).filter_map(|(board, evaluation)| Some((board, evaluation?)));
        let mut evaluated: Vec<_> = evaluated.collect();
        if ticks >= self.space.ticks() && self.options.target.conditions.needs_resilience() {
            self.add_resilience(&mut evaluated);
        }
        for (board, evaluation) in &mut evaluated {
            self.judge(board, evaluation);
        }
        evaluated
    }

    fn judge(&self, board: &CompactBoard, evaluation: &mut Evaluation) {
        let target = &self.options.target;
        if evaluation.ticks >= self.space.ticks() && !target.conditions.is_empty() {
            evaluation.shortfall = target.conditions.shortfall(&self.values(board, evaluation));
        }
        evaluation.holds_so_far =
            evaluation.first.has_goal(target) && evaluation.last.has_goal(target) && evaluation.shortfall == 0.0;
        evaluation.meets_goal = evaluation.holds_so_far && evaluation.ticks == target.last_tick(self.space.ticks());
    }

    /// A design's run, as the target's conditions see it.
    pub(super) fn values(&self, board: &CompactBoard, evaluation: &Evaluation) -> RunValues {
        let has_features = self.options.target.conditions.tables().any(|table| table == Table::Boards);
        self.space.values(board, evaluation.first.summary, evaluation.first.measures, has_features)
    }

    /// Whether too much strain keeps a board from being a find.
    pub(super) fn minds_strain(&self) -> bool {
        (self.max_strained as usize) < self.space.start.cells.len()
    }

    /// Returns how far a design is from the target, in cells; lower is better.
    pub(super) fn cost(&self, evaluation: &Evaluation) -> f64 {
        let target = &self.options.target;
        let RunEnd { summary, measures } = evaluation.last;
        // Until a board is stable, it is taken to be as far from healthy as can be.
        let lacking = |cells: i64| (summary.cells / 2 + 1 - cells).max(0) as f64;
        let measures = measures.filter(|_| summary.stable());
        let (group, reacting) = measures.map_or((0, 0), |measures| (measures.largest_group, measures.reacting_cells));
        let unhealthy = if target.takes_health() { lacking(group) + lacking(reacting) } else { 0.0 };
        evaluation.cost_of_flags(&target.flags, self.minds_strain())
            + unhealthy
            + summary.cells as f64 * evaluation.shortfall
    }

    /// For a board that holds so far but has to last longer: doubles the run until the board fails, or has lasted. Its
    /// changes are then judged by runs of that length, which cost far less than the whole span would.
    pub(super) fn prolonged(&mut self, board: &CompactBoard, mut evaluation: Evaluation) -> Evaluation {
        let last_tick = self.options.target.last_tick(self.space.ticks());
        while evaluation.holds_so_far && evaluation.ticks < last_tick {
            let ticks = evaluation.ticks.saturating_mul(2).min(last_tick);
            let Some((_, longer)) = self.run(vec![board.clone()], ticks, u32::MAX).pop() else { break };
            evaluation = longer;
        }
        evaluation
    }

    /// Runs one thread's share of the boards, which are yet to be judged. An abandoned run gives `None`.
    fn run_share(&self, runner: &mut Runner, boards: &[CompactBoard], job: &Job) -> Vec<Option<Evaluation>> {
        let mut designs = Designs::new(boards, job);
        if self.space.is_plain {
            runner.run_batch(&mut designs);
        } else {
            for (number, board) in boards.iter().enumerate().take_while(|_| !self.stop.is_requested()) {
                let scenario = self.space.scenario(board);
                let lengths: Vec<_> = job.points.iter().map(|point| (&scenario, point.ticks)).collect();
                for (point, run) in runner.run_all(&lengths, job.outputs).into_iter().flatten().enumerate() {
                    run.hand_to(&mut designs, number, point);
                }
            }
        }
        let ticks = job.points[job.points.len() - 1].ticks;
        let evaluation = |DesignResult { first, last, strain }| {
            Some(Evaluation {
                first: first?,
                last: last?,
                strain,
                ticks,
                shortfall: 0.0,
                holds_so_far: false,
                meets_goal: false,
            })
        };
        designs.results.into_iter().map(evaluation).collect()
    }

    /// Adds `resilience` to the boards' measures, unless it is stopped.
    pub(super) fn add_resilience(&self, evaluated: &mut [(CompactBoard, Evaluation)]) {
        let job = self.space.parameters.job(RunOutputs::TALLY);
        let add_to_share = |share: &mut [(CompactBoard, Evaluation)]| {
            let resilience = self.with_runner(|runner| {
                if self.space.is_plain {
                    let boards: Vec<_> = share.iter().map(|(board, _)| (&job, board)).collect();
                    return Some(damage::resilience_of_boards(runner, &boards)?.concat());
                }
                let scenarios: Vec<_> = share.iter().map(|(board, _)| self.space.scenario(board)).collect();
                let scenarios: Vec<_> = scenarios.iter().map(|scenario| (scenario, self.space.ticks())).collect();
                damage::resilience(runner, &scenarios)
            });
            for ((_, evaluation), resilience) in share.iter_mut().zip(resilience.into_iter().flatten()) {
                if let Some(measures) = &mut evaluation.first.measures {
                    measures.resilience = Some(resilience);
                }
            }
        };
        let share = evaluated.len().div_ceil(self.runners.len()).max(1);
        self.pool.install(|| evaluated.par_chunks_mut(share).for_each(add_to_share));
    }
}
