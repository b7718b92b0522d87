//! Runs a layout, and says how far it is from a win.

use std::ops::ControlFlow;

use super::PLAY_TICKS;
use crate::engine::{CellState, Event, Observer, Runner, TickEnd};
use crate::groups::Groups;
use crate::model::{Scenario, Tile};
use crate::score::Life;

/// The ticks of a short run, unless the goal needs the circuit to be alive sooner.
const SHORT_RUN: u32 = 21;

/// Tries layouts of one level: first in a short run, and in a full one if that is promising.
pub(super) struct Trial {
    scenario: Scenario,
    /// The living ticks that the goal asks for.
    alive_ticks: u32,
    short_run: u32,
    runner: Runner,
    watcher: Watcher,
    /// The cells to blame in the last trial.
    pub troubled: Vec<usize>,
}

/// An observer that records which cells swaps have connected, and which resources have flowed.
#[derive(Default)]
struct Watcher {
    groups: Groups,
    flowed: Vec<bool>,
    /// Only flows after this tick count. In a short run that is 0, and the run ends once the circuit is alive.
    since: u32,
}

impl Observer for Watcher {
    fn event(&mut self, tick: u32, event: Event) {
        if let Event::Swap(swap) = event
            && tick > self.since
        {
            self.groups.join(swap.asker, swap.giver);
            self.flowed[usize::from(swap.pays)] = true;
            self.flowed[usize::from(swap.gets)] = true;
        }
    }

    fn tick_ends(&mut self, end: &TickEnd<'_>) -> ControlFlow<()> {
        if self.since == 0 && end.life.alive_ticks > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Whether a run was won, and was alive for at least `alive_ticks`.
pub(super) fn meets_goal(life: Life, alive_ticks: u32) -> bool {
    life.won_tick.is_some() && life.alive_ticks >= alive_ticks
}

impl Trial {
    pub(super) fn new(scenario: Scenario, alive_ticks: u32, runner: Runner) -> Self {
        let short_run = SHORT_RUN.min(PLAY_TICKS + 1 - alive_ticks);
        Self { scenario, alive_ticks, short_run, runner, watcher: Watcher::default(), troubled: Vec::new() }
    }

    /// Runs a layout and returns its cost: 0 if the goal is met, below 1 if the circuit comes alive in time, and else a
    /// count of flaws. Returns `None` once stopped.
    pub(super) fn cost(&mut self, tiles: &[u32], best_so_far: f64) -> Option<f64> {
        let width = self.scenario.width;
        self.scenario.cells.iter_mut().zip(tiles).for_each(|(cell, &tile)| cell.tile = Tile::numbered(tile, width));
        self.troubled.clear();
        self.watcher.restart(&self.scenario, 0);
        let run = self.runner.observe(&self.scenario, self.short_run, &mut self.watcher);
        let flaws = run.map_or(0.0, |run| self.watcher.flaws(&self.scenario, run.cells, &mut self.troubled).max(1.0));

        // A goal that leaves time may be met by a circuit that starts late.
        let may_start_late = self.short_run < PLAY_TICKS + 1 - self.alive_ticks && flaws < best_so_far;
        if flaws > 0.0 && !may_start_late {
            return Some(flaws);
        }
        self.watcher.restart(&self.scenario, PLAY_TICKS / 2);
        let run = self.runner.observe(&self.scenario, PLAY_TICKS, &mut self.watcher)?;
        if meets_goal(run.tally.life, self.alive_ticks) {
            return Some(0.0);
        } else if flaws > 0.0 {
            return Some(flaws);
        }
        // It came alive but did not last: some flow dries up, and then drops out of the event buffer.
        let late_flaws = self.watcher.flaws(&self.scenario, run.cells, &mut self.troubled);
        Some(0.9 - 0.6 / (1.0 + late_flaws) - 0.2 * f64::from(run.tally.life.alive_ticks) / f64::from(PLAY_TICKS))
    }
}

impl Watcher {
    fn restart(&mut self, scenario: &Scenario, since: u32) {
        self.groups.reset(scenario.cells.len());
        self.flowed.clear();
        self.flowed.resize(scenario.resources.len(), false);
        self.since = since;
    }

    /// Counts what keeps the circuit from being alive, and adds the cells to blame to `troubled`. The flaws are
    /// required cells that do not glow, their empty needs at half each, required resources that did not flow, and extra
    /// groups.
    fn flaws(&mut self, scenario: &Scenario, cells: &[CellState], troubled: &mut Vec<usize>) -> f64 {
        let win = &scenario.win;
        troubled.extend(win.cells.iter().filter(|&&cell| !cells[cell].glows()));
        let empty_needs =
            troubled.iter().flat_map(|&cell| cells[cell].needs()).filter(|slot| slot.quantity == 0).count();
        let still_resources = win.resources.iter().filter(|&&resource| !self.flowed[usize::from(resource)]).count();
        let dark_cells = troubled.len();
        let groups = self.groups.partition(win.cells.iter().copied());
        troubled.extend(groups.iter().skip(1).flatten());
        (dark_cells + still_resources + groups.len() - 1) as f64 + 0.5 * empty_needs as f64
    }
}
