//! Swap rounds for a component of any size. Only each edge's best offer takes part, until it no longer fits.

use std::ops::Range;

use bytemuck::cast;
use wide::{f32x4, u32x4};

use super::components::Component;
use super::ranking::{Four, NO_OFFER, decode, lowest};
use super::round::{Entry, Round};
use super::stock::Stock;
use crate::engine::ledger::Ledger;
use crate::engine::scalar::ladder::{Contest, Key, Ladder};
use crate::scenario::SLOTS;

/// A rank, with its edge put in before the offer's position.
impl Key for u64 {
    const NONE: Self = Self::MAX;

    fn edge(self) -> usize {
        (self >> 8) as u32 as usize
    }
}

fn key(rank: u32, edge: usize) -> u64 {
    let key = u64::from(rank >> 8) << 40 | (edge as u64) << 8 | u64::from(rank as u8);
    std::hint::select_unpredictable(rank < NO_OFFER.to_bits(), key, u64::NONE)
}

struct Edge {
    cells: [u32; 2],
    /// Their slots are numbered across just the two cells.
    fours: Range<u32>,
    last_used: u32,
}

#[derive(Default)]
pub(super) struct Many {
    edges: Vec<Edge>,
    offers: Vec<Four>,
    /// For each of `offers`, in this round.
    ranks: Vec<f32x4>,
    ladder: Ladder<u64>,
}

impl Many {
    pub(super) fn load(&mut self, component: &Component) {
        self.edges.clear();
        self.offers.clear();
        self.ladder.reset(component.members.len());
        for offers in component.offers.chunk_by(|a, b| a.edge == b.edge) {
            let (cells, start) =
                ([offers[0].wants, offers[0].gives].map(|slot| slot / SLOTS as u32), self.offers.len() as u32);
            let local =
                |slot: u32| (slot % SLOTS as u32) as u8 + SLOTS as u8 * u8::from(slot / SLOTS as u32 == cells[1]);
            self.offers.extend(Four::list(offers, local));
            self.edges.push(Edge { cells, fours: start..self.offers.len() as u32, last_used: 0 });
            self.ladder.add_edge(cells);
        }
        self.ranks.resize(self.offers.len(), f32x4::splat(NO_OFFER));
    }

    /// Returns the number of swaps.
    pub(super) fn round(&mut self, max_swap: u8, stock: &mut Stock, ledger: &mut Ledger) -> u64 {
        let Self { edges, offers, ranks, ladder } = self;
        let mut trading = Trading { edges, offers, ranks, round: stock.start_round(None), ledger, max_swap, swaps: 0 };
        ladder.settle(&mut trading);
        trading.swaps
    }
}

struct Trading<'a> {
    edges: &'a mut [Edge],
    offers: &'a [Four],
    ranks: &'a mut [f32x4],
    round: Round<'a>,
    ledger: &'a mut Ledger,
    max_swap: u8,
    swaps: u64,
}

impl Contest for Trading<'_> {
    type Key = u64;

    #[inline(always)]
    fn open(&mut self, at: usize) -> u64 {
        let edge = &self.edges[at];
        if edge.last_used == self.ledger.tick {
            return u64::NONE;
        }
        let (entries, mut best) = (edge.entries(&self.round), f32x4::splat(NO_OFFER));
        for (four, ranks) in self.offers[edge.fours()].iter().zip(&mut self.ranks[edge.fours()]) {
            let (ranked, amounts) = four.rank(|slot| entries[usize::from(slot % 8)], self.max_swap);
            *ranks = unless(amounts.simd_eq(u32x4::splat(0)), ranked);
            best = best.fast_min(*ranks);
        }
        key(lowest(best), at)
    }

    #[inline(always)]
    fn turn(&mut self, best: u64) -> u64 {
        let (edge, (position, amount)) =
            (&mut self.edges[best.edge()], decode((best >> 32) as u32 & !0xFF | u32::from(best as u8)));
        let offers = &self.offers[edge.fours()];
        let slots = offers[position / 4].slots[position % 4].map(usize::from);
        let slots = slots.map(|slot| edge.cells[slot / SLOTS % 2] as usize * SLOTS + slot % SLOTS);
        if amount <= self.round.most(slots) {
            self.round.carry_out(slots, amount, self.ledger.tick, &mut self.ledger.cells);
            (edge.last_used, self.swaps) = (self.ledger.tick, self.swaps + 1);
            return u64::NONE;
        }
        // Allowances only shrink, so an offer fits just where it would get the same rank again.
        let (entries, mut next) = (edge.entries(&self.round), f32x4::splat(NO_OFFER));
        for (four, &ranks) in offers.iter().zip(&self.ranks[edge.fours()]) {
            let again: u32x4 = cast(four.rank(|slot| entries[usize::from(slot % 8)], self.max_swap).0);
            next = next.fast_min(unless(!again.simd_eq(cast::<_, u32x4>(ranks)), ranks));
        }
        key(lowest(next), best.edge())
    }
}

impl Edge {
    fn fours(&self) -> Range<usize> {
        self.fours.start as usize..self.fours.end as usize
    }

    fn entries(&self, round: &Round<'_>) -> [Entry; 2 * SLOTS] {
        cast(self.cells.map(|cell| round.entries.as_chunks::<SLOTS>().0[cell as usize]))
    }
}

fn unless(mask: u32x4, ranks: f32x4) -> f32x4 {
    ranks.fast_max(cast::<_, f32x4>(mask) & f32x4::splat(NO_OFFER))
}
