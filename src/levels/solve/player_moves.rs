//! The moves by which a player gets from one layout to another. Each drags one cell to an empty tile.

use std::collections::HashMap;

use serde::Serialize;

use crate::sim::model::{Scenario, Tile, TileGrid};

const NOBODY: u32 = u32::MAX;

/// One move of a player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The id of the cell that is dragged.
    pub cell: String,
    /// Where it stands.
    pub from: Tile,
    /// The empty tile that it goes to.
    pub to: Tile,
}

/// A level's starting layout, from which moves are counted. Its grid must have an empty tile for any to be made.
#[derive(Clone)]
pub(super) struct StartLayout {
    /// Each cell's tile.
    pub tiles: Vec<u32>,
    /// The cell on each tile, or [`NOBODY`].
    occupants: Vec<u32>,
}

impl StartLayout {
    pub(super) fn new(grid: &TileGrid, tiles: Vec<u32>) -> Self {
        let mut occupants = vec![NOBODY; grid.tiles()];
        for (&tile, cell) in tiles.iter().zip(0..) {
            occupants[tile as usize] = cell;
        }
        Self { tiles, occupants }
    }

    /// The cells that stand elsewhere in a layout.
    pub(super) fn displaced<'a>(&'a self, layout: &'a [u32]) -> impl Iterator<Item = usize> + 'a {
        (0..layout.len()).filter(|&cell| layout[cell] != self.tiles[cell])
    }

    /// The fewest moves to a layout: one for each cell that stands elsewhere, and one more for each ring of cells that
    /// take each other's tiles.
    pub(super) fn moves_to(&self, layout: &[u32]) -> u32 {
        let mut is_seen = vec![false; layout.len()];
        let mut moves = 0;
        for first in self.displaced(layout) {
            let mut cell = first;
            while is_seen.get(cell) == Some(&false) {
                is_seen[cell] = true;
                cell = self.occupants[layout[cell] as usize] as usize;
                moves += 1 + u32::from(cell == first);
            }
        }
        moves
    }

    /// Those moves, in an order in which each goes to an empty tile.
    pub(super) fn list_moves(&self, level: &Scenario, grid: &TileGrid, layout: &[u32]) -> Vec<Move> {
        let bound_for = Self::new(grid, layout.to_vec()).occupants;
        let mut tiles = self.tiles.clone();
        let mut moves = Vec::new();
        // Drags a cell, then the one that is bound for the tile that it has left, and so on.
        let mut drag = |tiles: &mut [u32], mut cell: usize, mut to: u32| {
            while let Some(tile) = tiles.get_mut(cell) {
                let from = std::mem::replace(tile, to);
                let [from_tile, to_tile] = [from, to].map(|tile| Tile::numbered(tile, grid.width));
                moves.push(Move { cell: level.cells[cell].id.clone(), from: from_tile, to: to_tile });
                cell = bound_for[from as usize] as usize;
                to = from;
            }
        };
        for cell in (0..layout.len()).filter(|&cell| self.occupants[layout[cell] as usize] == NOBODY) {
            drag(&mut tiles, cell, layout[cell]);
        }
        // Only rings are left. One cell of each waits on a tile that stays empty, and follows last.
        if let Some(&spare) = grid.empty_tiles(layout).first() {
            for cell in 0..layout.len() {
                if tiles[cell] != layout[cell] {
                    drag(&mut tiles, cell, spare);
                }
            }
        }
        moves
    }
}

/// The fewest moves from a level's start to a layout of the same cells on the same board. `None` if none lead there.
pub(crate) fn moves_between(start: &Scenario, layout: &Scenario) -> Option<u32> {
    list_moves_between(start, layout).map(|moves| moves.len() as u32)
}

/// Those moves, in an order in which a player can make them.
pub(crate) fn list_moves_between(start: &Scenario, layout: &Scenario) -> Option<Vec<Move>> {
    let grid = TileGrid::of(start).ok()?;
    let by_id: HashMap<_, _> = layout.cells.iter().map(|cell| (&cell.id, cell.tile.number(grid.width))).collect();
    let tiles: Vec<_> = start.cells.iter().map(|cell| by_id.get(&cell.id).copied()).collect::<Option<_>>()?;
    let from = StartLayout::new(&grid, grid.tiles_of(start));
    (from.tiles == tiles || grid.open.len() > tiles.len()).then(|| from.list_moves(start, &grid, &tiles))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::sim::engine::tests::strategies::{config, scenario};
    use crate::sim::sources::{Draw, Xoshiro};

    proptest! {
        #![proptest_config(config(300))]

        /// With one or two empty tiles, most layouts have rings.
        #[test]
        fn moves_are_legal_and_as_many_as_counted(mut level in scenario(), empty in 1..4usize, seed in any::<i64>()) {
            level.cells.truncate(level.cells.len().saturating_sub(empty));
            let grid = TileGrid::of(&level).unwrap();
            let start = StartLayout::new(&grid, grid.tiles_of(&level));
            let mut layout = grid.open.clone();
            Xoshiro::new(seed).shuffle(&mut layout);
            layout.truncate(level.cells.len());

            let moves = start.list_moves(&level, &grid, &layout);
            prop_assert_eq!(moves.len() as u32, start.moves_to(&layout));
            for Move { cell, from, to } in moves {
                prop_assert!(grid.empty_tiles(&grid.tiles_of(&level)).contains(&to.number(grid.width)));
                let cell = level.cells.iter_mut().find(|other| other.id == cell).unwrap();
                prop_assert_eq!(std::mem::replace(&mut cell.tile, to), from);
            }
            prop_assert_eq!(grid.tiles_of(&level), layout);
        }
    }

    #[test]
    fn exchanging_two_cells_takes_three_moves() {
        let level = Scenario::read("data/scenarios/village.json").unwrap();
        let grid = TileGrid::of(&level).unwrap();
        let start = StartLayout::new(&grid, grid.tiles_of(&level));
        let mut layout = start.tiles.clone();
        assert_eq!(start.moves_to(&layout), 0);
        layout.swap(2, 5);
        assert_eq!(start.moves_to(&layout), 3);
    }
}
