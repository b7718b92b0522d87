//! A column to maximise or minimise.

use super::DesignSpace;
use crate::error::{Result, refuse};
use crate::measures::Measures;
use crate::parameters::PARAMETERS;
use crate::query::Order;
use crate::score::Summary;
use crate::tables::{ColumnType, Datum, MeasuresRow, Origin, RunRow, Table};

#[derive(Clone, Copy)]
pub(crate) struct Objective(pub Order);

impl Objective {
    pub(crate) fn new(column: &str, minimizes: bool) -> Result<Self> {
        let order = Order { field: crate::query::Field::named(column)?, lowest_first: minimizes };
        let name = order.field.heading.name;
        let table = order.field.table;
        let is_given = PARAMETERS.iter().any(|parameter| parameter.name == name)
            || ["run_id", "combination", "seed"].contains(&name);
        if is_given || order.field.heading.kind == ColumnType::Text || ![Table::Runs, Table::Measures].contains(&table)
        {
            refuse!(
                "{name} is not a result of a whole run; expected a column of runs or measures, such as total_score or calm_index"
            );
        }
        Ok(Self(order))
    }

    pub(super) fn needs_measures(&self) -> bool {
        self.0.field.table == Table::Measures
    }

    pub(super) fn needs_resilience(&self) -> bool {
        ["resilience", "extended_score"].contains(&self.0.field.heading.name)
    }

    /// Higher is better, and no value is worst.
    pub(super) fn merit(&self, space: &DesignSpace, summary: Summary, measures: Option<Measures>) -> f64 {
        let record = match measures.filter(|_| self.needs_measures()) {
            Some(measures) => MeasuresRow { run_id: 0, measures }.to_record(),
            None => {
                RunRow { run_id: 0, combination: 0, origin: Origin::Seed(0), parameters: space.parameters, summary }
                    .to_record()
            }
        };
        let value = record.get(self.0.field.heading.name).and_then(|json| Datum::from(json).real());
        value.map_or(f64::NEG_INFINITY, |value| if self.0.lowest_first { -value } else { value })
    }
}
