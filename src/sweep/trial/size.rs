//! Works out the size of a sweep's tables, and the time to encode them, from the rows of a trial.

use std::collections::BTreeMap;
use std::time::Instant;

use arrow_array::RecordBatch;

use crate::store::folder::{PartId, RowBlock, Runs, TableSet};
use crate::store::tables::{CensusRow, ROW_GROUP, Table, TableWriter};
use crate::support::{Error, Result};
use crate::sweep::plan::Numbering;

#[derive(Default)]
pub(super) struct SampledTables(BTreeMap<Table, SampledTable>);

#[derive(Default)]
struct SampledTable {
    /// The rows that the tried runs would have if all were kept, and those that they have.
    possible_rows: f64,
    rows: usize,
    /// About a row group's worth of them, by their first `run_id`.
    batches: BTreeMap<u64, RecordBatch>,
}

fn tables_of(numbering: &Numbering, set: TableSet, runs: &Runs) -> impl Iterator<Item = Table> {
    numbering.manifest.tables_of(PartId { set, first_run: runs.start })
}

impl SampledTables {
    pub(super) fn add(&mut self, numbering: &Numbering, block: RowBlock) {
        for table in tables_of(numbering, block.set, &block.runs) {
            self.0.entry(table).or_default().possible_rows += numbering.max_rows(table, &block.runs) as f64;
        }
        for (table, batch) in block.batches.into_iter().chain([(Table::Census, CensusRow::to_batch(&block.census))]) {
            let sampled = self.0.entry(table).or_default();
            let rows = batch.num_rows();
            if sampled.rows < ROW_GROUP {
                sampled.batches.insert(block.runs.start, batch);
            }
            sampled.rows += rows;
        }
    }

    /// The bytes that the tables get from all of `gaps`, and the seconds that it takes to encode those.
    pub(super) fn scaled_to(&self, numbering: &Numbering, set: TableSet, gaps: &[Runs]) -> Result<(f64, f64)> {
        let mut all_bytes = 0.0;
        let mut all_seconds = 0.0;
        for (&table, sampled) in &self.0 {
            let with_table = gaps.iter().filter(|gap| tables_of(numbering, set, gap).any(|other| other == table));
            let possible: f64 = with_table.map(|gap| numbering.max_rows(table, gap) as f64).sum();
            let rows = possible * sampled.rows as f64 / sampled.possible_rows.max(1.0);
            let (bytes, seconds) = sampled
                .scaled_to(table, rows)
                .map_err(|cause| Error::system("cannot encode the trial's rows", cause))?;
            all_bytes += bytes;
            all_seconds += seconds;
        }
        Ok((all_bytes, all_seconds))
    }
}

impl SampledTable {
    /// Each row group has a fixed part, which is nearly all that a single row takes. The rest grows with the rows.
    fn scaled_to(&self, table: Table, rows: f64) -> parquet::errors::Result<(f64, f64)> {
        let one = self.encode(table, 1)?;
        let all = self.encode(table, ROW_GROUP)?;
        let groups = (rows / ROW_GROUP as f64).ceil().max(1.0);
        let scale = rows / all.rows.max(1.0);
        Ok((groups * one.bytes + scale * (all.bytes - one.bytes), scale * (all.seconds - one.seconds).max(0.0)))
    }

    fn encode(&self, table: Table, max_rows: usize) -> parquet::errors::Result<Encoded> {
        let started = Instant::now();
        let mut writer = TableWriter::in_memory(table)?;
        let mut rows = 0;
        for batch in self.batches.values() {
            let taken = batch.num_rows().min(max_rows - rows);
            writer.write(&batch.slice(0, taken))?;
            rows += taken;
        }
        let bytes = writer.into_bytes()?.len() as f64;
        Ok(Encoded { rows: rows as f64, bytes, seconds: started.elapsed().as_secs_f64() })
    }
}

struct Encoded {
    rows: f64,
    bytes: f64,
    seconds: f64,
}
