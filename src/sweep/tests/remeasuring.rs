//! Older measures are made again before rows are added, and no table ever has both kinds.

use std::collections::BTreeSet;
use std::path::Path;

use super::all_rows;
use super::extending::{copy_of, extend_until_killed};
use crate::analysis::verify::Verify;
use crate::store::folder::Folder;
use crate::store::folder::tests::rows;
use crate::store::tables::{Table, TableFile, records_of};
use crate::support::{Progress, RunOptions, Stop};
use crate::sweep::Sweep;
use crate::sweep::plan::Shard;

/// In the first, `measures` is one of the original tables, and half of the runs are missing. In the second it was added.
const STORED: [&str; 2] = ["data/format-1", "data/format-2-extended"];

fn plan_of(folder: &str) -> Sweep {
    Sweep::read(Path::new(folder).join("plan.json")).unwrap()
}

fn open(path: &Path) -> Folder {
    Folder::open(path, &RunOptions::new()).unwrap()
}

/// For each file that a query on `*.parquet` would read, whether it has the column that the first version lacks.
fn kinds_of_files(path: &Path) -> BTreeSet<bool> {
    let files =
        std::fs::read_dir(path.join("measures")).unwrap().map(|file| TableFile::open(&file.unwrap().path()).unwrap());
    files
        .filter(|file| file.row_count() > 0)
        .map(|file| file.column_names().contains(&"quality_index".into()))
        .collect()
}

#[test]
fn a_kill_at_any_step_mixes_nothing_and_loses_no_other_row() {
    for stored in STORED {
        let whole = copy_of(stored);
        let outcome = extend_until_killed(&plan_of(stored), whole.path(), None).unwrap();
        assert_eq!(outcome.remeasured, open(Path::new(stored)).status().unwrap().done);
        let verified = Verify::new().run(outcome.folder()).unwrap();
        assert!(verified.is_sound() && verified.outdated_columns.is_empty() && verified.checked == outcome.runs);
        assert_eq!(rows(whole.path(), Table::Measures).len() as u64, outcome.runs);

        let old_runs = rows(Path::new(stored), Table::Runs);
        let mut half_done = 0;
        for changes in 0.. {
            let folder = copy_of(stored);
            if extend_until_killed(&plan_of(stored), folder.path(), Some(changes)).is_some() {
                break;
            }
            assert!(kinds_of_files(folder.path()).len() <= 1, "{stored} after {changes}");
            let status = open(folder.path()).status().unwrap();
            let is_new = status.measures_version == Some(2);
            for batch in open(folder.path()).batches(Table::Measures).unwrap() {
                assert!(records_of(&batch.unwrap()).all(|row| row["quality_index"].is_null() != is_new));
            }
            assert!(rows(folder.path(), Table::Runs).starts_with(&old_runs), "{stored} after {changes}");
            half_done += u32::from(is_new && status.unfilled > 0);

            // Once the plan names the new version, resuming is enough.
            plan_of(stored).extend(!is_new).save(&folder, &RunOptions::new()).unwrap();
            assert!(all_rows(folder.path()) == all_rows(whole.path()), "{stored} after {changes}");
            let status = open(folder.path()).status().unwrap();
            assert!(status.is_finished() && status.strays.is_empty());
        }
        assert!(half_done > 5, "{half_done}");
    }
}

#[test]
fn a_finished_folder_keeps_its_measures_unless_it_is_extended() {
    let stored = STORED[1];
    let folder = copy_of(stored);
    let outcome = plan_of(stored).save(&folder, &RunOptions::new()).unwrap();
    assert_eq!((outcome.remeasured, outcome.folder().measures_version()), (0, Some(1)));
    assert_eq!(rows(folder.path(), Table::Measures), rows(Path::new(stored), Table::Measures));
    let verified = Verify::new().run(outcome.folder()).unwrap();
    assert!(verified.is_sound() && verified.outdated_columns.contains(&"calm_index"));

    let to_remeasure =
        |extends| plan_of(stored).extend(extends).estimate_in(&folder, &RunOptions::new()).unwrap().runs_to_remeasure;
    assert_eq!([false, true].map(to_remeasure), [0, outcome.runs]);
}

#[test]
fn shards_that_start_together_make_all_measures_again_once() {
    let stored = STORED[1];
    let folder = copy_of(stored);
    let wider = plan_of(stored).count(5).extend(true);
    let save =
        |shard: &str| wider.clone().shard(shard.parse::<Shard>().unwrap()).save(&folder, &RunOptions::new()).unwrap();
    let outcomes = std::thread::scope(|scope| {
        ["1/3", "2/3", "3/3"].map(|shard| scope.spawn(move || save(shard))).map(|shard| shard.join().unwrap())
    });
    assert_eq!(outcomes.iter().map(|outcome| outcome.remeasured).sum::<u64>(), 42);
    assert!(open(folder.path()).status().unwrap().is_finished());
    assert!(Verify::new().sample(1_000).run(&open(folder.path())).unwrap().is_sound());
}

#[test]
fn a_stop_saves_no_part_with_some_of_its_measures() {
    let stored = STORED[1];
    let folder = copy_of(stored);
    let stop = Stop::new();
    let options = RunOptions::new().stop(&stop).on_progress(move |progress| {
        if matches!(progress, Progress::Runs { .. }) {
            stop.request();
        }
    });
    assert!(plan_of(stored).extend(true).save(&folder, &options).is_err());
    assert_eq!(open(folder.path()).status().unwrap().unfilled, 42);
    assert_eq!(plan_of(stored).save(&folder, &RunOptions::new()).unwrap().remeasured, 42);
}

#[test]
fn a_reader_that_began_with_the_older_measures_gets_an_error_and_never_the_new_ones() {
    let stored = STORED[1];
    let folder = copy_of(stored);
    let [mut measures, runs] = [Table::Measures, Table::Runs].map(|table| open(folder.path()).batches(table).unwrap());
    plan_of(stored).extend(true).save(&folder, &RunOptions::new()).unwrap();
    assert!(measures.next().unwrap().unwrap_err().to_string().contains("while the folder was being read"));
    assert_eq!(runs.map(|batch| batch.unwrap().num_rows()).sum::<usize>(), 42);
}
