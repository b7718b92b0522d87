//! Tables in memory are held to those of a folder.

use std::path::{Path, PathBuf};

use cellsweep::arrow_array::RecordBatch;
use cellsweep::frontend::records_of;
use cellsweep::serde_json::json;
use cellsweep::{
    Choices, Effects, Flag, Folder, Input, Keep, LayoutKind, MemoryTables, Preset, Purpose, Ranking, Report, RunList,
    RunOptions, Shard, Sweep, Table, Verify,
};

use super::{data, single_rows, stored};

fn boards() -> Sweep {
    Sweep::new(40).preset(Preset::Stocked).size([3]).ticks([10, 30]).start_stock([0, 7]).tables([Table::Measures])
}

fn sweeps() -> Vec<Sweep> {
    let levels =
        Sweep::new(12).levels([data("scenarios/village-solution.json"), data("levels/plain-20-solution.json")]);
    let levels = levels.layout([LayoutKind::Nudged]).in_play(true).ticks([30]).max_swap([2, 8]);
    vec![
        boards(),
        boards().tables([Table::Measures, Table::Cells, Table::Ticks]).shard(Shard::new(2, 3).unwrap()),
        boards().keep(Keep::STABLE),
        boards().keep(Flag::Broad),
        boards().keep(Keep::HEALTHY),
        boards().start_stock([0]).keep(Keep::STABLE),
        boards().resources([2, 4]).max_swap(1..=9).sample(5).skip_invalid(true),
        levels.tables([Table::Measures]),
    ]
}

fn all_batches(tables: &MemoryTables) -> Vec<(Table, RecordBatch)> {
    let of = |table| tables.batches(table).unwrap().iter().map(move |batch| (table, batch.clone()));
    tables.tables().into_iter().flat_map(of).collect()
}

#[track_caller]
fn assert_same_rows(tables: &MemoryTables, folder: &Folder) {
    assert_eq!(tables.tables(), folder.tables());
    for table in folder.tables() {
        assert!(single_rows(tables.batches(table).unwrap()) == single_rows(&stored(folder, table)), "{table:?}");
    }
}

/// Only a folder can be extended.
fn without_commands(mut outcome: cellsweep::EffectsOutcome) -> cellsweep::serde_json::Value {
    if let Some(why) = &mut outcome.why_seeds_differ {
        why.command = None;
    }
    if let Some(crossings) = &mut outcome.crossings {
        crossings.settling_command = None;
    }
    json!(outcome)
}

#[test]
fn a_sweep_in_memory_has_the_rows_effects_and_scenarios_of_its_folder_even_after_being_sent() {
    let options = RunOptions::new();
    for sweep in sweeps() {
        let scratch = tempfile::tempdir().unwrap();
        let saved = sweep.save(&scratch, &options).unwrap();
        let made = sweep.tabulate(&options).unwrap();
        let sent =
            MemoryTables::from_parts(&made.plan_to_json(&RunOptions::new()).unwrap(), all_batches(&made)).unwrap();
        for tables in [made, sent] {
            assert_same_rows(&tables, saved.folder());
            assert!(saved.summary().unwrap().to_string().starts_with(&tables.summary().unwrap().to_string()));
            for of in ["stable", "won", "total_score:min", "calm_index + swaps/reactions"] {
                let all = Effects::new().of(of).crossing(0.25);
                for effects in [all.clone(), all.clone().filter("ticks=30"), all.filter("healthy,broad,swaps>9")] {
                    let [found, expected] = [effects.run_in_memory(&tables, &options), effects.run(saved.folder())]
                        .map(|outcome| outcome.map(without_commands).map_err(|error| error.to_string()));
                    assert_eq!(found, expected, "{of}");
                    assert!(found.is_ok() || (of != "stable" && found.unwrap_err().contains("were kept")), "{of}");
                }
            }
            assert_eq!(
                tables.run_spec(45, &options).unwrap().scenario(),
                saved.folder().run_spec(45).unwrap().scenario()
            );
        }
    }
}

