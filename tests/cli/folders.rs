use super::{Desk, SMALL, files_in};

const SWEEP: &str = "sweep --preset stocked --size 4 --ticks 40 --max-swap 2,8 --count 50";

#[test]
fn a_sweep_ends_with_a_summary_and_then_has_nothing_to_do() {
    let desk = Desk::new();
    desk.run(&format!("{SWEEP} --out out"))
        .prints("of 100 runs are stable")
        .prints("low_strain")
        .prints("Best combinations")
        .prints("FROM read_parquet('out/runs/part-");
    let files = files_in(&desk.path("out"));
    assert_eq!(
        files.keys().map(|name| name.to_str().unwrap().replace('\\', "/")).collect::<Vec<_>>(),
        ["census/part-000000000000.parquet", "plan.json", "runs/part-000000000000.parquet"]
    );
    desk.run("sweep out/plan.json --out out").says("already finished");
    assert!(files_in(&desk.path("out")) == files);
}

#[test]
fn with_nothing_stable_it_says_what_to_try() {
    let desk = Desk::new();
    desk.run("sweep --preset dense --ticks 20 --count 10 --keep stable --out out")
        .prints("low_strain is most to blame")
        .prints("start_stock is 0");
    let mixed = desk.run("sweep --preset dense --ticks 20 --count 1 --source-rate 2,4 --out mixed");
    assert!(mixed.stdout.contains("start_stock is 0") && !mixed.stdout.contains("source_rate is not"));
    desk.run("top out").says("No row matches");
    desk.run("report out --out page.html");
}

/// Single changes, such as only more stock, once stood here and gave no stable board.
#[test]
fn every_tip_gives_the_stable_boards_that_it_promises() {
    let desk = Desk::new();
    let advice = ["sparse", "dense"].map(|preset| {
        desk.run(&format!("sweep --preset {preset} --ticks 20 --count 1 --out {preset}"))
            .prints("about 2 in 3 are stable")
            .prints("nearly all are stable")
            .stdout
    });
    let [sparse, dense] = advice
        .each_ref()
        .map(|advice| -> Vec<_> { advice.lines().filter_map(|line| line.strip_prefix("    cellsweep ")).collect() });
    assert!(sparse.len() == 3 && dense.len() == 3 && sparse[..2] == dense[..2]);
    for (sweep, expected) in sparse.iter().zip([180..=220, 290..=300]) {
        let summary = &desk.json(sweep)[0];
        assert!(summary["evaluated"] == 300 && expected.contains(&summary["stable"].as_u64().unwrap()), "{summary}");
    }
    for search in [sparse[2], dense[2]] {
        assert_eq!(desk.json(&format!("{search} --overwrite"))[0]["stable"], true);
    }
}

#[test]
fn a_flag_beats_the_plan_which_beats_the_preset() {
    let desk = Desk::new();
    desk.run("sweep data/plan.toml --count 1 --max-swap 3 --start-stock 7 --out out");
    let row = &desk.rows("out")[0];
    assert_eq!(["max_swap", "ticks", "resources", "needs"].map(|column| row[column].as_i64().unwrap()), [3, 200, 4, 3]);
}

#[test]
fn bad_arguments_are_refused_before_any_work() {
    let desk = Desk::new();
    desk.exits(2, "sweep --size 5,16 --count 1 --out out").says("--skip-invalid");
    desk.exits(2, "sweep --count 1 --shard 0/3 --out out").says("I from 1 to N");
    desk.exits(2, "sweep --count 99999999999999999999 --out out").says("count");
    desk.exits(2, "sweep --count 1 --threads 0 --out out").says("--threads");
    assert!(!desk.path("out").exists());
    desk.run("sweep --size 5,16 --count 1 --ticks 5 --skip-invalid --out out").says("Skipping 1 combination");
}

#[test]
fn another_plan_or_a_newer_format_is_refused_with_nothing_touched() {
    let desk = Desk::new();
    desk.run(&format!("{SWEEP} --out out"));
    let files = files_in(&desk.path("out"));
    desk.exits(2, &format!("{SWEEP} --ticks 41 --out out")).says("ticks: 40 in the folder, 41 now");
    assert!(files_in(&desk.path("out")) == files);
    desk.write("out/plan.json", desk.read("out/plan.json").replace("\"format_version\": 2", "\"format_version\": 99"));
    for command in [&format!("{SWEEP} --out out"), "status out", "top out"] {
        desk.exits(2, command).says("format version is 99, newer");
    }
}

#[test]
fn overwrite_removes_only_what_cellsweep_wrote() {
    let desk = Desk::new();
    desk.write("out/notes.txt", "mine");
    desk.run(&format!("{SWEEP} --tables cells --out out"));
    desk.write("out/runs/mine.txt", "mine too");
    desk.run(&format!("{SWEEP} --count 2 --out out --overwrite"));
    assert_eq!((desk.read("out/notes.txt"), desk.read("out/runs/mine.txt")), ("mine".into(), "mine too".into()));
    assert_eq!((desk.rows("out").len(), desk.path("out/cells").exists()), (4, false));
    desk.write("theirs/plan.json", "{}");
    desk.exits(2, &format!("{SWEEP} --out theirs --overwrite")).says("is not cellsweep's");
}

