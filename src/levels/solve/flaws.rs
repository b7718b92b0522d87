//! Counts what keeps a layout's circuit from being alive at the end of a run.

use std::ops::ControlFlow;

use crate::sim::engine::{CellState, Event, Observer, Runner, TickEnd};
use crate::sim::model::{Role, Scenario};
use crate::sim::{Life, PLAY_TICKS};
use crate::support::{Result, UnionFind};

/// When a flow was logged: its tick, and the number of events up to it. The default is never.
#[derive(Clone, Copy, Default)]
struct Logged {
    tick: u32,
    events: u64,
}

/// The latest flows of a run, and the memory for judging them.
#[derive(Default)]
pub(crate) struct FlawCounter {
    events: u64,
    by_resource: Vec<Logged>,
    /// With the two cells of each edge. A board has fewer than two edges for each cell.
    by_edge: Vec<(Logged, [usize; 2])>,
    groups: UnionFind,
    /// The cell and the slot of each empty need of a dark cell, in the last run that had flaws.
    pub empty_needs: Vec<[usize; 2]>,
}

/// An observer that records the flows, and ends the run once it is done.
struct Watcher<'a> {
    counter: &'a mut FlawCounter,
    is_done: &'a dyn Fn(Life) -> bool,
    has_ended_it: bool,
    /// Whether to end the run, too, in the first tick in which a living circuit is dead.
    ends_at_break: bool,
    /// That tick, and the cells after it.
    broken: Option<(u32, Vec<CellState>)>,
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

    fn tick_ends(&mut self, end: &mut TickEnd<'_>) -> ControlFlow<()> {
        self.has_ended_it = (self.is_done)(end.life);
        if self.ends_at_break && end.life.alive_ticks > end.life.sustained_ticks {
            self.broken = Some((end.tick, end.cells.states().to_vec()));
        }
        if self.has_ended_it || self.broken.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl FlawCounter {
    /// Runs a scenario for so many ticks. Returns 0 if it `is_done` by then, and else at least 1, and adds the cells to
    /// blame to `troubled`. `None` once the runner is stopped.
    pub(crate) fn count(
        &mut self,
        scenario: &Scenario,
        ticks: u32,
        is_done: &dyn Fn(Life) -> bool,
        runner: &mut Runner,
        troubled: &mut Vec<usize>,
    ) -> Option<f64> {
        let mut watcher = self.watch(scenario, is_done);
        match runner.observe(scenario, ticks, &mut watcher) {
            Some(run) => Some(self.flaws(scenario, ticks, run.cells, troubled).max(1.0)),
            None => watcher.has_ended_it.then_some(0.0),
        }
    }

    /// Runs a scenario until its circuit has been alive for so many ticks, or until it first breaks. In that case it returns
    /// the tick and the flaws in it, and adds the cells to blame to `troubled`. The circuit must come alive within 200.
    pub(crate) fn count_at_break(
        &mut self,
        scenario: &Scenario,
        living_ticks: u32,
        runner: &mut Runner,
        troubled: &mut Vec<usize>,
    ) -> Result<Option<(u32, f64)>> {
        let is_done = |life: Life| life.sustained_ticks >= living_ticks;
        let mut watcher = Watcher { ends_at_break: true, ..self.watch(scenario, &is_done) };
        runner.observe(scenario, PLAY_TICKS + living_ticks, &mut watcher);
        runner.stop().check()?;
        Ok(watcher.broken.map(|(tick, cells)| (tick, self.flaws(scenario, tick, &cells, troubled).max(1.0))))
    }

    /// Forgets the last run, and returns the observer of the next.
    fn watch<'a>(&'a mut self, scenario: &Scenario, is_done: &'a dyn Fn(Life) -> bool) -> Watcher<'a> {
        self.events = 0;
        self.by_resource.clear();
        self.by_resource.resize(scenario.resources.len(), Logged::default());
        self.by_edge.clear();
        self.by_edge.resize(2 * scenario.cells.len(), Default::default());
        Watcher { counter: self, is_done, has_ended_it: false, ends_at_break: false, broken: None }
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
        self.empty_needs.clear();
        for cell in dark.clone() {
            let slots = cells[cell].slots.iter().enumerate();
            let empty = slots.filter(|(_, slot)| slot.role == Role::Need && slot.quantity == 0);
            self.empty_needs.extend(empty.map(|(at, _)| [cell, at]));
        }
        let still =
            win.resources.iter().filter(|&&resource| !is_recent(self.by_resource[usize::from(resource)])).count();
        self.groups.reset(cells.len());
        for &(_, [a, b]) in self.by_edge.iter().filter(|&&(logged, _)| is_recent(logged)) {
            self.groups.join(a, b);
        }
        let groups = self.groups.partition(win.cells.iter().copied());
        troubled.extend(dark.clone().chain(groups.iter().skip(1).flatten().copied()));
        (dark.count() + still + groups.len() - 1) as f64 + 0.5 * self.empty_needs.len() as f64
    }
}
