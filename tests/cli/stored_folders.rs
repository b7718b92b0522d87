//! Folders of format 2, as the release that introduced it wrote them, open, resume and extend.

use super::{Desk, files_in, results};

/// Each sweep with its runs, and flags that widen it.
const SWEEPS: [(&str, u64, &str); 4] = [
    ("extended", 42, "--max-swap 1..16 --count 4 --tables measures,cells"),
    ("sampled", 32, "--sample 24 --count 3"),
    ("levels", 6, "--source-rate 2,8,32 --count 4 --levels data/levels/plain-20.json"),
    ("unfinished", 40, "--start-stock 0..22:2 --tables ticks,measures"),
];

/// The columns that are new or differ since the first version of the measures.
pub const REDEFINED: [&str; 8] = [
    "settlement_index",
    "breadth_index",
    "sustained_index",
    "repair_index",
    "calm_index",
    "hoarding",
    "extended_score",
    "quality_index",
];

/// Whether one of the rows has all the values of a stored one, but for the measures that are made again.
pub fn is_among(rows: &[serde_json::Value], stored: &serde_json::Value) -> bool {
    let kept = stored.as_object().unwrap().iter().filter(|(column, _)| !REDEFINED.contains(&column.as_str()));
    rows.iter().any(|row| kept.clone().all(|(column, value)| row[column] == *value))
}

/// Without the numbers that depend on the steps in which a folder has grown, and the Flow, which the old rows lack.
fn sorted_rows(desk: &Desk, folder: &str) -> Vec<String> {
    let mut rows = desk.rows(folder);
    for row in rows.iter_mut().filter_map(|row| row.as_object_mut()) {
        row.retain(|column, _| !["run_id", "combination", "best_flow"].contains(&column.as_str()));
    }
    let mut rows: Vec<_> = rows.iter().map(ToString::to_string).collect();
    rows.sort();
    rows
}

#[test]
fn every_stored_folder_opens_and_has_the_rows_of_its_runs() {
    let desk = Desk::new();
    for name in SWEEPS.map(|(name, ..)| name).into_iter().chain(["run", "search"]) {
        let folder = format!("data/format-2-{name}");
        let before = files_in(&desk.path(&folder));
        let status = &desk.json(&format!("status {folder}"))[0];
        assert!(status["format_version"] == 2 && status["finished"] == (name != "unfinished"), "{status}");
        let verified = &desk.json(&format!("verify {folder}"))[0];
        assert!(verified["checked"] == status["kept"] && status["kept"].as_u64() > Some(0), "{verified}");
        desk.run(&format!("report {folder} --out {name}.html"));
        let row = &desk.json(&format!("top {folder} --count 1 --export {name}"))[0];
        let again = &mut desk.json(&format!("run {name}"))[0];
        assert!(again["best_flow"].take().is_u64() || row["won_tick"].is_null(), "{name}");
        assert_eq!(results(again), results(row)[..results(again).len()], "{name}");
        assert!(files_in(&desk.path(&folder)) == before, "{name}");
    }
}

#[test]
fn every_stored_sweep_resumes_and_extends_to_the_rows_of_a_fresh_one() {
    let desk = Desk::new();
    for (name, runs, wider) in SWEEPS {
        let folder = format!("data/format-2-{name}");
        let plan = desk.read(&format!("{folder}/plan.json"));
        let stored = desk.rows(&folder);
        let resumed = desk.run(&format!("sweep {folder}/plan.json --out {folder}"));
        resumed.says(if name == "unfinished" { "Made 20 runs" } else { "already finished" });
        assert_eq!(desk.json(&format!("status {folder}"))[0]["done"], runs);
        assert_eq!(desk.read(&format!("{folder}/plan.json")), plan);

        desk.run(&format!("sweep {folder}/plan.json {wider} --extend --out {folder}"));
        desk.run(&format!("sweep {folder}/plan.json --out fresh-{name}"));
        assert_eq!(sorted_rows(&desk, &folder), sorted_rows(&desk, &format!("fresh-{name}")), "{name}");
        let grown = desk.rows(&folder);
        assert!(grown.len() > stored.len(), "{name}");
        assert!(stored.iter().all(|row| is_among(&grown, row)), "{name}");
        desk.run(&format!("verify {folder}"));
    }
}

#[test]
fn the_command_that_began_a_stored_folder_still_resumes_it() {
    let desk = Desk::new();
    let board = "--preset stocked --size 3 --ticks 10";
    let levels = "--levels data/scenarios/village-solution.json data/scenarios/market.json --source-rate 2,8";
    for (name, flags) in [
        ("unfinished", format!("{board} --start-stock 0..18:2 --count 4 --keep low_strain --tables ticks")),
        ("levels", format!("{levels} --layout nudged --skip-invalid --count 3")),
    ] {
        let folder = format!("data/format-2-{name}");
        desk.run(&format!("sweep {flags} --out {folder}"));
        assert_eq!(desk.json(&format!("status {folder}"))[0]["finished"], true);
        desk.run(&format!("sweep {folder}/plan.json --out {folder} --overwrite")).says("Made ");
    }
}

#[test]
fn the_stored_folders_of_run_and_search_can_be_made_again() {
    let desk = Desk::new();
    desk.run("run data/scenarios --out data/format-2-run --overwrite");
    desk.run("search --preset stocked --size 4 --ticks 30 --evaluations 2000 --out data/format-2-search --overwrite");
    assert_eq!([desk.rows("data/format-2-run").len(), desk.rows("data/format-2-search").len()], [4, 1]);
}

#[test]
fn older_measures_are_said_to_be_so_until_the_command_that_is_given_makes_them_again() {
    let desk = Desk::new();
    let folder = "data/format-2-extended";
    let remedy = format!("sweep {} --out {folder} --extend", std::path::Path::new(folder).join("plan.json").display());
    desk.run(&format!("status {folder}")).prints("version 1, which is outdated").prints(&remedy);
    for command in ["top", "effects", "views", "verify", "report --out page.html"] {
        desk.run(&format!("{command} {folder}")).says("has measures of version 1").says(&remedy);
    }
    assert!(desk.read("page.html").contains("has measures of version 1"));
    desk.exits(2, &format!("top {folder} --by quality_index")).says("no quality_index");
    desk.run("top data/format-2-search").says("make the folder again, with --overwrite");
    desk.run(&format!("{remedy} --dry-run")).prints("42 to replay for new measures");

    desk.run(&remedy).says("Made the measures of 42 runs again").prints("quality_index is 0.");
    let status = &desk.json(&format!("status {folder}"))[0];
    assert!(status["measures_version"] == 2 && status["format_version"] == 3 && status["finished"] == true);
    assert_eq!(desk.run(&format!("top {folder}")).prints("quality_index").stderr, "");
    desk.run(&format!("sweep {folder}/plan.json --out fresh"));
    assert_eq!(sorted_rows(&desk, folder), sorted_rows(&desk, "fresh"));
}
