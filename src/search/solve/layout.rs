//! Where a level's cells stand, and the moves that change that.

use arrayvec::ArrayVec;

use crate::model::{TileGrid, turned};
use crate::sources::{Draw, Xoshiro};

const EMPTY: u32 = u32::MAX;
/// The most cells that one move carries together.
const LARGEST_LUMP: usize = 8;

/// A placing of a level's cells, whose latest move can be kept or undone.
#[derive(Clone)]
pub(super) struct Layout {
    /// Each cell's tile.
    pub tiles: Vec<u32>,
    /// The cell on each tile, or [`EMPTY`].
    occupants: Vec<u32>,
    /// The pairs of tiles exchanged since the last [`Self::keep`].
    exchanged: ArrayVec<[u32; 2], LARGEST_LUMP>,
}

impl Layout {
    pub(super) fn new(grid: &TileGrid, tiles: Vec<u32>) -> Self {
        let mut occupants = vec![EMPTY; grid.tiles()];
        tiles.iter().zip(0..).for_each(|(&tile, cell)| occupants[tile as usize] = cell);
        Self { tiles, occupants, exchanged: ArrayVec::new() }
    }

    #[inline]
    pub(super) fn neighbours(&self, grid: &TileGrid, cell: usize) -> impl Iterator<Item = usize> {
        grid.around(self.tiles[cell]).iter().filter_map(|&tile| self.occupant(tile))
    }

    /// Returns the cells to the right and below, with a number beyond the last cell where there is none.
    #[inline]
    pub(super) fn later_neighbours(&self, grid: &TileGrid, cell: usize) -> [u32; 2] {
        grid.later(self.tiles[cell]).map(|tile| self.occupants.get(tile as usize).copied().unwrap_or(EMPTY))
    }

    pub(super) fn occupant(&self, tile: u32) -> Option<usize> {
        Some(self.occupants[tile as usize]).filter(|&occupant| occupant != EMPTY).map(|occupant| occupant as usize)
    }

    /// Returns the tiles that the present move has changed.
    pub(super) fn changed_tiles(&self) -> ArrayVec<u32, { 2 * LARGEST_LUMP }> {
        self.exchanged.iter().filter(|[a, b]| a != b).flatten().copied().collect()
    }

    /// Looks at the layout without the present move.
    pub(super) fn as_before<T>(&mut self, look: impl FnOnce(&Self) -> T) -> T {
        let exchanged = self.exchanged.clone();
        self.undo();
        let seen = look(self);
        exchanged.into_iter().for_each(|tiles| self.exchange(tiles));
        seen
    }

    /// Makes the present move final.
    pub(super) fn keep(&mut self) {
        self.exchanged.clear();
    }

    /// Takes the present move back.
    pub(super) fn undo(&mut self) {
        while let Some(tiles) = self.exchanged.pop() {
            self.swap_occupants(tiles);
        }
    }

    fn exchange(&mut self, tiles: [u32; 2]) {
        self.exchanged.push(tiles);
        self.swap_occupants(tiles);
    }

    fn swap_occupants(&mut self, tiles: [u32; 2]) {
        self.occupants.swap(tiles[0] as usize, tiles[1] as usize);
        for tile in tiles {
            if let Some(place) = self.tiles.get_mut(self.occupants[tile as usize] as usize) {
                *place = tile;
            }
        }
    }

    /// Puts a cell on a tile. Any cell that stands there takes its place.
    pub(super) fn put(&mut self, cell: usize, tile: u32) {
        self.exchange([self.tiles[cell], tile]);
    }

    /// Makes a random move of `cell`. `partners` are the cells that it can trade with.
    pub(super) fn disturb(&mut self, grid: &TileGrid, partners: &[u32], cell: usize, random: &mut Xoshiro) {
        let beside_partner =
            random.pick(partners).and_then(|partner| random.pick(grid.around(self.tiles[partner as usize])));
        let from = self.tiles[cell];
        match (random.below(10), beside_partner) {
            (0..5, Some(target)) => self.exchange([from, target]),
            (5..8, Some(target)) => self.carry_lump(grid, cell, target, random),
            (8, _) => self.exchange([from, random.pick(grid.around(from)).unwrap_or(from)]),
            _ => self.exchange([from, random.pick(&grid.open).unwrap_or(from)]),
        }
    }

    /// Carries some cells that hang together with `cell`, turned or mirrored, so that it lands on `target`.
    fn carry_lump(&mut self, grid: &TileGrid, cell: usize, target: u32, random: &mut Xoshiro) {
        let mut lump = ArrayVec::<usize, LARGEST_LUMP>::from_iter([cell]);
        let size = 2 + random.below(LARGEST_LUMP - 1);
        for _ in 0..3 * size {
            let around: ArrayVec<_, 4> = self.neighbours(grid, lump[random.below(lump.len())]).collect();
            lump.extend(random.pick(&around).filter(|next| lump.len() < size && !lump.contains(next)));
        }
        let way = random.below(8);
        let [left, top] = grid.position(self.tiles[cell]);
        let landing = |&member: &usize| {
            let [x, y] = grid.position(self.tiles[member]);
            grid.step(target, turned([x - left, y - top], way))
        };
        let landings: Option<ArrayVec<_, LARGEST_LUMP>> = lump.iter().map(landing).collect();
        for (&member, landing) in lump.iter().zip(landings.unwrap_or_default()) {
            self.exchange([self.tiles[member], landing]);
        }
    }
}
