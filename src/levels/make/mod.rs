//! Making new levels, each around a layout that wins.
//!
//! A number, a seed and a recipe keep their level for good, so no draw here may change.

mod curve;
mod maker;
mod needs;
mod plant;
mod products;
mod recipe;
mod repair;
mod routes;
mod shape;
mod size;
#[cfg(test)]
mod tests;

pub use curve::Difficulty;
use curve::Style;
pub(crate) use maker::LevelMaker;
pub(crate) use recipe::{LevelRecipe, NUMBERS};
pub(crate) use size::{Size, SizeChoices};
