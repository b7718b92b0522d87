//! 32 lanes on AVX2.
#![expect(unsafe_code, reason = "instructions chosen at run time")]

use std::arch::x86_64::*;

use super::{Vector, Visitor, binary, bit_operators};

/// Whether the processor has BMI1 and BMI2, which speed up the loops over sets of edges.
pub(super) fn has_bit_instructions() -> bool {
    is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2")
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

/// Calls the visitor with this back end, if the processor has its instructions.
pub(super) fn dispatch<U: Visitor>(visitor: U) -> Option<U::Output> {
    (is_x86_feature_detected!("avx2") && has_bit_instructions()).then(|| visitor.with::<Avx2>())
}

macro_rules! avx2 {
    ($instructions:expr) => {
        // SAFETY: this needs AVX2, BMI1 and BMI2 and nothing else. `Avx2` is private, and `dispatch` hands it out only
        // after checking for them.
        unsafe { $instructions }
    };
}

bit_operators!(Avx2, |a, b| and: avx2!(_mm256_and_si256(a, b)), or: avx2!(_mm256_or_si256(a, b)), xor: avx2!(_mm256_xor_si256(a, b)));

impl Vector for Avx2 {
    const LANES: usize = 32;

    #[inline(always)]
    fn enabled<R>(work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2")]
        fn enter<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        avx2!(enter(work))
    }

    #[inline(always)]
    fn splat(byte: u8) -> Self {
        Self(bytemuck::cast([byte; 32]))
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
        only_if(a, b) = avx2!(_mm256_sign_epi8(a, b));
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self) -> Self {
        Self(avx2!(_mm256_sll_epi16(self.0, _mm_cvtsi32_si128(BITS))))
    }

    #[inline(always)]
    fn shift_right<const BITS: i32>(self) -> Self {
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
        Self(avx2!(_mm256_shuffle_epi8(bytemuck::cast([table; 2]), self.0)))
    }
}
