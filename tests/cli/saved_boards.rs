//! A board that cellsweep saves gives the same result when it is read again, with no flags.

use serde_json::json;

use super::{Desk, results};

const BOARD: &str = "--preset stocked --size 6 --ticks 120";

#[test]
fn every_way_of_saving_a_board_keeps_its_result() {
    let desk = Desk::new();
    let level = "data/levels/myco-30-solution.json --in-play --moves 3 --ticks 70";
    desk.run(&format!("sweep {BOARD} --count 5 --out swept"));
    desk.run(&format!("sweep --levels {level} --out levels"));
    desk.run(&format!("run {level} --out ran"));
    desk.run(&format!("search {BOARD} --evaluations 2000 --out found"));
    for folder in ["swept", "levels", "ran", "found"] {
        let row = &desk.json(&format!("top {folder} --by run_id:min --count 1 --export {folder}-top"))[0];
        desk.run(&format!("export {folder} --run-id 0 --out {folder}.json")).has_no_warning();
        let mut files = vec![format!("{folder}-top"), format!("{folder}.json")];
        match folder {
            "ran" => files.push("ran/scenarios".into()),
            "found" => files.extend(["found/best.json".into(), "found/finds".into()]),
            _ => {}
        }
        for file in files {
            let again = &desk.json(&format!("run {file}"))[0];
            assert_eq!(results(again), results(row)[..results(again).len()], "{file}");
            assert!(["ticks", "event_capacity", "moves"].iter().all(|key| again[key] == row[key]), "{file}");
        }
    }
    desk.exits(3, "search --preset puzzle --size 4 --ticks 40 --evaluations 5 --out none");
    assert_eq!(desk.parse("none/closest.json")["cellsweep"], json!({ "ticks": 40, "event_capacity": 262_144 }));
}

#[test]
fn only_what_differs_from_a_files_defaults_is_written_and_flags_beat_it() {
    let desk = Desk::new();
    assert!(!desk.run("export data/scenarios/market.json").stdout.contains("cellsweep"));
    desk.run("export data/scenarios/market.json --ticks 7 --moves 2 --out saved.json");
    assert_eq!(desk.parse("saved.json")["cellsweep"], json!({ "ticks": 7, "moves": 2 }));
    let settings = |flags: &str| {
        let row = &desk.json(&format!("run saved.json {flags}"))[0];
        ["ticks", "event_capacity", "moves"].map(|key| row[key].as_u64().unwrap())
    };
    assert_eq!(settings(""), [7, 65_536, 2]);
    assert_eq!(settings("--ticks 500 --event-capacity 9"), [500, 9, 2]);
    assert_eq!(settings("--as-loaded"), [7, 4_096, 0]);
    assert!(!desk.run("export saved.json --ticks 500 --moves 1").stdout.contains("cellsweep"));
}

#[test]
fn a_sweep_of_saved_boards_gives_each_its_own_settings() {
    let desk = Desk::new();
    desk.run(&format!("export {BOARD} --out short.json"));
    desk.run("export data/scenarios/village-solution.json --in-play --ticks 30 --out played.json");
    desk.run("sweep --levels data/scenarios/market.json --out out");
    desk.run("sweep out/plan.json --levels short.json played.json --extend --out out");
    let expected = desk.json("run data/scenarios/market.json short.json played.json");
    assert!(desk.rows("out").iter().map(results).eq(expected.iter().map(results)));
    assert_eq!(desk.json("status out")[0]["format_version"], 3);
    desk.run("verify out");

    // A flag that has a file's default must still be in the stored plan.
    desk.run("sweep --levels played.json --moves 0 --ticks 500 --shard 2/2 --max-swap 2,8 --out beaten");
    desk.run("sweep beaten/plan.json --out beaten");
    assert!(desk.rows("beaten").iter().all(|row| row["moves"] == 0 && row["ticks"] == 500));
}

#[test]
fn a_search_and_a_page_take_a_saved_boards_ticks() {
    let desk = Desk::new();
    desk.run(&format!("export {BOARD} --out saved.json"));
    assert_eq!(desk.json("search --from saved.json --evaluations 2000 --out found")[0]["ticks"], 120);
    desk.run("report saved.json --out page.html");
    assert!(desk.read("page.html").contains("120 ticks"));
}

#[test]
fn levels_are_checked_as_the_game_plays_them_which_ignores_the_key() {
    let desk = Desk::new();
    desk.copy("data/levels/plain-20.json", "l/plain-20.json");
    desk.run("export data/levels/plain-20-solution.json --ticks 1 --event-capacity 1 --out l/plain-20-solution.json");
    assert_eq!(desk.json("levels check l")[0]["won_tick"], 8);
    assert_eq!(desk.json("solve l --out l")[0]["already_solved"], true);
}

#[test]
fn a_bad_value_under_the_key_is_refused_with_its_place() {
    let desk = Desk::new();
    for (settings, message) in [
        (json!({ "ticks": -1 }), "ticks: expected a whole number from 0"),
        (json!({ "event_capacity": 0 }), "event_capacity: expected a whole number from 1"),
        (json!({ "event_capacity": "65,536" }), "write 65536"),
        (json!({ "moves": [1] }), "a whole number for \"moves\""),
    ] {
        desk.write("strict.json", desk.run("export data/scenarios/market.json").stdout);
        desk.edit("strict.json", |scenario| scenario["cellsweep"] = settings);
        desk.exits(2, "run strict.json").says(message).says("line 1");
    }
    desk.edit("strict.json", |scenario| scenario["cellsweep"] = json!({ "tick": 5 }));
    desk.run("run strict.json").says("did you mean \"ticks\"");
}
