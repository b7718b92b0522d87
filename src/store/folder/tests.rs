//! Writers on another machine, whose locks and processes cannot be seen from here; and parts with other columns.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::Value as Json;

use super::liveness::PATIENCE;
use super::{
    Folder, Manifest, Purpose, RowBlock, Runs, Store, WriteAccess, has_mixed_columns, read_census, read_contents,
    read_part,
};
use crate::sim::measures::ExtraTables;
use crate::store::safe_write::disk;
use crate::store::tables::{ColumnDef, ColumnType, Record, Table, TableFile, TableWriter};
use crate::support::{Error, Result, RunOptions, Stop};
use crate::sweep::Sweep;
use crate::sweep::plan::Shard;

const FAR_AWAY: &str = "00000000-1-00000000";

fn open(folder: &Path, runs: Runs) -> Result<Store> {
    let manifest = Manifest::new(Purpose::Sweep, 20, ExtraTables::default(), Record::new());
    Store::open(folder, manifest, vec![runs], &WriteAccess::default())
}

fn touch(folder: &Path, silence: Duration) {
    let file = File::create(folder.join(format!(".work/writer.{FAR_AWAY}"))).unwrap();
    file.set_modified(SystemTime::now() - silence).unwrap();
}

/// Returns the unfinished file of a writer that has runs 0 to 9.
fn far_away_writer(folder: &Path, silence: Duration) -> PathBuf {
    let stage = folder.join(format!(".work/stage-000000000000.{FAR_AWAY}"));
    disk::create_folder(&stage).unwrap();
    disk::write(&stage.join("runs"), b"PAR1").unwrap();
    disk::write(&folder.join(format!(".work/claim-0-10.{FAR_AWAY}")), b"").unwrap();
    touch(folder, silence);
    stage.join("runs")
}

#[test]
fn a_shard_leaves_anothers_unfinished_part_however_silent_that_is() {
    for silence in [Duration::ZERO, 9 * PATIENCE] {
        let folder = tempfile::tempdir().unwrap();
        let unfinished = far_away_writer(folder.path(), silence);
        drop(open(folder.path(), 10..20).unwrap());
        assert!(unfinished.exists());
    }
}

#[test]
fn runs_are_refused_while_their_writer_stirs_and_taken_once_it_is_silent() {
    let folder = tempfile::tempdir().unwrap();
    let unfinished = far_away_writer(folder.path(), Duration::ZERO);
    let refusal = std::thread::scope(|scope| {
        let opening = scope.spawn(|| open(folder.path(), 5..20).err());
        while !opening.is_finished() {
            touch(folder.path(), Duration::ZERO);
            std::thread::sleep(Duration::from_millis(50));
        }
        opening.join().unwrap().unwrap()
    });
    assert!(refusal.to_string().contains("another process is working on runs 0 to 9") && unfinished.exists());

    touch(folder.path(), PATIENCE - Duration::from_secs(1));
    drop(open(folder.path(), 5..20).unwrap());
    assert!(!folder.path().join(".work").exists());
}

/// A child that it forked still holds the lock on its file.
#[test]
fn a_silent_writer_is_given_up_although_its_file_is_locked() {
    let folder = tempfile::tempdir().unwrap();
    let unfinished = far_away_writer(folder.path(), 2 * PATIENCE);
    let child = File::open(folder.path().join(format!(".work/writer.{FAR_AWAY}"))).unwrap();
    child.lock().unwrap();
    drop(open(folder.path(), 5..20).unwrap());
    assert!(!unfinished.exists());
}

#[test]
fn a_writer_whose_runs_were_taken_over_publishes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = open(folder.path(), 0..20).unwrap();
    disk::remove(&store.folder.work().join(&disk::names(&store.folder.work()).unwrap()[0])).unwrap();
    store.add(RowBlock { runs: 0..20, ..RowBlock::default() }).unwrap();
    assert!(store.save().unwrap_err().to_string().contains("no longer has runs 0 to 19"));
    assert_eq!(disk::names(&folder.path().join("runs")).unwrap(), ["empty.parquet"]);
}

#[test]
fn a_stop_ends_the_wait_for_a_lock_that_is_never_released() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = open(folder.path(), 0..20).unwrap();
    touch(folder.path(), Duration::ZERO);
    disk::write(&folder.path().join(format!(".work/turn.{FAR_AWAY}")), b"").unwrap();
    store.add(RowBlock { runs: 0..20, ..RowBlock::default() }).unwrap();
    store.folder.options.stop.request();
    assert!(matches!(store.save(), Err(Error::Stopped)));
}

