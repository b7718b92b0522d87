//! The passes of a swap round over one band of edges.

use std::cell::Cell;

use super::NO_RESOURCE;
use super::backend::Vector;
use super::cell_slots::{CellSlots, LaneRules, SLOT_TAGS};
use super::merged_edges::{MergedEdges, SHARING};
use super::offers::{BestOffer, EdgeView, Rank, Side};
use crate::engine::bits::Bits;
use crate::model::SLOTS;

/// The most edges in a band, so that a set of them is a word.
pub(super) const BAND: usize = u64::BITS as usize;

/// A set of edges that share no cell. They all lead one way, right or down, from every other column or row.
pub(super) struct Band<V> {
    /// The distance in tiles from an edge's first tile to its second.
    step: usize,
    /// The offsets into the ranks, from twice an edge's first tile, of its own rank and of those of its six rivals, the
    /// edges that share a cell with it: the three before it in edge order, then the three after it.
    own: usize,
    rivals: [usize; 6],
    /// Each edge's first tile. This and the three below are by edge, kept apart so that each pass loads only what it
    /// needs.
    tiles: Vec<usize>,
    best_offers: Vec<BestOffer<V>>,
    sides: Vec<[Side<V>; 2]>,
    pub pairings: Vec<Pairing<V>>,
    /// The edges that have an offer in some lane.
    pub live: u64,
}

/// What the two cells of an edge have in common, and whether the edge is still unused.
#[derive(Clone, Copy)]
pub(super) struct Pairing<V> {
    /// A bit for each slot whose resource the other cell has too: the first cell's four on top, the product's first.
    matched: V,
    /// A mask of the lanes in which the edge may still carry a swap in this tick.
    pub open: V,
}

/// The state of a swap round that all bands work on.
pub(super) struct RoundState<'a, V> {
    pub ranks: &'a mut [Rank<V>],
    pub cells: &'a mut [CellSlots<V>],
    pub rules: &'a LaneRules<V>,
}

impl<V: Vector> Band<V> {
    pub(super) fn new(width: usize, leads_down: bool, tiles: &[usize]) -> Self {
        // A tile's edges: up, left, right and down.
        let around = |tile: usize| [2 * tile + 1, 2 * (tile + width - 1), 2 * (tile + width), 2 * (tile + width) + 1];
        let step = if leads_down { width } else { 1 };
        let [up, left, right, down] = around(0);
        let [far_up, far_left, far_right, far_down] = around(step);
        let (own, rivals) = match leads_down {
            false => (right, [up, left, far_up, down, far_right, far_down]),
            true => (down, [up, left, right, far_left, far_right, far_down]),
        };
        let best_offers = vec![BestOffer::none(); tiles.len()];
        let sides = vec![[Side::unmatched(); 2]; tiles.len()];
        let pairings = vec![Pairing { matched: V::splat(0), open: V::splat(0) }; tiles.len()];
        Self { step, own, rivals, tiles: tiles.to_vec(), best_offers, sides, pairings, live: 0 }
    }

    /// Works out which slots of neighbours have the same resource.
    #[inline(always)]
    pub(super) fn match_slots(&mut self, resources: &[[V; SLOTS]]) {
        for ((&tile, sides), pairing) in self.tiles.iter().zip(&mut self.sides).zip(&mut self.pairings) {
            let first = &resources[tile];
            let second = &resources[tile + self.step];
            let [mut first_partners, mut second_partners, mut matched] = [V::splat(0); 3];
            for own in 0..SLOTS {
                let absent = first[own].equals(V::splat(NO_RESOURCE));
                for theirs in 0..SLOTS {
                    let same = first[own].equals(second[theirs]).without(absent);
                    first_partners = first_partners | (same & V::splat(SLOT_TAGS[theirs] >> (2 * own)));
                    second_partners = second_partners | (same & V::splat(SLOT_TAGS[own] >> (2 * theirs)));
                    matched = matched | (same & V::splat(0x80 >> own | 0x08 >> theirs));
                }
            }
            sides[0].partners = first_partners;
            sides[1].partners = second_partners;
            pairing.matched = matched;
        }
    }

    /// Fixes the round's amounts, and marks in `offered` the lanes in which each edge has any offer.
    #[inline(always)]
    pub(super) fn find_offers<const OVERFLOW: bool>(
        &mut self,
        state: &RoundState<'_, V>,
        trading: V,
        offered: &mut [V; BAND],
    ) {
        let step = self.step;
        let mut live = 0;
        let edges = self.tiles.iter().zip(&self.pairings).zip(self.sides.iter_mut().zip(offered));
        for (at, ((&tile, pairing), (sides, offered))) in edges.enumerate() {
            let matched = pairing.matched & pairing.open & trading;
            let cells = state.cells(tile, step);
            sides[0].start_round::<OVERFLOW>(cells[0], cells[1], matched, state.rules);
            sides[1].start_round::<OVERFLOW>(cells[1], cells[0], matched.shift_left::<4>(), state.rules);
            *offered = V::splat(u8::MAX).without((sides[0].any_offer() | sides[1].any_offer()).equals(V::splat(0)));
            live |= bit_if_any(*offered, at);
        }
        self.live = live;
    }

