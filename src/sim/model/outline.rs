//! What a cell holds, produces and needs before the first tick, and what follows for two that touch.

use super::{Cell, CompactCell, NO_RESOURCE, Resource, Role, SLOTS, matching_slots};

/// A cell without its stock and its rates. A myco has no slots, as it has yet to choose them.
#[derive(Clone, Copy)]
pub(crate) struct CellOutline {
    /// By slot, with [`NO_RESOURCE`] for those that it lacks.
    pub resources: [Resource; SLOTS],
    /// A bit for each slot that holds a product, that holds a need, and from which its reaction takes a unit.
    pub products: u16,
    pub needs: u16,
    pub used_up: u16,
    is_myco: bool,
}

/// What two touching cells are to each other.
pub(crate) struct Neighbourhood {
    /// Whether they could ever swap: one is a myco, or they have two resources in common.
    pub can_trade: bool,
    /// For each, a bit for each of its needs that is a product of the other.
    pub needs_met: [u16; 2],
}

impl From<&Cell> for CellOutline {
    fn from(cell: &Cell) -> Self {
        let slots = cell.fixed_slots();
        let with = |is_wanted: fn(Role) -> bool| {
            slots.iter().rev().fold(0, |bits, slot| bits << 1 | u16::from(is_wanted(slot.role)))
        };
        let needs = with(|role| role == Role::Need);
        Self {
            resources: std::array::from_fn(|slot| slots.get(slot).map_or(NO_RESOURCE, |slot| slot.resource)),
            products: with(|role| role == Role::SourceOutput),
            needs,
            // A cell without a need never reacts.
            used_up: if needs == 0 { 0 } else { with(Role::is_used_up) },
            is_myco: cell.kind.is_myco(),
        }
    }
}

impl From<&CompactCell> for CellOutline {
    fn from(cell: &CompactCell) -> Self {
        let slots = (2 << cell.need_count()) - 1;
        Self { resources: cell.resources, products: 1, needs: slots & !1, used_up: slots, is_myco: false }
    }
}

impl CellOutline {
    #[inline]
    pub(crate) fn beside(&self, other: &Self) -> Neighbourhood {
        let matches = matching_slots(self.resources, other.resources);
        let mut needs_met = [0; 2];
        for slot in 0..SLOTS {
            let partners = matches >> (SLOTS * slot);
            needs_met[0] |= u16::from(partners & other.products != 0) << slot;
            needs_met[1] |= partners * (self.products >> slot & 1);
        }
        Neighbourhood {
            can_trade: self.is_myco | other.is_myco | (matches.count_ones() >= 2),
            needs_met: [needs_met[0] & self.needs, needs_met[1] & other.needs],
        }
    }
}
