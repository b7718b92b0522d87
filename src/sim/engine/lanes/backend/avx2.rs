//! 32 lanes on AVX2.
#![expect(unsafe_code, reason = "instructions chosen at run time")]

use std::arch::x86_64::*;

use wide::u8x16;

use super::numbers::{COMPRESSED, NumberVisitor, Numbers, POSITIONS, QuadPair};
use super::portable::{Portable, PortableNumbers};
use super::vector::{binary, bit_operators};
use super::{Vector, Visitor, WordVector, WordVisitor};
use crate::support::Simd;

#[derive(Clone, Copy)]
struct Avx2(__m256i);

/// Calls the visitor with this back end, if the processor has its instructions.
pub(crate) fn visit<U: Visitor>(visitor: U) -> Option<U::Output> {
    Simd::Avx2.is_available().then(|| visitor.with::<Avx2>())
}

/// Calls the visitor with this back end if the processor has its instructions, and else with the portable one.
pub(crate) fn visit_words<U: WordVisitor>(visitor: U) -> U::Output {
    if Simd::Avx2.is_available() { visitor.with::<Avx2>() } else { visitor.with::<Portable>() }
}

/// The same with its numbers.
pub(super) fn visit_numbers<U: NumberVisitor>(visitor: U) -> U::Output {
    if Simd::Avx2.is_available() { visitor.with::<Avx2Numbers>() } else { visitor.with::<PortableNumbers>() }
}

macro_rules! avx2 {
    ($instructions:expr) => {
        // SAFETY: this needs AVX2, BMI1, BMI2, LZCNT and POPCNT and nothing else. No code outside the back ends can name these
        // types, which are only handed out after checking for those instructions.
        unsafe { $instructions }
    };
}

bit_operators!(Avx2, |a, b| and: avx2!(_mm256_and_si256(a, b)), or: avx2!(_mm256_or_si256(a, b)), xor: avx2!(_mm256_xor_si256(a, b)));

impl Vector for Avx2 {
    const LANES: usize = Simd::Avx2.lanes();

    #[inline(always)]
    fn enabled<R>(work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enter<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        avx2!(enter(work))
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self(avx2!(_mm256_set1_epi8(byte.cast_signed())))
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
        avx2!(_mm256_movemask_epi8(self.0)).cast_unsigned().into()
    }

    binary! {
        wrapping_add(a, b) = avx2!(_mm256_add_epi8(a, b));
        wrapping_sub(a, b) = avx2!(_mm256_sub_epi8(a, b));
        saturating_sub(a, b) = avx2!(_mm256_subs_epu8(a, b));
        min(a, b) = avx2!(_mm256_min_epu8(a, b));
        max(a, b) = avx2!(_mm256_max_epu8(a, b));
        without(a, b) = avx2!(_mm256_andnot_si256(b, a));
        equals(a, b) = avx2!(_mm256_cmpeq_epi8(a, b));
        exceeds(a, b) = avx2!(_mm256_cmpgt_epi8(a, b));
    }

    #[inline(always)]
    fn only_if(self, condition: Self) -> Self {
        debug_assert!(condition.lacks_bits(0x80));
        Self(avx2!(_mm256_sign_epi8(self.0, condition.0)))
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self) -> Self {
        Self(avx2!(_mm256_sll_epi16(self.0, _mm_cvtsi32_si128(BITS))))
    }

    #[inline(always)]
    fn shift_right<const BITS: i32>(self) -> Self {
        debug_assert!(self.lacks_bits((1 << BITS) - 1));
        Self(avx2!(_mm256_srl_epi16(self.0, _mm_cvtsi32_si128(BITS))))
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        Self(avx2!(_mm256_blendv_epi8(clear.0, set.0, self.0)))
    }

    #[inline(always)]
    fn select_by_bit(self, position: usize, set: Self, clear: Self) -> Self {
        Self(avx2!(_mm256_sll_epi16(self.0, _mm_cvtsi32_si128(7 - position as i32)))).select(set, clear)
    }

    #[inline(always)]
    fn look_up(self, table: [u8; 16]) -> Self {
        debug_assert!(self.lacks_bits(0xF0));
        Self(avx2!(_mm256_shuffle_epi8(bytemuck::cast([table; 2]), self.0)))
    }
}

impl WordVector for Avx2 {
    #[inline(always)]
    fn splat_word(word: u32) -> Self {
        Self(avx2!(_mm256_set1_epi32(word.cast_signed())))
    }

    #[inline(always)]
    fn gather(mut self, table: &[u8x16]) -> Self {
        debug_assert!(self.bytes().iter().all(|&position| usize::from(position) < 16 * table.len()));
        let mut found = Self::splat(0);
        for &part in table {
            // A shuffle gives 0 where the top bit is set, which this does for all positions from 16 on.
            let positions = avx2!(_mm256_adds_epu8(self.0, Self::splat(0x70).0));
            found = found | Self(avx2!(_mm256_shuffle_epi8(bytemuck::cast([part; 2]), positions)));
            self = self.wrapping_sub(Self::splat(16));
        }
        found
    }

    #[inline(always)]
    fn least_of_word(self) -> Self {
        const OTHER_BYTE: [u8; 16] = [1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14];
        const OTHER_PAIR: [u8; 16] = [2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13];
        let pairs = self.min(Self(avx2!(_mm256_shuffle_epi8(self.0, bytemuck::cast([OTHER_BYTE; 2])))));
        pairs.min(Self(avx2!(_mm256_shuffle_epi8(pairs.0, bytemuck::cast([OTHER_PAIR; 2])))))
    }

