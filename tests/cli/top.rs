use serde_json::Value as Json;

use super::{Desk, Output, results};

fn swept() -> (Desk, Vec<Json>) {
    let desk = Desk::new();
    for shard in ["1/2", "2/2"] {
        desk.run(&format!("sweep --preset stocked --size 4 --ticks 40 --max-swap 1,2,8 --count 30 --tables measures,cells,ticks --shard {shard} --out out"));
    }
    let rows = desk.rows("out");
    (desk, rows)
}

fn number(row: &Json, column: &str) -> f64 {
    row[column].as_f64().unwrap()
}

#[test]
fn ranks_either_way_with_filters() {
    let (desk, mut rows) = swept();
    rows.retain(|row| row["stable"] == true && row["max_swap"] != 1 && number(row, "calm_index") > 0.5);
    rows.sort_by(|a, b| number(a, "limits_index").total_cmp(&number(b, "limits_index")));
    let filters = "--where stable,calm_index>0.5 --max-swap 2,8 --count 5";
    assert_eq!(desk.json(&format!("top out --by limits_index --ascending {filters}")), rows[..5]);
    rows.sort_by(|a, b| {
        number(b, "total_score")
            .total_cmp(&number(a, "total_score"))
            .then(number(a, "run_id").total_cmp(&number(b, "run_id")))
    });
    assert_eq!(desk.json(&format!("top out {filters}")), rows[..5]);
    desk.exits(2, "top out --by calm_idx").says("did you mean \"calm_index\"");
    desk.run("sweep --count 1 --out plain");
    desk.exits(2, "top plain --by ticks.strain").says("--tables ticks");
}

#[test]
fn rows_of_cells_and_ticks_are_joined_with_their_runs() {
    let (desk, rows) = swept();
    let last_ticks = desk.json("top out --by run_id:min --where tick=40 --count 999");
    assert_eq!(last_ticks.len(), rows.len());
    assert!(
        last_ticks
            .iter()
            .zip(&rows)
            .all(|(tick, run)| tick["ticks.total_score"] == run["total_score"]
                && tick["calm_index"] == run["calm_index"])
    );
    let cells = desk.json("top out --by cells.reactions --where run_id=77 --count 999");
    assert_eq!(cells.iter().map(|cell| number(cell, "cells.reactions")).sum::<f64>(), number(&rows[77], "reactions"));
}

#[test]
fn the_pareto_front_is_the_rows_that_none_beats() {
    let (desk, rows) = swept();
    let point = |row: &Json| [number(row, "chain_index"), -number(row, "strain_penalty")];
    let beats = |a: [f64; 2], b: [f64; 2]| a != b && a[0] >= b[0] && a[1] >= b[1];
    let expected: Vec<_> =
        rows.iter().filter(|row| !rows.iter().any(|other| beats(point(other), point(row)))).collect();
    let found = desk.json("top out --pareto chain_index,strain_penalty:min");
    assert!(found.len() > 1 && found.len() == expected.len() && expected.iter().all(|row| found.contains(row)));
}

#[test]
fn winners_are_exported_with_maps_and_the_command_that_replays_them() {
    let (desk, _) = swept();
    let best = &desk.json("top out --count 2 --export best")[0];
    let sheet = desk.read(&format!("best/001-run-{}.txt", best["run_id"]));
    let command = sheet.lines().find_map(|line| line.strip_prefix("cellsweep ")).unwrap();
    assert_eq!(results(&desk.json(&format!("{command} --tables measures"))[0]), results(best));
    assert!(sheet.contains("A cell shows its product"));
}

#[test]
fn conditions_take_lists_quoted_commas_and_null() {
    let (desk, rows) = swept();
    let found = |flags: &str, column: &str| -> Vec<Json> {
        desk.json(&format!("top out --by run_id:min --count 9999 {flags}"))
            .iter()
            .map(|row| row[column].clone())
            .collect()
    };
    assert_eq!(found("--where run_id=3,1,2", "run_id"), [1, 2, 3]);
    assert_eq!(found("--where run_id=1e1..14:2,40,max_swap=1,has_swaps", "run_id"), [10, 12, 14]);
    assert_eq!(found("--where run_id!=0,2,run_id<4", "run_id"), [1, 3]);
    assert_eq!(found("--seed 2,3 --max-swap 1", "run_id"), [1, 2]);
    assert_eq!(found("--where won_tick=null --source-rate 1..1000", "run_id").len(), rows.len());
    let needs = found("--where cells.needs='B,C,D'", "cells.needs");
    assert!(!needs.is_empty() && needs.iter().all(|needs| needs == "B,C,D"));
    desk.run("top out --where cells.needs=B,C,D").says("quote one that has commas");
    assert_eq!(found("--where rng=Xoshiro", "run_id").len(), rows.len());
    desk.exits(2, "top out --where event_capacity=262,144").says("write 262144");
    desk.exits(2, "top out --where rng=xoshiro,stabel").says("stabel");
    desk.exits(2, "top out --where calm_index=0,5").says("expected a number");
    desk.exits(2, "top out --where total_score>1.000").says("write 1000");
    desk.exits(2, "top out --where run_id>1,2").says("only = and != take a list");
    desk.exits(2, "top out --where total_score>1,000").says("write 1000");
    desk.exits(2, "top out --where run_id=1,stabel").says("did you mean \"stable\"");

    desk.run("run data/scenarios --out levels");
    for (condition, expected) in [
        ("won_tick=null", ["rivals.json", "village.json"]),
        ("won_tick IS NULL", ["rivals.json", "village.json"]),
        ("won_tick is not null", ["market.json", "village-solution.json"]),
        ("won_tick!=null", ["market.json", "village-solution.json"]),
        ("name=village.json,'market.json'", ["market.json", "village.json"]),
    ] {
        let output = desk.command("top levels --by name:min --json --where").arg(condition).output().unwrap();
        let rows = Output::expecting(0, output).lines();
        assert_eq!(rows.iter().map(|row| &row["name"]).collect::<Vec<_>>(), expected, "{condition}");
    }
}

