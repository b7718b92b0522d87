//! The swap phase, over a list of possible offers that changes only when a myco does.
//!
//! Only each edge's best offer is ranked. If that no longer fits when its turn comes, the best one that does takes its
//! place further down. Allowances only shrink within a round, so this equals going through all offers in rank order.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use arrayvec::ArrayVec;

use crate::engine::state::{Allowance, pour};
use crate::engine::{CellState, Observer, Swap};
use crate::scenario::{Adjacency, Role, SLOTS, Scenario, Settings};

/// Slots are numbered across the board, [`SLOTS`] to a cell.
#[derive(Clone, Copy)]
struct Offer {
    edge: u32,
    wants: u32,
    pays: u32,
    gives: u32,
    takes: u32,
    asker_fee: u8,
    giver_fee: u8,
    payment_role: Role,
}

/// A slot as a round starts.
#[derive(Clone, Copy, Default)]
struct Standing {
    allowance: Allowance,
    quantity: u32,
    /// Rank rules 2 to 4, for a slot that takes payment.
    as_taker: u64,
}

/// The ten rank rules in one number; lower comes first. From the top: the wanted slot's quantity (31 bits), the taking
/// slot (33), the paying role (2), the amount inverted (32), and the offer's position in the list (30).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank(u128);

impl Rank {
    const NONE: Self = Self(u128::MAX);

    fn position(self) -> usize {
        self.0 as usize & ((1 << 30) - 1)
    }

    fn amount(self) -> u32 {
        !((self.0 >> 30) as u32)
    }
}

#[derive(Default)]
pub(super) struct Market {
    /// In the order of rank rules 7 to 10.
    offers: Vec<Offer>,
    /// Where each edge's offers start, and where the last edge's end.
    starts: Vec<u32>,
    used: Vec<bool>,
    /// Whether each cell's stock has changed since its edges' offers were last worked out.
    changed: Vec<bool>,
    standing: Vec<Standing>,
    remaining: Vec<Allowance>,
    ranked: Vec<Rank>,
    demoted: BinaryHeap<Reverse<Rank>>,
    swaps: Vec<Swap>,
}

impl Market {
    pub(super) fn list_offers(&mut self, scenario: &Scenario, adjacency: &Adjacency, cells: &[CellState]) {
        self.offers.clear();
        self.starts.clear();
        for (&[a, b], edge) in adjacency.edges.iter().zip(0..) {
            self.starts.push(self.offers.len() as u32);
            self.list_offers_of(edge, a, b, cells);
            self.list_offers_of(edge, b, a, cells);
        }
        self.starts.push(self.offers.len() as u32);
        self.used.resize(adjacency.edges.len(), false);
        self.changed.resize(scenario.cells.len(), true);
        self.standing.resize(SLOTS * cells.len(), Standing::default());
        self.remaining.resize(SLOTS * cells.len(), Allowance::default());
    }

    fn list_offers_of(&mut self, edge: u32, asker: u32, giver: u32, cells: &[CellState]) {
        let (asking, giving) = (&cells[asker as usize], &cells[giver as usize]);
        let mut shared = ArrayVec::<_, SLOTS>::new();
        for (slot, own) in asking.slots.iter().zip(asker * SLOTS as u32..) {
            let theirs = giving.slot_of(slot.resource).map(|theirs| giver * SLOTS as u32 + theirs as u32);
            shared.extend(theirs.map(|theirs| (slot.resource, slot.role, own, theirs)));
        }
        shared.sort_unstable_by_key(|&(resource, ..)| resource);
        let (asker_fee, giver_fee) = (asking.kind.fee() as u8, giving.kind.fee() as u8);
        for &(_, payment_role, pays, takes) in &shared {
            for &(_, _, wants, gives) in shared.iter().filter(|&&(_, role, own, _)| role == Role::Need && own != pays) {
                self.offers.push(Offer { edge, wants, pays, gives, takes, asker_fee, giver_fee, payment_role });
            }
        }
    }

    /// Starts a tick's swap phase.
    pub(super) fn open(&mut self) {
        self.used.fill(false);
        self.changed.fill(true);
    }

    /// Carries out one round, and returns its swaps in rank order.
    pub(super) fn round(
        &mut self,
        settings: &Settings,
        cells: &mut [CellState],
        observer: &mut impl Observer,
    ) -> &[Swap] {
        observer.round_starts(cells, &self.used);
        self.take_stock(settings, cells);
        self.rank_edges(settings.max_swap, observer);
        self.changed.fill(false);
        self.swaps.clear();

        let mut next = 0;
        loop {
            let listed = self.ranked.get(next).copied().unwrap_or(Rank::NONE);
            let rank = match self.demoted.peek() {
                Some(&Reverse(demoted)) if demoted < listed => {
                    self.demoted.pop();
                    demoted
                }
                _ if listed == Rank::NONE => return &self.swaps,
                _ => {
                    next += 1;
                    listed
                }
            };
            let offer = self.offers[rank.position()];
            if self.fits(&offer, rank.amount()) {
                self.accept(&offer, rank.amount(), cells);
            } else {
                self.demote(offer.edge as usize, settings.max_swap);
            }
        }
    }

