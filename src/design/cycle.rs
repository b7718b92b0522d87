//! Proves that no more of a board's cells can ever be strained.
//!
//! What a tick does follows from the stocks before it, and from which sources are due. So once a group of touching cells has
//! the same stocks as in an earlier tick with the same sources due, it repeats the ticks in between for ever. A cell that had
//! no strain in those never gets any.

use std::ops::ControlFlow;

use crate::sim::engine::{CellEnd, Observer, Runner, TickEnd};
use crate::sim::measures::{ExtraTables, MeasuredRun};
use crate::sim::model::{Adjacency, Scenario};
use crate::support::UnionFind;

/// A tick, up to `ticks`, by which all of the board has been through a cycle. `ends` are its cells after `ticks`. Those stocks
/// are part of any cycle that there is, so it is enough to look for them.
///
/// `None` if there is no such tick, or the runner is stopped. It is also `None` for a board with mycos, which remember more
/// than their stocks.
pub(super) fn repeats_by(runner: &mut Runner, scenario: &Scenario, ticks: u32, ends: &[CellEnd]) -> Option<u32> {
    if scenario.cells.iter().any(|cell| cell.kind.is_myco()) {
        return None;
    }
    let mut groups = UnionFind::new(scenario.cells.len());
    for [a, b] in Adjacency::of(scenario).edges {
        groups.join(a as usize, b as usize);
    }
    let unproven = groups.partition(0..scenario.cells.len()).into_iter().map(|cells| (cells, 0)).collect();
    let mut watcher = CycleWatcher { scenario, ticks, ends, unproven, tick: 0 };
    MeasuredRun::observed(runner, scenario, ticks, ExtraTables::default(), &mut watcher);
    watcher.unproven.is_empty().then_some(watcher.tick)
}

/// Groups are followed apart, as a whole board only repeats after a common multiple of their periods.
struct CycleWatcher<'a> {
    scenario: &'a Scenario,
    ticks: u32,
    ends: &'a [CellEnd],
    /// The groups that have not repeated yet, each with how often it has been as it is at the end.
    unproven: Vec<(Vec<usize>, u8)>,
    tick: u32,
}

impl Observer for CycleWatcher<'_> {
    fn tick_ends(&mut self, moment: &mut TickEnd<'_>) -> ControlFlow<()> {
        self.tick = moment.tick;
        let ticks_left = self.ticks - moment.tick;
        let states = moment.cells.states();
        let is_as_at_the_end = |&cell: &usize| {
            CellEnd::from(&states[cell]).stock == self.ends[cell].stock
                && self.scenario.cells[cell].sources.iter().all(|source| ticks_left.is_multiple_of(source.interval))
        };
        self.unproven.retain_mut(|(cells, times)| {
            *times += u8::from(cells.iter().all(is_as_at_the_end));
            *times < 2
        });
        if self.unproven.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
