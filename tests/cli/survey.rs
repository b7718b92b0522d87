//! No row is doubled or wrong in silence.

use serde_json::json;

use super::{Desk, SMALL, files_in};

#[test]
fn a_shard_takes_out_a_damaged_part_that_starts_before_its_runs() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --out x"));
    let census = "x/census/part-000000000000.parquet";
    desk.write(census, &std::fs::read(desk.path(census)).unwrap()[..100]);
    desk.run(&format!("sweep {SMALL} --out x --shard 2/2")).says("is damaged");
    assert_eq!(
        files_in(&desk.path("x/runs")).into_keys().collect::<Vec<_>>(),
        [std::path::Path::new("part-000000000030.parquet")]
    );
    assert_eq!(desk.json("status x")[0]["missing_runs"], json!([{ "first": 0, "last": 29 }]));
}

#[test]
fn a_shard_of_a_finished_folder_sums_up_the_runs_that_it_names() {
    let desk = Desk::new();
    let sweep = "sweep --preset stocked --size 4 --ticks 40 --max-swap 2,4,8 --count 20";
    desk.run(&format!("{sweep} --out whole"));
    for shard in ["1/2", "2/2", "1/99"] {
        let [mut alone, again] =
            ["apart", "whole"].map(|out| desk.json(&format!("{sweep} --shard {shard} --out {out}")).remove(0));
        alone["out"] = "whole".into();
        alone["already_finished"] = true.into();
        assert_eq!(alone, again);
    }
    desk.run(&format!("{sweep} --shard 1/2 --out whole")).prints("Runs 0 to 29: ").prints(" of 30 runs");
    // Without a row for every run, a merged part can only be counted as a whole.
    let whole = desk.run(&format!("{sweep} --keep stable --out kept")).stdout;
    let shard = desk.run(&format!("{sweep} --keep stable --shard 1/2 --out kept")).stdout;
    assert_eq!(shard.lines().next(), whole.lines().next());
}

#[test]
fn strays_are_named_and_left_out_and_alone() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --out x"));
    desk.write("x/runs/.DS_Store", "");
    let strays = [
        "x/cells/part-000000000000.parquet",
        "x/runs/._part-000000000000.parquet",
        "x/runs/part-000000000000 (1).parquet",
        "x/runs/part-000000000060.parquet",
    ];
    for stray in &strays {
        desk.copy("x/runs/part-000000000000.parquet", stray);
    }
    assert_eq!(desk.json("status x")[0]["stray"].to_string().replace("\\\\", "/"), json!(strays).to_string());
    desk.run("status x").prints("part-000000000000 (1).parquet is no part of these results");
    for command in ["top x", "views x", "report x --out page.html", "sweep x/plan.json --out x"] {
        desk.run(command).says("warning: stray among the tables");
    }
    assert!(desk.rows("x").len() == 60 && strays.iter().all(|stray| desk.path(stray).exists()));
}

/// The folders of the first release have no checksums for their scenarios.
#[test]
fn a_missing_or_changed_scenario_is_named_and_never_exported() {
    let desk = Desk::new();
    desk.run("run data/scenarios/market.json data/scenarios/rivals.json --ticks 20 --out ran");
    for folder in ["ran", "data/format-1-run"] {
        assert_eq!(desk.json(&format!("status {folder}"))[0]["finished"], true);
        desk.run(&format!("top {folder} --export {folder}-before"));
        std::fs::remove_file(desk.path(format!("{folder}/scenarios/run-001.json"))).unwrap();
        let changed = format!("{folder}/scenarios/run-000.json");
        desk.write(&changed, desk.read(&changed).replace("\"quantityPerTick\":2", "\"quantityPerTick\":50"));
        desk.run(&format!("status {folder}"))
            .prints("Damaged")
            .prints("run-001.json is missing")
            .prints("run-000.json has been changed");
        desk.exits(2, &format!("top {folder} --where run_id=0 --export after")).says("has been changed");
        desk.exits(2, &format!("export {folder} --run-id 0")).says("has been changed");
        desk.run(&format!("report {folder} --out page.html"));
        assert!(desk.read("page.html").contains("has been changed") && !desk.read("page.html").contains("--ticks"));
        desk.exits(2, &format!("run data/scenarios --out {folder} --overwrite")).says("is not cellsweep's");
        assert!(desk.rows(folder).len() == 2 && !desk.path("after").exists());
    }
}

#[test]
fn overwriting_a_folder_of_the_first_release_removes_just_what_its_seals_vouch_for() {
    let desk = Desk::new();
    for folder in ["data/format-1", "data/format-1-run", "data/format-1-search"] {
        let mut unsealed = files_in(&desk.path(folder));
        unsealed.retain(|name, _| name.extension().unwrap() == "json");
        desk.run(&format!("sweep {SMALL} --out {folder} --overwrite")).says("plan.json.kept");
        let after = files_in(&desk.path(folder));
        assert!(unsealed.values().all(|content| after.values().any(|kept| kept == content)), "{folder}");
        assert_eq!(after.len(), 3 + unsealed.len(), "{folder}");
    }
}

#[test]
fn the_work_that_a_killed_first_release_left_is_finished_or_cleared_away() {
    let desk = Desk::new();
    desk.run("sweep data/format-1/plan.json --shard 2/2 --out second");
    for (name, bytes) in files_in(&desk.path("second")).iter().filter(|(name, _)| !name.ends_with("plan.json")) {
        desk.write(desk.path("data/format-1/.work/ready-6-12").join(name.parent().unwrap()), bytes);
    }
    for (name, bytes) in [("lock", ""), ("claim-6-12", ""), ("stage-000000000006/runs", "PAR1 and a bit")] {
        desk.write(format!("data/format-1/.work/{name}"), bytes);
    }
    desk.run("sweep data/format-1/plan.json --out data/format-1").says("Made 0 runs");
    assert!(desk.rows("data/format-1").len() == 12 && !desk.path("data/format-1/.work").exists());
}
