//! The further kinds of generated board, the `boards` table, and what `effects` makes of them.

use serde_json::json;

use super::{Desk, Output, results};

const BOARD: &str = "--preset stocked --size 6 --rocks 4 --cells 25 --ticks 30";
const VARIED: &str =
    "--min-needs 2 --rate-spread 1 --products even --product-skew 20 --placement clump --rock-pattern walls";

/// The command in a text that extends a folder, without its first word.
fn extension(output: &Output) -> &str {
    let line = output.stdout.lines().find(|line| line.contains("--extend")).unwrap();
    line.trim().strip_prefix("cellsweep ").unwrap()
}

#[test]
fn a_row_its_export_and_its_flags_give_one_run() {
    let desk = Desk::new();
    desk.run(&format!("sweep {BOARD} {VARIED} --mycos 0,10% --white-mycos 1 --count 3 --tables boards --out x"));
    desk.run("verify x");
    let row = &desk.json("top x --mycos 2 --seed 2")[0];
    let columns =
        ["mycos", "white_mycos", "min_needs", "rate_spread", "products", "product_skew", "placement", "rock_pattern"];
    assert_eq!(json!(columns.map(|column| &row[column])), json!([2, 1, 2, 1, "even", 20, "clump", "walls"]));

    let flags = format!("{BOARD} {VARIED} --mycos 2 --white-mycos 1 --seed 2");
    desk.run(&format!("export {flags} --out board.json"));
    desk.run(&format!("report {flags} --out page.html"));
    assert_eq!(desk.run("export x --run-id 4").stdout, desk.read("board.json"));
    for input in [flags.as_str(), "board.json"] {
        assert_eq!(results(&desk.json(&format!("run {input} --tables boards"))[0]), results(row));
    }
    assert!(desk.json("run board.json")[0]["min_needs"].is_null());
}

#[test]
fn files_of_unlike_cells_without_mycos_get_the_lanes() {
    let desk = Desk::new();
    desk.run(&format!("export {BOARD} {VARIED} --out varied.json"));
    desk.run("run varied.json --engine lanes").has_no_warning();
    desk.run(&format!("sweep {BOARD} --mycos 1 --count 1 --engine lanes --out x")).says("lanes cannot hold");
}

#[test]
fn values_that_make_no_board_are_refused_by_name() {
    for (flags, message) in [
        ("--mycos 60 --white-mycos 41%", "mycos 60 and white_mycos 41 are more than cells 100"),
        ("--needs 2 --min-needs 3", "min_needs 3 is above needs 2"),
        ("--product-skew 101", "product_skew: expected a whole number from 0 to 100"),
        ("--mycos 101%", "mycos: expected a share from 0% to 100%"),
        ("--mycos 0%..9%:0%", "must be above zero"),
        ("--rock-pattern wall", "did you mean \"walls\""),
        ("--rate-spread 2147483647", "give rates above the limit"),
        ("--levels data/levels --mycos 1", "mycos is for generated boards"),
        ("--keep resilience>5 --no-resilience", "keep takes resilience"),
        ("--keep cells.swaps>5", "cells.swaps is not a result of a whole run"),
    ] {
        Desk::new().exits(2, &format!("sweep {flags} --count 1 --out x")).says(message);
    }
}

#[test]
fn older_folders_extend_along_the_parameters_and_get_their_boards() {
    let desk = Desk::new();
    for folder in ["data/format-1-finished", "data/format-2-sampled"] {
        let stored = desk.rows(folder);
        let is_sample = folder.ends_with("sampled");
        let wider = if is_sample { "" } else { "--mycos 0,2 --min-needs 2,3 --products random,even" };
        desk.run(&format!("sweep {folder}/plan.json {wider} --tables boards --extend --out {folder}"))
            .says("Filling boards");
        desk.run(&format!("verify {folder}"));
        let rows = desk.rows(folder);
        assert_eq!(rows.len(), stored.len() * if is_sample { 1 } else { 8 });
        for (row, stored) in rows.iter().zip(&stored) {
            assert!(stored.as_object().unwrap().iter().all(|(column, value)| row[column] == *value));
            assert!(row["min_needs"] == row["needs"] && row["mycos"] == 0 && row["least_supply"].is_f64());
        }
    }
}

#[test]
fn boards_that_are_added_later_are_those_of_a_fresh_sweep() {
    let desk = Desk::new();
    desk.run(&format!("sweep {BOARD} --count 40 --mycos 0,1 --keep strained_cells<12 --out x"));
    let filled = "sweep x/plan.json --tables boards --extend --out x";
    desk.run(filled).says("Made 0 runs and filled");
    desk.run("sweep x/plan.json --out fresh");
    assert_eq!(desk.rows("x"), desk.rows("fresh"));
}

