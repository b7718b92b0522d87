//! Which of the optional tables a run is to give.

/// What to record beyond the summary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ExtraTables {
    pub measures: bool,
    pub cells: bool,
    pub ticks: bool,
}

impl ExtraTables {
    pub(crate) const MEASURES: Self = Self { measures: true, cells: false, ticks: false };
    #[cfg(test)]
    pub(crate) const ALL: Self = Self { measures: true, cells: true, ticks: true };

    /// Whether a run has to be observed. The fast engines give the measures themselves.
    pub(crate) fn needs_watchers(self) -> bool {
        self.cells || self.ticks
    }
}
