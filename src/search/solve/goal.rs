//! What makes a layout a solution.

use std::ops::ControlFlow;

use crate::engine::{Observer, Runner, TickEnd};
use crate::model::{Rules, Scenario};
use crate::score::Life;

/// The length of a run in which a level is to be won, unless another is asked for.
pub(crate) const PLAY_TICKS: u32 = 200;

/// A win within so many ticks, with at least so many living ticks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WinGoal {
    pub ticks: u32,
    pub alive_ticks: u32,
}

impl WinGoal {
    pub(crate) fn is_met(self, life: Life) -> bool {
        life.won_tick.is_some() && life.alive_ticks >= self.alive_ticks
    }

    /// The living ticks that it takes under these rules.
    pub(super) fn living_ticks(self, rules: &Rules) -> u32 {
        self.alive_ticks.max(rules.win_duration)
    }

    /// Whether a run that has got to `tick` can still meet it.
    fn is_in_reach(self, tick: u32, life: Life, rules: &Rules) -> bool {
        let left = self.ticks - tick;
        let can_win = life.won_tick.is_some() || life.sustained_ticks + left >= rules.win_duration;
        can_win && life.alive_ticks + left >= self.alive_ticks
    }

    /// Runs a scenario only until it is known whether it meets the goal. `None` once the runner is stopped.
    pub(crate) fn is_met_by(self, scenario: &Scenario, runner: &mut Runner) -> Option<bool> {
        let mut judge = Judge { goal: self, rules: scenario.rules, verdict: (self.ticks == 0).then_some(false) };
        runner.observe(scenario, self.ticks, &mut judge);
        judge.verdict
    }
}

/// An observer that ends a run once its verdict is certain.
struct Judge {
    goal: WinGoal,
    rules: Rules,
    verdict: Option<bool>,
}

impl Observer for Judge {
    fn tick_ends(&mut self, end: &TickEnd<'_>) -> ControlFlow<()> {
        let is_met = self.goal.is_met(end.life);
        self.verdict = (is_met || !self.goal.is_in_reach(end.tick, end.life, &self.rules)).then_some(is_met);
        if self.verdict.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// The numbers of moves after which a solution of `own` moves must meet the goal, where 0 is as loaded. `asked` is one
/// more that the user wants. The number settles the mycos' ties, and a player seldom takes the shortest way.
pub(crate) fn move_counts(level: &Scenario, own: u32, asked: u32) -> Vec<u32> {
    let others = [own, own + 1, 2 * own + 3, 100, asked].into_iter().filter(|_| has_mycos(level));
    let mut counts = vec![1];
    for count in [0].into_iter().chain(others) {
        counts.extend((!counts.contains(&count)).then_some(count));
    }
    counts
}

fn has_mycos(level: &Scenario) -> bool {
    level.cells.iter().any(|cell| cell.kind.is_myco())
}

/// Whether a move takes away any stock or hint.
pub(super) fn starts_otherwise_in_play(level: &Scenario) -> bool {
    level.cells.iter().any(|cell| cell.slots.iter().any(|slot| cell.kind.is_myco() || slot.quantity > 0))
}
