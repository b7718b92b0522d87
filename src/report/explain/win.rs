//! Why a level is won or not.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::{ExplainedRun, Section};
use crate::engine::{Event, Observer, TickEnd};
use crate::groups::Groups;
use crate::model::{Adjacency, Resource, Scenario};
use crate::score::Summary;
use crate::text::{counted, grouped, listed, quoted};

const LISTED: usize = 12;

/// What the win check goes by, as far as the ticks tell; the buffer's length is considered apart.
pub(super) struct Flows {
    /// Ticks, 0 for never.
    by_resource: Vec<u32>,
    by_edge: Vec<u32>,
    longest_life: u32,
    last_alive: u32,
}

impl Flows {
    pub(super) fn new(scenario: &Scenario, adjacency: &Adjacency) -> Self {
        Self {
            by_resource: vec![0; scenario.resources.len()],
            by_edge: vec![0; adjacency.edges.len()],
            longest_life: 0,
            last_alive: 0,
        }
    }
}

impl Observer for Flows {
    fn event(&mut self, tick: u32, event: Event) {
        if let Event::Swap(swap) = event {
            self.by_edge[swap.edge] = tick;
            self.by_resource[usize::from(swap.pays)] = tick;
            self.by_resource[usize::from(swap.gets)] = tick;
        }
    }

    fn tick_ends(&mut self, moment: &TickEnd<'_>) -> ControlFlow<()> {
        self.longest_life = self.longest_life.max(moment.life.sustained_ticks);
        if moment.life.sustained_ticks > 0 {
            self.last_alive = moment.tick;
        }
        ControlFlow::Continue(())
    }
}

impl ExplainedRun<'_> {
    pub(super) fn why_won(&self) -> Option<Section> {
        let Summary { won_tick, alive_ticks, sustained_ticks, .. } = self.detailed.summary;
        let needed = counted(self.scenario.rules.win_duration, "living tick");
        let end = match sustained_ticks {
            0 => format!("It is last alive in tick {}.", self.flows.last_alive),
            _ => "It is still alive at the end.".to_owned(),
        };
        let lines = vec![
            format!("It is won in tick {}, after {needed} in a row.", won_tick?),
            format!("The circuit is alive in {} of {}. {end}", grouped(alive_ticks), counted(self.ticks, "tick")),
        ];
        Some(Section { title: "Why it is won".into(), lines })
    }

    pub(super) fn why_not_won(&self) -> Option<Section> {
        let Scenario { win, rules, .. } = self.scenario;
        if win.cells.is_empty() || self.detailed.summary.won_tick.is_some() {
            return None;
        }
        let is_recent = |tick: u32| tick > 0 && tick >= self.ticks.saturating_sub(rules.flow_window);
        let cells = BTreeSet::from_iter(win.cells.iter().copied());
        let resources = BTreeSet::from_iter(win.resources.iter().copied());
        let last_flow = |resource: Resource| self.flows.by_resource[usize::from(resource)];
        let with_last_flow = |test: &dyn Fn(u32) -> bool| {
            resources.iter().filter(|&&r| test(last_flow(r))).map(|&r| self.resource(r)).collect()
        };
        let lists: [(_, Vec<_>); 3] = [
            (
                "Dark at the end",
                cells
                    .iter()
                    .filter(|&&cell| !self.detailed.states[cell].glows())
                    .map(|&cell| self.cell(cell))
                    .collect(),
            ),
            ("Never flowed", with_last_flow(&|tick| tick == 0)),
            ("Stopped flowing", with_last_flow(&|tick| tick > 0 && !is_recent(tick))),
        ];
        let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
        let mut lines: Vec<_> = lists.map(|(what, items)| format!("{what}: {}.", listed(items, LISTED))).collect();

        let mut groups = Groups::new(self.scenario.cells.len());
        for (&[a, b], _) in self.adjacency.edges.iter().zip(&self.flows.by_edge).filter(|&(_, &tick)| is_recent(tick)) {
            groups.join(a as usize, b as usize);
        }
        let groups = groups.partition(cells);
        if groups.len() > 1 {
            let members = |group: &Vec<usize>| {
                format!("[{}]", listed(group.iter().map(|&cell| quoted(&self.scenario.cells[cell].id)), 6))
            };
            lines.push(format!(
                "Recent flows leave the required cells in {} separate groups: {}.",
                groups.len(),
                listed(groups.iter().map(members), LISTED)
            ));
        }
        if lines.is_empty() && self.detailed.summary.sustained_ticks == 0 {
            let capacity = grouped(rules.event_capacity);
            lines.push(format!("The event buffer of {capacity} has dropped flows that the win check needs; try a larger --event-capacity."));
        }
        let longest = counted(self.flows.longest_life, "tick");
        let needed = grouped(rules.win_duration);
        lines.push(format!("The circuit was alive for at most {longest} in a row, and needs {needed}."));
        Some(Section { title: "Why it is not won".into(), lines })
    }
}
