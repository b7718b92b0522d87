//! What a myco chooses. All that a resource brings to a list is summed up once, with the neighbours as bit sets, so
//! that rating a list takes a few additions.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::board::Board;
use super::picks::{self, Pick};
use super::shortage::Surroundings;
use super::sight::Sights;
use super::worth::{Worth, merit};
use crate::sim::engine::myco::{CONTENDERS, Contender, MycoList, Rating, TRUSTED, Ties};
use crate::sim::engine::{CellState, myco};
use crate::sim::model::{Adjacency, Resource, Role, SLOTS, Scenario};

/// The working memory of a [`BitListRater`], which all mycos share.
#[derive(Default)]
pub(super) struct Chooser {
    /// The worth of each resource. It is the default for all but those in `noticed`.
    worths: Vec<Worth>,
    noticed: Vec<Resource>,
    contenders: Vec<Contender>,
}

/// Rates and chooses lists for one myco, as the board stands.
pub(super) struct BitListRater<'a> {
    chooser: &'a mut Chooser,
    ties: Ties,
    has_useful_neighbour: bool,
    always_takes_hints: bool,
    champion: Option<Resource>,
}

/// A list as it is repaired.
struct CandidateList {
    list: MycoList,
    rating: Rating,
    /// Of equals, the rules keep the one that they rate first, which has the greater pick.
    pick: Pick,
}

impl Chooser {
    /// Works out what each resource is worth to a myco, and returns a rater that goes by that.
    pub(super) fn rater(
        &mut self,
        around: &Surroundings,
        sights: &Sights,
        scenario: &Scenario,
        adjacency: &Adjacency,
        board: &Board,
    ) -> BitListRater<'_> {
        for resource in self.noticed.drain(..) {
            self.worths[usize::from(resource)] = Worth::default();
        }
        self.worths.resize(scenario.resources.len(), Worth::default());
        sights.for_each_weight(&around.sight, board, |resource, weight| self.add(resource, Worth::of_weight(weight)));
        for signal in around.signals(board) {
            self.add(signal.resource, Worth::of_signal(signal));
        }

        let simulator = scenario.rules.simulator;
        // Each of the four neighbours can add one resource for each of its slots.
        let mut supply = ArrayVec::<Resource, { 4 * SLOTS }>::new();
        for (bit, cell) in adjacency.neighbours(around.cell).enumerate() {
            let state = &board.states[cell];
            let design = &scenario.cells[cell];
            let mut supplies = |resource| {
                if supply.len() < simulator.max_supply() && !supply.contains(&resource) {
                    supply.push(resource);
                }
            };
            for (at, slot) in state.slots.iter().enumerate() {
                let offered = state.kind.is_myco() || slot.role == Role::SourceOutput;
                let stocked = board.stock[cell][at] > 1;
                let can_supply = offered || stocked || design.sources.iter().any(|source| source.slot == at);
                self.add(slot.resource, Worth::of_slot(bit, can_supply, slot.role == Role::Need));
                if offered || (stocked && slot.role == Role::Need) {
                    supplies(slot.resource);
                }
            }
            for resource in design.sourced_resources() {
                supplies(resource);
            }
        }
        for &resource in &supply {
            self.worths[usize::from(resource)] = self.worth(resource).with(Worth::IN_SUPPLY);
        }
        let champion = around.ties.champion(&supply, |resource| self.worth(resource).weight);
        let has_useful_neighbour = adjacency.neighbours(around.cell).any(|cell| !board.states[cell].slots.is_empty());
        let always_takes_hints = simulator.always_takes_hints();
        BitListRater { chooser: self, ties: around.ties, has_useful_neighbour, always_takes_hints, champion }
    }

    #[inline]
    fn add(&mut self, resource: Resource, more: Worth) {
        let worth = &mut self.worths[usize::from(resource)];
        if worth.is_nothing() {
            self.noticed.push(resource);
        }
        *worth = worth.with(more);
    }

    fn worth(&self, resource: Resource) -> Worth {
        self.worths[usize::from(resource)]
    }
}

