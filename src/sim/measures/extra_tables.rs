//! Which of the optional tables a run is to give.

use crate::sim::engine::RunOutputs;

/// What to record beyond the summary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ExtraTables {
    pub measures: bool,
    pub boards: bool,
    pub cells: bool,
    pub ticks: bool,
}

impl ExtraTables {
    const NONE: Self = Self { measures: false, boards: false, cells: false, ticks: false };
    pub(crate) const MEASURES: Self = Self { measures: true, ..Self::NONE };
    pub(crate) const BOARDS: Self = Self { boards: true, ..Self::NONE };
    pub(crate) const CELLS: Self = Self { cells: true, ..Self::NONE };
    #[cfg(test)]
    pub(crate) const ALL: Self = Self { measures: true, boards: true, cells: true, ticks: true };

    /// Whether a run has many rows.
    pub(crate) fn are_long(self) -> bool {
        self.cells || self.ticks
    }

    /// These outputs, with those that the tables take.
    pub(crate) fn added_to(self, outputs: RunOutputs) -> RunOutputs {
        RunOutputs { measures: self.measures, cell_records: self.cells, tick_records: self.ticks, ..outputs }
    }
}
