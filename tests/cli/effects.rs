//! `effects`. Its statistics are tested in the library, and against DuckDB in `tests/tools`.

use serde_json::{Value as Json, json};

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
    assert!(command.contains("--max-swap 8"), "it is the default, but tells the combination from others: {command}");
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
    desk.run(&format!("effects out --of {formula}")).prints("does not have the highest pooled value of max_swap.");
    desk.run(&format!("report out --of {formula} --out page.html"));
    assert!(desk.read("page.html").contains("does not have the highest pooled value of max_swap."));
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
    let sweep = "sweep --levels data/levels --ticks 40 --max-swap 1,8";
    let won = desk.json(&format!("{sweep} --out all"))[0]["won"].as_f64().unwrap();
    desk.run("effects all").prints("won: 50.0% of 6 runs");
    for keep in ["won", "stable"] {
        desk.run(&format!("{sweep} --keep {keep} --out {keep}"));
    }
    for folder in ["all", "won", "stable"] {
        let outcome = &desk.json(&format!("effects {folder} --of won"))[0];
        assert!(won > 0.0 && outcome["mean"]["value"] == won / 6.0 && outcome["mean"]["interval"].is_null());
        assert_eq!([0, 1].map(|rank| &outcome["parameters"][rank]["name"]), ["max_swap", "name"]);
    }
    assert!(!desk.run("effects all --of won").stdout.contains("interval"));
}

fn mean_of(rows: &[Json], value: impl Fn(&Json) -> f64) -> f64 {
    rows.iter().map(value).sum::<f64>() / rows.len() as f64
}

#[track_caller]
fn assert_close(found: &Json, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() <= 1e-9 * expected.abs(), "{found} is not {expected}");
}

#[test]
fn a_column_that_is_better_low_goes_by_its_lowest_and_a_formula_is_only_the_highest() {
    let desk = Desk::new();
    desk.run(&format!("{SWEEP} --start-stock 0,10 --max-swap 1,8 --out out"));
    let first = |of: &str| desk.json(&format!("effects out --of {of}"))[0]["best"][0]["parameters"].clone();
    assert_eq!(first("strain_penalty"), json!({"start_stock": 10, "max_swap": 8}));
    for of in ["strain_penalty:max", "2*strain_penalty"] {
        assert_eq!(first(of), json!({"start_stock": 0, "max_swap": 1}));
        assert!(!desk.run(&format!("effects out --of {of}")).prints("Highest combinations").stdout.contains("best"));
    }
    desk.run("effects out --of strain_penalty").prints("Best combinations, lowest first").prints("--start-stock 10");
    desk.run("report out --of strain_penalty --out best.html");
    desk.run("report out --of 2*strain_penalty --out highest.html");
    assert!(
        desk.read("best.html").contains("The best combination for strain_penalty is start_stock 10 and max_swap 8")
    );
    assert!(
        desk.read("highest.html")
            .contains("The highest combination for 2*strain_penalty is start_stock 0 and max_swap 1")
    );
}

#[test]
fn a_tick_that_never_came_counts_as_later_than_the_last() {
    let desk = Desk::new();
    let levels = "sweep --levels data/levels --ticks 40 --max-swap 1,8";
    desk.run(&format!("{levels} --out levels"));
    desk.run(&format!("{levels} --keep won --out won"));
    desk.run(&format!("{SWEEP} --start-stock 0,10 --max-swap 8 --tables measures --out boards"));
    for (folder, column) in [("levels", "won_tick"), ("boards", "low_strain_lost_tick")] {
        let rows = desk.json(&format!("top {folder} --by {column} --count 999"));
        assert!(rows.iter().any(|row| row[column].is_null()));
        let outcome = &desk.json(&format!("effects {folder} --of {column}"))[0];
        assert_eq!(outcome["runs"], rows.len());
        assert_close(&outcome["mean"]["value"], mean_of(&rows, |row| row[column].as_f64().unwrap_or(41.0)));
    }
    let [all, kept] = ["levels", "won"].map(|folder| desk.json(&format!("effects {folder} --of won_tick")).remove(0));
    assert_eq!(all["best"][0]["parameters"], json!({"name": "plain-20-solution.json", "max_swap": 8}));
    assert_eq!(all["best"], kept["best"]);

    // A short run that is never won must not pass for an early win.
    desk.run("sweep --levels data/levels/myco-30-solution.json --in-play --ticks 2,40 --out lengths");
    assert_eq!(desk.json("effects lengths --of won_tick")[0]["best"][0]["parameters"]["ticks"], 40);
}

