//! An offer whose turn is next, with its slots looked up. A pass of its own does that, so that the look-ups overlap.

use super::edge::{OfferNumber, PLACE_MASK, PLACES_PER_CELL, TradingEdge};
use crate::sim::engine::lanes::QuadPair;
use crate::sim::model::SLOTS;

/// The asker's half comes first. Each slot stands as its place, and each fee as the top bit.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
pub(super) struct Turn {
    pub wants: u32,
    pub pays: u32,
    askers_fee: u32,
    /// The low bits, if it is wide.
    pub rank: u32,
    pub gives: u32,
    pub takes: u32,
    givers_fee: u32,
    number: u32,
}

/// By an offer's number within its side, the shared resource from which each field of its turn is read.
static RESOURCES: [[u32; 8]; OfferNumber::PER_SIDE] = {
    let mut table = [[0; 8]; OfferNumber::PER_SIDE];
    let mut number = 0;
    while number < table.len() {
        let (payment, want) = ((number / SLOTS) as u32, (number % SLOTS) as u32);
        table[number] = [want, payment, 0, 0, want, payment, 0, 0];
        number += 1;
    }
    table
};

impl Turn {
    #[inline(always)]
    pub(super) fn set<P: QuadPair>(&mut self, rank: u32, number: OfferNumber, edges: &[TradingEdge]) {
        const FIELDS: [u32; 8] = [PLACE_MASK, PLACE_MASK, 1 << 31, 0, PLACE_MASK, PLACE_MASK, 1 << 31, 0];
        let sides = edges[number.edge()].slots.as_chunks::<SLOTS>().0;
        let asker = number.0 as usize / OfferNumber::PER_SIDE % 2;
        let words =
            P::load(&RESOURCES[number.0 as usize % OfferNumber::PER_SIDE]).pick([&sides[asker], &sides[1 - asker]]);
        words.and(P::load(&FIELDS)).store(bytemuck::cast_mut::<_, [u32; 8]>(self));
        self.rank = rank;
        self.number = number.0;
    }

    #[inline(always)]
    pub(super) fn number(&self) -> OfferNumber {
        OfferNumber(self.number)
    }

    /// The numbers across the board, [`SLOTS`] to a cell, of the slots that want, pay, give and take.
    #[inline(always)]
    pub(super) fn slots(&self) -> [usize; 4] {
        let [asker, giver] =
            [self.wants as usize / PLACES_PER_CELL * SLOTS, self.gives as usize / PLACES_PER_CELL * SLOTS];
        let position = |place: u32| place as usize % SLOTS;
        [
            asker + position(self.wants),
            asker + position(self.pays),
            giver + position(self.gives),
            giver + position(self.takes),
        ]
    }

    /// What is left of an amount after the asker's fee, and after the giver's.
    #[inline(always)]
    pub(super) fn arriving(&self, amount: u32) -> [u32; 2] {
        [amount - (self.askers_fee >> 31), amount - (self.givers_fee >> 31)]
    }
}
