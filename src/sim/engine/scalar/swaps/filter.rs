//! Finds the offers that exist in a round, with their ranks.
//!
//! An offer's amount is the lower of what its wanted resource allows and what its payment allows, and its rank is the sum of a part
//! for each, less the amount. So one vector works those out for all shared resources on both sides of an edge. Only for the edges
//! that have an offer do others then pair each payment with each want.

use wide::u8x16;

use super::edge::{OfferNumber, TradingEdge};
use super::list::OfferList;
use super::rank::RankLayout;
use super::slots::BoardSlots;
use crate::sim::engine::bits::Bits;
use crate::sim::engine::lanes::{Numbers, POSITIONS, QuadPair};
use crate::sim::model::SLOTS;

/// The edges that are looked at together, so that a set of them is a word.
const CHUNK: usize = 64;

/// A side's offers, a bit for each number, by the sets of the shared resources that it can pay with and that it can ask for.
static OFFERS: [u16; 256] = {
    const PAYS_FOR_ITSELF: u16 = 0x8421;
    let mut table = [0; 256];
    let mut sets = 0;
    while sets < 256 {
        let (payments, wants) = (sets >> 4, sets & 15);
        let rows = (payments | payments << 3 | payments << 6 | payments << 9) & 0x1111;
        table[sets as usize] = (rows * wants) & !PAYS_FOR_ITSELF;
        sets += 1;
    }
    table
};

/// For each side of an edge and each shared resource, what it allows and what it adds to a rank, as the want and as the payment.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct EdgeTerms {
    wanted: [[u32; SLOTS]; 2],
    paid: [[u32; SLOTS]; 2],
    want_ranks: [[u32; SLOTS]; 2],
    payment_ranks: [[u32; SLOTS]; 2],
}

/// What is known of each edge of a chunk.
pub(super) struct Filter {
    terms: [EdgeTerms; CHUNK],
    /// The shared resources that can be asked for, and those that can pay: four bits for each side.
    wants: [u8; CHUNK],
    payments: [u8; CHUNK],
}

impl Filter {
    pub(super) fn new() -> Self {
        Self { terms: [EdgeTerms::default(); CHUNK], wants: [0; CHUNK], payments: [0; CHUNK] }
    }

    /// Adds the offers on the `open` edges. In place of a rank that is not narrow, it gives the amount.
    #[inline(always)]
    pub(super) fn find<V: Numbers>(
        &mut self,
        edges: &[TradingEdge],
        open: &[u32],
        slots: &BoardSlots,
        offers: &mut OfferList,
    ) {
        for chunk in open.chunks(CHUNK) {
            self.weigh::<V::Pair>(edges, chunk, slots, slots.layout);
            let live = self.edges_with_offers() & u64::MAX >> (CHUNK - chunk.len());
            if slots.layout.is_narrow() {
                self.pair_up::<V, true>(chunk, live, offers);
            } else {
                self.pair_up::<V, false>(chunk, live, offers);
            }
        }
    }

    /// Works out the terms of a chunk of edges.
    #[inline(always)]
    fn weigh<P: QuadPair>(&mut self, edges: &[TradingEdge], chunk: &[u32], slots: &BoardSlots, layout: RankLayout) {
        let (cells, taking) = (slots.cells.as_slice(), &slots.taking[..slots.cells.len()]);
        let max_amount = P::splat(layout.max_amount);
        let (terms_mask, want_mask) = (P::splat(layout.terms_mask()), P::splat(!layout.terms_mask()));
        for at in 0..chunk.len().min(CHUNK) {
            let edge = &edges[chunk[at] as usize];
            let [first, second] = edge.cells();
            let taking = [&taking[first], &taking[second]];
            let (first, second) = (&cells[first], &cells[second]);
            let own = P::load(&edge.slots);
            let kind = edge.kind();

            let sent = own.pick([&first.spare, &second.spare]).min(max_amount);
            let asked = own.pick([&first.appetite, &second.appetite]).add(P::load(&kind.their_fees));
            let wanted = sent.exchange::<4>().min(asked);
            let paid = sent.min(own.pick([&first.room, &second.room]).exchange::<4>().add(P::load(&kind.own_fees)));
            let asker = own.pick([&first.asking, &second.asking]);
            let taker = own.pick(taking).exchange::<4>();

            let terms = &mut self.terms[at];
            wanted.store(terms.wanted.as_flattened_mut());
            paid.store(terms.paid.as_flattened_mut());
            asker.and(want_mask).store(terms.want_ranks.as_flattened_mut());
            asker.and(terms_mask).add(taker).store(terms.payment_ranks.as_flattened_mut());
            self.wants[at] = wanted.exceeds(P::load(&kind.too_little));
            self.payments[at] = paid.exceeds(P::load(&kind.too_little));
        }
    }

    /// The set of the edges on which some side has a want and a payment that are not the same resource.
    #[inline(always)]
    fn edges_with_offers(&self) -> u64 {
        let mut without_offers = 0;
        for first in (0..CHUNK).step_by(16) {
            let wants = u8x16::from_array(self.wants.as_chunks().0[first / 16]);
            let payments = u8x16::from_array(self.payments.as_chunks().0[first / 16]);
            let mut has_offer = u8x16::splat(0);
            for side in [u8x16::splat(0x0F), u8x16::splat(0xF0)] {
                let both = (wants | payments) & side;
                has_offer |= (wants & side).min(payments & side).min(both & (both - u8x16::splat(1)));
            }
            without_offers |= u64::from(has_offer.simd_eq(u8x16::splat(0)).to_bitmask()) << first;
        }
        !without_offers
    }

    /// Adds the offers of the `live` ones among a chunk's edges.
    #[inline(always)]
    fn pair_up<V: Numbers, const NARROW: bool>(&self, chunk: &[u32], live: u64, offers: &mut OfferList) {
        let mut list = offers.appender(chunk.len() * 2 * OfferNumber::PER_SIDE);
        for at in Bits(live) {
            let (terms, wants, payments) = (&self.terms[at], self.wants[at], self.payments[at]);
            let first_numbers = V::splat(OfferNumber::first(chunk[at]).0).add(V::load(&POSITIONS));
            for (side, sets) in [payments << 4 | wants & 15, payments & 0xF0 | wants >> 4].into_iter().enumerate() {
                for part in 0..OfferNumber::PER_SIDE / V::LANES {
                    let first = part * V::LANES;
                    let amounts = V::repeated(&terms.wanted[side]).min(V::spread(&terms.paid[side], first));
                    let parts = V::repeated(&terms.want_ranks[side]).add(V::spread(&terms.payment_ranks[side], first));
                    let numbers = first_numbers.add(V::splat((side * OfferNumber::PER_SIDE + first) as u32));
                    let lanes = u32::from(OFFERS[usize::from(sets)]) >> first & !(u32::MAX << V::LANES);
                    list.add_lanes(if NARROW { parts.sub(amounts) } else { amounts }, numbers, lanes);
                }
            }
        }
    }
}
