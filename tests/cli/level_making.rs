//! `levels make`, for new levels.

use std::collections::BTreeSet;
use std::path::MAIN_SEPARATOR;

use serde_json::{Value as Json, json};

use super::{Desk, files_in};

/// Levels that take little time, having no mycos.
const QUICK: &str = "levels make --mycos 0 --out out";

fn results(outcomes: &[Json]) -> Vec<&str> {
    outcomes.iter().map(|outcome| outcome["result"].as_str().unwrap()).collect()
}

fn cells(level: &Json) -> &Vec<Json> {
    level["cells"].as_array().unwrap()
}

/// Whoever changes the maker so that this fails has changed the level of every seed.
#[test]
fn a_seed_keeps_its_levels_whatever_the_threads_and_the_other_levels() {
    let desk = Desk::new();
    desk.run("levels make 25 5,15 --threads 3 --out out").says("Made 3 levels").has_no_warning();
    desk.run("levels make 10..20:10 --threads 1 --source-rate 32 --win-duration 3 --out out");
    let made = files_in(&desk.path("out"));
    assert!(made.len() == 25 && made == files_in(&desk.path("data/made")));
}

#[test]
fn made_levels_pass_on_reference_and_their_starts_do_not() {
    let desk = Desk::new();
    desk.run("levels check data/made").says("No problem in 5 levels");
    let wins = |files: &str, flags: &str| {
        let rows = desk.json(&format!("run data/made/{files}.json --engine reference {flags}"));
        assert_eq!(rows.len(), 5);
        rows.iter().filter(|row| !row["won_tick"].is_null()).count()
    };
    assert_eq!(wins("*-solution", "--ticks 50"), 5);
    assert_eq!(wins("*-solution", "--in-play --moves 17 --win-duration 200 --ticks 250"), 5);
    assert_eq!(wins("*[0-9]", "--in-play --ticks 200"), 0);
}

#[test]
fn a_level_of_the_planned_size_is_like_the_shipped_ones() {
    let desk = Desk::new();
    let made = &desk.json("levels make 45 --seed 7 --out out")[0];
    let check = &desk.json("levels check out")[0];
    for key in ["name", "cells", "moves", "won_tick", "alive_ticks", "difficulty"] {
        assert_eq!(made[key], check[key], "{key}");
    }
    // The game's level 44 has 573 bits.
    assert!((560.0..600.0).contains(&made["difficulty"].as_f64().unwrap()), "{made}");

    let solution = desk.parse("out/level-045-solution.json");
    let place = |cell: &Json| [cell["x"].as_i64().unwrap(), cell["y"].as_i64().unwrap()];
    let mut next_door = 0;
    for cell in cells(&solution).iter().filter(|cell| cell["kind"].is_null()) {
        let touches =
            |other: &&Json| place(cell).iter().zip(place(other)).map(|(a, b)| (a - b).abs()).sum::<i64>() == 1;
        let products: Vec<_> =
            cells(&solution).iter().filter(touches).map(|other| &other["sources"][0]["resource"]).collect();
        next_door +=
            cell["slots"].as_array().unwrap()[1..].iter().filter(|need| products.contains(&&need["resource"])).count();
    }
    assert!((0.65..0.85).contains(&(next_door as f64 / 225.0)), "{next_door} of 225");
    assert!(cells(&solution).iter().all(|cell| cell["slots"].as_array().unwrap().len() == 4));
}

#[test]
fn a_definition_tells_of_its_solutions_run_in_play() {
    let desk = Desk::new();
    let definition = desk.parse("data/made/level-020-definition.json");
    let row = &desk.json("run data/made/level-020-solution.json --in-play --ticks 900")[0];
    for (key, column) in [
        ("glowingCells", "glowing_cells"),
        ("totalSwaps", "swaps"),
        ("totalReactions", "reactions"),
        ("activeCellsInLastWindow", "active_cells"),
        ("strainPenalty", "strain_penalty"),
        ("finalScore", "total_score"),
        ("adjacentPairs", "touching_pairs"),
        ("finalSustainedTicks", "sustained_ticks"),
    ] {
        assert_eq!(definition["solverSummary"][key], row[column].as_i64().unwrap(), "{key}");
    }
    assert!(definition["levelNumber"] == 20 && definition["generationSeed"] == 1);
    assert_eq!(definition["solutionLayout"]["ascii"], desk.read("data/made/level-020-solution.txt").trim_end());
}

