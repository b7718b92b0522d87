//! The observers that give a run's outputs, for the engines that run a scenario cell by cell.

use super::detail::{CellWatcher, TickWatcher};
use super::measuring::MeasureWatcher;
use super::{CellEnd, CellState, Details, Observer, Run, RunOutputs, TickRecord};
use crate::sim::model::Scenario;

pub(super) struct Watchers<'a> {
    outputs: RunOutputs,
    measures: Option<MeasureWatcher<'a>>,
    cells: Option<CellWatcher<'a>>,
    ticks: Vec<TickRecord>,
}

impl<'a> Watchers<'a> {
    /// For a run that is to be [read](Self::read) after each of `lengths`.
    pub(super) fn new(scenario: &'a Scenario, lengths: &[u32], outputs: RunOutputs) -> Self {
        Self {
            outputs,
            measures: outputs.measures.then(|| MeasureWatcher::new(scenario, lengths)),
            cells: outputs.cell_records.then(|| CellWatcher::new(scenario)),
            ticks: Vec::new(),
        }
    }

    pub(super) fn are_needed(&self) -> bool {
        self.measures.is_some() || self.cells.is_some() || self.outputs.tick_records
    }

    pub(super) fn observer(&mut self) -> impl Observer {
        let ticks = self.outputs.tick_records.then_some(TickWatcher::new(|record| self.ticks.push(record)));
        ((self.measures.as_mut(), self.cells.as_mut()), ticks)
    }

    /// Completes the run as it stands. If it `goes_on`, it can be read again later.
    pub(super) fn read(&mut self, mut run: Run<&[CellState]>, goes_on: bool) -> Run<Vec<CellEnd>> {
        let ticks = run.tally.ticks;
        run.measures = self.measures.as_mut().map(|watcher| watcher.read(ticks));
        run.details = Details {
            cells: self.cells.as_mut().map(|watcher| watcher.read(ticks, run.cells)).unwrap_or_default(),
            ticks: if goes_on { self.ticks.clone() } else { std::mem::take(&mut self.ticks) },
        };
        run.map_cells(
            |cells| if self.outputs.cell_ends { cells.iter().map(CellEnd::from).collect() } else { Vec::new() },
        )
    }
}
