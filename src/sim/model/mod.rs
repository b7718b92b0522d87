//! What is simulated: a valid scenario, its rules, and the compact form of a board.

mod adjacency;
mod cell_spec;
mod compact;
mod outline;
mod pairs;
mod reach;
mod rules;
mod scenario;
mod tile_grid;

pub(crate) use adjacency::Adjacency;
pub use cell_spec::{CellSpec, SlotSpec, SourceSpec};
pub(crate) use compact::{BoardForm, CellTemplate, CompactBoard, CompactCell, NO_RESOURCE, PRODUCT_CAPACITY};
pub(crate) use outline::CellOutline;
pub(crate) use pairs::{Pair, TouchingPairs, matching_slots};
pub(crate) use reach::can_be_joined;
pub(crate) use rules::setters;
pub use rules::{Rules, Simulator};
pub(crate) use scenario::{Cell, Resource, SLOTS, Slot, Source, Win};
pub use scenario::{CellKind, Role, Scenario, Tile};
pub(crate) use tile_grid::{TileGrid, touching_tiles, turned};
