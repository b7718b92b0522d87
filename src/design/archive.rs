//! The finds of a search, kept apart as MAP-Elites does: the best of each niche of the seven qualities.

use std::collections::BTreeSet;

use crate::sim::Summary;
use crate::sim::measures::Measures;
use crate::sim::model::{Scenario, turned};

/// A board that meets the goal, as `reference` has run it.
#[derive(Clone)]
pub(crate) struct Find {
    pub scenario: Scenario,
    pub summary: Summary,
    pub measures: Measures,
    /// By cell.
    pub strained: Vec<bool>,
    /// Higher is better.
    pub(super) merit: f64,
    /// Finds of one lineage are small changes of each other, so only its best is kept.
    pub(super) lineage: u64,
}

#[derive(Default)]
pub(super) struct Archive {
    /// Best first, each with its shape.
    finds: Vec<(Find, BoardSignature)>,
}

impl Archive {
    pub(super) fn len(&self) -> usize {
        self.finds.len()
    }

    /// Returns whether it was taken.
    pub(super) fn add(&mut self, find: Find) -> bool {
        let shape = BoardSignature::of(&find.scenario);
        let is_kin =
            |(other, other_shape): &(Find, BoardSignature)| other.lineage == find.lineage || *other_shape == shape;
        if self.finds.iter().any(|entry| is_kin(entry) && entry.0.merit >= find.merit) {
            return false;
        }
        self.finds.retain(|entry| !is_kin(entry));
        self.finds.insert(self.finds.partition_point(|(other, _)| other.merit >= find.merit), (find, shape));
        true
    }

    /// Up to `count`, best first: the best of each niche, with niches just fine enough to give that many.
    pub(super) fn elites(&self, count: usize) -> Vec<&Find> {
        let mut chosen = BTreeSet::new();
        for steps in (0..12).map(|halvings| f64::from(1 << halvings)) {
            let mut niches = BTreeSet::new();
            for (at, (find, _)) in self.finds.iter().enumerate() {
                let niche = find.measures.qualities.map(|quality| (quality * steps).min(steps - 1.0) as u16);
                if niches.insert(niche) && chosen.len() < count {
                    chosen.insert(at);
                }
            }
        }
        // Different boards can have the very same qualities.
        for at in 0..self.finds.len() {
            if chosen.len() < count {
                chosen.insert(at);
            }
        }
        chosen.into_iter().map(|at| &self.finds[at].0).collect()
    }
}

/// The same for boards that are shifted, turned, mirrored or relabelled copies of each other.
///
/// It lists the cells' places by kind, and for each resource the places and roles of its slots.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BoardSignature(Vec<Vec<([i32; 2], u8)>>);

impl BoardSignature {
    pub(super) fn of(scenario: &Scenario) -> Self {
        let seen = |way| {
            let places: Vec<_> =
                scenario.cells.iter().map(|cell| turned([cell.tile.x as i32, cell.tile.y as i32], way)).collect();
            let [left, top] = places.iter().min().copied().unwrap_or_default();
            let mut kinds = Vec::new();
            let mut lists = vec![Vec::new(); scenario.resources.len()];
            for (cell, [x, y]) in scenario.cells.iter().zip(places) {
                kinds.push(([x - left, y - top], cell.kind as u8));
                for slot in &cell.slots {
                    lists[usize::from(slot.resource)].push(([x - left, y - top], slot.role as u8));
                }
            }
            for list in lists.iter_mut().chain([&mut kinds]) {
                list.sort_unstable();
            }
            lists.sort_unstable();
            lists.push(kinds);
            Self(lists)
        };
        (1..8).map(seen).fold(seen(0), Self::min)
    }
}
