//! The passes of a swap round over one band of edges. Each is a function of its own, and has the registers to itself.

use std::cell::Cell;

use super::backend::Vector;
use super::cell_slots::{LaneRules, LaneSlots};
use super::choice::{CellView, EdgeView};
use super::counter::Counter;
use super::merged_edges::MarkedLanes;
use super::offers::{BestOffer, LaneRank};
use super::pass;
use super::passes::{BAND, is_absent};
use super::screen::Screen;
use super::tile::TileState;
use crate::sim::engine::bits::Bits;
use crate::sim::engine::detail::CellCounts;
use crate::sim::model::SLOTS;

/// A set of edges that share no cell. They all lead one way, right or down, from every other column or row.
pub(super) struct Band<V> {
    /// The distance in tiles from an edge's first tile to its second.
    step: usize,
    /// The offsets into the ranks, from twice an edge's first tile, of its own rank and of those of its six rivals, the
    /// edges that share a cell with it: the three before it in edge order, then the three after it.
    own: usize,
    rivals: [usize; 6],
    /// How many edges there are. The arrays below are by edge, and of a fixed size, which spares their bounds checks.
    edges: usize,
    /// Each edge's first tile.
    tiles: [u16; BAND],
    best_offers: [BestOffer<V>; BAND],
    pairings: [Pairing<V>; BAND],
    /// The edges that may have an offer in some lane.
    pub live: u64,
}

/// What the two cells of an edge have in common. See [`EdgeView`] for the fields.
#[derive(Clone, Copy)]
struct Pairing<V> {
    partners: V,
    matched: V,
}

/// The state of a swap round that all bands work on.
pub(super) struct RoundState<'a, V> {
    pub ranks: &'a mut [LaneRank<V>],
    pub cells: &'a mut [LaneSlots<V>],
    pub rules: &'a LaneRules<V>,
    pub marked: &'a mut MarkedLanes<V>,
}

/// Returns the places among the ranks of a tile's edges: up, left, right and down.
#[inline(always)]
pub(super) fn places_around(tile: usize, width: usize) -> [usize; 4] {
    [2 * tile + 1, 2 * (tile + width - 1), 2 * (tile + width), 2 * (tile + width) + 1]
}

impl<V: Vector> Band<V> {
    pub(super) fn new(width: usize, leads_down: bool, tiles: &[usize]) -> Self {
        debug_assert!(tiles.len() <= BAND && tiles.iter().all(|&tile| u16::try_from(tile).is_ok()));
        let step = if leads_down { width } else { 1 };
        let [up, left, right, down] = places_around(0, width);
        let [far_up, far_left, far_right, far_down] = places_around(step, width);
        let (own, rivals) = if leads_down {
            (down, [up, left, right, far_left, far_right, far_down])
        } else {
            (right, [up, left, far_up, down, far_right, far_down])
        };
        let zero = V::splat(0);
        Self {
            step,
            own,
            rivals,
            edges: tiles.len(),
            tiles: std::array::from_fn(|edge| tiles.get(edge).map_or(0, |&tile| tile as u16)),
            best_offers: [BestOffer::none(); BAND],
            pairings: [Pairing { partners: zero, matched: zero }; BAND],
            live: 0,
        }
    }

    #[inline(always)]
    fn tile(&self, edge: usize) -> usize {
        self.tiles[edge].into()
    }

    #[inline(always)]
    fn all_edges(&self) -> std::ops::Range<usize> {
        0..self.edges.min(BAND)
    }

    /// Works out which slots of neighbours have the same resource.
    #[inline(always)]
    pub(super) fn match_slots(&mut self, tiles: &[TileState<V>]) {
        for edge in self.all_edges() {
            let first = &tiles[self.tile(edge)].resources;
            let second = &tiles[self.tile(edge) + self.step].resources;
            let [mut partners, mut matched] = [V::splat(0); 2];
            for own in 0..SLOTS {
                let absent = is_absent(first[own]);
                for theirs in 0..SLOTS {
                    let same = first[own].equals(second[theirs]).without(absent);
                    partners = partners | (same & V::splat((theirs << (6 - 2 * own)) as u8));
                    matched = matched | (same & V::splat(1 << own));
                }
            }
            let has_two = matched & matched.wrapping_sub(V::splat(1));
            self.pairings[edge].partners = partners;
            self.pairings[edge].matched = matched.only_if(has_two);
        }
    }