#[test]
fn effects_gives_the_commands_that_add_the_boards_and_settle_a_crossing() {
    let desk = Desk::new();
    desk.run("sweep --preset stocked --size 3 --ticks 16 --swap-rounds 1 --start-stock 0..14 --count 10 --tables ticks --out x");
    let asked = desk.run("effects x").prints("Why seeds differ:\nThe boards table would tell why");
    assert!(extension(&asked).contains("--tables boards,ticks"));
    desk.run(extension(&asked));
    desk.run("effects x").prints("product_evenness").prints("on seeds that were held out");

    let unsure = desk.run("effects x --crossing 50%").prints("Where stable passes 50%:").prints(" --count ");
    assert!(unsure.stdout.replace('\n', " ").contains("would settle that"), "{}", unsure.stdout);
    desk.run(extension(&unsure));
    let settled = &desk.json("effects x --crossing 0.5")[0]["crossings"];
    assert!(
        settled["settling_command"].is_null() && settled["parameters"][0]["crossings"][0]["rises"] == true,
        "{settled}"
    );
    desk.exits(2, "effects x --crossing 50").says("such as 50%");
    desk.run("effects x --of strained_cells --crossing 4.5").prints("it falls between");
}

#[test]
fn a_summary_says_how_far_low_strain_is_still_falling() {
    let desk = Desk::new();
    let sweep = "sweep --preset stocked --size 4 --count 60";
    let [before, after] = [40, 50].map(|ticks| {
        let passed = &desk.json(&format!("{sweep} --ticks {ticks} --out {ticks}"))[0]["passed"]["low_strain"];
        100.0 * passed.as_f64().unwrap() / 60.0
    });
    let sentence = format!("low_strain is still falling: from {before:.1}% at tick 40 to {after:.1}% at tick 50");
    desk.run(&format!("{sweep} --ticks 50 --keep stable --out kept")).prints(&sentence);
    assert!(!desk.run("sweep --preset dense --size 4 --count 60 --out lost").stdout.contains("falling"));
}

#[test]
fn effects_knows_what_a_formula_has_kept() {
    let desk = Desk::new();
    let sweep = format!("sweep {BOARD} --max-swap 2,8 --count 30");
    desk.run(&format!("{sweep} --out all"));
    desk.run(&format!("{sweep} --keep strained_cells<=8 --out some")).prints("ended early");
    desk.run("sweep some/plan.json --out some").says("already finished");
    desk.exits(2, &format!("{sweep} --keep strained_cells<=9 --extend --out some")).says("keeps other runs");
    for question in ["--of strained-cells<=8", "--of swaps --where strained_cells<=8"] {
        let [all, some] =
            ["all", "some"].map(|folder| desk.json(&format!("effects {folder} {question}"))[0]["parameters"].take());
        assert_eq!(all, some);
    }
    desk.exits(2, "effects some --of strained_cells<=9").says("only the runs that meet strained_cells<=8 were kept");
}

#[test]
fn a_search_meets_a_formula_or_says_which_part_fails() {
    let desk = Desk::new();
    let search = |goal: &str| {
        format!("search --preset stocked --size 5 --ticks 60 --evaluations 4000 --out x --overwrite --goal {goal}")
    };
    let find = &desk.json(&search("healthy,strained_cells<=3,needs_next_door>0.7"))[0];
    assert!(
        find["healthy"] == true
            && find["strained_cells"].as_u64() <= Some(3)
            && find["needs_next_door"].as_f64() > Some(0.7)
    );
    assert_eq!(desk.rows("x")[0]["needs_next_door"], find["needs_next_door"]);
    // No stable board has this, and at this rate none can be stable.
    let strained = &desk.json(&format!("{} --source-rate 1 --start-stock 0", search("strained_cells>20")))[0];
    assert!(strained["stable"] == false && strained["lifespan"].is_null());
    desk.exits(3, &search("reactions>1e6"))
        .says("No board where reactions>1e6 after")
        .says("fails reactions>1e6 (reactions is ");
}

#[test]
fn a_search_keeps_what_the_parameters_ask_for() {
    let desk = Desk::new();
    let flags = format!("{BOARD} {VARIED} --mycos 2");
    desk.run(&format!("export {flags} --out start.json"));
    desk.run(&format!("search {flags} --goal broad --maximize reactions --evaluations 3000 --out x"));
    let [start, best] = ["start.json", "x/best.json"].map(|file| cellsweep::Scenario::read(desk.path(file)).unwrap());
    let outline = |board: &cellsweep::Scenario| {
        let mut tiles: Vec<_> = board.cells().map(|cell| cell.tile).collect();
        let mut products: Vec<_> = board.cells().flat_map(|cell| cell.sources).map(|source| source.resource).collect();
        tiles.sort();
        products.sort();
        let cells: Vec<_> = board
            .cells()
            .map(|cell| (cell.kind, cell.slots.len(), cell.sources.first().map(|source| source.rate)))
            .collect();
        (board.rocks().to_vec(), tiles, products, cells)
    };
    assert_eq!(outline(&best), outline(&start));
    assert!(best.run(30).reactions > start.run(30).reactions);
}
