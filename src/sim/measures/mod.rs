//! What the game itself does not work out: the added measures, detail by cell and by tick, and traces.

mod cells;
pub(crate) mod damage;
mod qualities;
#[cfg(test)]
mod tests;
mod ticks;
mod trace;

pub(crate) use cells::{CellRecord, StrainCause};
pub use qualities::Measures;
pub(crate) use qualities::QUALITIES;
pub(crate) use ticks::{TickRecord, TickWatcher};
pub(crate) use trace::Trace;
pub use trace::TraceLine;

use super::Summary;
use super::engine::{CellState, MeasureWatcher, Observer, Runner};
use super::model::Scenario;
use cells::CellWatcher;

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

    /// Whether it takes a [`DetailedRun`]. The fast engines give the measures themselves.
    pub(crate) fn needs_watchers(self) -> bool {
        self.cells || self.ticks
    }
}

/// A run in detail. What was not asked for is empty.
pub(crate) struct DetailedRun {
    pub summary: Summary,
    /// After the last tick.
    pub states: Vec<CellState>,
    pub measures: Option<Measures>,
    pub cells: Vec<CellRecord>,
    pub ticks: Vec<TickRecord>,
}

impl DetailedRun {
    /// Runs a scenario, and records the detail. `extra` watches the same run. Returns `None` if the run is abandoned.
    pub(crate) fn new(
        runner: &mut Runner,
        scenario: &Scenario,
        ticks: u32,
        extra_tables: ExtraTables,
        extra: Option<&mut dyn Observer>,
    ) -> Option<Self> {
        let mut detailed = Self::without_resilience(runner, scenario, ticks, extra_tables, extra)?;
        if let Some(measures) = &mut detailed.measures {
            measures.resilience = damage::resilience(runner, &[(scenario, ticks)])?.pop();
        }
        Some(detailed)
    }

    /// Like [`Self::new`], for callers that need no resilience, or get it from [`damage`] for many runs at once.
    pub(crate) fn without_resilience(
        runner: &mut Runner,
        scenario: &Scenario,
        ticks: u32,
        extra_tables: ExtraTables,
        extra: Option<&mut dyn Observer>,
    ) -> Option<Self> {
        let mut qualities = extra_tables.measures.then(|| MeasureWatcher::new(scenario, ticks));
        let mut by_cell = extra_tables.cells.then(|| CellWatcher::new(scenario, ticks));
        let mut tick_records = Vec::new();
        let by_tick = extra_tables.ticks.then_some(TickWatcher::new(|record| tick_records.push(record)));
        let watchers = ((qualities.as_mut(), by_cell.as_mut()), by_tick);
        // Sweeps have no extra observer, and would pay 1% for asking at each event whether there is one.
        let run = match extra {
            None => runner.observe(scenario, ticks, watchers),
            Some(extra) => runner.observe(scenario, ticks, (watchers, extra)),
        }?;
        Some(Self {
            summary: run.tally.into(),
            states: run.cells.to_vec(),
            measures: qualities.map(|watcher| Measures::new(&watcher.finish(), run.tally)),
            cells: by_cell.map(CellWatcher::finish).unwrap_or_default(),
            ticks: tick_records,
        })
    }
}
