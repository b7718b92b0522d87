//! Combinations that share their runs.

use proptest::prelude::*;
use proptest::sample::select;

use super::{all_rows, all_runs, plan, sweep, swept};
use crate::sim::engine::tests::runner;
use crate::sim::engine::tests::strategies::config;
use crate::sim::measures::{ExtraTables, MeasuredRun, add_resilience};
use crate::sim::model::Scenario;
use crate::sim::sources::Level;
use crate::store::folder::TableSet;
use crate::store::folder::tests::rows;
use crate::store::tables::{MeasuresRow, Origin, Record, RunRow, Table};
use crate::support::{Engine, RunOptions};
use crate::sweep::plan::{CheckedPlan, Numbering, Plan};
use crate::sweep::running::BlockTask;
use crate::sweep::running::{BlockSplitter, stream};

const GRID: &str = "preset = 'stocked'\nsize = 3\nstart_stock = [2, 10]\nticks = [0, 9, 60, 130]\nglow_ttl = [1, 50]\n\
    event_capacity = [40, 9000]\nflow_window = [5, 6]\n";

/// The rows of `runs` and `measures` that each run gives by itself on `reference`.
fn rows_run_by_run(numbering: &Numbering) -> [Vec<Record>; 2] {
    let mut rows = [Vec::new(), Vec::new()];
    for run_id in all_runs(numbering) {
        let stretch = numbering.stretch_from(run_id);
        let (combination, seed) = (stretch.combination, stretch.seed_of(run_id));
        let parameters = numbering.parameters(combination);
        let (scenario, origin) = match numbering.level(combination) {
            Some(level) => (
                level.scenario.clone().varied(&parameters, seed),
                Origin::of_file(level.name.clone(), &parameters, seed),
            ),
            None => (Scenario::generate(&parameters, seed), Origin::Seed(seed)),
        };
        let scenario = scenario.unwrap();
        let scenarios = [(&scenario, parameters.ticks)];
        let mut runs = MeasuredRun::all(&mut runner(Engine::Reference), &scenarios, ExtraTables::MEASURES).unwrap();
        add_resilience(&mut runner(Engine::Reference), &scenarios, &mut runs).unwrap();
        let MeasuredRun { summary, measures, .. } = runs.remove(0);
        if numbering.plan.keep.flags.admits(&summary, measures.as_ref()) {
            let run_id = run_id as i64;
            rows[0].push(RunRow { run_id, combination, origin, parameters, summary }.to_record());
            rows[1].push(MeasuresRow { run_id, measures: measures.unwrap() }.to_record());
        }
    }
    rows
}

proptest! {
    #![proptest_config(config(8))]

    /// The runs that are made first leave gaps, so that a board's readings differ from seed to seed.
    #[test]
    fn shared_runs_give_each_combination_its_own_rows(
        seed in any::<i32>(),
        keep in select(&["all", "all", "low_strain", "healthy"]),
        engine in select(&[Engine::Scalar, Engine::Lanes]),
        (start, length) in (0..100u64, 1..90u64),
    ) {
        let plan = plan(&format!("{GRID}count = 3\nseed = {seed}\nkeep = '{keep}'\ntables = 'measures'"))?;
        let folder = tempfile::tempdir()?;
        sweep(&plan, folder.path(), start..start + length, engine, 1)?;
        sweep(&plan, folder.path(), all_runs(&plan), engine, 2)?;
        prop_assert!(all_rows(folder.path())[..2] == rows_run_by_run(&plan));
        let evaluated: u64 = rows(folder.path(), Table::Census).iter().map(|row| row["evaluated"].as_u64().unwrap()).sum();
        prop_assert_eq!(evaluated, plan.manifest.runs);
    }
}

proptest! {
    #![proptest_config(config(12))]

    /// The values lie on both sides of what the lanes hold, and of what a byte does.
    #[test]
    fn all_tables_are_those_of_reference(
        seed in any::<i32>(),
        keep in select(&["all", "all", "low_strain", "broad", "healthy", "swaps > 40", "strained_cells < 0.8 * cells"]),
        boards in select(&["", "", "min_needs = 1\nrate_spread = 1", "mycos = 1\nwhite_mycos = 1\nplacement = 'clump'"]),
        (preset, cells) in (select(&["dense", "stocked"]), select(&["50%", "100%"])),
    ) {
        let plan = plan(&format!(
            "preset = '{preset}'\nsize = 4\ncells = '{cells}'\nticks = [7, 60]\nglow_ttl = [2, 9]\nevent_capacity = [150, 9000]\n\
            need_capacity = [120, 121]\nmax_swap = [16, 17]\nneed_desired = 40\ncount = 2\nseed = {seed}\nkeep = '{keep}'\n\
            tables = 'measures,boards,cells,ticks'\nresilience = false\n{boards}"
        ))?;
        let tables = |engine| {
            let folder = swept(&plan, engine, 1);
            Table::ALL.map(|table| rows(folder.path(), table))
        };
        let expected = tables(Engine::Reference);
        prop_assert_eq!(expected[Table::Cells as usize].is_empty(), expected[Table::Runs as usize].is_empty());
        for engine in [Engine::Scalar, Engine::Lanes] {
            prop_assert!(tables(engine) == expected, "{:?}", engine);
        }
    }
}

