//! A run with all that its rows take.

use super::{BoardFeatures, ExtraTables, Measures, damage};
use crate::sim::Summary;
use crate::sim::engine::{CellEnd, Details, Observer, Run, RunOutputs, Runner};
use crate::sim::model::Scenario;

/// A run, with what was asked for of it. The rest is empty.
#[derive(Clone, Debug)]
pub(crate) struct MeasuredRun {
    pub summary: Summary,
    /// Without `resilience`, until that is [added](add_resilience).
    pub measures: Option<Measures>,
    pub features: Option<BoardFeatures>,
    /// By cell, whether it has any strain at the end.
    pub strained: Vec<bool>,
    pub details: Details,
}

impl MeasuredRun {
    /// A run without details.
    pub(crate) fn new(
        summary: Summary,
        measures: Measures,
        features: Option<BoardFeatures>,
        strained: Vec<bool>,
    ) -> Self {
        Self { summary, measures: Some(measures), features, strained, details: Details::default() }
    }

    fn of(run: Run<Vec<CellEnd>>, scenario: &Scenario, tables: ExtraTables) -> Self {
        Self {
            summary: run.tally.into(),
            measures: Measures::of(&run),
            features: tables.boards.then(|| scenario.features()),
            strained: run.cells.iter().map(|end| end.strain > 0).collect(),
            details: run.details,
        }
    }

    /// Runs each scenario for its ticks, as [`Runner::run_all`] does. `None` after a stop.
    pub(crate) fn all(runner: &mut Runner, scenarios: &[(&Scenario, u32)], tables: ExtraTables) -> Option<Vec<Self>> {
        let outcomes = runner.run_all(scenarios, tables.added_to(RunOutputs::CELL_ENDS));
        outcomes
            .into_iter()
            .zip(scenarios)
            .map(|(outcome, (scenario, _))| Some(Self::of(outcome?, scenario, tables)))
            .collect()
    }

    /// Runs one scenario event by event, for an observer. `None` if the run is abandoned.
    pub(crate) fn observed(
        runner: &mut Runner,
        scenario: &Scenario,
        ticks: u32,
        tables: ExtraTables,
        observer: &mut dyn Observer,
    ) -> Option<Self> {
        let run = runner.run_observed(scenario, ticks, tables.added_to(RunOutputs::CELL_ENDS), observer)?;
        Some(Self::of(run, scenario, tables))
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
