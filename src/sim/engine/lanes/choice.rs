//! Chooses an edge's best offer, in every lane at once.
//!
//! All arrays here go by the *first* cell's slots, with the second cell's slots for the same resources put beside them.
//! So only one cell's slots have to be reordered. A greater byte is better and 0 is "none", so that `&` removes a
//! candidate and `max` picks one.

use super::backend::Vector;
use super::cell_slots::{LaneAllowances, LaneRules, SlotNumber};
use super::offers::{BestOffer, LaneRank};
use super::passes::for_each_slot;
use crate::sim::model::SLOTS;

const TOP_BIT: u8 = 0x80;
/// The bit that is set in the key of an offer that the first cell makes. See [`Asker::best_key`].
const FIRST_ASKS: usize = 2;

/// What the choice needs to know about one of the edge's cells.
#[derive(Clone, Copy)]
pub(super) struct CellView<V> {
    pub priority: [V; SLOTS],
    /// This is only read by a `CHECKED` choice.
    pub left: LaneAllowances<V>,
}

/// All that is needed to choose an edge's best offer.
#[derive(Clone, Copy)]
pub(super) struct EdgeView<V> {
    /// For each of the first cell's slots, the number of the second's slot for the same resource, the product's on top.
    pub partners: V,
    /// Bit `k` is set if the first cell's slot `k` has such a partner. It is 0 unless there are two, as a swap takes two.
    pub matched: V,
    pub cells: [CellView<V>; 2],
}

/// The offers that one of the two cells can make. An offer is a want and a payment in different slots, and its amount
/// is the lesser of the two.
#[derive(Clone, Copy)]
struct Asker<V> {
    is_first: bool,
    /// The priorities of its own slots, and of the giver's.
    own: [V; SLOTS],
    givers: [V; SLOTS],
    /// The most that each slot could ask for and pay, as the round started.
    wants: [V; SLOTS],
    pays: [V; SLOTS],
    /// The most that the slots involved still allow.
    wants_left: [V; SLOTS],
    pays_left: [V; SLOTS],
}

/// For each slot, the greatest value among the three others.
#[inline(always)]
fn most_of_others<V: Vector>([a, b, c, d]: [V; SLOTS]) -> [V; SLOTS] {
    let low = a.max(b);
    let high = c.max(d);
    [high.max(b), high.max(a), low.max(d), low.max(c)]
}

impl<V: Vector> Asker<V> {
    #[inline(always)]
    fn new(is_first: bool, own: [V; SLOTS], givers: [V; SLOTS]) -> Self {
        let none = [V::splat(0); SLOTS];
        Self { is_first, own, givers, wants: none, pays: none, wants_left: none, pays_left: none }
    }

    /// Whether the slot can be a need of this cell.
    #[inline(always)]
    fn may_want(&self, slot: usize) -> bool {
        slot > 0 || !self.is_first
    }

    /// The amount of an offer, or 0 if it no longer fits.
    #[inline(always)]
    fn fitting_amount(&self, want: usize, payment: usize) -> V {
        let amount = self.wants[want].min(self.pays[payment]);
        amount.without(amount.exceeds(self.wants_left[want].min(self.pays_left[payment])))
    }

    /// The highest priority among the slots that want something and can get it (rule 1).
    #[inline(always)]
    fn wanted_priority<const CHECKED: bool>(&self) -> V {
        let other_payments = most_of_others(self.pays);
        let mut priority = V::splat(0);
        for_each_slot!(|want| {
            if self.may_want(want) {
                let mut offered = if CHECKED { V::splat(0) } else { self.wants[want].min(other_payments[want]) };
                for_each_slot!(|payment| {
                    if CHECKED && payment != want {
                        offered = offered | self.fitting_amount(want, payment);
                    }
                });
                priority = priority.max(self.own[want].only_if(offered));
            }
        });
        priority
    }

    /// Drops the wants that lack this priority, and returns for each payment the largest amount among the rest.
    #[inline(always)]
    fn narrow_to<const CHECKED: bool>(&mut self, wanted_priority: V) -> [V; SLOTS] {
        let mut amounts = [V::splat(0); SLOTS];
        for_each_slot!(|want| {
            let has_priority = self.own[want].equals(wanted_priority);
            for_each_slot!(|payment| {
                if CHECKED && payment != want && self.may_want(want) {
                    amounts[payment] = amounts[payment].max(self.fitting_amount(want, payment) & has_priority);
                }
            });
            self.wants[want] = self.wants[want] & has_priority;
        });
        if !CHECKED {
            let other_wants = most_of_others(self.wants);
            for_each_slot!(|payment| { amounts[payment] = self.pays[payment].min(other_wants[payment]) });
        }
        amounts
    }

