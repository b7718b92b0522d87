//! The part of a grid that a map or a picture shows.

use crate::sim::model::{Scenario, Tile};

/// A grid is shown whole if neither side is longer.
const SMALL_SIDE: u32 = 32;

/// A rectangle of tiles.
#[derive(Clone, Copy)]
pub(crate) struct Viewport {
    /// The top left and the bottom right tile.
    pub first: Tile,
    pub last: Tile,
}

impl Viewport {
    /// The whole grid if it is small, else just where the cells are.
    pub(crate) fn of(scenario: &Scenario) -> Self {
        let [first, last] = if scenario.width.max(scenario.height) <= SMALL_SIDE {
            [Tile::new(0, 0), Tile::new(scenario.width - 1, scenario.height - 1)]
        } else {
            scenario.corners_of_cells()
        };
        Self { first, last }
    }

    /// The smallest view that has this tile too.
    pub(crate) fn with(self, tile: Tile) -> Self {
        Self {
            first: Tile::new(self.first.x.min(tile.x), self.first.y.min(tile.y)),
            last: Tile::new(self.last.x.max(tile.x), self.last.y.max(tile.y)),
        }
    }

    /// A tile's column and row, counted from the view's first.
    pub(crate) fn place(self, tile: Tile) -> [u64; 2] {
        [tile.x - self.first.x, tile.y - self.first.y].map(u64::from)
    }

    pub(crate) fn rocks(self, scenario: &Scenario) -> impl Iterator<Item = Tile> {
        let Self { first, last } = self;
        let is_in_view =
            move |rock: &Tile| (first.x..=last.x).contains(&rock.x) && (first.y..=last.y).contains(&rock.y);
        scenario.rocks.iter().copied().filter(is_in_view)
    }
}
