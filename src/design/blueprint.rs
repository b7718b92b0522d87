//! A starting board, drawn up without running anything: partners first, then products that suit them.

use super::Cooling;
use super::links::{Links, Partners};
use super::space::DesignSpace;
use crate::sim::model::{CompactBoard, CompactCell, NO_RESOURCE, Resource, TileGrid};
use crate::sim::sources::{Draw, Xoshiro};
use crate::support::Stop;

const STEPS_PER_CELL: u64 = 1_500;

/// The second half of a blueprint: a product for each cell, whose partners are already settled.
struct ProductAssignment<'a> {
    grid: &'a TileGrid,
    partners: Partners,
    /// The product on each tile, or [`NO_RESOURCE`] where there is no cell.
    products: Vec<Resource>,
}

impl DesignSpace {
    /// Draws up a starting board. It only works for plain spaces, and returns `None` once stopped.
    pub(super) fn blueprint(&self, effort: u64, random: &mut Xoshiro, stop: &Stop) -> Option<CompactBoard> {
        stop.check().ok()?;
        let grid = &self.grid;
        let resources = self.parameters.recipe.resources as usize;
        let partners = Links::new(grid, &self.parameters).anneal(effort, random, stop);
        stop.check().ok()?;
        // Cells without partners go where they touch the fewest that have some.
        let mut tiles = grid.open.clone();
        random.shuffle(&mut tiles);
        let is_linked = |tile: u32| !partners[tile as usize].is_empty();
        tiles.sort_by_key(|&tile| {
            (!is_linked(tile), grid.around(tile).iter().filter(|&&other| is_linked(other)).count())
        });
        tiles.truncate(self.start.cells.len());
        tiles.sort_unstable();

        let mut assignment = ProductAssignment { grid, partners, products: vec![NO_RESOURCE; grid.tiles()] };
        for &tile in &tiles {
            assignment.products[tile as usize] = random.below(resources) as Resource;
        }
        let steps = STEPS_PER_CELL * tiles.len() as u64;
        let mut cooling = Cooling::new(0.6, 0.08, steps);
        for _ in stop.steps(steps) {
            let tile = tiles[random.below(tiles.len())];
            let ceiling = assignment.clashes(tile) + cooling.slack(random);
            let before =
                std::mem::replace(&mut assignment.products[tile as usize], random.below(resources) as Resource);
            if assignment.clashes(tile) > ceiling {
                assignment.products[tile as usize] = before;
            }
        }
        stop.check().ok()?;
        let cells = tiles
            .iter()
            .map(|&tile| {
                assignment.cell_on(
                    tile,
                    self.parameters.recipe.needs as usize,
                    self.parameters.recipe.source_rate,
                    resources,
                    random,
                )
            })
            .collect();
        Some(CompactBoard { rocks: self.start.rocks.clone(), cells })
    }
}

impl ProductAssignment<'_> {
    fn product(&self, tile: u32) -> Resource {
        self.products[tile as usize]
    }

    fn partners(&self, tile: u32) -> impl Iterator<Item = u32> {
        self.partners[tile as usize].iter().copied()
    }

    /// Whether the tile's cell needs the resource, which it does if one of its partners makes it.
    fn needs(&self, tile: u32, resource: Resource) -> bool {
        self.partners(tile).any(|partner| self.product(partner) == resource)
    }

    /// Returns the cost of the faults that the tile's product has a part in. A cell and its partners must all make
    /// different things; and neighbours that need each other's product without being partners would take what a partner
    /// relies on.
    fn clashes(&self, tile: u32) -> f64 {
        let near = self.partners(tile).flat_map(|partner| self.partners(partner).chain([partner]));
        let repeats = near.filter(|&other| other != tile && self.product(other) == self.product(tile)).count();
        let poachers = |tile: u32| {
            let strangers = self.grid.around(tile).iter().filter(|other| !self.partners[tile as usize].contains(other));
            strangers
                .filter(|&&other| self.needs(tile, self.product(other)) && self.needs(other, self.product(tile)))
                .count()
        };
        repeats as f64 + 0.6 * self.partners(tile).chain([tile]).map(poachers).sum::<usize>() as f64
    }

    /// Makes the tile's cell, which needs its partners' products. Any further needs are resources that its neighbours
    /// have least to do with.
    fn cell_on(&self, tile: u32, needs: usize, rate: u32, resources: usize, random: &mut Xoshiro) -> CompactCell {
        let mut fillers: Vec<_> = (0..resources.min(32) as Resource).collect();
        random.shuffle(&mut fillers);
        let interest = |resource| {
            self.grid
                .around(tile)
                .iter()
                .map(|&other| 2 * u8::from(self.product(other) == resource) + u8::from(self.needs(other, resource)))
                .sum::<u8>()
        };
        fillers.sort_by_key(|&resource| interest(resource));
        let mut cell =
            CompactCell { tile, resources: [self.product(tile), NO_RESOURCE, NO_RESOURCE, NO_RESOURCE], rate };
        let mut filled = 0;
        for need in self.partners(tile).map(|partner| self.product(partner)).chain(fillers) {
            if filled < needs && !cell.resources.contains(&need) {
                filled += 1;
                cell.resources[filled] = need;
            }
        }
        cell
    }
}
