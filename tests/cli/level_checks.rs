//! `levels check`.

use serde_json::{Value as Json, json};

use super::Desk;

const START: &str = "one/level.json";
const SOLUTION: &str = "one/level-solution.json";
const DEFINITION: &str = "one/level-definition.json";

fn layout_of(level: &Json) -> Json {
    let place = |cell: &Json| json!({ "cellId": cell["id"], "x": cell["x"], "y": cell["y"] });
    let cells: Json = level["cells"].as_array().unwrap().iter().map(place).collect();
    let grid = &level["grid"];
    json!({ "width": grid["width"], "height": grid["height"], "cells": cells, "rocks": grid["rocks"] })
}

/// With a sound level of all three files.
fn with_a_level() -> Desk {
    let desk = Desk::new();
    desk.copy("data/levels/plain-20.json", START);
    desk.copy("data/levels/plain-20-solution.json", SOLUTION);
    let start = desk.parse(START);
    let defined = |cell: &Json| {
        let resources: Vec<_> = cell["slots"].as_array().unwrap().iter().map(|slot| &slot["resource"]).collect();
        json!({ "id": cell["id"], "producedResource": resources[0], "needs": resources[1..] })
    };
    let definition = json!({
        "levelNumber": 1,
        "resources": start["resources"],
        "cells": start["cells"].as_array().unwrap().iter().map(defined).collect::<Json>(),
        "startingLayout": layout_of(&start),
        "solutionLayout": layout_of(&desk.parse(SOLUTION)),
    });
    desk.write(DEFINITION, definition.to_string());
    desk
}

fn remove(desk: &Desk, name: &str) {
    std::fs::remove_file(desk.path(name)).unwrap();
}

fn edit_both(desk: &Desk, change: fn(&mut Json)) {
    for name in [START, SOLUTION] {
        desk.edit(name, change);
    }
}

fn replace_in_start(desk: &Desk, from: &str, to: &str) {
    desk.write(START, desk.read(START).replacen(from, to, 1));
}

#[test]
fn sound_levels_get_their_solutions_numbers_in_play() {
    let desk = with_a_level();
    desk.run("levels check data/levels").prints("myco-30.json").says("No problem in 3 levels");
    let row = &desk.json(&format!("run {SOLUTION} --in-play --ticks 200"))[0];
    for path in ["one", SOLUTION] {
        let [check] = &desk.json(&format!("levels check {path}"))[..] else { panic!("{path}") };
        assert!(check["name"] == "level.json" && check["problems"] == json!([]) && check["cells"] == 20);
        assert!(check["won_tick"] == row["won_tick"] && check["alive_ticks"] == row["alive_ticks"]);
    }
    assert_eq!(desk.json(&format!("levels check ./one {SOLUTION}")).len(), 1);
    desk.copy(START, "upper/LEVEL.JSON");
    desk.copy(SOLUTION, "upper/LEVEL-solution.JSON");
    assert_eq!(desk.json("levels check upper").len(), 1);
    // Neither the order of cells nor the way of writing a file counts.
    desk.edit(SOLUTION, |level| level["cells"].as_array_mut().unwrap().reverse());
    desk.write(START, format!("\u{feff}{}", desk.read(START).replace('\n', "\r\n")));
    desk.run("levels check one");
}

