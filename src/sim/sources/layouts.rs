//! Random layouts of a scenario's cells. A seed keeps its layout for good, so no draw may change.

use super::clump::ClumpGrower;
use super::{Draw, Xoshiro};
use crate::sim::model::{Scenario, TileGrid};
use crate::sim::parameters::{LayoutKind, Parameters};
use crate::support::text::counted;
use crate::support::{Result, UnionFind, refuse};

/// Draws one kind of layout for one scenario, and allocates nothing for each.
pub(crate) struct LayoutDrawer {
    kind: LayoutKind,
    grid: TileGrid,
    /// Each cell's tile in the scenario.
    given: Vec<u32>,
    /// The tiles that a draw starts from, in board order: the open ones, those where a clump has room, or the empty ones.
    candidates: Vec<u32>,
    /// The layout being drawn.
    tiles: Vec<u32>,
    clump: ClumpGrower,
    is_taken: Vec<bool>,
}

impl LayoutDrawer {
    /// `None` for the given layout, which takes no drawing. Refuses a grid that has no room for this kind.
    pub(crate) fn new(scenario: &Scenario, kind: LayoutKind) -> Result<Option<Self>> {
        if !kind.is_drawn() {
            return Ok(None);
        }
        let grid = TileGrid::of(scenario)?;
        let given = grid.tiles_of(scenario);
        let candidates = match kind {
            LayoutKind::Given | LayoutKind::Scattered => grid.open.clone(),
            LayoutKind::Compact => tiles_with_room(&grid, given.len()),
            LayoutKind::Nudged => grid.empty_tiles(&given),
        };
        match kind {
            _ if !candidates.is_empty() => {}
            LayoutKind::Nudged => refuse!("layout nudged takes an empty tile, and the grid has none"),
            _ => refuse!(
                "layout compact takes {} that hang together, and the rocks leave fewer",
                counted(given.len(), "tile")
            ),
        }
        let is_taken = vec![false; grid.tiles()];
        Ok(Some(Self { kind, grid, given, candidates, tiles: Vec::new(), clump: ClumpGrower::default(), is_taken }))
    }

    /// Puts the cells of the scenario, or of a copy of it, where this seed has them.
    pub(crate) fn draw(&mut self, seed: i64, scenario: &mut Scenario) {
        let mut random = Xoshiro::new(seed);
        match self.kind {
            LayoutKind::Given | LayoutKind::Scattered => self.scatter(&mut random),
            LayoutKind::Compact => self.grow_clump(&mut random),
            LayoutKind::Nudged => self.nudge(&mut random),
        }
        self.grid.place(scenario, &self.tiles);
    }

    fn scatter(&mut self, random: &mut Xoshiro) {
        self.tiles.clone_from(&self.candidates);
        for cell in 0..self.given.len() {
            let drawn = cell + random.below(self.candidates.len() - cell);
            self.tiles.swap(cell, drawn);
        }
    }

    fn grow_clump(&mut self, random: &mut Xoshiro) {
        self.tiles.clear();
        self.clump.start(self.candidates[random.below(self.candidates.len())]);
        for _ in &self.given {
            let around = |tile| self.grid.around(tile).iter().copied();
            self.tiles.extend(self.clump.grow(&mut self.is_taken, around, random));
        }
        for &tile in &self.tiles {
            self.is_taken[tile as usize] = false;
        }
        random.shuffle(&mut self.tiles);
    }

    fn nudge(&mut self, random: &mut Xoshiro) {
        self.tiles.clone_from(&self.given);
        let cell = random.below(self.given.len());
        self.tiles[cell] = self.candidates[random.below(self.candidates.len())];
    }
}

/// The open tiles that hang together with enough others for so many cells.
fn tiles_with_room(grid: &TileGrid, cells: usize) -> Vec<u32> {
    let mut regions = UnionFind::new(grid.tiles());
    for &tile in &grid.open {
        for &next in grid.around(tile) {
            regions.join(tile as usize, next as usize);
        }
    }
    let mut sizes = vec![0; grid.tiles()];
    for &tile in &grid.open {
        sizes[regions.find(tile as usize)] += 1;
    }
    grid.open.iter().copied().filter(|&tile| sizes[regions.find(tile as usize)] >= cells).collect()
}

impl Scenario {
    /// What is run for this file under `parameters`: with their rules, their overrides, and their layout for `seed`.
    pub(crate) fn varied(self, parameters: &Parameters, seed: i64) -> Result<Self> {
        let mut varied = parameters.applied_to(self)?;
        if let Some(mut drawer) = LayoutDrawer::new(&varied, parameters.layout)? {
            drawer.draw(seed, &mut varied);
        }
        Ok(varied)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::sim::engine::tests::strategies::{config, scenario};
    use crate::sim::model::Adjacency;

    fn drawn(scenario: &Scenario, kind: LayoutKind, seeds: &[i64]) -> Option<Scenario> {
        let mut drawer = LayoutDrawer::new(scenario, kind).ok()??;
        let mut drawn = scenario.clone();
        for &seed in seeds {
            drawer.draw(seed, &mut drawn);
        }
        Some(drawn)
    }

    proptest! {
        #![proptest_config(config(300))]

        #[test]
        fn a_layout_is_legal_of_its_kind_and_depends_only_on_its_seed(mut level in scenario(), kept in 1..20usize, seed in any::<i64>()) {
            level.cells.truncate(kept);
            for kind in [LayoutKind::Scattered, LayoutKind::Compact, LayoutKind::Nudged] {
                let Some(layout) = drawn(&level, kind, &[seed]) else { continue };
                prop_assert_eq!(Some(layout.clone()), drawn(&level, kind, &[1, 2, seed]));
                let taken: BTreeSet<_> = layout.cells.iter().map(|cell| cell.tile).chain(level.rocks.clone()).collect();
                prop_assert_eq!(taken.len(), level.cells.len() + level.rocks.len());
                prop_assert!(taken.iter().all(|tile| tile.x < level.width && tile.y < level.height));

                let moved = layout.cells.iter().zip(&level.cells).filter(|(new, old)| new.tile != old.tile).count();
                prop_assert!(kind != LayoutKind::Nudged || moved == 1);
                let mut groups = UnionFind::new(layout.cells.len());
                let joins = Adjacency::of(&layout).edges.iter().filter(|&&[a, b]| groups.join(a as usize, b as usize)).count();
                prop_assert!(kind != LayoutKind::Compact || joins == layout.cells.len() - 1);
            }
        }
    }

    /// The values come from a separate implementation of the draws.
    #[test]
    fn a_seed_keeps_its_layout() {
        let level = Scenario::read("data/scenarios/village.json").unwrap();
        let tiles = |kind| TileGrid::of(&level).unwrap().tiles_of(&drawn(&level, kind, &[1]).unwrap());
        assert_eq!(tiles(LayoutKind::Scattered), [24, 23, 4, 1, 8, 20, 29, 19, 9, 11]);
        assert_eq!(tiles(LayoutKind::Compact), [20, 26, 27, 12, 13, 19, 21, 18, 24, 25]);
        assert_eq!(tiles(LayoutKind::Nudged), [0, 5, 26, 18, 9, 29, 13, 16, 22, 28]);
    }
}
