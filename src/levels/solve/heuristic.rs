//! How promising a layout looks without running it: can each need be reached, and do the cells hang together?
//!
//! The estimate has a local part, for what each cell's own neighbours offer, and a part for how far resources spread.
//! The first is quick to update, and a change that it turns down needs no work on the second.
//!
//! Each cell's needs have a weight, which grows for as long as one is out of reach. That gets a search out of layouts
//! which are good but for a few cells, where annealing alone stays stuck.

use std::sync::Arc;

use super::layout::Layout;
use super::profile::{Profiles, Resources};
use super::spread::Spread;
use crate::sim::model::{Scenario, TileGrid};

/// In the local part, what a need costs if no partner next door makes it, and what it costs more if none even holds it.
const NEED_NOT_MADE: f64 = 0.5;
const NEED_NOT_HELD: f64 = 0.5;
const PARTNER: f64 = -0.05;
/// In the other part, what a need costs that only a myco can meet, and likewise a group that only a myco joins.
const NEEDS_A_MYCO: f64 = 0.2;
/// What each costs more if no myco can.
const HOPELESS: f64 = 1.0;
/// What a hopeless need adds to its cell's weight at each update, and the share of its excess that a weight loses.
const WEIGHT_GAIN: f64 = 0.3;
const WEIGHT_DECAY: f64 = 0.05;

/// Counts a set of at most four resources. A portable build has no instruction for that.
fn count(mut resources: Resources) -> u32 {
    let mut count = 0;
    for _ in 0..4 {
        count += u32::from(resources != 0);
        resources &= resources.wrapping_sub(1);
    }
    count
}

/// The part of the estimate that is for how far resources spread.
#[derive(Clone, Copy, Default)]
struct SpreadCost {
    cost: f64,
    hopeless_flaws: u32,
}

/// Follows the estimated cost of one layout through its changes. Lower is better.
#[derive(Clone)]
pub(super) struct LayoutHeuristic {
    profiles: Arc<Profiles>,
    weights: Vec<f64>,
    /// The two parts: by cell, and for the whole.
    local: Vec<f64>,
    of_spread: SpreadCost,
    /// What the change in hand makes of them.
    changed_local: Vec<(usize, f64)>,
    changed_spread: SpreadCost,
    /// For each cell, and for an empty tile, the last change that has looked at it.
    seen_in: Vec<u64>,
    changes: u64,
    spread: Spread,
    /// The cells with a hopeless flaw, as of the last update of the weights.
    pub troubled: Vec<usize>,
}

impl LayoutHeuristic {
    pub(super) fn new(level: &Scenario) -> Self {
        let cells = level.cells.len();
        Self {
            profiles: Profiles::of(level).into(),
            weights: vec![1.0; cells],
            local: vec![0.0; cells],
            of_spread: SpreadCost::default(),
            changed_local: Vec::new(),
            changed_spread: SpreadCost::default(),
            seen_in: vec![0; cells + 1],
            changes: 0,
            spread: Spread::default(),
            troubled: Vec::new(),
        }
    }

    pub(super) fn profiles(&self) -> &Profiles {
        &self.profiles
    }

    /// The needs that nothing can reach, and the groups that nothing can join to the first.
    pub(super) fn hopeless_flaws(&self) -> u32 {
        self.of_spread.hopeless_flaws
    }

    /// Starts on a layout with all weights equal, and returns its cost.
    pub(super) fn start(&mut self, grid: &TileGrid, layout: &Layout) -> f64 {
        self.weights.fill(1.0);
        self.work_out(grid, layout)
    }

    fn work_out(&mut self, grid: &TileGrid, layout: &Layout) -> f64 {
        for cell in 0..self.local.len() {
            self.local[cell] = self.local_cost(grid, layout, cell);
        }
        self.of_spread = self.spread_cost(grid, layout);
        self.local.iter().sum::<f64>() + self.of_spread.cost
    }

    /// Raises the weights of the cells that have a hopeless need, and lets the others fall back.
    pub(super) fn update_weights(&mut self, grid: &TileGrid, layout: &Layout) {
        self.spread_cost(grid, layout);
        self.troubled.clear();
        for (cell, weight) in self.weights.iter_mut().enumerate() {
            *weight -= WEIGHT_DECAY * (*weight - 1.0);
            if self.profiles.cells[cell].needs & !self.spread.reached[cell] != 0 {
                *weight += WEIGHT_GAIN;
                self.troubled.push(cell);
            }
        }
        let groups = self.spread.groups.partition(self.profiles.required.iter().copied());
        self.troubled.extend(groups.iter().skip(1).map(|group| group[0]));
        self.work_out(grid, layout);
    }

