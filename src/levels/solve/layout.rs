//! Where a level's cells stand, and the changes that a search makes to that.

use arrayvec::ArrayVec;

use super::profile::Profiles;
use crate::sim::model::{TileGrid, turned};
use crate::sim::sources::{Draw, Xoshiro};

/// The most cells that one change carries together.
const LARGEST_LUMP: usize = 8;

/// A placing of a level's cells, whose latest change can be kept or undone.
#[derive(Clone)]
pub(super) struct Layout {
    /// Each cell's tile.
    pub tiles: Vec<u32>,
    /// The cell on each tile, or [`Self::nobody`]. One more entry stands for all rocks and the border.
    occupants: Vec<u32>,
    /// The pairs of tiles exchanged since the last [`Self::keep`].
    exchanged: ArrayVec<[u32; 2], LARGEST_LUMP>,
}

impl Layout {
    pub(super) fn new(grid: &TileGrid, tiles: Vec<u32>) -> Self {
        let mut occupants = vec![tiles.len() as u32; grid.tiles() + 1];
        for (&tile, cell) in tiles.iter().zip(0..) {
            occupants[tile as usize] = cell;
        }
        Self { tiles, occupants, exchanged: ArrayVec::new() }
    }

    /// The number that stands for no cell. It comes after the last, so that tables can have an entry for it.
    pub(super) fn nobody(&self) -> u32 {
        self.tiles.len() as u32
    }

    pub(super) fn occupant(&self, tile: u32) -> u32 {
        self.occupants[tile as usize]
    }

    /// The occupants of the four tiles around one, in board order.
    #[inline]
    pub(super) fn beside(&self, grid: &TileGrid, tile: u32) -> [u32; 4] {
        grid.sides(tile).map(|side| self.occupant(side))
    }

    /// The tiles that the present change has touched.
    pub(super) fn changed_tiles(&self) -> impl Iterator<Item = u32> {
        self.exchanged.iter().flatten().copied()
    }

    /// Makes the present change final.
    pub(super) fn keep(&mut self) {
        self.exchanged.clear();
    }

    /// Takes the present change back.
    pub(super) fn undo(&mut self) {
        while let Some(tiles) = self.exchanged.pop() {
            self.swap_occupants(tiles);
        }
    }

    /// Puts a cell on a tile. Any cell that stands there takes its place.
    pub(super) fn put(&mut self, cell: usize, tile: u32) {
        let tiles = [self.tiles[cell], tile];
        if tiles[0] != tile {
            self.exchanged.push(tiles);
            self.swap_occupants(tiles);
        }
    }

    fn swap_occupants(&mut self, tiles: [u32; 2]) {
        self.occupants.swap(tiles[0] as usize, tiles[1] as usize);
        for tile in tiles {
            if let Some(place) = self.tiles.get_mut(self.occupants[tile as usize] as usize) {
                *place = tile;
            }
        }
    }

    /// Makes a random change that moves `cell`, most often to beside one of its partners.
    pub(super) fn disturb(&mut self, grid: &TileGrid, profiles: &Profiles, cell: usize, random: &mut Xoshiro) {
        let partner = random.pick(&profiles.partners[cell]);
        let beside_partner = partner.and_then(|partner| random.pick(grid.around(self.tiles[partner as usize])));
        let from = self.tiles[cell];
        match (random.below(20), beside_partner) {
            (0..8, Some(target)) => self.put(cell, target),
            (8..18, Some(target)) => {
                self.carry(grid, &self.lump(grid, profiles, cell, random), target, random.below(8))
            }
            (18, _) => self.put(cell, random.pick(grid.around(from)).unwrap_or(from)),
            _ => self.put(cell, random.pick(&grid.open).unwrap_or(from)),
        }
    }

    /// Some cells that hang together with `cell` through neighbours that could trade. That one comes first.
    fn lump(
        &self,
        grid: &TileGrid,
        profiles: &Profiles,
        cell: usize,
        random: &mut Xoshiro,
    ) -> ArrayVec<u32, LARGEST_LUMP> {
        let size = 2 + random.below(LARGEST_LUMP - 1);
        let mut lump = ArrayVec::new();
        lump.push(cell as u32);
        let mut next = 0;
        while let Some(&member) = lump.get(next)
            && lump.len() < size
        {
            next += 1;
            let own = &profiles.cells[member as usize];
            let sides = self.beside(grid, self.tiles[member as usize]);
            let first_side = random.below(4);
            for other in (0..4).map(|side| sides[(first_side + side) % 4]).filter(|&other| other != self.nobody()) {
                let profile = &profiles.cells[other as usize];
                let could_trade = own.tradable_with(profile) != 0 || own.is_myco || profile.is_myco;
                if could_trade && lump.len() < size && !lump.contains(&other) {
                    lump.push(other);
                }
            }
        }
        lump
    }

    /// Carries a lump, turned or mirrored in one of the eight ways, so that its first cell lands on `target`. Nothing
    /// happens if any would land on a rock or off the grid.
    fn carry(&mut self, grid: &TileGrid, lump: &[u32], target: u32, way: usize) {
        let [left, top] = grid.position(self.tiles[lump[0] as usize]);
        let mut landings = [0; LARGEST_LUMP];
        for (&member, landing) in lump.iter().zip(&mut landings) {
            let [x, y] = grid.position(self.tiles[member as usize]);
            let Some(tile) = grid.step(target, turned([x - left, y - top], way)) else { return };
            *landing = tile;
        }
        for (&member, landing) in lump.iter().zip(landings) {
            self.put(member as usize, landing);
        }
    }
}
