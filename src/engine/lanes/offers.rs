//! One edge's offers, in every lane at once: which exist, which is best, and carrying it out.
//!
//! Throughout, a greater byte is better and 0 is "none", so that `&` removes a candidate and `max` picks one.

use super::backend::Vector;
use crate::engine::bytes::MOST_NEED_CAPACITY;
use crate::scenario::{PRODUCT_CAPACITY, SLOTS};

/// A slot as a byte: its number in the two top bits, where [`Vector::select`] can use it, and never 0.
pub(super) const SLOT_TAGS: [u8; SLOTS] = [0x01, 0x41, 0x81, 0xC1];

/// The nine offers that a cell can make to a neighbour, as (wanted slot, paying slot, code). Slot 0 is the product and
/// the needs are sorted by resource, so among offers with the same kind of payment a higher code wins rules 9 and 10.
const OFFERS: [(usize, usize, u8); 9] =
    [(1, 0, 3), (2, 0, 2), (3, 0, 1), (2, 1, 6), (3, 1, 5), (1, 2, 4), (3, 2, 3), (1, 3, 2), (2, 3, 1)];

/// From a code, plus 8 if the product pays, to the tags of the wanted and of the paying slot.
const DECODED: [[u8; 16]; 2] = {
    let (mut tables, mut offer) = ([[0; 16]; 2], 0);
    while offer < OFFERS.len() {
        let (wanted, paying, code) = OFFERS[offer];
        let index = code as usize + if paying == 0 { 8 } else { 0 };
        (tables[0][index], tables[1][index]) = (SLOT_TAGS[wanted], SLOT_TAGS[paying]);
        offer += 1;
    }
    tables
};

/// A slot's urge is this less its stock: any product comes before any need, and an emptier slot before a fuller one.
pub(super) const EMPTY_URGE: [u8; SLOTS] =
    [254, MOST_NEED_CAPACITY + 1, MOST_NEED_CAPACITY + 1, MOST_NEED_CAPACITY + 1];

/// Each lane's own parameters.
#[derive(Clone, Copy)]
pub(super) struct Limits<V> {
    pub max_swap: V,
    pub capacity: V,
    pub desired: V,
    pub reserve: V,
    /// `capacity` less `desired`.
    pub unwanted: V,
}

/// A cell's slots during a round.
#[derive(Clone, Copy)]
pub(super) struct Stall<V> {
    pub spare: [V; SLOTS],
    /// By need: its appetite under `need_overflow`, where room is unlimited, and else its room.
    pub space: [V; SLOTS - 1],
    /// The needs' stock is only kept up to date under `need_overflow`; else it follows from the two above.
    pub stock: [V; SLOTS],
    /// As at the start of the round.
    pub urge: [V; SLOTS],
}

/// An edge as one of its two cells, the asker, sees it.
#[derive(Clone, Copy)]
pub(super) struct Side<V> {
    /// For each of the asker's slots, the tag of the giver's slot for the same resource, or 0.
    pub partner: [V; SLOTS],
    /// Each of [`OFFERS`] as the round started: 8 × (amount − 1) + code.
    offers: [V; OFFERS.len()],
    /// The partner slots' urges.
    taker_urge: [V; SLOTS],
}

/// Rank rules 1 to 6, as three signed bytes that compare in turn.
#[derive(Clone, Copy)]
pub(super) struct Rank<V> {
    /// 0 where there is no offer.
    pub wanted_urge: V,
    taker_urge: V,
    terms: V,
}

/// An edge's best offer.
#[derive(Clone, Copy)]
pub(super) struct Bid<V> {
    /// 128 if the product pays, plus its entry of [`Side::offers`].
    offer: V,
    /// A mask.
    second_asks: V,
}

impl<V: Vector> Rank<V> {
    #[inline(always)]
    pub(super) fn none() -> Self {
        Self { wanted_urge: V::splat(0), taker_urge: V::splat(0), terms: V::splat(0) }
    }

    /// A mask. With `wins_ties`, an equal rank is beaten too.
    #[inline(always)]
    pub(super) fn beats(&self, other: &Self, wins_ties: bool) -> V {
        // Subtracting a mask adds 1, which turns "greater" into "at least" for the next byte up.
        let by_terms = self.terms.wrapping_add(V::splat(wins_ties.into())).exceeds(other.terms);
        let by_taker = self.taker_urge.wrapping_sub(by_terms).exceeds(other.taker_urge);
        self.wanted_urge.wrapping_sub(by_taker).exceeds(other.wanted_urge)
    }
}

impl<V: Vector> Bid<V> {
    pub(super) fn none() -> Self {
        Self { offer: V::splat(0), second_asks: V::splat(0) }
    }
}

