//! Wrong rows in parts whose checksums are right, as a faulty engine would write them.

use std::path::Path;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Int64Array, RecordBatch};

use super::{Verify, VerifyOutcome};
use crate::sim::parameters::Preset;
use crate::store::folder::{Folder, RowBlock, Store, TableSet, WriteAccess, read_census, read_contents};
use crate::store::tables::Table;
use crate::support::RunOptions;
use crate::sweep::Sweep;

const RUNS: u64 = 12;

fn open(path: &Path) -> Folder {
    Folder::open(path, &RunOptions::new()).unwrap()
}

/// Twelve runs of 9 cells and 20 ticks, with every table.
fn swept() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let sweep = Sweep::new(RUNS / 2).preset(Preset::Stocked).size([3]).ticks([20]).max_swap([1, 4]);
    sweep.tables([Table::Measures, Table::Cells, Table::Ticks]).save(&folder, &RunOptions::new()).unwrap();
    folder
}

/// Copies a folder, with one table changed.
fn forged(original: &Path, changed: Table, change: impl Fn(RecordBatch) -> RecordBatch) -> tempfile::TempDir {
    let original = open(original);
    let parts = read_contents(&original, &original.manifest.all_runs()).unwrap().parts;
    let mut block = RowBlock { runs: 0..RUNS, census: read_census(&original, &parts).unwrap(), ..RowBlock::default() };
    for table in [Table::Runs, Table::Measures, Table::Cells, Table::Ticks] {
        let add = |batch| {
            block.batches.push((table, if table == changed { change(batch) } else { batch }));
            Ok(())
        };
        original.for_each_batch(table, add).unwrap();
    }
    let copy = tempfile::tempdir().unwrap();
    let all_runs = original.manifest.all_runs();
    let mut store = Store::open(copy.path(), original.manifest, all_runs, &WriteAccess::default()).unwrap();
    store.add(block).and_then(|()| store.finish(TableSet::Original)).unwrap();
    copy
}

fn with_one_more(batch: RecordBatch, column: &str, wrong_row: impl Fn(usize) -> bool) -> RecordBatch {
    let at = batch.schema().index_of(column).unwrap();
    let values = batch.column(at).as_primitive::<Int64Type>().iter().enumerate();
    let mut columns = batch.columns().to_vec();
    columns[at] = Arc::new(Int64Array::from_iter(values.map(|(row, value)| Some(value? + i64::from(wrong_row(row))))));
    RecordBatch::try_new(batch.schema(), columns).unwrap()
}

fn verified(folder: &tempfile::TempDir, verify: Verify) -> VerifyOutcome {
    verify.run(&open(folder.path())).unwrap()
}

#[test]
fn a_wrong_value_is_found_in_every_table() {
    let original = swept();
    assert!(verified(&forged(original.path(), Table::Runs, |batch| batch), Verify::new()).is_sound());
    for (table, column, row, run_id, row_of_run, start) in [
        (Table::Runs, "swaps", 7, 7, 0, "run 7: runs.swaps is "),
        (Table::Runs, "seed", 0, 0, 0, "run 0: runs.seed is 2, but should be 1"),
        (Table::Runs, "combination", 11, 11, 0, "run 11: runs.combination is 2, but should be 1"),
        (Table::Measures, "resilience", 3, 3, 0, "run 3: measures.resilience is "),
        (Table::Cells, "stock_2", 9 * 5 + 8, 5, 8, "run 5, cell 8: cells.stock_2 is "),
        (Table::Ticks, "reactions", 20 * 11 + 4, 11, 4, "run 11, tick 5: ticks.reactions is "),
    ] {
        let copy = forged(original.path(), table, |batch| with_one_more(batch, column, |other| other == row));
        let outcome = verified(&copy, Verify::new());
        assert_eq!((outcome.is_sound(), outcome.checked, outcome.differing), (false, RUNS, 1), "{column}");
        let [found] = &outcome.differences[..] else { panic!("{:?}", outcome.differences) };
        assert_eq!((found.run_id, found.table, found.row, &*found.column), (run_id, table, row_of_run, column));
        assert_eq!(found.stored, found.expected.as_i64().unwrap() + 1);
        assert!(found.to_string().starts_with(start), "{found}");
    }
}

#[test]
fn a_missing_row_is_found() {
    let original = swept();
    for table in [Table::Measures, Table::Cells, Table::Ticks] {
        let copy = forged(original.path(), table, |batch| batch.slice(0, batch.num_rows() - 1));
        let outcome = verified(&copy, Verify::new());
        assert_eq!(outcome.differing, 1, "{table:?}");
        assert!(outcome.differences.iter().all(|found| found.run_id == RUNS - 1 && found.stored.is_null()));
    }
}

#[test]
fn a_sample_has_a_run_from_each_stretch_and_follows_its_seed() {
    let copy = forged(swept().path(), Table::Runs, |batch| with_one_more(batch, "swaps", |_| true));
    let drawn = |seed| {
        let outcome = verified(&copy, Verify::new().sample(4).seed(seed));
        assert_eq!((outcome.rows, outcome.checked, outcome.differing), (RUNS, 4, 4));
        outcome.differences.iter().map(|found| found.run_id).collect::<Vec<_>>()
    };
    let samples: Vec<_> = (1..=12).map(drawn).collect();
    assert!(samples.iter().all(|sample| sample.iter().map(|run_id| run_id / 3).eq(0..4)), "{samples:?}");
    assert!((0..RUNS).all(|run_id| samples.concat().contains(&run_id)), "{samples:?}");
    assert_eq!(drawn(1), samples[0]);
}
