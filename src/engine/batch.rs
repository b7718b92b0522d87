//! What the engines are given, and give back, when they run many generated boards.

use std::ops::ControlFlow;

use super::CellState;
use crate::model::{CompactBoard, CompactCell, NO_RESOURCE, Resource, SLOTS};
use crate::parameters::Parameters;
use crate::score::Tally;

/// Boards to run, numbered from 0. Engines take and finish them in any order.
pub(crate) trait Batch {
    fn len(&self) -> usize;

    fn job(&self, number: usize) -> Job<'_>;

    /// May be called more than once for a job. Breaking abandons the job, and is only for after a stop.
    fn fill(&mut self, number: usize, board: &mut CompactBoard) -> ControlFlow<()>;

    fn wants_cell_ends(&self) -> bool {
        false
    }

    /// Called once for each job that runs to its end. `ends` is in cell order, and empty unless wanted.
    fn finish(&mut self, number: usize, tally: Tally, ends: &[CellEnd]);
}

#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub parameters: &'a Parameters,
    /// Strain only grows, so the run is dropped as soon as more cells than this have some.
    pub most_strained: u32,
}

/// A cell after the last tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellEnd {
    /// In the order of the cell's slots; 0 for those that it lacks.
    pub stock: [u32; SLOTS],
    pub strain: u64,
}

impl CellEnd {
    /// From slots that an engine has put in another `order`. Needs missing from it never swapped, and all fared
    /// like the first slot that it leaves unnamed.
    pub(super) fn new(compact: &CompactCell, order: [Resource; SLOTS], stock: [u8; SLOTS], strain: u64) -> Self {
        let position = |resource| order.iter().position(|&other| other == resource);
        let stock_of = |resource| position(resource).or(position(NO_RESOURCE)).map_or(0, |slot| stock[slot].into());
        Self {
            stock: compact.resources.map(|resource| if resource == NO_RESOURCE { 0 } else { stock_of(resource) }),
            strain,
        }
    }
}

impl From<&CellState> for CellEnd {
    fn from(cell: &CellState) -> Self {
        let stock = std::array::from_fn(|slot| cell.slots.get(slot).map_or(0, |slot| slot.quantity));
        Self { stock, strain: cell.strain() }
    }
}

/// How a byte engine's run of a board ended.
pub(super) enum Ending {
    Finished(Tally),
    /// For too much strain, or because it was asked to stop.
    Abandoned,
    /// See [`TallyBuilder::finish`](super::reckoning::Reckoning::finish).
    NeedsReplay,
}

/// A batch of one board.
pub(super) struct Single<'a> {
    pub parameters: &'a Parameters,
    pub board: &'a CompactBoard,
    pub result: Option<(Tally, Vec<CellEnd>)>,
}

impl Batch for Single<'_> {
    fn len(&self) -> usize {
        1
    }

    fn job(&self, _: usize) -> Job<'_> {
        Job { parameters: self.parameters, most_strained: u32::MAX }
    }

    fn fill(&mut self, _: usize, board: &mut CompactBoard) -> ControlFlow<()> {
        board.clone_from(self.board);
        ControlFlow::Continue(())
    }

    fn wants_cell_ends(&self) -> bool {
        true
    }

    fn finish(&mut self, _: usize, tally: Tally, ends: &[CellEnd]) {
        self.result = Some((tally, ends.to_vec()));
    }
}
