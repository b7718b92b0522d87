use std::collections::BTreeMap;
use std::path::Path;

use crate::levels::make::MakeLevels;
use crate::store::safe_write::faults;
use crate::support::{ErrorKind, Result, RunOptions};

/// Without the record.
fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = all_files(folder);
    files.remove(".cellsweep-files");
    files
}

fn all_files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap());
    entries.map(|entry| (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())).collect()
}

fn make(seed: i64, overwrites: bool, folder: &Path) -> Result<()> {
    let levels = MakeLevels::new([9]).mycos(0).seed(seed).overwrite(overwrites);
    levels.save(folder, &RunOptions::new(), |outcome| outcome.map(drop))
}

/// A rerun keeps a level by its start, so a start beside another level's solution would stay for good.
#[test]
#[ignore = "slow: a fault at each of hundreds of steps"]
fn slow_wherever_overwriting_fails_a_start_is_only_there_with_its_own_files() {
    let [(recorded, old), (_, new)] = [1, 2].map(|seed| {
        let scratch = tempfile::tempdir().unwrap();
        make(seed, false, scratch.path()).unwrap();
        (all_files(scratch.path()), files(scratch.path()))
    });
    let mut failures_without_a_start = 0;
    for changes in 0.. {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path();
        for (name, content) in &recorded {
            std::fs::write(folder.join(name), content).unwrap();
        }
        faults::allow(folder, Some(changes));
        let outcome = make(2, true, folder);
        faults::allow(folder, None);

        let left = files(folder);
        assert!(left == old || left == new || !left.contains_key("level-009.json"), "after {changes} changes");
        let Err(error) = outcome else { break };
        assert_eq!(error.kind(), ErrorKind::Failed);
        failures_without_a_start += u32::from(left != old);
        make(2, true, folder).unwrap();
        assert!(files(folder) == new, "after {changes} changes");
    }
    assert!(failures_without_a_start >= 5);
}
