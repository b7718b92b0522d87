use serde_json::Value as Json;

use super::{Desk, files_in, with_a_level_that_is_never_solved};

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
    let found = parsed(&desk.read("found/best.json"));
    let given = parsed(&desk.run(&format!("export {parameters}")).stdout);
    assert!(["resources", "grid", "engine"].iter().all(|key| found[key] == given[key]));
    desk.run("report found --out page.html");
    assert_eq!(desk.run("export found --run-id 0").stdout, desk.read("found/best.json"));
}

#[test]
fn finds_are_the_same_on_any_threads_and_engine() {
    let desk = Desk::new();
    let search = format!("{SMALL} --finds 3 --maximize chain_index --evaluations 6000");
    let [one, three] = ["--threads 1 --engine lanes --out one", "--threads 3 --engine scalar --out three"]
        .map(|flags| desk.json(&format!("{search} {flags}")));
    assert!(one.len() == 3 && one == three && desk.rows("one") == one);
    assert!(files_in(&desk.path("one")) == files_in(&desk.path("three")));
    let best = &desk.json("run one/best.json --ticks 60 --tables measures")[0];
    assert_eq!(best["chain_index"], desk.json("top one --by chain_index")[0]["chain_index"]);
}

#[test]
fn a_given_board_is_improved() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --evaluations 2000 --out first"));
    // A catalyst and a myco make it a board that no parameters describe.
    let mut board = parsed(&desk.read("first/best.json"));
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
fn the_stored_finds_are_healthy() {
    let rows = Desk::new().json("run data/finds --tables measures");
    assert!(rows.len() >= 3 && rows.iter().all(|row| row["healthy"] == true));
}

#[test]
fn a_solution_wins_and_differs_only_in_coordinates() {
    let desk = Desk::new();
    let level = desk.read("data/scenarios/village.json").replace("\"grid\"", "\"author\": \"\\u00e9\", \"grid\"");
    desk.write("village.json", &level);
    let solve = "solve village.json data/scenarios/market.json --alive 180 --evaluations 20000";
    desk.run(&format!("{solve} --threads 1 --out one")).prints("the start layout already wins");
    let outcome = &desk.json(&format!("{solve} --threads 3 --out three"))[0];
    assert!(files_in(&desk.path("one")) == files_in(&desk.path("three")));

    let row = &desk.json("run one/village-solution.json --ticks 200 --event-capacity 65536 --engine reference")[0];
    assert!(row["won_tick"] == outcome["won_tick"] && row["alive_ticks"].as_i64() >= Some(180));
    let without_digits = |text: String| text.replace(|c: char| c.is_ascii_digit(), "");
    assert_eq!(without_digits(desk.read("one/village-solution.json")), without_digits(level));
}

#[test]
fn an_unsolved_level_is_never_named_a_solution() {
    let desk = Desk::new();
    desk.exits(3, "solve data/scenarios/village.json --evaluations 1 --out out")
        .says("Dark at the end")
        .prints("NOT solved");
    assert_eq!(
        files_in(&desk.path("out")).into_keys().collect::<Vec<_>>(),
        [std::path::Path::new("village-closest.json")]
    );
    desk.write(
        "dry.json",
        desk.read("data/scenarios/market.json").replace("{ \"resource\": \"Salt\", \"quantityPerTick\": 2 }", ""),
    );
    desk.exits(3, "solve dry.json --out out").says("needs \"Salt\" to react, which nothing can supply");
    desk.exits(2, "solve data/scenarios/rivals.json --out out").says("no win condition");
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
fn solving_uses_all_its_evaluations_on_any_threads() {
    let desk = with_a_level_that_is_never_solved();
    for threads in [1, 3] {
        let solve = format!("solve hard.json --evaluations 2500 --threads {threads} --json --out {threads}");
        assert_eq!(desk.exits(3, &solve).lines()[0]["evaluations"], 2500);
    }
    assert!(files_in(&desk.path("1")) == files_in(&desk.path("3")));
}
