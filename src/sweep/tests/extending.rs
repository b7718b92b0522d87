//! Extending a folder gives the rows of a fresh sweep, whatever happens on the way.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;
use tempfile::TempDir;

use super::{all_runs, plan};
use crate::sim::Flag;
use crate::sim::engine::tests::runner;
use crate::sim::engine::tests::strategies::config;
use crate::sim::parameters::{Parameter, Preset};
use crate::store::folder::Folder;
use crate::store::folder::TableSet;
use crate::store::folder::tests::rows;
use crate::store::safe_write::faults;
use crate::store::tables::{Record, Table};
use crate::support::{Engine, Stop};
use crate::support::{ErrorKind, RunOptions};
use crate::sweep::plan::{Keep, Shard};
use crate::sweep::running::{Block, BlockTask, BlockWorker};
use crate::sweep::{Sweep, SweepOutcome};

/// A row's parameters, and its seed if it has one: what two numberings of a sweep are joined on.
fn key(row: &Record) -> String {
    let columns = Parameter::recorded().map(|parameter| parameter.name).chain(["seed"]);
    columns.filter_map(|column| Some(format!("{} ", row.get(column)?))).collect()
}

fn keys_by_run_id(path: &Path) -> BTreeMap<i64, String> {
    rows(path, Table::Runs).iter().map(|row| (row["run_id"].as_i64().unwrap(), key(row))).collect()
}

/// The rows of every table but `census`, with their run's key in place of its numbers, sorted.
fn joined_rows(path: &Path) -> Vec<String> {
    let keys = keys_by_run_id(path);
    let mut joined = Vec::new();
    for table in [Table::Runs, Table::Measures, Table::Cells, Table::Ticks] {
        for mut row in rows(path, table) {
            let run_id = row.shift_remove("run_id").unwrap().as_i64().unwrap();
            row.shift_remove("combination");
            joined.push(format!("{table:?} {} {row:?}", keys[&run_id]));
        }
    }
    joined.sort();
    joined
}

/// The census by parameters, summed up. It also checks that `combination` means the same in `census` and in `runs`.
fn joined_census(path: &Path) -> BTreeMap<(String, String), Option<i64>> {
    let mut summed = BTreeMap::<_, Option<i64>>::new();
    let mut keys = BTreeMap::new();
    for row in rows(path, Table::Census) {
        assert_eq!(*keys.entry(row["combination"].as_i64()).or_insert(key(&row)), key(&row));
        for (column, value) in row.iter().skip_while(|(column, _)| *column != "evaluated") {
            let sum = summed.entry((key(&row), column.clone())).or_default();
            *sum = match column.as_str() {
                "best_total_score" => value.as_i64().max(*sum),
                "lost_low_strain_late" if value.is_null() => *sum,
                _ => Some(sum.unwrap_or(0) + value.as_i64().unwrap()),
            };
        }
    }
    assert!(rows(path, Table::Runs).iter().all(|row| key(row).starts_with(&keys[&row["combination"].as_i64()])));
    summed
}

fn assert_is_like_a_fresh_sweep(path: &Path, sweep: &Sweep) {
    let fresh = tempfile::tempdir().unwrap();
    sweep.save(&fresh, &RunOptions::new()).unwrap();
    assert!(joined_rows(path) == joined_rows(fresh.path()));
    assert_eq!(joined_census(path), joined_census(fresh.path()));
}

/// Extends with the disk failing for good after so many changes, which leaves it as a kill would. `None` if that struck.
pub(super) fn extend_until_killed(sweep: &Sweep, path: &Path, changes: Option<u32>) -> Option<SweepOutcome> {
    faults::allow(path, changes);
    let outcome = sweep.clone().extend(true).save(path, &RunOptions::new().threads(2));
    faults::allow(path, None);
    outcome.inspect_err(|error| assert!(error.kind() == ErrorKind::Failed && changes.is_some(), "{error}")).ok()
}

#[derive(Clone, Debug)]
struct GrowingPlan {
    keep: Keep,
    seed: i64,
    count: u64,
    sizes: Vec<u32>,
    max_swaps: Vec<u32>,
    stocks: Vec<u32>,
    tables: Vec<Table>,
}

/// One way to widen a plan. A new value goes first, so that the plan's own order is not the folder's.
#[derive(Clone, Copy, Debug)]
enum Growth {
    LowerSeeds(u64),
    HigherSeeds(u64),
    Size(u32),
    MaxSwap(u32),
    Stock(u32),
    Table(Table),
}

