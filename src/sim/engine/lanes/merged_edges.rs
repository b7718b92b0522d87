//! Choosing an offer is the costly step, and after the first choice of a tick an edge mostly needs it in few lanes. So
//! edges that need it in different lanes are merged into one vector, and choose together.

use std::hint::select_unpredictable;

use super::backend::Vector;
use super::cell_slots::LaneSlots;
use super::choice::CellView;
use super::passes::{BAND, for_each_slot};
use crate::sim::engine::bits::Bits;

/// Some lanes for each edge of a band, which one pass marks for the next.
pub(super) struct MarkedLanes<V> {
    masks: [V; BAND],
    /// The same, as a bit for each lane.
    bits: [u64; BAND],
}

impl<V: Vector> MarkedLanes<V> {
    pub(super) fn blank() -> Self {
        Self { masks: [V::splat(0); BAND], bits: [0; BAND] }
    }

    /// Marks an edge's lanes. Returns the set of just that edge if it has any, and else the empty set.
    #[inline(always)]
    pub(super) fn mark(&mut self, edge: usize, mask: V) -> u64 {
        debug_assert!(mask.is_mask());
        mask.store_mask(&mut self.masks[edge]);
        self.bits[edge] = mask.top_bits();
        u64::from(self.bits[edge] != 0) << edge
    }

    #[inline(always)]
    pub(super) fn mask(&self, edge: usize) -> V {
        V::recall_mask(&self.masks[edge], self.bits[edge])
    }

    /// Returns some of `edges` that have no marked lane in common, the first among them.
    #[inline(always)]
    pub(super) fn disjoint_group(&self, edges: u64) -> u64 {
        let mut taken = 0;
        let mut group = 0;
        for edge in Bits(edges) {
            let is_disjoint = self.bits[edge] & taken == 0;
            taken = select_unpredictable(is_disjoint, taken | self.bits[edge], taken);
            group |= u64::from(is_disjoint) << edge;
        }
        group
    }
}

impl<V: Vector> CellView<V> {
    #[inline(always)]
    pub(super) fn of(cell: &LaneSlots<V>) -> Self {
        Self { priority: cell.priority, left: cell.left }
    }

    /// Shows another cell in the lanes of `mask`.
    #[inline(always)]
    pub(super) fn replace_where(&mut self, mask: V, cell: &LaneSlots<V>) {
        for_each_slot!(|slot| {
            self.priority[slot] = mask.select(cell.priority[slot], self.priority[slot]);
            self.left.spare[slot] = mask.select(cell.left.spare[slot], self.left.spare[slot]);
            if let Some(need) = slot.checked_sub(1) {
                self.left.space[need] = mask.select(cell.left.space[need], self.left.space[need]);
            }
        });
    }
}
