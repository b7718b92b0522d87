use serde_json::Value as Json;

use super::{Desk, Output, results};

#[test]
fn a_seed_is_shown_with_its_map_score_and_flags() {
    let shown =
        Desk::new().run("run --preset stocked --rng dotnet").prints("total_score             335,772").prints("A!");
    shown.prints("FAIL  low_strain     strained_cells             74  at most 50");
}

#[test]
fn one_bad_file_is_named_and_the_rest_still_run() {
    let desk = Desk::new();
    desk.write("data/scenarios/broken.json", "{\n \"grid\": 3 }");
    let output = desk
        .exits(2, "run data/scenarios missing.json --json --out out")
        .says("broken.json: line 2, column 10: expected an object")
        .says("missing.json: cannot be opened");
    assert_eq!(
        output.lines().iter().map(|row| row["name"].as_str().unwrap()).collect::<Vec<_>>(),
        ["market.json", "rivals.json", "village-solution.json", "village.json"]
    );
    assert_eq!(desk.rows("out"), output.lines());
    assert!(output.lines()[0]["seed"].is_null() && output.lines()[0]["source_rate"].is_null());
    desk.exits(2, "run data/scenarios/market.json --out out").says("already holds results");
}

#[test]
fn standard_input_is_read_and_a_flag_beats_the_file() {
    let desk = Desk::new();
    let file = std::fs::File::open(desk.path("data/scenarios/market.json")).unwrap();
    let output =
        Output::expecting(0, desk.command("run - --win-duration 7 --rocks 3 --json").stdin(file).output().unwrap());
    assert_eq!(output.says("--rocks is for generated scenarios").lines()[0]["won_tick"], 7);
}

#[test]
fn a_trace_can_be_limited_to_ticks_and_cells() {
    let desk = Desk::new();
    let trace = desk.run("run data/scenarios/rivals.json --trace --trace-ticks 2..2 --trace-cells east,west").stdout;
    let expected = "2 swap west pan pays=Grain gets=Salt amount=1\n2 reaction west\n2 unmet east\n2 state west=Grain:0,Salt:0 east=Grain:4,Salt:0\n\n";
    assert!(trace.starts_with(expected), "{trace}");
    desk.exits(2, "run data/scenarios/rivals.json --trace-cells eats").says("did you mean \"east\"");
}

#[test]
fn explanations_name_flags_causes_dark_cells_and_groups() {
    let desk = Desk::new();
    desk.run("run data/scenarios/rivals.json --explain --ticks 10")
        .prints("Too few cells take part (broad): 2 of 3 cells swapped or reacted in the last 2 ticks. It takes 3")
        .prints("\"east\" at (2, 0): strain 10, first in tick 1, when it lacked \"Salt\": outbid");
    desk.run("run data/scenarios/village.json --explain")
        .prints("Dark at the end: \"mill\"")
        .prints("Never flowed: \"Grain\"")
        .prints("separate groups");
}

#[test]
fn a_map_stays_in_columns_past_26_resources() {
    let shown = Desk::new().run("run --preset dense --resources 120 --ticks 1").stdout;
    assert!(shown.lines().skip(2).take(10).all(|line| line.len() == 60) && shown.contains("R1"), "{shown}");
}

#[test]
fn a_files_names_cannot_steer_the_terminal() {
    let desk = Desk::new();
    desk.write(
        "evil.json",
        desk.read("data/scenarios/rivals.json").replace("east", "\\u001b[2J\\u202e").replace("Salt", "\\u009b\\u0007"),
    );
    for flags in ["--trace --explain --tables cells", "--trace --explain --tables cells --json"] {
        let shown = desk.run(&format!("run evil.json --ticks 2 {flags}")).stdout;
        assert!(shown.contains("[2J") && !shown.contains(['\u{1b}', '\u{202e}', '\u{9b}', '\u{7}']), "{shown:?}");
    }
}

