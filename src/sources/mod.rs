//! Where boards come from: the generator, the game's JSON, the builder, and random layouts of a level.

mod builder;
mod generator;
pub(crate) mod json;
mod layouts;
mod random;

pub use builder::ScenarioBuilder;
pub(crate) use generator::Generator;
pub(crate) use random::{Draw, Xoshiro};
