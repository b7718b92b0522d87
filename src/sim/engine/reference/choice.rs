//! What a myco sees, and what it chooses.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::sim::engine::myco::{
    CAN_SUPPLY, CONTENDERS, IS_NEEDED, Interest, MycoList, Rating, SIGHT, Signal, TRUSTED, Ties,
};
use crate::sim::engine::{CellState, myco};
use crate::sim::model::{Adjacency, Resource, Role, SLOTS, Scenario};

/// The board as one myco sees it.
#[derive(Clone, Copy)]
pub(super) struct MycoView<'a> {
    pub scenario: &'a Scenario,
    pub adjacency: &'a Adjacency,
    pub cells: &'a [CellState],
    pub myco: usize,
}

/// Rates and chooses lists for one myco, from its signals, its weights and its local supply.
pub(super) struct ListRater<'a> {
    view: MycoView<'a>,
    ties: Ties,
    /// The useful neighbours, in board order.
    useful: Vec<usize>,
    signals: BTreeSet<Signal>,
    weights: BTreeMap<Resource, u32>,
    supply: Vec<Resource>,
}

impl<'a> MycoView<'a> {
    fn signals(&self) -> BTreeSet<Signal> {
        let neighbours = || self.adjacency.neighbours(self.myco);
        let far = neighbours().flat_map(|cell| self.adjacency.neighbours(cell)).filter(|&cell| cell != self.myco);
        let mut signals = BTreeSet::new();
        for (cell, near) in neighbours().map(|cell| (cell, true)).chain(far.map(|cell| (cell, false))) {
            for slot in self.cells[cell].needs() {
                let mut between = neighbours().filter(|&bridge| self.adjacency.neighbours(bridge).any(|to| to == cell));
                let bridged = between.any(|bridge| self.cells[bridge].slot_of(slot.resource).is_some());
                let urgent = slot.quantity == 0;
                signals.insert(Signal { cell: cell as u32, resource: slot.resource, near, urgent, bridged });
            }
        }
        signals
    }

    /// Returns the myco's urgent signals.
    pub(super) fn shortage(&self) -> BTreeSet<Signal> {
        self.signals().into_iter().filter(|signal| signal.urgent).collect()
    }

    /// The other cells in sight, and how many steps away each is.
    fn distances(&self) -> BTreeMap<usize, u32> {
        let mut distances = BTreeMap::from([(self.myco, 0)]);
        for steps in 1..=SIGHT {
            let next: Vec<_> = distances.keys().flat_map(|&cell| self.adjacency.neighbours(cell)).collect();
            for cell in next {
                distances.entry(cell).or_insert(steps);
            }
        }
        distances.remove(&self.myco);
        distances
    }

    /// Works out all that the myco's ratings go by.
    pub(super) fn rater(self) -> ListRater<'a> {
        let signals = self.signals();
        let mut weights = BTreeMap::new();
        let mut add = |resource, weight| *weights.entry(resource).or_default() += weight;
        for (cell, steps) in self.distances() {
            for slot in &self.cells[cell].slots {
                match slot.role {
                    _ if self.cells[cell].kind.is_myco() => add(slot.resource, Interest::MycoSlot.weight(steps)),
                    Role::SourceOutput => add(slot.resource, Interest::Output.weight(steps)),
                    Role::Need => add(slot.resource, Interest::Need.weight(steps)),
                    Role::AcceptOnly | Role::Catalyst => {}
                }
            }
            for resource in self.scenario.cells[cell].sourced_resources() {
                add(resource, Interest::Output.weight(steps));
            }
        }
        for signal in &signals {
            add(signal.resource, signal.weight());
        }

        let useful: Vec<_> =
            self.adjacency.neighbours(self.myco).filter(|&cell| !self.cells[cell].slots.is_empty()).collect();
        let mut supply = Vec::new();
        for &cell in &useful {
            let state = &self.cells[cell];
            let slots = state.slots.iter().filter(|slot| {
                state.kind.is_myco()
                    || slot.role == Role::SourceOutput
                    || (slot.role == Role::Need && slot.quantity > 1)
            });
            for resource in slots.map(|slot| slot.resource).chain(self.scenario.cells[cell].sourced_resources()) {
                if !supply.contains(&resource) {
                    supply.push(resource);
                }
            }
        }
        supply.truncate(self.scenario.rules.simulator.max_supply());
        ListRater { view: self, ties: Ties::new(self.scenario, self.myco), useful, signals, weights, supply }
    }
}

