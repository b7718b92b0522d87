//! What the event buffer holds, known from the positions of a few events instead of from the events themselves.

use std::collections::VecDeque;
use std::ops::Range;

use crate::sim::engine::Swap;
use crate::sim::model::Scenario;
use crate::sim::score::Buffered;

/// Stands in for the event buffer: it counts the events, and remembers where the latest flows and reactions lie. Events are numbered
/// from 1, so 0 is older than any buffer.
#[derive(Default)]
pub(super) struct EventWindow {
    capacity: u64,
    logged: u64,
    /// The latest flow of each resource, and for each edge the first of the two flows of its latest swap.
    pub by_resource: Vec<u64>,
    pub by_edge: Vec<u64>,
    /// The event numbers of each tick's reactions, while some of them are in the buffer.
    reactions: VecDeque<Range<u64>>,
    /// The number of events in `reactions`.
    reactions_listed: u64,
    /// For a win check: the ticks whose events no longer count as recent once a later one has so many before it.
    tick_ends: VecDeque<(u32, u64)>,
    /// The number of events that are too old for that.
    outdated: u64,
}

impl EventWindow {
    pub(super) fn reset(&mut self, scenario: &Scenario, edges: usize) {
        self.capacity = scenario.rules.event_capacity.into();
        self.logged = 0;
        self.reactions_listed = 0;
        self.reactions.clear();
        self.tick_ends.clear();
        self.outdated = 0;
        for (latest, length) in [(&mut self.by_resource, scenario.resources.len()), (&mut self.by_edge, edges)] {
            latest.clear();
            latest.resize(length, 0);
        }
    }

    /// Logs events that only take up room in the buffer.
    pub(super) fn log_others(&mut self, count: u64) {
        self.logged += count;
    }

    /// Returns what logs the next so many swaps, one by one.
    #[inline(always)]
    pub(super) fn log_swaps(&mut self, count: u64) -> impl FnMut(&Swap) {
        let (by_edge, by_resource) = (self.by_edge.as_mut_slice(), self.by_resource.as_mut_slice());
        let mut logged = self.logged;
        self.logged += 3 * count;
        move |swap| {
            logged += 3;
            by_edge[swap.edge] = logged - 1;
            by_resource[usize::from(swap.pays)] = logged - 1;
            by_resource[usize::from(swap.gets)] = logged;
        }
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
        let resources = self.by_resource.iter().filter(|&&latest| latest >= oldest).count() as u32;
        Buffered { resources, reactions: self.reactions_listed - cut_off }
    }

    /// Returns the number from which on a flow is recent: in the buffer, and at most `flow_window` ticks old. It must be called once
    /// in each tick, after the swaps.
    pub(super) fn first_recent(&mut self, tick: u32, flow_window: u32) -> u64 {
        if self.tick_ends.back().map_or(self.outdated, |&(_, logged)| logged) < self.logged {
            self.tick_ends.push_back((tick, self.logged));
        }
        let oldest = self.oldest();
        while let Some((_, logged)) =
            self.tick_ends.pop_front_if(|&mut (then, logged)| tick - then > flow_window || logged < oldest)
        {
            self.outdated = logged;
        }
        oldest.max(self.outdated + 1)
    }
}
