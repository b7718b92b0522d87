//! What is simulated: the validated model, the game's JSON, the parameters and the generator.

mod adjacency;
mod choices;
mod generator;
pub(crate) mod json;
pub(crate) mod limits;
mod model;
mod parameters;
mod random;

pub(crate) use adjacency::Adjacency;
pub(crate) use choices::{PRESETS, ValueLists};
pub(crate) use generator::{CompactBoard, CompactCell, Generator, NO_RESOURCE, PRODUCT_CAPACITY};
pub use model::Scenario;
pub(crate) use model::{Cell, CellKind, Resource, Role, Rules, SLOTS, Slot, Source, Tile, Win};
pub use parameters::Parameters;
pub(crate) use parameters::{Domain, PARAMETERS, Parameter, Scope, Value};
pub(crate) use random::{Draw, RandomSource, Xoshiro};
