//! 64 lanes on AVX-512. Masks are vectors here too; the compiler keeps them in mask registers where it can.
#![expect(unsafe_code, reason = "instructions chosen at run time")]

use std::arch::x86_64::*;

use super::avx2::{self, Avx2Numbers};
use super::numbers::{NumberVisitor, Numbers, POSITIONS};
use super::vector::{binary, bit_operators};
use super::{Vector, Visitor};
use crate::support::Simd;

#[derive(Clone, Copy)]
struct Avx512(__m512i);

/// Calls the visitor with this back end, if the processor has its instructions.
pub(super) fn visit<U: Visitor>(visitor: U) -> Option<U::Output> {
    Simd::Avx512.is_available().then(|| visitor.with::<Avx512>())
}

/// Calls the visitor with its numbers if the processor has its instructions, and else with narrower ones.
pub(super) fn visit_numbers<U: NumberVisitor>(visitor: U) -> U::Output {
    if Simd::Avx512.is_available() { visitor.with::<Avx512Numbers>() } else { avx2::visit_numbers(visitor) }
}

macro_rules! avx512 {
    ($instructions:expr) => {
        // SAFETY: this needs AVX-512 F, BW and VL, BMI1, BMI2, LZCNT and POPCNT and nothing else. These types are private, and are
        // only handed out after checking for those instructions.
        unsafe { $instructions }
    };
}

bit_operators!(Avx512, |a, b| and: avx512!(_mm512_and_si512(a, b)), or: avx512!(_mm512_or_si512(a, b)), xor: avx512!(_mm512_xor_si512(a, b)));

impl Vector for Avx512 {
    const LANES: usize = Simd::Avx512.lanes();

    #[inline(always)]
    fn enabled<R>(work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
        fn enter<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        avx512!(enter(work))
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self(bytemuck::cast([byte; 64]))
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
        avx512!(_mm512_movepi8_mask(self.0))
    }

    binary! {
        wrapping_add(a, b) = avx512!(_mm512_add_epi8(a, b));
        wrapping_sub(a, b) = avx512!(_mm512_sub_epi8(a, b));
        saturating_sub(a, b) = avx512!(_mm512_subs_epu8(a, b));
        min(a, b) = avx512!(_mm512_min_epu8(a, b));
        max(a, b) = avx512!(_mm512_max_epu8(a, b));
        without(a, b) = avx512!(_mm512_andnot_si512(b, a));
        equals(a, b) = avx512!(_mm512_movm_epi8(_mm512_cmpeq_epi8_mask(a, b)));
        exceeds(a, b) = avx512!(_mm512_movm_epi8(_mm512_cmpgt_epi8_mask(a, b)));
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self) -> Self {
        Self(avx512!(_mm512_sll_epi16(self.0, _mm_cvtsi32_si128(BITS))))
    }

    #[inline(always)]
    fn shift_right<const BITS: i32>(self) -> Self {
        debug_assert!(self.lacks_bits((1 << BITS) - 1));
        Self(avx512!(_mm512_srl_epi16(self.0, _mm_cvtsi32_si128(BITS))))
    }

    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        Self(avx512!(_mm512_mask_blend_epi8(_mm512_movepi8_mask(self.0), clear.0, set.0)))
    }

    #[inline(always)]
    fn recall_mask(_: &Self, bits: u64) -> Self {
        Self(avx512!(_mm512_movm_epi8(bits)))
    }

    #[inline(always)]
    fn store_mask(self, _: &mut Self) {}

    /// Subtracts instead of comparing, as a result takes several cycles to pass through a mask register.
    #[inline(always)]
    fn is_less(first: [Self; 3], second: [Self; 3]) -> Self {
        let less = |a: Self, b: Self| Self(avx512!(_mm512_subs_epi8(a.0, b.0)));
        let one = Self::splat(1);
        let by_middle =
            less(first[1], second[1]) | (less(first[1], second[1].wrapping_add(one)) & less(first[2], second[2]));
        less(first[0], second[0]) | (less(first[0], second[0].wrapping_add(one)) & by_middle)
    }

    #[inline(always)]
    fn look_up(self, table: [u8; 16]) -> Self {
        debug_assert!(self.lacks_bits(0xF0));
        Self(avx512!(_mm512_shuffle_epi8(bytemuck::cast([table; 4]), self.0)))
    }
}