#[test]
fn kept_rows_tell_only_of_the_runs_that_a_condition_asks_about() {
    let desk = Desk::new();
    let sweep = format!("{SWEEP} --start-stock 6,10 --max-swap 4,8");
    desk.run(&format!("{sweep} --out all"));
    desk.run(&format!("{sweep} --keep stable --out kept"));
    let stable = desk.rows("kept");
    assert!((1..160).contains(&stable.len()));
    for flags in ["", "--where max_swap=8", "--where swaps>0"] {
        desk.exits(2, &format!("effects kept --of total_score {flags}")).says("--where stable");
    }
    desk.exits(2, "report kept --of total_score --out page.html").says("only the runs that are stable were kept");
    desk.run("report kept --out page.html");

    let [all, kept] =
        ["all", "kept"].map(|of| desk.json(&format!("effects {of} --of total_score --where stable")).remove(0));
    assert_eq!(
        [&kept["runs"], &kept["condition"], &kept["parameters"]],
        [&json!(stable.len()), &json!("stable"), &all["parameters"]]
    );
    assert_close(&kept["mean"]["value"], mean_of(&stable, |row| row["total_score"].as_f64().unwrap()));
    desk.exits(2, "effects all --where max_swap=3").says("no combination");
    desk.exits(2, "effects all --where cells.x=1").says("not a result of a whole run");
}

#[test]
fn parameters_that_move_together_in_a_sample_get_no_share_and_no_effect() {
    let desk = Desk::new();
    let sweep = "sweep --preset stocked --size 5 --ticks 30 --start-stock 0,20 --need-capacity 50,100 --swap-rounds 1,4 \
                 --max-swap 1,8 --need-reserve 1,4 --glow-ttl 2,9 --count 20";
    desk.run(&format!("{sweep} --sample 16 --out out")).says("start_stock and glow_ttl move together");
    desk.run(&format!("{sweep} --sample 32 --dry-run")).has_no_warning();
    let outcome = &desk.json("effects out --of reactions")[0];
    for (name, other) in [("start_stock", "glow_ttl"), ("glow_ttl", "start_stock")] {
        let parameter = outcome["parameters"].as_array().unwrap().iter().find(|found| found["name"] == name).unwrap();
        assert_eq!([&parameter["share"], &parameter["moves_with"]], [&Json::Null, &json!([other])]);
        assert!(parameter["values"].as_array().unwrap().iter().all(|value| value["effect"].is_null()));
    }
    let printed = desk.run("effects out --of reactions").prints("moves with glow_ttl").prints("the seed alone").stdout;
    assert!(printed.lines().any(|line| line.contains("need_capacity") && line.ends_with("too small to tell")));
    assert!(!printed.contains(" 0%"), "{printed}");
}

#[test]
fn what_has_no_effects_is_refused_with_the_reason() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --keep stable --out out"));
    desk.run("effects out").prints("stable: 0.0% of 60 runs (95% interval 0.0 to 6.0%).");
    desk.exits(2, "effects out --of swaps").says("cannot tell what swaps is in the others");
    desk.run(&format!("{SWEEP} --keep healthy --out healthy"));
    assert_eq!(desk.json("effects healthy --of healthy")[0]["mean"]["value"], desk.rows("healthy").len() as f64 / 40.0);
    desk.run("effects healthy --where healthy --of ticks*1e-20").prints("a mean of 4.000e-19");
    desk.exits(2, "effects healthy --where healthy --of ticks^40").says("take its ln");
    desk.exits(2, "effects out --of calm_index").says("--tables measures");
    desk.exits(2, "effects out --of 2*swops").says("did you mean \"swaps\"");
    desk.exits(2, "effects out --of rng").says("holds text");
    desk.exits(2, "effects out --of cells.swaps").says("not a result of a whole run");
    desk.exits(2, "effects out --count 0").says("expected 1 to");
    desk.exits(2, "effects data/format-1-run").says("not written by a sweep");
    desk.exits(2, "report --of swaps --out page.html").says("only the page of a whole sweep");
    for folder in ["format-1", "format-1-finished", "format-1-killed", "format-1-shards"] {
        let condition = if folder.ends_with("shards") { "--where stable" } else { "" };
        assert!(!desk.run(&format!("effects data/{folder} --of total_score {condition}")).stdout.contains("NaN"));
    }
}
