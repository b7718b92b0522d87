//! `score check`.

use serde_json::Value as Json;

use super::Desk;

/// Whether it passes the check of the boards, the search and the check of growth.
fn verdicts(check: &Json) -> [bool; 3] {
    ["passed_boards", "passed_search", "passed_growth"].map(|key| check[key] == true)
}

fn failing(desk: &Desk, arguments: &str) -> Json {
    desk.exits(3, &format!("score check {arguments} --json")).lines().remove(0)
}

#[test]
fn quality_index_passes_and_a_folder_shows_which_terms_say_the_same() {
    let desk = Desk::new();
    desk.run("sweep --preset stocked --size 4 --ticks 40 --start-stock 0,10 --count 50 --tables measures --out x");
    let terms =
        "good = 'quality_index'\nbad = '-good^3'\ncapped = 'min(swaps, 1)'\nsome = '1/(start_stock > 0) * good'";
    desk.write("s.toml", format!("[score]\n{terms}\nfinal = 'good'"));
    let check = &desk.json("score check s.toml x --out none.json")[0];
    assert!(check["passed"] == true && !desk.path("none.json").exists());
    assert!(check["searches"].as_array().unwrap().iter().all(|search| search["working_cells"].as_u64() > Some(30)));

    let mut values: Vec<_> = desk.rows("x").iter().map(|row| row["quality_index"].as_f64().unwrap()).collect();
    values.sort_by(f64::total_cmp);
    let [good, _, capped, some, _] = &check["statistics"]["terms"].as_array().unwrap()[..] else { panic!("{check}") };
    assert!(good["lowest"] == values[0] && good["highest"] == values[99]);
    assert!((good["quartiles"][1].as_f64().unwrap() - (values[49] + values[50]) / 2.0).abs() < 1e-12);
    assert_eq!(good["at_lowest"], values.iter().filter(|&&value| value == values[0]).count());
    assert!(capped["at_highest"] == 100 && some["nulls"] == 50);
    let correlations = &check["statistics"]["correlations"][0];
    assert!(
        correlations[1].as_f64() < Some(-0.999_999)
            && correlations[2].is_null()
            && correlations[3].as_f64() > Some(0.999_999)
    );
}

#[test]
fn only_the_search_finds_a_hole_that_no_built_in_board_has_and_its_exploit_is_saved() {
    let desk = Desk::new();
    desk.write("s.toml", "[score]\nfinal = 'quality_index + 5 * chain_index * (1 - breadth_index)'");
    let check = failing(&desk, "s.toml --out exploit.json");
    assert_eq!(verdicts(&check), [true, false, true]);
    let run = &desk.json(check["command"].as_str().unwrap().strip_prefix("cellsweep ").unwrap())[0];
    let is_that_run = |search: &Json| search["is_exploit"] == true && search["value"] == run["final"];
    assert!(check["searches"].as_array().unwrap().iter().any(is_that_run) && run["breadth_index"].as_f64() < Some(0.5));

    desk.write("mine.json", "mine");
    desk.exits(2, "score check s.toml --out mine.json").says("--overwrite");
    desk.exits(2, "score check s.toml --out s.toml --overwrite").says("input");
}

#[test]
fn the_games_score_fails_all_three_checks() {
    let check = Desk::new().exits(3, "score check total_score").prints("total_score fails all three checks");
    check
        .prints("separate pairs")
        .prints("Divide what it counts by cells and by ticks")
        .prints("The exploit, from the search");
}

#[test]
fn what_cannot_be_checked_is_refused() {
    let desk = Desk::new();
    desk.exits(2, "score check best_flow").says("no win condition");
    desk.exits(2, "score check calm_idx").says("did you mean \"calm_index\"");
    desk.exits(2, "score check max_swap").says("not a result of a whole run");
    desk.exits(2, "score check calm_index data/format-2-levels").says("measures table");
}

#[test]
#[ignore = "slow"]
fn slow_each_quality_alone_fails_but_breadth_and_on_any_number_of_threads() {
    let desk = Desk::new();
    for score in ["settlement", "sustained", "repair", "calm", "limits", "chain"] {
        assert_eq!(verdicts(&failing(&desk, &format!("{score}_index"))), [false, false, true], "{score}");
    }
    assert_eq!(verdicts(&failing(&desk, "extended_score")), [false; 3]);
    assert_eq!(verdicts(&failing(&desk, "quality_index+repairs/100")), [true, true, false]);
    assert_eq!(desk.json("score check breadth_index --threads 1"), desk.json("score check breadth_index --threads 3"));
    // Under some settings the search finds no healthy board, and so nothing that scores.
    desk.run("score check healthy*quality_index");
}
