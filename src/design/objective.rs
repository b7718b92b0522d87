//! A column or formula to maximise or minimise.

use super::space::DesignSpace;
use crate::formula::{Field, Formula, Never, Score};
use crate::sim::Summary;
use crate::sim::measures::Measures;
use crate::sim::model::CompactBoard;
use crate::sim::parameters::PARAMETERS;
use crate::store::tables::{ColumnType, Table};
use crate::support::text::printable;
use crate::support::{Result, refuse};

pub(crate) struct Objective {
    pub formula: Formula,
    pub minimizes: bool,
}

impl Objective {
    pub(crate) fn new(text: &str, minimizes: bool, score: &Score) -> Result<Self> {
        let formula = score.formula(text)?;
        let is_given = |field: &Field| {
            let name = field.def.name;
            PARAMETERS.iter().any(|parameter| parameter.name == name)
                || ["run_id", "combination", "seed"].contains(&name)
        };
        let is_unfit = formula.fields.iter().all(is_given) || formula.kind() == ColumnType::Text;
        if let Some(unfit) = formula.detail_field().map(Field::key).or_else(|| is_unfit.then(|| formula.key())) {
            refuse!(
                "{} is not a result of a whole run; expected a column of runs, measures or boards, such as total_score or calm_index",
                printable(&unfit)
            );
        }
        // A board that is never won stays the worst either way, as nobody searches for one.
        let late = formula.with_never(Never::AfterItsLast)?;
        Ok(Self { formula: if late.counts_as_late("won_tick") { formula } else { late }, minimizes })
    }

    pub(super) fn needs_measures(&self) -> bool {
        self.formula.tables().any(|table| table == Table::Measures)
    }

    pub(crate) fn needs_resilience(&self) -> bool {
        self.formula.needs_resilience()
    }

    /// Higher is better, and no value is worst.
    pub(super) fn merit(
        &self,
        space: &DesignSpace,
        board: &CompactBoard,
        summary: Summary,
        measures: Option<Measures>,
    ) -> f64 {
        let has_features = self.formula.tables().any(|table| table == Table::Boards);
        let value = self.formula.value_of(&space.values(board, summary, measures, has_features)).as_f64();
        value.map_or(f64::NEG_INFINITY, |value| if self.minimizes { -value } else { value })
    }
}
