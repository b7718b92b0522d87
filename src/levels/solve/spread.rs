//! Lets resources spread over a layout, between the neighbours that could trade, to see which needs they reach.

use super::layout::Layout;
use super::profile::{Profiles, Resources, has_two};
use crate::sim::model::TileGrid;
use crate::support::UnionFind;

/// Two touching cells, and the resources that they could swap.
#[derive(Clone, Copy)]
struct Link {
    cells: [u32; 2],
    shared: Resources,
}

/// How far resources have got in one layout.
#[derive(Clone, Default)]
pub(super) struct Spread {
    /// The links, with those that trade first, and how many those are.
    links: Vec<Link>,
    trading: usize,
    /// Each myco with each of its neighbours.
    by_myco: Vec<[u32; 2]>,
    /// For each cell, the resources that have got to it.
    pub reached: Vec<Resources>,
    pub groups: UnionFind,
}

impl Spread {
    /// Starts afresh, and spreads what the cells produce, without the mycos.
    pub(super) fn among_standard_cells(&mut self, profiles: &Profiles, grid: &TileGrid, layout: &Layout) {
        let cells = &profiles.cells[..layout.tiles.len()];
        self.links.clear();
        self.trading = 0;
        self.by_myco.clear();
        for (own, cell) in cells.iter().zip(0..) {
            let sides @ [_, _, right, below] = layout.beside(grid, layout.tiles[cell as usize]);
            if own.is_myco {
                self.by_myco
                    .extend(sides.into_iter().filter(|&other| other != layout.nobody()).map(|other| [cell, other]));
            }
            for other in [right, below] {
                let shared = own.tradable_with(&profiles.cells[other as usize]);
                if shared != 0 {
                    self.links.push(Link { cells: [cell, other], shared });
                }
            }
        }
        self.reached.clear();
        self.reached.extend(cells.iter().map(|profile| profile.supplies));
        self.groups.reset(cells.len());
        while self.step() {}
    }

    /// Goes on as if each myco gave its neighbours all that they hold. Returns whether that can change anything.
    pub(super) fn with_mycos(&mut self, profiles: &Profiles) -> bool {
        for &[myco, cell] in &self.by_myco {
            self.reached[cell as usize] = profiles.cells[cell as usize].holds;
            self.groups.join(myco as usize, cell as usize);
        }
        while !self.by_myco.is_empty() && self.step() {}
        !self.by_myco.is_empty()
    }

    /// Lets each link trade once, if each side has something different to send. Returns whether anything spread.
    fn step(&mut self) -> bool {
        let Self { links, trading, reached, groups, .. } = self;
        for at in *trading..links.len() {
            let Link { cells, shared } = links[at];
            let [first, second] = cells.map(|cell| reached[cell as usize] & shared);
            if (first != 0) & (second != 0) & has_two(first | second) {
                groups.join(cells[0] as usize, cells[1] as usize);
                links.swap(at, *trading);
                *trading += 1;
            }
        }
        let mut new = 0;
        for &Link { cells: [first, second], shared } in &links[..*trading] {
            let passed = (reached[first as usize] ^ reached[second as usize]) & shared;
            reached[first as usize] |= passed;
            reached[second as usize] |= passed;
            new |= passed;
        }
        new != 0
    }
}
