//! The random numbers of the parameters that the game's generator lacks.

use crate::sim::parameters::{RandomSource, Recipe};
use crate::sim::sources::Xoshiro;

/// What a sequence of random numbers is for. They are far from the streams that a search takes of the same seed.
#[derive(Clone, Copy)]
#[repr(u64)]
pub(super) enum Stream {
    Rocks = 1 << 63,
    Placement,
    Skew,
    Evenness,
    Needs,
    Rates,
    Mycos,
}

impl Stream {
    pub(super) fn of(self, recipe: &Recipe, seed: i64) -> Xoshiro {
        // The game's numbers are the same for a seed and its negative, and so are these then.
        Xoshiro::stream(if recipe.rng == RandomSource::Dotnet { seed.abs() } else { seed }, self as u64)
    }
}
