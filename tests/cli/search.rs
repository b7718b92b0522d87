use serde_json::Value as Json;

use super::{Desk, files_in};

const SMALL: &str = "search --preset stocked --size 5 --rocks 2 --ticks 60";

fn parsed(text: &str) -> Json {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_find_meets_the_goal_and_keeps_the_rocks_and_settings() {
    let desk = Desk::new();
    let parameters = "--preset dense --max-swap 1 --size 11 --rocks 2 --seed 5";
    desk.run(&format!("search {parameters} --goal healthy --evaluations 50000 --out found"));
    assert_eq!(desk.json("run found/best.json --tables measures --engine reference")[0]["healthy"], true);
    let found = desk.parse("found/best.json");
    let given = parsed(&desk.run(&format!("export {parameters}")).stdout);
    assert!(["resources", "grid", "engine"].iter().all(|key| found[key] == given[key]));
    desk.run("report found --out page.html");
    assert_eq!(desk.run("export found --run-id 0").stdout, desk.read("found/best.json"));
}

#[test]
fn finds_are_the_same_on_any_threads_and_engine() {
    let desk = Desk::new();
    let search = format!("{SMALL} --finds 3 --maximize chain_index --evaluations 6000");
    let [mut one, three] = ["--threads 1 --engine lanes --out one", "--threads 3 --engine scalar --out three"]
        .map(|flags| desk.json(&format!("{search} {flags}")));
    assert!(one.len() == 3 && one == three);
    // Only the best has a lifespan, which is no part of its row.
    assert_eq!(one.iter_mut().filter_map(|row| row.as_object_mut()?.shift_remove("lifespan")).count(), 1);
    assert_eq!(desk.rows("one"), one);
    assert!(files_in(&desk.path("one")) == files_in(&desk.path("three")));
    let best = &desk.json("run one/best.json --ticks 60 --tables measures")[0];
    assert_eq!(best["chain_index"], desk.json("top one --by chain_index")[0]["chain_index"]);
}

#[test]
fn a_given_board_is_improved() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --evaluations 2000 --out first"));
    // A catalyst and a myco make it a board that no parameters describe.
    let mut board = desk.parse("first/best.json");
    board["cells"][0]["slots"][3]["role"] = "Catalyst".into();
    board["cells"][1] = serde_json::json!({ "id": "relay", "kind": "RedMyco", "x": board["cells"][1]["x"], "y": board["cells"][1]["y"] });
    desk.write("given.json", board.to_string());
    let better =
        &desk.json("search --from given.json --ticks 60 --minimize strain_penalty --evaluations 1500 --out second")[0];
    assert!(better["strain_penalty"].as_i64() < desk.json("run given.json --ticks 60")[0]["strain_penalty"].as_i64());
    assert!(desk.read("second/best.json").contains("Catalyst") && desk.read("second/best.json").contains("RedMyco"));
}

#[test]
fn a_search_that_fails_says_why_and_claims_no_find() {
    let desk = Desk::new();
    desk.exits(3, "search --preset dense --out never").says("strain is forced in tick 1");
    desk.exits(3, "search --preset puzzle --size 5 --evaluations 300 --out out").says("fails low_strain");
    assert!(desk.path("out/closest.json").exists() && !desk.path("out/best.json").exists());
    desk.exits(2, "search --maximize max_swap --out other").says("not a result");
}

#[test]
fn the_stored_finds_last() {
    for ticks in [500, 10_000] {
        let rows = Desk::new().json(&format!("run data/finds --ticks {ticks} --tables measures --no-resilience"));
        assert!(rows.len() >= 3 && rows.iter().all(|row| row["healthy"] == true));
    }
}

/// The board that is designed for the last tick does not last.
#[test]
fn a_lasting_board_is_healthy_at_both_lengths_and_any_other_says_when_it_fails() {
    let desk = Desk::new();
    let search = "search --preset dense --max-swap 1 --ticks 150 --need-capacity 30 --evaluations 50000";
    let run = |folder: &str, ticks: u64| {
        desk.json(&format!("run {folder}/best.json --ticks {ticks} --tables measures --no-resilience")).remove(0)
    };
    let lifespan = desk.json(&format!("{search} --goal healthy --out brief")).remove(0)["lifespan"].take();
    let until = lifespan["lasts_until"].as_u64().unwrap();
    assert!(until < 3_000 && run("brief", until)["healthy"] == true);
    assert_eq!(run("brief", until + 1)[lifespan["fails"].as_str().unwrap()], false);
    assert_eq!(run("brief", 3_000)["strained_cells"], lifespan["strained_cells"]);

    desk.run(&format!("{search} --goal lasting --out lasting")).prints("still healthy at tick 3,000");
    assert!([150, 3_000].iter().all(|&ticks| run("lasting", ticks)["healthy"] == true));
    assert_eq!(desk.rows("lasting")[0]["ticks"], 150);

    let never =
        desk.exits(3, "search --from brief/best.json --ticks 150 --goal lasting --evaluations 0 --json --out never");
    assert_eq!(never.says("is healthy, but no longer at tick").lines()[0]["lifespan"], lifespan);
    desk.exits(2, "search --goal lasting --ticks 2e8 --out long").says("over the limit");
}

#[test]
fn a_lasting_board_can_be_polished_with_one_result_on_any_threads() {
    let desk = Desk::new();
    let search = format!("{SMALL} --goal lasting --minimize strain_penalty --evaluations 1500");
    let [one, two] = ["--threads 1 --engine lanes --out one", "--threads 2 --engine scalar --out two"]
        .map(|flags| desk.json(&format!("{search} {flags}")));
    assert!(one == two && one[0]["lifespan"]["lasts_until"] == 1_200 && one[0]["lifespan"]["fails"].is_null());
    assert_eq!(one[0]["strain_penalty"], desk.json("run one/best.json --ticks 60")[0]["strain_penalty"]);
}

#[test]
fn a_cycle_proves_that_strain_spreads_no_further() {
    let desk = Desk::new();
    desk.run("search --from data/finds/puzzle-12-resources.json --evaluations 0 --out out")
        .prints("which proves that no more cells can ever be strained");
}

#[test]
fn a_start_that_meets_the_goal_is_found_without_any_evaluation() {
    let desk = Desk::new();
    for goal in ["stable", "healthy"] {
        let found = desk.json(&format!("search --preset stocked --goal {goal} --evaluations 0 --out {goal}"));
        assert_eq!(found[0]["total_score"], desk.json("run --preset stocked")[0]["total_score"]);
    }
    desk.exits(3, "search --preset puzzle --evaluations 0 --out never").says("fails low_strain");
}

#[test]
fn a_formula_is_raised_or_lowered() {
    let desk = Desk::new();
    let formula = "chain_index-strain_penalty/(100*cells)";
    let [highest, lowest] = ["maximize", "minimize"].map(|way| {
        let found = &desk.json(&format!("{SMALL} --{way} {formula} --evaluations 3000 --out {way}"))[0];
        assert_eq!(found[formula], desk.json(&format!("top {way} --by {formula}"))[0][formula]);
        found[formula].as_f64().unwrap()
    });
    assert!(highest > lowest + 0.1, "{highest} and {lowest}");
    let never = desk.run(&format!("{SMALL} --maximize swaps/(ticks-60) --evaluations 2000 --json --out null"));
    let never = never.says("is null for every board").lines();
    assert!(never[0]["stable"] == true && never[0]["swaps/(ticks-60)"].is_null());
    desk.exits(2, "search --maximize swaps+cells.swaps --out other").says("cells.swaps is not a result");
    desk.exits(2, "search --maximize 2*ticks --out other").says("not a result");
}
