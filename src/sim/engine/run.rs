//! What a run gives.

use super::state::strained_cells;
use super::{CellState, Details, MeasureCounts};
use crate::sim::score::Tally;

/// A finished run, with its cells as they ended.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Run<Cells = Vec<CellState>> {
    pub tally: Tally,
    pub cells: Cells,
    /// `None` unless they were wanted.
    pub measures: Option<MeasureCounts>,
    pub details: Details,
}

impl<Cells> Run<Cells> {
    /// The same run, with its cells in another form.
    pub(crate) fn map_cells<Other>(self, convert: impl FnOnce(Cells) -> Other) -> Run<Other> {
        Run { tally: self.tally, cells: convert(self.cells), measures: self.measures, details: self.details }
    }
}

impl<Cells: AsRef<[CellState]>> Run<Cells> {
    /// Completes a tally with what the cells show.
    pub(super) fn new(mut tally: Tally, cells: Cells) -> Self {
        tally.glowing_cells = cells.as_ref().iter().filter(|cell| cell.glows()).count() as u32;
        tally.strained_cells = strained_cells(cells.as_ref()) as u32;
        Self { tally, cells, measures: None, details: Details::default() }
    }
}
