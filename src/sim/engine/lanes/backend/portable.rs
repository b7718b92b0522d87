//! 16 lanes on whatever the build's target has: SSE2, NEON or plain integers.

use std::array::from_fn;

use bytemuck::cast;
use wide::{i8x16, i32x4, i32x8, u8x16, u16x8, u32x4};

use super::numbers::{COMPRESSED, Numbers, QuadPair};
use super::vector::{binary, bit_operators};
use super::{Vector, WordVector};
use crate::support::Simd;

#[derive(Clone, Copy)]
pub(super) struct Portable(u8x16);

bit_operators!(Portable, |a, b| and: a & b, or: a | b, xor: a ^ b);

#[inline(always)]
fn exceeds(a: u8x16, b: u8x16) -> u8x16 {
    cast(cast::<_, i8x16>(a).simd_gt(cast::<_, i8x16>(b)))
}

impl Vector for Portable {
    const LANES: usize = Simd::Portable.lanes();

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
        Self(cast(cast::<_, u16x8>(self.0) << BITS))
    }

    #[inline(always)]
    fn shift_right<const BITS: i32>(self) -> Self {
        debug_assert!(self.lacks_bits((1 << BITS) - 1));
        Self(cast(cast::<_, u16x8>(self.0) >> BITS))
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
        debug_assert!(self.lacks_bits(0xF0));
        let mut found = Self::splat(0);
        for (entry, index) in table.into_iter().zip(0..) {
            found = found | (self.equals(Self::splat(index)) & Self::splat(entry));
        }
        found
    }
}

impl WordVector for Portable {
    #[inline(always)]
    fn splat_word(word: u32) -> Self {
        Self(cast([word.to_le_bytes(); 4]))
    }

    #[inline(always)]
    fn gather(self, table: &[u8x16]) -> Self {
        let table: &[u8] = bytemuck::cast_slice(table);
        let words: [[u8; 4]; 4] = cast(self.0);
        Self(cast(words.map(|word| u32::from_ne_bytes(word.map(|position| table[usize::from(position)])))))
    }

    #[inline(always)]
    fn least_of_word(self) -> Self {
        let pairs: u16x8 = cast(self.0);
        let words: u32x4 = cast(self.0.min(cast(pairs << 8 | pairs >> 8)));
        Self(cast::<_, u8x16>(words).min(cast(words << 16 | words >> 16)))
    }

    #[inline(always)]
    fn words_without_zero(self) -> Self {
        Self(cast(cast::<_, u32x4>(self.equals(Self::splat(0)).0).simd_eq(u32x4::splat(0))))
    }

    binary!(max_words(a, b) = cast(cast::<_, i32x4>(a).max(cast(b))););

    #[inline(always)]
    fn greatest_word(self) -> u32 {
        debug_assert!((self & Self::splat_word(1 << 31)).lacks_bits(0x80));
        let [a, b, c, d]: [u32; 4] = cast(self.0);
        a.max(b).max(c.max(d))
    }
}

/// Eight numbers, as two vectors. What SSE2 has no shuffle for goes lane by lane.
#[derive(Clone, Copy)]
pub(super) struct PortableNumbers([u32x4; 2]);

impl PortableNumbers {
    #[inline(always)]
    fn lanes(&self) -> &[u32; 8] {
        bytemuck::cast_ref(&self.0)
    }
}

impl Numbers for PortableNumbers {
    const LANES: usize = 8;
    type Pair = Self;

    #[inline(always)]
    fn enabled<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn splat(number: u32) -> Self {
        Self([u32x4::splat(number); 2])
    }

    #[inline(always)]
    fn load(numbers: &[u32]) -> Self {
        Self(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&numbers[..8])))
    }

    #[inline(always)]
    fn store(self, numbers: &mut [u32]) {
        numbers[..8].copy_from_slice(self.lanes());
    }

    #[inline(always)]
    fn store_quads(vectors: [Self; 4], numbers: &mut [u32]) {
        for (at, quad) in numbers[..32].as_chunks_mut::<4>().0.iter_mut().enumerate() {
            *quad = vectors[at % 4].0[at / 4].to_array();
        }
    }

    binary! {
        mul(a, b) = [a[0] * b[0], a[1] * b[1]];
        and(a, b) = [a[0] & b[0], a[1] & b[1]];
        add(a, b) = [a[0] + b[0], a[1] + b[1]];
        sub(a, b) = [a[0] - b[0], a[1] - b[1]];
        min(a, b) = [a[0].min(b[0]), a[1].min(b[1])];
        max(a, b) = [a[0].max(b[0]), a[1].max(b[1])];
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self([self.0[0] << bits, self.0[1] << bits])
    }

    #[inline(always)]
    fn is_below(self, other: Self) -> u32 {
        other.add(Self::splat(1 << 31)).exceeds(self.add(Self::splat(1 << 31))).into()
    }

    #[inline(always)]
    fn repeated(quad: &[u32; 4]) -> Self {
        Self(cast([*quad; 2]))
    }

    #[inline(always)]
    fn spread(quad: &[u32; 4], first: usize) -> Self {
        Self([u32x4::splat(quad[first / 4]), u32x4::splat(quad[first / 4 + 1])])
    }

    #[inline(always)]
    fn store_some(self, bits: u32, numbers: &mut [u32]) {
        let positions = &COMPRESSED[usize::from(bits as u8)];
        // There are seldom more than two.
        let count = if positions[2] == 0 { 2 } else { 8 };
        for (number, &lane) in numbers[..8].iter_mut().zip(positions).take(count) {
            *number = self.lanes()[usize::from(lane % 8)];
        }
    }

    #[inline(always)]
    fn exchange<const FLIP: u32>(self) -> Self {
        let half = |half: usize| {
            let quad = self.0[(half ^ (FLIP as usize / 4)) % 2].to_array();
            u32x4::from_array(from_fn(|lane| quad[(lane ^ FLIP as usize) % 4]))
        };
        Self([half(0), half(1)])
    }

    #[inline(always)]
    fn by_position<const BIT: u32>(set: Self, clear: Self) -> Self {
        let half = |half: usize| {
            let source = |lane: usize| if (4 * half + lane) as u32 & BIT == 0 { clear } else { set };
            u32x4::from_array(from_fn(|lane| source(lane).0[half].to_array()[lane]))
        };
        Self([half(0), half(1)])
    }
}

impl QuadPair for PortableNumbers {
    #[inline(always)]
    fn pick(self, quads: [&[u32; 4]; 2]) -> Self {
        let half =
            |half: usize| u32x4::from_array(from_fn(|lane| quads[half][self.lanes()[4 * half + lane] as usize % 4]));
        Self([half(0), half(1)])
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> u8 {
        cast::<_, i32x8>(self.0).simd_gt(cast::<_, i32x8>(other.0)).to_bitmask() as u8
    }
}