#[test]
fn a_list_in_memory_has_the_rows_of_its_folder() {
    let scratch = tempfile::tempdir().unwrap();
    // The ticks are rows enough for more than one batch.
    let list = RunList::files([data("levels")], Choices::new().ticks([2_000])).tables([Table::Cells, Table::Ticks]);
    let tables = list.out(&scratch).tabulate(&RunOptions::new()).unwrap();
    assert!(tables.batches(Table::Runs).unwrap().len() > 1);
    assert_same_rows(&tables, &Folder::open(&scratch, &RunOptions::new()).unwrap());
}

/// Every file that a folder has in and below it, but for the tables, whose row groups may differ.
fn other_files(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let others = files.filter(|path| path.is_file() && path.extension() != Some("parquet".as_ref()));
    others.map(|path| (path.strip_prefix(folder).unwrap().to_owned(), std::fs::read(path).unwrap())).collect()
}

#[track_caller]
fn assert_saves_as(tables: &MemoryTables, expected: &Folder) {
    let (scratch, options) = (tempfile::tempdir().unwrap(), RunOptions::new());
    // Only a sweep goes on in its own folder.
    for overwrites in [false, expected.purpose() != Purpose::Sweep] {
        let saved = tables.save(&scratch, overwrites, &options).unwrap();
        assert_same_rows(tables, &saved);
        assert!(other_files(saved.path()) == other_files(expected.path()));
        assert_eq!(saved.status().unwrap().done, expected.status().unwrap().done);
        assert!(Verify::new().sample(5).run(&saved).unwrap().is_sound());
        let joined =
            saved.select(Table::Runs, &Vec::from_iter(saved.joined_schema().fields().iter().map(|field| field.name())));
        assert!(single_rows(&tables.joined()) == single_rows(&joined.unwrap().collect::<Result<Vec<_>, _>>().unwrap()));
    }
}

#[test]
fn saved_tables_are_the_folder_that_their_sweep_or_list_would_have_written() {
    let options = RunOptions::new();
    for sweep in sweeps() {
        let scratch = tempfile::tempdir().unwrap();
        assert_saves_as(&sweep.tabulate(&options).unwrap(), sweep.save(&scratch, &options).unwrap().folder());
    }

    let scratch = tempfile::tempdir().unwrap();
    let file = scratch.path().join("level.json");
    std::fs::copy(data("scenarios/market.json"), &file).unwrap();
    let text = Input::Json("text".to_owned(), std::fs::read_to_string(data("scenarios/village.json")).unwrap().into());
    let list = RunList::new([Input::File(file.clone(), Choices::new()), Input::Seed(Preset::Dense.into(), 3), text]);
    let list = list.varied(Choices::new().ticks([9]).max_swap([2])).tables([Table::Boards]);
    let made = list.tabulate(&options).unwrap();
    let expected = list.save(scratch.path().join("out"), &options).unwrap();
    std::fs::remove_file(file).unwrap();
    assert_saves_as(&made, &expected);
    assert_saves_as(
        &MemoryTables::from_parts(&made.plan_to_json(&options).unwrap(), all_batches(&made)).unwrap(),
        &expected,
    );
}

