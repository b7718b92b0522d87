//! A cell's slots during a swap round, in every lane at once.

use super::backend::Vector;
use crate::engine::bytes::MOST_NEED_CAPACITY;
use crate::model::{PRODUCT_CAPACITY, SLOTS};

/// The *tag* of each slot: a byte with the slot's number in its two top bits. The other six can hold three more tags.
pub(super) const SLOT_TAGS: [u8; SLOTS] = [0x00, 0x40, 0x80, 0xC0];

/// Splits each byte into its four tags, from the top. Only the two top bits of each result count.
#[inline(always)]
pub(super) fn unpack<V: Vector>(packed: V) -> [V; SLOTS] {
    [packed, packed.shift_left::<2>(), packed.shift_left::<4>(), packed.shift_left::<6>()]
}

/// The priority of each slot when it is empty. A slot's priority is this less its stock, so any product comes before
/// any need, and an emptier slot before a fuller one.
const EMPTY_PRIORITY: [u8; SLOTS] = [254, MOST_NEED_CAPACITY + 1, MOST_NEED_CAPACITY + 1, MOST_NEED_CAPACITY + 1];

/// Returns, lane by lane, the entry of `slots` that `tag` names.
#[inline(always)]
pub(super) fn pick<V: Vector>(tag: V, slots: [V; SLOTS]) -> V {
    let odd = tag.shift_left::<1>();
    tag.select(odd.select(slots[3], slots[2]), odd.select(slots[1], slots[0]))
}

/// The reverse of [`pick`]: `amount` in the entry that `tag` names, and `zero` in the others.
#[inline(always)]
fn scatter<V: Vector>(tag: V, amount: V, zero: V) -> [V; SLOTS] {
    let high = tag.select(amount, zero);
    let odd = tag.shift_left::<1>();
    let low = amount.wrapping_sub(high);
    let second = odd.select(low, zero);
    let fourth = odd.select(high, zero);
    [low.wrapping_sub(second), second, high.wrapping_sub(fourth), fourth]
}

/// The swap rules, with each lane's own values.
#[derive(Clone, Copy)]
pub(super) struct LaneRules<V> {
    pub max_swap: V,
    pub capacity: V,
    pub desired: V,
    pub reserve: V,
    /// `capacity` less `desired`.
    pub unwanted: V,
    /// A 0 that the compiler cannot see, so that a `select` with it stays one instruction.
    pub zero: V,
}

/// One cell's slots in every lane. Slot 0 is the product, and the needs are sorted by resource. The `OVERFLOW`
/// parameter stands for `need_overflow` throughout.
///
/// The fields are in this order so that what a swap touches shares cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct CellSlots<V> {
    /// What each slot can still send in this round.
    pub spare: [V; SLOTS],
    /// What each need can still receive: its appetite under `need_overflow`, where room is unlimited, and else its
    /// room.
    pub space: [V; SLOTS - 1],
    /// Each slot's stock. Within a round, that of the needs is only kept up to date under `need_overflow`; else it
    /// follows from the two above.
    pub stock: [V; SLOTS],
    /// Each slot's priority as the round started; see [`EMPTY_PRIORITY`].
    pub priority: [V; SLOTS],
}

impl<V: Vector> CellSlots<V> {
    pub(super) fn empty() -> Self {
        let zero = V::splat(0);
        Self { spare: [zero; SLOTS], space: [zero; SLOTS - 1], stock: [zero; SLOTS], priority: [zero; SLOTS] }
    }

    /// The space of the slot that `tag` names. The product's is unlimited.
    #[inline(always)]
    pub(super) fn space_of(&self, tag: V) -> V {
        pick(tag, [V::splat(u8::MAX), self.space[0], self.space[1], self.space[2]])
    }

    /// Does this cell's half of a swap: `amount` leaves the slot tagged `sending`, and enters the one tagged
    /// `receiving`.
    #[inline(always)]
    pub(super) fn exchange<const OVERFLOW: bool>(&mut self, sending: V, receiving: V, amount: V, rules: &LaneRules<V>) {
        let sent = scatter(sending, amount, rules.zero);
        let received = scatter(receiving, amount, rules.zero);
        for slot in 0..SLOTS {
            let sent = sent[slot];
            let received = received[slot];
            self.spare[slot] = self.spare[slot].wrapping_sub(sent);
            if slot > 0 {
                self.space[slot - 1] = self.space[slot - 1].saturating_sub(received);
            }
            if slot == 0 || OVERFLOW {
                let capacity = if slot == 0 { V::splat(PRODUCT_CAPACITY as u8) } else { rules.capacity };
                self.stock[slot] = self.stock[slot].wrapping_sub(sent).wrapping_add(received).min(capacity);
            }
        }
    }

    #[inline(always)]
    fn spare_of(stock: V, slot: usize, rules: &LaneRules<V>) -> V {
        stock.saturating_sub(if slot == 0 { V::splat(1) } else { rules.reserve })
    }

    /// Works out from the stock what each slot allows in the round, and its priority.
    #[inline(always)]
    pub(super) fn start_round<const OVERFLOW: bool>(&mut self, rules: &LaneRules<V>) {
        for slot in 0..SLOTS {
            self.spare[slot] = Self::spare_of(self.stock[slot], slot, rules);
            self.priority[slot] = V::splat(EMPTY_PRIORITY[slot]).wrapping_sub(self.stock[slot]);
            if slot > 0 {
                self.space[slot - 1] =
                    (if OVERFLOW { rules.desired } else { rules.capacity }).saturating_sub(self.stock[slot]);
            }
        }
    }

    /// Brings the stock up to date, and returns how much each slot sent.
    #[inline(always)]
    pub(super) fn end_round<const OVERFLOW: bool>(&mut self, rules: &LaneRules<V>) -> [V; SLOTS] {
        let mut sent = [V::splat(0); SLOTS];
        for slot in 0..SLOTS {
            let stock_at_start = V::splat(EMPTY_PRIORITY[slot]).wrapping_sub(self.priority[slot]);
            sent[slot] = Self::spare_of(stock_at_start, slot, rules).wrapping_sub(self.spare[slot]);
            if slot > 0 && !OVERFLOW {
                self.stock[slot] = rules.capacity.wrapping_sub(self.space[slot - 1]).wrapping_sub(sent[slot]);
            }
        }
        sent
    }
}
