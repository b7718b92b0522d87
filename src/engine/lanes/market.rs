//! A swap round on the whole grid, without sorting.
//!
//! ```text
//! give each open edge its best offer
//! while some edge has one:
//!     for each such edge:
//!         if a swap next to it has used up stock: fall back to its best offer that still fits
//!         where it outranks the six edges that share a cell with it: carry it out, and close the edge
//! ```
//!
//! What fits only shrinks within a round, so a neighbour's stale rank is a safe bound, and each cell's swaps come in
//! rank order. That makes the result the same as going through all offers of the board in rank order.

use super::backend::Vector;
use super::offers::{Bid, Limits, Rank, SLOT_TAGS, Side, Stall, better};
use crate::scenario::SLOTS;

/// Fills the places of absent cells and needs.
pub(super) const NO_RESOURCE: u8 = u8::MAX;

/// An edge's place in the grid, and its bookkeeping: a bit for each lane.
#[derive(Clone, Copy, Default)]
struct Link {
    tiles: [u32; 2],
    /// The three edges before it in edge order that share a cell with it, then the three after it.
    rivals: [u32; 6],
    /// Where its cells have two resources in common.
    can_trade: u64,
    /// Where a cell of it has swapped since its best offer was chosen.
    stale: u64,
    /// Where it has an offer.
    live: u64,
}

#[derive(Clone, Copy)]
struct Edge<V> {
    sides: [Side<V>; 2],
    bid: Bid<V>,
    /// A mask of the lanes in which it may still carry a swap in this tick.
    open: V,
}

pub(super) struct Market<V> {
    /// In edge order. `links` and `ranks` end with a stand-in for the rivals that the border lacks.
    edges: Vec<Edge<V>>,
    links: Vec<Link>,
    ranks: Vec<Rank<V>>,
    live: Vec<u32>,
}

impl<V: Vector> Market<V> {
    pub(super) fn new(width: u32, height: u32) -> Self {
        let mut links = Vec::new();
        // By tile, its edges to the right and down.
        let mut leaving = vec![[None; 2]; (width * height) as usize];
        for (tile, leaving) in (0..).zip(&mut leaving) {
            let (right, down) = ((tile + 1) % width > 0, tile / width + 1 < height);
            for (edge, (_, other)) in
                leaving.iter_mut().zip([(right, tile + 1), (down, tile + width)]).filter(|(_, (exists, _))| *exists)
            {
                *edge = Some(links.len() as u32);
                links.push(Link { tiles: [tile, other], ..Link::default() });
            }
        }
        let stand_in = links.len() as u32;
        let edge =
            |tile: Option<u32>, way: usize| tile.and_then(|tile| leaving[tile as usize][way]).unwrap_or(stand_in);
        let around = |tile: u32| {
            [edge(tile.checked_sub(width), 1), edge(tile.checked_sub(1), 0), edge(Some(tile), 0), edge(Some(tile), 1)]
        };
        for (link, own) in links.iter_mut().zip(0..) {
            let ([up, left, right, down], [far_up, far_left, far_right, far_down]) =
                (around(link.tiles[0]), around(link.tiles[1]));
            link.rivals = if own == right {
                [up, left, far_up, down, far_right, far_down]
            } else {
                [up, left, right, far_left, far_right, far_down]
            };
        }
        let edges = vec![Edge { sides: [Side::unmatched(); 2], bid: Bid::none(), open: V::splat(0) }; links.len()];
        links.push(Link::default());
        Self { edges, ranks: vec![Rank::none(); links.len()], live: vec![0; links.len()], links }
    }

    /// Works out which slots of neighbours have the same resource, from each tile's resources.
    #[inline(always)]
    pub(super) fn match_slots(&mut self, resources: &[[V; SLOTS]]) {
        for (edge, link) in self.edges.iter_mut().zip(&mut self.links) {
            let (first, second) = (&resources[link.tiles[0] as usize], &resources[link.tiles[1] as usize]);
            let (mut partners, mut shared) = ([[V::splat(0); SLOTS]; 2], V::splat(0));
            for own in 0..SLOTS {
                let absent = first[own].equals(V::splat(NO_RESOURCE));
                for theirs in 0..SLOTS {
                    let same = first[own].equals(second[theirs]).without(absent);
                    partners[0][own] = partners[0][own] | (same & V::splat(SLOT_TAGS[theirs]));
                    partners[1][theirs] = partners[1][theirs] | (same & V::splat(SLOT_TAGS[own]));
                    shared = shared.wrapping_sub(same);
                }
            }
            [edge.sides[0].partner, edge.sides[1].partner] = partners;
            link.can_trade = shared.exceeds(V::splat(1)).top_bits();
        }
    }

