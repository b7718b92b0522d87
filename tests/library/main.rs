//! The public API, as a program uses it.

mod errors;
mod memory;
mod operations;
mod pinned;
mod run_specs;

use std::path::{Path, PathBuf};

use cellsweep::arrow_array::RecordBatch;
use cellsweep::{Folder, Table};

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("data").join(name)
}

fn stored(folder: &Folder, table: Table) -> Vec<RecordBatch> {
    folder.batches(table).unwrap().map(Result::unwrap).collect()
}

/// A row at a time, so that it does not matter where batches end.
fn single_rows(batches: &[RecordBatch]) -> Vec<RecordBatch> {
    batches.iter().flat_map(|batch| (0..batch.num_rows()).map(|row| batch.slice(row, 1))).collect()
}
