//! The swap phase.

use std::cmp::Reverse;

use super::{BufferedEvent, World};
use crate::sim::engine::state::{Allowance, pour};
use crate::sim::engine::{Event, Swap};
use crate::sim::model::{Role, SLOTS};

/// A swap that is on offer, with the positions of the wanted resource and of the payment among each cell's slots.
#[derive(Clone, Copy)]
struct Offer {
    swap: Swap,
    asker_wants: usize,
    asker_pays: usize,
    giver_gives: usize,
    giver_takes: usize,
}

/// What each slot of each cell still allows in the round.
type Allowances = Vec<[Allowance; SLOTS]>;

impl World<'_> {
    pub(super) fn swap(&mut self) {
        let mut used = vec![false; self.adjacency.edges.len()];
        for _ in 0..self.scenario.rules.swap_rounds {
            self.observer.round_starts(&mut self.cells, &used);
            let mut allowances = self.allowances();
            let mut offers = self.offers(&used, &allowances);
            for offer in &offers {
                self.observer.offer(offer.swap.edge, offer.swap.asker, offer.asker_wants);
            }
            offers.sort_by_cached_key(|offer| self.rank(offer));

            offers.retain(|offer| {
                let accepted = !used[offer.swap.edge] && offer.swap.amount <= self.most(offer, &allowances);
                if accepted {
                    used[offer.swap.edge] = true;
                    self.promise(offer, &mut allowances);
                }
                accepted
            });
            if offers.is_empty() {
                break;
            }
            for offer in &offers {
                self.carry_out(offer);
            }
        }
    }

    fn allowances(&self) -> Allowances {
        let mut allowances = vec![[Allowance::default(); SLOTS]; self.cells.len()];
        for (cell, allowances) in self.cells.iter().zip(&mut allowances) {
            for (slot, allowance) in cell.slots.iter().zip(allowances) {
                *allowance = cell.allowance(slot, &self.scenario.rules);
            }
        }
        allowances
    }

    /// Lists all the offers on unused edges.
    fn offers(&self, used: &[bool], allowances: &Allowances) -> Vec<Offer> {
        let mut offers = Vec::new();
        for (edge, &[a, b]) in self.adjacency.edges.iter().enumerate().filter(|&(edge, _)| !used[edge]) {
            for (asker, giver) in [(a as usize, b as usize), (b as usize, a as usize)] {
                let slots = || self.cells[asker].slots.iter().enumerate();
                for (asker_wants, wanted) in slots().filter(|(_, slot)| slot.role == Role::Need) {
                    for (asker_pays, payment) in slots().filter(|&(at, _)| at != asker_wants) {
                        let gets = wanted.resource;
                        let pays = payment.resource;
                        let Some(giver_gives) = self.cells[giver].slot_of(gets) else { continue };
                        let Some(giver_takes) = self.cells[giver].slot_of(pays) else { continue };
                        let swap = Swap { edge, asker, giver, pays, gets, amount: 0 };
                        let mut offer = Offer { swap, asker_wants, asker_pays, giver_gives, giver_takes };
                        offer.swap.amount = self.most(&offer, allowances).min(self.scenario.rules.max_swap);
                        let (asker_fee, giver_fee) = self.fees(&offer);
                        if offer.swap.amount > asker_fee.max(giver_fee) {
                            offers.push(offer);
                        }
                    }
                }
            }
        }
        offers
    }

    /// Returns the fees of the asker and of the giver.
    #[inline]
    fn fees(&self, offer: &Offer) -> (u32, u32) {
        (self.cells[offer.swap.asker].kind.fee(), self.cells[offer.swap.giver].kind.fee())
    }

    /// The largest amount that the four slots allow.
    #[inline]
    fn most(&self, offer: &Offer, allowances: &Allowances) -> u32 {
        let asker = &allowances[offer.swap.asker];
        let giver = &allowances[offer.swap.giver];
        let (asker_fee, giver_fee) = self.fees(offer);
        (asker[offer.asker_pays].spare)
            .min(giver[offer.giver_gives].spare)
            .min(asker[offer.asker_wants].appetite + giver_fee)
            .min(giver[offer.giver_takes].room + asker_fee)
    }

    /// Returns the offer's sort key by the ten rank rules. Lower comes first.
    #[inline]
    fn rank(&self, offer: &Offer) -> impl Ord + use<> {
        let Swap { edge, asker, giver, pays, gets, amount } = offer.swap;
        let taking = self.cells[giver].slots[offer.giver_takes];
        (
            self.cells[asker].slots[offer.asker_wants].quantity,
            taking.role != Role::SourceOutput,
            !(taking.role == Role::Need && taking.quantity == 0),
            taking.quantity,
            self.cells[asker].slots[offer.asker_pays].role,
            Reverse(amount),
            edge,
            self.scenario.cells[asker].tile,
            pays,
            gets,
        )
    }

    /// Lowers the allowances of an accepted offer's four slots.
    #[inline]
    fn promise(&self, offer: &Offer, allowances: &mut Allowances) {
        let Swap { asker, giver, amount, .. } = offer.swap;
        let (asker_fee, giver_fee) = self.fees(offer);
        allowances[asker][offer.asker_pays].spare -= amount;
        allowances[giver][offer.giver_gives].spare -= amount;
        allowances[asker][offer.asker_wants].promise_in(amount - giver_fee);
        allowances[giver][offer.giver_takes].promise_in(amount - asker_fee);
    }

    fn carry_out(&mut self, offer: &Offer) {
        let Swap { asker, giver, pays, gets, amount, .. } = offer.swap;
        let (asker_fee, giver_fee) = self.fees(offer);
        self.cells[asker].slots[offer.asker_pays].quantity -= amount;
        self.cells[giver].slots[offer.giver_gives].quantity -= amount;
        pour(&mut self.cells[asker].slots[offer.asker_wants], amount - giver_fee);
        pour(&mut self.cells[giver].slots[offer.giver_takes], amount - asker_fee);

        let tick = self.tick;
        self.last_swap[asker] = tick;
        self.last_swap[giver] = tick;
        self.counts.swaps += 1;
        self.log(BufferedEvent::Swap);
        self.log(BufferedEvent::Flow { tick, from: asker, to: giver, resource: pays });
        self.log(BufferedEvent::Flow { tick, from: giver, to: asker, resource: gets });
        self.observer.event(tick, Event::Swap(offer.swap));
    }
}