#[test]
fn an_exported_run_gives_the_same_row() {
    let desk = Desk::new();
    desk.run(
        "sweep --preset puzzle --size 5 --rocks 2 --needs 2,3 --ticks 60 --event-capacity 900 --count 3 --out swept",
    );
    desk.run("run data/scenarios --ticks 60 --event-capacity 900 --max-swap 2 --out ran");
    for (folder, run_id) in [("swept", 4), ("ran", 2)] {
        desk.write("again.json", desk.run(&format!("export {folder} --run-id {run_id}")).stdout);
        assert_eq!(results(&desk.json("run again.json")[0]), results(&desk.rows(folder)[run_id]));
    }
    desk.exits(2, "export swept --run-id 6").says("has no run 6");
    assert_eq!(
        desk.run("export swept --run-id 4").stdout,
        desk.run("export --preset puzzle --size 5 --rocks 2 --seed 2 --ticks 60 --event-capacity 900").stdout
    );
}

#[test]
fn a_report_does_not_replace_other_files_unasked() {
    let desk = Desk::new();
    desk.exits(2, "report data/scenarios/market.json --out data/scenarios/rivals.json").says("--overwrite");
    for ticks in [0, 3] {
        desk.run(&format!("report data/scenarios/village.json --ticks {ticks} --out page.html"));
        assert!(desk.read("page.html").contains(&format!("max=\"{ticks}\"")));
    }
}

/// Each row of the table of examples gives a measure, and for a high and a low value the flags of a board that has it.
#[test]
fn the_examples_of_measures_in_the_docs_are_true() {
    let desk = Desk::new();
    let mut checked = 0;
    for line in include_str!("../../docs/measures.md")
        .split("### The other columns")
        .nth(1)
        .unwrap()
        .lines()
        .filter(|line| line.starts_with("| `"))
    {
        let cells: Vec<_> = line.split('|').map(|cell| cell.trim().trim_matches('`')).collect();
        for (value, flags) in [(cells[2], cells[3]), (cells[4], cells[5])] {
            let found = &desk.json(&format!("run {flags} --tables measures"))[0][cells[1]];
            assert_eq!(
                if found.is_f64() { format!("{:.2}", found.as_f64().unwrap()) } else { found.to_string() },
                value,
                "{line}"
            );
            checked += 1;
        }
    }
    assert_eq!(checked, 2 * 11);
}

#[test]
fn the_pairs_of_boards_in_the_docs_differ_in_just_their_quality() {
    let desk = Desk::new();
    let section = include_str!("../../docs/measures.md").split("### ").nth(1).unwrap();
    let rows = section.lines().filter(|line| line.contains("| `--size"));
    let rows: Vec<Vec<_>> =
        rows.map(|line| line.split('|').map(|cell| cell.trim().trim_matches('`')).collect()).collect();
    let qualities: Vec<_> = rows.iter().step_by(2).map(|row| row[1]).collect();
    assert_eq!(qualities.len(), 7);
    for pair in rows.chunks(2) {
        let run = |row: &[&str]| {
            desk.json(&format!("run --preset stocked --ticks 100 {} --tables measures", row[3])).remove(0)
        };
        let runs = [run(&pair[0]), run(&pair[1])];
        for quality in &qualities {
            let [high, low] = runs.each_ref().map(|run| run[quality].as_f64().unwrap());
            if *quality == pair[0][1] {
                assert!(
                    high - low >= 0.5 && [high, low].map(|value| format!("{value:.2}")) == [pair[0][2], pair[1][2]],
                    "{pair:?}"
                );
            } else {
                assert!((high - low).abs() < 0.005, "{quality} in {pair:?}");
            }
        }
    }
}

