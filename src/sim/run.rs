//! The simplest way to run a scenario.

use super::Summary;
use super::engine::{RunOutputs, Runner};
use super::model::Scenario;
use crate::support::{Engine, Stop};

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
        let run = Runner::new(Engine::Scalar.into(), Stop::default()).run(self, ticks, RunOutputs::TALLY);
        run.expect("nothing can stop this run").tally.into()
    }
}
