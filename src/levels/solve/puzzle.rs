//! A level that is being solved.

use std::sync::atomic::AtomicU64;

use super::heuristic::LayoutHeuristic;
use super::player_moves::StartLayout;
use crate::levels::Standard;
use crate::sim::model::{Scenario, Tile, TileGrid};
use crate::support::{Result, refuse};

/// One level, with all that the threads which solve it share.
pub(super) struct Puzzle {
    /// With the settings to solve it under.
    pub(super) level: Scenario,
    pub(super) standard: Standard,
    pub(super) grid: TileGrid,
    pub(super) start: StartLayout,
    pub(super) estimator: LayoutHeuristic,
    /// For showing progress: runs so far, and the fewest flaws, in halves.
    pub(super) evaluations: AtomicU64,
    pub(super) fewest_flaws: AtomicU64,
}

impl Puzzle {
    pub(super) fn new(level: Scenario, standard: Standard) -> Result<Self> {
        if !level.has_win_check() {
            refuse!("it has no win condition; expected some cells in \"win\": {{\"requiredCells\": […]}}");
        }
        let grid = TileGrid::of(&level)?;
        let start = StartLayout::new(&grid, grid.tiles_of(&level));
        let estimator = LayoutHeuristic::new(&level);
        Ok(Self {
            level,
            standard,
            grid,
            start,
            estimator,
            evaluations: AtomicU64::new(0),
            fewest_flaws: u64::MAX.into(),
        })
    }

    pub(super) fn has_empty_tile(&self) -> bool {
        self.grid.open.len() > self.level.cells.len()
    }

    pub(super) fn numbered(&self, tiles: &[Tile]) -> Vec<u32> {
        tiles.iter().map(|tile| tile.number(self.grid.width)).collect()
    }
}
