//! Writers on another machine, whose locks and processes cannot be seen from here.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::writer::PATIENCE;
use super::{Manifest, Purpose, RowBlock, Runs, Store, WriteAccess};
use crate::error::{Error, Result};
use crate::measures::Detail;
use crate::output::disk;
use crate::stop::Stop;
use crate::tables::Record;

const FAR_AWAY: &str = "00000000-1-00000000";

fn open(folder: &Path, runs: Runs) -> Result<Store> {
    let manifest = Manifest::new(Purpose::Sweep, 20, Detail::default(), Record::new());
    Store::open(folder, manifest, runs, 1, &WriteAccess::plain(&Stop::default()))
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
    let reader = File::open(folder.path().join(".work/lock")).unwrap();
    reader.lock_shared().unwrap();
    store.add(RowBlock { runs: 0..20, ..RowBlock::default() }).unwrap();
    store.folder.stop.request();
    assert!(matches!(store.save(), Err(Error::Stopped)));
}
