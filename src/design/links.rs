//! The first half of a blueprint: which neighbours are to be partners.
//!
//! A cell with empty needs stays free of strain if it has one partner for each, and the two need each other's product.
//! A cell with some partners but too few is a *defect*, and every corner is one. It never reacts, so its needs fill up
//! until it refuses its partners, which then go the same way. The aim is to keep many cells far from all defects.

use arrayvec::ArrayVec;

use super::Cooling;
use crate::sim::model::TileGrid;
use crate::sim::parameters::Parameters;
use crate::sim::sources::{Draw, Xoshiro};
use crate::support::Stop;

/// For each tile, the tiles of its partners.
pub(super) type Partners = Vec<ArrayVec<u32, 4>>;

/// The most steps that strain is taken to spread from a defect.
const FURTHEST: u32 = 6;

/// A choice of partners for every tile, which is improved by annealing.
pub(super) struct Links<'a> {
    grid: &'a TileGrid,
    cells: usize,
    needs: usize,
    /// The steps from a defect within which a cell is strained by the end.
    reach: u8,
    partners: Partners,
    /// The links that the present move has made or broken.
    toggled: Vec<[u32; 2]>,
    /// Scratch space for [`Self::cost`]: each tile's steps from a defect, and the queue that finds them.
    distances: Vec<u8>,
    queue: Vec<u32>,
    /// What a cell is worth, by its steps from the nearest defect.
    worth: [f64; 8],
}

impl<'a> Links<'a> {
    pub(super) fn new(grid: &'a TileGrid, parameters: &Parameters) -> Self {
        let reach = if parameters.rules.need_overflow {
            0
        } else {
            (parameters.ticks.saturating_sub(1) / parameters.recipe.need_capacity).min(FURTHEST)
        };
        let partners = vec![ArrayVec::new(); grid.tiles()];
        let distances = vec![0; grid.tiles()];
        let cells = parameters.recipe.cells as usize;
        let needs = parameters.recipe.needs as usize;
        let worth =
            std::array::from_fn(
                |steps| if steps as u32 > reach { 1.0 } else { 0.6 * steps as f64 / f64::from(reach + 1) },
            );
        Self {
            grid,
            cells,
            needs,
            reach: reach as u8,
            partners,
            toggled: Vec::new(),
            distances,
            queue: Vec::new(),
            worth,
        }
    }

    /// Searches for good partners, and returns the best found. `effort` scales the number of steps.
    pub(super) fn anneal(mut self, effort: u64, random: &mut Xoshiro, stop: &Stop) -> Partners {
        self.link_greedily(random, stop);
        let tiles = self.grid.open.len() as u64;
        let steps = (effort * 200 * tiles).min(effort * 10_000_000 / tiles);
        let mut cost = self.cost();
        let mut cooling = Cooling::new(1.0, 0.15, steps);
        let mut best = (cost, self.partners.clone());
        for _ in stop.steps(steps) {
            self.toggled.clear();
            self.disturb(random);
            if self.toggled.is_empty() {
                continue;
            }
            let new_cost = self.cost();
            if new_cost <= cost + cooling.slack(random) {
                cost = new_cost;
                if cost < best.0 {
                    best = (cost, self.partners.clone());
                }
            } else {
                for &link in std::mem::take(&mut self.toggled).iter().rev() {
                    self.toggle(link);
                }
            }
        }
        best.1
    }

    /// Makes the link between two tiles, or breaks it if it is there.
    fn toggle(&mut self, [a, b]: [u32; 2]) {
        for (tile, other) in [(a, b), (b, a)] {
            let partners = &mut self.partners[tile as usize];
            match partners.iter().position(|&partner| partner == other) {
                Some(at) => drop(partners.swap_remove(at)),
                None => partners.push(other),
            }
        }
        self.toggled.push([a, b]);
    }

    fn lacks_partners(&self, tile: u32) -> bool {
        self.partners[tile as usize].len() < self.needs
    }

    /// Links as many as possible of the tiles nearest to some centre.
    fn link_greedily(&mut self, random: &mut Xoshiro, stop: &Stop) {
        let mut tiles = self.grid.open.clone();
        random.shuffle(&mut tiles);
        let centre: [i32; 2] = std::array::from_fn(|axis| {
            tiles.iter().take(3).map(|&tile| self.grid.position(tile)[axis]).sum::<i32>() / 3
        });
        tiles.sort_by_key(|&tile| {
            self.grid.position(tile).iter().zip(centre).map(|(own, centre)| own.abs_diff(centre)).max()
        });
        tiles.truncate(self.cells);
        let mut is_used = vec![false; self.grid.tiles()];
        for &tile in &tiles {
            is_used[tile as usize] = true;
        }
        for &tile in tiles.iter().rev().take_while(|_| !stop.is_requested()) {
            while self.lacks_partners(tile) && self.augment(tile, 2_000, |tile| is_used[tile as usize], random) {}
        }
    }

