//! A win that a run is to reach, and running a scenario only until that is decided.

use std::ops::ControlFlow;

use super::Life;
use super::engine::{Observer, Runner, TickEnd};
use super::model::{Rules, Scenario};
use crate::support::Result;

/// The length of a run in which a level is to be won, unless another is asked for.
pub(crate) const PLAY_TICKS: u32 = 200;
/// The designers' test: so many living ticks in a row, within so many.
pub(crate) const TEST_DURATION: u32 = 200;
pub(crate) const TEST_TICKS: u32 = 900;

/// A win within so many ticks, with at least so many living ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WinGoal {
    pub ticks: u32,
    pub alive_ticks: u32,
    /// The living ticks in a row that win, if not the level's own number.
    pub win_duration: Option<u32>,
}

impl WinGoal {
    pub(crate) const WIN: Self = Self::new(PLAY_TICKS, 0);
    pub(crate) const DESIGNERS_TEST: Self = Self { win_duration: Some(TEST_DURATION), ..Self::new(TEST_TICKS, 0) };

    pub(crate) const fn new(ticks: u32, alive_ticks: u32) -> Self {
        Self { ticks, alive_ticks, win_duration: None }
    }

    pub(crate) fn is_met(self, life: Life) -> bool {
        life.won_tick.is_some() && life.alive_ticks >= self.alive_ticks
    }

    /// The living ticks that it takes of a level that has these rules.
    pub(crate) fn living_ticks(self, rules: &Rules) -> u32 {
        self.alive_ticks.max(self.win_duration.unwrap_or(rules.win_duration))
    }

    /// Runs a scenario under its rules as they are, only until it is known whether it meets the goal.
    pub(crate) fn decide(self, scenario: &Scenario, runner: &mut Runner) -> Result<Life> {
        let mut judge = Judge { goal: self, win_duration: scenario.rules.win_duration, life: Life::default() };
        runner.observe(scenario, self.ticks, &mut judge);
        if !self.is_met(judge.life) {
            runner.stop().check()?;
        }
        Ok(judge.life)
    }
}

/// An observer that ends a run once its goal is met, or out of reach.
struct Judge {
    goal: WinGoal,
    win_duration: u32,
    life: Life,
}

impl Observer for Judge {
    fn wants_events(&self) -> bool {
        false
    }

    fn tick_ends(&mut self, &mut TickEnd { tick, life, .. }: &mut TickEnd<'_>) -> ControlFlow<()> {
        self.life = life;
        let left = self.goal.ticks - tick;
        let can_win = life.won_tick.is_some() || life.sustained_ticks + left >= self.win_duration;
        let is_in_reach = can_win && life.alive_ticks + left >= self.goal.alive_ticks;
        if is_in_reach && !self.goal.is_met(life) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}
