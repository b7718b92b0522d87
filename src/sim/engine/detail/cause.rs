//! Why a cell of a compact board is strained, from the stocks as the rounds of that tick started.

use super::{FirstStrain, StrainCause};
use crate::sim::engine::bytes::ByteRules;
use crate::sim::engine::holding::Holding;
use crate::sim::model::{NO_RESOURCE, Resource, SLOTS};

impl Holding {
    fn slot_of(&self, resource: Resource) -> Option<usize> {
        self.resources.iter().position(|&other| other == resource && resource != NO_RESOURCE)
    }

    fn has_spare(&self, slot: usize, rules: &ByteRules) -> bool {
        self.stock[slot] > if slot == 0 { 1 } else { rules.reserve }
    }

    fn takes(&self, resource: Resource, rules: &ByteRules) -> bool {
        self.slot_of(resource).is_some_and(|slot| slot == 0 || rules.need_overflow || self.stock[slot] < rules.capacity)
    }
}

/// A cell's first strain, while its neighbours are gone through for the cause.
#[derive(Clone, Copy)]
pub(in crate::sim::engine) struct StrainSearch(pub FirstStrain);

impl StrainSearch {
    /// Starts from the cell as that tick ended, with its slots in their own order.
    pub(in crate::sim::engine) fn new(tick: u32, overflows: bool, end: Holding) -> Self {
        let unmet = (1..SLOTS).find(|&slot| end.stock[slot] == 0).filter(|_| !overflows);
        let cause = if overflows { StrainCause::SourceFull } else { StrainCause::NoSupply };
        Self(FirstStrain { tick, cause, resource: end.resources[unmet.unwrap_or(0)] })
    }

    /// Whether a neighbour that has these resources can still change the cause.
    pub(in crate::sim::engine) fn depends_on(&self, resources: [Resource; SLOTS]) -> bool {
        self.0.cause < StrainCause::Outbid && resources.contains(&self.0.resource)
    }

    /// Takes in the cell and a neighbour as a round started, and whether their edge was used by then. A need keeps something back, so
    /// one that is unmet was empty in all rounds.
    pub(in crate::sim::engine) fn add_round(
        &mut self,
        own: Holding,
        neighbour: Holding,
        is_used: bool,
        rules: &ByteRules,
    ) {
        if neighbour.slot_of(self.0.resource).is_some_and(|slot| neighbour.has_spare(slot, rules)) {
            let can_pay =
                (0..SLOTS).any(|slot| own.has_spare(slot, rules) && neighbour.takes(own.resources[slot], rules));
            self.0.cause =
                self.0.cause.max(if is_used || can_pay { StrainCause::Outbid } else { StrainCause::NoPayment });
        }
    }
}
