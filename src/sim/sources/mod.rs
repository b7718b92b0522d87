//! Where boards come from: the generator, the game's JSON, the builder, and random layouts of a level.

mod builder;
mod clump;
mod generator;
mod json;
mod layouts;
mod level;
mod level_files;
mod random;

pub use builder::ScenarioBuilder;
pub(crate) use generator::Generator;
pub(crate) use json::ScenarioFile;
pub(crate) use layouts::LayoutDrawer;
pub(crate) use level::{Level, digest};
pub(crate) use level_files::{LevelFile, describe_other_file, is_definition};
pub(crate) use random::{Draw, Xoshiro};
