//! Takes in a run on a byte engine, tick by tick, for the records of its ticks.

use super::TickSums;
use super::tick_sums::{FlowSpan, MAX_SPANS};
use crate::sim::engine::Job;
use crate::sim::model::Resource;
use crate::sim::score::Counts;

/// The most events that a compact board logs for a cell in a tick: an overflow, two swaps, and three unmet needs.
const MAX_EVENTS_PER_CELL: u32 = 2 + 2 * 3 + 3;

#[derive(Debug, Default)]
pub(in crate::sim::engine) struct TickLog {
    pub sums: TickSums,
    glow_ttl: u32,
    /// The ticks for which any flow is sure to stay in the buffer.
    reach: u32,
    /// By cell, the position among the glow's changes at which it stops glowing.
    glow_ends: Vec<u32>,
    /// By resource, the position of its latest span of flows, if it has one.
    latest_spans: Vec<u32>,
}

impl TickLog {
    /// Starts on the job's board, or on so many of its cells.
    pub(in crate::sim::engine) fn restart(&mut self, job: &Job, cells: usize) {
        debug_assert!(job.points.iter().all(|point| point.glow_ttl == job.points[0].glow_ttl));
        self.sums.restart(job.ticks());
        self.glow_ttl = job.points[0].glow_ttl;
        let event_capacity = job.points.iter().map(|point| point.event_capacity).min().unwrap_or(0);
        self.reach = event_capacity / (MAX_EVENTS_PER_CELL * job.form.cells);
        self.glow_ends.clear();
        self.glow_ends.resize(cells, 0);
        self.latest_spans.clear();
    }

    pub(in crate::sim::engine) fn note_counts(&mut self, tick: u32, counts: Counts) {
        let Counts { overflows, swaps, reactions, unmet_needs } = counts;
        self.sums.counts[tick as usize - 1] = [overflows as u32, swaps as u32, reactions as u32, unmet_needs as u32];
    }

    /// The cell glows from now, or from where its present glow ends, until a new end.
    #[inline]
    pub(in crate::sim::engine) fn note_reaction(&mut self, tick: u32, cell: usize) {
        let end = (tick - 1).saturating_add(self.glow_ttl).min(self.sums.counts.len() as u32);
        let start = std::mem::replace(&mut self.glow_ends[cell], end).max(tick - 1);
        self.sums.glow_changes[start as usize] += 1;
        self.sums.glow_changes[end as usize] -= 1;
    }

    /// The number need not be the resource's own, as [`TickSums::add`] can translate it.
    #[inline]
    pub(in crate::sim::engine) fn note_flow(&mut self, tick: u32, resource: Resource) {
        let latest = self.latest_spans.get(usize::from(resource));
        match latest.and_then(|&latest| self.sums.flows.get_mut(latest as usize)) {
            Some(span) if tick - span.last <= self.reach => span.last = tick,
            _ => self.start_span(tick, resource),
        }
    }

    #[cold]
    fn start_span(&mut self, tick: u32, resource: Resource) {
        if self.sums.flows.len() < MAX_SPANS {
            self.latest_spans.resize(self.latest_spans.len().max(usize::from(resource) + 1), u32::MAX);
            self.latest_spans[usize::from(resource)] = self.sums.flows.len() as u32;
            self.sums.flows.push(FlowSpan { resource, first: tick, last: tick });
        }
    }
}
