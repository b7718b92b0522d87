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
    /// Draws up a starting board. It only works for plain or generated spaces, and returns `None` once stopped.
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
        if !self.is_uniform() {
            tiles = self.by_needs(tiles, &partners);
        }

        let mut assignment = ProductAssignment { grid, partners, products: vec![NO_RESOURCE; grid.tiles()] };
        let mut producing = Vec::new();
        for (&tile, cell) in tiles.iter().zip(&self.start.cells).filter(|(_, cell)| cell.resources[0] != NO_RESOURCE) {
            let product = if self.keeps_products() { cell.resources[0] } else { random.below(resources) as Resource };
            assignment.products[tile as usize] = product;
            producing.push(tile);
        }
        let steps = STEPS_PER_CELL * producing.len() as u64;
        let mut cooling = Cooling::new(0.6, 0.08, steps);
        for _ in stop.steps(steps) {
            if self.keeps_products() {
                assignment.try_exchange(&producing, &mut cooling, random);
            } else {
                assignment.try_another(&producing, resources, &mut cooling, random);
            }
        }
        stop.check().ok()?;
        let cells = tiles.iter().zip(&self.start.cells);
        let cells = cells.map(|(&tile, like)| assignment.cell_on(tile, like, resources, random)).collect();
        Some(CompactBoard { rocks: self.start.rocks.clone(), cells })
    }

    /// The tiles in cell order, so that the cells with the fewest needs get those with the fewest partners.
    fn by_needs(&self, mut tiles: Vec<u32>, partners: &Partners) -> Vec<u32> {
        tiles.sort_by_key(|&tile| partners[tile as usize].len());
        let mut cells = Vec::from_iter(0..tiles.len());
        cells.sort_by_key(|&cell| self.start.cells[cell].need_count());
        let mut places: Vec<_> = cells.into_iter().zip(tiles).collect();
        places.sort_unstable();
        places.into_iter().map(|(_, tile)| tile).collect()
    }
}

impl ProductAssignment<'_> {
    /// Gives a random one of the `tiles` a random product, unless that makes things too much worse.
    fn try_another(&mut self, tiles: &[u32], resources: usize, cooling: &mut Cooling, random: &mut Xoshiro) {
        let tile = tiles[random.below(tiles.len())];
        let ceiling = self.clashes(tile) + cooling.slack(random);
        let before = std::mem::replace(&mut self.products[tile as usize], random.below(resources) as Resource);
        if self.clashes(tile) > ceiling {
            self.products[tile as usize] = before;
        }
    }

    /// Lets two of the `tiles` exchange their products, unless that makes things too much worse.
    fn try_exchange(&mut self, tiles: &[u32], cooling: &mut Cooling, random: &mut Xoshiro) {
        let [first, second] = [(); 2].map(|()| tiles[random.below(tiles.len())]);
        let ceiling = self.clashes(first) + self.clashes(second) + cooling.slack(random);
        self.products.swap(first as usize, second as usize);
        if self.clashes(first) + self.clashes(second) > ceiling {
            self.products.swap(first as usize, second as usize);
        }
    }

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

    /// Makes the tile's cell, with the rate and the number of needs of the one that it is `like`. It needs its partners' products.
    /// Any further needs are resources that its neighbours
    /// have least to do with.
    fn cell_on(&self, tile: u32, like: &CompactCell, resources: usize, random: &mut Xoshiro) -> CompactCell {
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
            CompactCell { tile, resources: [self.product(tile), NO_RESOURCE, NO_RESOURCE, NO_RESOURCE], ..*like };
        let mut filled = 0;
        for need in self.partners(tile).map(|partner| self.product(partner)).chain(fillers) {
            if filled < like.need_count() && !cell.resources.contains(&need) {
                filled += 1;
                cell.resources[filled] = need;
            }
        }
        cell
    }
}
