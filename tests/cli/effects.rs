//! `effects`. Its statistics are tested in the library, and against DuckDB in `tests/tools`.

use super::{Desk, SMALL};

const SWEEP: &str = "sweep --preset stocked --size 4 --ticks 40 --count 40";

#[test]
fn it_ranks_the_parameters_and_names_the_best_combinations() {
    let desk = Desk::new();
    desk.run(&format!("{SWEEP} --start-stock 10,0 --max-swap 1,8 --glow-ttl 1..30 --out out"))
        .prints("cellsweep effects out\n");
    let printed =
        desk.run("effects out").has_no_warning().prints("start_stock × max_swap").prints("points above 0").stdout;
    assert!(printed.lines().any(|line| line.split_whitespace().eq(["glow_ttl", "0%"])), "{printed}");

    let outcome = &desk.json("effects out --of strain_penalty/cells:min --count 31")[0];
    let idle = &outcome["parameters"][2];
    assert!(idle["name"] == "glow_ttl" && idle["share"] == 0.0 && idle["values"].as_array().unwrap().len() == 24);
    assert_eq!([&idle["values"][23]["value"], &idle["values"][23]["up_to"]], [29, 30]);
    let best = outcome["best"].as_array().unwrap();
    assert!(best.len() == 31 && best.is_sorted_by_key(|best| best["mean"]["value"].as_f64()));
    assert_eq!([&best[0]["parameters"]["start_stock"], &best[0]["parameters"]["max_swap"]], [10, 8]);

    let command = outcome["confirming_command"].as_str().unwrap();
    desk.run(command.strip_prefix("cellsweep ").unwrap());
    let fresh = &desk.rows("fresh")[0];
    assert_eq!([&fresh["seed"], &fresh["start_stock"], &fresh["max_swap"], &fresh["width"]], [41, 10, 8, 4]);
}

/// The formula is 5, 0, 3 and 3 in the four combinations, so pooled, a `max_swap` of 2 is the better.
#[test]
fn it_says_when_the_pooled_values_lead_away_from_the_best_combination() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --max-swap 1,2 --need-desired 1,2 --out out"));
    let formula = "5*(max_swap=1)*(need_desired=1)+3*(max_swap=2)";
    desk.run(&format!("effects out --of {formula}")).prints("does not have the best pooled value of max_swap.");
    desk.run(&format!("report out --of {formula} --out page.html"));
    assert!(desk.read("page.html").contains("does not have the best pooled value of max_swap."));
    assert!(desk.json("effects out --of max_swap+need_desired")[0]["pooling_note"].is_null());
}

#[test]
fn a_parameter_with_runs_of_only_one_value_has_no_share_yet() {
    let desk = Desk::new();
    desk.run(&format!("{SWEEP} --start-stock 5,10 --max-swap 2,4,8 --shard 1/4 --out out"));
    let printed = desk.run("effects out --of total_score").says("unfinished").prints("counts alike").stdout;
    assert!(printed.lines().any(|line| line.split_whitespace().eq(["start_stock", "-"])), "{printed}");
}

#[test]
fn levels_count_as_a_parameter_and_wins_as_a_share() {
    let desk = Desk::new();
    let sweep = "sweep --levels data/levels --in-play --ticks 40 --max-swap 1,8";
    let won = desk.json(&format!("{sweep} --out all"))[0]["won"].as_f64().unwrap();
    desk.run("effects all").prints("For the share of wins");
    for keep in ["won", "stable"] {
        desk.run(&format!("{sweep} --keep {keep} --out {keep}"));
    }
    for folder in ["all", "won", "stable"] {
        let outcome = &desk.json(&format!("effects {folder} --of won"))[0];
        assert!(won > 0.0 && outcome["mean"]["value"] == won / 12.0 && outcome["mean"]["interval"][1] == won / 12.0);
        assert_eq!(outcome["parameters"][0]["name"], "name");
    }
    desk.run("effects all --of won_tick").prints(&format!("has a value in only {won} of the 12 runs"));
}

#[test]
fn what_has_no_effects_is_refused_with_the_reason() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --keep stable --out out"));
    desk.run("effects out").prints("stable: 0.0% of 60 runs (95% interval 0.0 to 6.0%).");
    desk.run("effects out --of swaps").prints("No run has a value");
    desk.run(&format!("{SWEEP} --keep healthy --out healthy"));
    assert_eq!(desk.json("effects healthy --of healthy")[0]["mean"]["value"], desk.rows("healthy").len() as f64 / 40.0);
    desk.run("effects healthy --of ticks*1e-20").prints("a mean of 4.000e-19");
    desk.exits(2, "effects healthy --of ticks^40").says("take its ln");
    desk.exits(2, "effects out --of calm_index").says("--tables measures");
    desk.exits(2, "effects out --of 2*swops").says("did you mean \"swaps\"");
    desk.exits(2, "effects out --of rng").says("holds text");
    desk.exits(2, "effects out --of cells.swaps").says("not a result of a whole run");
    desk.exits(2, "effects out --count 0").says("expected 1 to");
    desk.exits(2, "effects data/format-1-run").says("not written by a sweep");
    desk.exits(2, "report --of swaps --out page.html").says("only the page of a whole sweep");
    for folder in ["format-1", "format-1-finished", "format-1-killed", "format-1-shards"] {
        assert!(!desk.run(&format!("effects data/{folder} --of total_score")).stdout.contains("NaN"));
    }
}
