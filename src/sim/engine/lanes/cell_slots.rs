//! A cell's slots during a swap round, in every lane at once.

use super::backend::Vector;
use super::fit::MAX_SWAPPED;
use super::passes::for_each_slot;
use crate::sim::engine::bytes::{ByteRules, MAX_NEED_CAPACITY};
use crate::sim::model::{PRODUCT_CAPACITY, SLOTS};

/// The priority of an empty product and of an empty need. A slot's priority is this less its stock, so any product
/// comes before any need, and an emptier slot before a fuller one. Only a product's has the top bit set.
const EMPTY_PRODUCT: u8 = 254;
const EMPTY_NEED: u8 = MAX_NEED_CAPACITY + 1;

/// Two bits in each lane of a vector that hold the number of a slot.
#[derive(Clone, Copy)]
pub(super) struct SlotNumber<V> {
    pub packed: V,
    pub low_bit: usize,
}

impl<V: Vector> SlotNumber<V> {
    /// Returns, lane by lane, the entry of `slots` that has this number.
    #[inline(always)]
    pub(super) fn pick(self, slots: [V; SLOTS]) -> V {
        debug_assert!(self.low_bit <= 6);
        let low = self.packed.select_by_bit(self.low_bit, slots[1], slots[0]);
        let high = self.packed.select_by_bit(self.low_bit, slots[3], slots[2]);
        self.packed.select_by_bit(self.low_bit + 1, high, low)
    }

    /// Returns a mask of the lanes in which the number is `slot`.
    #[inline(always)]
    pub(super) fn is(self, slot: usize) -> V {
        (self.packed & V::splat(3 << self.low_bit)).equals(V::splat((slot << self.low_bit) as u8))
    }
}

/// The swap rules, with each lane's own values.
#[derive(Clone, Copy)]
pub(super) struct LaneRules<V> {
    pub max_swap: V,
    capacity: V,
    /// `capacity` less `desired`.
    unwanted: V,
    /// The priority of a need that holds just its reserve, of one that has all it desires, and of a full one.
    at_reserve: V,
    at_desired: V,
    at_capacity: V,
}

impl<V: Vector> LaneRules<V> {
    /// Those of a lane without a board, whose needs hold nothing.
    pub(super) fn blank() -> Self {
        let zero = V::splat(0);
        let empty = V::splat(EMPTY_NEED);
        Self {
            max_swap: zero,
            capacity: zero,
            unwanted: zero,
            at_reserve: empty,
            at_desired: empty,
            at_capacity: empty,
        }
    }

    pub(super) fn set(&mut self, lane: usize, rules: &ByteRules) {
        debug_assert!(rules.capacity <= MAX_NEED_CAPACITY && rules.desired.max(rules.reserve) <= rules.capacity);
        debug_assert!(rules.max_swap <= MAX_SWAPPED, "a key has four bits for the amount");
        for (vector, byte) in [
            (&mut self.max_swap, rules.max_swap),
            (&mut self.capacity, rules.capacity),
            (&mut self.unwanted, rules.capacity - rules.desired),
            (&mut self.at_reserve, EMPTY_NEED - rules.reserve),
            (&mut self.at_desired, EMPTY_NEED - rules.desired),
            (&mut self.at_capacity, EMPTY_NEED - rules.capacity),
        ] {
            vector.bytes_mut()[lane] = byte;
        }
    }

    /// What the slot of that number can send, given its priority.
    #[inline(always)]
    pub(super) fn spare(&self, slot: usize, priority: V) -> V {
        (if slot == 0 { V::splat(EMPTY_PRODUCT - 1) } else { self.at_reserve }).saturating_sub(priority)
    }

    /// The same for a slot that may be the product in some lanes and a need in others.
    #[inline(always)]
    pub(super) fn spare_of_any(&self, priority: V) -> V {
        priority.select(V::splat(EMPTY_PRODUCT - 1), self.at_reserve).saturating_sub(priority)
    }

    /// What a need with this priority can ask for.
    #[inline(always)]
    pub(super) fn appetite(&self, priority: V) -> V {
        priority.saturating_sub(self.at_desired)
    }

    /// The same for a slot that may be the product, which never asks.
    #[inline(always)]
    pub(super) fn appetite_of_any(&self, priority: V) -> V {
        priority.saturating_sub(priority.select(V::splat(u8::MAX), self.at_desired))
    }

    /// What a slot with this priority can take as payment, unless needs may overflow. A product takes any payment, and
    /// the result for one is more than the lanes ever swap.
    #[inline(always)]
    pub(super) fn room(&self, priority: V) -> V {
        priority.saturating_sub(self.at_capacity)
    }