    /// Adds the amounts of this tick's swaps to `amounts`, and carries it.
    #[inline(always)]
    pub(super) fn count_amounts(&self, ranks: &[LaneRank<V>], amounts: &mut Counter<V, 8>) {
        for edge in self.all_edges() {
            amounts.add(edge, self.best_offers[edge].amount() & ranks[2 * self.tile(edge) + self.own].has_swapped());
        }
        *amounts = amounts.carried();
    }

    /// Adds this tick's swaps to the counts of their tiles.
    #[inline(always)]
    pub(super) fn count_by_tile(&self, ranks: &[LaneRank<V>], counts: &mut [CellCounts<V>]) {
        for edge in self.all_edges() {
            let tile = self.tile(edge);
            let swapped = ranks[2 * tile + self.own].has_swapped();
            let first_asked = swapped & V::splat(0).exceeds(self.best_offers[edge].asked);
            for (tile, asked) in [(tile, first_asked), (tile + self.step, swapped.without(first_asked))] {
                counts[tile].swaps = counts[tile].swaps.wrapping_sub(swapped);
                counts[tile].swaps_asked = counts[tile].swaps_asked.wrapping_sub(asked);
            }
        }
    }

    /// Starts a tick by giving each edge its best offer, in all lanes that are `running`.
    #[inline(never)]
    pub(super) fn choose_alone<const OVERFLOW: bool>(&mut self, state: &mut RoundState<'_, V>, running: V) {
        debug_assert!(running.is_mask());
        pass!({
            let mut live = 0;
            for edge in self.all_edges() {
                let tile = self.tile(edge);
                let Pairing { partners, matched } = self.pairings[edge];
                let matched = matched & running;
                if matched.exceeds(V::splat(0)).top_bits() == 0 {
                    state.ranks[2 * tile + self.own] = LaneRank::none();
                    continue;
                }
                let cells = [CellView::of(&state.cells[tile]), CellView::of(&state.cells[tile + self.step])];
                let (rank, best) = EdgeView { partners, matched, cells }.best::<OVERFLOW, false>(state.rules);
                state.ranks[2 * tile + self.own] = rank;
                self.best_offers[edge] = best;
                live |= u64::from(rank.exists().top_bits() != 0) << edge;
            }
            self.live = live;
        });
    }

    /// Marks the lanes in which each edge may have an offer, among those that are `trading`, and makes such edges live.
    #[inline(never)]
    pub(super) fn screen(&mut self, state: &mut RoundState<'_, V>, screen: &Screen<V>, trading: V) {
        pass!({
            let RoundState { ranks, marked, .. } = state;
            let mut live = 0;
            for edge in self.all_edges() {
                let tile = self.tile(edge);
                let matched = self.pairings[edge].matched.without(ranks[2 * tile + self.own].has_swapped()) & trading;
                live |= marked.mark(edge, screen.may_trade(tile, tile + self.step).min(matched).exceeds(V::splat(0)));
            }
            self.live = live;
        });
    }

    /// Marks the lanes in which each edge's offer no longer fits, and returns the edges that have such a lane.
    #[inline(never)]
    pub(super) fn find_misfits<const OVERFLOW: bool>(&self, state: &mut RoundState<'_, V>) -> u64 {
        pass!({
            let RoundState { ranks, cells, rules, marked } = state;
            let (own, first, second) = (&ranks[self.own..], &cells[..cells.len() - self.step], &cells[self.step..]);
            let mut edges = 0;
            // Backwards, it starts with the cells that the last band's swaps have left in the cache.
            for edge in Bits(self.live).rev() {
                let tile = self.tile(edge);
                let misfits = self.best_offers[edge].misfits::<OVERFLOW>([&first[tile], &second[tile]], rules);
                edges |= marked.mark(edge, own[2 * tile].exists() & misfits);
            }
            edges
        })
    }

