//! What happened in each tick on a compact board or a part of one, and the records that follow from that.

use super::TickRecord;
use crate::sim::engine::ScoringPoint;
use crate::sim::engine::buffer_start::BufferStart;
use crate::sim::model::Resource;
use crate::sim::score::{Buffered, Counts, GameScore};

/// With so many [`FlowSpan`]s, no more are kept, and the board is left to `general`.
pub(super) const MAX_SPANS: usize = 1 << 16;

/// Ticks in which a resource flows so often that the buffer is sure to have it throughout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FlowSpan {
    pub resource: Resource,
    pub first: u32,
    pub last: u32,
}

/// Both lists of ticks start with tick 1. They can be added up over the parts of a board.
#[derive(Clone, Debug, Default)]
pub(in crate::sim::engine) struct TickSums {
    /// The fields of [`Counts`], in their order.
    pub(super) counts: Vec<[u32; 4]>,
    /// The cells that start to glow, less those that stop. The last entry stands for all ticks beyond the run.
    pub(super) glow_changes: Vec<i32>,
    pub(super) flows: Vec<FlowSpan>,
}

fn widened([overflows, swaps, reactions, unmet_needs]: [u32; 4]) -> Counts {
    Counts {
        overflows: overflows.into(),
        swaps: swaps.into(),
        reactions: reactions.into(),
        unmet_needs: unmet_needs.into(),
    }
}

impl TickSums {
    /// Starts on a run of so many ticks.
    pub(in crate::sim::engine) fn restart(&mut self, ticks: u32) {
        self.counts.clear();
        self.counts.resize(ticks as usize, [0; 4]);
        self.glow_changes.clear();
        self.glow_changes.resize(ticks as usize + 1, 0);
        self.flows.clear();
    }

    pub(in crate::sim::engine) fn bytes(&self) -> usize {
        size_of_val(&*self.counts) + size_of_val(&*self.glow_changes) + size_of_val(&*self.flows)
    }

    /// Adds a part of which the board has so many `copies`, and says what the numbers in its flows stand for.
    pub(in crate::sim::engine) fn add(&mut self, part: &Self, copies: u32, resource_of: impl Fn(Resource) -> Resource) {
        for (sum, count) in self.counts.as_flattened_mut().iter_mut().zip(part.counts.as_flattened()) {
            *sum += count * copies;
        }
        for (sum, change) in self.glow_changes.iter_mut().zip(&part.glow_changes) {
            *sum += change * copies.cast_signed();
        }
        if self.flows.len() < MAX_SPANS {
            self.flows.extend(part.flows.iter().map(|&span| FlowSpan { resource: resource_of(span.resource), ..span }));
        }
    }

    /// Returns the records up to a scoring point, given how many cells were first strained in which tick, in order. `None` if counts
    /// cannot tell the score of some tick.
    pub(in crate::sim::engine) fn records(
        &self,
        point: ScoringPoint,
        first_strains: &[(u32, u32)],
    ) -> Option<Vec<TickRecord>> {
        let starts = self.buffer_starts(point);
        let resource_changes = self.resource_changes(&starts)?;
        let mut first_strains = first_strains.iter().peekable();
        let mut record = TickRecord::default();
        let mut total = Counts::default();
        let mut resources = 0u32;
        let records = starts.iter().enumerate().map(|(at, start)| {
            record.tick += 1;
            record.counts = widened(self.counts[at]);
            record.glowing_cells = record.glowing_cells.wrapping_add_signed(self.glow_changes[at]);
            while let Some((_, cells)) = first_strains.next_if(|&&(tick, _)| tick == record.tick) {
                record.strained_cells += cells;
            }
            total += record.counts;
            resources = resources.wrapping_add_signed(resource_changes[at]);
            record.total_score = GameScore::new(total, Buffered { resources, reactions: start.reactions }).total();
            record
        });
        Some(records.collect())
    }

    /// Where the buffer starts after each tick.
    fn buffer_starts(&self, point: ScoringPoint) -> Vec<BufferStart> {
        let [mut earlier, mut after_cut, mut total] = [Counts::default(); 3];
        let mut cut = 0;
        let start = |&counts: &[u32; 4]| {
            total += widened(counts);
            let dropped = total.events().saturating_sub(point.event_capacity.into());
            while cut == 0 || (dropped > 0 && after_cut.events() <= dropped) {
                earlier = after_cut;
                after_cut += widened(self.counts[cut]);
                cut += 1;
            }
            BufferStart::new(dropped, cut as u32, [earlier, after_cut, total])
        };
        self.counts[..point.ticks as usize].iter().map(start).collect()
    }

    /// For each tick, the resources that enter the buffer, less those that leave it.
    fn resource_changes(&self, starts: &[BufferStart]) -> Option<Vec<i32>> {
        if self.flows.len() >= MAX_SPANS {
            return None;
        }
        let mut flows: Vec<_> = self.flows.iter().copied().filter(|span| span.first as usize <= starts.len()).collect();
        flows.sort_unstable();
        let mut changes = vec![0; starts.len() + 1];
        for spans in flows.chunk_by(|a, b| a.resource == b.resource) {
            let mut last = 0;
            for (at, span) in spans.iter().enumerate() {
                // Up to the next span, the resource is in the buffer for as long as the latest of its flows so far is.
                last = span.last.max(last);
                let next = spans.get(at + 1).map_or(starts.len(), |next| next.first as usize - 1);
                let until = starts[..next].partition_point(|start| start.all_flows_from <= last);
                let first = span.first as usize - 1;
                let until = until.max(first);
                if starts[until..next].first().is_some_and(|start| start.some_flows_from <= last) {
                    return None;
                }
                changes[first] += 1;
                changes[until] -= 1;
            }
        }
        Some(changes)
    }
}
