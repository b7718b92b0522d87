//! Improves one design, a generation of changes at a time. A generation's size does not depend on the threads.

use rayon::prelude::*;

use super::Cooling;
use super::evaluator::{Evaluation, Evaluator};
use super::moves::ChangeProposer;
use super::objective::Objective;
use crate::sim::model::CompactBoard;
use crate::sim::sources::Xoshiro;

/// The number of changes in a generation, and how many of them get the full run after a short one.
const PROPOSED: usize = 256;
const RUN_IN_FULL: usize = 64;
/// The most boards of a generation whose damaged copies are run.
const DAMAGED: usize = 12;
/// The ticks of the short run that screens changes.
const SHORT_RUN: u32 = 8;
/// The number of blueprints that a climb draws up to start from.
const BLUEPRINTS: u64 = 4;
/// The annealing temperature, in cells. It lets the best of a generation be a little worse than its parent.
const TEMPERATURE: f64 = 0.3;

/// One line of hill climbing: its present board, and how that ran.
pub(super) struct Climb {
    pub board: CompactBoard,
    pub evaluation: Evaluation,
    /// How the board did in the short run.
    early: Evaluation,
    random: Xoshiro,
}

impl Climb {
    /// Starts from the best of the space's start and of some fresh blueprints. Returns `None` once the evaluator is
    /// spent.
    pub(super) fn start(evaluator: &mut Evaluator<'_>, lineage: u64, effort: u64) -> Option<Self> {
        let space = evaluator.space;
        let seed = evaluator.options.seed;
        let stop = &evaluator.stop;
        let mut random = Xoshiro::stream(seed, lineage << 8);
        let mut boards = vec![space.start.clone()];
        if lineage > 0 {
            // Each lineage sets out from somewhere else.
            let changes = space.start.cells.len().div_ceil(if space.keeps_start { 16 } else { 1 }).min(500);
            for _ in (0..changes).take_while(|_| !stop.is_requested()) {
                let moved = ChangeProposer::new(space, &boards[0], Vec::new()).propose(&mut random);
                boards.splice(.., moved.or_else(|| Some(space.start.clone())));
            }
        }
        if !space.keeps_start || (space.is_plain && lineage % 2 == 1) {
            let draw = |number| space.blueprint(effort, &mut Xoshiro::stream(seed, lineage << 8 | number), stop);
            evaluator.pool.install(|| boards.par_extend((1..BLUEPRINTS + 1).into_par_iter().filter_map(draw)));
        }
        let (board, evaluation) = Self::run_in_full(evaluator, boards, space.ticks(), u32::MAX).into_iter().next()?;
        let evaluation = evaluator.prolonged(&board, evaluation);
        let early = evaluator.run(vec![board.clone()], SHORT_RUN.min(evaluator.space.ticks()), u32::MAX).pop();
        Some(Self { early: early.map_or_else(|| evaluation.clone(), |(_, early)| early), board, evaluation, random })
    }

    /// Returns how far the board is from the goal. The short run counts too, as only it shows progress while every cell
    /// ends up strained.
    pub(super) fn cost(&self, evaluator: &Evaluator<'_>) -> f64 {
        evaluator.cost(&self.evaluation)
            + (self.early.last.summary.strained_cells - i64::from(evaluator.max_strained)).max(0) as f64
    }

    /// Runs boards for so many ticks, and returns them best first, without those that have too many strained cells.
    fn run_in_full(
        evaluator: &mut Evaluator<'_>,
        boards: Vec<CompactBoard>,
        ticks: u32,
        max_strained: u32,
    ) -> Vec<(CompactBoard, Evaluation)> {
        let mut evaluated = evaluator.run(boards, ticks, max_strained);
        sort(&mut evaluated, |evaluation| (evaluation.holds_so_far, evaluator.cost(evaluation)));
        evaluated
    }

    /// Proposes up to `count` changed boards, mostly changed near the strained cells.
    fn propose(&mut self, evaluator: &Evaluator<'_>, count: usize) -> Vec<CompactBoard> {
        // The trouble starts with the cells that are strained early, so they are listed twice.
        let strained = |evaluation: &Evaluation| {
            (0..evaluation.strain.len()).filter(|&cell| evaluation.strain[cell] > 0).collect::<Vec<_>>()
        };
        let proposer = ChangeProposer::new(
            evaluator.space,
            &self.board,
            [strained(&self.early), strained(&self.early), strained(&self.evaluation)].concat(),
        );
        (0..count)
            .take_while(|_| !evaluator.stop.is_requested())
            .filter_map(|_| proposer.propose(&mut self.random))
            .collect()
    }

