//! A level runs in play, unless it is to run as loaded.

use serde_json::{Value as Json, json};

use super::{Desk, results};

const LEVEL: &str = "data/levels/myco-30-solution.json";
const BOARD: &str = "data/scenarios/rivals.json";

fn start_of(row: &Json) -> [u64; 2] {
    ["moves", "event_capacity"].map(|key| row[key].as_u64().unwrap())
}

#[test]
fn each_flag_sets_just_its_own_values_in_a_run_a_sweep_and_an_export() {
    let desk = Desk::new();
    for (number, (flags, of_level, of_board)) in [
        ("", [1, 65_536], [0, 4_096]),
        ("--as-loaded", [0, 4_096], [0, 4_096]),
        ("--in-play", [1, 65_536], [1, 65_536]),
        ("--moves 3", [3, 65_536], [3, 4_096]),
        ("--moves 0", [0, 65_536], [0, 4_096]),
        ("--event-capacity 99", [1, 99], [0, 99]),
        ("--as-loaded --event-capacity 65536", [0, 65_536], [0, 65_536]),
        ("--as-loaded --moves 2", [2, 4_096], [2, 4_096]),
    ]
    .into_iter()
    .enumerate()
    {
        let rows = desk.json(&format!("run {LEVEL} {BOARD} --ticks 40 {flags}"));
        assert_eq!([start_of(&rows[0]), start_of(&rows[1])], [of_level, of_board], "{flags}");

        desk.run(&format!("sweep --levels {LEVEL} {BOARD} --ticks 40 {flags} --out first-{number}"));
        desk.run(&format!("sweep first-{number}/plan.json --out {number}"));
        assert_eq!(desk.rows(&number.to_string()), desk.rows(&format!("first-{number}")), "{flags}");
        let swept = desk.rows(&number.to_string());
        assert!(swept.iter().map(results).eq(rows.iter().map(results)), "{flags}");
        assert!(swept.iter().map(start_of).eq([of_level, of_board]), "{flags}");

        desk.run(&format!("export {LEVEL} --ticks 40 {flags} --out {number}.json"));
        let saved = &desk.json(&format!("run {number}.json"))[0];
        assert_eq!((start_of(saved), results(saved)), (of_level, results(&rows[0])), "{flags}");
    }
    desk.exits(2, &format!("run {LEVEL} --in-play --as-loaded")).says("contradict each other");
}

#[test]
fn a_level_in_play_is_saved_without_a_key_and_a_board_keeps_its_buffer_as_loaded() {
    let desk = Desk::new();
    assert!(!desk.run(&format!("export {LEVEL}")).stdout.contains("cellsweep"));
    desk.run(&format!("export {LEVEL} --as-loaded --out loaded.json"));
    assert_eq!(desk.parse("loaded.json")["cellsweep"], json!({ "event_capacity": 4096, "moves": 0 }));
    assert_eq!(start_of(&desk.json("run loaded.json --in-play")[0]), [1, 65_536]);
    desk.run("export --preset dense --size 3 --out dense.json");
    assert_eq!(start_of(&desk.json("run dense.json --as-loaded")[0]), [0, 262_144]);
}

#[test]
fn a_folder_never_mixes_the_two() {
    let desk = Desk::new();
    let sweep = format!("sweep --levels {LEVEL} --ticks 30");
    desk.run(&format!("{sweep} --as-loaded --out loaded")).prints("1 of 1 run is won (100.0%), as loaded.");
    desk.exits(2, &format!("{sweep} --out loaded")).says("as_loaded: true in the folder, false now");
    desk.exits(2, &format!("{sweep} --max-swap 4,8 --extend --out loaded")).says("cannot be extended");
    desk.run("sweep loaded/plan.json --max-swap 4,8 --extend --out loaded");
    assert!(desk.rows("loaded").iter().map(start_of).eq([[0, 4_096]; 2]));

    desk.run("sweep loaded/plan.json --in-play --out played");
    desk.run(&format!("{sweep} --max-swap 4,8 --out played")).says("already finished");
    assert_eq!(desk.json("top loaded --as-loaded").len() + desk.json("top played --as-loaded").len(), 2);
}

#[test]
fn a_stored_sweep_of_levels_goes_on_as_loaded() {
    let desk = Desk::new();
    let folder = "data/format-2-levels";
    let levels = "--levels data/scenarios/village-solution.json data/scenarios/market.json";
    let sweep = format!("sweep {levels} --source-rate 2,8 --layout nudged --skip-invalid --out {folder}");
    desk.run(&format!("{sweep} --count 3 --as-loaded")).says("already finished").has_no_warning();
    desk.run(&format!("{sweep} --count 3 --moves 0")).says("already finished");
    desk.exits(2, &format!("{sweep} --count 3 --in-play")).says("holds a different plan");
    for count in [4, 5] {
        desk.run(&format!("{sweep} --count {count} --extend")).says("run as loaded, as they did when it was begun");
    }
    desk.run(&format!("sweep {folder}/plan.json --count 6 --extend --out {folder}")).has_no_warning();
    assert!(desk.rows(folder).iter().map(start_of).eq([[0, 4_096]; 12]));
    desk.run(&format!("verify {folder}"));
}

#[test]
fn a_stored_sweep_after_some_moves_keeps_its_short_buffer() {
    let desk = Desk::new();
    let sweep = "sweep --levels data/scenarios/village-solution.json --moves 2 --layout nudged --ticks 40";
    for flags in ["", "--as-loaded", "--event-capacity 4096", "--in-play --event-capacity 4096"] {
        desk.run(&format!("{sweep} {flags} --count 2 --out data/format-2-moves")).says("already finished");
    }
    for count in [3, 4] {
        desk.run(&format!("{sweep} --count {count} --extend --out data/format-2-moves"));
    }
    assert!(desk.rows("data/format-2-moves").iter().map(start_of).eq([[2, 4_096]; 4]));
    desk.run("verify data/format-2-moves");
}

#[test]
fn stock_is_swept_in_vain_in_play() {
    let desk = Desk::new();
    let sweep = format!("sweep --levels {LEVEL} --ticks 5 --start-stock 0,5");
    desk.run(&format!("{sweep} --out played")).says("in play every slot starts empty");
    desk.run(&format!("{sweep} --as-loaded --out loaded")).has_no_warning();
}
