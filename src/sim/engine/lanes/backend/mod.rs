//! The vector instructions that the fast engines use, in three back ends. This is the only place with `unsafe` code.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod numbers;
mod portable;
#[cfg(test)]
mod tests;
mod vector;

pub(in crate::sim::engine) use numbers::{NumberVisitor, Numbers, POSITIONS, QuadPair};
pub(crate) use vector::Visitor;
pub(in crate::sim::engine) use vector::{MAX_LANES, Vector, WordVector, WordVisitor};

use crate::support::Simd;

/// Calls the visitor with a back end's vectors. `None` if the processor lacks its instructions.
pub(in crate::sim::engine) fn dispatch<U: Visitor>(backend: Simd, visitor: U) -> Option<U::Output> {
    match backend {
        Simd::Portable => Some(visitor.with::<portable::Portable>()),
        #[cfg(target_arch = "x86_64")]
        Simd::Avx2 => avx2::visit(visitor),
        #[cfg(target_arch = "x86_64")]
        Simd::Avx512 => avx512::visit(visitor),
        #[cfg(not(target_arch = "x86_64"))]
        Simd::Avx2 | Simd::Avx512 => None,
    }
}

/// Calls the visitor with the widest words up to this back end's. Most components have too few offers to fill
/// vectors of 64 bytes, so AVX-512 uses those of AVX2.
pub(in crate::sim::engine) fn dispatch_words<U: WordVisitor>(backend: Simd, visitor: U) -> U::Output {
    match backend {
        #[cfg(target_arch = "x86_64")]
        Simd::Avx2 | Simd::Avx512 => avx2::visit_words(visitor),
        _ => visitor.with::<portable::Portable>(),
    }
}

/// Calls the visitor with the widest numbers up to this back end's that the processor has.
pub(in crate::sim::engine) fn dispatch_numbers<U: NumberVisitor>(backend: Simd, visitor: U) -> U::Output {
    match backend {
        #[cfg(target_arch = "x86_64")]
        Simd::Avx512 => avx512::visit_numbers(visitor),
        #[cfg(target_arch = "x86_64")]
        Simd::Avx2 => avx2::visit_numbers(visitor),
        _ => visitor.with::<portable::PortableNumbers>(),
    }
}