#[test]
fn size_filters_just_the_runs_that_it_sweeps() {
    let desk = Desk::new();
    desk.run("sweep --width 4,5 --height 4,5,9 --rocks 0 --cells 5 --ticks 5 --count 1 --out out");
    let sides = |flags| -> Vec<_> {
        let rows = desk.json(&format!("top out --by run_id:min {flags}"));
        rows.iter().map(|row| format!("{}x{}", row["width"], row["height"])).collect()
    };
    assert_eq!(sides("--size 4 --height 9"), ["4x9"]);
    assert_eq!(sides("--size 4,5"), ["4x4", "5x5"]);
}

#[test]
fn the_help_gives_filters_no_defaults() {
    let help = Desk::new().run("top --help").stdout;
    let (_, filters) = help.split_once("Filters").unwrap();
    assert!(filters.contains("--max-swap") && !filters.contains("default"), "{filters}");
}

/// A formula has spaces, so it is given as one word.
fn with_word(desk: &Desk, status: i32, command: &str, word: &str) -> Output {
    Output::expecting(status, desk.command(command).arg(word).output().unwrap())
}

#[test]
fn a_formula_ranks_and_filters_and_each_row_has_its_value() {
    let (desk, mut rows) = swept();
    let formula = "0.7*calm_index + max(0.3,breadth_index) - strain_penalty/1000";
    let value = |row: &Json| {
        0.7 * number(row, "calm_index") + number(row, "breadth_index").max(0.3) - number(row, "strain_penalty") / 1000.0
    };
    rows.retain(|row| number(row, "swaps") > 1.5 * number(row, "reactions") && row["max_swap"] != 1);
    rows.sort_by(|a, b| value(a).total_cmp(&value(b)));
    for row in &mut rows {
        row[formula] = value(row).into();
    }
    for condition in ["swaps>1.5*reactions,max_swap=2,8", "min(swaps/reactions,9)>1.5,1<max_swap"] {
        let top = format!("top out --json --count 999 --where {condition} --by");
        assert_eq!(with_word(&desk, 0, &top, &format!("{formula}:min,run_id:min")).lines(), rows);
    }
    assert!((5..60).contains(&rows.len()));
    assert_eq!(desk.json("top out --by -swaps")[0]["run_id"], desk.json("top out --by swaps:min")[0]["run_id"]);
    assert_eq!(desk.json("top out --by Total-Score --where has-swaps"), desk.json("top out"));
    desk.run("top out --pareto swaps/cells,-strain_penalty").prints("  swaps/cells  -strain_penalty  ");
}

#[test]
fn null_and_division_by_0_rank_last_either_way_and_pass_no_comparison() {
    let (desk, _) = swept();
    for way in ["min", "max"] {
        let rows = desk.json(&format!("top out --by swaps/(max_swap-2):{way} --count 999"));
        assert!(rows[60..].iter().all(|row| row["max_swap"] == 2 && row["swaps/(max_swap-2)"].is_null()));
    }
    let count = |condition| with_word(&desk, 0, "top out --json --count 999 --where", condition).lines().len();
    let conditions = ["1/(max_swap-2) > 0", "not 1/(max_swap-2) > 0", "1/(max_swap-2) is null", "won", "not won"];
    assert_eq!(conditions.map(count), [30, 30, 30, 0, 90]);
    let conditions = ["max_swap=1 or max_swap=8", "not won and seed<=5,max_swap=2", "!won,not max_swap=2"];
    assert_eq!(conditions.map(count), [60, 5, 60]);
    let conditions = ["max_swap=1 and rng='xoshiro'", "rng=dotnet or max_swap in (1, 8)", "max_swap not in (1, 8)"];
    assert_eq!(conditions.map(count), [30, 60, 30]);
    with_word(&desk, 0, "top out --where", "name=a.json or stabel").says("quote the text");
}

