//! The cells' records for any scenario, on the engines that carry observers. The byte engines are held to this.

use std::ops::ControlFlow;

use super::{CellRecord, CellStory, FirstStrain, StrainCause};
use crate::sim::engine::trading_groups::LastSwaps;
use crate::sim::engine::{CellState, Cells, Event, Observer, TickEnd};
use crate::sim::model::{Adjacency, Role, SLOTS, Scenario};

/// An observer that keeps a [`CellRecord`] for each cell.
pub(in crate::sim::engine) struct CellWatcher<'a> {
    scenario: &'a Scenario,
    adjacency: Adjacency,
    stories: Vec<CellStory>,
    last_swaps: LastSwaps,
    /// The cells not yet strained, mycos aside.
    calm: Vec<usize>,
    /// For each calm cell, how far each of its slots has got in this tick.
    progress: Vec<[StrainCause; SLOTS]>,
}

impl<'a> CellWatcher<'a> {
    pub(in crate::sim::engine) fn new(scenario: &'a Scenario) -> Self {
        let cells = scenario.cells.len();
        Self {
            scenario,
            adjacency: Adjacency::of(scenario),
            stories: vec![CellStory::default(); cells],
            last_swaps: LastSwaps::of_unknown_edges(cells),
            calm: (0..cells).filter(|&cell| !scenario.cells[cell].kind.is_myco()).collect(),
            progress: vec![Default::default(); cells],
        }
    }

    /// Returns the records of a run that ends now, after so many ticks and with its cells in these states.
    pub(in crate::sim::engine) fn read(&mut self, ticks: u32, states: &[CellState]) -> Vec<CellRecord> {
        let groups = self.last_swaps.groups(states.len(), ticks);
        let record = |(cell, state): (usize, &CellState)| CellRecord {
            state: state.clone(),
            story: self.stories[cell],
            trading_group: groups.find(cell) as u32,
        };
        states.iter().enumerate().map(record).collect()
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
        !self.calm.is_empty()
    }

    fn offer(&mut self, _: usize, asker: usize, want: usize) {
        self.progress[asker][want] = StrainCause::Outbid;
    }

    #[inline]
    fn event(&mut self, tick: u32, event: Event) {
        match event {
            Event::Overflow { cell, resource, .. } => {
                self.stories[cell].first_strain.get_or_insert(FirstStrain {
                    tick,
                    cause: StrainCause::SourceFull,
                    resource,
                });
            }
            Event::UnmetNeed { cell, slot } if self.stories[cell].first_strain.is_none() => {
                let cause = self.progress[cell][slot];
                let resource = self.scenario.cells[cell].slots[slot].resource;
                self.stories[cell].first_strain = Some(FirstStrain { tick, cause, resource });
            }
            Event::Swap(swap) => {
                self.stories[swap.asker].swaps_asked += 1;
                self.stories[swap.asker].swaps += 1;
                self.stories[swap.giver].swaps += 1;
                self.last_swaps.edges[swap.edge] = ([swap.asker as u32, swap.giver as u32], tick);
            }
            Event::Reaction { cell } => self.stories[cell].reactions += 1,
            Event::UnmetNeed { .. } | Event::Won => {}
        }
    }

    fn tick_ends(&mut self, _: &mut TickEnd<'_>) -> ControlFlow<()> {
        self.calm.retain(|&cell| self.stories[cell].first_strain.is_none());
        for &cell in &self.calm {
            self.progress[cell] = Default::default();
        }
        ControlFlow::Continue(())
    }
}