#[test]
fn tables_in_memory_are_ranked_and_drawn_as_their_folder_is() {
    let options = RunOptions::new();
    let list = RunList::files([data("levels"), data("finds")], Choices::new().ticks([30])).tables([Table::Measures]);
    let all = sweeps().into_iter().map(|sweep| sweep.tabulate(&options)).chain([list.tabulate(&options)]);
    for tables in all.map(Result::unwrap) {
        let scratch = tempfile::tempdir().unwrap();
        let folder = tables.save(&scratch, false, &options).unwrap();
        let usual = Ranking::new();
        for ranking in [
            usual.clone(),
            usual.clone().by(["swaps/reactions:min", "calm_index"]).filter("has_swaps").count(70),
            usual.clone().pareto(["cells.swaps", "strain_penalty"]),
            usual.filter("swaps < 0"),
        ] {
            let found = ranking.tabulate_in_memory(&tables, &options).ok();
            assert_eq!(found, ranking.tabulate(&folder).ok());
            let rows = found.map(|batches| batches.iter().flat_map(records_of).collect::<Vec<_>>());
            assert_eq!(rows, ranking.rows(&folder).ok());
            assert_eq!(
                ranking.key_columns_in_memory(&tables, &options).unwrap(),
                ranking.key_columns(&folder).unwrap()
            );
        }

        let pages = [Report::of_tables(tables), Report::new(Input::Folder(folder.path().into()))];
        let [found, expected] = pages.map(|report| report.to_html(&options).unwrap());
        let between = |page: &str, start, end| -> Vec<String> {
            page.split(start).skip(1).map(|rest| rest.split(end).next().unwrap().to_owned()).collect()
        };
        for (start, end) in [("<p class=\"lead\">", "</p>"), ("<svg", "</svg>"), ("<strong>", "</p>")] {
            assert!(between(&found, start, end) == between(&expected, start, end), "{start}");
        }
        assert!(found.contains("<p class=\"lead\">") && !found.contains("--run-id") && !found.contains("--extend"));
    }
}

#[test]
fn saving_adds_a_shard_and_replaces_nothing_unasked() {
    let (scratch, options) = (tempfile::tempdir().unwrap(), RunOptions::new());
    let save = |sweep: Sweep, overwrites| sweep.tabulate(&options).unwrap().save(&scratch, overwrites, &options);
    save(boards().shard(Shard::new(1, 2).unwrap()), false).unwrap();
    assert!(save(boards(), false).unwrap_err().to_string().contains("has only some of these runs"));
    assert!(save(boards().count(3), false).unwrap_err().to_string().contains("holds a different plan"));
    assert_eq!(save(boards().shard(Shard::new(2, 2).unwrap()), false).unwrap().row_count(Table::Runs).unwrap(), 160);
    assert_eq!(save(boards().count(3), true).unwrap().row_count(Table::Runs).unwrap(), 12);
}

#[test]
fn what_tables_in_memory_cannot_do_is_refused_with_the_cause() {
    let options = RunOptions::new();
    let swept = boards().tables([]).tabulate(&options).unwrap();
    let listed = RunList::files([data("finds")], Choices::new().ticks([1])).tabulate(&options).unwrap();
    let smaller = boards().count(2).tabulate(&options).unwrap();
    let mut unpaired = all_batches(&smaller);
    unpaired.retain(|(table, _)| *table != Table::Runs);
    for (refused, message) in [
        (swept.batches(Table::Cells).map(drop), "these results have no cells table"),
        (swept.run_spec(160, &options).map(drop), "the sweep has no run 160; its run_id goes from 0 to 159"),
        (Effects::new().of("calm_index").run_in_memory(&swept, &options).map(drop), "have no measures table"),
        (Effects::new().run_in_memory(&listed, &options).map(drop), "not those of a sweep"),
        (listed.run_spec(99, &options).map(drop), "the list has no run 99"),
        (MemoryTables::from_parts(&json!({ "plan": 1 }), []).map(drop), "the plan of these tables is damaged"),
        (
            MemoryTables::from_parts(&smaller.plan_to_json(&RunOptions::new()).unwrap(), all_batches(&swept)).map(drop),
            "not the tables of their",
        ),
        (
            MemoryTables::from_parts(&smaller.plan_to_json(&RunOptions::new()).unwrap(), unpaired).map(drop),
            "not the tables of their",
        ),
    ] {
        let found = refused.unwrap_err().to_string();
        assert!(found.contains(message), "{found}");
    }
}

#[test]
fn a_sweep_whose_rows_cannot_fit_into_memory_is_refused_at_once() {
    let refusal = Sweep::new(1 << 50).tabulate(&RunOptions::new()).unwrap_err();
    assert!(matches!(refusal, cellsweep::Error::Refused { remedy: cellsweep::Remedy::UseFolder, .. }), "{refusal}");
}
