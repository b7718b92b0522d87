//! How difficult a level should be, and the ways of planting that lead there.

use std::str::FromStr;

use strum::IntoStaticStr;
use strum::VariantArray;

use super::size::interpolated;
use crate::support::{Error, Result, lookup};

/// Numbers of producers, each with the bits of a normal level. Up to 74 that is what the shipped levels have, smoothed.
const BITS_AT: [[u32; 2]; 8] = [[4, 0], [8, 20], [15, 72], [25, 150], [36, 245], [51, 372], [74, 573], [203, 1_620]];

/// How a made level compares with others of its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Difficulty {
    /// Cells trade their own products, and many have several possible partners.
    Easy,
    /// As the game's levels are.
    #[default]
    Normal,
    /// Many needs are passed on, and few cells can trade in more than one place.
    Hard,
}

/// A way of planting. Each field is a chance, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    /// That a cell takes what its neighbour passes on, instead of that neighbour's product. More is harder.
    pub relay: f64,
    /// That two linked cells have a pair of products that is linked elsewhere too. More is easier.
    pub repetition: f64,
    /// That a cell makes, or needs, a resource that is common already. More is easier.
    pub favouring: f64,
}

impl Difficulty {
    /// All three, from the easiest.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Its name as a flag's value.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The bits that it aims for, where a normal level has so many.
    pub(super) fn shifted(self, normal_bits: f64) -> f64 {
        normal_bits * [0.85, 1.0, 1.1][self as usize]
    }

    /// One of its styles: the easiest at `position` 0, and the hardest at 1. The three ranges do not overlap, so that the
    /// difficulties keep their order where none of them can reach its aim.
    pub(super) fn style(self, position: f64) -> Style {
        let between = |[easiest, hardest]: [f64; 2]| easiest + (hardest - easiest) * position;
        let [relay, repetition, favouring] = match self {
            Self::Easy => [[0.0, 0.0], [1.0, 0.7], [1.0, 0.0]],
            Self::Normal => [[0.05, 0.3], [0.7, 0.0], [0.0, 0.0]],
            Self::Hard => [[0.5, 0.9], [0.0, 0.0], [0.0, 0.0]],
        }
        .map(between);
        Style { relay, repetition, favouring }
    }
}

impl FromStr for Difficulty {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        lookup("difficulty", name, Self::ALL.iter().map(|&difficulty| (difficulty.name(), difficulty)))
    }
}

/// The curve: the bits of a normal level with so many producers, and all else as in the game's levels.
pub(super) fn normal_bits(producers: f64) -> f64 {
    interpolated(&BITS_AT, producers)
}