    /// Marks in `misfits` the lanes in which each edge's offer no longer fits, and returns the edges that have such a
    /// lane.
    #[inline(always)]
    pub(super) fn find_misfits<const OVERFLOW: bool>(&self, state: &RoundState<'_, V>, misfits: &mut [V; BAND]) -> u64 {
        let tiles = self.tiles.as_slice();
        let best_offers = &self.best_offers[..self.tiles.len()];
        let step = self.step;
        let own = self.own;
        let mut edges = 0;
        for at in Bits(self.live) {
            let fits = best_offers[at].fits::<OVERFLOW>(state.cells(tiles[at], step), state.rules);
            misfits[at] = state.ranks[2 * tiles[at] + own].exists().without(fits);
            edges |= bit_if_any(misfits[at], at);
        }
        edges
    }

    /// Gives each live edge its best offer, in all lanes.
    #[inline(always)]
    pub(super) fn choose_alone<const OVERFLOW: bool>(&mut self, state: &mut RoundState<'_, V>) {
        let tiles = self.tiles.as_slice();
        let step = self.step;
        let own = self.own;
        let best_offers = &mut self.best_offers[..tiles.len()];
        let sides = &self.sides[..tiles.len()];
        for at in Bits(self.live) {
            let view = EdgeView { sides: &sides[at], cells: state.cells(tiles[at], step) };
            (state.ranks[2 * tiles[at] + own], best_offers[at]) = view.best::<OVERFLOW, false>(state.rules);
        }
    }

    /// Gives `edges` their best offer in the lanes that are `choosing`; with `CHECKED`, the best that still fits.
    #[inline(always)]
    pub(super) fn choose_together<const OVERFLOW: bool, const CHECKED: bool>(
        &mut self,
        state: &mut RoundState<'_, V>,
        mut edges: u64,
        choosing: &[V; BAND],
        merged: &mut MergedEdges<V>,
    ) {
        let tiles = self.tiles.as_slice();
        let step = self.step;
        let own = self.own;
        let best_offers = &mut self.best_offers[..tiles.len()];
        let sides = &self.sides[..tiles.len()];
        while edges != 0 {
            let (group, size) = take_group(&mut edges, choosing);
            let mut masks = [choosing[group[0]]; SHARING];
            let mut views = [EdgeView { sides: &sides[group[0]], cells: state.cells(tiles[group[0]], step) }; SHARING];
            if size > 1 {
                for member in 1..SHARING {
                    let at = group[member];
                    views[member] = EdgeView { sides: &sides[at], cells: state.cells(tiles[at], step) };
                    masks[member] = choosing[at];
                }
                views[0] = merged.merge(&views, &masks);
            }
            let (rank, best) = views[0].best::<OVERFLOW, CHECKED>(state.rules);
            for &at in &group[..size] {
                state.ranks[2 * tiles[at] + own].replace_where(choosing[at], &rank);
                best_offers[at].replace_where(choosing[at], &best);
            }
        }
    }

    /// Carries out each edge's offer in the lanes where it outranks its rivals, and closes the edge there.
    #[inline(always)]
    pub(super) fn swap<const OVERFLOW: bool>(&mut self, state: &mut RoundState<'_, V>, accepted_lanes: &mut [V; BAND]) {
        let tiles = self.tiles.as_slice();
        let step = self.step;
        let mut live = 0;
        let mut accepting = 0;
        let best_offers = &self.best_offers[..tiles.len()];
        let pairings = &mut self.pairings[..tiles.len()];
        // Shifted views of one length need one index and one bounds check for all seven edges.
        let ranks = Cell::from_mut(&mut *state.ranks).as_slice_of_cells();
        let length = ranks.len() - self.rivals[5];
        let own = &ranks[self.own..][..length];
        let mut rivals = [ranks; 6];
        for rival in 0..rivals.len() {
            rivals[rival] = &ranks[self.rivals[rival]..][..length];
        }
        for at in Bits(self.live) {
            let place = 2 * tiles[at];
            let rank = own[place].get();
            let mut accepted = rank.beats(&rivals[0][place].get(), false);
            for rival in 1..rivals.len() {
                accepted = accepted & rank.beats(&rivals[rival][place].get(), rival >= 3);
            }
            let (accepted, left) = (accepted & rank.exists(), rank.without(accepted, state.rules.zero));
            own[place].set(left);
            accepted_lanes[at] = accepted;
            accepting |= bit_if_any(accepted, at);
            live |= bit_if_any(left.exists(), at);
        }
        for at in Bits(accepting) {
            pairings[at].open = pairings[at].open.without(accepted_lanes[at]);
            best_offers[at].carry_out::<OVERFLOW>(
                accepted_lanes[at],
                &mut state.cells[tiles[at]..][..=step],
                state.rules,
            );
        }
        self.live = live;
    }
}

impl<V> RoundState<'_, V> {
    #[inline(always)]
    fn cells(&self, tile: usize, step: usize) -> [&CellSlots<V>; 2] {
        [&self.cells[tile], &self.cells[tile + step]]
    }
}

/// Removes from `edges` up to [`SHARING`] that choose in different lanes, and returns them and their number.
#[inline(always)]
fn take_group<V: Vector>(edges: &mut u64, choosing: &[V; BAND]) -> ([usize; SHARING], usize) {
    let mut group = [edges.trailing_zeros() as usize; SHARING];
    let mut size = 0;
    let mut taken = 0;
    for at in Bits(*edges) {
        let lanes = choosing[at].top_bits();
        if lanes & taken == 0 {
            group[size] = at;
            size += 1;
            taken |= lanes;
            *edges &= !(1 << at);
            if size == SHARING {
                break;
            }
        }
    }
    (group, size)
}

/// Returns a word with the bit at `position` set if any lane of the mask is.
#[inline(always)]
fn bit_if_any<V: Vector>(mask: V, position: usize) -> u64 {
    u64::from(mask.top_bits() != 0) << position
}
