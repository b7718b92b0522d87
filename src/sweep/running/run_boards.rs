//! The board of a planned run, made again for what its rows say of it. That costs less than keeping each.

use crate::sim::measures::{BoardFeatures, FeatureFinder};
use crate::sim::model::{CompactBoard, Scenario};
use crate::sim::parameters::Parameters;
use crate::sim::sources::{Generator, Level};
use crate::support::Stop;

/// Each method takes the run's level if it has one, its parameters and its seed, and gives `None` after a stop.
pub(super) struct RunBoards {
    pub generator: Generator,
    board: CompactBoard,
    finder: FeatureFinder,
}

impl RunBoards {
    pub(super) fn new(stop: Stop) -> Self {
        Self { generator: Generator::new(stop), board: CompactBoard::default(), finder: FeatureFinder::default() }
    }

    pub(super) fn scenario(&mut self, level: Option<&Level>, parameters: &Parameters, seed: i64) -> Option<Scenario> {
        match level {
            Some(level) => Some(level.scenario.clone().varied(parameters, seed).expect("the plan has checked it")),
            None => self.generator.scenario(parameters, seed),
        }
    }

    pub(super) fn features(
        &mut self,
        level: Option<&Level>,
        parameters: &Parameters,
        seed: i64,
    ) -> Option<BoardFeatures> {
        if !parameters.is_compact() {
            return Some(self.scenario(level, parameters, seed)?.features());
        }
        self.generator.fill(&mut self.board, &parameters.recipe, seed).continue_value()?;
        Some(self.finder.of_compact(&parameters.recipe.form(), &self.board))
    }
}
