//! One attempt at a level: it anneals a static estimate, and then the results of short runs.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use super::attempt_tally::{AttemptTally, Best, locked};
use super::heuristic::LayoutHeuristic;
use super::layout::Layout;
use super::puzzle::Puzzle;
use super::trial::Trial;
use crate::design::Cooling;
use crate::sim::sources::{Draw, Xoshiro};
use crate::support::Stop;

/// The most evaluations in an attempt, for each cell. It ends sooner if it stalls: after this many for each cell
/// without a new best, divided by the flaws left.
const EVALUATIONS_PER_CELL: u64 = 100;
const PATIENCE: f64 = 12.0;
/// By how much a change may worsen the estimate and still get a run, and the estimate's weight beside the run's flaws.
const LOOSE_FILTER: f64 = 1.0;
const ESTIMATE_WEIGHT: f64 = 0.3;
/// A step on the estimate is so quick that asking the other threads after each would slow it.
const STEPS_BETWEEN_CHECKS: u64 = 64;
const MAX_CELLS_FOR_QUICK_STEPS: usize = 1_000;
/// The steps, for each cell, from one update of the estimate's weights to the next.
const STEPS_BETWEEN_WEIGHINGS: u64 = 70;
/// How many times longer than the annealing of the estimate the mending of its hopeless flaws may take.
const MAX_MENDING: u64 = 4;
/// The attempts that try to mend a given layout, before any starts afresh.
const ATTEMPTS_NEAR: u64 = 4;

/// What attempts look for.
pub(super) enum Aim {
    /// Any solution. The first attempts set out from the layout `near`, if there is one.
    AnySolution { near: Option<Vec<u32>> },
    /// A solution of fewer moves than this one has.
    FewerMoves { than: u32, solution: Vec<u32> },
}

impl Aim {
    /// How far from the aim a layout is that has this cost and takes so many moves; 0 if it is there.
    pub(super) fn cost_of(&self, cost: f64, moves: u32) -> f64 {
        match *self {
            Self::AnySolution { .. } => cost,
            Self::FewerMoves { than, .. } => cost + f64::from((moves + 1).saturating_sub(than)),
        }
    }
}

/// An attempt. Each has a number and random numbers of its own, so threads change only how soon its result is known.
pub(super) struct Attempt<'a> {
    puzzle: &'a Puzzle,
    aim: &'a Aim,
    number: u64,
    all: &'a Mutex<AttemptTally>,
    stop: &'a Stop,
    random: Xoshiro,
    layout: Layout,
    estimator: LayoutHeuristic,
    /// What each move from the start adds to the estimate.
    price_of_a_move: f64,
}

impl<'a> Attempt<'a> {
    pub(super) fn new(
        puzzle: &'a Puzzle,
        aim: &'a Aim,
        number: u64,
        all: &'a Mutex<AttemptTally>,
        stop: &'a Stop,
        random: Xoshiro,
    ) -> Self {
        let layout = Layout::new(&puzzle.grid, puzzle.start.tiles.clone());
        Self {
            puzzle,
            aim,
            number,
            all,
            stop,
            random,
            layout,
            estimator: puzzle.estimator.clone(),
            price_of_a_move: 0.0,
        }
    }

    pub(super) fn run(mut self, trial: &mut Trial<'_>) {
        let cells = self.layout.tiles.len() as u64;
        // Most levels fall to a quick first try, so only later attempts take their time.
        let steps = 25 * cells.pow(2).min(10_000) * (self.number + 1).min(16) + 500;
        match self.aim {
            Aim::AnySolution { near: Some(near) } if self.number <= ATTEMPTS_NEAR => {
                self.layout = Layout::new(&self.puzzle.grid, near.clone());
            }
            Aim::AnySolution { .. } => {
                self.anneal_estimate(steps);
                self.mend_hopeless_flaws(MAX_MENDING.min(self.number - 1) * steps);
            }
            // Half of the attempts trim the solution, and the others look for another, nearer to the start.
            Aim::FewerMoves { solution, .. } if self.number % 2 == 1 => {
                self.layout = Layout::new(&self.puzzle.grid, solution.clone());
            }
            Aim::FewerMoves { .. } => {
                self.price_of_a_move = 0.5 + 2.0 * self.random.fraction();
                self.anneal_estimate(steps.min(300 * cells));
            }
        }
        self.anneal_runs(trial);
    }

    fn is_wanted(&self) -> bool {
        !self.stop.is_requested() && locked(self.all).can_count(self.number)
    }

    /// Picks one of the `troubled` cells half of the time, and else any.
    fn pick_cell(random: &mut Xoshiro, troubled: &[usize], cells: usize) -> usize {
        match random.pick(troubled) {
            Some(cell) if random.below(2) == 0 => cell,
            _ => random.below(cells),
        }
    }

    /// Makes a random change to the layout, which moves `cell`.
    fn change(&mut self, cell: usize) {
        match self.aim {
            Aim::FewerMoves { .. } if self.random.below(3) == 0 => self.layout.put(cell, self.puzzle.start.tiles[cell]),
            _ => self.layout.disturb(&self.puzzle.grid, self.estimator.profiles(), cell, &mut self.random),
        }
    }