    /// The priority of the slot that takes each payment (rules 2 to 4), or 0 where it has no amount.
    #[inline(always)]
    fn taker_priorities(&self, amounts: [V; SLOTS]) -> [V; SLOTS] {
        let mut priorities = self.givers;
        for_each_slot!(|payment| { priorities[payment] = priorities[payment].only_if(amounts[payment]) });
        priorities
    }

    /// The greatest key among the payments that are `eligible`. A key settles rules 5 to 9 in one byte. From the top:
    /// a bit for paying with the product, four for the amount less 1, [`FIRST_ASKS`], and two for 3 less the slot.
    ///
    /// Slots 1 to 3 are in the order of their resources. Slot 0 never ties with them, as it is a product to one side.
    #[inline(always)]
    fn best_key(&self, amounts: [V; SLOTS], takers: [V; SLOTS], taker_priority: V) -> V {
        let mut best = V::splat(0);
        for_each_slot!(|payment| {
            let fixed = (u8::from(self.is_first) << FIRST_ASKS | (3 - payment as u8)).wrapping_sub(8);
            let product_pays = if self.is_first {
                V::splat(if payment == 0 { TOP_BIT } else { 0 })
            } else {
                self.own[payment] & V::splat(TOP_BIT)
            };
            let key = amounts[payment].shift_left::<3>().wrapping_add(V::splat(fixed).wrapping_add(product_pays));
            best = best.max(key & takers[payment].equals(taker_priority));
        });
        best
    }
}

/// Returns, lane by lane, the slots of `set` where the top bit of `mask` is set, and else those of `clear`.
#[inline(always)]
fn select_slots<V: Vector>(mask: V, set: [V; SLOTS], mut clear: [V; SLOTS]) -> [V; SLOTS] {
    for_each_slot!(|slot| { clear[slot] = mask.select(set[slot], clear[slot]) });
    clear
}

#[inline(always)]
fn greatest<V: Vector>([a, b, c, d]: [V; SLOTS]) -> V {
    a.max(b).max(c.max(d))
}

impl<V: Vector> EdgeView<V> {
    /// Chooses the edge's best offer of the round; with `CHECKED`, the best that still fits.
    ///
    /// An edge has up to 21 offers: either cell asks, for one of its needs, and pays from another slot. They are never listed. The
    /// rank rules apply in turn, so each step keeps the candidates that tie for best, and the next one looks only at those:
    ///
    /// 1. the best priority among the slots that want something and can get it;
    /// 2. for each payment, the largest amount that a want of that priority gives;
    /// 3. the best priority among the slots that would take such a payment;
    /// 4. the best key among the payments to such a slot, which has the amount, the asker and the paying slot;
    /// 5. the want that goes with that key.
    ///
    /// Steps 1, 3 and 4 give the three bytes of the rank. No step branches, so all lanes take the same time.
    #[inline(always)]
    pub(super) fn best<const OVERFLOW: bool, const CHECKED: bool>(
        &self,
        rules: &LaneRules<V>,
    ) -> (LaneRank<V>, BestOffer<V>) {
        let [mut first, mut second] = self.askers::<OVERFLOW, CHECKED>(rules);
        let wanted_priority = first.wanted_priority::<CHECKED>().max(second.wanted_priority::<CHECKED>());
        let amounts = [first.narrow_to::<CHECKED>(wanted_priority), second.narrow_to::<CHECKED>(wanted_priority)];
        let takers = [first.taker_priorities(amounts[0]), second.taker_priorities(amounts[1])];
        let taker_priority = greatest(takers[0]).max(greatest(takers[1]));
        let key = first.best_key(amounts[0], takers[0], taker_priority);
        let key = key.max(second.best_key(amounts[1], takers[1], taker_priority));

        let top_bit = V::splat(TOP_BIT);
        let terms = key & V::splat(!7);
        let rank = LaneRank { wanted_priority, taker_priority: taker_priority ^ top_bit, terms: terms ^ top_bit };
        (rank, self.offer_of::<CHECKED>(key, &first, &second))
    }