/// Two of the levels, which have mycos and a win check, are alike in all their parameters. The third has the compact form.
#[test]
fn levels_share_runs_across_ticks_alone() {
    let level = Scenario::read("data/levels/myco-30.json").unwrap();
    let mut moved = level.clone();
    moved.cells[0].tile = level.cells[1].tile;
    moved.cells[1].tile = level.cells[0].tile;
    let compact =
        Scenario::generate(&plan("preset = 'stocked'\nsize = 4\ncells = 9\ncount = 1").unwrap().parameters(0), 1)
            .unwrap();
    let levels =
        [("level", level), ("moved", moved), ("compact", compact)].map(|(name, level)| Level::new(name, level).into());
    let keys =
        "levels = 'all'\nlayout = 'nudged'\nticks = [3, 21, 40]\nglow_ttl = [2, 50]\ncount = 2\ntables = 'measures'";
    let plan = Numbering::new(CheckedPlan::new(Plan::parse(keys).unwrap(), levels.into()).unwrap());
    assert!((0..18).all(|combination| plan.family(&combination).len() == 3));
    assert!(all_rows(swept(&plan, Engine::Auto, 2).path())[..2] == rows_run_by_run(&plan));
}

/// What a myco chooses depends on the simulator, on its id and on the number of rocks, also in a damaged copy.
#[test]
fn boards_with_mycos_share_runs_across_ticks_alone() {
    let keys =
        "preset = 'stocked'\nsize = 5\nrocks = 2\nticks = [9, 40]\nmycos = [0, 3]\nsimulator = ['csharp', 'web']";
    let plan = plan(&format!("{keys}\ncount = 4\ntables = 'measures'")).unwrap();
    assert_eq!([0, 1].map(|combination| plan.family(&combination).len()), [4, 2]);
    assert_eq!(plan.plan.warnings().count(), 0);
    assert!(all_rows(swept(&plan, Engine::Auto, 2).path())[..2] == rows_run_by_run(&plan));
}

#[test]
fn a_block_has_the_same_seeds_of_a_whole_family() {
    let plan =
        plan("preset = 'dense'\nmax_swap = [2, 8]\nticks = '100..500:100'\nglow_ttl = [2, 5]\ncount = 100000").unwrap();
    let first_block = |reach| {
        let options = RunOptions::new().threads(1);
        let splitter = BlockSplitter::new(&plan, &options, BlockTask::Fill(TableSet::Original), plan.runs_of(None));
        splitter.within(reach).next().unwrap().unwrap().ranges
    };
    let ranges = first_block(u64::MAX);
    assert_eq!(ranges.len(), 10);
    for runs in &ranges {
        assert_eq!((runs.start % 100_000, runs.end % 100_000), (0, ranges[0].end));
        assert_eq!(plan.parameters(plan.stretch_from(runs.start).combination).rules.max_swap, 2);
    }
    assert_eq!(first_block(100_000).len(), 1);
}

#[test]
fn a_few_large_boards_are_shared_among_the_threads() {
    let plan = plan("preset = 'dense'\nsize = 100\ncount = 8").unwrap();
    let mut splitter = BlockSplitter::new(
        &plan,
        &RunOptions::new().threads(2),
        BlockTask::Fill(TableSet::Original),
        plan.runs_of(None),
    );
    assert_eq!(splitter.next().unwrap().unwrap().next_run, 4);
}

/// With 200 members, saving the parts of the last sweep would take eight times as long as all its runs unshared.
#[test]
fn a_family_with_many_rows_is_only_as_large_as_its_runs_are_worth() {
    for (ticks, count, members) in [("1..20", 100, 200), ("10000..200000:10000", 20_000, 200), ("1..20", 20_000, 11)] {
        let plan = plan(&format!("preset = 'sparse'\nticks = '{ticks}'\nglow_ttl = '1..10'\ncount = {count}")).unwrap();
        assert_eq!(plan.family(&0).len(), members, "{ticks} {count}");
    }
}

#[test]
fn shared_runs_are_streamed_in_order_and_end_in_one_part() {
    let plan = plan(&format!("{GRID}count = 300")).unwrap();
    let mut run_ids = Vec::<i64>::new();
    let streamed = stream(&plan, plan.runs_of(None), &RunOptions::new().threads(3), &mut |table, batch| {
        let column = batch.column(0).as_any().downcast_ref::<arrow_array::Int64Array>();
        run_ids.extend(column.filter(|_| table == Table::Runs).into_iter().flat_map(|column| column.values()));
        Ok(())
    });
    assert!(streamed.is_ok() && run_ids.into_iter().eq(0..64 * 300));
    assert_eq!(swept(&plan, Engine::Auto, 2).path().join("runs").read_dir().unwrap().count(), 1);
}

#[test]
fn values_that_change_nothing_get_a_warning() {
    let warnings = |toml: &str| plan(&format!("count = 1\n{toml}")).unwrap().plan.warnings().collect::<Vec<_>>();
    assert_eq!(warnings("ticks = [5, 6]\nglow_ttl = [1, 2]\nflow_window = 7"), [""; 0]);
    for (toml, start) in [
        ("preset = 'dense'\nrock_pattern = 'walls'", "rock_pattern: these boards have no rocks"),
        ("preset = 'dense'\nplacement = ['scattered', 'clump']", "placement: these boards are full"),
        ("cells = 10\nmycos = ['0%', '5%']", "mycos: 0% and 5% both come to 0 of 10 cells"),
    ] {
        assert!(matches!(&warnings(toml)[..], [warning] if warning.starts_with(start)), "{toml}");
    }
    let found = warnings("flow_window = [5, 6]\nwin_duration = [1, 2]");
    assert!(
        found[0].starts_with("flow_window: generated boards have no win check")
            && found[1].starts_with("win_duration:")
    );
}
