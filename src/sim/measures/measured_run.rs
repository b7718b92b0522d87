//! A run with all that its rows take.

use super::{ExtraTables, Measures, damage};
use crate::sim::Summary;
use crate::sim::engine::{
    CellRecord, CellState, CellWatcher, MeasureWatcher, Observer, RunOutputs, Runner, TickRecord, TickWatcher,
};
use crate::sim::model::Scenario;

/// A run, with what was asked for of it. The rest is empty.
#[derive(Clone, Debug)]
pub(crate) struct MeasuredRun {
    pub summary: Summary,
    /// Without `resilience`, until that is [added](add_resilience).
    pub measures: Option<Measures>,
    /// By cell, whether it has any strain at the end.
    pub strained: Vec<bool>,
    /// After the last tick. Only a run that was observed has them.
    pub states: Vec<CellState>,
    pub cells: Vec<CellRecord>,
    pub ticks: Vec<TickRecord>,
}

impl MeasuredRun {
    /// A run that was not observed.
    pub(crate) fn new(summary: Summary, measures: Option<Measures>, strained: Vec<bool>) -> Self {
        Self { summary, measures, strained, states: Vec::new(), cells: Vec::new(), ticks: Vec::new() }
    }

    /// Runs each scenario for its ticks, on the fastest path that gives these tables. `None` after a stop.
    pub(crate) fn all(runner: &mut Runner, scenarios: &[(&Scenario, u32)], tables: ExtraTables) -> Option<Vec<Self>> {
        if tables.needs_watchers() {
            return scenarios
                .iter()
                .map(|&(scenario, ticks)| Self::observed(runner, scenario, ticks, tables, None))
                .collect();
        }
        let mut runs = Vec::new();
        for outcome in runner.run_all(scenarios, RunOutputs { measures: tables.measures, ..RunOutputs::CELL_ENDS }) {
            let run = outcome?;
            runs.push(Self::new(
                run.tally.into(),
                Measures::of(&run),
                run.cells.iter().map(|end| end.strain > 0).collect(),
            ));
        }
        Some(runs)
    }

    /// Runs one scenario event by event. `extra` watches the same run. `None` if the run is abandoned.
    pub(crate) fn observed(
        runner: &mut Runner,
        scenario: &Scenario,
        ticks: u32,
        tables: ExtraTables,
        extra: Option<&mut dyn Observer>,
    ) -> Option<Self> {
        let mut qualities = tables.measures.then(|| MeasureWatcher::new(scenario, ticks));
        let mut by_cell = tables.cells.then(|| CellWatcher::new(scenario, ticks));
        let mut tick_records = Vec::new();
        let by_tick = tables.ticks.then_some(TickWatcher::new(|record| tick_records.push(record)));
        let run = runner.observe(scenario, ticks, ((qualities.as_mut(), by_cell.as_mut()), (by_tick, extra)))?;
        Some(Self {
            summary: run.tally.into(),
            measures: qualities.map(|watcher| Measures::new(&watcher.finish(), run.tally)),
            strained: run.cells.iter().map(|state| state.strain() > 0).collect(),
            states: run.cells.to_vec(),
            cells: by_cell.map(CellWatcher::finish).unwrap_or_default(),
            ticks: tick_records,
        })
    }
}

/// Runs the damaged copies of the scenarios, and puts the result into the measures of their `runs`. `None` after a stop.
pub(crate) fn add_resilience(
    runner: &mut Runner,
    scenarios: &[(&Scenario, u32)],
    runs: &mut [MeasuredRun],
) -> Option<()> {
    for (run, resilience) in runs.iter_mut().zip(damage::resilience(runner, scenarios)?) {
        if let Some(measures) = &mut run.measures {
            measures.resilience = Some(resilience);
        }
    }
    Some(())
}
