//! `sweep --dry-run`. How near its time comes is a figure of `benches/figures.py`.

use super::{Desk, SMALL, files_in};

fn assert_size_is_near(desk: &Desk, sweep: &str) {
    let size = || {
        files_in(&desk.path(""))
            .iter()
            .filter(|(name, _)| name.starts_with("out"))
            .map(|(_, bytes)| bytes.len())
            .sum::<usize>()
    };
    let estimate = desk.json(&format!("{sweep} --dry-run --out out"))[0]["bytes"].as_f64().unwrap();
    let before = size();
    desk.run(&format!("{sweep} --out out"));
    let ratio = estimate / (size() - before) as f64;
    assert!((0.5..2.0).contains(&ratio), "{sweep}: {ratio}");
}

#[test]
fn it_counts_the_runs_and_writes_nothing() {
    let desk = Desk::new();
    let before = files_in(&desk.path(""));
    let sweep = format!("sweep {SMALL} --max-swap 1..1000 --source-rate 1..50 --sample 7 --dry-run");
    desk.run(&sweep).prints("7 of the 50,000").prints("420, with 60 seeds").prints("Time          about ");
    let shard = &desk.json(&format!("{sweep} --shard 1/2 --out new/folder"))[0];
    assert_eq!([&shard["combinations"], &shard["runs"], &shard["runs_to_make"]], [7, 210, 210]);
    assert!(shard["seconds"].as_f64() > Some(0.0) && shard["is_lower_bound"] == false);
    assert_eq!(desk.json("sweep --levels data/levels --ticks 5 --dry-run")[0]["runs"], 3);
    desk.run(&format!("{sweep} --overwrite --out data/format-1"));
    desk.exits(2, &format!("{sweep} --out data/format-1")).says("holds a different plan");
    desk.exits(2, "sweep --count 1 --cells 999 --dry-run").says("do not fit");
    desk.exits(2, "sweep --count 1").says("--out");
    assert!(files_in(&desk.path("")) == before && !desk.path("new").exists());
}

#[test]
fn in_a_folder_it_counts_only_what_is_left() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --keep has_swaps --out out"));
    let before = files_in(&desk.path("out"));
    let left = |flags: &str| {
        let estimate = desk.json(&format!("sweep out/plan.json {flags} --dry-run --out out")).remove(0);
        ["runs", "runs_to_make", "runs_to_fill"].map(|key| estimate[key].clone())
    };
    assert_eq!(left(""), [60, 0, 0]);
    assert_eq!(left("--count 100 --ticks 5,6 --tables cells --extend"), [200, 140, 60]);
    assert!(files_in(&desk.path("out")) == before && !desk.path("out/.work").exists());
}

#[test]
fn the_size_follows_the_tables_and_what_is_kept() {
    let sweep = "sweep --preset stocked --size 4 --ticks 20,40 --count 1000";
    assert_size_is_near(&Desk::new(), &format!("{sweep} --start-stock 0,10 --keep stable --tables cells,ticks"));
    let desk = Desk::new();
    assert_size_is_near(&desk, sweep);
    assert_size_is_near(&desk, &format!("{sweep} --tables measures,cells --extend"));
}
