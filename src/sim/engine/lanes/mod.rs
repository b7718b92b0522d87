//! Compact boards in lock step, a byte a scenario: the main path for crowded boards.
//!
//! Everything that is called within a [`pass`] is `#[inline(always)]` and free of closures, because only inlined code
//! gets the back end's instructions. Slots are indexed in plain loops, which the compiler unrolls.
#![allow(clippy::needless_range_loop)]

mod backend;
mod band;
mod cell_slots;
mod choice;
mod counter;
mod fit;
mod grid;
mod merged_edges;
mod meter;
mod offers;
mod passes;
mod recorder;
mod scheduler;
mod screen;
mod swap_phase;
mod tile;

pub(in crate::sim::engine) use backend::{
    NumberVisitor, Numbers, POSITIONS, QuadPair, WordVector, WordVisitor, dispatch_numbers, dispatch_words,
};
pub(crate) use fit::check_lanes;
pub(in crate::sim::engine) use fit::{GridShape, byte_rules};
pub(in crate::sim::engine) use passes::pass;
pub(in crate::sim::engine) use scheduler::Lanes;

use crate::support::Simd;
use backend::{Vector, Visitor, dispatch};

/// Makes a lanes engine. Returns `None` if the processor lacks the back end.
pub(super) fn new(backend: Simd) -> Option<Box<dyn Lanes>> {
    struct NewScheduler;
    impl Visitor for NewScheduler {
        type Output = Box<dyn Lanes>;
        fn with<V: Vector>(self) -> Self::Output {
            Box::new(scheduler::LaneScheduler::<V>::new())
        }
    }
    dispatch(backend, NewScheduler)
}
