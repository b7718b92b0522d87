//! What each producer of a shape needs. A cell only comes to need what a neighbour can get, and can be paid for.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::curve::Style;
use super::shape::Shape;
use crate::sim::model::{Resource, SLOTS};
use crate::sim::sources::{Draw, Xoshiro};

/// The farthest that a resource is planned to travel from its maker. Each cell on the way uses some of it up.
const MAX_STEPS: u8 = 3;

/// A resource that a cell has a slot for.
#[derive(Clone, Copy)]
struct Held {
    resource: Resource,
    /// How far it has come: 0 for the cell's product.
    steps: u8,
}

struct NeedPlanner<'a> {
    shape: &'a Shape,
    /// For each producer its product, and then its needs so far. A myco has nothing.
    held: Vec<ArrayVec<Held, SLOTS>>,
    style: Style,
    random: &'a mut Xoshiro,
}

/// Returns the resources of each cell: its product and three needs, or none for a myco.
pub(super) fn draw_needs(
    shape: &Shape,
    links: &[[usize; 2]],
    products: &[Option<Resource>],
    style: Style,
    random: &mut Xoshiro,
) -> Vec<ArrayVec<Resource, SLOTS>> {
    let held = products.iter().map(|product| product.iter().map(|&resource| Held { resource, steps: 0 }).collect());
    let mut planner = NeedPlanner { shape, held: held.collect(), style, random };
    for &link in links {
        planner.link(link);
    }
    for pair in shape.producer_pairs() {
        if pair.iter().all(|&cell| !planner.held[cell].is_full()) {
            planner.link(pair);
        }
    }
    for _ in 1..SLOTS {
        for cell in shape.producers() {
            planner.add_need(cell);
        }
    }
    for cell in shape.producers() {
        planner.fill_with_any(cell, products);
    }

    let mut cells: Vec<ArrayVec<_, SLOTS>> =
        planner.held.iter().map(|held| held.iter().map(|held| held.resource).collect()).collect();
    // The order in which needs were added would give the links away.
    for cell in shape.producers() {
        random.shuffle(&mut cells[cell][1..]);
    }
    cells
}

impl NeedPlanner<'_> {
    fn holds(&self, cell: usize, resource: Resource) -> bool {
        self.held[cell].iter().any(|held| held.resource == resource)
    }

    fn shared(&self, a: usize, b: usize) -> usize {
        self.held[a].iter().filter(|held| self.holds(b, held.resource)).count()
    }

    /// What `giver` has and `taker` lacks, as it would arrive after so many more steps.
    fn offers(&self, giver: usize, taker: usize, steps: u8) -> impl Iterator<Item = Held> {
        let arriving = self.held[giver].iter().map(move |&held| Held { steps: held.steps + steps, ..held });
        arriving.filter(move |held| held.steps <= MAX_STEPS && !self.holds(taker, held.resource))
    }

    /// Picks one of the nearest offers: among those that are passed on if the draw says so, or else among all.
    fn pick(&mut self, mut offers: Vec<Held>) -> Option<Held> {
        let relays = self.random.fraction() <= self.style.relay;
        let favours = self.random.fraction() <= self.style.favouring;
        self.random.shuffle(&mut offers);
        let holders = |resource| (0..self.held.len()).filter(|&cell| favours && self.holds(cell, resource)).count();
        offers
            .into_iter()
            .min_by_key(|offer| (relays && offer.steps == 1, offer.steps, Reverse(holders(offer.resource))))
    }

    /// Gives two neighbours two resources in common, which a swap takes.
    fn link(&mut self, [a, b]: [usize; 2]) {
        if self.shared(a, b) >= 2 {
            return;
        }
        let taken = [[a, b], [b, a]].map(|[giver, taker]| (taker, self.pick(self.offers(giver, taker, 1).collect())));
        for (taker, need) in taken {
            if !self.held[taker].is_full() {
                self.held[taker].extend(need);
            }
        }
    }

    /// Adds a need that a neighbour supplies for something that they share, or that a myco can bring from its far side.
    fn add_need(&mut self, cell: usize) {
        if self.held[cell].is_full() {
            return;
        }
        let mut offers = Vec::new();
        for &other in &self.shape.neighbours[cell] {
            if self.shape.is_myco[other] {
                let far_side = self.shape.neighbours[other].iter();
                offers.extend(far_side.flat_map(|&giver| self.offers(giver, cell, 2)).filter(|offer| offer.steps == 2));
            } else if self.shared(cell, other) > 0 {
                offers.extend(self.offers(other, cell, 1));
            }
        }
        let need = self.pick(offers);
        self.held[cell].extend(need);
    }

    /// The last resort, for a cell whose neighbours have too little to offer. Repairs then see to it.
    fn fill_with_any(&mut self, cell: usize, products: &[Option<Resource>]) {
        while !self.held[cell].is_full() {
            let drawn = self.random.pick(products).flatten().filter(|&resource| !self.holds(cell, resource));
            self.held[cell].extend(drawn.map(|resource| Held { resource, steps: MAX_STEPS }));
        }
    }
}
