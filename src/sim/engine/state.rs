//! A cell during a run, and what its slots allow.

use arrayvec::ArrayVec;

use crate::sim::model::{Cell, CellKind, Resource, Role, Rules, SLOTS, Slot};
use crate::sim::score;

/// More room than any swap can use, yet safe to add a fee to.
pub(super) const UNLIMITED: u32 = 1 << 31;
const MYCO_CAPACITY: u32 = 500;

/// All that changes about a cell during a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CellState {
    pub kind: CellKind,
    pub slots: ArrayVec<Slot, SLOTS>,
    pub glow: u32,
    pub unmet_needs: u64,
    pub overflows: u64,
}

impl CellState {
    /// Returns the cell's state before tick 1. A myco starts with no slots, and after a move no cell has any stock.
    pub(super) fn new(cell: &Cell, rules: &Rules) -> Self {
        let mut slots = if cell.kind.is_myco() { ArrayVec::new() } else { cell.slots.clone() };
        if !rules.is_as_loaded() {
            for slot in &mut slots {
                slot.quantity = 0;
            }
        }
        Self { kind: cell.kind, slots, glow: u32::from(cell.kind == CellKind::WhiteMyco), unmet_needs: 0, overflows: 0 }
    }

    pub(crate) fn glows(&self) -> bool {
        self.glow > 0
    }

    pub(crate) fn strain(&self) -> u64 {
        score::strain(self.unmet_needs, self.overflows)
    }

    pub(crate) fn slot_of(&self, resource: Resource) -> Option<usize> {
        self.slots.iter().position(|slot| slot.resource == resource)
    }

    pub(crate) fn needs(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(|slot| slot.role == Role::Need)
    }

    /// Returns how many units of the slot the cell will not swap away.
    pub(super) fn kept_back(&self, slot: &Slot, rules: &Rules) -> u32 {
        match slot.role {
            _ if self.kind.is_myco() => 0,
            Role::SourceOutput => self.needs().next().map_or(0, |_| 1),
            Role::Need => rules.need_reserve,
            Role::AcceptOnly | Role::Catalyst => 0,
        }
    }

    /// Returns the stock at which the cell stops asking for the slot's resource.
    pub(super) fn desired(&self, slot: &Slot, rules: &Rules) -> u32 {
        if self.kind.is_myco() { slot.capacity } else { slot.capacity.min(rules.need_desired) }
    }

    /// Whether the slot takes any payment, and drops what does not fit.
    pub(super) fn is_bottomless(&self, slot: &Slot, rules: &Rules) -> bool {
        slot.role == Role::SourceOutput || (slot.role == Role::Need && rules.need_overflow && !self.kind.is_myco())
    }

    pub(crate) fn allowance(&self, slot: &Slot, rules: &Rules) -> Allowance {
        Allowance {
            spare: slot.quantity.saturating_sub(self.kept_back(slot, rules)),
            appetite: self.desired(slot, rules).saturating_sub(slot.quantity),
            room: if self.is_bottomless(slot, rules) { UNLIMITED } else { slot.capacity - slot.quantity },
        }
    }

    pub(super) fn can_react(&self) -> bool {
        let stocked = self.slots.iter().all(|slot| slot.quantity > 0 || !slot.role.is_used_up());
        stocked && !self.kind.is_myco() && self.needs().next().is_some()
    }

    /// Gives a myco these resources, half full. Returns whether anything changed.
    pub(super) fn adopt(&mut self, resources: &[Resource]) -> bool {
        let slot =
            |&resource| Slot { resource, role: Role::Need, quantity: MYCO_CAPACITY / 2, capacity: MYCO_CAPACITY };
        let before = std::mem::replace(&mut self.slots, resources.iter().map(slot).collect());
        before != self.slots
    }
}

/// What a slot can still give and take in a round.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Allowance {
    pub spare: u32,
    pub appetite: u32,
    pub room: u32,
}

impl Allowance {
    /// Lowers appetite and room for the units that an accepted offer will bring.
    pub(super) fn promise_in(&mut self, units: u32) {
        self.appetite = self.appetite.saturating_sub(units);
        if self.room != UNLIMITED {
            self.room -= units;
        }
    }
}

/// Adds units up to the capacity, and returns how many did not fit.
pub(super) fn pour(slot: &mut Slot, units: u32) -> u32 {
    let fitting = units.min(slot.capacity - slot.quantity);
    slot.quantity += fitting;
    units - fitting
}

/// Counts the cells that have any strain.
pub(super) fn strained_cells(cells: &[CellState]) -> usize {
    cells.iter().filter(|cell| cell.strain() > 0).count()
}
