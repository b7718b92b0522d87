//! The measures without `resilience`, and combinations that share a run.

use serde_json::Value as Json;

use crate::{Desk, SMALL};

fn without_resilience(mut rows: Vec<Json>) -> Vec<Json> {
    for row in &mut rows {
        assert!(row["resilience"].take().is_i64() && row["extended_score"].take().is_i64());
    }
    rows
}

#[test]
fn leaving_out_resilience_changes_only_its_two_columns() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --tables measures --out full"));
    desk.run(&format!("sweep {SMALL} --tables measures --no-resilience --out flag")).has_no_warning();
    desk.write("plan.toml", "resilience = false\ntables = ['measures']");
    desk.run(&format!("sweep plan.toml {SMALL} --out key"));
    let expected = without_resilience(desk.rows("full"));
    assert_eq!(desk.rows("flag"), expected);
    assert_eq!(desk.rows("key"), expected);

    let run = "run data/scenarios --ticks 20 --tables measures";
    assert_eq!(desk.json(&format!("{run} --no-resilience")), without_resilience(desk.json(run)));
}

#[test]
fn a_folder_without_resilience_resumes_ranks_and_reports() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --tables measures --no-resilience --shard 1/2 --out out"));
    desk.run("sweep out/plan.json --out out");
    assert!(desk.rows("out").iter().map(|row| row["resilience"].is_null()).eq([true; 60]));
    assert_eq!(desk.json("top out --by calm_index").len(), 10);
    desk.run("report out --out out.html");
    assert!(!desk.read("out.html").contains("NaN"));
    desk.exits(2, &format!("sweep {SMALL} --tables measures --extend --out out")).says("resilience");
}

#[test]
fn a_setting_that_changes_nothing_is_warned_of_and_still_gets_its_rows() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --flow-window 5,9 --out idle"))
        .says("flow_window: generated boards have no win check");
    let rows = desk.rows("idle");
    let (short, long) = rows.split_at(60);
    assert!(short.iter().map(crate::results).eq(long.iter().map(crate::results)));
    assert_eq!([&short[0]["flow_window"], &long[0]["flow_window"]], [5, 9]);
    desk.run("sweep --size 3 --rocks 0 --cells 5 --count 4 --ticks 5,9 --glow-ttl 1,2 --out read").has_no_warning();
}
