//! Small random changes to a design.

use arrayvec::ArrayVec;

use super::space::DesignSpace;
use crate::sim::model::{CompactBoard, CompactCell, NO_RESOURCE, Resource};
use crate::sim::sources::{Draw, Xoshiro};

/// Proposes changes to one board.
pub(super) struct ChangeProposer<'a> {
    space: &'a DesignSpace,
    base: &'a CompactBoard,
    /// The cell on each tile of `base`.
    occupants: Vec<Option<u32>>,
    /// The cells near which most moves are made.
    troubled: Vec<usize>,
}

impl<'a> ChangeProposer<'a> {
    pub(super) fn new(space: &'a DesignSpace, base: &'a CompactBoard, troubled: Vec<usize>) -> Self {
        let mut occupants = vec![None; space.grid.tiles()];
        for (cell, index) in base.cells.iter().zip(0..) {
            occupants[cell.tile as usize] = Some(index);
        }
        Self { space, base, occupants, troubled }
    }

    /// Returns the board with one or two random changes, or `None` if it finds nothing to change.
    pub(super) fn propose(&self, random: &mut Xoshiro) -> Option<CompactBoard> {
        (0..20).find_map(|_| {
            let mut board = self.base.clone();
            let mut cell = match random.pick(&self.troubled) {
                Some(troubled) if random.below(8) > 0 => troubled,
                _ => random.below(board.cells.len()),
            };
            for _ in 0..1 + random.below(4) / 2 {
                if let Some(neighbour) = random.pick(&self.neighbours(cell))
                    && random.below(3) == 0
                {
                    cell = neighbour;
                }
                self.change(&mut board.cells, cell, random);
            }
            (board != *self.base && self.is_sound(&board)).then_some(board)
        })
    }

    /// Whether a changed board is valid. A second change can put a cell where the first has put another, and in a space
    /// that is not plain a cell can get a resource twice.
    fn is_sound(&self, board: &CompactBoard) -> bool {
        let moved: Vec<_> = board
            .cells
            .iter()
            .zip(&self.base.cells)
            .filter(|(new, old)| new.tile != old.tile)
            .map(|(new, _)| new.tile)
            .collect();
        moved.iter().all(|&tile| board.cells.iter().filter(|cell| cell.tile == tile).count() == 1)
            && (self.space.is_plain || self.space.allows(board))
    }

    fn neighbours(&self, cell: usize) -> ArrayVec<usize, 4> {
        let around = self.space.grid.around(self.base.cells[cell].tile).iter();
        around.filter_map(|&tile| self.occupants[tile as usize]).map(|cell| cell as usize).collect()
    }

    /// Makes one random change to a cell's needs, product or tile.
    fn change(&self, cells: &mut [CompactCell], cell: usize, random: &mut Xoshiro) {
        let around = self.neighbours(cell);
        let resource = random.below(self.space.parameters.recipe.resources as usize) as Resource;
        match (random.below(10), random.pick(&around)) {
            // Make two neighbours need each other's product.
            (0..3, Some(other)) => {
                for (asker, giver) in [(cell, other), (other, cell)] {
                    let product = cells[giver].resources[0];
                    add_need(&mut cells[asker], product, random);
                }
            }
            (3..6, _) => add_need(&mut cells[cell], resource, random),
            // Change the product, in exchange with another cell if the numbers of producers are to stay.
            (6..8, _) if cells[cell].resources[0] != NO_RESOURCE => {
                if self.space.keeps_products() {
                    let producers: Vec<_> =
                        (0..cells.len()).filter(|&other| cells[other].resources[0] == resource).collect();
                    let Some(other) = random.pick(&producers) else { return };
                    self.change_product(cells, other, cells[cell].resources[0]);
                }
                self.change_product(cells, cell, resource);
            }
            // Take a tile beside another cell, in exchange if it is taken.
            _ => {
                let host = match random.pick(&self.troubled) {
                    Some(troubled) if random.below(2) == 0 => troubled,
                    _ => random.below(cells.len()),
                };
                let grid = &self.space.grid;
                let target = random
                    .pick(grid.around(cells[host].tile))
                    .or_else(|| random.pick(&grid.open))
                    .unwrap_or(cells[cell].tile);
                let from = std::mem::replace(&mut cells[cell].tile, target);
                if let Some(other) = self.occupants[target as usize].filter(|&other| other as usize != cell) {
                    cells[other as usize].tile = from;
                }
            }
        }
    }

    /// The neighbours that needed the cell's old product then need the new one.
    fn change_product(&self, cells: &mut [CompactCell], cell: usize, product: Resource) {
        let old = cells[cell].resources[0];
        cells[cell].exchange(old, product);
        for other in self.neighbours(cell) {
            if cells[other].resources[1..].contains(&old) && !cells[other].resources.contains(&product) {
                cells[other].exchange(old, product);
            }
        }
    }
}

/// Puts the resource in place of one of the cell's needs, unless the cell has it already.
fn add_need(cell: &mut CompactCell, resource: Resource, random: &mut Xoshiro) {
    let needs = cell.need_count();
    if needs > 0 && resource != NO_RESOURCE && !cell.resources.contains(&resource) {
        cell.resources[1 + random.below(needs)] = resource;
    }
}