    /// Returns by how much the layout's present change raises the cost, unless that, or its local part, is above `slack`.
    pub(super) fn cost_of_change(&mut self, grid: &TileGrid, layout: &Layout, slack: f64) -> Option<f64> {
        self.changes += 1;
        self.changed_local.clear();
        self.seen_in[layout.nobody() as usize] = self.changes;
        let mut rise = 0.0;
        for tile in layout.changed_tiles() {
            let [a, b, c, d] = layout.beside(grid, tile);
            for cell in [layout.occupant(tile), a, b, c, d].map(|cell| cell as usize) {
                if std::mem::replace(&mut self.seen_in[cell], self.changes) != self.changes {
                    let cost = self.local_cost(grid, layout, cell);
                    rise += cost - self.local[cell];
                    self.changed_local.push((cell, cost));
                }
            }
        }
        if self.changed_local.is_empty() || rise > slack {
            return None;
        }
        self.changed_spread = self.spread_cost(grid, layout);
        Some(rise + self.changed_spread.cost - self.of_spread.cost).filter(|&rise| rise <= slack)
    }

    /// Takes the change whose cost was last returned as made.
    pub(super) fn keep_change(&mut self) {
        for &(cell, cost) in &self.changed_local {
            self.local[cell] = cost;
        }
        self.of_spread = self.changed_spread;
    }

    #[inline]
    fn local_cost(&self, grid: &TileGrid, layout: &Layout, cell: usize) -> f64 {
        let own = &self.profiles.cells[cell];
        let mut made = 0;
        let mut held = 0;
        let mut partners = 0u32;
        for other in layout.beside(grid, layout.tiles[cell]).map(|other| &self.profiles.cells[other as usize]) {
            let tradable = if other.is_myco { own.holds } else { own.tradable_with(other) };
            made |= tradable & other.supplies;
            held |= tradable;
            partners += u32::from(tradable != 0);
        }
        let [not_made, not_held] = [made, held].map(|offered| f64::from(count(own.needs & !offered)));
        self.weights[cell] * (NEED_NOT_MADE * not_made + NEED_NOT_HELD * not_held) + PARTNER * f64::from(partners)
    }

    fn spread_cost(&mut self, grid: &TileGrid, layout: &Layout) -> SpreadCost {
        self.spread.among_standard_cells(&self.profiles, grid, layout);
        let without_mycos = self.flaws();
        if !self.spread.with_mycos(&self.profiles) {
            return SpreadCost { cost: (NEEDS_A_MYCO + HOPELESS) * without_mycos.cost, ..without_mycos };
        }
        let hopeless = self.flaws();
        SpreadCost { cost: NEEDS_A_MYCO * without_mycos.cost + HOPELESS * hopeless.cost, ..hopeless }
    }

    /// The needs that have not been reached and the extra groups: by weight, and counted.
    fn flaws(&mut self) -> SpreadCost {
        let extra_groups = self.spread.groups.count_among(&self.profiles.required).saturating_sub(1) as u32;
        let mut flaws = SpreadCost { cost: extra_groups.into(), hopeless_flaws: extra_groups };
        for ((profile, reached), weight) in self.profiles.cells.iter().zip(&self.spread.reached).zip(&self.weights) {
            let unreached = profile.needs & !reached;
            if unreached != 0 {
                flaws.hopeless_flaws += count(unreached);
                flaws.cost += weight * f64::from(count(unreached));
            }
        }
        flaws
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::sources::{Draw, Xoshiro};

    /// Catches a cell whose local cost a change alters, but which is not worked out again.
    #[test]
    fn the_costs_of_changes_add_up_to_the_layouts() {
        let level = Scenario::read("data/scenarios/village.json").unwrap();
        let grid = TileGrid::of(&level).unwrap();
        let mut layout = Layout::new(&grid, grid.tiles_of(&level));
        let mut estimator = LayoutHeuristic::new(&level);
        let mut cost = estimator.start(&grid, &layout);
        let mut random = Xoshiro::new(1);
        for _ in 0..2_000 {
            layout.disturb(&grid, estimator.profiles(), random.below(level.cells.len()), &mut random);
            if let Some(rise) = estimator.cost_of_change(&grid, &layout, 2.0) {
                cost += rise;
                estimator.keep_change();
                layout.keep();
            }
            layout.undo();
            assert!((cost - estimator.clone().start(&grid, &layout)).abs() < 1e-6);
        }
    }
}
