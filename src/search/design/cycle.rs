//! Proves that no more of a board's cells can ever be strained.
//!
//! What a tick does follows from the stocks before it, and from which sources are due. So once a group of touching cells has
//! the same stocks as in an earlier tick with the same sources due, it repeats the ticks in between for ever. A cell that had
//! no strain in those never gets any.

use std::ops::ControlFlow;

use crate::engine::{CellState, Observer, Runner, TickEnd};
use crate::groups::Groups;
use crate::measures::{Detail, DetailedRun};
use crate::model::{Adjacency, Scenario};

/// A tick, up to `ticks`, by which all of the board has been through a cycle.
///
/// `None` if there is no such tick, or the runner is stopped. It is also `None` for a board with mycos, which remember more
/// than their stocks.
pub(super) fn repeats_by(runner: &mut Runner, scenario: &Scenario, ticks: u32) -> Option<u32> {
    if scenario.cells.iter().any(|cell| cell.kind.is_myco()) {
        return None;
    }
    let mut groups = Groups::new(scenario.cells.len());
    for [a, b] in Adjacency::of(scenario).edges {
        groups.join(a as usize, b as usize);
    }
    let unproven = groups.partition(0..scenario.cells.len());
    let mut watcher = CycleWatcher { scenario, unproven, snapshot: Vec::new(), snapshot_tick: 0, tick: 0 };
    let mut watch = |watcher: &mut CycleWatcher<'_>, ticks| {
        DetailedRun::without_resilience(runner, scenario, ticks, Detail::default(), Some(watcher))
    };
    let Some(whole_run) = watch(&mut watcher, ticks) else {
        return watcher.unproven.is_empty().then_some(watcher.tick);
    };
    // The snapshots miss a cycle that is long, or begins late. But the last stocks are part of any cycle that there is.
    watcher.snapshot = whole_run.states;
    watcher.snapshot_tick = ticks;
    watch(&mut watcher, ticks.checked_sub(1)?);
    watcher.unproven.is_empty().then_some(ticks)
}

/// Groups are followed apart, as a whole board only repeats after a common multiple of their periods.
struct CycleWatcher<'a> {
    scenario: &'a Scenario,
    /// The groups that have not repeated yet.
    unproven: Vec<Vec<usize>>,
    /// The cells with which each tick is compared. It stays as it is while it is of a later tick.
    snapshot: Vec<CellState>,
    snapshot_tick: u32,
    tick: u32,
}

impl Observer for CycleWatcher<'_> {
    fn loaded(&mut self, cells: &[CellState]) {
        if self.snapshot_tick == 0 {
            self.snapshot = cells.to_vec();
        }
    }

    fn tick_ends(&mut self, moment: &TickEnd<'_>) -> ControlFlow<()> {
        self.tick = moment.tick;
        let period = moment.tick.abs_diff(self.snapshot_tick);
        let repeats = |&cell: &usize| {
            moment.cells[cell].slots == self.snapshot[cell].slots
                && self.scenario.cells[cell].sources.iter().all(|source| period.is_multiple_of(source.interval))
        };
        self.unproven.retain(|group| !group.iter().all(repeats));
        // Snapshots grow further apart, so that longer cycles are found too.
        if moment.tick > self.snapshot_tick && period >= (self.snapshot_tick / 4).max(4) {
            self.snapshot.clone_from_slice(moment.cells);
            self.snapshot_tick = moment.tick;
        }
        if self.unproven.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
