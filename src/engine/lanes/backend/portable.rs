//! 16 lanes on whatever the build's target has: SSE2, NEON or plain integers.

use wide::{i8x16, u8x16, u16x8};

use super::{Vector, binary, bit_operators};

#[derive(Clone, Copy)]
pub(super) struct Portable(u8x16);

bit_operators!(Portable, |a, b| and: a & b, or: a | b, xor: a ^ b);

#[inline(always)]
fn exceeds(a: u8x16, b: u8x16) -> u8x16 {
    bytemuck::cast(bytemuck::cast::<_, i8x16>(a).simd_gt(bytemuck::cast::<_, i8x16>(b)))
}

impl Vector for Portable {
    const LANES: usize = 16;

    #[inline(always)]
    fn enabled<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self(u8x16::splat(byte))
    }

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        bytemuck::bytes_of(&self.0)
    }

    #[inline(always)]
    fn bytes_mut(&mut self) -> &mut [u8] {
        bytemuck::bytes_of_mut(&mut self.0)
    }

    #[inline(always)]
    fn top_bits(self) -> u64 {
        self.0.to_bitmask().into()
    }

    binary! {
        wrapping_add(a, b) = a + b;
        wrapping_sub(a, b) = a - b;
        saturating_sub(a, b) = a.saturating_sub(b);
        min(a, b) = a.min(b);
        max(a, b) = a.max(b);
        without(a, b) = a & !b;
        equals(a, b) = a.simd_eq(b);
        exceeds(a, b) = exceeds(a, b);
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self) -> Self {
        Self(bytemuck::cast(bytemuck::cast::<_, u16x8>(self.0) << BITS))
    }

    #[inline(always)]
    fn shift_right<const BITS: i32>(self) -> Self {
        Self(bytemuck::cast(bytemuck::cast::<_, u16x8>(self.0) >> BITS))
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        let mask = Self::splat(0).exceeds(self);
        (set & mask) | clear.without(mask)
    }

    /// Compares with each index in turn, as SSE2 has no byte shuffle and the tables are constants with few distinct
    /// entries.
    #[inline(always)]
    fn look_up(self, table: [u8; 16]) -> Self {
        let mut found = Self::splat(0);
        for (entry, index) in table.into_iter().zip(0..) {
            found = found | (self.equals(Self::splat(index)) & Self::splat(entry));
        }
        found
    }
}
