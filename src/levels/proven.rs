//! A level whose solution has passed its tests, with the figures that its definition and its maker report.

use super::WinTest;
use super::difficulty::{DIFFICULTY_SEED, difficulty};
use crate::sim::engine::{RunOutputs, Runner};
use crate::sim::model::Scenario;
use crate::sim::{Life, Summary, TEST_TICKS};
use crate::support::{Error, Result};

pub(crate) struct ProvenLevel {
    pub start: Scenario,
    pub solution: Scenario,
    /// The fewest moves from one to the other.
    pub moves: u32,
    /// The solution's 200 ticks after one move, as `levels check` runs them.
    pub life: Life,
    /// Its 900 ticks after one move.
    pub long_run: Summary,
    /// In bits, as `levels check` gives it.
    pub difficulty: f64,
}

impl ProvenLevel {
    /// Runs the solution and rates the start. Their grid must be one that cells can be moved on.
    pub(crate) fn new(start: Scenario, solution: Scenario, moves: u32, runner: &mut Runner) -> Result<Self> {
        Ok(Self {
            life: WinTest::PLAY.life(&solution, runner)?,
            long_run: runner
                .run(&WinTest::PLAY.applied_to(&solution), TEST_TICKS, RunOutputs::TALLY)
                .ok_or(Error::Stopped)?
                .tally
                .into(),
            difficulty: difficulty(&start, DIFFICULTY_SEED, runner).ok_or(Error::Stopped)?,
            start,
            solution,
            moves,
        })
    }
}
