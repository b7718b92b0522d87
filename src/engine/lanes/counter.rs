//! Counting in byte lanes.

use super::backend::{MOST_LANES, Vector};

/// A count for each lane, summed in bytes and carried over before they wrap.
pub(super) struct Counter<V> {
    recent: V,
    pub totals: [u16; MOST_LANES],
}

impl<V: Vector> Counter<V> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { recent: V::splat(0), totals: [0; MOST_LANES] }
    }

    /// Adds `counts`, which is at most 3 in each lane. `step` numbers the calls, so that every 64th can carry.
    #[inline(always)]
    pub(super) fn add(&mut self, step: usize, counts: V) {
        self.recent = self.recent.wrapping_add(counts);
        if step % 64 == 63 {
            self.carry();
        }
    }

    #[inline(always)]
    fn carry(&mut self) {
        let recent = std::mem::replace(&mut self.recent, V::splat(0));
        for (total, &recent) in self.totals.iter_mut().zip(recent.bytes()) {
            *total += u16::from(recent);
        }
    }

    /// Returns the counter with all that was added carried over into `totals`.
    #[inline(always)]
    pub(super) fn carried(mut self) -> Self {
        self.carry();
        self
    }
}
