//! `sweep --extend`, and the folders of the first release.

use serde_json::Value as Json;

use super::stored_folders::{REDEFINED, is_among};
use super::{Desk, Output, files_in};

const SWEEP: &str = "sweep --preset stocked --size 4 --ticks 40";
const FIRST_RELEASE_SWEEPS: [(&str, u64, u64); 4] =
    [("format-1", 6, 12), ("format-1-finished", 8, 8), ("format-1-killed", 20, 80), ("format-1-shards", 42, 60)];

/// A folder's rows without their numbers, in an order that does not depend on those.
fn unnumbered(desk: &Desk, folder: &str) -> Vec<String> {
    sorted_without_numbers(desk.rows(folder))
}

/// A fresh folder's rows, with `low_strain_lost_tick` null in those that the first release stored without it.
fn as_if_begun_by_the_first_release(mut rows: Vec<Json>, stored: &[Json]) -> Vec<Json> {
    for row in &mut rows {
        let is_same = |(column, value): (&String, &Json)| {
            let mut others = ["run_id", "combination", "low_strain_lost_tick"].iter().chain(&REDEFINED);
            others.any(|other| other == column) || row[column] == *value
        };
        if stored.iter().any(|old| old.as_object().unwrap().iter().all(is_same)) {
            row["low_strain_lost_tick"] = Json::Null;
        }
    }
    rows
}

fn sorted_without_numbers(rows: Vec<Json>) -> Vec<String> {
    let without_numbers = |mut row: Json| {
        row.as_object_mut().unwrap().retain(|column, _| !["run_id", "combination"].contains(&column.as_str()));
        row.to_string()
    };
    let mut rows: Vec<_> = rows.into_iter().map(without_numbers).collect();
    rows.sort();
    rows
}

#[test]
fn an_extension_adds_files_and_changes_none_but_the_plan() {
    let desk = Desk::new();
    for shard in ["1/2", "2/2"] {
        desk.run(&format!("{SWEEP} --max-swap 8,2 --count 10 --shard {shard} --out x"));
    }
    let before = files_in(&desk.path("x"));
    let wider = format!("{SWEEP} --max-swap 2,4,8 --seed -1 --count 15 --tables measures");
    desk.exits(2, &format!("{wider} --out x")).says("count: 10 in the folder, 15 now").says("add --extend");
    assert!(files_in(&desk.path("x")) == before);

    let extended = desk.run(&format!("{wider} --out x --extend"));
    let extended = extended.says("Made 25 runs and filled the added tables for 20 earlier runs");
    let after = files_in(&desk.path("x"));
    assert!(before.iter().all(|(name, bytes)| name.ends_with("plan.json") || after[name] == *bytes));
    let fresh = desk.run(&format!("{wider} --out fresh"));
    assert!(unnumbered(&desk, "x") == unnumbered(&desk, "fresh"));
    let summary = |output: &Output| output.stdout.split_once("(run_id").map(|(summary, _)| summary).unwrap().to_owned();
    assert_eq!(summary(&extended), summary(&fresh));

    // First come the lower seeds of the earlier combinations, then their higher ones, and then the new combination.
    let rows = desk.rows("x");
    let runs = [0, 19, 20, 22, 24, 29, 30, 44]
        .map(|at| ["combination", "max_swap", "seed"].map(|column| rows[at][column].as_i64().unwrap()));
    assert_eq!(runs, [[0, 8, 1], [1, 2, 10], [0, 8, -1], [1, 2, -1], [0, 8, 11], [1, 2, 13], [2, 4, -1], [2, 4, 13]]);
    desk.run("sweep x/plan.json --out x").says("Merged 4 parts into 3.");
    let after = files_in(&desk.path("x"));
    for again in [format!("{wider} --extend"), wider, "sweep x/plan.json".to_owned()] {
        desk.run(&format!("{again} --out x")).says("already finished");
    }
    assert!(files_in(&desk.path("x")) == after);
}