    /// What a need can still ask for, given its [`LaneAllowances::space`].
    #[inline(always)]
    pub(super) fn appetite_left<const OVERFLOW: bool>(&self, space: V) -> V {
        if OVERFLOW { space } else { space.saturating_sub(self.unwanted) }
    }

    #[inline(always)]
    fn capacity_of(&self, slot: usize) -> V {
        if slot == 0 { V::splat(PRODUCT_CAPACITY as u8) } else { self.capacity }
    }
}

/// What a cell's slots still allow in this round. The `OVERFLOW` parameter stands for `need_overflow` throughout.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct LaneAllowances<V> {
    /// What each slot can still send.
    pub spare: [V; SLOTS],
    /// What each need can still receive: its appetite under `need_overflow`, where room is unlimited, and else its
    /// room.
    pub space: [V; SLOTS - 1],
}

impl<V: Vector> LaneAllowances<V> {
    /// The space of all four slots. The product's is unlimited.
    #[inline(always)]
    pub(super) fn spaces(&self) -> [V; SLOTS] {
        [V::splat(u8::MAX), self.space[0], self.space[1], self.space[2]]
    }
}

/// One cell's slots in every lane. Slot 0 is the product, and the needs are sorted by resource.
///
/// The fields are in this order so that what a swap touches shares cache lines.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct LaneSlots<V> {
    pub left: LaneAllowances<V>,
    /// Each slot's capacity less its stock. That of the needs is only kept under `need_overflow`; else their stock
    /// follows from the allowances.
    unfilled: [V; SLOTS],
    /// Each slot's priority as the round started; see [`EMPTY_PRODUCT`].
    pub priority: [V; SLOTS],
}

impl<V: Vector> LaneSlots<V> {
    pub(super) fn empty() -> Self {
        let zero = V::splat(0);
        let left = LaneAllowances { spare: [zero; SLOTS], space: [zero; SLOTS - 1] };
        Self { left, unfilled: [zero; SLOTS], priority: [zero; SLOTS] }
    }

    /// Works out from the stock what each slot allows in the round, and its priority.
    #[inline(always)]
    pub(super) fn start_round<const OVERFLOW: bool>(&mut self, stock: &[V; SLOTS], rules: &LaneRules<V>) {
        for_each_slot!(|slot| {
            debug_assert!(stock[slot].is_at_most(V::splat(if slot == 0 {
                PRODUCT_CAPACITY as u8
            } else {
                MAX_NEED_CAPACITY
            })));
            let priority = V::splat(if slot == 0 { EMPTY_PRODUCT } else { EMPTY_NEED }).wrapping_sub(stock[slot]);
            self.priority[slot] = priority;
            self.left.spare[slot] = rules.spare(slot, priority);
            if let Some(need) = slot.checked_sub(1) {
                self.left.space[need] = if OVERFLOW { rules.appetite(priority) } else { rules.room(priority) };
            }
            if slot == 0 || OVERFLOW {
                self.unfilled[slot] = rules.capacity_of(slot).wrapping_sub(stock[slot]);
            }
        });
    }

    /// Does this cell's half of a swap: `amount` leaves one slot, and enters another.
    #[inline(always)]
    pub(super) fn exchange<const OVERFLOW: bool>(
        &mut self,
        sending: SlotNumber<V>,
        receiving: SlotNumber<V>,
        amount: V,
    ) {
        debug_assert!(amount.is_at_most(sending.pick(self.left.spare)));
        for_each_slot!(|slot| {
            let sent = amount & sending.is(slot);
            let received = amount & receiving.is(slot);
            self.left.spare[slot] = self.left.spare[slot].wrapping_sub(sent);
            if let Some(need) = slot.checked_sub(1) {
                let space = self.left.space[need];
                self.left.space[need] =
                    if OVERFLOW { space.saturating_sub(received) } else { space.wrapping_sub(received) };
            }
            if slot == 0 || OVERFLOW {
                self.unfilled[slot] = self.unfilled[slot].wrapping_add(sent).saturating_sub(received);
            }
        });
    }

    /// Brings the stock up to date, and returns how much each slot sent.
    #[inline(always)]
    pub(super) fn end_round<const OVERFLOW: bool>(&self, stock: &mut [V; SLOTS], rules: &LaneRules<V>) -> [V; SLOTS] {
        let mut sent = [V::splat(0); SLOTS];
        for_each_slot!(|slot| {
            sent[slot] = rules.spare(slot, self.priority[slot]).wrapping_sub(self.left.spare[slot]);
            let unfilled = match slot.checked_sub(1) {
                Some(need) if !OVERFLOW => self.left.space[need].wrapping_add(sent[slot]),
                _ => self.unfilled[slot],
            };
            stock[slot] = rules.capacity_of(slot).wrapping_sub(unfilled);
        });
        sent
    }
}
