//! What a component's slots allow during a swap round.

use crate::engine::run_log::CellLog;
use crate::model::SLOTS;

/// What a slot still allows, and its stock as the round started.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(4))]
pub(super) struct SlotAllowance {
    pub spare: u8,
    appetite: u8,
    room: u8,
    stock: u8,
}

/// A component's stock and allowances during one swap round, both by slot.
pub(super) struct Round<'a> {
    pub stock: &'a mut [u8],
    pub allowances: &'a mut [SlotAllowance],
    /// The capacities, and a mask of the slots that take any payment, both by a slot's position in its cell.
    pub capacity: &'a [u8; 16],
    pub bottomless: &'a [u8; 16],
}

impl Round<'_> {
    /// The largest amount that an offer's slots allow.
    #[inline(always)]
    pub(super) fn most(&self, [wants, pays, gives, takes]: [usize; 4]) -> u8 {
        self.allowances[pays]
            .spare
            .min(self.allowances[gives].spare)
            .min(self.allowances[wants].appetite.min(self.allowances[takes].room))
    }

    /// Makes a swap: moves `amount` each way, lowers the allowances, and logs the tick for the two slots that send.
    #[inline(always)]
    pub(super) fn carry_out(
        &mut self,
        [wants, pays, gives, takes]: [usize; 4],
        amount: u8,
        tick: u32,
        logs: &mut [CellLog],
    ) {
        for (from, to) in [(pays, takes), (gives, wants)] {
            self.allowances[from].spare -= amount;
            self.stock[from] -= amount;
            logs[from / SLOTS].last_sent[from % SLOTS] = tick;
            self.allowances[to].appetite = self.allowances[to].appetite.saturating_sub(amount);
            // Four swaps could use up a byte of room, so a bottomless slot is topped up after each.
            self.allowances[to].room = (self.allowances[to].room - amount) | self.bottomless[to % SLOTS];
            self.stock[to] = (self.stock[to] + amount).min(self.capacity[to % SLOTS]);
        }
    }
}
