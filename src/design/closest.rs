//! The board that came closest to the goal, for a search that ends without a find.

use std::cmp::Reverse;
use std::path::Path;

use super::evaluator::{Evaluation, Evaluator};
use super::target::DesignTarget;
use crate::formula::{Field, Formula};
use crate::sim::measures::Measures;
use crate::sim::model::{CompactBoard, Scenario};
use crate::sim::{Flag, Summary};
use crate::store::tables::RunValues;
use crate::support::text::{grouped, printable, shown_json, shown_path};

/// The best board of a search that has no find.
pub(crate) struct Closest {
    pub scenario: Scenario,
    pub(super) shortfall: Shortfall,
}

/// Why a board is no find. Only what a run has shown is claimed.
pub(super) enum Shortfall {
    /// The limit came before any run had ended.
    NotRun,
    NotStable(Box<Summary>),
    NotHealthy(Measures),
    /// Each condition that it does not meet, with the values of its columns.
    Unmet(Vec<String>),
    /// It is healthy, but not in a run of this length.
    NotLasting(u32),
    /// It is healthy in a run of this length, and the limit came before a longer one.
    NotRunLonger(u32),
    /// It meets the goal on a fast engine, but the limit came before `reference` had confirmed that.
    Unconfirmed,
}

impl Closest {
    /// Whether it is as the goal asks after the ticks of the search, so that it has a lifespan.
    pub(crate) fn holds_at_first(&self) -> bool {
        matches!(self.shortfall, Shortfall::NotLasting(_) | Shortfall::NotRunLonger(_) | Shortfall::Unconfirmed)
    }

    /// Why there is no find. `file` is where the board has been saved, and `effort` says how much was tried.
    pub(crate) fn explain(&self, file: Option<&Path>, target: &DesignTarget, effort: &str) -> String {
        let board = target.boards(None);
        let closest =
            file.map_or_else(|| "The closest".to_owned(), |file| format!("The closest, {},", shown_path(file)));
        match &self.shortfall {
            Shortfall::NotRun => {
                let start = file.map(|file| format!(" The board to start from is {}.", shown_path(file)));
                format!("The search ended, after {effort}, before any run had.{}", start.unwrap_or_default())
            }
            Shortfall::Unconfirmed => format!(
                "{closest} meets the goal on a fast engine, but the search ended, after {effort}, before reference had confirmed it."
            ),
            Shortfall::Unmet(conditions) => {
                format!("No {board} after {effort}. {closest} fails {}.", conditions.join(", and "))
            }
            Shortfall::NotStable(summary) => {
                let failures = summary.failed_flags().map(|flag| failure(summary, flag));
                format!("No {board} after {effort}. {closest} {}.", failures.collect::<Vec<_>>().join(", and "))
            }
            Shortfall::NotLasting(ticks) => {
                format!("No {board} after {effort}. {closest} is healthy, but no longer at tick {}.", grouped(*ticks))
            }
            Shortfall::NotRunLonger(ticks) => format!(
                "{closest} is healthy at tick {}, but the search ended, after {effort}, before it was run for longer.",
                grouped(*ticks)
            ),
            Shortfall::NotHealthy(measures) => format!(
                "No {board} after {effort}. {closest} is stable, with largest_group {} and reacting_cells {}; \
                 healthy takes over half of the cells in each.",
                measures.largest_group, measures.reacting_cells
            ),
        }
    }
}

fn failure(summary: &Summary, flag: Flag) -> String {
    let condition = summary.condition(flag);
    let value = grouped(condition.value);
    format!("fails {} ({} is {value}, and must be {})", flag.name(), condition.column, condition.requirement())
}

/// "strained_cells < 9 (strained_cells is 12)"
fn unmet(condition: &Formula, run: &RunValues) -> String {
    let value = |field: &Field| format!("{} is {}", field.key(), shown_json(&run.get(field.table, field.def).into()));
    format!("{} ({})", printable(&condition.key()), Vec::from_iter(condition.fields.iter().map(value)).join(", "))
}

impl Shortfall {
    pub(super) fn of(evaluator: &Evaluator<'_>, board: &CompactBoard, evaluation: &Evaluation) -> Self {
        let target = &evaluator.options.target;
        let first = evaluation.first;
        match first.measures {
            _ if target.goal.is_some() && !first.summary.stable() => Self::NotStable(first.summary.into()),
            Some(measures) if !first.has_goal(target) => Self::NotHealthy(measures),
            _ if evaluation.shortfall > 0.0 => {
                let values = evaluator.values(board, evaluation);
                Self::Unmet(target.conditions.unmet(&values).map(|condition| unmet(condition, &values)).collect())
            }
            _ if !evaluation.last.has_goal(target) => Self::NotLasting(evaluation.ticks),
            _ if !evaluation.meets_goal => Self::NotRunLonger(evaluation.ticks),
            _ => Self::Unconfirmed,
        }
    }
}

/// The best board seen so far.
pub(super) struct BestBoard {
    pub board: CompactBoard,
    pub evaluation: Evaluation,
    pub cost: f64,
}

impl BestBoard {
    /// Takes the place of `best` if it is better. A board that meets the goal beats any that does not, and next comes one that
    /// has lasted long enough to be given a longer run.
    pub(super) fn offer(best: &mut Option<Self>, board: &CompactBoard, evaluation: &Evaluation, cost: f64) {
        let rank = |evaluation: &Evaluation, cost: f64| (!evaluation.meets_goal, Reverse(evaluation.ticks), cost);
        if best.as_ref().is_none_or(|best| rank(evaluation, cost) < rank(&best.evaluation, best.cost)) {
            *best = Some(Self { board: board.clone(), evaluation: evaluation.clone(), cost });
        }
    }
}
