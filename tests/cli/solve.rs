use serde_json::{Value as Json, json};

use super::{Desk, files_in, with_a_level_that_is_never_solved};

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
fn solving_uses_all_its_evaluations_on_any_threads() {
    let desk = with_a_level_that_is_never_solved();
    for threads in [1, 3] {
        let solve = format!("solve hard.json --evaluations 2500 --threads {threads} --json --out {threads}");
        assert_eq!(desk.exits(3, &solve).lines()[0]["evaluations"], 2500);
    }
    assert!(files_in(&desk.path("1")) == files_in(&desk.path("3")));
}

/// Makes the moves as a player would, and returns the level as they leave it.
fn played(mut level: Json, moves: &Json) -> Json {
    let place = |thing: &Json| json!({ "x": thing["x"], "y": thing["y"] });
    for step in moves.as_array().unwrap() {
        let mut things = level["cells"].as_array().unwrap().iter().chain(level["grid"]["rocks"].as_array().unwrap());
        assert!(things.all(|thing| place(thing) != step["to"]), "{step} goes to a tile that is taken");
        let cell = level["cells"].as_array_mut().unwrap().iter_mut().find(|cell| cell["id"] == step["cell"]).unwrap();
        assert_eq!(place(cell), step["from"]);
        for axis in ["x", "y"] {
            cell[axis] = step["to"][axis].clone();
        }
    }
    level
}

/// Its hints lead the mycos astray as the level is loaded, and are gone in play.
fn with_a_hinted_level() -> Desk {
    let desk = Desk::new();
    desk.copy("data/levels/myco-30.json", "hinted.json");
    desk.edit("hinted.json", |level| {
        let mycos = level["cells"].as_array_mut().unwrap().iter_mut().filter(|cell| cell["kind"] == "RedMyco");
        for (myco, hint) in mycos.zip(["ABCD", "EFGH", "IJKL", "MNOP", "QRST"]) {
            myco["slots"] = hint.chars().map(|resource| json!({ "resource": resource, "role": "Need" })).collect();
        }
    });
    desk
}

#[test]
fn the_moves_are_legal_and_win_as_loaded_and_in_play() {
    let desk = with_a_hinted_level();
    for seed in 1..=4 {
        let outcome =
            &desk.json(&format!("solve hinted.json --alive 180 --seed {seed} --evaluations 1e5 --out {seed}"))[0];
        let solution = format!("{seed}/hinted-solution.json");
        assert_eq!(played(desk.parse("hinted.json"), &outcome["moves"]), desk.parse(&solution));
        let own = outcome["moves"].as_array().unwrap().len();
        let rows = [0, own, 1, own + 1].map(|moves| desk.json(&format!("run {solution} --moves {moves} --ticks 200")));
        assert!(rows.iter().all(|row| row[0]["alive_ticks"].as_i64() >= Some(180)), "seed {seed}");
        assert!(outcome["won_tick"] == rows[2][0]["won_tick"] && outcome["won_tick_in_play"] == rows[1][0]["won_tick"]);
    }
}

#[test]
fn the_ticks_and_the_settings_apply() {
    let desk = Desk::new();
    let flags = "--win-duration 200 --ticks 900 --source-rate 16";
    let outcome = &desk.json(&format!("solve data/levels/myco-30.json {flags} --evaluations 1e5 --out out"))[0];
    let row = &desk.json(&format!("run out/myco-30-solution.json {flags} --event-capacity 65536"))[0];
    assert!(outcome["won_tick"].as_i64() >= Some(200) && outcome["alive_ticks"] == row["alive_ticks"]);
    assert_eq!(desk.parse("out/myco-30-solution.json")["win"]["durationTicks"], 3);
    desk.exits(3, "solve data/levels/myco-30.json --win-duration 201").says("there are only 200");
    desk.exits(2, "solve data/levels/myco-30.json --ticks 50 --alive 51").says("expected 0 to 50");
    desk.exits(2, "solve data/levels/myco-30.json --max-swap 1,2").says("expected one value");
}

#[test]
fn a_board_one_move_from_winning_gets_one_move() {
    let desk = Desk::new();
    let mut lengths = Vec::new();
    for (level, seed) in ["myco-30", "plain-20"].into_iter().flat_map(|level| (1..=4).map(move |seed| (level, seed))) {
        desk.run(&format!(
            "export data/levels/{level}-solution.json --layout nudged --seed {seed} --out near.json --overwrite"
        ));
        let outcome = &desk.json("solve near.json --fewest-moves --evaluations 1e5")[0];
        assert!(outcome["file"].is_null());
        lengths.push(outcome["moves"].as_array().unwrap().len());
        desk.write("won.json", played(desk.parse("near.json"), &outcome["moves"]).to_string());
        desk.run("run won.json --in-play --ticks 200").prints("Won in tick");
    }
    assert!(lengths.iter().all(|&length| length <= 1) && lengths.contains(&1), "{lengths:?}");
}

