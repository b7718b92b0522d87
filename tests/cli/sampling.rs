//! `sweep --sample`.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::{Desk, files_in};

/// About 10²⁴ combinations.
const HUGE: &str = "sweep --size 3 --rocks 0 --cells 5 --ticks 5 --count 2 --source-rate 1..1e4 --max-swap 1..1e4 \
                    --need-desired 1..1e4 --need-reserve 1..1e4 --need-capacity 1..1e4 --glow-ttl 1..1e4";

/// Each row without its numbers, which depend on the steps in which a folder grew.
fn unnumbered(rows: Vec<Json>) -> BTreeSet<String> {
    rows.iter().map(|row| format!("{:?}", row.as_object().unwrap().iter().skip(2).collect::<Vec<_>>())).collect()
}

#[test]
fn a_sample_of_a_huge_grid_is_the_same_in_shards_from_a_plan_and_in_steps() {
    let desk = Desk::new();
    desk.exits(2, &format!("{HUGE} --out all")).says("add --sample");
    desk.run(&format!("{HUGE} --sample 50 --out whole")).says("50 combinations × 2 seeds").has_no_warning();
    let rows = desk.rows("whole");
    assert_eq!(unnumbered(rows.clone()).len(), 100);
    desk.run("verify whole");

    for shard in ["2/2", "1/2"] {
        desk.run(&format!("sweep whole/plan.json --threads 1 --shard {shard} --out shards"));
    }
    assert_eq!(desk.rows("shards"), rows);

    desk.write("plan.toml", "sample = 20\nseed = 2");
    desk.run(&format!("{HUGE} plan.toml --count 1 --out grown"));
    let first = desk.rows("grown");
    desk.exits(2, &format!("{HUGE} --sample 50 --out grown")).says("add --extend");
    desk.run(&format!("{HUGE} --sample 50 --extend --out grown")).says("Made 80 runs");
    assert_eq!(desk.rows("grown")[..20], first);
    assert_eq!(unnumbered(desk.rows("grown")), unnumbered(rows));

    let before = files_in(&desk.path("grown"));
    desk.exits(2, "sweep grown/plan.json --sample 49 --extend --out grown").says("lacks 1 of its 50");
    desk.exits(2, "sweep grown/plan.json --max-swap 1..2e4 --extend --out grown")
        .says("Other values give another sample");
    assert!(files_in(&desk.path("grown")) == before);
}

#[test]
fn a_sample_has_distinct_combinations_that_make_boards_and_can_grow_to_all() {
    let desk = Desk::new();
    // The two shares come to numbers that are in the list already.
    let grid = "sweep --size 2..4 --rocks 0 --cells 1..20,50%,51% --ticks 1 --count 1";
    desk.exits(2, &format!("{grid} --sample 25 --out out")).says("--skip-invalid");
    desk.run(&format!("{grid} --sample 25 --skip-invalid --out out")).has_no_warning();
    assert_eq!(unnumbered(desk.rows("out")).len(), 25);
    // 4 + 9 + 16 fit.
    desk.run("sweep out/plan.json --sample 40 --extend --out out").says("only 29 of the 40");
    assert_eq!(unnumbered(desk.rows("out")).len(), 29);

    let small = "sweep --ticks 1 --count 1 --need-overflow true,false --out small";
    desk.run(&format!("{small} --max-swap 1..5 --sample 4"));
    desk.run(&format!("{small} --max-swap 5,4,1..3 --sample 6 --extend")).says("Made 2 runs");
    desk.run(&format!("{small} --max-swap 1..5 --sample 1e9 --extend"))
        .says("only 10 combinations")
        .says("Made 4 runs");
    desk.exits(2, &format!("{HUGE} --sample 0 --out none")).says("sample: expected at least 1");
    desk.exits(2, &format!("{HUGE} --sample 1000001 --out none")).says("over the limit");
}

#[test]
fn every_level_gets_the_same_sample() {
    let desk = Desk::new();
    desk.run("sweep --levels data/levels --max-swap 1..2000 --source-rate 1..2000 --ticks 5 --sample 4 --out out")
        .prints("Wins by setting");
    let settings: Vec<_> =
        desk.rows("out").iter().map(|row| [row["max_swap"].clone(), row["source_rate"].clone()]).collect();
    assert!(settings.len() == 12 && settings.chunks(4).all(|of_a_level| of_a_level == &settings[..4]));
}
