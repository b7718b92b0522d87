use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use cellsweep::arrow_array::RecordBatch;
use cellsweep::{
    Choices, Engine, Error, Folder, Goal, Input, MakeLevels, MakeStatus, Parameters, Preset, Progress, Ranking, Report,
    RunList, RunOptions, RunSpec, Scenario, Search, Shard, Solve, Stop, Sweep, Table, TraceFilter,
};
use serde_json::json;

use super::{data, single_rows, stored};

/// Options that request their own stop as soon as `is_enough` holds for some progress.
fn stopping_at(is_enough: fn(&Progress) -> bool) -> RunOptions {
    let stop = Stop::new();
    RunOptions::new().threads(1).stop(&stop).on_progress(move |progress| {
        if is_enough(progress) {
            stop.request();
        }
    })
}

#[test]
fn save_stores_the_rows_that_tabulate_gives_and_resumes_a_stopped_sweep() {
    let scratch = tempfile::tempdir().unwrap();
    let tables = [Table::Measures, Table::Ticks];
    let sweep = Sweep::new(30_000).size([2]).rocks([0]).cells([3]).ticks([1]).max_swap([1, 8]).tables(tables);
    let stopped =
        sweep.save(&scratch, &stopping_at(|progress| matches!(progress, Progress::Runs { done: 1.., .. }))).unwrap();
    assert!(stopped.was_stopped && stopped.made == stopped.saved && (1..60_000).contains(&stopped.saved));
    assert_eq!(stopped.folder().status().unwrap().done, stopped.saved);

    sweep.save(&scratch, &RunOptions::new()).unwrap();
    let folder = Folder::open(&scratch, &RunOptions::new()).unwrap();
    assert!(folder.status().unwrap().is_finished());
    let in_memory = sweep.tabulate(&RunOptions::new()).unwrap();
    for table in [Table::Runs, Table::Measures, Table::Ticks] {
        assert!(single_rows(&stored(&folder, table)) == single_rows(in_memory.batches(table).unwrap()), "{table:?}");
    }
    let again = sweep.save(&scratch, &RunOptions::new()).unwrap();
    assert!(again.was_finished && again.made == 0 && again.summary().unwrap().evaluated == 60_000);
}

#[test]
fn a_table_that_is_being_filled_reads_as_null_and_is_resumed() {
    let scratch = tempfile::tempdir().unwrap();
    let sweep = Sweep::new(60_000).size([2]).rocks([0]).cells([3]).ticks([2]);
    sweep.save(&scratch, &RunOptions::new()).unwrap();
    let wider = sweep.tables([Table::Measures]).extend(true);
    let has_filled_some =
        |progress: &Progress| matches!(progress, Progress::Runs { done, done_before, .. } if done > done_before);
    let stopped = wider.save(&scratch, &stopping_at(has_filled_some)).unwrap();
    assert!(stopped.was_stopped && stopped.made == 0 && stopped.filled == stopped.saved);

    let warnings = Arc::new(Mutex::new(Vec::new()));
    let heard = warnings.clone();
    let options = RunOptions::new().on_warning(move |warning| heard.lock().unwrap().push(warning.to_string()));
    let folder = Folder::open(&scratch, &options).unwrap();
    assert_eq!(folder.status().unwrap().unfilled, 60_000 - stopped.filled);
    let ends = |folder| Ranking::new().by(["run_id:min"]).filter("run_id=0,59999").rows(folder).unwrap();
    assert_eq!(ends(&folder).iter().map(|row| row["calm_index"].is_null()).collect::<Vec<_>>(), [false, true]);
    assert!(warnings.lock().unwrap()[0].contains("its added tables lack"));
    let unmeasured = Ranking::new().by(["run_id:min"]).filter("calm_index=null").count(1).rows(&folder).unwrap();
    assert_eq!(unmeasured[0]["run_id"], stopped.filled);

    assert_eq!(wider.save(&scratch, &options).unwrap().filled, 60_000 - stopped.filled);
    let last =
        RunList::new([Input::Run(scratch.path().into(), 59_999)]).tables([Table::Measures]).collect(&options).unwrap();
    assert_eq!(ends(&folder)[1]["calm_index"], last[0].measures().unwrap().calm_index());
}

