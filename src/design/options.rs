//! What a search is asked for.

use super::archive::Find;
use super::objective::Objective;
use super::target::DesignTarget;
use crate::formula::Score;
use crate::sim::measures::{BoardFeatures, ExtraTables};

/// What a search is asked for, checked.
pub(crate) struct SearchOptions {
    pub target: DesignTarget,
    pub objective: Option<Objective>,
    pub score: Score,
    pub finds: usize,
    pub seed: i64,
    pub max_evaluations: Option<u64>,
}

impl SearchOptions {
    /// The column or formula by which finds are ranked.
    pub(crate) fn ranked_by(&self) -> String {
        self.objective.as_ref().map_or_else(|| "total_score".to_owned(), |objective| objective.formula.key())
    }

    /// Those of the finds: `measures`, and `boards` if a formula takes that.
    pub(super) fn tables(&self) -> ExtraTables {
        let objective = self.objective.iter().flat_map(|objective| objective.formula.tables());
        ExtraTables::MEASURES
            .with(objective.chain(self.target.conditions.tables()).chain(self.score.fields().map(|field| field.table)))
    }

    pub(super) fn features_of(&self, find: &Find) -> Option<BoardFeatures> {
        self.tables().boards.then(|| find.scenario.features())
    }

    /// A find's value in that, unless it is null.
    pub(crate) fn value_of(&self, find: &Find) -> Option<f64> {
        let minimizes = self.objective.as_ref().is_some_and(|objective| objective.minimizes);
        find.merit.is_finite().then_some(if minimizes { -find.merit } else { find.merit })
    }
}
