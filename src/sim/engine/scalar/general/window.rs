//! What the event buffer holds, known from the positions of a few events instead of from the events themselves.

use std::collections::VecDeque;
use std::ops::Range;

use crate::sim::engine::Swap;
use crate::sim::model::{Resource, Scenario};
use crate::sim::score::Buffered;

/// The latest flow of some kind. Events are numbered from 1, so the default is older than any buffer.
#[derive(Clone, Copy, Default)]
struct LatestFlow {
    event: u64,
    tick: u32,
}

/// Stands in for the event buffer: it counts the events, and remembers where the latest flows and reactions lie.
#[derive(Default)]
pub(super) struct EventWindow {
    capacity: u64,
    logged: u64,
    by_resource: Vec<LatestFlow>,
    /// For each edge, the first of the two flows of its latest swap.
    by_edge: Vec<LatestFlow>,
    /// The event numbers of each tick's reactions, while some of them are in the buffer.
    reactions: VecDeque<Range<u64>>,
    /// The number of events in `reactions`.
    reactions_listed: u64,
}

impl EventWindow {
    pub(super) fn reset(&mut self, scenario: &Scenario, edges: usize) {
        self.capacity = scenario.rules.event_capacity.into();
        self.logged = 0;
        self.reactions_listed = 0;
        self.reactions.clear();
        for (latest, length) in [(&mut self.by_resource, scenario.resources.len()), (&mut self.by_edge, edges)] {
            latest.clear();
            latest.resize(length, LatestFlow::default());
        }
    }

    /// Logs events that only take up room in the buffer.
    pub(super) fn log_others(&mut self, count: u64) {
        self.logged += count;
    }

    pub(super) fn log_swap(&mut self, tick: u32, swap: &Swap) {
        self.logged += 3;
        self.by_edge[swap.edge] = LatestFlow { event: self.logged - 1, tick };
        self.by_resource[usize::from(swap.pays)] = LatestFlow { event: self.logged - 1, tick };
        self.by_resource[usize::from(swap.gets)] = LatestFlow { event: self.logged, tick };
    }

    pub(super) fn log_reactions(&mut self, count: u64) {
        if count > 0 {
            self.reactions.push_back(self.logged + 1..self.logged + 1 + count);
            self.reactions_listed += count;
            self.logged += count;
            self.forget_old_reactions();
        }
    }

    /// Returns the number of the oldest event that is still in the buffer.
    fn oldest(&self) -> u64 {
        self.logged.saturating_sub(self.capacity) + 1
    }

    fn forget_old_reactions(&mut self) {
        let oldest = self.oldest();
        while let Some(gone) = self.reactions.pop_front_if(|events| events.end <= oldest) {
            self.reactions_listed -= gone.end - gone.start;
        }
    }

    /// Returns what the score needs to know about the buffer.
    pub(super) fn buffered(&mut self) -> Buffered {
        self.forget_old_reactions();
        let oldest = self.oldest();
        let cut_off = self.reactions.front().map_or(0, |events| oldest.saturating_sub(events.start));
        let resources = self.by_resource.iter().filter(|latest| latest.event >= oldest).count() as u32;
        Buffered { resources, reactions: self.reactions_listed - cut_off }
    }

    /// Whether the buffer has a flow of the resource from tick `since` on.
    pub(super) fn has_flowed(&self, resource: Resource, since: u32) -> bool {
        self.holds(self.by_resource[usize::from(resource)], since)
    }

    /// For each edge, whether the buffer has flows both ways over it, from tick `since` on.
    pub(super) fn two_way_edges(&self, since: u32) -> impl Iterator<Item = bool> {
        self.by_edge.iter().map(move |&latest| self.holds(latest, since))
    }

    fn holds(&self, latest: LatestFlow, since: u32) -> bool {
        latest.event >= self.oldest() && latest.tick >= since
    }
}
