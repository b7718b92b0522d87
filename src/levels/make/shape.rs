//! The shape of a solution: where its cells stand, which of them are mycos, and which neighbours must trade.

use arrayvec::ArrayVec;

use super::size::Size;
use crate::sim::model::TileGrid;
use crate::sim::sources::{Draw, Xoshiro};
use crate::support::UnionFind;

/// Each link takes up one of a producer's needs.
const MAX_LINKS: usize = 3;
/// What makes a good place for a myco. The producers should hang together without it, as its choices cannot be planned.
const MYCO_WISHES: [fn(&Shape, usize) -> bool; 3] =
    [Shape::has_two_producers_beside, Shape::hangs_together_without, Shape::has_no_myco_beside];

/// Cells on a grid, before they have any resources. They are in a random order.
pub(super) struct Shape {
    pub tiles: Vec<u32>,
    /// For each cell, those that touch it.
    pub neighbours: Vec<ArrayVec<usize, 4>>,
    pub is_myco: Vec<bool>,
}

impl Shape {
    /// Draws a compact shape on a grid without rocks.
    pub(super) fn draw(size: Size, grid: &TileGrid, random: &mut Xoshiro) -> Self {
        loop {
            let mut tiles = grow_clump(size, grid, random);
            random.shuffle(&mut tiles);
            let mut occupants = vec![None; grid.tiles()];
            for (cell, &tile) in tiles.iter().enumerate() {
                occupants[tile as usize] = Some(cell);
            }
            let beside = |&tile: &u32| grid.around(tile).iter().filter_map(|&next| occupants[next as usize]).collect();
            let mut shape =
                Self { neighbours: tiles.iter().map(beside).collect(), is_myco: vec![false; tiles.len()], tiles };
            if shape.is_compact() {
                shape.choose_mycos(size.mycos as usize);
                return shape;
            }
        }
    }

    pub(super) fn producers(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.tiles.len()).filter(|&cell| !self.is_myco[cell])
    }

    /// The pairs of producers that touch.
    pub(super) fn producer_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let pairs = self.producers().flat_map(|cell| self.neighbours[cell].iter().map(move |&other| [cell, other]));
        pairs.filter(|&[cell, other]| cell < other && !self.is_myco[other])
    }

    /// Whether it has nine tenths of the most touching pairs that so many cells can have, which is 2n − ⌈2√n⌉.
    fn is_compact(&self) -> bool {
        let cells = self.tiles.len();
        let max_pairs = 2 * cells - ((4 * cells - 1).isqrt() + 1);
        let pairs = self.neighbours.iter().map(ArrayVec::len).sum::<usize>() / 2;
        10 * pairs >= 9 * max_pairs
    }

    /// Takes the first cells that suit. If there are too few, the wishes are given up one by one, from the last.
    fn choose_mycos(&mut self, mut missing: usize) {
        for wishes in (0..=MYCO_WISHES.len()).rev() {
            for cell in 0..self.tiles.len() {
                if missing > 0 && !self.is_myco[cell] && MYCO_WISHES[..wishes].iter().all(|wish| wish(self, cell)) {
                    self.is_myco[cell] = true;
                    missing -= 1;
                }
            }
        }
    }

    fn has_two_producers_beside(&self, cell: usize) -> bool {
        self.neighbours[cell].iter().filter(|&&other| !self.is_myco[other]).count() >= 2
    }

    fn has_no_myco_beside(&self, cell: usize) -> bool {
        self.neighbours[cell].iter().all(|&other| !self.is_myco[other])
    }

    fn hangs_together_without(&self, cell: usize) -> bool {
        let mut groups = UnionFind::new(self.tiles.len());
        for [a, b] in self.producer_pairs().filter(|pair| !pair.contains(&cell)) {
            groups.join(a, b);
        }
        groups.count_among(&self.producers().filter(|&other| other != cell).collect::<Vec<_>>()) == 1
    }

    /// Draws the links: pairs of producers that form a spanning tree, with as few links at each cell as will do.
    pub(super) fn draw_links(&self, random: &mut Xoshiro) -> Vec<[usize; 2]> {
        let mut pairs: Vec<_> = self.producer_pairs().collect();
        random.shuffle(&mut pairs);
        let mut groups = UnionFind::new(self.tiles.len());
        let mut links_at = vec![0; self.tiles.len()];
        let mut links = Vec::new();
        for most in 1..=MAX_LINKS {
            for &[a, b] in &pairs {
                if links_at[a] < most && links_at[b] < most && groups.join(a, b) {
                    links_at[a] += 1;
                    links_at[b] += 1;
                    links.push([a, b]);
                }
            }
        }
        links
    }
}

/// Grows an oval with a ragged rim, from near the grid's middle. It always adds the nearest tile that touches it.
fn grow_clump(size: Size, grid: &TileGrid, random: &mut Xoshiro) -> Vec<u32> {
    let middle = size.grid().map(|side| f64::from(side - 1) / 2.0 + 2.0 * random.fraction() - 1.0);
    let stretch = 0.8 + 0.45 * random.fraction();
    let distance = |&tile: &u32| {
        let [x, y] = grid.position(tile).map(f64::from);
        let [across, down] = [(x - middle[0]) * stretch, y - middle[1]];
        (across * across + down * down).sqrt() + random.fraction()
    };
    let distances: Vec<_> = grid.open.iter().map(distance).collect();
    let nearest = |tiles: &[u32]| {
        (0..tiles.len()).min_by(|&a, &b| distances[tiles[a] as usize].total_cmp(&distances[tiles[b] as usize]))
    };

    let mut border: Vec<_> = nearest(&grid.open).map(|at| grid.open[at]).into_iter().collect();
    let mut is_seen = vec![false; grid.tiles()];
    let mut clump = Vec::new();
    while let Some(at) = nearest(&border)
        && clump.len() < size.cells()
    {
        let tile = border.swap_remove(at);
        clump.push(tile);
        is_seen[tile as usize] = true;
        border.extend(grid.around(tile).iter().filter(|&&next| !std::mem::replace(&mut is_seen[next as usize], true)));
    }
    clump
}
