//! `score fit`.

use serde_json::Value as Json;

use super::Desk;

const SWEEP: &str =
    "sweep --preset stocked --size 4 --ticks 50 --source-rate 2,4 --max-swap 1,8 --start-stock 0,10 --needs 2,3";
const TERMS: &str = "settlement_index,breadth_index,sustained_index,repair_index,calm_index,limits_index,chain_index";
const PLANTED: &str = "3*settlement_index+breadth_index+2*sustained_index+0.5*calm_index+4*chain_index";

/// The `run_id`s that `top` lists.
fn ranked(desk: &Desk, flags: &str) -> Vec<u64> {
    desk.json(&format!("top x {flags} --count 1000")).iter().map(|row| row["run_id"].as_u64().unwrap()).collect()
}

fn lines(run_ids: &[u64]) -> String {
    run_ids.iter().map(|run_id| format!("{run_id}\n")).collect()
}

fn desk_with_a_ranking() -> (Desk, Vec<u64>) {
    let desk = Desk::new();
    desk.run(&format!("{SWEEP} --count 20 --tables measures --no-resilience --out x"));
    let ranking = ranked(&desk, &format!("--by {PLANTED} --where seed<=4,run_id>=20"));
    assert_eq!(ranking.len(), 60);
    desk.write("r.txt", lines(&ranking));
    (desk, ranking)
}

/// The share of the pairs of other seeds that `fitted.toml` puts in the order of the planted weights.
fn share_in_order(desk: &Desk) -> f64 {
    let rows = desk.json(&format!("top x --score fitted.toml --by {PLANTED} --where seed>4 --count 1000"));
    let pairs = rows.iter().enumerate().flat_map(|(at, a)| rows[at + 1..].iter().map(move |b| (a, b)));
    let in_order: Vec<_> = pairs
        .filter(|(a, b)| a[PLANTED] != b[PLANTED])
        .map(|(a, b)| a["final"].as_f64() > b["final"].as_f64())
        .collect();
    in_order.iter().filter(|&&is_in_order| is_in_order).count() as f64 / in_order.len() as f64
}

fn fit(desk: &Desk, flags: &str) -> Json {
    desk.json(&format!("score fit r.txt --out fitted.toml --overwrite {flags}")).remove(0)
}

#[test]
fn planted_weights_are_found_again_also_with_a_tenth_of_the_boards_misplaced() {
    let (desk, mut ranking) = desk_with_a_ranking();
    let clean = fit(&desk, &format!("--from x --terms {TERMS}"));
    assert!(share_in_order(&desk) >= 0.95 && clean["held_out_agreement"].as_f64() > Some(0.95));
    assert!(clean["has_too_few_boards"] == false && clean["pairs"] == 60 * 59 / 2);
    assert!(clean["weights"].as_array().unwrap().iter().all(|term| term["weight"].as_f64() >= Some(0.0)));

    let worst = ranking[59];
    for (from, to) in [(59, 0), (3, 50), (20, 45), (40, 9), (52, 25), (12, 33)] {
        let board = ranking.remove(from);
        ranking.insert(to, board);
    }
    desk.write("r.txt", lines(&ranking));
    let noisy = fit(&desk, &format!("--from x --terms {TERMS}"));
    assert!(share_in_order(&desk) >= 0.85 && noisy["held_out_agreement"].as_f64() < Some(0.9));
    assert_eq!(noisy["unexplained_pairs"][0]["better"], format!("run {worst}"));
    assert!(noisy["notes"].to_string().contains(&format!("far from where you do: run {worst},")));
}

#[test]
fn an_order_that_the_terms_do_not_measure_shows_on_boards_that_are_held_out() {
    let (desk, mut ranking) = desk_with_a_ranking();
    ranking.sort_by_key(|run_id| run_id * 7_919 % 101);
    desk.write("r.txt", lines(&ranking));
    let fit = fit(&desk, &format!("--from x --terms {TERMS},-calm_index,-breadth_index"));
    assert!(
        fit["held_out_agreement"].as_f64() < fit["agreement"].as_f64()
            && fit["notes"].to_string().contains("That is poor")
    );
}

#[test]
fn several_rankings_of_files_are_not_compared_with_each_other() {
    let desk = Desk::new();
    for stock in [0, 2, 5, 10] {
        desk.write(
            format!("boards/at {stock}.json"),
            desk.run(&format!("export --preset stocked --size 4 --ticks 20 --start-stock {stock}")).stdout,
        );
    }
    let ranking =
        "\u{FEFF}# Mine\r\nat 2.json\r\n\"at 0.json\" \r\n \r\n\r\nboards/at 10.json\r\nat 5.json\r\nat 2.json";
    desk.write("boards/r.txt", ranking);
    let fit = &desk.json("score fit boards/r.txt --terms strain_penalty,min(reactions,1e9) --terms cells")[0];
    assert!(
        fit["boards"] == 4
            && fit["pairs"] == 4
            && fit["agreement"] == 1.0
            && fit["formula"] == "1*(min(reactions,1e9))"
    );
    for note in ["too few boards for 3 terms", "give -strain_penalty as the term", "cells is the same on all boards"] {
        assert!(fit["notes"].to_string().contains(note), "{fit}");
    }
    desk.exits(2, "score fit boards/r.txt --terms strain_penalty").says("no term is higher on the better boards");
    desk.exits(2, "score fit boards/r.txt --terms won_tick").says("line 2: won_tick is null for at 2.json");
    desk.run("score fit boards/r.txt --terms -strain_penalty --out s.toml").prints("cellsweep score check s.toml");
    desk.exits(2, "score fit boards/r.txt --terms reactions --out s.toml").says("--overwrite");
    desk.exits(2, "score fit boards/r.txt --terms reactions --out boards/r.txt --overwrite").says("input");
}

#[test]
fn a_mistake_in_the_ranking_is_named() {
    let desk = Desk::new();
    for (ranking, from, message) in [
        ("1\n2", "", "line 1: 1 is no file"),
        ("data/finds/dense.json\nlost.json", "", "line 2: lost.json"),
        ("1\n\n2", "--from data/format-1", "too few boards"),
        ("", "", "too few boards"),
        ("run_id\n1\n2\n1", "--from data/format-1", "line 4: run 1 is in this ranking twice"),
        ("1\n99", "--from data/format-1", "line 2: data/format-1 has no run 99"),
        ("1\nbest.json", "--from data/format-1", "line 2: expected a whole number"),
        (&"1\n".repeat(10_001), "--from data/format-1", "limit of 10,000 boards"),
    ] {
        desk.write("r.txt", ranking);
        desk.exits(2, &format!("score fit r.txt --terms reactions {from}")).says(message);
    }
}
