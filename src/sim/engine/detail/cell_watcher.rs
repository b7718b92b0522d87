//! The cells' records for any scenario, on the engines that carry observers. The byte engines are held to this.

use std::ops::ControlFlow;

use super::{CellRecord, FirstStrain, StrainCause};
use crate::sim::engine::{Cells, Event, Observer, TickEnd};
use crate::sim::model::{Adjacency, Role, SLOTS, Scenario};
use crate::sim::score::window;
use crate::support::UnionFind;

/// An observer that keeps a [`CellRecord`] for each cell.
pub(crate) struct CellWatcher<'a> {
    scenario: &'a Scenario,
    adjacency: Adjacency,
    last_window_after: u32,
    records: Vec<CellRecord>,
    groups: UnionFind,
    /// The cells not yet strained, mycos aside.
    calm: Vec<usize>,
    /// For each cell, how far each of its slots has got in this tick.
    progress: Vec<[StrainCause; SLOTS]>,
}

impl<'a> CellWatcher<'a> {
    pub(crate) fn new(scenario: &'a Scenario, ticks: u32) -> Self {
        let cells = scenario.cells.len();
        Self {
            scenario,
            adjacency: Adjacency::of(scenario),
            last_window_after: ticks - window(ticks),
            records: vec![CellRecord::default(); cells],
            groups: UnionFind::new(cells),
            calm: (0..cells).filter(|&cell| !scenario.cells[cell].kind.is_myco()).collect(),
            progress: vec![Default::default(); cells],
        }
    }

    pub(crate) fn finish(mut self) -> Vec<CellRecord> {
        for (cell, record) in self.records.iter_mut().enumerate() {
            record.trading_group = self.groups.find(cell) as u32;
        }
        self.records
    }
}

impl Observer for CellWatcher<'_> {
    fn round_starts(&mut self, cells: &mut dyn Cells, used: &[bool]) {
        if self.calm.is_empty() {
            return;
        }
        let cells = cells.states();
        let CellWatcher { scenario, adjacency, calm, progress, .. } = self;
        for &cell in calm.iter() {
            let slots = cells[cell].slots.iter().zip(&mut progress[cell]);
            for (need, progress) in slots.filter(|(slot, _)| slot.role == Role::Need && slot.quantity == 0) {
                for (neighbour, edge) in adjacency.links(cell) {
                    let giver = &cells[neighbour];
                    let spare = |slot: usize| giver.allowance(&giver.slots[slot], &scenario.rules).spare;
                    if giver.slot_of(need.resource).is_some_and(|slot| spare(slot) > giver.kind.fee()) {
                        *progress =
                            (*progress).max(if used[edge] { StrainCause::Outbid } else { StrainCause::NoPayment });
                    }
                }
            }
        }
    }

    fn wants_offers(&self) -> bool {
        true
    }

    fn offer(&mut self, _: usize, asker: usize, want: usize) {
        self.progress[asker][want] = StrainCause::Outbid;
    }

    fn event(&mut self, tick: u32, event: Event) {
        match event {
            Event::Overflow { cell, resource, .. } => {
                self.records[cell].first_strain.get_or_insert(FirstStrain {
                    tick,
                    cause: StrainCause::SourceFull,
                    resource,
                });
            }
            Event::UnmetNeed { cell, slot } => {
                let cause = self.progress[cell][slot];
                let resource = self.scenario.cells[cell].slots[slot].resource;
                self.records[cell].first_strain.get_or_insert(FirstStrain { tick, cause, resource });
            }
            Event::Swap(swap) => {
                self.records[swap.asker].swaps_asked += 1;
                self.records[swap.asker].swaps += 1;
                self.records[swap.giver].swaps += 1;
                if tick > self.last_window_after {
                    self.groups.join(swap.asker, swap.giver);
                }
            }
            Event::Reaction { cell } => self.records[cell].reactions += 1,
            Event::Won => {}
        }
    }

    fn tick_ends(&mut self, _: &mut TickEnd<'_>) -> ControlFlow<()> {
        self.calm.retain(|&cell| self.records[cell].first_strain.is_none());
        self.progress.fill(Default::default());
        ControlFlow::Continue(())
    }
}