impl BitListRater<'_> {
    /// Repairs a list if it needs that, and returns it with its rating.
    fn rate(&self, mut list: MycoList) -> (MycoList, Rating) {
        let worth = |resource| self.chooser.worth(resource);
        if let Some(champion) = self.champion
            && !list.iter().any(|&resource| worth(resource).is_in_supply())
        {
            myco::repair(
                &mut list,
                champion,
                |resource| worth(resource).weight,
                |resource| worth(resource).is_urgent_near(),
            );
        }
        let rating = list.iter().fold(Worth::default(), |sum, &resource| sum.with(worth(resource))).rating();
        (list, rating)
    }

    /// Returns the resources from which lists are picked, best first.
    fn contenders(&mut self, hint: &MycoList) -> ArrayVec<Resource, CONTENDERS> {
        let Chooser { worths, noticed, contenders, .. } = &mut *self.chooser;
        let weight = |resource: Resource| worths[usize::from(resource)].weight;
        contenders.clear();
        for &resource in &*noticed {
            if weight(resource) > 0 {
                contenders.push(self.ties.contender(resource, weight(resource)));
            }
        }
        for (at, &resource) in hint.iter().enumerate() {
            if weight(resource) == 0 {
                contenders.push(self.ties.hinted(resource, at));
            }
        }
        contenders.sort_unstable();
        contenders.iter().take(CONTENDERS).map(|contender| contender.resource()).collect()
    }

    /// Returns the myco's choice and its rating: the best of the hint and of all picks of contenders.
    pub(super) fn choose(&mut self, hint: &MycoList) -> (MycoList, Rating) {
        if !self.has_useful_neighbour {
            return Default::default();
        }
        let of_hint = (!hint.is_empty()).then(|| self.rate(hint.clone()));
        // Nothing beats a trusted hint.
        if let Some((list, rating)) = &of_hint
            && hint.iter().all(|&resource| self.chooser.worth(resource).weight > 0)
        {
            return (list.clone(), Rating { trusted: true, score: rating.score + TRUSTED, ..*rating });
        }
        if self.always_takes_hints
            && let Some(rated) = of_hint
        {
            return rated;
        }
        let to_beat = of_hint.as_ref().map_or_else(Rating::default, |&(_, rating)| rating);
        let mut best = of_hint.map(|(list, rating)| CandidateList { list, rating, pick: Pick::HINT });
        let contenders = self.contenders(hint);
        if (1..SLOTS).contains(&contenders.len()) {
            self.challenge(&mut best, contenders.iter().copied().collect(), Pick::FEW);
        }
        let worths: ArrayVec<_, CONTENDERS> = contenders.iter().map(|&resource| self.chooser.worth(resource)).collect();
        let champion = self.champion.map(|resource| self.chooser.worth(resource));
        picks::for_each_promising(&worths, champion, merit(to_beat), |pick| {
            self.challenge(&mut best, pick.positions().map(|at| contenders[at]).into(), pick)
        });
        best.map(|best| (best.list, best.rating)).unwrap_or_default()
    }

    /// Makes a list `best` if it beats the one there.
    fn challenge(&self, best: &mut Option<CandidateList>, list: MycoList, pick: Pick) {
        let (list, rating) = self.rate(list);
        let challenger = CandidateList { list, rating, pick };
        let tie = |of: &CandidateList| (Reverse(self.ties.of_list(&of.list, of.rating.score)), of.pick);
        let beats =
            |best: &CandidateList| rating.cmp(&best.rating).then_with(|| tie(&challenger).cmp(&tie(best))).is_gt();
        if best.as_ref().is_none_or(beats) {
            *best = Some(challenger);
        }
    }

    /// Returns the myco's choice, if that is worth leaving its present list for.
    pub(super) fn better_than(&mut self, myco: &CellState) -> Option<MycoList> {
        let (choice, rating) = self.choose(&MycoList::new());
        let present: MycoList = myco.slots.iter().map(|slot| slot.resource).collect();
        let (present, present_rating) = if present.is_empty() { Default::default() } else { self.rate(present) };
        (!choice.is_empty() && choice != present && rating.is_worth_leaving(present_rating)).then_some(choice)
    }
}
