//! Swap rounds for a component with few offers. They are ranked four at a time, every index is a byte, and nothing is
//! sorted: the best offer left is found anew after each swap, which takes no branch that is hard to predict.

use wide::{f32x4, u32x4};

use super::components::Component;
use super::meter::Meter;
use super::ranking::{NO_OFFER, OfferGroup, decode, lowest};
use super::round::{BYTE_INDEXED, Round};
use super::stock::Stock;
use crate::engine::run_log::RunLog;
use crate::model::SLOTS;

/// A set of offers, with a bit for each.
type Set = u128;
const MOST_OFFERS: usize = Set::BITS as usize;

/// For each subset of four offers, lower bounds that lift the ranks of those outside it to [`NO_OFFER`].
const LOWER_BOUNDS: [f32x4; 16] = {
    let mut bounds = [[0.0; 4]; 16];
    let mut at = 0;
    while at < 64 {
        bounds[at / 4][at % 4] = if (at / 4) >> (at % 4) & 1 == 1 { 0.0 } else { NO_OFFER };
        at += 1;
    }
    bytemuck::must_cast(bounds)
};

/// The offers of a component that has at most [`MOST_OFFERS`], in arrays of fixed size.
pub(super) struct SmallComponent {
    offers: [OfferGroup; MOST_OFFERS / 4],
    ranks: [f32x4; MOST_OFFERS / 4],
    /// How many entries of `offers` and `ranks` are in use.
    groups: usize,
    /// For each offer, the offers on its edge.
    same_edge: [Set; MOST_OFFERS],
    /// For each offer, its edge.
    edges: [u8; MOST_OFFERS],
    /// For each slot, the offers in which it sends.
    senders: [Set; BYTE_INDEXED],
    /// The offers on edges that are still unused in this tick.
    open: Set,
}

impl Default for SmallComponent {
    fn default() -> Self {
        Self {
            offers: Default::default(),
            ranks: Default::default(),
            groups: 0,
            same_edge: [0; MOST_OFFERS],
            edges: [0; MOST_OFFERS],
            senders: [0; BYTE_INDEXED],
            open: 0,
        }
    }
}

impl SmallComponent {
    /// Takes in a component, unless it is too large. Returns whether it did.
    pub(super) fn load(&mut self, component: &Component) -> bool {
        let slots = component.members.len() * SLOTS;
        if component.offers.len() > MOST_OFFERS || slots > BYTE_INDEXED {
            return false;
        }
        self.groups = component.offers.len().div_ceil(4);
        self.offers
            .iter_mut()
            .zip(OfferGroup::list(&component.offers, |slot| slot as u8))
            .for_each(|(place, group)| *place = group);
        self.senders[..slots].fill(0);
        self.edges.fill(0);
        for (position, offer) in component.offers.iter().enumerate() {
            self.edges[position] = offer.edge as u8;
            self.senders[offer.pays as usize] |= 1 << position;
            self.senders[offer.gives as usize] |= 1 << position;
        }
        let mut start = 0;
        for edge in component.offers.chunk_by(|a, b| a.edge == b.edge) {
            self.same_edge[start..][..edge.len()].fill(((1 << edge.len()) - 1) << start);
            start += edge.len();
        }
        true
    }

    pub(super) fn start_tick(&mut self) {
        self.open = Set::MAX;
    }

    /// Runs a swap round, and returns the number of swaps.
    #[inline]
    pub(super) fn round(
        &mut self,
        max_swap: u8,
        stock: &mut Stock,
        run_log: &mut RunLog,
        mut meter: Option<&mut Meter>,
    ) -> u64 {
        let mut round = stock.start_round(Some(BYTE_INDEXED));
        let tick = run_log.tick;
        let logs = run_log.cells.as_mut_slice();
        let mut left = self.rank(&round, max_swap) & self.open;
        if let Some(meter) = &mut meter {
            (0..4 * self.groups).for_each(|at| meter.note_offer(self.edges[at].into(), left >> at & 1 == 1));
        }
        let mut swaps = 0;
        while left != 0 {
            let (position, amount) = decode(self.best_of(left));
            let position = position % MOST_OFFERS;
            let slots @ [_, pays, gives, _] = self.offers[position / 4].slots[position % 4].map(usize::from);
            if amount > round.most(slots) {
                left &= !(1 << position);
                continue;
            }
            round.carry_out(slots, amount, tick, logs);
            meter.iter_mut().for_each(|meter| meter.note_swap(self.edges[position].into(), amount));
            self.open &= !self.same_edge[position];
            // Most offers that no longer fit would send from a slot that has just run out.
            let run_out =
                |slot: usize| std::hint::select_unpredictable(round.allowances[slot].spare == 0, self.senders[slot], 0);
            left &= self.open & !run_out(pays) & !run_out(gives);
            swaps += 1;
        }
        swaps
    }

    /// Ranks all offers for the round, and returns those that exist.
    #[inline(always)]
    fn rank(&mut self, round: &Round<'_>, max_swap: u8) -> Set {
        let mut existing = 0;
        for (group, ranks) in self.offers.iter().zip(&mut self.ranks[..self.groups]).rev() {
            let amounts;
            (*ranks, amounts) = group.rank(|slot| round.allowances[usize::from(slot)], max_swap);
            existing = existing << 4 | Set::from(amounts.simd_eq(u32x4::splat(0)).to_bitmask() ^ 15);
        }
        existing
    }

    /// The lowest rank in a set of offers.
    #[inline(always)]
    fn best_of(&self, offers: Set) -> u32 {
        let mut halves = [LOWER_BOUNDS[0]; 2];
        for ([low, high], eight) in self.ranks.as_chunks().0[..self.groups.div_ceil(2)].iter().zip(offers.to_le_bytes())
        {
            halves[0] = halves[0].fast_min(low.fast_max(LOWER_BOUNDS[usize::from(eight & 15)]));
            halves[1] = halves[1].fast_min(high.fast_max(LOWER_BOUNDS[usize::from(eight >> 4)]));
        }
        lowest(halves[0].fast_min(halves[1]))
    }
}
