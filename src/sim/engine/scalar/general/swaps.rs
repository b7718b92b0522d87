//! The swap phase, over the edges whose cells may trade.
//!
//! Only each edge's best offer takes part. If that no longer fits when its turn comes, the best one that does takes its
//! place. Allowances only shrink within a round, so this equals going through all offers in rank order.

use super::offers::{CellSlots, Rank, TradingEdge, shared_slots};
use crate::sim::engine::scalar::offer_queue::{OfferQueue, RankKey, SwapRound};
use crate::sim::engine::state::pour;
use crate::sim::engine::{CellState, Observer, Swap};
use crate::sim::model::{Adjacency, Rules};

/// A board's edges that may trade, and the working memory of its swap rounds.
#[derive(Default)]
pub(super) struct SwapPhase {
    /// On a level that is not solved, these are few of all its edges.
    edges: Vec<TradingEdge>,
    /// For each of all edges, whether it has carried a swap in this tick.
    used: Vec<bool>,
    /// The cells of `edges`, in the order in which those name them.
    cell_slots: Vec<CellSlots>,
    /// Each cell's position in `cell_slots`, if it has one.
    positions: Vec<Option<u32>>,
    queue: OfferQueue<Rank>,
    /// The number of rounds so far.
    rounds: u64,
    /// The round in or after which a cell must have swapped for its offers to be any different.
    changed_since: u64,
    accepted: Vec<Rank>,
    swaps: Vec<Swap>,
}

impl SwapPhase {
    /// Lists the edges that may trade, with the resources that their cells share.
    pub(super) fn list_edges(&mut self, adjacency: &Adjacency, cells: &[CellState], rules: &Rules) {
        self.cell_slots.clear();
        self.positions.clear();
        self.positions.resize(cells.len(), None);
        self.edges.clear();
        for (ends, number) in adjacency.edges.iter().zip(0..) {
            let pair = ends.map(|cell| &cells[cell as usize]);
            let shared = shared_slots(pair);
            // A swap takes two resources that both hold, and a myco may come to hold any.
            if shared.len() >= 2 || pair.iter().any(|cell| cell.kind.is_myco()) {
                let positions = ends.map(|cell| self.position_of(cell, cells, rules));
                self.edges.push(TradingEdge { number, positions, shared });
            }
        }
        self.queue.reset(self.cell_slots.len());
        for edge in &self.edges {
            self.queue.add_edge(edge.positions);
        }
        self.used.resize(adjacency.edges.len(), false);
    }

    /// Works out anew what a myco shares with its neighbours, after it has changed its resources.
    pub(super) fn update_myco(&mut self, myco: usize, adjacency: &Adjacency, cells: &[CellState], rules: &Rules) {
        for (_, number) in adjacency.links(myco) {
            let at = self.edges.partition_point(|edge| (edge.number as usize) < number);
            self.edges[at].shared = shared_slots(adjacency.edges[number].map(|cell| &cells[cell as usize]));
        }
        if let Some(position) = self.positions[myco] {
            self.cell_slots[position as usize] = CellSlots::new(myco as u32, &cells[myco], rules);
        }
    }

    /// Gives the cell a position in `cell_slots`, unless it has one.
    fn position_of(&mut self, cell: u32, cells: &[CellState], rules: &Rules) -> u32 {
        *self.positions[cell as usize].get_or_insert_with(|| {
            self.cell_slots.push(CellSlots::new(cell, &cells[cell as usize], rules));
            self.cell_slots.len() as u32 - 1
        })
    }

    /// Starts a tick's swap phase.
    pub(super) fn open(&mut self) {
        self.used.fill(false);
        self.changed_since = 0;
    }

    /// Carries out one round, and returns its swaps in rank order.
    pub(super) fn round(&mut self, rules: &Rules, cells: &mut [CellState], observer: &mut impl Observer) -> &[Swap] {
        observer.round_starts(cells, &self.used);
        self.rounds += 1;
        self.accepted.clear();
        let mut queue = std::mem::take(&mut self.queue);
        queue.settle(&mut GeneralRound { swap_phase: self, cells, max_swap: rules.max_swap, observer });
        self.queue = queue;
        self.changed_since = self.rounds;
        self.carry_out(cells)
    }

    /// Moves the stock for the accepted offers, in rank order, and returns them as swaps.
    fn carry_out(&mut self, cells: &mut [CellState]) -> &[Swap] {
        self.accepted.sort_unstable();
        self.swaps.clear();
        for rank in &self.accepted {
            let (positions, offer) = rank.decode(&self.edges);
            let amount = rank.amount();
            let [asker, giver] = positions.map(|position| self.cell_slots[position].cell as usize);
            let mut send = |sender: usize, from: u8, receiver: usize, to: u8| {
                let received = amount - cells[sender].kind.fee();
                pour(&mut cells[receiver].slots[usize::from(to)], received);
                let sending = &mut cells[sender].slots[usize::from(from)];
                sending.quantity -= amount;
                sending.resource
            };
            let pays = send(asker, offer.pays, giver, offer.takes);
            let gets = send(giver, offer.gives, asker, offer.wants);
            self.swaps.push(Swap { edge: self.edges[rank.edge()].number as usize, asker, giver, pays, gets, amount });
        }
        &self.swaps
    }
}

/// One round of the swap phase, as the [`OfferQueue`] drives it.
struct GeneralRound<'a, O> {
    swap_phase: &'a mut SwapPhase,
    cells: &'a [CellState],
    max_swap: u32,
    observer: &'a mut O,
}

impl<O: Observer> SwapRound for GeneralRound<'_, O> {
    type RankKey = Rank;

    #[inline(always)]
    fn open(&mut self, at: usize) -> Rank {
        let SwapPhase { edges, used, cell_slots, rounds, changed_since, .. } = &mut *self.swap_phase;
        let edge = &edges[at];
        // Between two unchanged cells, any offer would have been accepted in the round before.
        let has_changed = |&position: &u32| cell_slots[position as usize].last_swap >= *changed_since;
        if used[edge.number as usize] || edge.shared.len() < 2 || !edge.positions.iter().any(has_changed) {
            return Rank::NONE;
        }
        // A cell's stock is only read when an edge asks for it, as in later rounds most edges are used.
        for position in edge.positions {
            let slots = &mut cell_slots[position as usize];
            if std::mem::replace(&mut slots.last_read, *rounds) != *rounds {
                slots.take_stock(&self.cells[slots.cell as usize]);
            }
        }
        edge.best::<false>(at, cell_slots, self.max_swap, self.observer)
    }

    #[inline(always)]
    fn turn(&mut self, rank: Rank) -> Rank {
        let SwapPhase { edges, used, cell_slots, accepted, rounds, .. } = &mut *self.swap_phase;
        let ([asker, giver], offer) = rank.decode(edges);
        let amount = rank.amount();
        if !offer.fits([&cell_slots[asker], &cell_slots[giver]], amount) {
            return edges[rank.edge()].best::<true>(rank.edge(), cell_slots, self.max_swap, &mut ());
        }
        let fees = [cell_slots[asker].fee, cell_slots[giver].fee];
        cell_slots[asker].promise(offer.pays, amount, offer.wants, amount - fees[1]);
        cell_slots[giver].promise(offer.gives, amount, offer.takes, amount - fees[0]);
        cell_slots[asker].last_swap = *rounds;
        cell_slots[giver].last_swap = *rounds;
        used[edges[rank.edge()].number as usize] = true;
        accepted.push(rank);
        Rank::NONE
    }
}
