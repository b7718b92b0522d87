//! Runs a layout, and says how far it is from being a solution.

use super::FlawCounter;
use super::puzzle::Puzzle;
use crate::levels::standard::simulators_of;
use crate::levels::{Standard, WinTest};
use crate::sim::Life;
use crate::sim::engine::Runner;
use crate::sim::model::{Scenario, can_be_joined};

/// The ticks of a short run, unless the goal needs the circuit to be alive sooner.
const SHORT_RUN: u32 = 21;

/// Tries layouts of one level: first in short runs, and in longer ones if those are promising.
pub(super) struct Trial<'a> {
    puzzle: &'a Puzzle,
    scenario: Scenario,
    short_runs: Vec<WinTest>,
    /// The last tick in which the circuit can come alive, and still meet the goal.
    latest_start: u32,
    runner: Runner,
    counter: FlawCounter,
    /// The cells to blame in the last trial.
    pub troubled: Vec<usize>,
}

impl<'a> Trial<'a> {
    pub(super) fn new(puzzle: &'a Puzzle, runner: Runner) -> Self {
        let scenario = puzzle.level.clone();
        let goal = puzzle.standard.shown.goal;
        Self {
            short_runs: short_runs(&scenario, puzzle.standard),
            latest_start: (goal.ticks + 1).saturating_sub(goal.living_ticks(&scenario.rules)),
            puzzle,
            scenario,
            runner,
            counter: FlawCounter::default(),
            troubled: Vec::new(),
        }
    }

    fn place(&mut self, tiles: &[u32]) {
        self.puzzle.grid.place(&mut self.scenario, tiles);
    }

    /// Whether a layout meets a standard, for certain. `None` once stopped.
    pub(super) fn meets(&mut self, standard: Standard, tiles: &[u32]) -> Option<bool> {
        self.place(tiles);
        self.scenario.rules = self.puzzle.level.rules;
        standard.is_met_by(&self.scenario, self.puzzle.start.moves_to(tiles), &mut self.runner).ok()
    }

    /// Whether a layout's required cells could be joined by swaps at all. This takes no run.
    pub(super) fn can_be_joined(&mut self, tiles: &[u32]) -> bool {
        self.place(tiles);
        can_be_joined(&self.scenario)
    }

    /// Runs a layout and returns its cost: 0 for a solution, below 1 if the circuit comes alive in time, and else a count
    /// of flaws. A cost above `ceiling` may be too low, but the full one is above it too. Returns `None` once stopped.
    pub(super) fn cost(&mut self, tiles: &[u32], ceiling: f64, best_so_far: f64) -> Option<f64> {
        let flaws = self.early_flaws(tiles, ceiling)?;
        let cost = if flaws > 0.0 { flaws } else { self.cost_of_lasting(tiles)? };
        // A goal that leaves time may be met by a circuit that starts late.
        let may_start_late = self.latest_start > SHORT_RUN && 0.0 < cost && cost < best_so_far;
        Some(if may_start_late && self.meets(self.puzzle.standard, tiles)? { 0.0 } else { cost })
    }

    /// The flaws of the short runs alone, likewise.
    pub(super) fn early_flaws(&mut self, tiles: &[u32], ceiling: f64) -> Option<f64> {
        self.place(tiles);
        self.troubled.clear();
        let mut flaws = 0.0;
        for run in 0..self.short_runs.len() {
            flaws +=
                self.flaws_in(self.short_runs[run], SHORT_RUN.min(self.latest_start), |life| life.alive_ticks > 0)?;
            if flaws > ceiling.max(0.0) {
                break;
            }
        }
        Some(flaws)
    }

    /// For a circuit that comes alive in time. If it does not last, some flow dries up or some cell stops reacting.
    fn cost_of_lasting(&mut self, tiles: &[u32]) -> Option<f64> {
        let Puzzle { level, standard, start, .. } = self.puzzle;
        let tests = standard.tests(level, start.moves_to(tiles));
        for (passed, tests) in tests.chunk_by(|a, b| (a.moves, a.simulator) == (b.moves, b.simulator)).enumerate() {
            for &test @ WinTest { goal, .. } in tests {
                let ticks = goal.ticks.min(SHORT_RUN + goal.living_ticks(&level.rules));
                let flaws = self.flaws_in(test, ticks, move |life| goal.is_met(life))?;
                if flaws > 0.0 {
                    return Some((0.9 - 0.8 / (1.0 + flaws)) / (1 + passed) as f64);
                }
            }
        }
        Some(0.0)
    }

    /// Runs the layout in hand until it `is_done`, and then has no flaws, or else for so many ticks.
    fn flaws_in(&mut self, test: WinTest, ticks: u32, is_done: impl Fn(Life) -> bool) -> Option<f64> {
        self.scenario.rules = test.rules(self.puzzle.level.rules);
        self.counter.count(&self.scenario, ticks, &is_done, &mut self.runner, &mut self.troubled)
    }
}

/// The tests in which a circuit can start in quite different ways. The search only feels the flaws of these at full weight.
fn short_runs(level: &Scenario, Standard { shown, is_hint, .. }: Standard) -> Vec<WinTest> {
    let mut runs: Vec<_> =
        simulators_of(level).iter().map(|&simulator| WinTest { simulator, moves: 1, ..shown }).collect();
    if !is_hint && starts_otherwise_in_play(level) {
        runs.push(WinTest { moves: 0, ..shown });
    }
    runs
}

/// Whether a move takes away any stock or hint.
fn starts_otherwise_in_play(level: &Scenario) -> bool {
    level.cells.iter().any(|cell| cell.slots.iter().any(|slot| cell.kind.is_myco() || slot.quantity > 0))
}