#[test]
fn a_mistake_in_a_formula_is_pointed_at() {
    let (desk, _) = swept();
    with_word(&desk, 2, "top out --by", "swaps + 2*reactons").says("\n  swaps + 2*reactons\n            ^^^^^^^^\n");
    with_word(&desk, 2, "top out --where", "swaps > 2*(reactions").says("never closed");
    desk.exits(2, "top out --by calm_index+0,7*chain_index").says("write numbers as 0.7");
    desk.exits(2, "top out --where swaps/reactions>1,5").says("write numbers as 0.7");
    desk.exits(2, "top out --where swaps-reactions").says("is not true or false");
    desk.exits(2, "top out --where stable=ture").says("did you mean \"true\"");
    desk.exits(2, "top out --by cells.swaps/ticks.swaps").says("cannot be used together");
}

#[test]
fn csv_has_the_rows_of_json_below_one_header() {
    let (desk, _) = swept();
    desk.run("sweep out/plan.json --count 50 --extend --out out");
    // The second has more rows than are fetched at a time.
    for flags in ["--by swaps/cells,calm_index", "--by ticks.swaps", "--by cells.x --where cells.product=A"] {
        let rows = desk.json(&format!("top out {flags} --count 99999"));
        let printed = desk.run(&format!("top out {flags} --csv")).stdout;
        let mut reader = csv::Reader::from_reader(printed.as_bytes());
        assert!(reader.headers().unwrap().iter().eq(rows[0].as_object().unwrap().keys()), "{flags}");
        let lines: Vec<_> = reader.records().map(Result::unwrap).collect();
        assert_eq!(lines.len(), rows.len());
        for (line, row) in lines.iter().zip(&rows) {
            let read = |text: &str| {
                serde_json::from_str(if text.is_empty() { "null" } else { text }).unwrap_or(Json::from(text))
            };
            assert!(line.iter().map(read).eq(row.as_object().unwrap().values().cloned()), "{line:?}");
        }
    }
    assert_eq!(desk.run("top out --where swaps<0 --csv").says("No row").stdout.lines().count(), 1);
    assert_eq!(desk.exits(2, "top out --by cells.x,ticks.tick --csv").stdout, "");

    desk.copy("data/scenarios/market.json", "=1+1.json");
    desk.run("run =1+1.json --out named");
    desk.run("top named --by -swaps --csv").prints("\n0,0,'=1+1.json,,").prints(",'-swaps\n");
}

#[test]
fn a_column_that_is_better_low_comes_lowest_first_and_never_is_late() {
    let desk = Desk::new();
    desk.run("sweep --preset stocked --size 4 --ticks 40 --start-stock 0,10 --count 30 --tables measures --out out");
    let first = |by: &str| desk.json(&format!("top out --by {by} --count 60"));
    for column in ["strain_penalty", "strained_cells", "dead_loops"] {
        assert!(first(column).is_sorted_by_key(|row| row[column].as_i64()), "{column}");
        assert_eq!(first(column), first(&format!("{column}:min")));
        assert!(first(&format!("{column}:max")).is_sorted_by_key(|row| -row[column].as_i64().unwrap()));
    }
    let lost = |row: &serde_json::Value| row["low_strain_lost_tick"].as_i64().unwrap_or(99);
    for by in ["low_strain_lost_tick", "2*low_strain_lost_tick"] {
        let rows = first(by);
        assert!(rows.is_sorted_by_key(|row| -lost(row)) && lost(&rows[0]) == 99 && lost(&rows[59]) < 99, "{by}");
    }
    assert_eq!(lost(&desk.json("top out --pareto low_strain_lost_tick")[0]), 99);

    // A short run that is never won must not pass for an early win.
    desk.run("sweep --levels data/levels --in-play --ticks 2,30 --out levels");
    let wins: Vec<_> =
        desk.json("top levels --by won_tick --count 4").iter().map(|row| row["won_tick"].as_i64()).collect();
    assert_eq!(wins, [Some(8), Some(12), Some(19), None]);
}

#[test]
fn a_column_that_is_null_in_every_row_ranks_nothing() {
    let desk = Desk::new();
    desk.run(&format!("sweep {} --tables measures --no-resilience --out out", super::SMALL));
    for command in ["top out --by", "top out --by stable --by", "top out --pareto", "effects out --of"] {
        desk.exits(2, &format!("{command} extended_score")).says("null in every row").says("with resilience");
    }
    desk.run("top out --by coalesce(extended_score,total_score)");
    desk.exits(2, "top out --by won_tick").says("won_tick is null in every row");
    assert_eq!(desk.json("top out --by won_tick,total_score"), desk.json("top out"));
    assert_eq!(desk.json("top out --by total_score-won_tick")[0]["run_id"], desk.json("top out")[0]["run_id"]);
}

#[test]
fn csv_has_every_row_and_a_byte_order_mark() {
    let desk = Desk::new();
    desk.run(&format!("sweep {} --out out", super::SMALL));
    let csv = desk.run("top out --csv").stdout;
    assert!(csv.starts_with("\u{FEFF}run_id,") && csv.lines().count() == 61);
    assert_eq!(desk.run("top out --csv --count 7").stdout.lines().count(), 8);
    assert_eq!(desk.run("top out --csv --export best").stdout.lines().count(), 11);
}
