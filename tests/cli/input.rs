//! Ordinary input is taken, and input that is probably not what was meant gets a word.

use super::{Desk, SMALL};

#[test]
fn every_flag_reads_numbers_in_the_same_way() {
    let desk = Desk::new();
    desk.run(
        "sweep --size 3 --rocks 0 --cells 5 --ticks 1e1..2e1:1e1 --count 2e1 --threads 1e0 --shard 1e0/1.0 --out x",
    );
    let rows = desk.json("top x --count 4e1 --by run_id:min");
    assert_eq!((rows.len(), &rows[0]["ticks"], &rows[39]["ticks"]), (40, &10.into(), &20.into()));
    assert_eq!(desk.run("export x --run-id 1e1").stdout, desk.run("export x --run-id 10").stdout);
    desk.run("run data/scenarios/market.json --ticks 1e3 --trace-ticks 1e3").prints("1000 state");
    desk.run("solve data/scenarios/market.json --alive 1e1 --seed 1_0 --evaluations 1e3 --time-limit 1e2 --out s");
    desk.run("search --preset stocked --size 5 --ticks 6e1 --finds 1.0 --out f");
}

#[test]
fn thousands_with_commas_are_refused_or_warned_of() {
    let desk = Desk::new();
    for command in ["sweep --count 1 --ticks 1,000 --out x", "sweep --count 1,000 --out x", "run --ticks 1,000"] {
        desk.exits(2, command).says("write 1000");
    }
    assert!(!desk.path("x").exists());
    desk.exits(2, &format!("sweep {SMALL} --event-capacity 65,536 --out x")).says("event_capacity").says("write 65536");
    desk.exits(2, "top data/format-1 --where total_score=65,536").says("write 65536");
    desk.exits(2, "top data/format-1 --by min(total_score,65,536)").says("write 65536");
    desk.exits(2, "top data/format-1 --by min(total_score,1,000)").says("write 1000");
    let mut spaced = desk.command(&format!("sweep {SMALL} --out x --event-capacity"));
    super::Output::expecting(0, spaced.arg("65, 536").output().unwrap()).says("2 combinations").has_no_warning();
    desk.exits(2, "run --event-capacity 65,536").says("write 65536");
    desk.write("plan.toml", "event_capacity = [65, 536]");
    desk.run(&format!("sweep plan.toml {SMALL} --need-capacity 50,100 --out y")).has_no_warning();
}

#[test]
fn what_is_given_or_run_twice_is_warned_of() {
    let desk = Desk::new();
    let twice = desk.run("run --max-swap 2 --max_swap=3 --json").says("warning: --max-swap is given more than once");
    assert_eq!(twice.lines()[0]["max_swap"], 3);
    desk.run(&format!("sweep {SMALL} --tables cells --tables ticks --out a")).has_no_warning();
    let sweep = "sweep --size 3 --rocks 0 --ticks 5 --count 4";
    desk.run(&format!("{sweep} --cells 50%,55% --out b")).says("50% and 55% both come to 4 cells");
    desk.run(&format!("{sweep} --cells 50%,60% --max-swap 1,2 --seed -1 --out c")).has_no_warning();
    desk.run(&format!("{sweep} --cells 5 --seed -1 --rng dotnet --out d")).says("seeds -n and n give the same board");
    desk.run(&format!("{sweep} --cells 5 --seed -3 --rng dotnet --out e")).has_no_warning();
}

#[test]
fn a_switch_does_not_take_a_file_for_its_value() {
    let desk = Desk::new();
    for (words, expected) in [("", true), ("true", true), ("FALSE", false)] {
        let row = &desk.json(&format!("run --need-overflow {words} data/scenarios/market.json"))[0];
        assert_eq!((&row["name"], &row["need_overflow"]), (&"market.json".into(), &expected.into()));
    }
    desk.exits(2, "run --need-overflow ture").says("did you mean \"true\"");
}

#[test]
fn a_level_that_the_game_refuses_gets_a_warning_and_a_solution_that_it_accepts() {
    let desk = Desk::new();
    let level = desk.read("data/scenarios/market.json").replace("\"x\": 0,", "\"x\":\u{A0}null,");
    desk.write("level.json", &level);
    desk.run("run level.json").says("level.json: line 6, column 26: the game would refuse this file: it has null for");
    desk.run("solve level.json --out out").says("the game would refuse");
    assert_eq!(desk.read("out/level-solution.json"), desk.read("data/scenarios/market.json"));
}

#[test]
fn windows_1252_is_read_as_the_game_does_and_written_as_utf8() {
    let desk = Desk::new();
    let level = [b"// caf\xE9\n", desk.read("data/scenarios/market.json").as_bytes()].concat();
    desk.write("level.json", &level);
    desk.run("run level.json").prints("Won in tick 3").has_no_warning();
    desk.run("solve level.json --out out");
    assert_eq!(desk.read("out/level-solution.json"), String::from_utf8_lossy(&level));
    assert_eq!(std::fs::read(desk.path("level.json")).unwrap(), level);
    desk.write("plan.toml", b"# caf\xE9\ncount = 2");
    desk.run("sweep plan.toml --out swept").prints("of 2 runs");
}

#[test]
fn patterns_are_expanded() {
    let desk = Desk::new();
    desk.write("data/scenarios/._village.json", "from a Mac");
    desk.copy("data/scenarios/market.json", "[m].json");
    let names: Vec<_> =
        desk.json("run data/scen*/*village*.json [m].json").iter().map(|row| row["name"].clone()).collect();
    assert_eq!(names, ["village-solution.json", "village.json", "[m].json"]);
    desk.run("solve data/scenarios/m*.json --out out").prints("market.json");
    desk.exits(2, "run nothing*.json").says("nothing*.json: cannot be opened");
    desk.exits(2, "report data/scenarios/*.json --out page.html").says("matches 4 files");
}

#[test]
fn a_file_is_exported_as_strict_json() {
    let desk = Desk::new();
    let exported = &desk.json("export data/scenarios/market.json --max-swap 3")[0];
    assert_eq!(
        (&exported["cells"][1]["id"], &exported["engine"]["maxSwapQuantityPerEdge"]),
        (&"pan".into(), &3.into())
    );
    desk.exits(2, "export data/format-1").says("--run-id");
}

#[test]
fn a_plan_and_a_scenario_are_told_apart() {
    let desk = Desk::new();
    for level in ["data/scenarios/market.json", "data/finds/dense.json"] {
        desk.exits(2, &format!("sweep {level} --out out"))
            .says(&format!("a scenario, not a plan; to run it: cellsweep run {level}"));
    }
    desk.exits(2, "sweep data/format-1-run/plan.json --out out").says("not of a sweep");
    for plan in ["data/plan.toml", "data/format-1/plan.json"] {
        desk.exits(2, &format!("run {plan}")).says("a plan for a sweep, not a scenario");
    }
}
