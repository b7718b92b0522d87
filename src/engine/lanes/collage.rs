//! Choosing an offer is the costly step, and an edge mostly needs it in only two lanes or so. So edges that need it in
//! different lanes are pasted into one vector, and choose together.

use super::backend::Vector;
use super::offers::{Scene, Side};
use super::stall::Stall;
use crate::scenario::SLOTS;

/// This many edges can share one choice of a best offer, each in lanes of its own. Six measured slower.
pub(super) const SHARING: usize = 4;

/// A scene that shows, lane by lane, one of several.
pub(super) struct Collage<V> {
    sides: [Side<V>; 2],
    cells: [Stall<V>; 2],
}

/// Sets a vector of the collage from that vector of the last scene whose mask is set, or else of the first.
macro_rules! paste {
    ($collage:ident, $scenes:ident, $masks:ident, $($vector:tt)+) => {{
        let mut pasted = $scenes[0].$($vector)+;
        for other in 1..SHARING {
            pasted = $masks[other].select($scenes[other].$($vector)+, pasted);
        }
        $collage.$($vector)+ = pasted;
    }};
}

impl<V: Vector> Collage<V> {
    pub(super) fn blank() -> Self {
        Self { sides: [Side::unmatched(); 2], cells: [Stall::empty(); 2] }
    }

    #[inline(always)]
    pub(super) fn paste(&mut self, scenes: &[Scene<'_, V>; SHARING], masks: &[V; SHARING]) -> Scene<'_, V> {
        self.paste_side(0, scenes, masks);
        self.paste_side(1, scenes, masks);
        Scene { sides: &self.sides, cells: [&self.cells[0], &self.cells[1]] }
    }

    #[inline(always)]
    fn paste_side(&mut self, side: usize, scenes: &[Scene<'_, V>; SHARING], masks: &[V; SHARING]) {
        paste!(self, scenes, masks, sides[side].partners);
        for need in 0..SLOTS - 1 {
            paste!(self, scenes, masks, sides[side].wanted[need]);
            paste!(self, scenes, masks, cells[side].space[need]);
        }
        for slot in 0..SLOTS {
            paste!(self, scenes, masks, sides[side].payable[slot]);
            paste!(self, scenes, masks, cells[side].spare[slot]);
            paste!(self, scenes, masks, cells[side].urge[slot]);
        }
    }
}
