//! Chosen columns of a table, where those of `runs` can have the columns of `measures` and `boards` beside them.

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{ArrayRef, RecordBatch, new_null_array};
use arrow_schema::SchemaRef;

use super::column::{batch_of, schema_of};
use super::{BoxedBatches, ColumnDef, Table};
use crate::support::{Result, lookup, refuse};

/// Some columns, each with its table.
pub(crate) struct Selected {
    table: Table,
    columns: Vec<(Table, &'static ColumnDef)>,
}

impl Selected {
    /// All columns of a table.
    pub(crate) fn all(table: Table) -> Self {
        Self { table, columns: table.defs().into_iter().map(|def| (table, def)).collect() }
    }

    /// All columns of `runs`, and of those tables beside it that there are.
    pub(crate) fn joined(tables: &[Table]) -> Self {
        let mut joined = Self::all(Table::Runs);
        for table in Table::BESIDE_RUNS.into_iter().filter(|table| tables.contains(table)) {
            // Only `runs` keeps the `run_id` that joins them.
            joined.columns.extend(Self::all(table).columns.into_iter().skip(1));
        }
        joined
    }

    /// Just these of its columns, in this order.
    pub(crate) fn only(self, names: &[impl AsRef<str>]) -> Result<Self> {
        if names.is_empty() {
            refuse!("expected at least one column");
        }
        let named = |name: &str| lookup("column", name, self.columns.iter().map(|&column| (column.1.name, column)));
        Ok(Self { columns: names.iter().map(|name| named(name.as_ref())).collect::<Result<_>>()?, ..self })
    }

    pub(crate) fn schema(&self) -> SchemaRef {
        schema_of(&self.columns.iter().map(|&(_, def)| def).collect::<Vec<_>>())
    }

    /// Its rows. `open` reads some columns of a table, and is only called for those that are needed.
    pub(crate) fn read(
        self,
        open: impl Fn(Table, Vec<&'static ColumnDef>) -> Result<BoxedBatches>,
    ) -> Result<BoxedBatches> {
        let of_table =
            |table| self.columns.iter().filter(|column| column.0 == table).map(|&(_, def)| def).collect::<Vec<_>>();
        if self.columns.iter().all(|&(table, _)| table == self.table) {
            return open(self.table, of_table(self.table));
        }
        let mut sides = Vec::new();
        for table in [Table::Runs].into_iter().chain(Table::BESIDE_RUNS) {
            if table == Table::Runs || !of_table(table).is_empty() {
                sides.push(Side { table, batches: open(table, table.run_id_and(&of_table(table)))?, unread: None });
            }
        }
        let mut join = Join { schema: self.schema(), columns: self.columns, sides };
        Ok(Box::new(std::iter::from_fn(move || join.next_batch().transpose())))
    }
}

/// Its batches are slices of those of its sides, of which the first is `runs`. So nothing is copied.
struct Join {
    schema: SchemaRef,
    columns: Vec<(Table, &'static ColumnDef)>,
    sides: Vec<Side>,
}

struct Side {
    table: Table,
    batches: BoxedBatches,
    /// What is left of the present batch, whose first column is `run_id`.
    unread: Option<RecordBatch>,
}

impl Side {
    /// Those of its next rows. There are none only at its end.
    fn run_ids(&mut self) -> Result<&[i64]> {
        while self.unread.as_ref().is_none_or(|batch| batch.num_rows() == 0) {
            let Some(batch) = self.batches.next().transpose()? else { return Ok(&[]) };
            self.unread = Some(batch);
        }
        Ok(self.unread.as_ref().map_or(&[], |batch| batch.column(0).as_primitive::<Int64Type>().values()))
    }

    fn take(&mut self, rows: usize) -> Option<RecordBatch> {
        let batch = self.unread.take()?;
        self.unread = Some(batch.slice(rows, batch.num_rows() - rows));
        Some(batch.slice(0, rows))
    }
}

impl Join {
    /// It ends where any side's batch does, or where a table that is still being filled starts or stops to lack rows.
    fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        let [runs, beside @ ..] = &mut self.sides[..] else { return Ok(None) };
        let run_ids = runs.run_ids()?;
        let Some(&first) = run_ids.first() else { return Ok(None) };
        let mut rows = run_ids.len();
        let mut has_rows = vec![true];
        for side in beside {
            while let passed @ 1.. = side.run_ids()?.partition_point(|&run_id| run_id < first) {
                side.take(passed);
            }
            let own = side.run_ids()?;
            has_rows.push(own.first() == Some(&first));
            rows = rows.min(match own.first() {
                Some(&next) if next == first => run_ids.iter().zip(own).take_while(|(a, b)| a == b).count(),
                Some(&next) => run_ids.partition_point(|&run_id| run_id < next),
                None => rows,
            });
        }
        let mut taken = Vec::new();
        for (side, has_rows) in self.sides.iter_mut().zip(has_rows) {
            if has_rows {
                taken.extend(side.take(rows).map(|batch| (side.table, batch)));
            }
        }
        let array = |&(table, def): &(Table, &ColumnDef)| -> ArrayRef {
            let stored =
                taken.iter().find(|side| side.0 == table).and_then(|(_, batch)| batch.column_by_name(def.name));
            stored.cloned().unwrap_or_else(|| new_null_array(&def.kind.data_type(), rows))
        };
        Ok(Some(batch_of(self.schema.clone(), self.columns.iter().map(array).collect())))
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arrow_array::Int64Array;
    use proptest::prelude::*;

    use super::*;
    use crate::sim::engine::tests::strategies::config;
    use crate::store::tables::records_of;

    proptest! {
        #![proptest_config(config(200))]

        #[test]
        fn each_run_gets_its_own_row_or_nulls_however_the_batches_fall(
            present in prop::collection::vec(any::<[bool; 2]>(), 0..40),
            sizes in [1..9usize, 1..9usize],
        ) {
            let open = |table, defs: Vec<&'static ColumnDef>| -> Result<BoxedBatches> {
                let side = usize::from(table != Table::Runs);
                let run_ids: Vec<i64> = (0..).zip(&present).filter(|(_, has)| has[side]).map(|(id, _)| id).collect();
                let batch = |ids: &[i64]| {
                    Ok(batch_of(schema_of(&defs), vec![Arc::new(Int64Array::from(ids.to_vec())) as ArrayRef; defs.len()]))
                };
                Ok(Box::new(run_ids.chunks(sizes[side]).map(batch).collect::<Vec<_>>().into_iter()))
            };
            let selected = Selected::joined(&[Table::Measures]).only(&["repairs", "run_id"]).unwrap();
            let rows = selected.read(open).unwrap().flat_map(|batch| records_of(&batch.unwrap()));
            let found: Vec<_> = rows.map(|row| (row["run_id"].as_i64().unwrap(), row["repairs"].as_i64())).collect();
            let runs = (0..).zip(&present).filter(|(_, has)| has[0]);
            prop_assert_eq!(found, runs.map(|(id, has)| (id, has[1].then_some(id))).collect::<Vec<_>>());
        }
    }
}
