//! The board of a planned run, made again for what its rows say of it. That costs less than keeping each.

use super::planned_run::Combination;
use crate::sim::measures::{BoardFeatures, FeatureFinder};
use crate::sim::model::{CompactBoard, Scenario};
use crate::sim::sources::Generator;
use crate::support::Stop;

/// Each method takes the run's combination and its seed, and gives `None` after a stop.
pub(super) struct RunBoards {
    pub generator: Generator,
    board: CompactBoard,
    finder: FeatureFinder,
}

impl RunBoards {
    pub(super) fn new(stop: Stop) -> Self {
        Self { generator: Generator::new(stop), board: CompactBoard::default(), finder: FeatureFinder::default() }
    }

    pub(super) fn scenario(&mut self, of: &Combination<'_>, seed: i64) -> Option<Scenario> {
        match of.level {
            Some(level) => Some(level.scenario.clone().varied(&of.parameters, seed).expect("the plan has checked it")),
            None => self.generator.scenario(&of.parameters, seed),
        }
    }

    pub(super) fn features(&mut self, of: &Combination<'_>, seed: i64) -> Option<BoardFeatures> {
        if !of.parameters.is_compact() {
            return Some(self.scenario(of, seed)?.features());
        }
        self.generator.fill(&mut self.board, &of.parameters.recipe, seed).continue_value()?;
        Some(self.finder.of_compact(&of.parameters.recipe.form(), &self.board))
    }
}
