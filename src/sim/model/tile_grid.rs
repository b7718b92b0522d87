//! The grid on which cells are moved. Tiles go by their number in board order.

use arrayvec::ArrayVec;

use super::{Scenario, Tile};
use crate::support::text::counted;
use crate::support::{Result, refuse};

const MAX_TILES: u64 = 1 << 20;
/// The steps to the tiles that touch one, in board order.
const STEPS: [[i32; 2]; 4] = [[0, -1], [-1, 0], [1, 0], [0, 1]];

/// A scenario's grid without its cells: which tiles are free of rocks, and which of those touch.
pub(crate) struct TileGrid {
    pub width: u32,
    height: u32,
    is_rock: Vec<bool>,
    /// The tiles without a rock.
    pub open: Vec<u32>,
    /// For each tile, the open tiles that it touches.
    around: Vec<ArrayVec<u32, 4>>,
    sides: Vec<[u32; 4]>,
}

impl TileGrid {
    pub(crate) fn of(scenario: &Scenario) -> Result<Self> {
        Self::new(scenario.width, scenario.height, &scenario.rocks)
    }

    pub(crate) fn new(width: u32, height: u32, rocks: &[Tile]) -> Result<Self> {
        if u64::from(width) * u64::from(height) > MAX_TILES {
            refuse!("the {width} × {height} grid is over the limit of {} for moving cells", counted(MAX_TILES, "tile"));
        }
        let mut grid = Self {
            width,
            height,
            is_rock: vec![false; (width * height) as usize],
            open: Vec::new(),
            around: Vec::new(),
            sides: Vec::new(),
        };
        for rock in rocks {
            grid.is_rock[rock.number(width) as usize] = true;
        }
        grid.open = (0..width * height).filter(|&tile| !grid.is_rock[tile as usize]).collect();
        let tiles = width * height;
        grid.sides = (0..tiles).map(|tile| STEPS.map(|step| grid.step(tile, step).unwrap_or(tiles))).collect();
        grid.around =
            grid.sides.iter().map(|&sides| sides.into_iter().filter(|&side| side < tiles).collect()).collect();
        Ok(grid)
    }

    pub(crate) fn tiles(&self) -> usize {
        self.is_rock.len()
    }

    /// Returns the tile of each of the scenario's cells.
    pub(crate) fn tiles_of(&self, scenario: &Scenario) -> Vec<u32> {
        scenario.cells.iter().map(|cell| cell.tile.number(self.width)).collect()
    }

    /// Puts each of the scenario's cells on its tile.
    pub(crate) fn place(&self, scenario: &mut Scenario, tiles: &[u32]) {
        for (cell, &tile) in scenario.cells.iter_mut().zip(tiles) {
            cell.tile = Tile::numbered(tile, self.width);
        }
    }

    /// Returns the open tiles that are not `taken`, in board order.
    pub(crate) fn empty_tiles(&self, taken: &[u32]) -> Vec<u32> {
        let mut is_taken = vec![false; self.tiles()];
        for &tile in taken {
            is_taken[tile as usize] = true;
        }
        self.open.iter().copied().filter(|&tile| !is_taken[tile as usize]).collect()
    }

    /// Returns the open tiles that touch this one.
    pub(crate) fn around(&self, tile: u32) -> &[u32] {
        &self.around[tile as usize]
    }

    /// Returns the four tiles that touch this one, in board order, with the number after the last for a rock or the border.
    pub(crate) fn sides(&self, tile: u32) -> [u32; 4] {
        self.sides[tile as usize]
    }

    pub(crate) fn position(&self, tile: u32) -> [i32; 2] {
        let Tile { x, y } = Tile::numbered(tile, self.width);
        [x as i32, y as i32]
    }

    /// Returns the tile so far to the right and down, or `None` if that is off the grid or a rock.
    pub(crate) fn step(&self, tile: u32, step: [i32; 2]) -> Option<u32> {
        step_within(tile, step, self.width, self.height).filter(|&tile| !self.is_rock[tile as usize])
    }
}

/// The tiles that touch one on a grid of that size, rocks or not, in board order.
pub(crate) fn touching_tiles(tile: u32, width: u32, height: u32) -> impl Iterator<Item = u32> {
    STEPS.into_iter().filter_map(move |step| step_within(tile, step, width, height))
}

#[inline]
fn step_within(tile: u32, [right, down]: [i32; 2], width: u32, height: u32) -> Option<u32> {
    let Tile { x, y } = Tile::numbered(tile, width);
    let x = x.checked_add_signed(right).filter(|&x| x < width)?;
    let y = y.checked_add_signed(down).filter(|&y| y < height)?;
    Some(Tile { x, y }.number(width))
}

/// Turns and mirrors a step in one of the eight possible ways.
pub(crate) fn turned([x, y]: [i32; 2], way: usize) -> [i32; 2] {
    let [x, y] = if way & 4 == 0 { [x, y] } else { [y, x] };
    [if way & 1 == 0 { x } else { -x }, if way & 2 == 0 { y } else { -y }]
}
