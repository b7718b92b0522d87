//! What every pass over the lanes is written with.

use super::backend::Vector;

/// The resource that stands in the slots of absent cells and needs.
pub(super) const NO_RESOURCE: u8 = u8::MAX;

/// The most edges in a band, so that a set of them is a word.
pub(super) const BAND: usize = u64::BITS as usize;

/// Repeats `body` for each slot. The compiler leaves a loop rolled up if its body is large, and cannot then keep arrays
/// in registers.
macro_rules! for_each_slot {
    (|$slot:ident| $body:block) => { for_each_slot!($slot $body 0 1 2 3) };
    ($slot:ident $body:block $($number:literal)*) => { $({ let $slot: usize = $number; $body })* };
}
pub(super) use for_each_slot;

/// Runs `body` with the instructions of the back end `V`.
macro_rules! pass {
    ($body:block) => {
        V::enabled(
            #[inline(always)]
            || $body,
        )
    };
}
pub(in crate::sim::engine) use pass;

/// Returns a mask of the lanes in which a slot with this resource does not exist.
#[inline(always)]
pub(super) fn is_absent<V: Vector>(resource: V) -> V {
    resource.equals(V::splat(NO_RESOURCE))
}
