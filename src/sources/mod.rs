//! Where boards come from: the generator, and the game's JSON.

mod generator;
pub(crate) mod json;
mod random;

pub(crate) use generator::Generator;
pub(crate) use random::{Draw, Xoshiro};