    /// Gives `start` one more partner, by a path on which links are in turn made and broken, and which ends at another
    /// tile that lacks one. Looks at no more than about `most` tiles, and returns whether it found such a path.
    fn augment(&mut self, start: u32, most: usize, is_usable: impl Fn(u32) -> bool, random: &mut Xoshiro) -> bool {
        // Each entry: a tile to be given a link, the partner that it loses, and the entry that takes that partner.
        let mut entries = vec![(start, start, 0)];
        let mut next = 0;
        while let Some(&(tile, ..)) = entries.get(next)
            && next < most
        {
            let mut around: ArrayVec<_, 4> = self.grid.around(tile).iter().copied().collect();
            random.shuffle(&mut around);
            for other in around.into_iter().filter(|&other| is_usable(other)) {
                if self.partners[tile as usize].contains(&other)
                    || self.toggled.last().is_some_and(|last| last.contains(&tile) && last.contains(&other))
                {
                    continue;
                }
                if self.lacks_partners(other) {
                    let mut at = next;
                    let mut other = other;
                    loop {
                        let (tile, lost, earlier) = entries[at];
                        if at > 0 {
                            self.toggle([tile, lost]);
                        }
                        self.toggle([tile, other]);
                        if at == 0 {
                            return true;
                        }
                        at = earlier;
                        other = lost;
                    }
                }
                for &loser in &self.partners[other as usize] {
                    if entries.iter().rev().take(64).all(|entry| entry.0 != loser) && loser != start {
                        entries.push((loser, other, next));
                    }
                }
            }
            next += 1;
        }
        false
    }

    /// Makes a random move at a random tile.
    fn disturb(&mut self, random: &mut Xoshiro) {
        let Some(tile) = random.pick(&self.grid.open) else { return };
        match random.below(8) {
            // Give the tile up.
            0 => {
                for partner in self.partners[tile as usize].clone() {
                    self.toggle([tile, partner]);
                }
            }
            1 => {
                if let Some(partner) = random.pick(&self.partners[tile as usize]) {
                    self.toggle([tile, partner]);
                }
            }
            _ => self.walk(tile, random),
        }
    }

    /// Makes and breaks links in turn along a random walk, so that a lack of partners moves, or a loop of links turns.
    fn walk(&mut self, mut tile: u32, random: &mut Xoshiro) {
        let mut from = tile;
        if !self.lacks_partners(tile) {
            from = self.partners[tile as usize][random.below(self.needs)];
            self.toggle([tile, from]);
        }
        for _ in 0..1 + random.below(8) {
            let is_new = |other: &u32| *other != from && !self.partners[tile as usize].contains(other);
            let others: ArrayVec<_, 4> = self.grid.around(tile).iter().copied().filter(is_new).collect();
            let Some(other) = random.pick(&others) else { return };
            if self.lacks_partners(other) {
                return self.toggle([tile, other]);
            }
            let loser = self.partners[other as usize][random.below(self.needs)];
            self.toggle([other, loser]);
            self.toggle([tile, other]);
            tile = loser;
            from = other;
        }
    }

    /// Returns about the number of safe cells, negated so that lower is better.
    fn cost(&mut self) -> f64 {
        let mut used = 0usize;
        let mut far = 0;
        self.queue.clear();
        for &tile in &self.grid.open {
            let partners = self.partners[tile as usize].len();
            used += usize::from(partners > 0);
            far += u32::from(partners == self.needs);
            self.distances[tile as usize] = if partners == self.needs { u8::MAX } else { 0 };
            if (1..self.needs).contains(&partners) {
                self.queue.push(tile);
            }
        }
        let mut worth = 0.0;
        let mut next = 0;
        while let Some(&tile) = self.queue.get(next).filter(|&&tile| self.distances[tile as usize] < self.reach) {
            let steps = self.distances[tile as usize] + 1;
            for &partner in &self.partners[tile as usize] {
                if self.distances[partner as usize] == u8::MAX {
                    self.distances[partner as usize] = steps;
                    self.queue.push(partner);
                    worth += self.worth[usize::from(steps)];
                    far -= 1;
                }
            }
            next += 1;
        }
        1.5 * used.saturating_sub(self.cells) as f64 - worth - f64::from(far)
    }
}