#[test]
fn a_programs_own_scenarios_run_in_order_on_any_engine_and_are_stored() {
    let parameters = Choices::new().preset(Preset::Stocked).size([4]).parameters().unwrap();
    let mut scenarios: Vec<_> = (0..70).map(|seed| Scenario::generate(&parameters, seed).unwrap()).collect();
    scenarios.insert(33, Scenario::read(data("scenarios/village-solution.json")).unwrap());
    let specs = scenarios
        .iter()
        .zip(0..)
        .map(|(scenario, at)| RunSpec::new(format!("own {at}"), scenario.clone(), 20 + at % 2).unwrap());
    let list = RunList::new(specs);
    let rows = |list: &RunList, engine| -> Vec<_> {
        list.collect(&RunOptions::new().engine(engine).threads(2))
            .unwrap()
            .iter()
            .map(|result| (json!(result), result.map()))
            .collect()
    };
    let expected = rows(&list, Engine::Reference);
    assert!(expected[33].0["name"] == "own 33" && !expected[33].0["won_tick"].is_null());
    assert!(rows(&list, Engine::Lanes) == expected && rows(&list, Engine::Scalar) == expected);

    let scratch = tempfile::tempdir().unwrap();
    assert!(rows(&list.out(&scratch), Engine::Auto) == expected);
    let folder = Folder::open(&scratch, &RunOptions::new()).unwrap();
    let original = RunSpec::new("own 50", scenarios[50].clone(), 20).unwrap();
    assert_eq!(folder.run_spec(50).unwrap().scenario(), original.scenario());
}

#[test]
fn a_files_event_buffer_can_be_set() {
    let level = Scenario::read(data("scenarios/village-solution.json")).unwrap();
    let starved = level.clone().with_rules(level.rules().event_capacity(3)).unwrap();
    assert!(level.run(200).won_tick.is_some() && starved.run(200).won_tick.is_none());
    let by_choice = Input::File(data("scenarios/village-solution.json"), Choices::new().event_capacity([3]));
    assert_eq!(*by_choice.load(&RunOptions::new()).unwrap().scenario(), starved);
}