    /// The second cell's slot for the resource in this slot of the first.
    #[inline(always)]
    fn partner(&self, slot: usize) -> SlotNumber<V> {
        SlotNumber { packed: self.partners, low_bit: 6 - 2 * slot }
    }

    /// Works out what each cell can ask for and pay.
    #[inline(always)]
    fn askers<const OVERFLOW: bool, const CHECKED: bool>(&self, rules: &LaneRules<V>) -> [Asker<V>; 2] {
        let [own, other] = &self.cells;
        let mut theirs = other.priority;
        for_each_slot!(|slot| { theirs[slot] = self.partner(slot).pick(other.priority) });
        let mut first = Asker::new(true, own.priority, theirs);
        let mut second = Asker::new(false, theirs, own.priority);
        for_each_slot!(|slot| {
            let most = self.matched.select_by_bit(slot, rules.max_swap, V::splat(0));
            let sends = rules.spare(slot, own.priority[slot]).min(most);
            let returns = rules.spare_of_any(theirs[slot]).min(most);
            if slot > 0 {
                first.wants[slot] = returns.min(rules.appetite(own.priority[slot]));
            }
            second.wants[slot] = sends.min(rules.appetite_of_any(theirs[slot]));
            first.pays[slot] = if OVERFLOW { sends } else { sends.min(rules.room(theirs[slot])) };
            second.pays[slot] =
                if OVERFLOW || slot == 0 { returns } else { returns.min(rules.room(own.priority[slot])) };
            if CHECKED {
                let sends = own.left.spare[slot];
                let returns = self.partner(slot).pick(other.left.spare);
                let own_space = own.left.spaces()[slot];
                let their_space = self.partner(slot).pick(other.left.spaces());
                first.wants_left[slot] = returns.min(rules.appetite_left::<OVERFLOW>(own_space));
                second.wants_left[slot] = sends.min(rules.appetite_left::<OVERFLOW>(their_space));
                first.pays_left[slot] = if OVERFLOW { sends } else { sends.min(their_space) };
                second.pays_left[slot] = if OVERFLOW { returns } else { returns.min(own_space) };
            }
        });
        [first, second]
    }

    /// Completes the offer that has the best key with its want: of those that give its amount, the one with the lowest
    /// resource (rule 10).
    #[inline(always)]
    fn offer_of<const CHECKED: bool>(&self, key: V, first: &Asker<V>, second: &Asker<V>) -> BestOffer<V> {
        let first_asks = key.shift_left::<{ 7 - FIRST_ASKS as i32 }>();
        let less_one = (key & V::splat(0x78)).shift_right::<3>();
        let amount = less_one.wrapping_add(V::splat(1));
        let payment = SlotNumber { packed: key ^ V::splat(3), low_bit: 0 };

        let wants = select_slots(first_asks, first.wants, second.wants);
        let wants_left = select_slots(first_asks, first.wants_left, second.wants_left);
        let paid = payment.pick(select_slots(first_asks, first.pays, second.pays));
        // The two slots of each resource, the second cell's on top, as half a byte of `BestOffer::slots`.
        let partners = self.partners;
        let mut pairs = [partners, partners.shift_left::<2>(), partners.shift_left::<4>(), partners.shift_left::<6>()];
        let mut suits = wants;
        for_each_slot!(|slot| {
            pairs[slot] = (pairs[slot] & V::splat(0xC0)) | V::splat((slot << 4) as u8);
            let gives_amount = if CHECKED {
                wants[slot].min(paid).equals(amount) & wants_left[slot].exceeds(less_one)
            } else {
                wants[slot].exceeds(less_one)
            };
            suits[slot] = gives_amount.without(payment.is(slot));
        });
        // The first cell's product can only be a need of the second, whose slots then give the order of the resources.
        let none = V::splat(u8::MAX);
        let need = suits[1].select(pairs[1], suits[2].select(pairs[2], suits[3].select(pairs[3], none)));
        let wanted = need.min(suits[0].select(pairs[0], none)) & V::splat(0xF0);
        let paying = payment.pick(pairs);

        let slots = first_asks.select(paying, wanted) | first_asks.select(wanted, paying).shift_right::<4>();
        BestOffer { slots, asked: amount | (first_asks & V::splat(TOP_BIT)) }
    }
}