    /// Gives `edges` their best offer in their marked lanes; with `CHECKED`, the best that still fits.
    ///
    /// A choice costs the same for one lane as for all. So it takes edges whose marked lanes do not overlap, blends their cells into
    /// one view, chooses once, and hands each edge its own lanes of the result.
    #[inline(never)]
    pub(super) fn choose_together<const OVERFLOW: bool, const CHECKED: bool>(
        &mut self,
        state: &mut RoundState<'_, V>,
        mut edges: u64,
    ) {
        pass!({
            let RoundState { ranks, cells, rules, marked } = state;
            let own = &mut ranks[self.own..];
            while edges != 0 {
                let group = marked.disjoint_group(edges);
                edges &= !group;
                let (rank, best) = self.merged(group, cells, marked).best::<OVERFLOW, CHECKED>(rules);
                for edge in Bits(group) {
                    own[2 * self.tile(edge)].replace_where(marked.mask(edge), &rank);
                    self.best_offers[edge].replace_where(marked.mask(edge), &best);
                }
            }
        });
    }

    /// Returns one view that shows each edge of `group` in its marked lanes.
    #[inline(always)]
    fn merged(&self, group: u64, cells: &[LaneSlots<V>], marked: &MarkedLanes<V>) -> EdgeView<V> {
        debug_assert!(group != 0);
        let leader = group.trailing_zeros() as usize % BAND;
        let others = group & (group - 1);
        let Pairing { mut partners, mut matched } = self.pairings[leader];
        let mut first = CellView::of(&cells[self.tile(leader)]);
        for edge in Bits(others) {
            first.replace_where(marked.mask(edge), &cells[self.tile(edge)]);
            partners = marked.mask(edge).select(self.pairings[edge].partners, partners);
            matched = marked.mask(edge).select(self.pairings[edge].matched, matched);
        }
        let cells = &cells[self.step..];
        let mut second = CellView::of(&cells[self.tile(leader)]);
        for edge in Bits(others) {
            second.replace_where(marked.mask(edge), &cells[self.tile(edge)]);
        }
        EdgeView { partners, matched, cells: [first, second] }
    }

    /// Carries out each edge's offer in the lanes where it outranks its rivals. Returns whether there was any.
    ///
    /// Only a swap of one of its two cells can spoil an offer. So one that beats the offers on all six other edges of those cells
    /// would be reached unspoilt in a sorted list too. Equal ranks go to the earlier edge, as in the game. The edges of a band
    /// share no cell, so their swaps cannot disturb each other, and are all made after the comparisons.
    #[inline(never)]
    pub(super) fn swap<const OVERFLOW: bool>(&mut self, state: &mut RoundState<'_, V>) -> bool {
        pass!({
            // Shifted views of one length need one index and one bounds check for all seven edges.
            let ranks = Cell::from_mut(&mut *state.ranks).as_slice_of_cells();
            let (cells, marked, step) = (&mut *state.cells, &mut *state.marked, self.step);
            let length = ranks.len() - self.rivals[5];
            let own = &ranks[self.own..][..length];
            let mut rivals = [ranks; 6];
            for rival in 0..rivals.len() {
                rivals[rival] = &ranks[self.rivals[rival]..][..length];
            }
            let mut live = 0;
            let mut accepting = 0;
            for edge in Bits(self.live) {
                let place = 2 * self.tile(edge);
                let mut rank = own[place].get();
                let mut wins = rank.exists();
                for rival in 0..rivals.len() {
                    wins = wins & rank.beats(&rivals[rival][place].get(), rival >= 3);
                }
                let accepted = V::splat(0).exceeds(wins);
                rank.mark_swapped(accepted);
                own[place].set(rank);
                live |= u64::from(rank.exists().top_bits() != 0) << edge;
                accepting |= marked.mark(edge, accepted);
            }
            // In a loop of its own, this does not have to wait for the long chain of comparisons.
            for edge in Bits(accepting) {
                self.best_offers[edge].carry_out::<OVERFLOW>(marked.mask(edge), &mut cells[self.tile(edge)..][..=step]);
            }
            self.live = live;
            accepting != 0
        })
    }
}
