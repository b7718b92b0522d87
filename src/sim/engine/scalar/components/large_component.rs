//! Swap rounds for a component of any size. Only each edge's best offer takes part, until it no longer fits.

use std::ops::Range;

use bytemuck::cast;
use wide::{f32x4, u32x4};

use super::allowances::ComponentAllowances;
use super::meter::ComponentMeter;
use super::ranking::{NO_OFFER, OfferGroup, decode, lowest};
use super::split::Component;
use super::stock::Stock;
use crate::sim::engine::bytes::ByteRules;
use crate::sim::engine::run_log::RunLog;
use crate::sim::engine::scalar::offer_queue::{OfferQueue, RankKey, SwapRound};
use crate::sim::model::SLOTS;

/// A key is an offer's rank, with its edge put in before the offer's position.
impl RankKey for u64 {
    const NONE: Self = Self::MAX;

    fn edge(self) -> usize {
        (self >> 8) as u32 as usize
    }
}

/// Makes the queue's key from a rank and its edge, or `NONE` if the rank stands for no offer.
fn key(rank: u32, edge: usize) -> u64 {
    let key = u64::from(rank >> 8) << 40 | (edge as u64) << 8 | u64::from(rank as u8);
    std::hint::select_unpredictable(rank < NO_OFFER.to_bits(), key, u64::NONE)
}

/// Two cells that may swap, and their offers.
struct ComponentEdge {
    cells: [u32; 2],
    /// The edge's part of the component's offer groups. Their slots are numbered across just the two cells.
    groups: Range<u32>,
    /// The last tick in which the edge carried a swap.
    last_used: u32,
}

/// The edges and offers of a component that is too large for a `SmallComponent`.
#[derive(Default)]
pub(super) struct LargeComponent {
    edges: Vec<ComponentEdge>,
    offers: Vec<OfferGroup>,
    /// The ranks of each group of `offers` in this round.
    ranks: Vec<f32x4>,
    allowances: ComponentAllowances,
    queue: OfferQueue<u64>,
}

impl LargeComponent {
    pub(super) fn load(&mut self, component: &Component, rules: &ByteRules) {
        self.allowances.restart(component.members.len(), rules);
        self.edges.clear();
        self.offers.clear();
        self.queue.reset(component.members.len());
        for (cells, offers) in component.edges() {
            let start = self.offers.len() as u32;
            let local =
                |slot: u32| (slot % SLOTS as u32) as u8 + SLOTS as u8 * u8::from(slot / SLOTS as u32 == cells[1]);
            self.offers.extend(OfferGroup::list(offers, local));
            self.edges.push(ComponentEdge { cells, groups: start..self.offers.len() as u32, last_used: 0 });
            self.queue.add_edge(cells);
        }
        self.ranks.resize(self.offers.len(), f32x4::splat(NO_OFFER));
    }

    /// Runs a swap round, and returns the number of swaps.
    pub(super) fn round(
        &mut self,
        max_swap: u8,
        stock: &mut Stock,
        run_log: &mut RunLog,
        meter: Option<&mut ComponentMeter>,
    ) -> u64 {
        let Self { edges, offers, ranks, allowances, queue } = self;
        allowances.start_round(stock);
        let mut trading =
            ComponentRound { edges, offers, ranks, allowances, stock, run_log, meter, max_swap, swaps: 0 };
        queue.settle(&mut trading);
        trading.swaps
    }
}

/// One swap round of a large component, as the [`OfferQueue`] drives it.
struct ComponentRound<'a> {
    edges: &'a mut [ComponentEdge],
    offers: &'a [OfferGroup],
    ranks: &'a mut [f32x4],
    allowances: &'a mut ComponentAllowances,
    stock: &'a mut Stock,
    run_log: &'a mut RunLog,
    meter: Option<&'a mut ComponentMeter>,
    max_swap: u8,
    swaps: u64,
}

impl SwapRound for ComponentRound<'_> {
    type RankKey = u64;

    #[inline(always)]
    fn open(&mut self, at: usize) -> u64 {
        let edge = &self.edges[at];
        if edge.last_used == self.run_log.tick {
            return u64::NONE;
        }
        let allowances = self.allowances.of_cells(edge.cells);
        let mut best = f32x4::splat(NO_OFFER);
        for (group, ranks) in self.offers[edge.groups()].iter().zip(&mut self.ranks[edge.groups()]) {
            let (ranked, amounts) = group.rank(|slot| allowances[usize::from(slot % 8)], self.max_swap);
            *ranks = unless(amounts.simd_eq(u32x4::splat(0)), ranked);
            best = best.fast_min(*ranks);
        }
        let key = key(lowest(best), at);
        if let Some(meter) = &mut self.meter {
            meter.note_offer(at, key != u64::NONE);
        }
        key
    }

    #[inline(always)]
    fn turn(&mut self, best: u64) -> u64 {
        let edge = &mut self.edges[best.edge()];
        let (position, amount) = decode((best >> 32) as u32 & !0xFF | u32::from(best as u8));
        let offers = &self.offers[edge.groups()];
        let slots = offers[position / 4].slots[position % 4].map(usize::from);
        let slots = slots.map(|slot| edge.cells[slot / SLOTS % 2] as usize * SLOTS + slot % SLOTS);
        if amount <= self.allowances.most(slots) {
            self.allowances.use_up(slots, amount);
            self.stock.carry_out(slots, amount, self.run_log);
            edge.last_used = self.run_log.tick;
            self.swaps += 1;
            if let Some(meter) = &mut self.meter {
                meter.note_swap(best.edge(), amount);
            }
            return u64::NONE;
        }
        // Allowances only shrink, so an offer fits just where it would get the same rank again.
        let allowances = self.allowances.of_cells(edge.cells);
        let mut next = f32x4::splat(NO_OFFER);
        for (group, &ranks) in offers.iter().zip(&self.ranks[edge.groups()]) {
            let again: u32x4 = cast(group.rank(|slot| allowances[usize::from(slot % 8)], self.max_swap).0);
            next = next.fast_min(unless(!again.simd_eq(cast::<_, u32x4>(ranks)), ranks));
        }
        key(lowest(next), best.edge())
    }
}

impl ComponentEdge {
    fn groups(&self) -> Range<usize> {
        self.groups.start as usize..self.groups.end as usize
    }
}

/// Returns `ranks` with [`NO_OFFER`] wherever the mask is set.
fn unless(mask: u32x4, ranks: f32x4) -> f32x4 {
    ranks.fast_max(cast::<_, f32x4>(mask) & f32x4::splat(NO_OFFER))
}
