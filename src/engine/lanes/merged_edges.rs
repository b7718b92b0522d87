//! Choosing an offer is the costly step, and an edge mostly needs it in only two lanes or so. So edges that need it in
//! different lanes are merged into one vector, and choose together.

use super::backend::Vector;
use super::cell_slots::CellSlots;
use super::offers::{EdgeView, Side};
use crate::model::SLOTS;

/// This many edges can share one choice of a best offer, each in lanes of its own. Six measured slower.
pub(super) const SHARING: usize = 4;

/// The storage for an [`EdgeView`] that shows, lane by lane, one of several edges.
pub(super) struct MergedEdges<V> {
    sides: [Side<V>; 2],
    cells: [CellSlots<V>; 2],
}

/// Sets one vector of the merged edges: each lane comes from the last view whose mask is set there, or else the first.
macro_rules! merge {
    ($merged:ident, $views:ident, $masks:ident, $($vector:tt)+) => {{
        let mut vector = $views[0].$($vector)+;
        for other in 1..SHARING {
            vector = $masks[other].select($views[other].$($vector)+, vector);
        }
        $merged.$($vector)+ = vector;
    }};
}

impl<V: Vector> MergedEdges<V> {
    pub(super) fn blank() -> Self {
        Self { sides: [Side::unmatched(); 2], cells: [CellSlots::empty(); 2] }
    }

    /// Returns one view that shows each of `views` in the lanes of its mask.
    #[inline(always)]
    pub(super) fn merge(&mut self, views: &[EdgeView<'_, V>; SHARING], masks: &[V; SHARING]) -> EdgeView<'_, V> {
        self.merge_side(0, views, masks);
        self.merge_side(1, views, masks);
        EdgeView { sides: &self.sides, cells: [&self.cells[0], &self.cells[1]] }
    }

    #[inline(always)]
    fn merge_side(&mut self, side: usize, views: &[EdgeView<'_, V>; SHARING], masks: &[V; SHARING]) {
        merge!(self, views, masks, sides[side].partners);
        for need in 0..SLOTS - 1 {
            merge!(self, views, masks, sides[side].wanted[need]);
            merge!(self, views, masks, cells[side].space[need]);
        }
        for slot in 0..SLOTS {
            merge!(self, views, masks, sides[side].payable[slot]);
            merge!(self, views, masks, cells[side].spare[slot]);
            merge!(self, views, masks, cells[side].priority[slot]);
        }
    }
}
