//! Which cells touch. Memory follows the cells, not the grid's area.

use arrayvec::ArrayVec;

use super::{Scenario, Tile};

/// Two touching cells, the earlier one in board order first.
pub(crate) type Edge = [u32; 2];

/// A scenario's edges, and each cell's neighbours.
#[derive(Clone, Debug, Default)]
pub(crate) struct Adjacency {
    /// All edges, in edge order.
    pub edges: Vec<Edge>,
    /// For each cell, its (neighbour, edge) pairs in board order.
    links: Vec<ArrayVec<(u32, u32), 4>>,
    in_board_order: Vec<(Tile, u32)>,
}

impl Adjacency {
    pub(crate) fn of(scenario: &Scenario) -> Self {
        let mut adjacency = Self::default();
        adjacency.rebuild(scenario);
        adjacency
    }

    /// Works everything out for another scenario, reusing the memory.
    pub(crate) fn rebuild(&mut self, scenario: &Scenario) {
        let sorted = &mut self.in_board_order;
        sorted.clear();
        sorted.extend(scenario.cells.iter().zip(0..).map(|(cell, index)| (cell.tile, index)));
        sorted.sort_unstable();

        self.edges.clear();
        let mut next_row = 0;
        for (at, &(tile, cell)) in sorted.iter().enumerate() {
            let right = Tile { x: tile.x + 1, ..tile };
            let below = Tile { y: tile.y + 1, ..tile };
            while sorted.get(next_row).is_some_and(|&(other, _)| other < below) {
                next_row += 1;
            }
            for (candidate, wanted) in [(at + 1, right), (next_row, below)] {
                self.edges.extend(sorted.get(candidate).filter(|other| other.0 == wanted).map(|other| [cell, other.1]));
            }
        }

        self.links.clear();
        self.links.resize(sorted.len(), ArrayVec::new());
        for (&[earlier, later], edge) in self.edges.iter().zip(0..) {
            self.links[earlier as usize].push((later, edge));
            self.links[later as usize].push((earlier, edge));
        }
    }

    /// Returns the cells that touch this one, in board order.
    pub(crate) fn neighbours(&self, cell: usize) -> impl Iterator<Item = usize> + Clone {
        self.links(cell).map(|(neighbour, _)| neighbour)
    }

    /// Returns each of the cell's neighbours with the edge that leads to it, in board order.
    pub(crate) fn links(&self, cell: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.links[cell].iter().map(|&(neighbour, edge)| (neighbour as usize, edge as usize))
    }
}