#[test]
fn an_extended_folder_is_read_as_a_fresh_one_is() {
    let desk = Desk::new();
    desk.run(&format!("{SWEEP} --max-swap 8 --count 10 --out x"));
    let wider = "sweep x/plan.json --max-swap 2,8 --count 12 --tables measures,cells";
    desk.run(&format!("{wider} --out fresh"));
    desk.run(&format!("{wider} --out x --extend"));
    let [extended, fresh] = ["x", "fresh"].map(|folder| {
        desk.run(&format!("report {folder} --out {folder}.html"));
        let page = desk.read(&format!("{folder}.html"));
        let charts = page[page.find("<section>").unwrap()..page.find("<h2>The best boards").unwrap()]
            .replace(&*desk.path(folder).to_string_lossy(), "DIR");
        let best = &desk.json(&format!("top {folder} --by calm_index,cells.swaps,seed,max_swap,cell --count 1"))[0];
        (charts, best["cells.id"].clone(), desk.run(&format!("export {folder} --run-id {}", best["run_id"])).stdout)
    });
    assert!(extended == fresh);
    desk.run("status x").prints("Finished").prints("Extended  1 time");
}

#[test]
fn a_plan_that_lacks_anything_is_refused_with_nothing_touched() {
    let desk = Desk::new();
    desk.run(&format!("{SWEEP} --max-swap 2,8 --count 4 --tables cells --out x"));
    let before = files_in(&desk.path("x"));
    for (flags, reason) in [
        ("--max-swap 2,4", "lacks 1 of its 2 combinations"),
        ("--ticks 41", "lacks 2 of its 2 combinations"),
        ("--seed 2 --count 9", "lacks some of the seeds 1 to 4"),
        ("--tables measures", "lacks the cells table"),
        ("--keep stable", "keeps other runs"),
    ] {
        desk.exits(2, &format!("sweep x/plan.json {flags} --out x --extend")).says(reason);
        assert!(!desk.exits(2, &format!("sweep x/plan.json {flags} --out x")).stderr.contains("--extend"));
    }
    desk.exits(2, "sweep x/plan.json --out x --extend --overwrite");
    assert!(files_in(&desk.path("x")) == before);
    desk.exits(2, &format!("{SWEEP} --count 1 --out data/format-1-run --extend")).says("command: run in the folder");

    desk.copy("x/runs/part-000000000000.parquet", "x/measures/part-000000000000.parquet");
    desk.exits(2, "sweep x/plan.json --tables cells,measures --out x --extend").says("needs its name");
    assert!(
        desk.path("x/measures/part-000000000000.parquet").exists()
            && desk.read("x/plan.json").as_bytes() == before[std::path::Path::new("plan.json")]
    );
    desk.run(&format!("{SWEEP} --count 1 --out new --extend")).says("Made 1 run");
}

#[test]
fn shards_share_an_extension_in_one_folder_or_in_copies() {
    let desk = Desk::new();
    let wider = format!("{SWEEP} --max-swap 2,8 --count 30 --keep stable --tables measures");
    desk.run(&format!("{wider} --out fresh"));
    for folder in ["shared", "1", "2", "3"] {
        desk.run(&format!("{SWEEP} --count 21 --keep stable --out {folder}"));
    }
    let shards = [1, 2, 3]
        .map(|shard| desk.command(&format!("{wider} --extend --shard {shard}/3 --out shared")).spawn().unwrap());
    for shard in shards {
        Output::expecting(0, shard.wait_with_output().unwrap()).says("Made 13 runs and filled the added tables for 7");
    }
    for shard in [1, 2, 3] {
        desk.run(&format!("{wider} --extend --shard {shard}/3 --out {shard}"));
        for (name, bytes) in &files_in(&desk.path(shard.to_string())) {
            desk.write(desk.path("copied").join(name), bytes);
        }
    }
    for folder in ["shared", "copied"] {
        assert!(unnumbered(&desk, folder) == unnumbered(&desk, "fresh"));
        assert_eq!(desk.json(&format!("status {folder}"))[0]["finished"], true);
    }
}

