//! Runs whole scenarios, each on the fastest path that can hold it.

use std::ops::ControlFlow;

use super::run::Outcome;
use super::{Batch, CellEnd, Job, Run, RunOutputs, Runner};
use crate::sim::Summary;
use crate::sim::model::{CompactBoard, Scenario};
use crate::support::{Engine, Stop};

/// What is true of a scenario that has no compact form, for a warning.
pub(crate) const NOT_COMPACT: &str = "cells differ in more than their resources, lie far apart, or have a win check";

/// The scenarios that have the compact form, as a batch.
struct CompactScenarios<'a> {
    /// Each with its position in `outcomes`.
    boards: Vec<(Job, CompactBoard, usize)>,
    outcomes: &'a mut [Outcome],
}

impl Batch for CompactScenarios<'_> {
    fn len(&self) -> usize {
        self.boards.len()
    }

    fn job(&self, number: usize) -> &Job {
        &self.boards[number].0
    }

    fn fill(&mut self, number: usize, board: &mut CompactBoard) -> ControlFlow<()> {
        board.clone_from(&self.boards[number].1);
        ControlFlow::Continue(())
    }

    fn finish(&mut self, number: usize, _: usize, run: Run<&[CellEnd]>) {
        self.outcomes[self.boards[number].2] = Some(run.with_cells(run.cells.to_vec()));
    }
}

impl Runner {
    /// Runs each scenario for its ticks, and returns the outcomes in the same order. Those that have the compact form run
    /// as one batch, so they can share the lanes.
    pub(crate) fn run_scenarios(&mut self, scenarios: &[(&Scenario, u32)], outputs: RunOutputs) -> Vec<Outcome> {
        let mut outcomes: Vec<Outcome> = scenarios.iter().map(|_| None).collect();
        let mut boards = Vec::new();
        for (at, &(scenario, ticks)) in scenarios.iter().enumerate() {
            // The oracle gets the scenario as it is, so that it checks the conversion too.
            let compact = (self.engine() != Engine::Reference).then(|| scenario.to_compact()).flatten();
            match compact {
                Some((form, board)) => boards.push((Job::new(form, scenario.rules, ticks, outputs), board, at)),
                None => outcomes[at] = self.run_in_full(scenario, ticks, outputs),
            }
        }
        boards.sort_by(|a, b| a.0.cmp(&b.0));
        self.run(&mut CompactScenarios { boards, outcomes: &mut outcomes });
        outcomes
    }

    /// Runs one scenario.
    pub(crate) fn run_scenario(&mut self, scenario: &Scenario, ticks: u32, outputs: RunOutputs) -> Outcome {
        self.run_scenarios(&[(scenario, ticks)], outputs).pop().flatten()
    }
}

impl Scenario {
    /// Runs the scenario for so many ticks, and returns the game's numbers.
    ///
    /// ```
    /// use cellsweep::{Choices, Flag, Preset, RandomSource, Scenario};
    ///
    /// let parameters = Choices::new().preset(Preset::Stocked).rng([RandomSource::Dotnet]).parameters()?;
    /// let summary = Scenario::generate(&parameters, 1)?.run(500);
    /// assert_eq!(summary.total_score, 335_772);
    /// assert!(!summary.has(Flag::LowStrain));
    /// # Ok::<(), cellsweep::Error>(())
    /// ```
    pub fn run(&self, ticks: u32) -> Summary {
        let run = Runner::new(Engine::Scalar.into(), Stop::default()).run_scenario(self, ticks, RunOutputs::TALLY);
        run.expect("nothing can stop this run").tally.into()
    }
}