/// Nothing is produced before tick 30, which is after a short run has ended.
#[test]
fn one_move_is_found_for_a_circuit_that_starts_late() {
    let desk = Desk::new();
    let cell = |id: &str, x: u32, needs: &str| {
        let slots = json!([{ "resource": id, "role": "SourceOutput" }, { "resource": needs, "role": "Need" }]);
        json!({ "id": id, "x": x, "slots": slots, "sources": [{ "resource": id, "quantityPerTick": 9, "intervalTicks": 30 }] })
    };
    let win = json!({ "requiredCells": ["A", "B"], "durationTicks": 2 });
    let grid = json!({ "width": 9, "height": 9 });
    let level =
        json!({ "resources": ["A", "B"], "grid": grid, "cells": [cell("A", 0, "B"), cell("B", 8, "A")], "win": win });
    desk.write("late.json", level.to_string());
    let outcome = &desk.json("solve late.json --fewest-moves --evaluations 1e5")[0];
    assert!(outcome["won_tick"] == 31 && outcome["moves"].as_array().unwrap().len() == 1, "{outcome}");
}

#[test]
fn fewest_moves_shortens_the_list_alike_on_any_threads() {
    let desk = Desk::new();
    let solve = "solve data/scenarios/village.json --evaluations 6000";
    let moves = |flags: &str| desk.json(&format!("{solve} {flags}"))[0]["moves"].as_array().unwrap().clone();
    let fewest = moves("--fewest-moves --threads 1");
    assert!(fewest.len() < moves("").len() && fewest == moves("--fewest-moves --threads 3"));
    desk.run(&format!("{solve} --out out")).prints("The moves for village.json");
    desk.run(&format!("{solve} --out out --fewest-moves")).says("is kept, and so not shortened; add --overwrite");
}

#[test]
fn a_full_grid_allows_no_move() {
    let desk = Desk::new();
    desk.run("export --preset puzzle --size 3 --out full.json");
    desk.edit("full.json", |level| {
        level["win"] = json!({ "requiredCells": ["cell-000"], "durationTicks": 200 });
        level["cells"][0]["kind"] = "RedMyco".into();
        level["cells"][0]["slots"] = json!([]);
        level["cells"][0]["sources"] = json!([]);
    });
    let outcome = &desk.exits(3, "solve full.json --source-interval 5 --json").says("no empty tile").lines()[0];
    assert!(outcome["solved"] == false && outcome["moves"].is_null());
}

#[test]
fn a_folder_stands_for_its_starts() {
    let desk = Desk::new();
    desk.write("data/levels/myco-30-definition.json", "{}");
    desk.write("data/levels/level.json", r#"{ "cells": [], "solutionLayout": {} }"#);
    let outcomes = desk.run("solve data/levels --out data/levels --json").has_no_warning().lines();
    assert!(outcomes.len() == 3 && outcomes.iter().all(|outcome| outcome["already_solved"] == true));
    assert_eq!(desk.json("run data/levels --ticks 1").len(), 6);
    for name in ["myco-30-closest.json", "myco-30-closest-2.json"] {
        desk.copy("data/levels/myco-30.json", &format!("data/levels/{name}"));
    }
    assert_eq!(desk.json("solve data/levels --out data/levels").len(), 3);
    for command in ["solve", "run", "export", "levels check"] {
        desk.exits(2, &format!("{command} data/levels/level.json")).says("this is a level's definition");
    }
}

/// Without mycos, few layouts meet every need.
#[test]
fn a_level_without_mycos_is_solved() {
    let desk = Desk::new();
    desk.run("solve data/levels/plain-20.json --alive 180 --evaluations 20000 --out out");
    desk.run("run out/plain-20-solution.json --in-play --engine reference --ticks 30").prints("Won in tick");
}

/// With these hints, the known solution is not won in time as it is loaded.
#[test]
fn a_move_that_wins_in_play_alone_is_pointed_out() {
    let desk = with_a_hinted_level();
    desk.copy("data/levels/myco-30-solution.json", "won.json");
    let hinted = desk.parse("hinted.json");
    desk.edit("won.json", |level| {
        let cells = level["cells"].as_array_mut().unwrap().iter_mut().zip(hinted["cells"].as_array().unwrap());
        for (cell, hinted) in cells {
            cell["slots"] = hinted["slots"].clone();
        }
    });
    desk.run("run won.json --ticks 14 --as-loaded").prints("Not won").prints("In play it is won");
    desk.run("export won.json --layout nudged --seed 3 --out near.json");
    for (name, length) in [("won.json", 0), ("near.json", 1)] {
        let outcome = &desk.json(&format!("solve {name} --fewest-moves --ticks 14 --evaluations 1e5 --out out"))[0];
        assert!(outcome["moves"].as_array().unwrap().len() > length);
        assert_eq!(outcome["shortcut_in_play"].as_array().unwrap().len(), length);
        desk.write("played.json", played(desk.parse(name), &outcome["shortcut_in_play"]).to_string());
        desk.run("run played.json --ticks 14").prints("Won in tick");
        let hint = &desk.json(&format!("solve {name} --fewest-moves --ticks 14 --evaluations 1e5"))[0];
        assert_eq!(hint["moves"].as_array().unwrap().len(), length);
    }
}
