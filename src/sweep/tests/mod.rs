mod extending;
mod remeasuring;
mod sharing;

use std::path::Path;
use std::time::Duration;

use proptest::prelude::*;

use super::plan::{CheckedPlan, Numbering, Plan, Shard};
use super::running::Session;
use crate::formula::Formula;
use crate::sim::engine::tests::strategies::config;
use crate::sim::model::Scenario;
use crate::sim::sources::Level;
use crate::store::folder::tests::rows;
use crate::store::folder::{Folder, Runs, WriteAccess, read_contents};
use crate::store::safe_write::{Guard, faults};
use crate::store::tables::{Record, RunRow, Scalar, Table};
use crate::support::{Engine, Result, RunOptions, encodings_of};

const SMALL: &str = "preset = 'stocked'\nsize = [3, 4]\nticks = 30\nmax_swap = [2, 8]\nstart_stock = [2, 10]\n";
const TINY: &str = "size = 3\ncells = 4\nrocks = 0\ntables = 'measures'\n";

fn plan(toml: &str) -> Result<Numbering> {
    CheckedPlan::new(Plan::parse(toml)?, Vec::new()).map(Numbering::new)
}

fn all_runs(plan: &Numbering) -> Runs {
    0..plan.manifest.runs
}

fn sweep(plan: &Numbering, path: &Path, runs: Runs, engine: Engine, threads: usize) -> Result<()> {
    let access = WriteAccess { options: RunOptions::new().engine(engine).threads(threads), ..WriteAccess::default() };
    if !Session::is_finished(plan, path, std::slice::from_ref(&runs), &access)? {
        Session::claim(plan, path, vec![runs], &access)?.run(Duration::ZERO)?;
    }
    Ok(())
}

fn all_rows(path: &Path) -> [Vec<Record>; 4] {
    [Table::Runs, Table::Measures, Table::Cells, Table::Ticks].map(|table| rows(path, table))
}

fn swept(plan: &Numbering, engine: Engine, threads: usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    sweep(plan, folder.path(), all_runs(plan), engine, threads).unwrap();
    folder
}

/// The count is held against the runs that have `low_strain` in a sweep that is a fifth shorter.
#[test]
fn the_census_counts_late_losses_of_low_strain_whatever_is_kept() {
    let boards = "preset = 'stocked'\nsize = 4\nmycos = [0, 1]\ncount = 60";
    let column = |toml: &str, engine, column: &str| -> Vec<_> {
        let census = rows(swept(&plan(&format!("{boards}\n{toml}")).unwrap(), engine, 1).path(), Table::Census);
        census.iter().map(|row| row[column].as_u64().unwrap()).collect()
    };
    let [before, after] =
        ["ticks = [32, 40]", "ticks = [40, 50]"].map(|ticks| column(ticks, Engine::Auto, "passed_low_strain"));
    let expected: Vec<_> = before.iter().zip(after).map(|(before, after)| before - after).collect();
    assert!(expected.len() == 4 && !expected.contains(&0), "{expected:?}");
    for (keep, engine) in
        [("all", Engine::Auto), ("stable", Engine::Lanes), ("stable", Engine::Scalar), ("healthy", Engine::Reference)]
    {
        assert_eq!(
            column(&format!("ticks = [40, 50]\nkeep = '{keep}'"), engine, "lost_low_strain_late"),
            expected,
            "{keep}"
        );
    }
}

#[test]
fn bad_plans_are_refused_by_name() {
    for (toml, message) in [
        ("count = 1\nsorce_rate = 4", "unknown key \"sorce_rate\" (did you mean \"source_rate\"?)"),
        ("count = 1\nsize = 5", "cells 100 and rocks 20 do not fit a 5 × 5 grid"),
        ("count = 1\nsize = [5, 16]", "skip_invalid(true) would drop 1 of the 2 combinations"),
        ("count = 1\nmax_swap = '1..8:0'", "max_swap: the step of the range \"1..8:0\" must be above zero"),
        ("count = 1\nmax_swap = '8..1'", "max_swap: the range \"8..1\" is empty"),
        ("count = 1\nmax_swap = []", "max_swap: expected at least one value"),
        ("count = 1\nneeds = 4", "needs: expected a whole number from 1 to 3"),
        ("count = 1\nresources = 3", "resources 3 must be larger than needs 3"),
        ("count = 1\nstart_stock = 101", "start_stock 101 is above need_capacity 100"),
        ("count = 9223372036854775807\nseed = 2", "overflows the 64 bits of a seed"),
        ("count = 9000000000000000\nticks = '1..9999'", "overflows the limit"),
        ("count = 2\nseed = 2147483647\nrng = 'dotnet'", "seed 2147483648 needs more than the 32 bits"),
        ("count = 1\nticks = '1..2000'\nglow_ttl = '1..2000'", "more than the limit of 1,000,000 combinations"),
        ("count = 1\nseed = 1152921504606846977.0", "seed: 1.152921504606847e+18 is too large to be exact"),
        ("count = 1\nevent_capacity = '65,536'", "event_capacity: 65,536 can be read in two ways"),
        ("count = 0", "count: expected at least 1"),
        ("ticks = 5", "count is missing"),
        ("count = 1\nkeep = 'stabel'", "keep: unknown flag \"stabel\" (did you mean \"stable\"?)"),
        ("count = 1\nseed = [1, 2]", "seed: expected a whole number"),
        ("count = 1\nticks = 1\n[parameters]\nTicks = 2", "ticks is given twice"),
        ("count = 1\nticks 5", "line 2, column 7: not valid TOML"),
    ] {
        let found = plan(toml).unwrap_err().to_string();
        assert!(found.contains(message), "{toml}: {found}");
    }
}

