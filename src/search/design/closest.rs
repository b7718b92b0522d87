//! The board that came closest to the goal, for a search that ends without a find.

use super::Goal;
use super::evaluator::Evaluation;
use crate::measures::Measures;
use crate::model::{CompactBoard, Scenario};
use crate::score::Summary;

pub(crate) struct Closest {
    pub scenario: Scenario,
    pub shortfall: Shortfall,
}

/// Why a board is no find. Only what a run has shown is claimed.
pub(crate) enum Shortfall {
    /// The limit came before any run had ended.
    NotRun,
    NotStable(Box<Summary>),
    NotHealthy(Measures),
    /// It is stable on a fast engine, but the limit came before `reference` had confirmed that it meets the goal.
    Unconfirmed,
}

impl Shortfall {
    pub(super) fn of(evaluation: &Evaluation, goal: Goal) -> Self {
        match evaluation.measures {
            _ if !evaluation.summary.stable() => Self::NotStable(evaluation.summary.into()),
            Some(measures) if !evaluation.meets(goal) => Self::NotHealthy(measures),
            _ => Self::Unconfirmed,
        }
    }
}

/// The best board seen so far.
pub(super) struct Candidate {
    pub board: CompactBoard,
    pub evaluation: Evaluation,
    pub cost: f64,
}

impl Candidate {
    /// Takes the place of `best` if it is better. A board that meets the goal beats any that does not.
    pub(super) fn offer(best: &mut Option<Self>, board: &CompactBoard, evaluation: &Evaluation, cost: f64, goal: Goal) {
        if best.as_ref().is_none_or(|best| (!evaluation.meets(goal), cost) < (!best.evaluation.meets(goal), best.cost))
        {
            *best = Some(Self { board: board.clone(), evaluation: evaluation.clone(), cost });
        }
    }
}
