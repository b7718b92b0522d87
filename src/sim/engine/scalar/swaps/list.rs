//! A list of offers that whole vectors are stored into.

use crate::sim::engine::lanes::{Numbers, POSITIONS};

/// So that a byte can look anything up in a list without a check.
const MIN_LENGTH: usize = 256;

/// Offers with their ranks. Those of equal rank are in the order of their numbers.
#[derive(Default)]
pub(super) struct OfferList {
    /// The two lists are at least a vector longer than this.
    pub count: usize,
    pub ranks: Vec<u32>,
    pub numbers: Vec<u32>,
}

/// Adds to the end of an [`OfferList`] that has room. It keeps the count in a register until it is dropped.
pub(super) struct Appender<'a> {
    count: usize,
    total: &'a mut usize,
    ranks: &'a mut [u32],
    numbers: &'a mut [u32],
}

impl OfferList {
    /// Makes room for so many more.
    #[inline(always)]
    pub(super) fn appender(&mut self, more: usize) -> Appender<'_> {
        let length = (self.count + more + POSITIONS.len()).max(MIN_LENGTH);
        if self.ranks.len() < length {
            self.ranks.resize(length, 0);
            self.numbers.resize(length, 0);
        }
        let (ranks, numbers) = (&mut self.ranks[..length], &mut self.numbers[..length]);
        Appender { count: self.count, total: &mut self.count, ranks, numbers }
    }
}

impl Appender<'_> {
    /// Adds the lanes whose bit is set.
    #[inline(always)]
    pub(super) fn add_lanes<V: Numbers>(&mut self, ranks: V, numbers: V, lanes: u32) {
        debug_assert!(lanes >> V::LANES == 0);
        let place = self.count..self.count + V::LANES;
        ranks.store_some(lanes, &mut self.ranks[place.clone()]);
        numbers.store_some(lanes, &mut self.numbers[place]);
        self.count += lanes.count_ones() as usize;
    }

    /// It takes no branch.
    #[inline(always)]
    pub(super) fn add_if(&mut self, rank: u32, number: u32, is_added: bool) {
        self.ranks[self.count] = rank;
        self.numbers[self.count] = number;
        self.count += usize::from(is_added);
    }
}

impl Drop for Appender<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.total = self.count;
    }
}