/// A table's rows, as a reader with a glob sees them.
pub(crate) fn rows(path: &Path, table: Table) -> Vec<Record> {
    let folder = path.join(table.name());
    let mut rows = Vec::new();
    for name in disk::names(&folder).unwrap() {
        let batches = TableFile::open(&folder.join(name)).unwrap().batches(table.defs(), None, Stop::default());
        rows.extend(batches.records().map(Result::unwrap));
    }
    rows
}

/// Rewrites the `runs` file of a finished part with other columns, and seals it, as another release would have written it.
fn with_other_columns(path: &Path, first_run: u64, change: impl Fn(&mut Vec<&'static ColumnDef>)) {
    let folder = Folder::open(path, &RunOptions::new()).unwrap();
    let contents = read_contents(&folder, &folder.manifest.all_runs()).unwrap();
    let mut part = contents.parts.into_iter().find(|part| part.runs.start == first_run).unwrap();
    let mut defs = Table::Runs.defs();
    change(&mut defs);
    let batch = read_part(&folder, &part, Table::Runs, defs.clone(), None).unwrap().next().unwrap().unwrap();
    let mut writer = TableWriter::new(std::io::Cursor::default(), &defs).unwrap();
    writer.write(&batch).unwrap();
    let bytes = writer.into_bytes().unwrap();
    part.files.insert("runs".into(), super::part::Checksum::of_bytes(&bytes));
    let census = part.seal(&read_census(&folder, std::slice::from_ref(&part)).unwrap()).unwrap();
    disk::write(&folder.file(part.id(), Table::Runs), &bytes).unwrap();
    disk::write(&folder.file(part.id(), Table::Census), &census).unwrap();
}

fn sweep_shard(path: &Path, number: u32) -> Result<()> {
    Sweep::new(12).ticks([5]).shard(Shard::new(number, 3)?).save(path, &RunOptions::new()).map(drop)
}

#[test]
fn a_table_gains_a_column_without_a_new_format() {
    let [older, fresh] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    Sweep::new(12).ticks([5]).save(&fresh, &RunOptions::new()).unwrap();
    let mut expected = rows(fresh.path(), Table::Runs);
    for row in &mut expected[..4] {
        row["swaps"] = Json::Null;
    }

    sweep_shard(older.path(), 1).unwrap();
    with_other_columns(older.path(), 0, |defs| defs.retain(|def| !["swaps", "glow_ttl"].contains(&def.name)));
    sweep_shard(older.path(), 2).unwrap();
    sweep_shard(older.path(), 3).unwrap();
    let folder = Folder::open(&older, &RunOptions::new()).unwrap();
    let is_mixed =
        || has_mixed_columns(&folder, &read_contents(&folder, &folder.manifest.all_runs()).unwrap()).unwrap();
    assert!(is_mixed() && rows(older.path(), Table::Runs) == expected);

    let outcome = Sweep::new(12).ticks([5]).save(&older, &RunOptions::new()).unwrap();
    assert!(outcome.made == 0 && !is_mixed() && rows(older.path(), Table::Runs) == expected);
    assert_eq!(
        TableFile::open(&older.path().join("runs/part-000000000000.parquet")).unwrap().column_names().len(),
        expected[0].len()
    );
}

#[test]
fn older_rows_have_as_many_min_needs_as_needs() {
    let folder = tempfile::tempdir().unwrap();
    Sweep::new(1).ticks([5]).needs([1, 2]).save(&folder, &RunOptions::new()).unwrap();
    let expected = rows(folder.path(), Table::Runs);
    with_other_columns(folder.path(), 0, |defs| defs.retain(|def| !["min_needs", "products"].contains(&def.name)));
    assert_eq!(rows(folder.path(), Table::Runs), expected);
    let opened = Folder::open(&folder, &RunOptions::new()).unwrap();
    let part = &read_contents(&opened, &opened.manifest.all_runs()).unwrap().parts[0];
    let alone = read_part(&opened, part, Table::Runs, Table::Runs.defs_named(&["min_needs"]), None).unwrap();
    assert_eq!(Vec::from_iter(alone.records().map(|row| row.unwrap()["min_needs"].clone())), [1, 2]);
}

#[test]
fn a_column_of_a_newer_release_is_read_past_and_never_lost() {
    static NEWER: ColumnDef = ColumnDef { name: "newer", help: "", kind: ColumnType::Int64, parameter: None };
    let folder = tempfile::tempdir().unwrap();
    sweep_shard(folder.path(), 1).unwrap();
    with_other_columns(folder.path(), 0, |defs| defs.insert(2, &NEWER));
    assert_eq!(rows(folder.path(), Table::Runs)[3]["seed"], 4);
    let refusal = Sweep::new(12).ticks([5]).save(&folder, &RunOptions::new()).unwrap_err().to_string();
    assert!(refusal.contains("has the column \"newer\" of a newer cellsweep"), "{refusal}");
}