#[test]
fn shards_give_the_unsharded_rows_in_one_folder_or_copied_together() {
    let desk = Desk::new();
    desk.run(&format!("{SWEEP} --out whole"));
    let shards =
        [1, 2, 3].map(|shard| desk.command(&format!("{SWEEP} --shard {shard}/3 --out shared")).spawn().unwrap());
    for shard in shards {
        super::Output::expecting(0, shard.wait_with_output().unwrap());
    }
    for shard in [1, 3, 2] {
        if shard == 2 {
            desk.run("status copied").prints("Unfinished").prints("33 runs: run_id 33 to 65");
        }
        desk.run(&format!("{SWEEP} --shard {shard}/3 --out apart{shard}"));
        for (name, bytes) in &files_in(&desk.path(format!("apart{shard}"))) {
            desk.write(desk.path("copied").join(name), bytes);
        }
    }
    assert!(desk.rows("shared") == desk.rows("whole") && desk.rows("copied") == desk.rows("whole"));
    assert_eq!(desk.json("status copied")[0]["finished"], true);
}

#[test]
fn a_very_large_table_is_announced() {
    let desk = Desk::new();
    let mut child = desk.command("sweep --count 1000000 --tables ticks --out out").spawn().unwrap();
    let lines = std::io::BufRead::lines(std::io::BufReader::new(child.stderr.take().unwrap()));
    let warning = lines.map(Result::unwrap).nth(1).unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(warning.contains("the ticks table will be very large: 500,000,000 rows"), "{warning}");
}

#[cfg(unix)]
mod unix {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use super::SWEEP;
    use crate::{Desk, Output};

    #[test]
    fn a_signal_saves_what_is_finished() {
        let desk = Desk::new();
        let mut saved = 0;
        for (signal, number) in [("INT", 2), ("TERM", 15)] {
            let mut child =
                desk.command(&format!("{SWEEP} --count 100000000 --checkpoint 0.05 --out out")).spawn().unwrap();
            let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
            assert!(lines.any(|line| line.starts_with("Sweeping")));
            while desk.json("status out")[0]["done"] == saved {}
            Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
            let last = lines.last().unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(number));
            saved = desk.json("status out")[0]["done"].as_u64().unwrap();
            assert!(
                last.replace(',', "").starts_with(&format!("Interrupted. {saved} of"))
                    && last.contains("run the same command again"),
                "{last}"
            );
        }
    }

    #[test]
    fn a_write_that_fails_exits_1_and_the_folder_resumes() {
        let desk = Desk::new();
        let limited = format!("ulimit -f 60; exec \"$0\" {SWEEP} --tables ticks,cells --count 400 --out out");
        let output = Command::new("sh")
            .args(["-c", &limited, env!("CARGO_BIN_EXE_cellsweep")])
            .current_dir(desk.path(""))
            .output()
            .unwrap();
        Output::expecting(1, output).says("cannot write").says("To resume");
        desk.run("sweep out/plan.json --out out");
        assert_eq!(desk.rows("out").len(), 800);
        desk.exits(1, &format!("{SWEEP} --out out/plan.json/below")).says("cannot write in");
    }
}

#[test]
fn shards_that_extend_copies_of_an_unfinished_folder_give_each_row_once() {
    for base in ["2/8", "1/4"] {
        let desk = Desk::new();
        desk.run(&format!("sweep {SMALL} --shard {base} --out base"));
        for shard in [1, 2] {
            desk.copy_folder("base", &format!("copy-{shard}"));
            desk.run(&format!("sweep {SMALL} --count 80 --extend --shard {shard}/2 --out copy-{shard}"));
            desk.copy_folder(&format!("copy-{shard}"), "all");
        }
        desk.run(&format!("sweep {SMALL} --count 80 --out fresh"));
        assert_eq!(desk.rows("all"), desk.rows("fresh"));
        assert_eq!(desk.json("status all")[0]["finished"], true);
    }
}

#[test]
fn a_rerun_on_a_finished_folder_clears_leftovers_and_merges_small_parts() {
    let desk = Desk::new();
    for shard in 1..=12 {
        desk.run(&format!("sweep {SMALL} --tables ticks --shard {shard}/12 --out out"));
    }
    // What a writer leaves that is killed as it starts its last merge.
    desk.write("out/.work/claim-0-60.00000000-1-00000000", "");
    desk.write("out/.work/stage-000000000000.00000000-1-00000000/runs", "PAR1");
    let rows = desk.rows("out");
    desk.run(&format!("sweep {SMALL} --tables ticks --shard 1/2 --out out")).says("already finished");
    assert!(!desk.path("out/.work").exists() && desk.json("status out")[0]["parts"] == 12);

    desk.run("sweep out/plan.json --out out").says("Merged 12 parts into 1.").says("already finished").has_no_warning();
    desk.run(&format!("sweep {SMALL} --tables ticks --out whole"));
    assert!(files_in(&desk.path("out")).keys().eq(files_in(&desk.path("whole")).keys()));
    assert_eq!(desk.rows("out"), rows);
}