    /// Starts a tick in the `running` lanes.
    #[inline(always)]
    pub(super) fn open(&mut self, running: V) {
        for (edge, link) in self.edges.iter_mut().zip(&mut self.links) {
            (edge.open, link.stale) = (running, link.can_trade);
        }
    }

    /// For each edge, a mask of the lanes in which it has not swapped in this tick.
    #[inline(always)]
    pub(super) fn unused(&self) -> impl Iterator<Item = V> {
        self.edges.iter().map(|edge| edge.open)
    }

    /// Runs a round in the lanes that are `trading`, and returns whether any edge had an offer.
    #[inline(always)]
    pub(super) fn round<const OVERFLOW: bool>(
        &mut self,
        stalls: &mut [Stall<V>],
        trading: V,
        limits: &Limits<V>,
    ) -> bool {
        let mut live = 0;
        for at in 0..self.edges.len() {
            let (edge, link) = (&mut self.edges[at], &mut self.links[at]);
            let open = edge.open & trading;
            if link.can_trade & open.top_bits() == 0 {
                continue;
            }
            let (first, second) = (&stalls[link.tiles[0] as usize], &stalls[link.tiles[1] as usize]);
            let first_asking = edge.sides[0].make_offers::<OVERFLOW>(first, second, open, limits);
            let second_asking = edge.sides[1].make_offers::<OVERFLOW>(second, first, open, limits);
            (self.ranks[at], edge.bid) = better(first_asking, second_asking);
            (link.stale, link.live) = (0, has_offer(&self.ranks[at]).top_bits());
            self.live[live] = at as u32;
            live += usize::from(link.live != 0);
        }

        let any_offer = live > 0;
        while live > 0 {
            for position in 0..std::mem::take(&mut live) {
                let at = self.live[position];
                self.live[live] = at;
                live += usize::from(self.visit::<OVERFLOW>(at as usize, stalls, limits));
            }
        }
        any_offer
    }

    /// Returns whether the edge still has an offer in some lane.
    #[inline(always)]
    fn visit<const OVERFLOW: bool>(&mut self, at: usize, stalls: &mut [Stall<V>], limits: &Limits<V>) -> bool {
        let (edge, link) = (&mut self.edges[at], &mut self.links[at]);
        let (before, from_second) = stalls.split_at_mut(link.tiles[1] as usize);
        let (first, second) = (&mut before[link.tiles[0] as usize], &mut from_second[0]);
        if std::mem::take(&mut link.stale) & link.live != 0 {
            let first_asking = edge.sides[0].best_remaining::<OVERFLOW>(first, second, edge.open, limits);
            let second_asking = edge.sides[1].best_remaining::<OVERFLOW>(second, first, edge.open, limits);
            (self.ranks[at], edge.bid) = better(first_asking, second_asking);
        }

        let (rank, rivals) = (self.ranks[at], link.rivals);
        let mut accepted = has_offer(&rank);
        let offered = accepted.top_bits();
        for rival in 0..rivals.len() {
            accepted = accepted & rank.beats(&self.ranks[rivals[rival] as usize], rival >= 3);
        }
        let accepted_lanes = accepted.top_bits();
        link.live = offered & !accepted_lanes;
        if accepted_lanes != 0 {
            edge.bid.carry_out::<OVERFLOW>(accepted, &edge.sides, [first, second], limits);
            edge.open = edge.open.without(accepted);
            self.ranks[at].wanted_urge = rank.wanted_urge.without(accepted);
            for rival in rivals {
                self.links[rival as usize].stale |= accepted_lanes;
            }
        }
        offered != accepted_lanes
    }
}

#[inline(always)]
fn has_offer<V: Vector>(rank: &Rank<V>) -> V {
    rank.wanted_urge.exceeds(V::splat(0))
}