    fn take_stock(&mut self, settings: &Settings, cells: &[CellState]) {
        for (cell, state) in cells.iter().enumerate().filter(|&(cell, _)| self.changed[cell]) {
            for (slot, at) in state.slots.iter().zip(cell * SLOTS..) {
                let is_empty_need = slot.role == Role::Need && slot.quantity == 0;
                let as_taker = u64::from(slot.role != Role::SourceOutput) << 32 | u64::from(!is_empty_need) << 31;
                let (allowance, quantity) = (state.allowance(slot, settings), slot.quantity);
                self.standing[at] = Standing { allowance, quantity, as_taker: as_taker | u64::from(quantity) };
                self.remaining[at] = allowance;
            }
        }
    }

    fn rank_edges(&mut self, max_swap: u32, observer: &mut impl Observer) {
        self.ranked.clear();
        for edge in (0..self.used.len()).filter(|&edge| !self.used[edge]) {
            let positions = self.starts[edge] as usize..self.starts[edge + 1] as usize;
            // Between two untouched cells, any offer would have been accepted in the round before.
            let is_touched = |offer: &Offer| self.changed[cell_of(offer.wants)] || self.changed[cell_of(offer.gives)];
            if !self.offers[positions.clone()].first().is_some_and(is_touched) {
                continue;
            }
            let mut best = Rank::NONE;
            for (position, offer) in positions.clone().zip(&self.offers[positions]) {
                let rank = self.rank(offer, position, max_swap);
                if rank != Rank::NONE {
                    observer.offer(edge, cell_of(offer.wants), offer.wants as usize % SLOTS);
                }
                best = best.min(rank);
            }
            if best != Rank::NONE {
                self.ranked.push(best);
            }
        }
        self.ranked.sort_unstable();
    }

    #[inline]
    fn rank(&self, offer: &Offer, position: usize, max_swap: u32) -> Rank {
        let amount = offer.most(|slot| self.standing[slot].allowance).min(max_swap);
        let (wanting, taking) = (&self.standing[offer.wants as usize], &self.standing[offer.takes as usize]);
        let high = u64::from(wanting.quantity) << 33 | taking.as_taker;
        let low = (offer.payment_role as u64) << 62 | u64::from(!amount) << 30 | position as u64;
        let exists = amount > u32::from(offer.asker_fee | offer.giver_fee);
        std::hint::select_unpredictable(exists, Rank(u128::from(high) << 64 | u128::from(low)), Rank::NONE)
    }

    fn fits(&self, offer: &Offer, amount: u32) -> bool {
        amount <= offer.most(|slot| self.remaining[slot])
    }

    fn demote(&mut self, edge: usize, max_swap: u32) {
        let mut best = Rank::NONE;
        for position in self.starts[edge] as usize..self.starts[edge + 1] as usize {
            let offer = &self.offers[position];
            let rank = self.rank(offer, position, max_swap);
            best = best.min(std::hint::select_unpredictable(self.fits(offer, rank.amount()), rank, Rank::NONE));
        }
        if best != Rank::NONE {
            self.demoted.push(Reverse(best));
        }
    }

    fn accept(&mut self, offer: &Offer, amount: u32, cells: &mut [CellState]) {
        let mut send = |from: u32, to: u32, fee: u8| {
            let received = amount - u32::from(fee);
            self.remaining[from as usize].spare -= amount;
            self.remaining[to as usize].promise_in(received);
            self.changed[cell_of(from)] = true;
            pour(&mut cells[cell_of(to)].slots[to as usize % SLOTS], received);
            let sending = &mut cells[cell_of(from)].slots[from as usize % SLOTS];
            sending.quantity -= amount;
            sending.resource
        };
        let (pays, gets) =
            (send(offer.pays, offer.takes, offer.asker_fee), send(offer.gives, offer.wants, offer.giver_fee));
        let edge = offer.edge as usize;
        self.used[edge] = true;
        self.swaps.push(Swap { edge, asker: cell_of(offer.wants), giver: cell_of(offer.gives), pays, gets, amount });
    }
}

impl Offer {
    /// The largest amount that the four slots allow.
    #[inline]
    fn most(&self, allowance: impl Fn(usize) -> Allowance) -> u32 {
        (allowance(self.pays as usize).spare)
            .min(allowance(self.gives as usize).spare)
            .min(allowance(self.wants as usize).appetite + u32::from(self.giver_fee))
            .min(allowance(self.takes as usize).room + u32::from(self.asker_fee))
    }
}

fn cell_of(slot: u32) -> usize {
    slot as usize / SLOTS
}
