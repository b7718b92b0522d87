//! A compact cell's stock, as the byte engines hand it on.

use crate::sim::model::{CompactCell, NO_RESOURCE, Resource, SLOTS};

/// A compact cell's stock at one moment.
#[derive(Clone, Copy)]
pub(super) struct Holding {
    /// The product comes first.
    pub resources: [Resource; SLOTS],
    pub stock: [u8; SLOTS],
}

impl Holding {
    /// Takes a stock whose slots an engine has put in another `order`. Needs missing from that order never swapped, and all fared like
    /// the first slot that it leaves unnamed.
    pub(super) fn new(cell: &CompactCell, order: [Resource; SLOTS], stock: [u8; SLOTS]) -> Self {
        let position = |resource| order.iter().position(|&other| other == resource);
        let stock_of = |resource| position(resource).or(position(NO_RESOURCE)).map_or(0, |slot| stock[slot]);
        let stock = cell.resources.map(|resource| if resource == NO_RESOURCE { 0 } else { stock_of(resource) });
        Self { resources: cell.resources, stock }
    }
}
