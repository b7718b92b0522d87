//! The swap phase, over a list of possible offers that changes only when a myco does.
//!
//! Only each edge's best offer takes part. If that no longer fits when its turn comes, the best one that does takes its
//! place. Allowances only shrink within a round, so this equals going through all offers in rank order.

use super::offers::{Edge, Offer, Rank, Stall, list_offers_of};
use crate::engine::scalar::ladder::{Contest, Key, Ladder};
use crate::engine::state::pour;
use crate::engine::{CellState, Observer, Swap};
use crate::scenario::{Adjacency, Settings};

#[derive(Default)]
pub(super) struct Market {
    offers: Vec<Offer>,
    edges: Vec<Edge>,
    used: Vec<bool>,
    stalls: Vec<Stall>,
    /// By cell.
    seats: Vec<u32>,
    ladder: Ladder<Rank>,
    /// Rounds so far; and the one since which a cell must have swapped for its offers to be any different.
    rounds: u64,
    changed_since: u64,
    accepted: Vec<Rank>,
    swaps: Vec<Swap>,
}

impl Market {
    pub(super) fn list_offers(&mut self, adjacency: &Adjacency, cells: &[CellState]) {
        self.stalls.resize(cells.len(), Stall::default());
        self.seats.resize(cells.len(), 0);
        for ((cell, stall), seat) in adjacency.in_board_order().zip(&mut self.stalls).zip(0..) {
            (stall.cell, stall.fee, self.seats[cell]) = (cell as u32, cells[cell].kind.fee(), seat);
        }
        self.offers.clear();
        self.edges.clear();
        self.ladder.reset(cells.len());
        for ends in &adjacency.edges {
            let ([first, second], seats) =
                (ends.map(|cell| &cells[cell as usize]), ends.map(|cell| self.seats[cell as usize]));
            let offers =
                [list_offers_of(first, second, &mut self.offers), list_offers_of(second, first, &mut self.offers)];
            self.edges.push(Edge { seats, offers });
            self.ladder.add_edge(seats);
        }
        self.used.resize(adjacency.edges.len(), false);
    }

    /// Starts a tick's swap phase.
    pub(super) fn open(&mut self) {
        self.used.fill(false);
        self.changed_since = 0;
    }

    /// Carries out one round, and returns its swaps in rank order.
    pub(super) fn round(
        &mut self,
        settings: &Settings,
        cells: &mut [CellState],
        observer: &mut impl Observer,
    ) -> &[Swap] {
        observer.round_starts(cells, &self.used);
        for stall in self.stalls.iter_mut().filter(|stall| stall.last_swap >= self.changed_since) {
            stall.take_stock(&cells[stall.cell as usize], settings);
        }
        self.rounds += 1;
        self.accepted.clear();
        let mut ladder = std::mem::take(&mut self.ladder);
        ladder.settle(&mut Trading { market: self, max_swap: settings.max_swap, observer });
        (self.ladder, self.changed_since) = (ladder, self.rounds);
        self.carry_out(cells)
    }

    fn carry_out(&mut self, cells: &mut [CellState]) -> &[Swap] {
        self.accepted.sort_unstable();
        self.swaps.clear();
        for rank in &self.accepted {
            let ((seats, offer), amount) = (rank.decode(&self.edges, &self.offers), rank.amount());
            let [asker, giver] = seats.map(|seat| self.stalls[seat].cell as usize);
            let mut send = |sender: usize, from: u8, receiver: usize, to: u8| {
                let received = amount - cells[sender].kind.fee();
                pour(&mut cells[receiver].slots[usize::from(to)], received);
                let sending = &mut cells[sender].slots[usize::from(from)];
                sending.quantity -= amount;
                sending.resource
            };
            let (pays, gets) =
                (send(asker, offer.pays, giver, offer.takes), send(giver, offer.gives, asker, offer.wants));
            self.swaps.push(Swap { edge: rank.edge(), asker, giver, pays, gets, amount });
        }
        &self.swaps
    }
}

struct Trading<'a, O> {
    market: &'a mut Market,
    max_swap: u32,
    observer: &'a mut O,
}

impl<O: Observer> Contest for Trading<'_, O> {
    type Key = Rank;

    #[inline(always)]
    fn open(&mut self, at: usize) -> Rank {
        let market = &*self.market;
        let edge = &market.edges[at];
        // Between two unchanged cells, any offer would have been accepted in the round before.
        if market.used[at]
            || !edge.seats.iter().any(|&seat| market.stalls[seat as usize].last_swap >= market.changed_since)
        {
            return Rank::NONE;
        }
        edge.best::<false>(at, &market.offers, &market.stalls, self.max_swap, self.observer)
    }

    #[inline(always)]
    fn turn(&mut self, rank: Rank) -> Rank {
        let Market { offers, edges, used, stalls, accepted, rounds, .. } = &mut *self.market;
        let (([asker, giver], offer), amount) = (rank.decode(edges, offers), rank.amount());
        if amount > offer.most([&stalls[asker], &stalls[giver]], |stall| &stall.remaining) {
            return edges[rank.edge()].best::<true>(rank.edge(), offers, stalls, self.max_swap, &mut ());
        }
        let fees = [stalls[asker].fee, stalls[giver].fee];
        stalls[asker].promise(offer.pays, amount, offer.wants, amount - fees[1]);
        stalls[giver].promise(offer.gives, amount, offer.takes, amount - fees[0]);
        (stalls[asker].last_swap, stalls[giver].last_swap, used[rank.edge()]) = (*rounds, *rounds, true);
        accepted.push(rank);
        Rank::NONE
    }
}
