//! Sets as bits in a word.

/// Iterates over the positions of a word's set bits, lowest first.
pub(super) struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lowest = std::num::NonZero::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize)
    }
}

impl DoubleEndedIterator for Bits {
    #[inline(always)]
    fn next_back(&mut self) -> Option<usize> {
        let highest = std::num::NonZero::new(self.0)?.ilog2();
        self.0 ^= 1 << highest;
        Some(highest as usize)
    }
}
