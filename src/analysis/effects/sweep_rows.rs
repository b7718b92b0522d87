//! What an analysis reads of a sweep, wherever its rows are.

use crate::analysis::CheckedFolder;
use crate::formula::{Filter, Formula};
use crate::store::folder::{Runs, joined};
use crate::store::tables::Table;
use crate::support::Result;

/// The rows of a sweep, in a folder or in memory.
pub(crate) trait SweepRows {
    /// The runs that have been made for this table, whether or not they are kept.
    fn runs_with(&self, table: Table) -> Vec<Runs>;

    /// Visits the `run_id` of each row of `runs` that passes the filters, in order, with the formula's value there. Without a
    /// formula, the value is 1.
    fn for_each_value(
        &self,
        formula: Option<&Formula>,
        filters: &[Filter],
        visit: &mut dyn FnMut(u64, Option<f64>),
    ) -> Result<()>;

    /// Visits the combination of each row of `census`, with its count in this column.
    fn for_each_count(&self, column: &str, visit: &mut dyn FnMut(usize, i64)) -> Result<()>;
}

impl SweepRows for CheckedFolder<'_> {
    fn runs_with(&self, table: Table) -> Vec<Runs> {
        joined(self.contents.parts_with(table).into_iter().map(|part| part.runs).collect())
    }

    fn for_each_value(
        &self,
        formula: Option<&Formula>,
        filters: &[Filter],
        visit: &mut dyn FnMut(u64, Option<f64>),
    ) -> Result<()> {
        self.scan(formula.map_or(&[], |formula| &formula.fields), filters, &mut |row| {
            visit(row.run_id, formula.map_or(Some(1.0), |formula| formula.value(|field| row.get(field)).as_f64()));
            Ok(())
        })
    }

    fn for_each_count(&self, column: &str, visit: &mut dyn FnMut(usize, i64)) -> Result<()> {
        for part in &self.contents.parts {
            let columns = Table::Census.defs_named(&["combination", column]);
            let mut rows = self.folder.cursor(part, Table::Census, columns, None)?;
            while rows.advance()? {
                let [combination, count] = [0, 1].map(|column| rows.get(column).as_i64().unwrap_or(0));
                visit(combination as usize, count);
            }
        }
        Ok(())
    }
}
