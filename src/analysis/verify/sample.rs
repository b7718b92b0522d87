//! Picks runs from all over a folder, and finds their rows.

use std::ops::Range;

use crate::sim::sources::{Draw, Xoshiro};
use crate::store::folder::{CheckedFolder, Part};
use crate::store::tables::{RowCursor, Table, TableSource};
use crate::support::Result;

/// A run that has a row in `runs`.
pub(crate) struct SampledRun {
    pub run_id: u64,
    /// One for each table that should have the run, `runs` first. A table that is still being filled may not.
    pub rows: Vec<StoredRows>,
}

/// A run's rows in one table.
pub(crate) struct StoredRows {
    pub table: Table,
    pub part: Part,
    /// Their numbers in that part's file.
    pub rows: Range<usize>,
}

/// Splits the rows of `runs` into equal stretches, and draws one from each. Even steps would keep landing on the same
/// seeds and lanes.
pub(crate) struct Sample {
    /// The rows of `runs`, and how many of them are drawn in all.
    pub rows: u64,
    pub size: u64,
    drawn: u64,
    /// The number of the row of `runs` on which its reader stands.
    row: u64,
    random: Xoshiro,
    tables: Vec<(Table, Vec<Part>, RowCursor)>,
}

impl Sample {
    pub(crate) fn new(results: &CheckedFolder<'_>, size: u64, seed: i64) -> Result<Self> {
        let open = |table| {
            let parts = results.contents.parts_with(table);
            Ok((table, parts, results.cursor(table, table.run_id_and(&[]))?))
        };
        let tables = results.folder.tables().into_iter().filter(|&table| table != Table::Census).map(open);
        let rows = results.run_rows();
        let tables = tables.collect::<Result<_>>()?;
        Ok(Self { rows, size: size.min(rows), drawn: 0, row: 0, random: Xoshiro::new(seed), tables })
    }

    /// Draws the next run, in the order of `run_id`.
    pub(crate) fn draw(&mut self) -> Result<Option<SampledRun>> {
        if self.drawn == self.size {
            return Ok(None);
        }
        let [start, end] = [self.drawn, self.drawn + 1]
            .map(|stretch| (u128::from(stretch) * u128::from(self.rows) / u128::from(self.size)) as u64);
        let wanted = start + self.random.below((end - start) as usize) as u64;
        let runs = &mut self.tables[0].2;
        for _ in self.row..wanted {
            runs.advance()?;
        }
        self.row = wanted + 1;
        self.drawn += 1;
        runs.run_id().map(|run_id| self.take_rows_of(run_id)).transpose()
    }

    /// Moves each table's reader past the run's rows.
    fn take_rows_of(&mut self, run_id: u64) -> Result<SampledRun> {
        let mut found = Vec::new();
        for (table, parts, reader) in &mut self.tables {
            reader.seek(run_id)?;
            let mut rows = reader.position.row..reader.position.row;
            let part = if reader.run_id() == Some(run_id) {
                parts.get(reader.position.part)
            } else {
                parts.iter().find(|part| part.runs.contains(&run_id))
            };
            while reader.run_id() == Some(run_id) {
                reader.advance()?;
                rows.end += 1;
            }
            found.extend(part.map(|part| StoredRows { table: *table, part: part.clone(), rows }));
        }
        Ok(SampledRun { run_id, rows: found })
    }
}