/// Lane by lane, the entry of `slots` that `tag` names.
#[inline(always)]
fn pick<V: Vector>(tag: V, slots: [V; SLOTS]) -> V {
    let odd = tag.wrapping_add(tag);
    tag.select(odd.select(slots[3], slots[2]), odd.select(slots[1], slots[0]))
}

/// `value` where `condition` is not 0.
#[inline(always)]
fn only_if<V: Vector>(value: V, condition: V) -> V {
    value.without(condition.equals(V::splat(0)))
}

impl<V: Vector> Side<V> {
    pub(super) fn unmatched() -> Self {
        Self { partner: [V::splat(0); SLOTS], offers: [V::splat(0); OFFERS.len()], taker_urge: [V::splat(0); SLOTS] }
    }

    /// Each offer as what is left allows it. `most` bounds the amount, for each of the asker's slots.
    #[inline(always)]
    fn allowed<const OVERFLOW: bool>(
        &self,
        asker: &Stall<V>,
        giver: &Stall<V>,
        most: [V; SLOTS],
        limits: &Limits<V>,
    ) -> [V; OFFERS.len()] {
        let (mut wanted, mut payable) = ([V::splat(0); SLOTS], [V::splat(0); SLOTS]);
        for slot in 0..SLOTS {
            payable[slot] = asker.spare[slot].min(most[slot]);
            if !OVERFLOW {
                let room = [V::splat(u8::MAX), giver.space[0], giver.space[1], giver.space[2]];
                payable[slot] = payable[slot].min(pick(self.partner[slot], room));
            }
            payable[slot] = payable[slot].times_eight();
            if slot > 0 {
                let space = asker.space[slot - 1];
                let appetite = if OVERFLOW { space } else { space.saturating_sub(limits.unwanted) };
                wanted[slot] = appetite.min(pick(self.partner[slot], giver.spare)).min(most[slot]).times_eight();
            }
        }
        let mut offers = [V::splat(0); OFFERS.len()];
        for offer in 0..OFFERS.len() {
            let (wants, pays, code) = OFFERS[offer];
            offers[offer] = wanted[wants].min(payable[pays]).saturating_sub(V::splat(8 - code));
        }
        offers
    }

    /// Fixes the offers for a round, in the lanes where the edge is `open`, and returns the best.
    #[inline(always)]
    pub(super) fn make_offers<const OVERFLOW: bool>(
        &mut self,
        asker: &Stall<V>,
        giver: &Stall<V>,
        open: V,
        limits: &Limits<V>,
    ) -> (Rank<V>, V) {
        let mut most = [limits.max_swap & open; SLOTS];
        for slot in 0..SLOTS {
            most[slot] = only_if(most[slot], self.partner[slot]);
            self.taker_urge[slot] = pick(self.partner[slot], giver.urge);
        }
        self.offers = self.allowed::<OVERFLOW>(asker, giver, most, limits);
        self.best(self.offers, asker)
    }

    /// The best of the round's offers that still fit, in the lanes where the edge is `open`.
    #[inline(always)]
    pub(super) fn best_remaining<const OVERFLOW: bool>(
        &self,
        asker: &Stall<V>,
        giver: &Stall<V>,
        open: V,
        limits: &Limits<V>,
    ) -> (Rank<V>, V) {
        // Allowances only shrink, so an offer fits just where it would be made again for the same amount.
        let mut offers = self.allowed::<OVERFLOW>(asker, giver, [limits.max_swap & open; SLOTS], limits);
        for offer in 0..OFFERS.len() {
            offers[offer] = offers[offer].equals(self.offers[offer]) & offers[offer];
        }
        self.best(offers, asker)
    }

    /// Narrows down by the wanted slot's urge, then by the taking slot's, then by the rest.
    #[inline(always)]
    fn best(&self, offers: [V; OFFERS.len()], asker: &Stall<V>) -> (Rank<V>, V) {
        let none = V::splat(0);
        let (mut by_want, mut wanted_urge) = ([none; SLOTS], none);
        for offer in 0..OFFERS.len() {
            by_want[OFFERS[offer].0] = by_want[OFFERS[offer].0] | offers[offer];
        }
        for slot in 1..SLOTS {
            wanted_urge = wanted_urge.max(only_if(asker.urge[slot], by_want[slot]));
        }

        let (mut by_payment, mut taker_urge) = ([none; SLOTS], none);
        for offer in 0..OFFERS.len() {
            let (wants, pays, _) = OFFERS[offer];
            by_payment[pays] = by_payment[pays].max(offers[offer] & asker.urge[wants].equals(wanted_urge));
        }
        for slot in 0..SLOTS {
            taker_urge = taker_urge.max(only_if(self.taker_urge[slot], by_payment[slot]));
        }

        let top_bit = V::splat(0x80);
        by_payment[0] = by_payment[0] | only_if(top_bit, by_payment[0]);
        let mut offer = none;
        for slot in 0..SLOTS {
            offer = offer.max(by_payment[slot] & self.taker_urge[slot].equals(taker_urge));
        }
        (Rank { wanted_urge, taker_urge: taker_urge ^ top_bit, terms: (offer & V::splat(!7)) ^ top_bit }, offer)
    }
}

