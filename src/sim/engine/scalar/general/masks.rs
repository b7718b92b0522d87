//! Sets of a cell's slots, with a bit for each, so that a tick asks about all four at once.

use crate::sim::engine::CellState;
use crate::sim::model::{Role, SLOTS, Slot};

/// Which of a cell's slots are what.
#[derive(Clone, Copy)]
pub(super) struct SlotMasks {
    /// Those that a reaction uses up; none if the cell cannot react.
    pub used_up: u8,
    pub needs: u8,
    /// The needs that are empty between two ticks.
    pub empty_needs: u8,
    /// The needs that were unmet in the last tick.
    pub unmet: u8,
}

impl SlotMasks {
    pub(super) fn of(cell: &CellState) -> Self {
        let needs = slots_where(cell, |slot| slot.role == Role::Need);
        let can_react = needs != 0 && !cell.kind.is_myco();
        let used_up = slots_where(cell, |slot| can_react && slot.role.is_used_up());
        Self { used_up, needs, empty_needs: empty_slots(cell) & needs, unmet: 0 }
    }
}

#[inline(always)]
fn slots_where(cell: &CellState, test: impl Fn(&Slot) -> bool) -> u8 {
    (0..SLOTS).fold(0, |mask, at| mask | u8::from(cell.slots.get(at).is_some_and(&test)) << at)
}

#[inline(always)]
pub(super) fn empty_slots(cell: &CellState) -> u8 {
    slots_where(cell, |slot| slot.quantity == 0)
}

/// Counts the bits among the lowest four. A portable build has no instruction for that.
pub(super) fn count_of_four(mask: u8) -> u64 {
    const BITS_SET: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
    BITS_SET[usize::from(mask & 15)].into()
}