#[test]
fn a_trace_ends_when_its_reader_has_enough() {
    let spec = Input::File(data("scenarios/rivals.json"), Choices::new()).load(&RunOptions::new()).unwrap();
    let mut lines = Vec::new();
    let traced = spec.trace(&TraceFilter::new().ticks(2..=400).cells(["east"]), &RunOptions::new(), |line| {
        lines.push(line.to_string());
        if line.tick() < 3 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    traced.unwrap();
    assert_eq!(lines, ["2 unmet east", "2 state east=Grain:4,Salt:0", "3 unmet east"]);
}

#[test]
fn a_search_gives_the_same_finds_with_or_without_a_folder() {
    let scratch = tempfile::tempdir().unwrap();
    let parameters = Choices::new().preset(Preset::Stocked).size([5]).ticks([60]).parameters().unwrap();
    let search =
        Search::new(Input::Seed(parameters, 1)).goal(Goal::Stable).finds(2).minimize("swaps").evaluations(2_000);
    let [alone, saved] = [search.clone(), search.out(&scratch)].map(|search| search.run(&RunOptions::new()).unwrap());
    let boards = |outcome: &cellsweep::SearchOutcome| {
        outcome.finds.iter().map(|find| find.spec().scenario().to_json()).collect::<Vec<_>>()
    };
    assert!(alone.finds.len() == 2 && boards(&alone) == boards(&saved));
    assert!(alone.finds[0].summary().swaps <= alone.finds[1].summary().swaps && alone.ranked_by == "swaps");
    assert_eq!(std::fs::read_to_string(scratch.path().join("best.json")).unwrap(), boards(&alone)[0]);
}

#[test]
fn a_stop_ends_a_search_and_a_solve_with_their_closest_boards() {
    let hopeless = Choices::new().preset(Preset::Puzzle).size([5]).parameters().unwrap();
    let options = stopping_at(|progress| matches!(progress, Progress::Search(search) if search.evaluations > 0));
    let searched = Search::new(Input::Seed(hopeless, 1)).evaluations(u64::MAX).run(&options).unwrap();
    assert!(searched.was_stopped && searched.finds.is_empty() && searched.closest.is_some());
    assert!(searched.reason.unwrap().contains("The closest fails low_strain"));

    // Nothing is produced before tick 9, so 200 living ticks are out of reach; but no proof sees that.
    let mut level = Scenario::read(data("scenarios/village.json")).unwrap().to_builder();
    for source in level.cells_mut().iter_mut().flat_map(|cell| &mut cell.sources) {
        source.interval = 9;
    }
    let options = stopping_at(|progress| matches!(progress, Progress::Solve(solve) if solve.evaluations > 0));
    let solved = Solve::new().alive(200).evaluations(u64::MAX).level(&level.build().unwrap(), &options).unwrap();
    assert!(!solved.solved && solved.layout.is_some() && !solved.problems.is_empty());
}

#[test]
fn a_stop_ends_the_operations_that_have_nothing_to_show() {
    let stop = Stop::new();
    let options = RunOptions::new().stop(&stop);
    let folder = Folder::open(data("format-1"), &options).unwrap();
    stop.request();
    let seed = || Input::Seed(Parameters::default(), 1);
    for error in [
        Sweep::new(1).stream(&options, |_, _| Ok(())).err(),
        RunList::new([seed()]).collect(&options).err(),
        Report::new(seed()).to_html(&options).err(),
        Ranking::new().rows(&folder).err(),
        MakeLevels::new([45]).collect(&options).err(),
        folder.status().err(),
    ] {
        assert!(matches!(error, Some(Error::Stopped)), "{error:?}");
    }
}

#[test]
fn levels_are_made_in_memory_as_in_a_folder() {
    let made = MakeLevels::new([5]).collect(&RunOptions::new()).unwrap().remove(0);
    assert!(made.status == MakeStatus::Made && made.file.is_none());
    assert_eq!(made.start.unwrap(), Scenario::read(data("made/level-005.json")).unwrap());
    assert_eq!(made.solution.unwrap(), Scenario::read(data("made/level-005-solution.json")).unwrap());

    for (levels, message) in [
        (MakeLevels::new(1..), "level number: expected a whole number from 1 to 999, found \"1000\""),
        (MakeLevels::new([]), "level number: expected at least one"),
        (MakeLevels::new([5]).relay(f64::NAN), "relay: expected a chance"),
        (MakeLevels::new([5]).choices(Choices::new().ticks([9])), "ticks is not among the settings"),
    ] {
        let found = levels.collect(&RunOptions::new()).unwrap_err().to_string();
        assert!(found.starts_with(message), "{found}");
    }
}

#[test]
fn a_stop_leaves_whole_levels_which_a_rerun_keeps() {
    let scratch = tempfile::tempdir().unwrap();
    let options = stopping_at(|progress| matches!(progress, Progress::Runs { done: 2.., .. }));
    let mut saved = Vec::new();
    let error =
        MakeLevels::new(8..500).mycos(0).save(&scratch, &options, |made| made.map(|made| saved.extend(made.number)));
    assert!(matches!(error, Err(Error::Stopped)) && saved.starts_with(&[8, 9]));
    assert_eq!(scratch.path().read_dir().unwrap().count(), 5 * saved.len() + 1, "five for each, and the record");

    let rerun = MakeLevels::new(saved)
        .mycos(0)
        .save(&scratch, &RunOptions::new(), |made| made.map(|made| assert_eq!(made.status, MakeStatus::Kept)));
    rerun.unwrap();
}

/// Level 1 cannot be made under these settings, and has no time limit to speak of.
#[test]
fn a_slow_level_does_not_hold_back_the_saving_of_others() {
    let scratch = tempfile::tempdir().unwrap();
    let options = stopping_at(|progress| matches!(progress, Progress::Runs { done: 1.., .. })).threads(2);
    let levels = MakeLevels::new([1, 6]).choices(Choices::new().need_reserve([16]));
    let levels = levels.time_limit(std::time::Duration::from_secs(600));
    assert!(matches!(levels.save(&scratch, &options, |made| made.map(drop)), Err(Error::Stopped)));
    assert!(scratch.path().join("level-006.json").exists() && !scratch.path().join("level-001.json").exists());
}

#[test]
fn a_folders_batches_are_read_as_they_are_asked_for_and_end_at_an_error() {
    let scratch = tempfile::tempdir().unwrap();
    for number in 1..=3 {
        Sweep::new(6).ticks([1]).shard(Shard::new(number, 3).unwrap()).save(&scratch, &RunOptions::new()).unwrap();
    }
    let folder = Folder::open(&scratch, &RunOptions::new()).unwrap();
    let mut rows = 0;
    let count = |batch: RecordBatch| {
        rows += batch.num_rows();
        Ok(())
    };
    folder.for_each_batch(Table::Runs, count).unwrap();
    assert_eq!((rows, folder.row_count(Table::Runs).unwrap()), (6, 6));

    let mut batches = folder.batches(Table::Runs).unwrap();
    std::fs::remove_file(scratch.path().join("runs/part-000000000002.parquet")).unwrap();
    assert_eq!(batches.next().unwrap().unwrap().num_rows(), 2);
    assert!(batches.next().unwrap().unwrap_err().to_string().contains("part-000000000002.parquet"));
    assert!(batches.next().is_none());
}
