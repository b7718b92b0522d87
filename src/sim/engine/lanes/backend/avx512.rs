//! 64 lanes on AVX-512. Masks are vectors here too; the compiler keeps them in mask registers where it can.
#![expect(unsafe_code, reason = "instructions chosen at run time")]

use std::arch::x86_64::*;

use super::vector::{binary, bit_operators};
use super::{Vector, Visitor};
use crate::support::Simd;

#[derive(Clone, Copy)]
struct Avx512(__m512i);

/// Calls the visitor with this back end, if the processor has its instructions.
pub(super) fn visit<U: Visitor>(visitor: U) -> Option<U::Output> {
    Simd::Avx512.is_available().then(|| visitor.with::<Avx512>())
}

macro_rules! avx512 {
    ($instructions:expr) => {
        // SAFETY: this needs AVX-512 F and BW, BMI1 and BMI2 and nothing else. `Avx512` is private, and `visit`
        // hands it out only after checking for them.
        unsafe { $instructions }
    };
}

bit_operators!(Avx512, |a, b| and: avx512!(_mm512_and_si512(a, b)), or: avx512!(_mm512_or_si512(a, b)), xor: avx512!(_mm512_xor_si512(a, b)));

impl Vector for Avx512 {
    const LANES: usize = Simd::Avx512.lanes();

    #[inline(always)]
    fn enabled<R>(work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512f,avx512bw,bmi1,bmi2")]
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

    /// Subtracts instead of comparing, as a result takes several cycles to pass through a mask register.
    #[inline(always)]
    fn is_less(first: [Self; 3], second: [Self; 3]) -> Self {
        let less = |a: Self, b: Self| Self(avx512!(_mm512_subs_epi8(a.0, b.0)));
        let one = Self::splat(1);
        let by_middle =
            less(first[1], second[1]) | (less(first[1].wrapping_sub(one), second[1]) & less(first[2], second[2]));
        less(first[0], second[0]) | (less(first[0].wrapping_sub(one), second[0]) & by_middle)
    }

    #[inline(always)]
    fn look_up(self, table: [u8; 16]) -> Self {
        debug_assert!(self.lacks_bits(0xF0));
        Self(avx512!(_mm512_shuffle_epi8(bytemuck::cast([table; 4]), self.0)))
    }
}
