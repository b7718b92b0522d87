//! A swap round on the whole grid, without sorting.
//!
//! ```text
//! give each open edge its best offer
//! while some edge has one:
//!     for each band of edges that share no cell:
//!         where an edge's offer no longer fits: fall back to its best offer that does
//!         where it outranks the six edges that share a cell with it: carry it out, and close the edge
//! ```
//!
//! What fits only shrinks within a round, so a neighbour's stale rank is a safe bound, and each cell's swaps come in
//! rank order. That makes the result the same as going through all offers of the board in rank order.

use super::backend::Vector;
use super::band::{Band, RoundState, places_around};
use super::cell_slots::{LaneRules, LaneSlots};
use super::counter::Counter;
use super::merged_edges::MarkedLanes;
use super::offers::LaneRank;
use super::passes::BAND;
use super::screen::Screen;
use super::tile::TileState;
use crate::sim::engine::detail::CellCounts;
use crate::sim::model::SLOTS;

/// The grid's edges, split into bands, with the rank of each one's best offer.
pub(super) struct LaneSwapPhase<V> {
    width: usize,
    bands: Vec<Band<V>>,
    /// The edges' ranks: two for each tile, with a spare row above and below, so that an edge's rivals lie at fixed
    /// distances.
    ranks: Vec<LaneRank<V>>,
    /// In the order of `ranks`, not 0 where the edge has had an offer. It is empty unless offers are counted.
    has_offered: Vec<V>,
    /// Each tile's slots in the round.
    cells: Vec<LaneSlots<V>>,
    screen: Screen<V>,
    marked: MarkedLanes<V>,
}

impl<V: Vector> LaneSwapPhase<V> {
    pub(super) fn new(width: usize, height: usize, counts_offers: bool) -> Self {
        // A large grid goes strip by strip, so that a strip's four bands find its cells in the cache.
        let tiles = width * height;
        let strip = 2 * width * (BAND / width).max(1);
        let mut bands = Vec::new();
        for start in (0..tiles).step_by(strip) {
            for (leads_down, parity) in [(false, 0), (true, 0), (false, 1), (true, 1)] {
                let has_edge = |tile: &usize| {
                    let (along, length) = if leads_down { (tile / width, height) } else { (tile % width, width) };
                    along % 2 == parity && along + 1 < length
                };
                let first_tiles: Vec<_> = (start..tiles.min(start + strip)).filter(has_edge).collect();
                bands.extend(first_tiles.chunks(BAND).map(|tiles| Band::new(width, leads_down, tiles)));
            }
        }
        let places = 2 * width * (height + 2) + 4;
        Self {
            width,
            bands,
            ranks: vec![LaneRank::none(); places],
            has_offered: vec![V::splat(0); if counts_offers { places } else { 0 }],
            cells: vec![LaneSlots::empty(); tiles],
            screen: Screen::new(tiles),
            marked: MarkedLanes::blank(),
        }
    }

    /// Works out, from each tile's resources, which slots of neighbours have the same one.
    #[inline(always)]
    pub(super) fn match_slots(&mut self, tiles: &[TileState<V>]) {
        for band in &mut self.bands {
            band.match_slots(tiles);
        }
        self.screen.load(tiles);
    }

    /// Counts this tick's swaps.
    #[inline(always)]
    pub(super) fn count_swaps(&self) -> Counter<V> {
        let mut swaps = Counter::new();
        for (place, rank) in self.ranks.iter().enumerate() {
            swaps.add(place, V::splat(1) & rank.has_swapped());
        }
        swaps.carried()
    }

    /// Sums the amounts of this tick's swaps.
    #[inline(always)]
    pub(super) fn count_amounts(&self) -> Counter<V, 8> {
        let mut amounts = Counter::new();
        for band in &self.bands {
            band.count_amounts(&self.ranks, &mut amounts);
        }
        amounts
    }

    /// Adds this tick's swaps to the counts of their tiles.
    #[inline(always)]
    pub(super) fn count_by_tile(&self, counts: &mut [CellCounts<V>]) {
        for band in &self.bands {
            band.count_by_tile(&self.ranks, counts);
        }
    }

    /// Counts the edges that have had an offer since the last count.
    #[inline(always)]
    pub(super) fn count_offering_edges(&mut self) -> Counter<V> {
        let mut edges = Counter::new();
        for (place, has_offered) in self.has_offered.iter_mut().enumerate() {
            edges.add(place, std::mem::replace(has_offered, V::splat(0)).min(V::splat(1)));
        }
        edges.carried()
    }

    /// Returns masks of the lanes in which a tile has swapped in this tick: up, left, right and down.
    #[inline(always)]
    pub(super) fn swaps_around(&self, tile: usize) -> [V; 4] {
        let [up, left, right, down] = places_around(tile, self.width);
        let ranks = &self.ranks;
        [ranks[up].has_swapped(), ranks[left].has_swapped(), ranks[right].has_swapped(), ranks[down].has_swapped()]
    }

    /// Gets a tile ready for a round. Every tile must be, before the round is run.
    #[inline(always)]
    pub(super) fn start_round<const OVERFLOW: bool>(
        &mut self,
        is_first: bool,
        tile: usize,
        stock: &[V; SLOTS],
        rules: &LaneRules<V>,
    ) {
        let cell = &mut self.cells[tile];
        cell.start_round::<OVERFLOW>(stock, rules);
        if !is_first {
            self.screen.update::<OVERFLOW>(tile, &cell.left, rules);
        }
    }

    /// Brings a tile's stock up to date after a round, and returns how much each slot sent.
    #[inline(always)]
    pub(super) fn end_round<const OVERFLOW: bool>(
        &self,
        tile: usize,
        stock: &mut [V; SLOTS],
        rules: &LaneRules<V>,
    ) -> [V; SLOTS] {
        self.cells[tile].end_round::<OVERFLOW>(stock, rules)
    }

    /// Runs a round in the lanes that are `trading`, and returns whether it had a swap.
    #[inline(always)]
    pub(super) fn round<const OVERFLOW: bool>(&mut self, is_first: bool, trading: V, rules: &LaneRules<V>) -> bool {
        let state = &mut RoundState { ranks: &mut self.ranks, cells: &mut self.cells, rules, marked: &mut self.marked };
        for band in &mut self.bands {
            if is_first {
                band.choose_alone::<OVERFLOW>(state, trading);
            } else {
                band.screen(state, &self.screen, trading);
                band.choose_together::<OVERFLOW, false>(state, band.live);
            }
        }
        for (has_offered, rank) in self.has_offered.iter_mut().zip(&*state.ranks) {
            *has_offered = *has_offered | rank.wanted_priority;
        }
        let mut has_swapped = false;
        while self.bands.iter().any(|band| band.live != 0) {
            for band in &mut self.bands {
                if band.live == 0 {
                    continue;
                }
                if has_swapped {
                    let misfits = band.find_misfits::<OVERFLOW>(state);
                    band.choose_together::<OVERFLOW, true>(state, misfits);
                }
                has_swapped |= band.swap::<OVERFLOW>(state);
            }
        }
        has_swapped
    }
}
