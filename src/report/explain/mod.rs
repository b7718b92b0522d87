//! Why a run is won or not, and stable or not, in words.

mod stability;
mod win;

use serde::Serialize;

use super::difference_in_play;
use crate::engine::Runner;
use crate::measures::{Detail, DetailedRun};
use crate::model::{Adjacency, Resource, Scenario};
use crate::text::quoted;
use win::Flows;

/// One part of the explanation of a run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// The question that it answers, such as "Why it is not stable".
    pub title: String,
    /// Sentences, as printable text.
    pub lines: Vec<String>,
}

struct ExplainedRun<'a> {
    scenario: &'a Scenario,
    adjacency: Adjacency,
    ticks: u32,
    detailed: DetailedRun,
    flows: Flows,
}

/// Replays the run. For a level, the first section is about its win. `None` if it is abandoned.
pub(crate) fn explain(runner: &mut Runner, scenario: &Scenario, ticks: u32) -> Option<Vec<Section>> {
    let run = ExplainedRun::new(runner, scenario, ticks)?;
    let mut win = run.why_won().or_else(|| run.why_not_won());
    let in_play = difference_in_play(runner, scenario, ticks, &run.detailed.summary).ok()?;
    win.iter_mut().for_each(|section| section.lines.extend(in_play.clone()));
    Some([win, Some(run.flags()), run.strain()].into_iter().flatten().collect())
}

/// Nothing if it is won, or if the run is abandoned.
pub(crate) fn why_not_won(runner: &mut Runner, scenario: &Scenario, ticks: u32) -> Vec<String> {
    ExplainedRun::new(runner, scenario, ticks)
        .and_then(|run| run.why_not_won())
        .map(|section| section.lines)
        .unwrap_or_default()
}

impl<'a> ExplainedRun<'a> {
    fn new(runner: &mut Runner, scenario: &'a Scenario, ticks: u32) -> Option<Self> {
        let adjacency = Adjacency::of(scenario);
        let mut flows = Flows::new(scenario, &adjacency);
        let detailed =
            DetailedRun::new(runner, scenario, ticks, Detail { cells: true, ..Detail::default() }, Some(&mut flows))?;
        Some(Self { scenario, adjacency, ticks, detailed, flows })
    }

    fn cell(&self, cell: usize) -> String {
        format!("{} at {}", quoted(&self.scenario.cells[cell].id), self.scenario.cells[cell].tile)
    }

    fn resource(&self, resource: Resource) -> String {
        quoted(self.scenario.resource_name(resource))
    }
}
