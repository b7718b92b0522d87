//! What is simulated: a valid scenario, its rules, and the compact form of a board.

mod adjacency;
mod compact;
pub(crate) mod limits;
mod rules;
mod scenario;

pub(crate) use adjacency::Adjacency;
pub(crate) use compact::{BoardForm, CellTemplate, CompactBoard, CompactCell, NO_RESOURCE, PRODUCT_CAPACITY};
pub(crate) use rules::Rules;
pub use scenario::Scenario;
pub(crate) use scenario::{Cell, CellKind, Resource, Role, SLOTS, Slot, Source, Tile, Win};