impl GrowingPlan {
    fn grow(&mut self, growth: Growth) {
        match growth {
            Growth::LowerSeeds(count) => {
                self.seed -= count as i64;
                self.count += count;
            }
            Growth::HigherSeeds(count) => self.count += count,
            Growth::Size(size) => self.sizes.insert(0, size),
            Growth::MaxSwap(max_swap) => self.max_swaps.insert(0, max_swap),
            Growth::Stock(stock) => self.stocks.insert(0, stock),
            Growth::Table(table) => self.tables.push(table),
        }
    }

    /// A size of 1, or a stock of 101, makes no board and is skipped.
    fn sweep(&self) -> Sweep {
        let plan = self.clone();
        let sweep = Sweep::new(plan.count).preset(Preset::Stocked).seed(plan.seed).ticks([12]).rocks([1]);
        let sweep = sweep.size(plan.sizes).max_swap(plan.max_swaps).start_stock(plan.stocks).skip_invalid(true);
        sweep.keep(plan.keep).tables(plan.tables)
    }
}

fn growth() -> impl Strategy<Value = Growth> {
    prop_oneof![
        (1..3u64).prop_map(Growth::LowerSeeds),
        (1..4u64).prop_map(Growth::HigherSeeds),
        select(&[1, 2, 4]).prop_map(Growth::Size),
        select(&[1, 2]).prop_map(Growth::MaxSwap),
        select(&[0, 10, 101]).prop_map(Growth::Stock),
        select(&[Table::Measures, Table::Cells, Table::Ticks]).prop_map(Growth::Table),
        Just(Growth::Table(Table::Measures)),
    ]
}

/// What becomes of a shard.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Finished,
    /// After so many changes to the disk.
    Killed(u32),
    LeftOut,
}

fn fate() -> impl Strategy<Value = Fate> {
    prop_oneof![2 => Just(Fate::Finished), 2 => (0..60u32).prop_map(Fate::Killed), 1 => Just(Fate::LeftOut)]
}

/// Where the shards of one step work.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Sharing {
    OneFolder,
    CopiedInOrder,
    CopiedLastFirst,
}

impl Sharing {
    const ALL: [Self; 4] = [Self::OneFolder, Self::OneFolder, Self::CopiedInOrder, Self::CopiedLastFirst];
}

/// `seen` has the key of each run that has had a row so far.
fn assert_no_run_is_doubled_or_changed(path: &Path, seen: &mut BTreeMap<i64, String>) {
    let keys = keys_by_run_id(path);
    assert_eq!(keys.len(), rows(path, Table::Runs).len(), "a run is there twice");
    for (run_id, key) in keys {
        assert_eq!(*seen.entry(run_id).or_insert(key.clone()), key, "run {run_id} has changed");
    }
}

proptest! {
    #![proptest_config(config(40))]

    /// Each step widens the plan, and runs some of its shards, each perhaps killed or left out. So a step can start on any
    /// leftovers. Its shards share the folder, or each works in a copy of it, and those are then copied together.
    #[test]
    fn a_folder_that_grows_in_steps_ends_up_like_a_fresh_sweep(
        keep in select(vec![Keep::ALL, Keep::ALL, Keep::STABLE, Keep::HEALTHY, Flag::Broad.into()]),
        steps in proptest::collection::vec(
            (proptest::collection::vec(growth(), 0..4), proptest::collection::vec(fate(), 1..6), select(&Sharing::ALL)),
            2..5,
        ),
    ) {
        let mut folder = tempfile::tempdir().unwrap();
        let mut plan = GrowingPlan { keep, seed: 1, count: 5, sizes: vec![3], max_swaps: vec![8], stocks: vec![5], tables: Vec::new() };
        let mut seen = BTreeMap::new();
        for (growths, fates, sharing) in steps {
for growth in growths { plan.grow(growth); }
            let mut copies = Vec::new();
            for (&fate, number) in fates.iter().zip(1..) {
                let sweep = plan.sweep().shard(Shard::new(number, fates.len() as u32)?).checkpoint(Duration::ZERO);
                let copy = (sharing != Sharing::OneFolder).then(|| copy_of(folder.path()));
                let path = copy.as_ref().unwrap_or(&folder).path();
                match fate {
                    Fate::LeftOut => continue,
                    Fate::Finished => drop(extend_until_killed(&sweep, path, None)),
                    Fate::Killed(changes) => drop(extend_until_killed(&sweep, path, Some(changes))),
                }
                // A copy only counts as a shard's once that has ended.
                if copy.is_some() {
                    extend_until_killed(&sweep, path, None);
                }
                copies.extend(copy);
                assert_no_run_is_doubled_or_changed(folder.path(), &mut seen);
            }
            if !copies.is_empty() {
                folder = tempfile::tempdir().unwrap();
                if sharing == Sharing::CopiedLastFirst {
                    copies.reverse();
                }
for copy in &copies { copy_into(copy.path(), folder.path()); }
                assert_no_run_is_doubled_or_changed(folder.path(), &mut seen);
                if !fates.contains(&Fate::LeftOut) {
                    assert_is_like_a_fresh_sweep(folder.path(), &plan.sweep());
                    prop_assert!(Folder::open(&folder, &RunOptions::new())?.status()?.is_finished());
                }
            }
        }
        extend_until_killed(&plan.sweep(), folder.path(), None);
        assert_is_like_a_fresh_sweep(folder.path(), &plan.sweep());
        let keys = keys_by_run_id(folder.path());
        prop_assert!(seen.iter().all(|(run_id, key)| keys.get(run_id) == Some(key)));

        let opened = Folder::open(folder.path(), &RunOptions::new())?;
        for row in rows(folder.path(), Table::Runs) {
            let spec = opened.run_spec(row["run_id"].as_u64().unwrap())?;
            prop_assert_eq!(&row["total_score"], spec.scenario().run(spec.ticks()).total_score);
        }
    }
}