/// The better of the two cells' best offers. The first cell is the earlier in board order, and wins ties.
#[inline(always)]
pub(super) fn better<V: Vector>(
    (first, first_offer): (Rank<V>, V),
    (second, second_offer): (Rank<V>, V),
) -> (Rank<V>, Bid<V>) {
    let second_asks = second.beats(&first, false);
    let rank = Rank {
        wanted_urge: first.wanted_urge.max(second.wanted_urge),
        taker_urge: second_asks.select(second.taker_urge, first.taker_urge),
        terms: second_asks.select(second.terms, first.terms),
    };
    (rank, Bid { offer: second_asks.select(second_offer, first_offer), second_asks })
}

impl<V: Vector> Bid<V> {
    /// Carries the offer out in the lanes where it is `accepted`.
    #[inline(always)]
    pub(super) fn carry_out<const OVERFLOW: bool>(
        &self,
        accepted: V,
        sides: &[Side<V>; 2],
        [first, second]: [&mut Stall<V>; 2],
        limits: &Limits<V>,
    ) {
        let amount = (self.offer & V::splat(0x78)).eighth().wrapping_add(V::splat(1)) & accepted;
        let code = self.offer & V::splat(7);
        let code = self.offer.select(code | V::splat(8), code);
        let (wants, pays) = (code.look_up(DECODED[0]), code.look_up(DECODED[1]));

        let mut partner = sides[0].partner;
        for slot in 0..SLOTS {
            partner[slot] = self.second_asks.select(sides[1].partner[slot], partner[slot]);
        }
        let (gives, takes) = (pick(wants, partner), pick(pays, partner));
        let second_asks = self.second_asks;
        first.exchange::<OVERFLOW>(second_asks.select(gives, pays), second_asks.select(takes, wants), amount, limits);
        second.exchange::<OVERFLOW>(second_asks.select(pays, gives), second_asks.select(wants, takes), amount, limits);
    }
}

impl<V: Vector> Stall<V> {
    #[inline(always)]
    fn exchange<const OVERFLOW: bool>(&mut self, sending: V, receiving: V, amount: V, limits: &Limits<V>) {
        for slot in 0..SLOTS {
            let tag = V::splat(SLOT_TAGS[slot]);
            let (sent, received) = (amount & sending.equals(tag), amount & receiving.equals(tag));
            self.spare[slot] = self.spare[slot].wrapping_sub(sent);
            if slot > 0 {
                self.space[slot - 1] = self.space[slot - 1].saturating_sub(received);
            }
            if slot == 0 || OVERFLOW {
                let capacity = if slot == 0 { V::splat(PRODUCT_CAPACITY as u8) } else { limits.capacity };
                self.stock[slot] = self.stock[slot].wrapping_sub(sent).wrapping_add(received).min(capacity);
            }
        }
    }

    #[inline(always)]
    fn spare_of(stock: V, slot: usize, limits: &Limits<V>) -> V {
        stock.saturating_sub(if slot == 0 { V::splat(1) } else { limits.reserve })
    }

    #[inline(always)]
    pub(super) fn start_round<const OVERFLOW: bool>(&mut self, limits: &Limits<V>) {
        for slot in 0..SLOTS {
            self.spare[slot] = Self::spare_of(self.stock[slot], slot, limits);
            self.urge[slot] = V::splat(EMPTY_URGE[slot]).wrapping_sub(self.stock[slot]);
            if slot > 0 {
                self.space[slot - 1] =
                    (if OVERFLOW { limits.desired } else { limits.capacity }).saturating_sub(self.stock[slot]);
            }
        }
    }

    /// Brings the stock up to date, and returns how much each slot sent.
    #[inline(always)]
    pub(super) fn end_round<const OVERFLOW: bool>(&mut self, limits: &Limits<V>) -> [V; SLOTS] {
        let mut sent = [V::splat(0); SLOTS];
        for slot in 0..SLOTS {
            let stock_at_start = V::splat(EMPTY_URGE[slot]).wrapping_sub(self.urge[slot]);
            sent[slot] = Self::spare_of(stock_at_start, slot, limits).wrapping_sub(self.spare[slot]);
            if slot > 0 && !OVERFLOW {
                self.stock[slot] = limits.capacity.wrapping_sub(self.space[slot - 1]).wrapping_sub(sent[slot]);
            }
        }
        sent
    }
}