    fn price_of_moves(&self) -> f64 {
        match self.price_of_a_move {
            0.0 => 0.0,
            price => price * self.puzzle.start.displaced(&self.layout.tiles).count() as f64,
        }
    }

    /// Tries one change on the estimate, and keeps it if it costs no more than `slack`. Returns whether the attempt goes on.
    fn step(&mut self, step: u64, slack: f64) -> bool {
        let grid = &self.puzzle.grid;
        let cells = self.layout.tiles.len();
        if step.is_multiple_of(STEPS_BETWEEN_WEIGHINGS * cells as u64) {
            self.estimator.update_weights(grid, &self.layout);
        }
        let price = self.price_of_moves();
        let cell = Self::pick_cell(&mut self.random, &self.estimator.troubled, cells);
        self.change(cell);
        let slack = slack + price - self.price_of_moves();
        if self.estimator.cost_of_change(grid, &self.layout, slack).is_some() {
            self.estimator.keep_change();
            self.layout.keep();
        }
        self.layout.undo();
        // A step takes time in proportion to the cells.
        let is_look_due =
            step.is_multiple_of(STEPS_BETWEEN_CHECKS) || self.layout.tiles.len() > MAX_CELLS_FOR_QUICK_STEPS;
        !is_look_due || self.is_wanted()
    }

    fn anneal_estimate(&mut self, steps: u64) {
        let mut cooling = Cooling::new(0.6, 0.25, steps);
        for step in 0..steps {
            let slack = cooling.slack(&mut self.random);
            if !self.step(step, slack) {
                break;
            }
        }
    }

    /// Goes on until the estimate sees no hopeless flaw, as runs are far slower at finding a way out of one.
    /// If some remain, it leaves the layout that had the fewest.
    fn mend_hopeless_flaws(&mut self, max_steps: u64) {
        let mut cooling = Cooling::new(0.5, 0.4, max_steps);
        let mut fewest = (self.estimator.hopeless_flaws(), self.layout.clone());
        for step in 0..max_steps {
            let slack = cooling.slack(&mut self.random);
            if fewest.0 == 0 || !self.step(step, slack) {
                break;
            }
            if self.estimator.hopeless_flaws() < fewest.0 {
                fewest = (self.estimator.hopeless_flaws(), self.layout.clone());
            }
        }
        self.layout = fewest.1;
    }

    /// Changes the layout until the estimate lets a change through, and returns by how much that raises the estimate.
    fn propose(&mut self, troubled: &[usize]) -> Option<f64> {
        (0..2_000).take_while(|_| !self.stop.is_requested()).find_map(|proposals| {
            let cell = Self::pick_cell(&mut self.random, troubled, self.layout.tiles.len());
            self.change(cell);
            // The filter loosens for as long as it lets nothing through.
            let slack = LOOSE_FILTER + f64::from(proposals) / 200.0;
            let rise = self.estimator.cost_of_change(&self.puzzle.grid, &self.layout, slack);
            if rise.is_none() {
                self.layout.undo();
            }
            rise
        })
    }

    fn anneal_runs(&mut self, trial: &mut Trial<'_>) {
        let cells = self.layout.tiles.len();
        let max_evaluations = EVALUATIONS_PER_CELL * cells as u64;
        let mut cooling = Cooling::new(0.4, 0.2, max_evaluations);
        self.estimator.start(&self.puzzle.grid, &self.layout);
        let mut cost = f64::INFINITY;
        let mut lowest_cost = f64::INFINITY;
        let mut last_gain = 0;
        let mut troubled = Vec::new();
        for evaluation in 0..max_evaluations {
            let patience = 30.0 + PATIENCE * cells as f64 / lowest_cost.max(1.0);
            if (evaluation - last_gain) as f64 > patience || !self.is_wanted() {
                break;
            }
            let rise = if evaluation == 0 { None } else { self.propose(&troubled) };
            let ceiling = cost + cooling.slack(&mut self.random) - ESTIMATE_WEIGHT * rise.unwrap_or(0.0);
            let tiles = &self.layout.tiles;
            let for_moves = self.aim.cost_of(0.0, self.puzzle.start.moves_to(tiles));
            // Whether a layout lasts takes long runs, and only matters once it has few enough moves.
            let flaws = match for_moves {
                0.0 => trial.cost(tiles, ceiling.max(lowest_cost), lowest_cost),
                _ => trial.early_flaws(tiles, ceiling.max(lowest_cost) - for_moves),
            };
            let Some(flaws) = flaws else { break };
            let new_cost = flaws + for_moves;
            self.puzzle.evaluations.fetch_add(1, Relaxed);
            let gain = (new_cost < lowest_cost).then(|| Best { cost: new_cost, tiles: tiles.clone() });
            locked(self.all).record(self.number, gain);
            if new_cost < lowest_cost {
                lowest_cost = new_cost;
                last_gain = evaluation;
                self.puzzle.fewest_flaws.fetch_min((2.0 * flaws).ceil() as u64, Relaxed);
            }
            if new_cost <= ceiling {
                cost = new_cost;
                if rise.is_some() {
                    self.estimator.keep_change();
                }
                troubled.clone_from(&trial.troubled);
                self.layout.keep();
            }
            self.layout.undo();
        }
    }
}