#[test]
fn a_plan_saved_on_windows_is_the_same_plan() {
    let toml = include_str!("../../../data/plan.toml");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plan.toml");
    for bytes in encodings_of(&toml.replace('\n', "\r\n").replace("= 200", "= 200.0").replace("count", "Count")) {
        std::fs::write(&path, bytes).unwrap();
        assert_eq!(
            CheckedPlan::new(Plan::read(&path).unwrap(), Vec::new()).unwrap().to_record(),
            *plan(toml).unwrap().manifest.plan
        );
    }
}

#[test]
fn a_stored_plan_numbers_its_runs_as_before() {
    let original = plan("count = 3\nsize = '4..12:4'\nheight = 9\ncells = ['50%', 40]\nneed_overflow = [true, false]\nskip_invalid = true").unwrap();
    // Of the 12 combinations, the two with 40 cells on 4 × 9 tiles and 20 rocks do not fit.
    let stored = CheckedPlan::from_record(&original.manifest.plan, |_| None).unwrap();
    assert_eq!((stored.combinations(), original.plan.skipped.as_ref().map(|(count, _)| *count)), (10, Some(2)));
    assert!((0..10).all(|combination| stored.parameters(combination) == original.parameters(combination)));
}

#[test]
fn rows_are_those_of_their_scenarios_on_any_engine_and_threads() {
    let plan = plan(&format!("{SMALL}count = 40\nseed = -5\ntables = 'measures,cells,ticks'")).unwrap();
    let expected = all_rows(swept(&plan, Engine::Reference, 1).path());
    for (record, run_id) in expected[0].iter().zip(0..) {
        let (origin, parameters) = RunRow::inputs_of(record);
        let summary = Scenario::generate(&parameters, -5 + run_id % 40).unwrap().run(30);
        assert_eq!(
            *record,
            RunRow { run_id, combination: run_id as u32 / 40, origin, parameters, summary }.to_record()
        );
    }
    let plain = self::plan(&format!("{SMALL}count = 40\nseed = -5")).unwrap();
    for (engine, threads) in [(Engine::Auto, 1), (Engine::Scalar, 2), (Engine::Lanes, 7)] {
        assert!(all_rows(swept(&plan, engine, threads).path()) == expected, "{engine:?} on {threads}");
        assert!(rows(swept(&plain, engine, threads).path(), Table::Runs) == expected[0], "{engine:?} on {threads}");
    }
}

