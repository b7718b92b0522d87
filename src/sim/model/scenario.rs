//! A validated scenario.

use super::Rules;
use arrayvec::ArrayVec;
use serde::Serialize;
use serde::Serializer;
use strum::IntoStaticStr;

/// The most slots in a cell.
pub(crate) const SLOTS: usize = 4;

/// A position in the scenario's list of resources.
pub(crate) type Resource = u16;

/// A board with its cells, settings and win condition, known to be valid.
///
/// Get one from [`Scenario::read`], [`Scenario::from_json`], [`Scenario::generate`] or [`Scenario::builder`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scenario {
    pub(crate) resources: Vec<String>,
    pub(crate) width: u32,
    pub(crate) height: u32,
    /// Distinct.
    pub(crate) rocks: Vec<Tile>,
    pub(crate) cells: Vec<Cell>,
    pub(crate) rules: Rules,
    pub(crate) ticks: u32,
    pub(crate) win: Win,
}

impl Scenario {
    /// The length of a run for which none is given.
    pub(crate) const DEFAULT_TICKS: u32 = 500;

    /// Tiles in a row.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Tiles in a column.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The names of its resources. Their order breaks ties between offers.
    pub fn resources(&self) -> &[String] {
        &self.resources
    }

    /// The tiles that hold a rock.
    pub fn rocks(&self) -> &[Tile] {
        &self.rocks
    }

    /// The settings under which it runs.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The length of its run, unless another is given: what it was generated or saved with, and else 500.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// The ids of the cells that a win requires. With none, there is no win check.
    pub fn required_cells(&self) -> impl ExactSizeIterator<Item = &str> {
        self.win.cells.iter().map(|&cell| self.cells[cell].id.as_str())
    }

    /// The resources that must flow for a win.
    pub fn required_resources(&self) -> impl ExactSizeIterator<Item = &str> {
        self.win.resources.iter().map(|&resource| self.resource_name(resource))
    }

    /// Whether it is a level, which can be won.
    pub(crate) fn has_win_check(&self) -> bool {
        !self.win.cells.is_empty()
    }

    pub(crate) fn has_mycos(&self) -> bool {
        self.cells.iter().any(|cell| cell.kind.is_myco())
    }

    pub(crate) fn resource_name(&self, resource: Resource) -> &str {
        &self.resources[usize::from(resource)]
    }

    /// The resources that a myco tries first as the run starts.
    pub(crate) fn hint(&self, myco: usize) -> ArrayVec<Resource, SLOTS> {
        if !self.rules.is_as_loaded() {
            return Default::default();
        }
        self.cells[myco].slots.iter().map(|slot| slot.resource).collect()
    }

    /// Where each cell stands.
    pub(crate) fn tiles(&self) -> Vec<Tile> {
        self.cells.iter().map(|cell| cell.tile).collect()
    }

    /// The same with its cells on these tiles.
    pub(crate) fn with_tiles(&self, tiles: &[Tile]) -> Self {
        let mut moved = self.clone();
        for (cell, &tile) in moved.cells.iter_mut().zip(tiles) {
            cell.tile = tile;
        }
        moved
    }

    /// The top left and the bottom right tile of the smallest rectangle that holds all cells.
    pub(crate) fn corners_of_cells(&self) -> [Tile; 2] {
        let start = [Tile { x: u32::MAX, y: u32::MAX }, Tile { x: 0, y: 0 }];
        self.cells.iter().fold(start, |[low, high], Cell { tile, .. }| {
            [Tile { x: low.x.min(tile.x), y: low.y.min(tile.y) }, Tile { x: high.x.max(tile.x), y: high.y.max(tile.y) }]
        })
    }
}

/// A place on the grid, counted from 0 at the top left. Tiles are ordered as the board is: by row, then by column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Tile {
    /// The row.
    pub y: u32,
    /// The column.
    pub x: u32,
}

/// With `x` first, as the game writes it.
impl Serialize for Tile {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([("x", self.x), ("y", self.y)])
    }
}

impl Tile {
    /// The tile in column `x` and row `y`.
    pub fn new(x: u32, y: u32) -> Self {
        Self { y, x }
    }

    /// The tile that has this number in board order, on a grid of this width.
    pub(crate) fn numbered(number: u32, width: u32) -> Self {
        Self { x: number % width, y: number / width }
    }

    pub(crate) fn number(self, width: u32) -> u32 {
        self.y * width + self.x
    }
}

impl std::fmt::Display for Tile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// A cell of a scenario, with its resources by number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    pub id: String,
    pub tile: Tile,
    pub kind: CellKind,
    /// For a myco, only the resources count: they are its hint.
    pub slots: ArrayVec<Slot, SLOTS>,
    pub sources: Vec<Source>,
}

impl Cell {
    pub(crate) fn resources(&self, role: Role) -> impl Iterator<Item = Resource> {
        self.slots.iter().filter(move |slot| slot.role == role).map(|slot| slot.resource)
    }

    /// The slots that are part of its design. A myco has none, as it chooses its own.
    pub(crate) fn fixed_slots(&self) -> &[Slot] {
        if self.kind.is_myco() { &[] } else { &self.slots }
    }

    /// The first resource that it has a `SourceOutput` slot for, or else a source.
    pub(crate) fn product(&self) -> Option<Resource> {
        self.resources(Role::SourceOutput).chain(self.sourced_resources()).next()
    }

    pub(crate) fn sourced_resources(&self) -> impl Iterator<Item = Resource> {
        self.sources.iter().map(|source| self.slots[source.slot].resource)
    }
}

/// What kind of cell one is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[non_exhaustive]
pub enum CellKind {
    /// It has fixed slots, and produces and reacts.
    Standard,
    /// It chooses its own slots, to pass resources on, and always glows.
    WhiteMyco,
    /// It chooses its own slots too, but loses a unit of all that it sends, and glows only after a swap.
    RedMyco,
}

impl CellKind {
    pub(crate) const ALL: [Self; 3] = [Self::Standard, Self::WhiteMyco, Self::RedMyco];

    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn is_myco(self) -> bool {
        self != Self::Standard
    }

    /// Units lost from whatever the cell sends.
    pub(crate) fn fee(self) -> u32 {
        u32::from(self == Self::RedMyco)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot {
    pub resource: Resource,
    pub role: Role,
    pub quantity: u32,
    pub capacity: u32,
}

/// What a slot is for. Roles are ordered as payments from them are preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[non_exhaustive]
pub enum Role {
    /// It holds the cell's product.
    SourceOutput,
    /// The cell asks for it, uses it up in reactions, and is strained without it.
    Need,
    /// The cell takes it as payment and passes it on, but never uses it.
    AcceptOnly,
    /// Reactions use it up, but the cell never asks for it.
    Catalyst,
}

impl Role {
    pub(crate) const ALL: [Self; 4] = [Self::SourceOutput, Self::Need, Self::AcceptOnly, Self::Catalyst];

    pub(crate) fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn is_used_up(self) -> bool {
        self != Self::AcceptOnly
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Source {
    /// Position among the cell's slots.
    pub slot: usize,
    pub rate: u32,
    pub interval: u32,
}

/// The cells that must glow and hang together, and the resources that must flow, for the scenario to be won.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Win {
    /// Positions in cell order. With none, there is no win check.
    pub cells: Vec<usize>,
    pub resources: Vec<Resource>,
}