    /// Tries one generation of changes towards the goal, and moves to the best unless it is too much worse.
    pub(super) fn step(&mut self, evaluator: &mut Evaluator<'_>) {
        // A change that brings much more strain is dropped as soon as that shows.
        let minds_strain = evaluator.minds_strain();
        let at_most = |now: &Evaluation, more: u32| {
            if minds_strain { now.last.summary.strained_cells as u32 + more } else { u32::MAX }
        };
        let slack = Cooling::new(TEMPERATURE, TEMPERATURE, 1).slack(&mut self.random);
        let boards = self.propose(evaluator, PROPOSED);
        let mut screened = evaluator.run(boards, SHORT_RUN.min(evaluator.space.ticks()), at_most(&self.early, 1));

        // While the short run fails already, it is the one to improve.
        let is_early_days = self.early.last.summary.strained_cells > evaluator.max_strained.into();
        if is_early_days {
            sort(&mut screened, |early| (early.last.summary.stable(), early.instability()));
        }
        screened.truncate(if is_early_days { 4 } else { RUN_IN_FULL });
        let boards = screened.iter().map(|(board, _)| board.clone()).collect();
        let mut evaluated = Self::run_in_full(
            evaluator,
            boards,
            self.evaluation.ticks,
            if is_early_days { u32::MAX } else { at_most(&self.evaluation, 2) },
        );
        let early_of = |board: &CompactBoard| screened.iter().find(|(other, _)| other == board).map(|(_, early)| early);
        let cost = |evaluation: &Evaluation, early: &Evaluation| {
            if is_early_days { early.instability() } else { evaluator.cost(evaluation) }
        };
        if is_early_days {
            evaluated.sort_by_key(|(board, _)| screened.iter().position(|(other, _)| other == board));
        }
        if let Some((board, evaluation)) = evaluated.into_iter().next()
            && let Some(early) = early_of(&board)
            && (evaluation.holds_so_far || cost(&evaluation, early) <= cost(&self.evaluation, &self.early) + slack)
        {
            self.early = early.clone();
            self.evaluation = evaluator.prolonged(&board, evaluation);
            self.board = board;
        }
    }

    /// Tries one generation of changes towards a better value, within the goal. Moves to the best whose merit is at
    /// least `merit`, and returns its merit, if there is one.
    pub(super) fn polish(&mut self, evaluator: &mut Evaluator<'_>, objective: &Objective, merit: f64) -> Option<f64> {
        let space = evaluator.space;
        let allowance = evaluator.max_strained;
        let boards = self.propose(evaluator, RUN_IN_FULL);
        let mut evaluated = evaluator.run(boards, space.ticks(), allowance);
        evaluated.retain(|(_, evaluation)| evaluation.holds_so_far);
        if objective.needs_resilience() {
            evaluated.truncate(DAMAGED);
            evaluator.add_resilience(&mut evaluated);
        }
        let merit_of = |board: &CompactBoard, evaluation: &Evaluation| {
            objective.merit(space, board, evaluation.first.summary, evaluation.first.measures)
        };
        evaluated.retain(|(board, evaluation)| merit_of(board, evaluation) >= merit);
        // Only the boards that are worth it get the long run of a lasting one.
        if evaluated.iter().any(|(_, evaluation)| !evaluation.meets_goal) {
            let boards = evaluated.iter().map(|(board, _)| board.clone()).collect();
            let longer = evaluator.run(boards, evaluator.options.target.last_tick(space.ticks()), allowance);
            evaluated
                .retain(|(board, _)| longer.iter().any(|(other, evaluation)| other == board && evaluation.meets_goal));
        }
        (self.board, self.evaluation) =
            evaluated.into_iter().rev().max_by(|a, b| merit_of(&a.0, &a.1).total_cmp(&merit_of(&b.0, &b.1)))?;
        Some(merit_of(&self.board, &self.evaluation))
    }
}

/// Sorts boards by whether each is as it should be, and then by its cost. `rate` gives both.
fn sort(evaluated: &mut [(CompactBoard, Evaluation)], rate: impl Fn(&Evaluation) -> (bool, f64)) {
    evaluated.sort_by_cached_key(|(_, evaluation)| {
        let (holds, cost) = rate(evaluation);
        (!holds, (cost * 1e6) as i64)
    });
}
