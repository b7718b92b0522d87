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
mod grid;
mod merged_edges;
mod meter;
mod offers;
mod scheduler;
mod screen;
mod swap_phase;
mod tile;

pub(in crate::sim::engine) use backend::{WordVector, WordVisitor, dispatch_words};

use super::batch::Rerun;
use super::bytes::{ByteRules, MAX_NEED_CAPACITY};
use super::{Batch, Job};
use crate::support::{Simd, Stop};
use backend::dispatch;

/// The resource that stands in the slots of absent cells and needs.
const NO_RESOURCE: u8 = u8::MAX;
const MAX_TILES: u64 = 4_096;
const MAX_RESOURCES: u32 = NO_RESOURCE as u32;
const MAX_SWAPPED: u8 = 16;

/// Repeats `body` for each slot. The compiler leaves a loop rolled up if its body is large, and cannot then keep arrays
/// in registers.
macro_rules! for_each_slot {
    (|$slot:ident| $body:block) => { for_each_slot!($slot $body 0 1 2 3) };
    ($slot:ident $body:block $($number:literal)*) => { $({ let $slot: usize = $number; $body })* };
}
use for_each_slot;

/// Runs `body` with the instructions of the back end `V`.
macro_rules! pass {
    ($body:block) => {
        V::enabled(
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use pass;

/// Returns a mask of the lanes in which a slot with this resource does not exist.
#[inline(always)]
fn is_absent<V: backend::Vector>(resource: V) -> V {
    resource.equals(V::splat(NO_RESOURCE))
}

/// Says why the lanes cannot hold the job, if they cannot.
pub(crate) fn check_lanes(job: &Job) -> Result<(), String> {
    match ByteRules::of(job) {
        None => Err(format!("need_capacity is above {MAX_NEED_CAPACITY}")),
        Some(byte_rules) if byte_rules.max_swap > MAX_SWAPPED => Err(format!("max_swap is above {MAX_SWAPPED}")),
        _ if job.form.resources > MAX_RESOURCES => Err(format!("resources is above {MAX_RESOURCES}")),
        _ if job.form.tiles() > MAX_TILES => Err(format!("the grid has more than {MAX_TILES} tiles")),
        _ => Ok(()),
    }
}

/// Returns the job's rules as bytes, or `None` if the lanes cannot hold the job or it has a scoring point before the first
/// tick.
pub(super) fn byte_rules(job: &Job) -> Option<ByteRules> {
    ByteRules::of(job).filter(|_| job.points[0].ticks > 0 && check_lanes(job).is_ok())
}

/// What the jobs that share a grid have in common. A smaller board lies in the grid's corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GridShape {
    need_overflow: bool,
    measures: bool,
    width: u32,
    height: u32,
}

impl GridShape {
    pub(super) fn of(job: &Job) -> Self {
        Self {
            need_overflow: job.rules.need_overflow,
            measures: job.outputs.measures,
            width: job.form.width,
            height: job.form.height,
        }
    }

    pub(super) fn tiles(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// Returns the smallest shape that holds both, if they can share a grid and the lanes can hold it.
    pub(super) fn around(self, other: Self) -> Option<Self> {
        let both = Self { width: self.width.max(other.width), height: self.height.max(other.height), ..self };
        ((self.need_overflow, self.measures) == (other.need_overflow, other.measures) && both.tiles() <= MAX_TILES)
            .then_some(both)
    }
}

/// The lanes engine, with its back end hidden.
pub(super) trait Lanes: Send {
    /// Runs the boards numbered in `numbers`, which all fit `shape`, and adds the scoring points that need a replay to `replays`.
    fn run(
        &mut self,
        batch: &mut dyn Batch,
        numbers: &[usize],
        shape: GridShape,
        replays: &mut Vec<Rerun>,
        stop: &Stop,
    );
}

/// Makes a lanes engine. Returns `None` if the processor lacks the back end.
pub(super) fn new(backend: Simd) -> Option<Box<dyn Lanes>> {
    struct NewScheduler;
    impl backend::Visitor for NewScheduler {
        type Output = Box<dyn Lanes>;
        fn with<V: backend::Vector>(self) -> Self::Output {
            Box::new(scheduler::LaneScheduler::<V>::new())
        }
    }
    dispatch(backend, NewScheduler)
}
