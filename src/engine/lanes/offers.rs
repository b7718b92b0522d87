//! One edge's offers, in every lane at once: which exist, and which is best.
//!
//! Throughout, a greater byte is better and 0 is "none", so that `&` removes a candidate and `max` picks one.

use super::backend::Vector;
use super::cell_slots::{CellSlots, LaneRules, SLOT_TAGS, pick, unpack};
use crate::model::SLOTS;

/// The nine offers that a cell can make to a neighbour, as (wanted slot, paying slot, code). Among offers with the same
/// kind of payment, a higher code wins rank rules 9 and 10.
const OFFERS: [(usize, usize, u8); 9] =
    [(1, 0, 3), (2, 0, 2), (3, 0, 1), (2, 1, 6), (3, 1, 5), (1, 2, 4), (3, 2, 3), (1, 3, 2), (2, 3, 1)];

/// A loop over [`OFFERS`], written out, as the compiler leaves one of this size rolled up.
macro_rules! for_each_offer {
    (|$offer:ident| $body:block) => { for_each_offer!($offer $body 0 1 2 3 4 5 6 7 8) };
    ($offer:ident $body:block $($position:literal)*) => { $({ let $offer: usize = $position; $body })* };
}

/// Two tables that turn an offer's code, plus 8 if the product pays, into the tags of its wanted and its paying slot.
const DECODED: [[u8; 16]; 2] = {
    let mut tables = [[0; 16]; 2];
    let mut offer = 0;
    while offer < OFFERS.len() {
        let (wanted, paying, code) = OFFERS[offer];
        let index = code as usize + if paying == 0 { 8 } else { 0 };
        tables[0][index] = SLOT_TAGS[wanted];
        tables[1][index] = SLOT_TAGS[paying];
        offer += 1;
    }
    tables
};

/// An edge as one of its two cells, the asker, sees it.
#[derive(Clone, Copy)]
pub(super) struct Side<V> {
    /// For each of the asker's slots, the tag of the giver's slot for the same resource, packed.
    pub partners: V,
    /// Eight times the most that each need could ask for, and that each slot could pay, as the round started.
    pub wanted: [V; SLOTS - 1],
    pub payable: [V; SLOTS],
}

/// An offer's rank by rules 1 to 6, as three signed bytes that compare in turn.
#[derive(Clone, Copy)]
pub(super) struct Rank<V> {
    /// The priority of the slot that wants (rule 1), or 0 where there is no offer.
    pub wanted_priority: V,
    /// The priority of the slot that takes the payment (rules 2 to 4).
    taker_priority: V,
    /// Whether the product pays, and the amount (rules 5 and 6).
    terms: V,
}

/// An edge's best offer.
#[derive(Clone, Copy)]
pub(super) struct BestOffer<V> {
    /// Packed tags: the slots in which the first cell sends and receives, then those of the second.
    slots: V,
    /// The amount, with the top bit set if the second cell asks.
    amount: V,
}

/// All that is needed to choose an edge's best offer: its two sides and its two cells.
#[derive(Clone, Copy)]
pub(super) struct EdgeView<'a, V> {
    pub sides: &'a [Side<V>; 2],
    pub cells: [&'a CellSlots<V>; 2],
}

impl<V: Vector> Rank<V> {
    pub(super) fn none() -> Self {
        Self { wanted_priority: V::splat(0), taker_priority: V::splat(0), terms: V::splat(0) }
    }

    #[inline(always)]
    pub(super) fn replace_where(&mut self, mask: V, new: &Self) {
        self.wanted_priority = mask.select(new.wanted_priority, self.wanted_priority);
        self.taker_priority = mask.select(new.taker_priority, self.taker_priority);
        self.terms = mask.select(new.terms, self.terms);
    }

    /// Returns this rank with no offer in the lanes of `mask`.
    #[inline(always)]
    pub(super) fn without(self, mask: V, zero: V) -> Self {
        Self { wanted_priority: mask.select(zero, self.wanted_priority), ..self }
    }

    /// Returns a mask of the lanes that have an offer.
    #[inline(always)]
    pub(super) fn exists(&self) -> V {
        self.wanted_priority.exceeds(V::splat(0))
    }

    /// Returns a mask of the lanes in which this rank is the better one. With `wins_ties`, an equal rank is beaten too.
    #[inline(always)]
    pub(super) fn beats(&self, other: &Self, wins_ties: bool) -> V {
        // Subtracting a mask adds 1, which turns "greater" into "at least" for the next byte up.
        let by_terms = self.terms.wrapping_add(V::splat(wins_ties.into())).exceeds(other.terms);
        let by_taker = self.taker_priority.wrapping_sub(by_terms).exceeds(other.taker_priority);
        self.wanted_priority.wrapping_sub(by_taker).exceeds(other.wanted_priority)
    }
}

