//! A run that is replayed to be explained.

use super::flows::Flows;
use super::sentence::Phrase;
use crate::sim::engine::Runner;
use crate::sim::measures::{ExtraTables, MeasuredRun};
use crate::sim::model::{Adjacency, Resource, Scenario};
use crate::support::text::quoted;

/// A finished run, with all that was seen of it.
pub(super) struct ExplainedRun<'a> {
    pub scenario: &'a Scenario,
    pub adjacency: Adjacency,
    pub ticks: u32,
    pub detailed: MeasuredRun,
    pub flows: Flows,
}

impl<'a> ExplainedRun<'a> {
    pub(super) fn new(runner: &mut Runner, scenario: &'a Scenario, ticks: u32) -> Option<Self> {
        let adjacency = Adjacency::of(scenario);
        let mut flows = Flows::new(scenario, &adjacency);
        let detailed = MeasuredRun::observed(runner, scenario, ticks, ExtraTables::CELLS, &mut flows)?;
        Some(Self { scenario, adjacency, ticks, detailed, flows })
    }

    pub(super) fn cell(&self, at: usize) -> Phrase {
        let cell = &self.scenario.cells[at];
        Phrase::of_cells(format!("{} at {}", quoted(&cell.id), cell.tile), [at])
    }

    pub(super) fn resource_name(&self, resource: Resource) -> String {
        quoted(self.scenario.resource_name(resource))
    }
}