pub(super) fn copy_of(original: impl AsRef<Path>) -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    copy_into(original.as_ref(), copy.path());
    copy
}

/// As `cp -r` does, replacing the files that have the same name.
fn copy_into(original: &Path, folder: &Path) {
    for entry in walkdir::WalkDir::new(original).min_depth(1).into_iter().map(Result::unwrap) {
        let path = folder.join(entry.path().strip_prefix(original).unwrap());
        if entry.file_type().is_dir() {
            std::fs::create_dir_all(path).unwrap();
        } else {
            std::fs::copy(entry.path(), path).unwrap();
        }
    }
}

/// Fails the first change to the disk, then the second, and so on to the end.
#[test]
#[ignore = "slow: a fault at each of hundreds of steps"]
fn slow_a_folder_of_format_1_survives_a_kill_at_any_step_of_its_extension() {
    let stored = keys_by_run_id(copy_of("data/format-1-shards").path());
    let plan = Sweep::read(copy_of("data/format-1-shards").path().join("plan.json")).unwrap();
    let wider = plan.count(16).start_stock([10, 5]).tables([Table::Measures]);
    let fresh = tempfile::tempdir().unwrap();
    wider.save(&fresh, &RunOptions::new()).unwrap();
    // The stored runs were counted before the census had this column.
    let census = |path: &Path| {
        Vec::from_iter(joined_census(path).into_iter().filter(|((_, column), _)| column != "lost_low_strain_late"))
    };
    let expected = (joined_rows(fresh.path()), census(fresh.path()));

    for changes in 0.. {
        let folder = copy_of("data/format-1-shards");
        let outcome = extend_until_killed(&wider, folder.path(), Some(changes));
        Folder::open(&folder, &RunOptions::new()).unwrap().status().unwrap();
        extend_until_killed(&wider, folder.path(), None);
        assert!((joined_rows(folder.path()), census(folder.path())) == expected, "after {changes} changes");
        let keys = keys_by_run_id(folder.path());
        assert!(stored.iter().all(|(run_id, key)| keys[run_id] == *key), "after {changes} changes");
        if outcome.is_some() {
            return assert!(changes > 40, "{changes}");
        }
    }
}

/// These runs would take hours.
#[test]
fn the_boards_table_is_filled_without_a_tick() {
    let board = "preset = 'stocked'\nticks = 2147483647\nmycos = [0, 5]\ncount = 3";
    let wider = plan(&format!("{board}\ntables = 'boards'")).unwrap().plan;
    let mut plan = plan(board).unwrap();
    plan.manifest = plan.manifest.clone().extended(6, wider.extra_tables, wider.to_record());
    let block =
        Block { task: BlockTask::Fill(TableSet::AddedBy(1)), ranges: vec![all_runs(&plan)], kept: None, next_run: 6 };
    let filled = BlockWorker::new(&plan, Stop::default()).evaluate(&mut runner(Engine::Auto), block).unwrap();
    assert!(matches!(&filled.rows[0].batches[..], [(Table::Boards, batch)] if batch.num_rows() == 6));
}