#[test]
fn each_fault_gets_its_code_and_no_other() {
    type Fault = (&'static str, fn(&Desk));
    let faults: [Fault; 17] = [
        ("start_wins", |desk| {
            desk.copy(SOLUTION, START);
            remove(desk, DEFINITION);
        }),
        ("no_solution", |desk| remove(desk, SOLUTION)),
        ("no_start", |desk| remove(desk, START)),
        ("no_win_condition solution_has_other_settings", |desk| desk.edit(START, |level| level["win"] = Json::Null)),
        ("solution_has_other_cells", |desk| {
            desk.edit(SOLUTION, |level| level["cells"][3]["slots"][1]["capacity"] = 99.into())
        }),
        ("solution_has_other_board definition_disagrees", |desk| {
            desk.edit(SOLUTION, |level| level["grid"]["width"] = 30.into())
        }),
        ("solution_has_other_settings", |desk| {
            desk.edit(SOLUTION, |level| level["engine"]["glowTtlTicks"] = 300.into())
        }),
        ("solution_loses_in_play solution_dies_early", |desk| {
            desk.copy(START, SOLUTION);
            remove(desk, DEFINITION);
        }),
        ("solution_dies_early", |desk| edit_both(desk, |level| level["engine"]["glowTtlTicks"] = 6.into())),
        ("definition_disagrees", |desk| desk.edit(DEFINITION, |record| record["cells"][0]["needs"][0] = "Z".into())),
        ("definition_disagrees", |desk| {
            desk.edit(DEFINITION, |record| record["solutionLayout"] = record["startingLayout"].clone())
        }),
        ("game_refuses", |desk| desk.write(DEFINITION, "{ // no")),
        ("game_refuses", |desk| desk.write(START, "{")),
        ("game_refuses", |desk| replace_in_start(desk, "{", "{ // a note\n")),
        ("game_refuses", |desk| replace_in_start(desk, "]", ",]")),
        ("game_refuses", |desk| replace_in_start(desk, "\"grid\"", "\"Grid\"")),
        ("game_refuses", |desk| replace_in_start(desk, ":", ":\u{a0}")),
    ];
    for (number, (codes, make)) in faults.into_iter().enumerate() {
        let desk = with_a_level();
        make(&desk);
        let checks = desk.exits(3, "levels check one --json").says("Problems in 1 of 1 level").lines();
        assert_eq!(checks[0]["problems"], codes.split(' ').collect::<Json>(), "fault {number}: {}", checks[0]);
    }
}

#[test]
fn what_is_no_level_is_bad_input() {
    let desk = Desk::new();
    desk.write("empty/level-1-definition.json", "{}");
    desk.exits(2, "levels check empty").says("holds no .json files");
    desk.exits(2, "levels check nowhere").says("nowhere");
    desk.exits(2, "levels check -").says("is no file in a folder");
}

#[test]
fn difficulty_is_repeatable_and_more_than_size() {
    let desk = Desk::new();
    let difficulties = |flags: &str| {
        let checks = desk.json(&format!("levels check data/levels/myco-30.json data/levels/plain-20.json {flags}"));
        [0, 1].map(|at| checks[at]["difficulty"].as_f64().unwrap())
    };
    let first @ [larger, without_mycos] = difficulties("--threads 1");
    assert_eq!(first, difficulties("--threads 2"));
    assert!(without_mycos > larger);
    let other = difficulties("--seed 2");
    assert!(other != first && first.iter().zip(other).all(|(first, other)| (first / other - 1.0).abs() < 0.02));
}

#[test]
#[ignore = "needs CELLSWEEP_GAME_DATA: a folder with game-files/"]
fn game_files_have_just_the_known_faults() {
    let desk = Desk::new();
    let game_files = std::path::Path::new(&std::env::var("CELLSWEEP_GAME_DATA").unwrap()).join("game-files");
    for (name, bytes) in ["levels", "records"].iter().flat_map(|folder| super::files_in(&game_files.join(folder))) {
        desk.write(std::path::Path::new("game").join(name), bytes);
    }
    let checks = desk.exits(3, "levels check game --json").lines();
    assert_eq!(checks.len(), 44);
    for (check, level) in checks.iter().zip(1..) {
        let loses = [15, 25, 26, 28, 30, 31, 36, 42].contains(&level);
        let expected = [
            ("start_wins", level == 18),
            ("solution_has_other_cells", matches!(level, 1..=10 | 16..=18)),
            ("solution_loses_in_play", loses),
            ("solution_dies_early", loses),
            // Of levels 1 to 18, only these have their definitions there.
            ("definition_disagrees", [5, 12].contains(&level)),
        ];
        let codes: Json = expected.into_iter().filter_map(|(code, is_known)| is_known.then_some(code)).collect();
        assert_eq!(check["problems"], codes, "level {level}");
    }
}
