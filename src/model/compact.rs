//! The compact form of a board, which the fast engines run.

use super::{Resource, SLOTS};

/// Fills the places of the needs that a cell does not have.
pub(crate) const NO_RESOURCE: Resource = Resource::MAX;
pub(crate) const PRODUCT_CAPACITY: u32 = 100;

/// What a seed decides. With its [`Parameters`] it makes a whole scenario.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CompactBoard {
    /// Tiles by their number in board order.
    pub rocks: Vec<u32>,
    /// In cell order.
    pub cells: Vec<CompactCell>,
}

/// A generated cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CompactCell {
    pub tile: u32,
    /// The product, then the needs.
    pub resources: [Resource; SLOTS],
}

impl CompactCell {
    /// The resources with the needs sorted, so that slot order breaks ties as resource order does.
    pub(crate) fn sorted_resources(&self) -> [Resource; SLOTS] {
        let [product, a, b, c] = self.resources;
        [product, a.min(b).min(c), a.min(b).max(a.max(b).min(c)), a.max(b).max(c)]
    }
}