    #[inline(always)]
    fn words_without_zero(self) -> Self {
        let zero = Self::splat(0);
        Self(avx2!(_mm256_cmpeq_epi32(self.equals(zero).0, zero.0)))
    }

    binary!(max_words(a, b) = avx2!(_mm256_max_epi32(a, b)););

    #[inline(always)]
    fn greatest_word(self) -> u32 {
        debug_assert!((self & Self::splat_word(1 << 31)).lacks_bits(0x80));
        let [low, high]: [__m128i; 2] = bytemuck::cast(self.0);
        let four = avx2!(_mm_max_epi32(low, high));
        let two = avx2!(_mm_max_epi32(four, _mm_shuffle_epi32::<0b01_00_11_10>(four)));
        avx2!(_mm_cvtsi128_si32(_mm_max_epi32(two, _mm_shuffle_epi32::<0b10_11_00_01>(two)))).cast_unsigned()
    }
}

#[derive(Clone, Copy)]
pub(in crate::sim::engine) struct Avx2Numbers(__m256i);

impl Numbers for Avx2Numbers {
    const LANES: usize = 8;
    type Pair = Self;

    #[inline(always)]
    fn enabled<R>(work: impl FnOnce() -> R) -> R {
        Avx2::enabled(work)
    }

    #[inline(always)]
    fn splat(number: u32) -> Self {
        Self(Avx2::splat_word(number).0)
    }

    #[inline(always)]
    fn load(numbers: &[u32]) -> Self {
        Self(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&numbers[..8])))
    }

    #[inline(always)]
    fn store(self, numbers: &mut [u32]) {
        numbers[..8].copy_from_slice(&bytemuck::cast::<_, [u32; 8]>(self.0));
    }

    #[inline(always)]
    fn store_quads([a, b, c, d]: [Self; 4], numbers: &mut [u32]) {
        Self(avx2!(_mm256_permute2x128_si256::<0x31>(c.0, d.0))).store(&mut numbers[24..]);
        Self(avx2!(_mm256_permute2x128_si256::<0x31>(a.0, b.0))).store(&mut numbers[16..]);
        Self(avx2!(_mm256_permute2x128_si256::<0x20>(c.0, d.0))).store(&mut numbers[8..]);
        Self(avx2!(_mm256_permute2x128_si256::<0x20>(a.0, b.0))).store(numbers);
    }

    binary! {
        mul(a, b) = avx2!(_mm256_mullo_epi32(a, b));
        and(a, b) = avx2!(_mm256_and_si256(a, b));
        add(a, b) = avx2!(_mm256_add_epi32(a, b));
        sub(a, b) = avx2!(_mm256_sub_epi32(a, b));
        min(a, b) = avx2!(_mm256_min_epu32(a, b));
        max(a, b) = avx2!(_mm256_max_epu32(a, b));
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(avx2!(_mm256_sllv_epi32(self.0, Self::splat(bits).0)))
    }

    #[inline(always)]
    fn is_below(self, other: Self) -> u32 {
        other.add(Self::splat(1 << 31)).exceeds(self.add(Self::splat(1 << 31))).into()
    }

    #[inline(always)]
    fn repeated(quad: &[u32; 4]) -> Self {
        Self(avx2!(_mm256_broadcastsi128_si256(bytemuck::cast(*quad))))
    }

    #[inline(always)]
    fn spread(quad: &[u32; 4], first: usize) -> Self {
        let [low, high] = [first as u32 / 4, first as u32 / 4 + 1];
        Self::load(&[low, low, low, low, high, high, high, high]).pick([quad, quad])
    }

    #[inline(always)]
    fn store_some(self, bits: u32, numbers: &mut [u32]) {
        let positions = i64::from_le_bytes(COMPRESSED[usize::from(bits as u8)]);
        Self(avx2!(_mm256_permutevar8x32_epi32(self.0, _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(positions)))))
            .store(numbers);
    }

    #[inline(always)]
    fn exchange<const FLIP: u32>(self) -> Self {
        let positions = avx2!(_mm256_xor_si256(Self::load(&POSITIONS).0, Self::splat(FLIP).0));
        Self(avx2!(_mm256_permutevar8x32_epi32(self.0, positions)))
    }

    #[inline(always)]
    fn by_position<const BIT: u32>(set: Self, clear: Self) -> Self {
        Self(match BIT {
            1 => avx2!(_mm256_blend_epi32::<0xAA>(clear.0, set.0)),
            2 => avx2!(_mm256_blend_epi32::<0xCC>(clear.0, set.0)),
            4 => avx2!(_mm256_blend_epi32::<0xF0>(clear.0, set.0)),
            _ => clear.0,
        })
    }
}

impl QuadPair for Avx2Numbers {
    #[inline(always)]
    fn pick(self, [low, high]: [&[u32; 4]; 2]) -> Self {
        let table = avx2!(_mm256_set_m128(bytemuck::cast(*high), bytemuck::cast(*low)));
        Self(avx2!(_mm256_castps_si256(_mm256_permutevar_ps(table, self.0))))
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> u8 {
        avx2!(_mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(self.0, other.0)))) as u8
    }
}
