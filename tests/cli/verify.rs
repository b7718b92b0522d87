//! `verify` on every kind of folder. Tests in the crate and in `tests/tools` plant wrong rows.

use serde_json::json;

use super::stored_folders::REDEFINED;

use crate::{Desk, SMALL};

#[test]
fn folders_of_every_command_and_release_are_sound() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --ticks 5,9 --tables measures --no-resilience --out shared"));
    desk.run(&format!("sweep {SMALL} --out extended"));
    desk.run(&format!("sweep {SMALL} --max-swap 1,8 --tables measures,ticks --extend --out extended"));
    desk.run(&format!("sweep {SMALL} --shard 2/3 --out shard"));
    desk.run("sweep --preset stocked --size 4 --ticks 40 --count 40 --keep healthy --tables cells --out kept");
    desk.run("run data/scenarios --ticks 30 --event-capacity 99 --tables measures,cells,ticks --out files");
    desk.run("run data/scenarios --ticks 30 --tables measures --no-resilience --out quick");
    desk.run("search --preset stocked --size 4 --ticks 40 --evaluations 300 --out found");
    let first_release =
        ["", "-finished", "-killed", "-run", "-search", "-shards"].map(|end| format!("data/format-1{end}"));
    let made = ["shared", "extended", "shard", "kept", "files", "quick", "found"];
    for folder in made.into_iter().chain(first_release.iter().map(String::as_str)) {
        let rows = &desk.json(&format!("status {folder}"))[0]["kept"];
        assert_ne!(rows, 0, "{folder}");
        let expected =
            json!({ "sound": true, "rows": rows, "checked": rows, "differing": 0, "differences": [], "damaged": [] });
        let mut found = desk.json(&format!("verify {folder} --sample 1e6")).remove(0);
        let is_older = folder.starts_with("data") && desk.path(folder).join("measures").exists();
        let outdated = found.as_object_mut().unwrap().shift_remove("outdated_columns");
        assert_eq!((found, outdated), (expected, is_older.then(|| json!(REDEFINED))), "{folder}");
    }
    desk.run("verify shared").prints("Made 100 of 120 runs again on the reference engine: no row differs.");
    desk.run("verify data/format-1").prints("Not compared, as the folder's measures are older: settlement_index");
    desk.exits(2, "verify shared --sample 0").says("--sample");
    desk.exits(2, "verify data").says("not a cellsweep folder");
}

#[test]
fn a_damaged_file_fails_and_the_other_rows_are_still_checked() {
    let desk = Desk::new();
    for shard in &["1/2", "2/2"] {
        desk.run(&format!("sweep {SMALL} --shard {shard} --out swept"));
    }
    desk.write("swept/runs/part-000000000000.parquet", "PAR1");
    desk.exits(1, "verify swept").prints("part-000000000000.parquet").prints("Made 30 of 30 runs");

    desk.run("run data/scenarios/market.json data/scenarios/village.json --ticks 9 --out files");
    let copy = desk.path("files/scenarios").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::write(copy, "{}").unwrap();
    desk.exits(1, "verify files").prints("has been changed since it was run").prints("Made 1 of 2 runs");
}
