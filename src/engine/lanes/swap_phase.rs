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
use super::band::{BAND, Band, RoundState};
use super::cell_slots::{CellSlots, LaneRules};
use super::counter::Counter;
use super::merged_edges::MergedEdges;
use super::offers::Rank;
use crate::model::SLOTS;

/// The grid's edges, split into bands, with the rank of each one's best offer.
pub(super) struct SwapPhase<V> {
    bands: Vec<Band<V>>,
    /// The edges' ranks: two for each tile, with a spare row above and below, so that an edge's rivals lie at fixed
    /// distances.
    ranks: Vec<Rank<V>>,
    /// For each edge of the band in hand, the lanes that one pass marks for the next.
    masks: [V; BAND],
    merged: MergedEdges<V>,
}

impl<V: Vector> SwapPhase<V> {
    pub(super) fn new(width: usize, height: usize) -> Self {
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
        Self {
            bands,
            ranks: vec![Rank::none(); 2 * width * (height + 2) + 4],
            masks: [V::splat(0); BAND],
            merged: MergedEdges::blank(),
        }
    }

    /// Works out, from each tile's resources, which slots of neighbours have the same one.
    #[inline(always)]
    pub(super) fn match_slots(&mut self, resources: &[[V; SLOTS]]) {
        for band in &mut self.bands {
            band.match_slots(resources);
        }
    }

    /// Starts a tick by opening every edge in the `running` lanes.
    #[inline(always)]
    pub(super) fn open(&mut self, running: V) {
        for band in &mut self.bands {
            for pairing in &mut band.pairings {
                pairing.open = running;
            }
        }
    }

    /// Counts this tick's swaps, as the edges that are closed. The counts only hold for lanes that are running.
    #[inline(always)]
    pub(super) fn count_swaps(&self) -> Counter<V> {
        let mut swaps = Counter::new();
        for band in &self.bands {
            for (edge, pairing) in band.pairings.iter().enumerate() {
                swaps.add(edge, V::splat(1).without(pairing.open));
            }
            swaps = swaps.carried();
        }
        swaps
    }

    /// Runs a round in the lanes that are `trading`, and returns whether any edge had an offer.
    #[inline(always)]
    pub(super) fn round<const OVERFLOW: bool>(
        &mut self,
        is_first: bool,
        cells: &mut [CellSlots<V>],
        trading: V,
        rules: &LaneRules<V>,
    ) -> bool {
        let state = &mut RoundState { ranks: &mut self.ranks, cells, rules };
        for band in &mut self.bands {
            band.find_offers::<OVERFLOW>(state, trading, &mut self.masks);
            // After the first round, an edge has offers in few lanes.
            if is_first {
                band.choose_alone::<OVERFLOW>(state);
            } else {
                band.choose_together::<OVERFLOW, false>(state, band.live, &self.masks, &mut self.merged);
            }
        }
        let mut has_begun = false;
        while self.bands.iter().any(|band| band.live != 0) {
            for band in &mut self.bands {
                if band.live == 0 {
                    continue;
                }
                if std::mem::replace(&mut has_begun, true) {
                    let edges = band.find_misfits::<OVERFLOW>(state, &mut self.masks);
                    band.choose_together::<OVERFLOW, true>(state, edges, &self.masks, &mut self.merged);
                }
                band.swap::<OVERFLOW>(state, &mut self.masks);
            }
        }
        has_begun
    }
}