#[test]
fn flags_override_the_size_and_the_settings() {
    let desk = Desk::new();
    let flags =
        "--producers 14 --mycos 1 --rocks 20 --resources 9 --relay 50% --max-swap 4 --source-rate 16 --win-duration 9";
    desk.run(&format!("levels make 150 {flags} --out out"));
    desk.run("levels check out");
    let row = &desk.json("run out/level-150.json --ticks 1")[0];
    let found = ["cells", "rocks", "resources", "width", "height", "max_swap", "win_duration", "swap_rounds"]
        .map(|key| &row[key]);
    assert_eq!(json!(found), json!([15, 20, 9, 8, 8, 4, 9, 4]));
    let level = desk.parse("out/level-150.json");
    assert_eq!(cells(&level).iter().filter(|cell| cell["sources"][0]["quantityPerTick"] == 16).count(), 14);
}

#[test]
#[ignore = "slow: statistical"]
fn slow_difficulty_rises_with_the_number_and_with_its_flag() {
    let desk = Desk::new();
    let bits =
        |outcomes: Vec<Json>| outcomes.iter().map(|level| level["difficulty"].as_f64().unwrap()).collect::<Vec<_>>();
    assert!(bits(desk.json("levels check data/made")).is_sorted());
    // Without mycos, the curve of the game's levels does not hold.
    for size in ["--producers 25", "--producers 30 --mycos 0"] {
        let make =
            |name| desk.json(&format!("levels make 45 {size} --difficulty {name} --overwrite --out out")).remove(0);
        let made = ["easy", "normal", "HARD"].map(make);
        assert!(made.iter().all(|level| level["cells"] == 30));
        let bits = bits(made.to_vec());
        assert!(bits.is_sorted_by(|easier, harder| 1.03 * easier < *harder), "{bits:?}");
    }
}

#[test]
fn a_rerun_keeps_what_is_there_and_mends_what_is_missing() {
    let desk = Desk::new();
    desk.run(&format!("{QUICK} 7,9"));
    let first = files_in(&desk.path("out"));
    assert_eq!(results(&desk.run(&format!("{QUICK} 7..9 --json")).has_no_warning().lines()), ["kept", "made", "kept"]);
    desk.run(&format!("{QUICK} 7,9 --seed 2")).says("another seed or other options (level-007.json, level-009.json)");
    desk.run(&format!("{QUICK} 7 --max-swap 4")).says("--overwrite").says("Made 0 levels, and kept 1");

    // As a kill would leave one level, and a slip another; and one that the designer has taken over.
    for name in ["level-007.json", "level-007.txt", "level-009-definition.json", "level-008.txt"] {
        std::fs::remove_file(desk.path("out").join(name)).unwrap();
    }
    let edited = desk.read("out/level-008.json").replace("\"durationTicks\":3", "\"durationTicks\": 5");
    desk.write("out/level-008.json", &edited);
    let remedy = format!("levels make --from out{MAIN_SEPARATOR}level-008.json");
    let output = desk.run(&format!("{QUICK} 7..9 --json")).says(&remedy);
    assert_eq!(results(&output.lines()), ["made", "kept", "made"]);
    let now = files_in(&desk.path("out"));
    assert!(first.iter().all(|(name, content)| now[name] == *content));

    desk.exits(2, &format!("{QUICK} 7..9 --seed 2 --overwrite")).says("level-008.json is not cellsweep's");
    assert!(files_in(&desk.path("out")) == now && desk.read("out/level-008.json") == edited);
    desk.run(&format!("{QUICK} 7 --seed 2 --overwrite"));
    assert_eq!(desk.parse("out/level-007-definition.json")["generationSeed"], 2);
    desk.run("levels check out/level-007.json");
    desk.copy("out/level-009-solution.json", "out/level-007-solution.json");
    desk.run(&format!("{QUICK} 7 --seed 2")).says("level-007-solution.json is no layout of it");
}

