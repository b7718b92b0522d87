//! Swap rounds for a component of any size: the swap phase of any board, on a stock of bytes.

use super::meter::ComponentMeter;
use super::split::Component;
use super::stock::Stock;
use crate::sim::engine::bytes::ByteRules;
use crate::sim::engine::run_log::RunLog;
use crate::sim::engine::scalar::swaps::{EdgeEnd, GROUP, SlotLimits, SwapPhase};
use crate::sim::model::{PRODUCT_CAPACITY, Role, SLOTS};
use crate::support::Simd;

/// A component that is too large for a `SmallComponent`.
pub(super) struct LargeComponent {
    swap_phase: SwapPhase,
    /// The stock as a round starts.
    stock: Vec<[u32; SLOTS]>,
}

impl LargeComponent {
    pub(super) fn new(backend: Simd) -> Self {
        Self { swap_phase: SwapPhase::new(backend), stock: Vec::new() }
    }

    pub(super) fn load(&mut self, component: &Component, rules: &ByteRules) {
        let cells = component.members.len();
        let end = |cell: u32| EdgeEnd { cell, resources: component.members[cell as usize].resources, fee: 0 };
        self.swap_phase.load(cells, component.edges().map(|ends| ends.map(end)), rules.max_swap.into());
        let product = SlotLimits {
            role: Role::SourceOutput,
            capacity: PRODUCT_CAPACITY,
            kept_back: 1,
            desired: 0,
            is_bottomless: true,
        };
        let need = SlotLimits {
            role: Role::Need,
            capacity: rules.capacity.into(),
            kept_back: rules.reserve.into(),
            desired: rules.desired.into(),
            is_bottomless: rules.need_overflow,
        };
        for slot in 0..cells * SLOTS {
            self.swap_phase.set_slot(slot, if slot.is_multiple_of(SLOTS) { product } else { need });
        }
        self.stock.resize(cells.next_multiple_of(GROUP), [0; SLOTS]);
    }

    pub(super) fn start_tick(&mut self) {
        self.swap_phase.start_tick();
    }

    /// The last round's swaps, each as its edge and its slots.
    pub(super) fn last_swaps(&self) -> impl Iterator<Item = (usize, [usize; 4])> {
        self.swap_phase.accepted().map(|offer| (offer.edge, offer.slots))
    }

    /// Runs a swap round, and returns the number of swaps.
    #[inline(always)]
    pub(super) fn round(
        &mut self,
        stock: &mut Stock,
        run_log: &mut RunLog,
        mut meter: Option<&mut ComponentMeter>,
    ) -> u64 {
        for (wide, &byte) in self.stock.as_flattened_mut().iter_mut().zip(stock.cells().as_flattened()) {
            *wide = byte.into();
        }
        let swaps = self.swap_phase.round(&self.stock, &mut |offers| {
            if let Some(meter) = &mut meter {
                for (edge, _) in offers.iter() {
                    meter.note_offer(edge, true);
                }
            }
        });
        for offer in self.swap_phase.accepted() {
            stock.carry_out(offer.slots, offer.amount as u8, run_log);
            if let Some(meter) = &mut meter {
                meter.note_swap(offer.edge, offer.amount as u8);
            }
        }
        swaps
    }
}
