//! Counts what keeps a layout's circuit from being alive at the end of a run.

use std::ops::ControlFlow;

use crate::engine::{CellState, Event, Observer, Runner, TickEnd};
use crate::groups::Groups;
use crate::model::Scenario;
use crate::score::Life;

/// When a flow was logged: its tick, and the number of events up to it. The default is never.
#[derive(Clone, Copy, Default)]
struct Logged {
    tick: u32,
    events: u64,
}

/// The latest flows of a run, and the memory for judging them.
#[derive(Default)]
pub(super) struct FlawCounter {
    events: u64,
    by_resource: Vec<Logged>,
    /// With the two cells of each edge. A board has fewer than two edges for each cell.
    by_edge: Vec<(Logged, [usize; 2])>,
    groups: Groups,
}

/// An observer that records the flows, and ends the run once it is done.
struct Watcher<'a> {
    counter: &'a mut FlawCounter,
    is_done: &'a dyn Fn(Life) -> bool,
    has_ended_it: bool,
}

impl Observer for Watcher<'_> {
    fn event(&mut self, tick: u32, event: Event) {
        let FlawCounter { events, by_resource, by_edge, .. } = self.counter;
        match event {
            Event::Swap(swap) => {
                *events += 3;
                let logged = Logged { tick, events: *events };
                by_edge[swap.edge] = (logged, [swap.asker, swap.giver]);
                by_resource[usize::from(swap.pays)] = logged;
                by_resource[usize::from(swap.gets)] = logged;
            }
            Event::Overflow { .. } => *events += 2,
            Event::Reaction { .. } | Event::UnmetNeed { .. } | Event::Won => *events += 1,
        }
    }

    fn tick_ends(&mut self, end: &TickEnd<'_>) -> ControlFlow<()> {
        self.has_ended_it = (self.is_done)(end.life);
        if self.has_ended_it { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl FlawCounter {
    /// Runs a scenario for so many ticks. Returns 0 if it `is_done` by then, and else at least 1, and adds the cells to
    /// blame to `troubled`. `None` once the runner is stopped.
    pub(super) fn count(
        &mut self,
        scenario: &Scenario,
        ticks: u32,
        is_done: &dyn Fn(Life) -> bool,
        runner: &mut Runner,
        troubled: &mut Vec<usize>,
    ) -> Option<f64> {
        self.events = 0;
        self.by_resource.clear();
        self.by_resource.resize(scenario.resources.len(), Logged::default());
        self.by_edge.clear();
        self.by_edge.resize(2 * scenario.cells.len(), Default::default());
        let mut watcher = Watcher { counter: self, is_done, has_ended_it: false };
        match runner.observe(scenario, ticks, &mut watcher) {
            Some(run) => Some(self.flaws(scenario, ticks, run.cells, troubled).max(1.0)),
            None => watcher.has_ended_it.then_some(0.0),
        }
    }

    /// The flaws are required cells that do not glow, their empty needs at half each, required resources without a recent
    /// flow, and extra groups.
    fn flaws(&mut self, scenario: &Scenario, tick: u32, cells: &[CellState], troubled: &mut Vec<usize>) -> f64 {
        let Scenario { win, rules, .. } = scenario;
        let is_recent = |logged: Logged| {
            logged.tick >= tick.saturating_sub(rules.flow_window).max(1)
                && self.events - logged.events < rules.event_capacity.into()
        };
        let dark = win.cells.iter().copied().filter(|&cell| !cells[cell].glows());
        let empty_needs = dark.clone().flat_map(|cell| cells[cell].needs()).filter(|slot| slot.quantity == 0).count();
        let still =
            win.resources.iter().filter(|&&resource| !is_recent(self.by_resource[usize::from(resource)])).count();
        self.groups.reset(cells.len());
        for &(_, [a, b]) in self.by_edge.iter().filter(|&&(logged, _)| is_recent(logged)) {
            self.groups.join(a, b);
        }
        let groups = self.groups.partition(win.cells.iter().copied());
        troubled.extend(dark.clone().chain(groups.iter().skip(1).flatten().copied()));
        (dark.count() + still + groups.len() - 1) as f64 + 0.5 * empty_needs as f64
    }
}
