//! What a back end must be able to do.

use std::ops::{BitAnd, BitOr, BitXor};

use wide::u8x16;

/// The most lanes in any back end.
pub(in crate::sim::engine) const MAX_LANES: usize = 64;

/// A byte for each of [`Self::LANES`] scenarios. A *mask* has all bits of a lane set or all clear.
///
/// Each back end keeps its type private, and only hands it to a [`Visitor`] once it has checked the processor.
pub(in crate::sim::engine) trait Vector:
    Copy + Send + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + 'static
{
    const LANES: usize;

    /// Calls `work` with the back end's instructions enabled. They reach only the code that is inlined into it.
    fn enabled<R>(work: impl FnOnce() -> R) -> R;

    fn splat(byte: u8) -> Self;
    fn bytes(&self) -> &[u8];
    fn bytes_mut(&mut self) -> &mut [u8];
    /// The top bit of each lane, lane 0 lowest.
    fn top_bits(self) -> u64;

    fn wrapping_add(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    fn saturating_sub(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// `self & !other`.
    fn without(self, other: Self) -> Self;
    /// The `BITS` low bits are filled with 0, or with the top bits of the lane before.
    fn shift_left<const BITS: i32>(self) -> Self;
    /// For lanes whose `BITS` low bits are clear.
    fn shift_right<const BITS: i32>(self) -> Self;

    fn equals(self, other: Self) -> Self;
    /// Compares as signed bytes.
    fn exceeds(self, other: Self) -> Self;
    /// `set` where the top bit is set, else `clear`.
    fn select(self, set: Self, clear: Self) -> Self;
    /// For lanes below 16.
    fn look_up(self, table: [u8; 16]) -> Self;

    /// Returns a mask that was stored, or makes it again from its [top bits](Self::top_bits) if that is quicker.
    #[inline(always)]
    fn recall_mask(stored: &Self, _: u64) -> Self {
        *stored
    }

    /// Stores a mask, if [`Self::recall_mask`] needs that.
    #[inline(always)]
    fn store_mask(self, place: &mut Self) {
        *place = self;
    }

    /// Whether all lanes have these bits clear. It is for assertions, as are the next two.
    #[inline(always)]
    fn lacks_bits(self, bits: u8) -> bool {
        (self & Self::splat(bits)).is_at_most(Self::splat(0))
    }

    #[inline(always)]
    fn is_at_most(self, limits: Self) -> bool {
        self.min(limits).equals(self).top_bits().count_ones() as usize == Self::LANES
    }

    #[inline(always)]
    fn is_mask(self) -> bool {
        self.wrapping_add(Self::splat(1)).lacks_bits(!1)
    }

    /// `set` where the bit at `position` is set, else `clear`. It is only fast if `position` is a constant.
    #[inline(always)]
    fn select_by_bit(self, position: usize, set: Self, clear: Self) -> Self {
        let bit = Self::splat(1 << position);
        (self & bit).equals(bit).select(set, clear)
    }

    /// Sets the top bit of the lanes in which `first` is less than `second`. Each is a number of three signed bytes, the
    /// most significant first. That holds in the lanes in which the first two bytes of `first` are above −128, and those of
    /// `second` below 127.
    #[inline(always)]
    fn is_less(first: [Self; 3], second: [Self; 3]) -> Self {
        // Taking a mask away adds 1, which turns "less" into "at most" for the next byte up. Only `second` is changed,
        // so that the comparisons can take `first` straight from memory.
        let by_last = second[2].exceeds(first[2]);
        let by_middle = second[1].wrapping_sub(by_last).exceeds(first[1]);
        second[0].wrapping_sub(by_middle).exceeds(first[0])
    }

    /// `self` where `condition` is not 0, and else 0. For conditions below 128.
    #[inline(always)]
    fn only_if(self, condition: Self) -> Self {
        debug_assert!(condition.lacks_bits(0x80));
        self.without(condition.equals(Self::splat(0)))
    }
}

/// Code that is generic over the back end.
pub(crate) trait Visitor {
    type Output;
    fn with<V: Vector>(self) -> Self::Output;
}

/// A vector whose bytes also form *words* of four, the least significant first. `components` keeps an offer in
/// each word.
pub(in crate::sim::engine) trait WordVector: Vector {
    fn splat_word(word: u32) -> Self;
    /// Replaces each byte with the one at that position in `table`, which must have it.
    fn gather(self, table: &[u8x16]) -> Self;
    /// Fills each word with the least of its bytes.
    fn least_of_word(self) -> Self;
    /// Returns a mask of the words in which no byte is 0.
    fn words_without_zero(self) -> Self;
    /// Both are for words below 2³¹.
    fn max_words(self, other: Self) -> Self;
    fn greatest_word(self) -> u32;
}

/// Code that is generic over a back end's [`WordVector`].
pub(in crate::sim::engine) trait WordVisitor {
    type Output;
    fn with<V: WordVector>(self) -> Self::Output;
}

/// Implements the methods that take two vectors, each from an expression in `a` and `b`, the wrapped values.
macro_rules! binary {
    ($($method:ident($a:ident, $b:ident) = $result:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            let $a = self.0;
            let $b = other.0;
            Self($result)
        }
    )*};
}
pub(super) use binary;

macro_rules! bit_operators {
    ($vector:ty, |$a:ident, $b:ident| and: $and:expr, or: $or:expr, xor: $xor:expr) => {
        impl std::ops::BitAnd for $vector {
            type Output = Self;
            binary!(bitand($a, $b) = $and;);
        }
        impl std::ops::BitOr for $vector {
            type Output = Self;
            binary!(bitor($a, $b) = $or;);
        }
        impl std::ops::BitXor for $vector {
            type Output = Self;
            binary!(bitxor($a, $b) = $xor;);
        }
    };
}
pub(super) use bit_operators;