impl<V: Vector> BestOffer<V> {
    pub(super) fn none() -> Self {
        Self { slots: V::splat(0), amount: V::splat(0) }
    }

    #[inline(always)]
    pub(super) fn replace_where(&mut self, mask: V, new: &Self) {
        self.slots = mask.select(new.slots, self.slots);
        self.amount = mask.select(new.amount, self.amount);
    }

    /// Returns a mask of the lanes in which the four slots still allow the offer.
    #[inline(always)]
    pub(super) fn fits<const OVERFLOW: bool>(&self, cells: [&CellSlots<V>; 2], rules: &LaneRules<V>) -> V {
        let tags = unpack(self.slots);
        let spare = pick(tags[0], cells[0].spare).min(pick(tags[2], cells[1].spare));
        let first = cells[0].space_of(tags[1]);
        let second = cells[1].space_of(tags[3]);
        let askers = self.amount.select(second, first);
        let space = if OVERFLOW { askers } else { askers.saturating_sub(rules.unwanted).min(first.min(second)) };
        (self.amount & V::splat(0x7F)).saturating_sub(spare.min(space)).equals(V::splat(0))
    }

    /// Makes the swap in the `accepted` lanes. `cells` runs from the edge's first cell to its second.
    #[inline(always)]
    pub(super) fn carry_out<const OVERFLOW: bool>(
        &self,
        accepted: V,
        cells: &mut [CellSlots<V>],
        rules: &LaneRules<V>,
    ) {
        let tags = unpack(self.slots);
        let amount = accepted.select(self.amount & V::splat(0x7F), rules.zero);
        cells[0].exchange::<OVERFLOW>(tags[0], tags[1], amount, rules);
        cells[cells.len() - 1].exchange::<OVERFLOW>(tags[2], tags[3], amount, rules);
    }
}

/// Returns `value` in the lanes where `condition` is not 0, and 0 in the others.
#[inline(always)]
fn only_if<V: Vector>(value: V, condition: V) -> V {
    value.without(condition.equals(V::splat(0)))
}

impl<V: Vector> Side<V> {
    pub(super) fn unmatched() -> Self {
        let zero = V::splat(0);
        Self { partners: zero, wanted: [zero; SLOTS - 1], payable: [zero; SLOTS] }
    }

    /// Returns this side with `wanted` and `payable` set to what the two cells still allow, up to `most` for each slot.
    #[inline(always)]
    fn as_left<const OVERFLOW: bool>(
        &self,
        asker: &CellSlots<V>,
        giver: &CellSlots<V>,
        most: [V; SLOTS],
        rules: &LaneRules<V>,
    ) -> Self {
        let mut left = *self;
        let partner = unpack(self.partners);
        for slot in 0..SLOTS {
            let payable = asker.spare[slot].min(most[slot]);
            left.payable[slot] =
                (if OVERFLOW { payable } else { payable.min(giver.space_of(partner[slot])) }).shift_left::<3>();
            if slot > 0 {
                let space = asker.space[slot - 1];
                let appetite = if OVERFLOW { space } else { space.saturating_sub(rules.unwanted) };
                left.wanted[slot - 1] =
                    appetite.min(pick(partner[slot], giver.spare)).min(most[slot]).shift_left::<3>();
            }
        }
        left
    }

    /// Fixes the amounts for a round. `matched` has a bit for each slot that the giver has too, the product's on top.
    #[inline(always)]
    pub(super) fn start_round<const OVERFLOW: bool>(
        &mut self,
        asker: &CellSlots<V>,
        giver: &CellSlots<V>,
        matched: V,
        rules: &LaneRules<V>,
    ) {
        let mut most = [matched, matched.shift_left::<1>(), matched.shift_left::<2>(), matched.shift_left::<3>()];
        for slot in 0..SLOTS {
            most[slot] = most[slot].select(rules.max_swap, rules.zero);
        }
        let left = self.as_left::<OVERFLOW>(asker, giver, most, rules);
        self.wanted = left.wanted;
        self.payable = left.payable;
    }

    /// Returns a vector that is not 0 in the lanes where this side has some offer.
    #[inline(always)]
    pub(super) fn any_offer(&self) -> V {
        let [first, second, third] = self.wanted;
        let [product, pays_first, pays_second, pays_third] = self.payable;
        first.min(product | pays_second | pays_third)
            | second.min(product | pays_first | pays_third)
            | third.min(product | pays_first | pays_second)
    }