impl ListRater<'_> {
    fn weight(&self, resource: Resource) -> u32 {
        self.weights.get(&resource).copied().unwrap_or(0)
    }

    fn can_supply(&self, cell: usize, resource: Resource) -> bool {
        let state = &self.view.cells[cell];
        let slot = state.slot_of(resource).map(|slot| state.slots[slot]);
        slot.is_some_and(|slot| state.kind.is_myco() || slot.role == Role::SourceOutput || slot.quantity > 1)
            || self.view.scenario.cells[cell].sourced_resources().any(|sourced| sourced == resource)
    }

    /// Repairs a list if it needs that, and returns it with its rating.
    pub(super) fn rate(&self, mut list: MycoList, is_hint: bool) -> (MycoList, Rating) {
        let trusted = is_hint && list.iter().all(|&resource| self.weight(resource) > 0);
        if let Some(champion) = self.ties.champion(&self.supply, |resource| self.weight(resource))
            && !list.iter().any(|resource| self.supply.contains(resource))
        {
            let is_urgent_near = |resource| self.signals.iter().any(|s| s.urgent && s.near && s.resource == resource);
            myco::repair(&mut list, champion, |resource| self.weight(resource), is_urgent_near);
        }

        let mut rating = Rating { trusted, score: if trusted { TRUSTED } else { 0 }, ..Rating::default() };
        rating.score += list.iter().map(|&resource| u64::from(self.weight(resource))).sum::<u64>();
        let mut mutual = 0;
        let mut one_sided = 0;
        for &cell in &self.useful {
            let state = &self.view.cells[cell];
            let supplied = list.iter().filter(|&&resource| self.can_supply(cell, resource)).count() as u64;
            let needed = state.needs().filter(|slot| list.contains(&slot.resource)).count() as u64;
            let held = state.slots.iter().any(|slot| list.contains(&slot.resource));
            rating.score += CAN_SUPPLY * supplied + IS_NEEDED * needed;
            mutual += u64::from(supplied > 0 && held);
            one_sided += u64::from((supplied > 0) != held);
        }
        rating.score += myco::partner_score(mutual, one_sided);
        for signal in self.signals.iter().filter(|signal| list.contains(&signal.resource)) {
            rating.score += signal.score();
            rating.urgent += u32::from(signal.urgent);
            rating.urgent_near += u32::from(signal.urgent && signal.near);
        }
        (list, rating)
    }

    /// Returns the myco's choice and its rating: the best of the hint and of all picks of contenders.
    pub(super) fn choose(&self, hint: &MycoList) -> (MycoList, Rating) {
        if self.useful.is_empty() {
            return Default::default();
        }
        if !hint.is_empty() && self.view.scenario.rules.simulator.always_takes_hints() {
            return self.rate(hint.clone(), true);
        }
        let weighted = self.weights.iter().map(|(&resource, &weight)| self.ties.contender(resource, weight));
        let hinted = hint.iter().enumerate().filter(|&(_, &resource)| self.weight(resource) == 0);
        let mut contenders: Vec<_> =
            weighted.chain(hinted.map(|(at, &resource)| self.ties.hinted(resource, at))).collect();
        contenders.sort();
        let contenders: Vec<_> =
            contenders.into_iter().take(CONTENDERS).map(|contender| contender.resource()).collect();

        let lists = std::iter::once((hint.clone(), true))
            .chain(picks(&contenders, SLOTS).into_iter().map(|pick| (pick, false)));
        let rated = lists.filter(|(list, _)| !list.is_empty()).map(|(list, is_hint)| self.rate(list, is_hint));
        // Of equals, `min_by_key` keeps the first.
        rated.min_by_key(|(list, rating)| (Reverse(*rating), self.ties.of_list(list, rating.score))).unwrap_or_default()
    }
}

/// Every way to pick `count`, in lexicographic order; or the one list of all, if there are no more than that.
fn picks(from: &[Resource], count: usize) -> Vec<MycoList> {
    match from {
        [first, rest @ ..] if (1..from.len()).contains(&count) => {
            let with_first =
                picks(rest, count - 1).into_iter().map(|pick| std::iter::once(*first).chain(pick).collect());
            with_first.chain(picks(rest, count)).collect()
        }
        _ => vec![from.iter().copied().take(count).collect()],
    }
}