#[test]
fn without_resilience_only_its_two_columns_are_null() {
    let toml = format!("{SMALL}count = 5\ntables = 'measures'\n");
    let [full, quick] = ["", "resilience = false"].map(|key| plan(&format!("{toml}{key}")).unwrap());
    let mut expected = rows(swept(&full, Engine::Auto, 1).path(), Table::Measures);
    for (column, value) in expected.iter_mut().flatten() {
        assert!(!value.is_null());
        if ["resilience", "extended_score"].contains(&column.as_str()) {
            value.take();
        }
    }
    assert!(rows(swept(&quick, Engine::Auto, 1).path(), Table::Measures) == expected);
    // The key only makes another plan where it makes other rows.
    assert_eq!(plan(&format!("{toml}resilience = true")).unwrap().manifest.plan, full.manifest.plan);
    assert_eq!(plan("count = 1\nresilience = false").unwrap().manifest.plan, plan("count = 1").unwrap().manifest.plan);
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn keep_gives_exactly_the_matching_rows(
        seed in any::<i32>(),
        flags in proptest::sample::select(&["stable", "healthy", "low_strain", "broad,not_collapsed"]),
        engine in proptest::sample::select(&[Engine::Scalar, Engine::Lanes]),
    ) {
        let toml = format!("{SMALL}count = 35\nseed = {seed}\ncells = '80%'\ntables = 'measures'\n");
        let full = swept(&plan(&toml)?, engine, 2);
        let kept = swept(&plan(&format!("{toml}keep = '{flags}'"))?, engine, 2);
        let joined = |path| -> Vec<Record> { rows(path, Table::Runs).into_iter().zip(rows(path, Table::Measures)).map(|(run, measures)| run.into_iter().chain(measures).collect()).collect() };
        let mut expected = joined(full.path());
        let stable = expected.iter().filter(|row| row["stable"] == true).count();
        expected.retain(|row| flags.split(',').all(|flag| row[flag] == true));
        prop_assert!(joined(kept.path()) == expected);
        let total = |column| rows(kept.path(), Table::Census).iter().map(|row| row[column].as_u64().unwrap() as usize).sum::<usize>();
        prop_assert_eq!(["evaluated", "kept", "stable_runs"].map(total), [280, expected.len(), stable]);
    }

    /// Each formula is beside the most strained cells with which a run goes on to its end. There are 7 cells or 12.
    #[test]
    fn a_formula_keeps_exactly_its_rows_and_ends_only_runs_that_cannot_be_kept(seed in any::<i32>(), is_in_lanes in any::<bool>()) {
        let engine = if is_in_lanes { Engine::Lanes } else { Engine::Scalar };
        let toml = format!("{SMALL}count = 6\nseed = {seed}\ncells = '80%'\nmycos = [0, 1]\n");
        let full = swept(&plan(&format!("{toml}tables = 'measures,boards'"))?, engine, 1);
        let [runs, measures, boards] = [Table::Runs, Table::Measures, Table::Boards].map(|table| rows(full.path(), table));
        let number = |row: &Record, column: &str| row[column].as_u64().unwrap();
        for (keep, limits) in [
            ("strained_cells <= 1", [3, 6]),
            ("broad, strained_cells < 0.8 * cells", [5, 9]),
            ("strained_cells < 2 or swaps > 200", [7, 12]),
            ("product_evenness > 0.9 and calm_index > 0.5, resilience > 100", [7, 12]),
        ] {
            let kept = swept(&plan(&format!("{toml}keep = '{keep}'"))?, engine, 1);
            let condition = Formula::parse(&keep.replace(',', " and"))?;
            let joined = |at: usize| -> Record { [&runs, &measures, &boards].into_iter().flat_map(|rows| rows[at].clone()).collect() };
            let meets = |&at: &usize| condition.value_in(&joined(at)) == Scalar::Bool(true);
            prop_assert!(rows(kept.path(), Table::Runs).into_iter().eq((0..runs.len()).filter(meets).map(|at| runs[at].clone())), "{}", keep);
            let ends = |row: &&Record| number(row, "strained_cells") > limits[usize::from(row["cells"] == 12)];
            let total = |folder: &Path, column| rows(folder, Table::Census).iter().map(|row| number(row, column)).sum::<u64>();
            prop_assert_eq!(total(kept.path(), "ended_early"), runs.iter().filter(ends).count() as u64);
            for column in ["stable_runs", "passed_low_strain", "lost_low_strain_late"] {
                prop_assert_eq!(total(kept.path(), column), total(full.path(), column));
            }
        }
    }

    #[test]
    fn shards_are_disjoint_and_leave_nothing_out(count in 1..50u64, of in 1..40u32) {
        let plan = plan(&format!("{SMALL}count = {count}"))?;
        let runs: Vec<_> = (1..=of).flat_map(|number| plan.runs_of(Shard::new(number, of).ok())).flatten().collect();
        prop_assert_eq!(runs, all_runs(&plan).collect::<Vec<_>>());
    }
}

/// Fails the first change to the disk, then the second, and so on, through checkpoints and merges to the end.
#[test]
fn a_failure_at_any_step_leaves_a_readable_folder_that_resumes() {
    fail_at_each_step(&plan(&format!("{TINY}ticks = 3\ncount = 20")).unwrap());
}

/// Its rows are saved out of turn.
#[test]
#[ignore = "slow: a fault at each of hundreds of steps"]
fn slow_a_failure_at_any_step_leaves_a_sweep_of_shared_runs_that_resumes() {
    fail_at_each_step(&plan(&format!("{TINY}ticks = [3, 4]\ncount = 10")).unwrap());
}

/// Catches a plan that is in place before the copies of its levels, and a copy that a failure leaves in the way.
#[test]
#[ignore = "slow: a fault at each of hundreds of steps"]
fn slow_a_failure_at_any_step_leaves_a_sweep_of_levels_that_resumes() {
    let read = |name| Level::new(name, Scenario::read(format!("data/scenarios/{name}.json")).unwrap()).into();
    let request = Plan::parse("levels = 'both'\nlayout = 'compact'\nticks = 3\ncount = 10").unwrap();
    fail_at_each_step(&Numbering::new(CheckedPlan::new(request, ["village", "market"].map(read).into()).unwrap()));
}