#[test]
fn flags_override_the_standard_cells_of_a_file_as_editing_it_would() {
    let desk = Desk::new();
    let level = desk.read("data/scenarios/village-solution.json");
    let edited = level
        .replace("\"quantityPerTick\": 32", "\"quantityPerTick\": 5, \"intervalTicks\": 2")
        .replace("\"role\": \"Need\"", "\"role\": \"Need\", \"quantity\": 7, \"capacity\": 9");
    desk.write("edited.json", edited);
    let flags = "--source-rate 5 --source-interval 2 --start-stock 7 --need-capacity 9";
    let run = format!("run data/scenarios/village-solution.json {flags} --out out --json");
    let row = &desk.run(&run).has_no_warning().lines()[0];
    let by_hand = &desk.json("run edited.json")[0];
    assert_eq!(results(row), results(by_hand));
    assert!(row["source_rate"] == 5 && row["start_stock"] == 7 && row["needs"].is_null());
    assert!(by_hand["source_rate"].is_null());
    desk.run("verify out");

    desk.exits(2, "run edited.json --start-stock 10").says("start_stock 10 is above the capacity of 9 that cell");
    desk.exits(2, "run edited.json --need-capacity 6").says("need_capacity 6 is below the stock of 7");
    let [played, emptied] = ["", "--start-stock 0"].map(|flag| desk.json(&format!("run edited.json --moves 1 {flag}")));
    assert_eq!(results(&played[0]), results(&emptied[0]));
}

#[test]
fn a_drawn_layout_is_replayed_from_its_export() {
    let desk = Desk::new();
    let flags = "data/scenarios/village.json --layout nudged --seed 4 --in-play";
    let row = &desk.run(&format!("run {flags} --out out --json")).has_no_warning().lines()[0];
    assert!(row["seed"] == 4 && row["layout"] == "nudged" && row["moves"] == 1 && row["event_capacity"] == 65_536);
    desk.run(&format!("export {flags} --out a.json"));
    assert_eq!(results(&desk.json("run a.json")[0]), results(row));
    assert_eq!(desk.run("export out --run-id 0").stdout, desk.read("a.json"));
    desk.run("verify out");
    desk.exits(2, "run --layout compact").says("does not apply to generated boards");
}

#[test]
fn a_verdict_that_differs_in_play_is_pointed_out() {
    let desk = Desk::new();
    // Without its sources, the market lives on the stock that a move takes away.
    let mut level: Json = serde_json::from_str(&desk.run("export data/scenarios/market.json").stdout).unwrap();
    for cell in level["cells"].as_array_mut().unwrap() {
        cell["sources"] = Json::Null;
        for slot in cell["slots"].as_array_mut().unwrap().iter_mut() {
            slot["quantity"] = slot["capacity"].clone();
        }
    }
    desk.write("stocked.json", level.to_string());
    let lost = "In play it is not won: after a move";
    desk.run("run stocked.json --as-loaded --win-duration 2").prints("Won in tick").prints(lost);
    desk.run("run stocked.json --as-loaded --win-duration 2 --json").says(lost);
    desk.run("run stocked.json --as-loaded --win-duration 2 --event-capacity 1")
        .prints("Not won")
        .prints("is won untouched");
    let explained = desk.run("run stocked.json --as-loaded --win-duration 2 --explain").prints(lost).stdout;
    assert_eq!(explained.lines().nth(4), Some("Why it is won"));
    assert!(!desk.run("run stocked.json --win-duration 2").prints("Not won").stdout.contains("In play it"));

    let solution = "run data/scenarios/village-solution.json";
    desk.run(&format!("{solution} --event-capacity 9")).prints("In play it is won, in tick").prints("holds 65,536");
    desk.run(&format!("{solution} --json")).has_no_warning();
}

#[test]
fn best_flow_is_the_highest_rounded_mean_of_ten_ticks_swaps() {
    let desk = Desk::new();
    for ticks in [0, 3, 9, 10, 11, 60] {
        for row in desk.json(&format!("run data/levels data/scenarios/market.json --ticks {ticks} --tables ticks")) {
            let tick_rows = row["tick_rows"].as_array().cloned().unwrap_or_default();
            let swaps: Vec<_> = tick_rows.iter().map(|tick| tick["swaps"].as_f64().unwrap()).collect();
            let flows = (1..=ticks).map(|end: usize| swaps[end.saturating_sub(10)..end].iter().sum::<f64>() / 10.0);
            assert_eq!(row["best_flow"].as_f64(), Some(flows.fold(0.0, f64::max).round()), "{ticks}: {}", row["name"]);
        }
    }
    assert!(desk.json("run data/scenarios/rivals.json")[0]["best_flow"].is_null());
}