/// These are copies, so they lack the extended attributes, as after a checkout.
#[test]
fn an_edit_is_seen_even_if_it_keeps_the_form_of_a_file() {
    for (ending, from, to) in [
        (".json", "\"durationTicks\":3", "\"durationTicks\":4"),
        ("-solution.json", "red-myco-001", "boss"),
        (".txt", "B1", "B2"),
        ("-definition.json", "Level 5:", "Level 5, the cave:"),
    ] {
        let desk = Desk::new();
        desk.run("levels make 5 --out made");
        let name = format!("made{MAIN_SEPARATOR}level-005{ending}");
        desk.write(&name, desk.read(&name).replace(from, to));
        desk.exits(2, "levels make 5 --overwrite --out made").says(&format!("{name} is not cellsweep's"));
    }
    // Those are older than the record, and so count as the user's.
    Desk::new().exits(2, "levels make 5 --mycos 0 --overwrite --out data/made").says("is not cellsweep's");
}

#[test]
fn a_relabelled_copy_is_not_kept() {
    let desk = Desk::new();
    // Four producers of four resources all need the other three, so there is only one such level.
    let output = desk.exits(3, &format!("{QUICK} 2,3 --producers 4 --json")).says("the cells of level 2, relabelled");
    assert_eq!(results(&output.lines()), ["made", "not_made"]);
    desk.exits(3, &format!("{QUICK} 1 --producers 4")).says("the cells of level 2, relabelled");
    assert_eq!(files_in(&desk.path("out")).len(), 5);
    desk.run("levels make 1..6 --producers 7 --mycos 0 --out few").says("Made 6 levels");
}

#[test]
fn a_level_that_cannot_be_made_is_named_and_leaves_no_file() {
    let desk = Desk::new();
    desk.exits(3, "levels make 45 --max-swap 1 --out out").says("never glows with a max_swap of 1");
    desk.run("levels make 1 --out out");
    let output =
        desk.exits(3, "levels make 1,200 --time-limit 0.01 --out out --json").says("The time limit came first");
    assert_eq!(results(&output.says("Not made: level-200.json.").lines()), ["kept", "not_made"]);
    let names: BTreeSet<_> = files_in(&desk.path("out")).into_keys().collect();
    assert!(names.len() == 5 && names.iter().all(|name| name.to_string_lossy().starts_with("level-001")));
}

#[test]
fn bad_input_is_refused_before_any_work() {
    let desk = Desk::new();
    for (words, message) in [
        ("0", "level number: expected a whole number from 1 to 999"),
        ("45..1e9", "from 1 to 999"),
        ("50..45", "write the lower end first"),
        ("45-200", "found \"45-200\""),
        ("45 --producers 3", "producers: expected a whole number from 4 to 1,000"),
        ("45 --resources 27", "resources: expected a whole number from 4 to 26"),
        ("1..45 --resources 8", "level 1 has 4 producers, too few to make 8 resources"),
        ("45 --mycos 76", "cannot have more mycos"),
        ("45 --rocks 1e5", "rocks: expected"),
        ("45 --relay 50", "expected a chance from 0 to 1"),
        ("45 --max-swap 2,4", "expected one value"),
        ("45 --start-stock 101", "need_capacity"),
        ("45 --win-duration 200", "expected at most 180"),
        ("45 --ticks 900", "unexpected argument"),
        ("45 --from data/made", "cannot be used with"),
        ("--from data/made --mycos 2", "cannot be used with"),
        ("--from data/made --difficulty hard", "cannot be used with"),
    ] {
        desk.exits(2, &format!("levels make {words} --out out")).says(message);
        assert!(!desk.path("out").exists(), "{words}");
    }
    desk.exits(2, "levels make 45").says("--out");
    desk.exits(2, "levels make 45 --out data/plan.toml").says("is a file, where a folder is needed");
}
