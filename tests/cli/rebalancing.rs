//! Levels under other settings: `levels check`, `levels make --from` and `solve`.

use serde_json::{Value as Json, json};

use super::{Desk, all_files_in, files_in};

fn column(rows: &[Json], key: &str) -> Json {
    rows.iter().map(|row| row[key].clone()).collect()
}

/// All rates in a level's file.
fn rates(level: &Json) -> std::collections::BTreeSet<u64> {
    let sources = level["cells"].as_array().unwrap().iter().flat_map(|cell| cell["sources"].as_array());
    sources.flatten().map(|source| source["quantityPerTick"].as_u64().unwrap()).collect()
}

#[test]
fn one_command_writes_the_setting_keeps_what_holds_and_mends_the_rest() {
    let desk = Desk::new();
    desk.edit("data/levels/myco-30.json", |level| level["author"] = "me".into());
    let before = files_in(&desk.path("data/levels"));
    let own = desk.json("levels check data/levels");
    let at_8 = desk.exits(3, "levels check data/levels --source-rate 8 --json").lines();
    assert_eq!(column(&at_8, "problems"), json!([[], ["solution_dies_early"], []]));

    let rebalance = "levels make --from data/levels --source-rate 8 --out new";
    let made = desk.run(&format!("{rebalance} --json")).says("Solutions: 2 kept, 1 mended, 0 new.").lines();
    assert_eq!(column(&made, "solution_change"), json!(["kept", "mended", "kept"]));
    assert_eq!(column(&made, "before"), json!(own));
    let after = desk.json("levels check new");
    assert!(after[0] == at_8[0] && column(&after, "best_flow") == column(&made, "best_flow"));
    for name in ["myco-30", "myco-30-solution", "myco-50", "myco-50-solution", "plain-20", "plain-20-solution"] {
        assert_eq!(rates(&desk.parse(&format!("new/{name}.json"))), [8].into(), "{name}");
    }
    assert!(desk.parse("new/myco-30.json")["author"] == "me" && files_in(&desk.path("data/levels")) == before);

    let change = format!("{} → {}", own[1]["best_flow"], after[1]["best_flow"]);
    desk.run(rebalance).says("Made 0 levels, and kept 3").prints(&change).prints("mended");
}

#[test]
fn a_level_without_a_solution_gets_its_start_so_that_the_check_names_it() {
    let desk = Desk::new();
    let from = "levels make --from data/made/level-005.json --source-interval 300 --time-limit 0.5 --out new";
    desk.exits(3, from).says("Not made: level-005.json");
    let check = &desk.exits(3, "levels check new --json").lines()[0];
    assert_eq!(check["problems"], json!(["no_solution"]));
    assert_eq!(desk.parse("new/level-005.json")["cells"][0]["sources"][0]["intervalTicks"], 300);
}

#[test]
fn a_level_from_before_stays_whole_if_other_settings_leave_it_without_a_solution() {
    let desk = Desk::new();
    for (command, limit) in [("levels make --from", "--time-limit 0.5"), ("solve", "--evaluations 5")] {
        let out = &command[..5];
        let command = format!("{command} data/made/level-005.json --out {out} --overwrite");
        desk.run(&format!("{command} --source-rate 16"));
        let before = files_in(&desk.path(out));
        desk.exits(3, &format!("{command} --source-interval 300 {limit}"));
        let after = files_in(&desk.path(out));
        assert!(before.iter().all(|(name, content)| after[name] == *content), "{command}");
    }
}

#[test]
fn other_settings_never_reach_the_users_own_files() {
    let desk = Desk::new();
    let before = all_files_in(&desk.path("data/levels"));
    for (command, message) in [
        ("levels make --from data/levels --source-rate 8 --overwrite", "use --out"),
        ("levels make --from data/levels --source-rate 8 --out data/levels --overwrite", "is never changed"),
        ("solve data/levels --source-rate 8 --out data/levels --overwrite", "under other settings"),
        ("levels check data/levels --source-rate 8,9", "expected one value"),
        ("levels check data/levels --win-duration 200", "expected at most 180"),
        ("levels check data/levels --start-stock 101", "myco-30.json: start_stock 101 is above the capacity"),
    ] {
        desk.exits(2, command).says(message);
    }
    assert!(all_files_in(&desk.path("data/levels")) == before);
}

#[test]
fn solve_saves_its_settings_with_the_start() {
    let desk = Desk::new();
    let solve = "solve data/levels/myco-30.json --evaluations 1e5 --out out";
    let solved = &desk.json(&format!("{solve} --source-rate 6 --max-swap 5"))[0];
    for name in ["out/myco-30.json", "out/myco-30-solution.json"] {
        let level = desk.parse(name);
        assert!(rates(&level) == [6].into() && level["engine"]["maxSwapQuantityPerEdge"] == 5, "{name}");
    }
    assert_eq!(desk.json("levels check out")[0]["best_flow"], solved["best_flow"]);
    desk.run(&format!("{solve} --source-rate 6 --max-swap 5")).prints("solved before");

    desk.exits(2, &format!("{solve} --source-rate 8")).says("--overwrite");
    desk.exits(2, &format!("{solve} --overwrite")).says("which is another level");
    desk.run(&format!("{solve} --source-rate 8 --overwrite"));
    desk.run("levels check out");
    assert_eq!(rates(&desk.parse("out/myco-30.json")), [8].into());
}

#[test]
#[ignore = "needs CELLSWEEP_GAME_DATA: a folder with game-files/"]
fn game_files_win_36_times_and_are_rebalanced_in_one_step() {
    let desk = super::with_game_files();
    desk.run("sweep --levels game/levels --out swept").prints("36 of 44 runs are won");
    desk.run("levels make --from game/levels --source-rate 6 --out new").says("Made 44 levels");
    for check in desk.exits(3, "levels check new --json").lines() {
        let expected = if check["name"] == "level-018.json" { json!(["start_wins"]) } else { json!([]) };
        assert_eq!(check["problems"], expected, "{check}");
    }
}