fn fail_at_each_step(plan: &Numbering) {
    let expected = all_rows(swept(plan, Engine::Auto, 1).path());
    for allowed in 0.. {
        let folder = tempfile::tempdir().unwrap();
        faults::allow(folder.path(), Some(allowed));
        let outcome = sweep(plan, folder.path(), all_runs(plan), Engine::Scalar, 2);
        faults::allow(folder.path(), None);
        // Until its plan is in place, the folder is none of cellsweep's, and has no rows.
        if folder.path().join("plan.json").exists() {
            let opened = Folder::open(folder.path(), &RunOptions::new()).unwrap();
            assert!(opened.level_faults().is_empty(), "after {allowed} changes");
        } else {
            assert!(outcome.is_err() && all_rows(folder.path()).iter().all(Vec::is_empty), "after {allowed} changes");
        }
        for (found, expected) in all_rows(folder.path()).iter().zip(&expected) {
            assert!(
                found.is_sorted_by(|a, b| a["run_id"].as_i64() < b["run_id"].as_i64()),
                "a row is there twice after {allowed} changes"
            );
            assert!(found.iter().all(|row| expected.contains(row)));
        }

        sweep(plan, folder.path(), all_runs(plan), Engine::Auto, 1).unwrap();
        assert!(all_rows(folder.path()) == expected, "after {allowed} changes");
        assert_eq!(
            rows(folder.path(), Table::Census).iter().map(|row| row["evaluated"].as_u64().unwrap()).sum::<u64>(),
            20
        );
        match outcome {
            Err(error) => assert!(error.kind() == crate::support::ErrorKind::Failed, "{error}"),
            Ok(()) => return assert!(allowed > 100, "the sweep should take many parts"),
        }
    }
}

#[test]
fn a_damaged_or_missing_file_is_redone() {
    let plan = plan(&format!("{SMALL}count = 4\ntables = 'cells'")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let expected = all_rows(swept(&plan, Engine::Auto, 1).path());
    let damages: [fn(&Path, Vec<u8>); 3] = [
        |path, _| std::fs::remove_file(path).unwrap(),
        |path, bytes| std::fs::write(path, &bytes[..bytes.len() - 1]).unwrap(),
        |path, mut bytes| {
            bytes[40] ^= 1;
            std::fs::write(path, bytes).unwrap();
        },
    ];
    sweep(&plan, folder.path(), 0..10, Engine::Auto, 1).unwrap();
    for (table, damage) in
        ["runs", "cells", "census"].into_iter().flat_map(|table| damages.map(|damage| (table, damage)))
    {
        let path = folder.path().join(table).join("part-000000000000.parquet");
        damage(&path, std::fs::read(&path).unwrap());
        assert_eq!(
            read_contents(&Folder::open(folder.path(), &RunOptions::new()).unwrap(), &plan.runs_of(None))
                .unwrap()
                .faults[0]
                .file,
            path
        );
        sweep(&plan, folder.path(), all_runs(&plan), Engine::Auto, 1).unwrap();
        assert!(all_rows(folder.path()) == expected, "{table}");
    }
}

#[test]
fn folders_of_different_shardings_copied_together_lose_their_repeats() {
    let plan = plan(&format!("{SMALL}count = 4")).unwrap();
    let [first, second] = [0..20, 12..25].map(|runs| {
        let folder = tempfile::tempdir().unwrap();
        sweep(&plan, folder.path(), runs, Engine::Auto, 1).map(|()| folder).unwrap()
    });
    for file in ["runs/part-000000000012.parquet", "census/part-000000000012.parquet"] {
        std::fs::copy(second.path().join(file), first.path().join(file)).unwrap();
    }
    sweep(&plan, first.path(), all_runs(&plan), Engine::Auto, 1).unwrap();
    assert!(all_rows(first.path()) == all_rows(swept(&plan, Engine::Auto, 1).path()));
}

#[test]
fn claimed_runs_are_refused_to_others_and_the_rest_are_not() {
    let plan = plan(&format!("{SMALL}count = 4")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let _holder = Session::claim(&plan, folder.path(), vec![8..16; 1], &WriteAccess::default()).unwrap();
    let refusal = sweep(&plan, folder.path(), all_runs(&plan), Engine::Auto, 1).unwrap_err();
    assert!(refusal.to_string().contains("another process is working on runs 8 to 15"));
    assert!(
        Session::claim(
            &plan,
            folder.path(),
            vec![0..8; 1],
            &WriteAccess { guard: Guard::new([""; 0], true, &RunOptions::new()), ..WriteAccess::default() }
        )
        .is_err()
    );
    sweep(&plan, folder.path(), 0..8, Engine::Auto, 1).unwrap();
    assert_eq!(rows(folder.path(), Table::Runs).len(), 8);
}
