//! Where the rocks and the cells stand, if they are not scattered. What already stands on a fitting tile stays there.

use std::cmp::Reverse;
use std::ops::{ControlFlow, RangeInclusive};

use super::stream::Stream;
use crate::sim::model::{Tile, touching_tiles};
use crate::sim::parameters::{Placement, Recipe, RockPattern};
use crate::sim::sources::clump::ClumpGrower;
use crate::sim::sources::{Draw, Xoshiro};
use crate::support::{Stop, UnionFind};

const ROCKS_IN_A_CLUMP: RangeInclusive<u32> = 4..=12;

/// Reorders a shuffled list of all tiles, of which the first hold the rocks and the next the cells.
#[derive(Default)]
pub(super) struct TileArranger {
    /// By tile, whether it has been given a rock or a cell.
    is_taken: Vec<bool>,
    grower: ClumpGrower,
    /// The parts into which the rocks cut the grid; their sizes, by their lowest tiles; and a tile of each, largest part first.
    regions: UnionFind,
    sizes: Vec<u32>,
    starts: Vec<u32>,
}

impl TileArranger {
    /// Breaks if it is stopped.
    #[inline]
    pub(super) fn arrange(&mut self, tiles: &mut [u32], recipe: &Recipe, seed: i64, stop: &Stop) -> ControlFlow<()> {
        let rocks = recipe.rocks as usize;
        if recipe.rock_pattern != RockPattern::Scattered {
            self.take_only(&[], tiles.len());
            self.take_rocks(tiles, recipe, Stream::Rocks.of(recipe, seed), stop)?;
            self.bring_forward(tiles, rocks);
        }
        if recipe.placement == Placement::Clump && u64::from(recipe.cells) < recipe.free_tiles() {
            self.take_only(&tiles[..rocks], tiles.len());
            self.take_cells(&tiles[rocks..], recipe, Stream::Placement.of(recipe, seed), stop)?;
            self.bring_forward(&mut tiles[rocks..], recipe.cells as usize);
        }
        ControlFlow::Continue(())
    }

    fn take_only(&mut self, taken: &[u32], tiles: usize) {
        self.is_taken.clear();
        self.is_taken.resize(tiles, false);
        for &tile in taken {
            self.is_taken[tile as usize] = true;
        }
    }

    /// Of the list, `count` tiles are taken. Those that are not among its first so many change places with ones that are.
    fn bring_forward(&self, tiles: &mut [u32], count: usize) {
        let (first, rest) = tiles.split_at_mut(count);
        let leaving = first.iter_mut().filter(|tile| !self.is_taken[**tile as usize]);
        for (leaving, coming) in leaving.zip(rest.iter_mut().filter(|tile| self.is_taken[**tile as usize])) {
            std::mem::swap(leaving, coming);
        }
    }

    /// Each clump or wall starts at the next of the shuffled `tiles` that is free.
    fn take_rocks(&mut self, tiles: &[u32], recipe: &Recipe, mut random: Xoshiro, stop: &Stop) -> ControlFlow<()> {
        let mut left = recipe.rocks;
        for &start in tiles {
            if left == 0 {
                break;
            }
            if !self.is_taken[start as usize] {
                go_on(stop)?;
                left -= match recipe.rock_pattern {
                    RockPattern::Walls => self.take_wall(start, left, recipe, &mut random),
                    _ => {
                        let size = piece_size(ROCKS_IN_A_CLUMP, left, &mut random);
                        self.take_clump(start, size, recipe, &mut random)
                    }
                };
            }
        }
        ControlFlow::Continue(())
    }

    /// A wall is at least half as long as its row or column, and leaves a gap. It is shorter if it meets another, or if no more
    /// rocks are `left`. Returns its length.
    fn take_wall(&mut self, start: u32, left: u32, recipe: &Recipe, random: &mut Xoshiro) -> u32 {
        let Recipe { width, height, .. } = *recipe;
        let Tile { x, y } = Tile::numbered(start, width);
        let is_across = (random.below((width + height - 2) as usize) as u32) < width - 1;
        let (side, position, step) = if is_across { (width, x, 1) } else { (height, y, width) };
        let wanted = piece_size((side / 2).max(2)..=(side - 1).max(2), left, random);
        let tile_at = |along: u32| (start - position * step + along * step) as usize;
        let [mut first, mut last] = [position; 2];
        while last - first + 1 < wanted {
            let before = first > 0 && !self.is_taken[tile_at(first - 1)];
            let after = last + 1 < side && !self.is_taken[tile_at(last + 1)];
            if before && (!after || random.below(2) == 0) {
                first -= 1;
            } else if after {
                last += 1;
            } else {
                break;
            }
        }
        for along in first..=last {
            self.is_taken[tile_at(along)] = true;
        }
        last - first + 1
    }

    /// Returns its size, which is less than is `wanted` if it runs out of room.
    fn take_clump(&mut self, start: u32, wanted: u32, recipe: &Recipe, random: &mut Xoshiro) -> u32 {
        let around = |tile| touching_tiles(tile, recipe.width, recipe.height);
        self.grower.start(start);
        (0..wanted).map_while(|_| self.grower.grow(&mut self.is_taken, around, random)).count() as u32
    }

    /// The clump grows in the largest part of the grid, from its first cell. What does not fit there goes on in the next largest.
    fn take_cells(&mut self, free: &[u32], recipe: &Recipe, mut random: Xoshiro, stop: &Stop) -> ControlFlow<()> {
        self.regions.reset(self.is_taken.len());
        for tile in (0..self.is_taken.len() as u32).filter(|&tile| !self.is_taken[tile as usize]) {
            for next in touching_tiles(tile, recipe.width, recipe.height) {
                if next < tile && !self.is_taken[next as usize] {
                    self.regions.join(tile as usize, next as usize);
                }
            }
        }
        go_on(stop)?;
        self.sizes.clear();
        self.sizes.resize(self.is_taken.len(), 0);
        self.starts.clear();
        for &tile in free {
            let size = &mut self.sizes[self.regions.find(tile as usize)];
            *size += 1;
            if *size == 1 {
                self.starts.push(tile);
            }
        }
        self.starts.sort_by_key(|&tile| Reverse(self.sizes[self.regions.find(tile as usize)]));
        let mut left = recipe.cells;
        for at in 0..self.starts.len() {
            left -= self.take_clump(self.starts[at], left, recipe, &mut random);
        }
        ControlFlow::Continue(())
    }
}

/// Draws the size of a clump or a wall, when so many rocks are `left`. It takes a last one along, which would else stand alone.
fn piece_size(sizes: RangeInclusive<u32>, left: u32, random: &mut Xoshiro) -> u32 {
    let size = sizes.start() + random.below((sizes.end() - sizes.start() + 1) as usize) as u32;
    if size + 1 >= left { left } else { size }
}

fn go_on(stop: &Stop) -> ControlFlow<()> {
    if stop.is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