    #[inline(always)]
    fn eight_times_amount(&self, offer: usize) -> V {
        self.wanted[OFFERS[offer].0 - 1].min(self.payable[OFFERS[offer].1])
    }

    /// Returns the rank of this side's best offer, and the offer as a byte: 128 if the product pays, plus 8 × (amount −
    /// 1), plus its code. With `CHECKED`, only offers that still fit count.
    #[inline(always)]
    fn best<const OVERFLOW: bool, const CHECKED: bool>(
        &self,
        asker: &CellSlots<V>,
        giver: &CellSlots<V>,
        rules: &LaneRules<V>,
    ) -> (Rank<V>, V) {
        let none = V::splat(0);
        let mut offers = [none; OFFERS.len()];
        let mut by_want = [none; SLOTS];
        let left = if CHECKED { self.as_left::<OVERFLOW>(asker, giver, [rules.max_swap; SLOTS], rules) } else { *self };
        for_each_offer!(|offer| {
            let (wants, _, code) = OFFERS[offer];
            let mut amount = self.eight_times_amount(offer);
            if CHECKED {
                // Allowances only shrink, so an offer fits just where it would be made again for the same amount.
                amount = amount & amount.equals(left.eight_times_amount(offer));
            }
            offers[offer] = amount.saturating_sub(V::splat(8 - code));
            by_want[wants] = by_want[wants] | amount;
        });

        // Narrow down by the wanted slot's priority, then by the taking slot's, then by the rest.
        let mut wanted_priority = none;
        for slot in 1..SLOTS {
            wanted_priority = wanted_priority.max(only_if(asker.priority[slot], by_want[slot]));
        }
        let mut by_payment = [none; SLOTS];
        let mut taker_priorities = [none; SLOTS];
        let mut taker_priority = none;
        for_each_offer!(|offer| {
            let (wants, pays, _) = OFFERS[offer];
            by_payment[pays] = by_payment[pays].max(offers[offer] & asker.priority[wants].equals(wanted_priority));
        });
        for slot in 0..SLOTS {
            taker_priorities[slot] = pick(unpack(self.partners)[slot], giver.priority);
            taker_priority = taker_priority.max(only_if(taker_priorities[slot], by_payment[slot]));
        }
        let top_bit = V::splat(0x80);
        let mut offer = none;
        by_payment[0] = by_payment[0] | only_if(top_bit, by_payment[0]);
        for slot in 0..SLOTS {
            offer = offer.max(by_payment[slot] & taker_priorities[slot].equals(taker_priority));
        }
        (
            Rank { wanted_priority, taker_priority: taker_priority ^ top_bit, terms: (offer & V::splat(!7)) ^ top_bit },
            offer,
        )
    }
}

impl<V: Vector> EdgeView<'_, V> {
    /// Chooses the edge's best offer of the round; with `CHECKED`, the best that still fits. The first cell wins ties.
    #[inline(always)]
    pub(super) fn best<const OVERFLOW: bool, const CHECKED: bool>(
        self,
        rules: &LaneRules<V>,
    ) -> (Rank<V>, BestOffer<V>) {
        let Self { sides, cells } = self;
        let (first, first_offer) = sides[0].best::<OVERFLOW, CHECKED>(cells[0], cells[1], rules);
        let (second, second_offer) = sides[1].best::<OVERFLOW, CHECKED>(cells[1], cells[0], rules);
        let second_asks = second.beats(&first, false);
        let mut rank = first;
        rank.replace_where(second_asks, &second);

        let offer = second_asks.select(second_offer, first_offer);
        let amount = (offer & V::splat(0x78)).shift_right::<3>().wrapping_add(V::splat(1));
        let code = offer & V::splat(7);
        let code = offer.select(code | V::splat(8), code);
        let wants = code.look_up(DECODED[0]);
        let pays = code.look_up(DECODED[1]);
        let partners = unpack(second_asks.select(sides[1].partners, sides[0].partners));
        let gives = pick(wants, partners) & V::splat(0xC0);
        let takes = pick(pays, partners) & V::splat(0xC0);
        let askers = pays | wants.shift_right::<2>();
        let givers = gives | takes.shift_right::<2>();
        let slots = second_asks.select(givers, askers) | second_asks.select(askers, givers).shift_right::<4>();
        (rank, BestOffer { slots, amount: amount | (second_asks & V::splat(0x80)) })
    }
}
