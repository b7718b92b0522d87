//! What the slots of a large component allow during a swap round.

use bytemuck::cast;
use wide::u8x16;

use super::stock::{Stock, by_role};
use crate::sim::engine::bytes::ByteRules;
use crate::sim::model::{PRODUCT_CAPACITY, SLOTS};

/// What a slot still allows, and its stock as the round started.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(4))]
pub(super) struct SlotAllowance {
    spare: u8,
    appetite: u8,
    room: u8,
    stock: u8,
}

/// Each slot's allowance, with the rules laid out as vectors to match the [`Stock`].
#[derive(Default)]
pub(super) struct ComponentAllowances {
    slots: Vec<SlotAllowance>,
    kept: u8x16,
    desired: u8x16,
    capacity: u8x16,
    /// A mask of the slots that take any payment.
    bottomless: u8x16,
}

fn interleaved(even: u8x16, odd: u8x16) -> [u8x16; 2] {
    [u8x16::interleave_low(even, odd), u8x16::interleave_high(even, odd)]
}

impl ComponentAllowances {
    pub(super) fn restart(&mut self, cells: usize, rules: &ByteRules) {
        self.slots.resize((cells * SLOTS).next_multiple_of(16), SlotAllowance::default());
        self.kept = by_role(1, rules.reserve);
        self.desired = by_role(0, rules.desired);
        self.capacity = by_role(PRODUCT_CAPACITY as u8, rules.capacity);
        self.bottomless = by_role(u8::MAX, if rules.need_overflow { u8::MAX } else { 0 });
    }

    #[inline(always)]
    pub(super) fn start_round(&mut self, stock: &Stock) {
        for (&stock, allowances) in stock.vectors().iter().zip(self.slots.as_chunks_mut::<16>().0) {
            let spare = stock.saturating_sub(self.kept);
            let appetite = self.desired.saturating_sub(stock);
            let room = self.capacity.saturating_sub(stock) | self.bottomless;
            // Interleaving twice brings each slot's four bytes together.
            let [low, high] = interleaved(spare, room);
            let [other_low, other_high] = interleaved(appetite, stock);
            *allowances = cast([interleaved(low, other_low), interleaved(high, other_high)]);
        }
    }

    /// Those of two cells' slots, the first cell's first.
    #[inline(always)]
    pub(super) fn of_cells(&self, cells: [u32; 2]) -> [SlotAllowance; 2 * SLOTS] {
        cast(cells.map(|cell| self.slots.as_chunks::<SLOTS>().0[cell as usize]))
    }

    /// The largest amount that an offer's slots allow.
    #[inline(always)]
    pub(super) fn most(&self, [wants, pays, gives, takes]: [usize; 4]) -> u8 {
        let slots = &self.slots;
        slots[pays].spare.min(slots[gives].spare).min(slots[wants].appetite.min(slots[takes].room))
    }

    /// Lowers the allowances of a swap's slots.
    #[inline(always)]
    pub(super) fn use_up(&mut self, [wants, pays, gives, takes]: [usize; 4], amount: u8) {
        let slots = self.slots.as_mut_slice();
        for (from, to) in [(pays, takes), (gives, wants)] {
            slots[from].spare -= amount;
            slots[to].appetite = slots[to].appetite.saturating_sub(amount);
            // Four swaps could use up a byte of room, so a bottomless slot is topped up after each.
            slots[to].room = (slots[to].room - amount) | self.bottomless.as_array()[to % SLOTS];
        }
    }
}
