//! Where boards come from: the generator, the game's JSON, and the builder.

mod builder;
mod generator;
pub(crate) mod json;
mod random;

pub use builder::ScenarioBuilder;
pub(crate) use generator::Generator;
pub(crate) use random::{Draw, Xoshiro};
