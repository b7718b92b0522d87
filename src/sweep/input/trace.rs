//! Tracing a run, event by event.

use std::ops::{ControlFlow, RangeInclusive};

use super::RunSpec;
use crate::sim::engine::Runner;
use crate::sim::measures::{ExtraTables, MeasuredRun, Trace, TraceLine};
use crate::sim::model::Scenario;
use crate::support::text::quoted;
use crate::support::{Error, Result, RunOptions, did_you_mean};

/// Which ticks and cells a [trace](RunSpec::trace) shows.
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct TraceFilter {
    ticks: Option<RangeInclusive<u32>>,
    cells: Vec<String>,
}

impl TraceFilter {
    /// All ticks and all cells.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only these ticks. Tick 0 is the state after loading.
    pub fn ticks(self, ticks: RangeInclusive<u32>) -> Self {
        Self { ticks: Some(ticks), ..self }
    }

    /// Only the cells with these ids. An item that is no cell's id is taken as several, with commas between them.
    pub fn cells(self, ids: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { cells: ids.into_iter().map(Into::into).collect(), ..self }
    }

    /// By cell, whether it is shown; `None` if all are.
    fn chosen(&self, scenario: &Scenario) -> Result<Option<Vec<bool>>> {
        let ids = || scenario.cells.iter().map(|cell| cell.id.as_str());
        let mut chosen = vec![false; scenario.cells.len()];
        for list in &self.cells {
            for id in if ids().any(|id| id == list) { vec![list.as_str()] } else { list.split(',').collect() } {
                let unknown =
                    || Error::Invalid(format!("there is no cell {} to trace{}", quoted(id), did_you_mean(id, ids())));
                chosen[ids().position(|other| other == id).ok_or_else(unknown)?] = true;
            }
        }
        Ok((!self.cells.is_empty()).then_some(chosen))
    }
}

impl RunSpec {
    /// Makes the run, and hands over each event, and the slots after each tick, until `each` breaks.
    ///
    /// # Errors
    /// If the filter names a cell that the scenario lacks, or the run is stopped.
    pub fn trace(
        &self,
        filter: &TraceFilter,
        options: &RunOptions,
        mut each: impl FnMut(&TraceLine<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        let chosen = filter.chosen(&self.scenario).map_err(|error| error.within(self.title()))?;
        let ticks = filter.ticks.clone().unwrap_or(0..=u32::MAX);
        let last = self.ticks().min(*ticks.end());
        let mut trace = Trace::new(&self.scenario, ticks, chosen, |line| each(&line).is_continue());
        MeasuredRun::observed(&mut Runner::of(options), &self.scenario, last, ExtraTables::default(), &mut trace);
        options.stop.check()
    }
}
