//! Counting in byte lanes.

use super::backend::{MAX_LANES, Vector};

/// A count for each lane, summed in bytes and carried over before they wrap, which is every `STEPS` steps.
#[derive(Clone, Copy)]
pub(super) struct Counter<V, const STEPS: usize = 64> {
    recent: V,
    pub totals: [u32; MAX_LANES],
}

impl<V: Vector, const STEPS: usize> Counter<V, STEPS> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { recent: V::splat(0), totals: [0; MAX_LANES] }
    }

    /// Adds `counts`, of which `STEPS` must fit a byte. `step` numbers the calls.
    #[inline(always)]
    pub(super) fn add(&mut self, step: usize, counts: V) {
        debug_assert!(counts.is_at_most(V::splat((255 / STEPS) as u8)));
        self.recent = self.recent.wrapping_add(counts);
        if step % STEPS == STEPS - 1 {
            self.carry();
        }
    }

    #[inline(always)]
    fn carry(&mut self) {
        let recent = std::mem::replace(&mut self.recent, V::splat(0));
        for (total, &recent) in self.totals.iter_mut().zip(recent.bytes()) {
            *total += u32::from(recent);
        }
    }

    /// Returns the counter with all that was added carried over into `totals`.
    #[inline(always)]
    pub(super) fn carried(mut self) -> Self {
        self.carry();
        self
    }
}