#[test]
fn an_extended_folder_is_mended_and_overwritten() {
    let desk = Desk::new();
    desk.run(&format!("{SWEEP} --count 5 --out x"));
    desk.run("sweep x/plan.json --count 8 --tables measures --out x --extend");
    let rows = desk.rows("x");
    for (file, work) in [
        ("measures/part-000000000000.parquet", "Made 0 runs and filled the added tables for 5"),
        ("census/added-001-000000000000.parquet", "Made 0 runs and filled the added tables for 5"),
        ("runs/part-000000000000.parquet", "Made 5 runs in"),
        ("measures/part-000000000005.parquet", "Made 3 runs in"),
    ] {
        std::fs::remove_file(desk.path("x").join(file)).unwrap();
        desk.run("sweep x/plan.json --out x").says("is missing").says(work);
        assert!(desk.rows("x") == rows, "{file}");
    }

    let plan = desk.read("x/plan.json");
    desk.write("x/plan.json", plan.replace("\"count\": 5", "\"count\": 4"));
    desk.exits(2, "export x --run-id 6").says("has been changed");
    desk.write("x/plan.json", plan);
    desk.run("sweep x/plan.json --out x --overwrite").says("Made 8 runs");
    // Without its seal, nothing vouched for the part of `measures`.
    let mut files = files_in(&desk.path("x"));
    assert!(
        files.remove(std::path::Path::new("measures-part-000000000000.parquet.kept")).is_some() && files.len() == 4
    );
}

#[test]
fn reading_a_folder_of_the_first_release_changes_nothing() {
    let desk = Desk::new();
    let before = files_in(&desk.path("data"));
    for (name, done, runs) in
        FIRST_RELEASE_SWEEPS.into_iter().chain([("format-1-run", 2, 2), ("format-1-search", 1, 1)])
    {
        let status = &desk.json(&format!("status data/{name}"))[0];
        assert_eq!([&status["format_version"], &status["done"], &status["runs"]], [1, done, runs], "{name}");
        let row = desk.rows(&format!("data/{name}")).pop().unwrap();
        desk.write("last.json", desk.run(&format!("export data/{name} --run-id {}", row["run_id"])).stdout);
        let again =
            desk.json(&format!("run last.json --ticks {} --event-capacity {}", row["ticks"], row["event_capacity"]));
        assert_eq!(again[0]["total_score"], row["total_score"], "{name}");
        desk.run(&format!("views data/{name}"));
        desk.run(&format!("report data/{name} --out page.html"));
    }
    assert!(files_in(&desk.path("data")) == before);
}

#[test]
fn a_sweep_of_the_first_release_resumes_in_its_own_format() {
    let desk = Desk::new();
    for (name, _, _) in FIRST_RELEASE_SWEEPS {
        let stored = desk.rows(&format!("data/{name}"));
        let plan = desk.read(&format!("data/{name}/plan.json"));
        desk.run(&format!("sweep data/{name}/plan.json --out data/{name}"));
        desk.run(&format!("sweep data/{name}/plan.json --out {name}"));
        let rows = desk.rows(&format!("data/{name}"));
        let fresh = as_if_begun_by_the_first_release(desk.rows(name), &stored);
        assert!(rows == fresh && stored.iter().all(|row| is_among(&rows, row)), "{name}");
        // Only new measures take another format.
        assert_eq!(desk.read(&format!("data/{name}/plan.json")) == plan, name != "format-1");
        assert!(!desk.path(format!("data/{name}/.work")).exists());
    }
}

#[test]
fn a_sweep_of_the_first_release_extends_finished_or_not() {
    let desk = Desk::new();
    for (name, _, _) in FIRST_RELEASE_SWEEPS {
        let stored = desk.rows(&format!("data/{name}"));
        let wider = format!("sweep data/{name}/plan.json --count 41 --need-reserve 2,4 --tables measures,cells,ticks");
        desk.run(&format!("{wider} --out {name}"));
        desk.run(&format!("{wider} --out data/{name} --extend"));
        let fresh = as_if_begun_by_the_first_release(desk.rows(name), &stored);
        assert!(unnumbered(&desk, &format!("data/{name}")) == sorted_without_numbers(fresh), "{name}");
        let rows = desk.rows(&format!("data/{name}"));
        assert!(stored.iter().all(|row| is_among(&rows, row)), "{name}");
        assert_eq!(desk.json(&format!("status data/{name}"))[0]["format_version"], 3);
    }
}

#[test]
fn the_first_command_is_pointed_to_the_plan_of_its_extended_folder() {
    let desk = Desk::new();
    desk.exits(0, &format!("{SWEEP} --count 2 --out grown"));
    desk.exits(0, "sweep grown/plan.json --count 3 --extend --out grown");
    let plan = std::path::Path::new("grown").join("plan.json");
    desk.exits(2, &format!("{SWEEP} --count 2 --out grown")).says(&format!("give {} as the plan", plan.display()));
}
