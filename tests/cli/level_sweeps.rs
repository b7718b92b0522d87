//! `sweep --levels`.

use serde_json::Value as Json;

use super::{Desk, files_in, results};

const BOTH: &str = "--levels levels/village.json levels/village-solution.json";
const DRAWN: &str = "--layout scattered,compact,nudged --max-swap 2,8 --ticks 25";

/// With a level, its solution, and the files beside them that are no scenarios.
fn with_levels() -> Desk {
    let desk = Desk::new();
    for name in ["village.json", "village-solution.json"] {
        desk.copy(&format!("data/scenarios/{name}"), &format!("levels/{name}"));
    }
    desk.write("levels/village-definition.json", r#"{ "levelNumber": 1, "startingLayout": {} }"#);
    desk.write("levels/village.txt", "A1\n\nLegend:\nA1: mill\n");
    desk
}

/// The rows without their numbers, in an order that does not depend on those.
fn unnumbered(mut rows: Vec<Json>) -> Vec<Json> {
    for row in &mut rows {
        row.as_object_mut().unwrap().retain(|column, _| !["run_id", "combination"].contains(&column.as_str()));
    }
    rows.sort_by_key(Json::to_string);
    rows
}

#[test]
fn each_level_gets_the_rows_that_run_gives_it() {
    let desk = with_levels();
    let sweep = &format!("sweep {BOTH} --source-rate 1,32 --ticks 60 --tables measures --out out");
    let summary = desk.run(sweep).has_no_warning().prints("Wins by setting").prints("sum(won_runs)").stdout;
    let by_run =
        [1, 32].map(|rate| desk.json(&format!("run levels --source-rate {rate} --ticks 60 --tables measures")));
    let rows = by_run.concat();
    assert_eq!(unnumbered(desk.rows("out")), unnumbered(rows.clone()));
    let won = rows.iter().filter(|row| !row["won_tick"].is_null()).count();
    assert!(won == 1 && summary.starts_with("1 of 4 runs is won"), "{summary}");
    assert!(rows.iter().all(|row| row["seed"].is_null() && row["swap_rounds"] == 4));
    desk.run("top out").prints("village-solution.json").prints("won_tick");
    desk.run("report out --out page.html");
    assert!(desk.read("page.html").contains("1 of 4 runs is won"));
}

#[test]
fn a_folder_needs_only_its_own_copies() {
    let desk = with_levels();
    desk.run(&format!("sweep {BOTH} {DRAWN} --count 6 --tables measures,cells,ticks --threads 3 --out whole"));
    desk.run(&format!(
        "sweep {BOTH} {DRAWN} --count 6 --tables measures,cells,ticks --engine reference --shard 2/2 --out out"
    ));
    std::fs::remove_dir_all(desk.path("levels")).unwrap();
    desk.run("sweep out/plan.json --out out").says("Resuming");
    assert_eq!(desk.rows("out"), desk.rows("whole"));
    desk.run("verify out").prints("72");
    desk.run("status out").prints("Finished");

    let row = &desk.rows("out")[40];
    desk.run("export out --run-id 40 --out one.json");
    assert_eq!(results(&desk.json("run one.json --ticks 25 --tables measures")[0]), results(row));
    desk.run("top out --where run_id=40 --export best");
    assert_eq!(desk.read("best/001-run-40.json"), desk.read("one.json"));

    desk.run("sweep out/plan.json --out out --overwrite");
    assert_eq!(desk.rows("out"), desk.rows("whole"));
}

#[test]
fn keep_won_keeps_the_wins_and_the_census_counts_all() {
    let desk = with_levels();
    let all = &desk.json(&format!("sweep {BOTH} {DRAWN} --count 20 --out all"))[0];
    let kept = &desk.json(&format!("sweep {BOTH} {DRAWN} --count 20 --keep won --out kept"))[0];
    let wins: Vec<_> = desk.rows("all").into_iter().filter(|row| !row["won_tick"].is_null()).collect();
    assert!(!wins.is_empty() && wins == desk.rows("kept"));
    assert!(all["won"] == wins.len() && kept["kept"] == wins.len() && kept["evaluated"] == 240);
    assert_eq!(all["levels"], kept["levels"]);
    let stable = &desk.json(&format!("sweep {BOTH} {DRAWN} --count 20 --keep stable --out stable"))[0];
    assert_eq!(stable["won"], all["won"]);
}

#[test]
fn an_extension_can_add_levels_seeds_values_and_tables() {
    let desk = with_levels();
    desk.run("sweep --levels levels/village.json --layout compact --ticks 25 --count 3 --out out");
    let before = desk.rows("out");
    let wider = format!("sweep {BOTH} --layout nudged,compact --max-swap 2,8 --ticks 25 --count 5 --tables measures");
    desk.exits(2, &format!("{wider} --out out"))
        .says("levels that are new: \"village-solution.json\"")
        .says("--extend");
    desk.run(&format!("{wider} --out out --extend")).says("Made 37 runs");
    desk.run(&format!("{wider} --out fresh"));
    assert_eq!(unnumbered(desk.rows("out")), unnumbered(desk.rows("fresh")));
    assert!(before.iter().zip(desk.rows("out")).all(|(old, new)| old["total_score"] == new["total_score"]));
    desk.run("verify out");
}

#[test]
fn an_extension_of_the_folders_own_plan_adds_to_its_levels() {
    let desk = with_levels();
    desk.run(&format!("sweep {BOTH} --ticks 9 --out out"));
    std::fs::remove_dir_all(desk.path("levels")).unwrap();
    let extend = "sweep out/plan.json --out out --extend";
    desk.exits(2, &format!("{extend} --source-rate 8,32")).says("cannot be given later");
    desk.run(&format!("{extend} --levels data/levels/plain-20.json")).says("Made 1 run").prints("of 3 runs");
    desk.run(&format!("{extend} --levels data/levels/plain-20.json")).says("already finished");
}

#[test]
fn a_changed_level_is_another_plan_but_a_reformatted_one_is_not() {
    let desk = with_levels();
    let sweep = "sweep --levels levels --ticks 9 --out levels/results";
    desk.run(sweep);
    let level = desk.read("levels/village-solution.json");
    desk.write("levels/village-solution.json", level.replace('\n', "\r\n"));
    desk.run(sweep).says("already finished");
    desk.write("levels/village-solution.json", level.replace(": 32", ": 31"));
    desk.exits(2, sweep).says("levels that are changed since they were swept: \"village-solution.json\"");
    desk.run(&format!("{sweep} --overwrite"));
    assert_eq!(files_in(&desk.path("levels/results/scenarios")).len(), 1);
}

#[test]
fn a_damaged_copy_is_reported_kept_and_mended() {
    let desk = with_levels();
    let sweep = &format!("sweep {BOTH} --ticks 9 --out out");
    desk.run(sweep);
    let copies = files_in(&desk.path("out/scenarios"));
    let name = copies.keys().next().unwrap().to_str().unwrap();
    desk.write(format!("out/scenarios/{name}"), "my notes");
    desk.run("status out").prints("Damaged").prints(name);
    desk.exits(1, "verify out").prints(name);
    desk.exits(2, "export out --run-id 0").says("sweep the original levels");
    assert_eq!(desk.run("top out").stdout.matches(".json").count(), 2);
    desk.run(sweep).says("is kept as");
    assert_eq!(files_in(&desk.path("out/scenarios")), copies);
    assert!(files_in(&desk.path("out")).values().any(|content| content == b"my notes"));
}

#[test]
fn a_plan_names_its_levels_from_its_own_folder() {
    let desk = with_levels();
    desk.write("levels/plan.toml", "levels = ['village-solution.json']\nin_play = true\nmoves = [1, 2]\nticks = 30");
    desk.run("sweep levels/plan.toml --out out").prints("2 of 2 runs are won");
    assert!(desk.rows("out").iter().all(|row| row["event_capacity"] == 65_536));
}

#[test]
fn files_without_a_win_check_give_the_same_on_the_lanes() {
    let desk = Desk::new();
    desk.run("export --preset stocked --size 5 --cells 18 --out board.json");
    for engine in ["lanes", "reference"] {
        let sweep = format!("sweep --levels board.json --layout compact --count 40 --ticks 30 --engine {engine}");
        desk.run(&format!("{sweep} --out {engine}")).has_no_warning();
    }
    assert_eq!(desk.rows("lanes"), desk.rows("reference"));
}

#[test]
fn what_makes_no_sweep_is_refused_before_any_work() {
    let desk = with_levels();
    desk.run("export --preset dense --size 3 --out full.json");
    desk.write("bad/broken.json", "{");
    for (flags, message) in [
        ("--levels levels --count 5", "add --layout scattered"),
        ("--levels levels --layout given,nudged --count 5", "sweep it apart"),
        ("--levels levels --layout compact", "count is missing"),
        ("--levels levels --size 5", "size is for generated boards"),
        ("--levels levels --preset puzzle", "preset is for generated boards"),
        ("--levels levels --start-stock 50,101", "--skip-invalid would drop 1 of the 2"),
        ("--levels levels bad", "broken.json: line 1"),
        ("--levels levels/village-definition.json", "this is a level's definition"),
        ("--levels levels/village.txt", "this is a level's map"),
        ("--levels full.json --layout nudged --count 2", "level \"full.json\": layout nudged takes an empty tile"),
        ("--layout compact --count 2", "does not apply to generated boards"),
        ("--keep won --count 2", "won takes levels"),
    ] {
        desk.exits(2, &format!("sweep {flags} --out out")).says(message);
    }
    assert!(!desk.path("out").exists());
    desk.write("out/scenarios", "mine");
    desk.exits(2, "sweep --levels levels --out out --overwrite").says("cellsweep needs its name");
    assert_eq!(files_in(&desk.path("out")).len(), 1);
}