#[derive(Clone, Copy)]
struct Avx512Numbers(__m512i);

impl Numbers for Avx512Numbers {
    const LANES: usize = 16;
    type Pair = Avx2Numbers;

    #[inline(always)]
    fn enabled<R>(work: impl FnOnce() -> R) -> R {
        Avx512::enabled(work)
    }

    #[inline(always)]
    fn splat(number: u32) -> Self {
        Self(avx512!(_mm512_set1_epi32(number.cast_signed())))
    }

    #[inline(always)]
    fn load(numbers: &[u32]) -> Self {
        Self(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&numbers[..16])))
    }

    #[inline(always)]
    fn store(self, numbers: &mut [u32]) {
        numbers[..16].copy_from_slice(&bytemuck::cast::<_, [u32; 16]>(self.0));
    }

    #[inline(always)]
    fn store_quads([a, b, c, d]: [Self; 4], numbers: &mut [u32]) {
        let low = avx512!([_mm512_shuffle_i32x4::<0x44>(a.0, b.0), _mm512_shuffle_i32x4::<0x44>(c.0, d.0)]);
        let high = avx512!([_mm512_shuffle_i32x4::<0xEE>(a.0, b.0), _mm512_shuffle_i32x4::<0xEE>(c.0, d.0)]);
        Self(avx512!(_mm512_shuffle_i32x4::<0xDD>(high[0], high[1]))).store(&mut numbers[48..]);
        Self(avx512!(_mm512_shuffle_i32x4::<0x88>(high[0], high[1]))).store(&mut numbers[32..]);
        Self(avx512!(_mm512_shuffle_i32x4::<0xDD>(low[0], low[1]))).store(&mut numbers[16..]);
        Self(avx512!(_mm512_shuffle_i32x4::<0x88>(low[0], low[1]))).store(numbers);
    }

    binary! {
        mul(a, b) = avx512!(_mm512_mullo_epi32(a, b));
        and(a, b) = avx512!(_mm512_and_si512(a, b));
        add(a, b) = avx512!(_mm512_add_epi32(a, b));
        sub(a, b) = avx512!(_mm512_sub_epi32(a, b));
        min(a, b) = avx512!(_mm512_min_epu32(a, b));
        max(a, b) = avx512!(_mm512_max_epu32(a, b));
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        Self(avx512!(_mm512_sllv_epi32(self.0, Self::splat(bits).0)))
    }

    #[inline(always)]
    fn is_below(self, other: Self) -> u32 {
        avx512!(_mm512_cmplt_epu32_mask(self.0, other.0)).into()
    }

    #[inline(always)]
    fn repeated(quad: &[u32; 4]) -> Self {
        Self(avx512!(_mm512_broadcast_i32x4(bytemuck::cast(*quad))))
    }

    #[inline(always)]
    fn spread(quad: &[u32; 4], _: usize) -> Self {
        let positions = avx512!(_mm512_srli_epi32::<2>(Self::load(&POSITIONS).0));
        Self(avx512!(_mm512_permutexvar_epi32(positions, Self::repeated(quad).0)))
    }

    #[inline(always)]
    fn store_some(self, bits: u32, numbers: &mut [u32]) {
        // Zen 4 and 5 would wait for the last value of the register that a zeroing compress writes.
        Self(avx512!(_mm512_mask_compress_epi32(self.0, bits as u16, self.0))).store(numbers);
    }

    #[inline(always)]
    fn exchange<const FLIP: u32>(self) -> Self {
        let positions = avx512!(_mm512_xor_si512(Self::load(&POSITIONS).0, Self::splat(FLIP).0));
        Self(avx512!(_mm512_permutexvar_epi32(positions, self.0)))
    }

    #[inline(always)]
    fn by_position<const BIT: u32>(set: Self, clear: Self) -> Self {
        let lanes = avx512!(_mm512_test_epi32_mask(Self::load(&POSITIONS).0, Self::splat(BIT).0));
        Self(avx512!(_mm512_mask_blend_epi32(lanes, clear.0, set.0)))
    }
}
