//! Which cells of a compact board touch, and which resources two cells have in common.

use wide::u16x16;

use super::{BoardForm, CompactBoard, CompactCell, NO_RESOURCE, Resource, SLOTS};

const NOWHERE: u32 = u32::MAX;

/// Two touching cells.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pair {
    pub cells: [u32; 2],
    /// A number that rises in edge order.
    pub place: u32,
}

/// The pairs of touching cells on one board after another.
#[derive(Default)]
pub(crate) struct TouchingPairs {
    pub all: Vec<Pair>,
    /// The cell on each tile, with a spare row and column.
    cell_at: Vec<u32>,
}

impl TouchingPairs {
    /// Lists a board's pairs. It does so without branches, as whether a tile is taken cannot be predicted.
    #[inline]
    pub(crate) fn find(&mut self, form: &BoardForm, board: &CompactBoard) {
        let width = form.width as usize;
        self.cell_at.clear();
        self.cell_at.resize(form.tiles() as usize + width + 1, NOWHERE);
        for (cell, index) in board.cells.iter().zip(0..) {
            self.cell_at[cell.tile as usize] = index;
        }

        self.all.resize(2 * board.cells.len() + 1, Pair::default());
        let mut found = 0;
        for (&CompactCell { tile, .. }, cell) in board.cells.iter().zip(0..) {
            let right = if (tile + 1).is_multiple_of(form.width) { NOWHERE } else { self.cell_at[tile as usize + 1] };
            for (other, place) in [(right, 2 * tile), (self.cell_at[tile as usize + width], 2 * tile + 1)] {
                self.all[found] = Pair { cells: [cell, other], place };
                found += usize::from(other != NOWHERE);
            }
        }
        self.all.truncate(found);
    }
}

/// Returns the pairs of slots that have the same resource, as a 4 × 4 bit matrix: a row for each slot of the first cell, and a
/// column for each of the second.
#[inline]
pub(crate) fn matching_slots(first: [Resource; SLOTS], second: [Resource; SLOTS]) -> u16 {
    let rows = u16x16::from_array(std::array::from_fn(|bit| first[bit / SLOTS]));
    let columns = u16x16::from_array(std::array::from_fn(|bit| second[bit % SLOTS]));
    (rows.simd_eq(columns) & !rows.simd_eq(u16x16::splat(NO_RESOURCE))).to_bitmask() as u16
}
