//! A reader sees one whole state of a folder, whatever its writers do meanwhile.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use arrow_array::RecordBatch;

use crate::analysis::ranking::Ranking;
use crate::sim::Flag;
use crate::sim::parameters::Preset;
use crate::store::folder::Folder;
use crate::store::safe_write::faults;
use crate::store::tables::{Record, Table, records_of};
use crate::support::{Result, RunOptions};
use crate::sweep::Sweep;
use crate::sweep::plan::{Keep, Shard};

fn sweep(count: u64) -> Sweep {
    Sweep::new(count).preset(Preset::Stocked).size([3]).ticks([10]).tables([Table::Measures, Table::Ticks])
}

fn records(batches: impl Iterator<Item = Result<RecordBatch>>) -> Vec<Record> {
    batches.flat_map(|batch| records_of(&batch.unwrap()).collect::<Vec<_>>()).collect()
}

#[test]
fn a_table_that_is_being_read_outlives_the_merging_of_its_parts() {
    for keep in [Keep::ALL, Flag::LowStrain.into()] {
        let path = tempfile::tempdir().unwrap();
        let sweep = sweep(40).start_stock([0, 10]).keep(keep);
        for number in [1, 3, 4] {
            sweep.clone().shard(Shard::new(number, 4).unwrap()).save(&path, &RunOptions::new()).unwrap();
        }
        let folder = Folder::open(&path, &RunOptions::new()).unwrap();
        let expected = folder.tables().into_iter().map(|table| records(folder.batches(table).unwrap()));
        let expected: Vec<_> = expected.collect();
        let begun = folder.tables().into_iter().map(|table| folder.batches(table).unwrap());
        let begun: Vec<_> = begun.collect();

        sweep.save(&path, &RunOptions::new()).unwrap();
        assert_eq!(folder.status().unwrap().parts, 1);
        for (batches, expected) in begun.into_iter().zip(expected) {
            assert!(!expected.is_empty() && records(batches) == expected);
        }
    }
}

#[test]
#[ignore = "slow: a race, which takes many tries"]
fn slow_rows_never_vanish_or_double_while_a_sweep_saves_and_merges() {
    let path = tempfile::tempdir().unwrap();
    let sweep = sweep(120).max_swap(1..=50).resilience(false).checkpoint(Duration::ZERO);
    // Every other shard is there, so the sweep saves a part for each gap, and merges again and again.
    for number in (1..=100).step_by(2) {
        sweep.clone().shard(Shard::new(number, 100).unwrap()).save(&path, &RunOptions::new()).unwrap();
    }
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let written = sweep.save(&path, &RunOptions::new().threads(1));
            is_done.store(true, Ordering::Relaxed);
            written.unwrap();
        });
        let folder = Folder::open(&path, &RunOptions::new()).unwrap();
        let mut seen = 3_000;
        while !is_done.load(Ordering::Relaxed) {
            let last = Ranking::new().by(["run_id", "calm_index"]).count(1).rows(&folder).unwrap();
            assert!(last[0]["run_id"].as_u64() >= Some(5_939) && last[0]["calm_index"].is_number());
            let rows = folder.row_count(Table::Measures).unwrap();
            assert!((seen..=6_000).contains(&rows), "{rows} rows after {seen}");
            assert!(folder.status().unwrap().damaged.is_empty());
            seen = rows;
        }
    });
}

#[test]
fn a_kill_at_any_step_of_a_merge_hides_no_row_from_a_reader() {
    let sweep = sweep(9);
    let expected = sweep.tabulate(&RunOptions::new()).unwrap();
    let expected = records(expected.batches(Table::Ticks).unwrap().iter().cloned().map(Ok));
    for changes in 0.. {
        let path = tempfile::tempdir().unwrap();
        for number in 1..=2 {
            sweep.clone().shard(Shard::new(number, 3).unwrap()).save(&path, &RunOptions::new()).unwrap();
        }
        faults::allow(path.path(), Some(changes));
        let outcome = sweep.save(&path, &RunOptions::new().threads(1));
        faults::allow(path.path(), None);
        let folder = Folder::open(&path, &RunOptions::new()).unwrap();
        let found = records(folder.batches(Table::Ticks).unwrap());
        assert!(found == expected || found == expected[..60], "{} rows after {changes} changes", found.len());
        let is_whole_on_disk = crate::store::folder::tests::rows(path.path(), Table::Ticks) == expected;
        assert!(is_whole_on_disk || !folder.status().unwrap().is_finished(), "after {changes} changes");
        if outcome.is_ok() {
            return assert!(changes > 30, "{changes}");
        }
    }
}
