//! The two sources of random numbers. A seed keeps its board for good, so neither may change.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// A source of random integers.
pub(crate) trait Draw {
    /// Draws an integer from 0 to `bound` − 1.
    fn below(&mut self, bound: usize) -> usize;

    #[inline]
    fn shuffle<T>(&mut self, list: &mut [T]) {
        for last in (1..list.len()).rev() {
            list.swap(last, self.below(last + 1));
        }
    }
}

/// The xoshiro256++ generator.
#[derive(Clone)]
pub(crate) struct Xoshiro(Xoshiro256PlusPlus);

impl Xoshiro {
    pub(crate) fn new(seed: i64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed.cast_unsigned()))
    }

    /// Starts one of many unrelated sequences for the same seed.
    pub(crate) fn stream(seed: i64, stream: u64) -> Self {
        Self::new((Self::new(seed).0.next_u64() ^ stream).cast_signed())
    }

    /// Draws a seed for something else.
    pub(crate) fn seed(&mut self) -> i64 {
        self.below(u32::MAX as usize) as i64
    }

    /// Draws a number above 0 and at most 1.
    pub(crate) fn fraction(&mut self) -> f64 {
        ((self.0.next_u64() >> 11) + 1) as f64 / (1u64 << 53) as f64
    }

    /// Draws an entry of the list, or `None` if it is empty.
    pub(crate) fn pick<T: Copy>(&mut self, list: &[T]) -> Option<T> {
        list.get(self.below(list.len())).copied()
    }
}

impl Draw for Xoshiro {
    fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }
}

/// Knuth's subtractive generator, as in .NET's seeded `System.Random`.
pub(super) struct Dotnet {
    /// The generator's state. Entry k of the specification is at k − 1.
    table: [i32; 55],
    next: usize,
}

impl Dotnet {
    pub(super) fn new(seed: i32) -> Self {
        let mut table = [0; 55];
        let mut before = 161_803_398 - seed.saturating_abs();
        let mut value = 1;
        table[54] = before;
        for k in 1..55 {
            table[21 * k % 55 - 1] = value;
            (before, value) = (value, fix(before.wrapping_sub(value)));
        }
        for _ in 0..4 {
            subtract_lagged::<31>(&mut table, fix);
        }
        Self { table, next: 55 }
    }

    /// Makes the next 55 numbers: a whole turn of the two cursors at once, which the compiler vectorises.
    #[inline(never)]
    fn refill(&mut self) {
        subtract_lagged::<21>(&mut self.table, |value| fix(value - i32::from(value == i32::MAX)));
    }
}

impl Draw for Dotnet {
    #[inline]
    fn below(&mut self, bound: usize) -> usize {
        if self.next >= 55 {
            self.refill();
            self.next = 0;
        }
        let value = self.table[self.next];
        self.next += 1;

        let scaled = f64::from(value) * (1.0 / f64::from(i32::MAX)) * f64::from(bound as i32);
        scaled as i32 as usize
    }
}

/// Subtracts from each entry in turn the one `LAG` places further round the table, and applies `mend` to the result.
fn subtract_lagged<const LAG: usize>(table: &mut [i32; 55], mend: impl Fn(i32) -> i32) {
    for at in 0..55 - LAG {
        table[at] = mend(table[at].wrapping_sub(table[at + LAG]));
    }
    for at in 55 - LAG..55 {
        table[at] = mend(table[at].wrapping_sub(table[at + LAG - 55]));
    }
}

/// Brings a negative difference back into the generator's range.
fn fix(value: i32) -> i32 {
    if value < 0 { value + i32::MAX } else { value }
}
