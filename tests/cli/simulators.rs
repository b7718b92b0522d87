//! The game's two simulators, and the one standard that holds a solution to both.

use serde_json::{Value as Json, json};

use super::{Desk, results};

const SOLUTION: &str = "split/level-solution.json";

/// With a level whose solution is won in C#, and never in the web build.
fn with_a_split_verdict() -> Desk {
    let desk = Desk::new();
    let cases = include_str!("../../data/conformance/web.jsonl");
    let case: Json = serde_json::from_str(cases.lines().find(|line| line.contains("web-made-level")).unwrap()).unwrap();
    desk.write(SOLUTION, case["scenario"].to_string());
    desk.run(&format!("export {SOLUTION} --layout nudged --out split/level.json"));
    desk
}

#[test]
fn the_simulator_sweeps_and_is_saved_like_any_parameter() {
    let desk = with_a_split_verdict();
    desk.run(&format!("sweep --levels {SOLUTION} --simulator csharp,web --ticks 60 --out out"))
        .prints("1 of 2 runs is won");
    let rows = desk.rows("out");
    assert_eq!(
        json!([rows[0]["simulator"], rows[1]["simulator"], rows[1]["won_tick"]]),
        json!(["csharp", "web", null])
    );
    desk.run("export out --run-id 1 --out web.json");
    assert_eq!(desk.parse("web.json")["cellsweep"], json!({ "ticks": 60, "simulator": "web" }));
    assert_eq!(results(&desk.json("run web.json")[0]), results(&rows[1]));
    assert_eq!(desk.json("top out --simulator web"), rows[1..]);
    desk.exits(2, "run web.json --simulator godot").says("csharp");

    desk.run("sweep --preset dense --size 3 --count 2 --simulator csharp,web --out plain").says("have no mycos");
    let rows = desk.rows("plain");
    assert!(results(&rows[0]) == results(&rows[2]) && rows[2]["simulator"] == "web");
}

#[test]
fn a_run_and_its_page_give_both_verdicts() {
    let desk = with_a_split_verdict();
    let tick = &desk.json(&format!("run {SOLUTION} --ticks 60"))[0]["won_tick"];
    let both = format!("on csharp it is won in tick {tick}, and on web it is not won.");
    for flags in ["", "--simulator web", "--explain"] {
        desk.run(&format!("run {SOLUTION} --ticks 60 {flags}")).prints(&both);
    }
    desk.run(&format!("run {SOLUTION} --ticks 60 --json")).says(&both);
    desk.run("run split --ticks 60").prints("won on csharp, not on web");
    assert!(!desk.run("run data/levels --ticks 60").has_no_warning().stdout.contains("web"));

    desk.run(&format!("report {SOLUTION} --ticks 60 --out page.html"));
    assert!(
        ["! won on csharp, not on web", "and on web it is not won."]
            .iter()
            .all(|text| desk.read("page.html").contains(text))
    );
}

#[test]
fn no_command_takes_a_layout_for_a_solution_that_loses_on_the_web() {
    let desk = with_a_split_verdict();
    let check = &desk.exits(3, "levels check split --json").says("in the web build, it is not won").lines()[0];
    assert_eq!(check["problems"], json!(["solution_loses_on_web"]));

    for flags in ["", "--alive 10", "--fewest-moves"] {
        desk.exits(3, &format!("solve {SOLUTION} --evaluations 1 {flags}")).says("in the web build");
    }
    desk.run("report split/level.json --ticks 30 --out page.html");
    assert!(
        desk.read("page.html").contains("which lies beside it, fails: once a player has laid it out in the web build")
    );

    assert_eq!(desk.json("levels make --from split --out mended")[0]["solution_change"], "mended");
    desk.run("run mended/level-solution.json --ticks 200 --simulator web").prints("Won in tick");
}

/// The first candidate for this number is the level of [`with_a_split_verdict`].
#[test]
fn a_made_level_wins_on_the_web() {
    let desk = Desk::new();
    desk.run("levels make 69 --out made");
    desk.run("run made/level-069-solution.json --simulator web --win-duration 200 --ticks 900").prints("Won in tick");
}

#[test]
fn what_solve_saves_passes_the_check_with_the_same_figures() {
    let desk = Desk::new();
    for seed in 1..=3 {
        for name in ["myco-30.json", "plain-20.json"] {
            desk.copy(&format!("data/levels/{name}"), &format!("{seed}/{name}"));
        }
        let solved = desk.json(&format!("solve {seed} --seed {seed} --evaluations 1e5 --out {seed}"));
        let played = desk.json(&format!("run {seed}/*-solution.json --ticks 200"));
        let checked = desk.json(&format!("levels check {seed}"));
        let figures = |row: &Json| ["won_tick", "alive_ticks", "best_flow"].map(|key| row[key].as_u64().unwrap());
        assert!(solved.iter().map(figures).eq(checked.iter().map(figures)));
        assert!(solved.iter().map(figures).eq(played.iter().map(figures)));
    }
}

/// With so short a glow, the solution wins but does not last.
#[test]
fn only_a_hint_or_another_goal_does_without_the_designers_test() {
    let desk = Desk::new();
    let solve = "solve data/levels/plain-20-solution.json --glow-ttl 6 --evaluations 1";
    desk.exits(3, solve).says("it does not stay alive for 200 ticks in a row within 900");
    desk.exits(3, &format!("{solve} --fewest-moves --out out"));
    for flags in ["--fewest-moves", "--alive 3", "--ticks 200", "--win-duration 3"] {
        desk.run(&format!("{solve} {flags}")).prints("the start layout already wins");
    }
}
