//! Memory follows the job, and what cannot be done is refused quickly, under limits that the shell sets.

use std::process::Command;

use super::{Desk, Output, SMALL};

fn under_ulimit(desk: &Desk, status: i32, limit: &str, command: &str) -> Output {
    let script = format!("ulimit {limit}; exec \"$0\" {command}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_cellsweep")]).current_dir(desk.path(""));
    Output::expecting(status, shell.output().unwrap())
}

#[test]
fn a_write_that_fails_leaves_nothing_behind() {
    let desk = Desk::new();
    desk.run("sweep --count 1 --out swept");
    let before = super::all_files_in(&desk.path(""));
    for command in [
        "report --out new",
        "export --out new",
        "top swept --export .",
        "solve data/scenarios/village-solution.json --out .",
    ] {
        under_ulimit(&desk, 1, "-f 1", command).says("cannot write");
        assert!(super::all_files_in(&desk.path("")) == before, "{command}");
    }
}

/// Only Linux counts all of the heap against this limit.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow: a huge input"]
fn slow_memory_follows_the_job() {
    let desk = Desk::new();
    let quiet = "--size 1 --cells 1 --rocks 0 --start-stock 10 --source-interval 1e8 --threads 1";
    under_ulimit(&desk, 0, "-d 100000", &format!("run {quiet} --ticks 2e7"));
    under_ulimit(&desk, 0, "-d 150000", &format!("report {quiet} --ticks 2e6 --out long.html"));
    let rocky = "report --size 4096 --rocks 16000000 --cells 100 --ticks 3 --out rocky.html";
    under_ulimit(&desk, 2, "-d 1000000", rocky).says("a page has a limit of 250,000 rocks");
}

/// In kilobytes. All cases below took over 2 GB.
#[cfg(target_os = "linux")]
const MODEST: &str = "-d 400000";

#[cfg(target_os = "linux")]
#[test]
fn a_range_stays_a_range() {
    let desk = Desk::new();
    let ranges = ["source-rate", "max-swap", "need-desired", "need-reserve", "glow-ttl"]
        .map(|flag| format!("--{flag} 1..1000000"));
    under_ulimit(&desk, 0, MODEST, &format!("sweep {SMALL} {} --sample 5 --threads 2 --out out", ranges.join(" ")));
    assert!(
        desk.parse("out/plan.json")["plan"]["max_swap"] == "1..1000000" && desk.read("out/plan.json").len() < 3_000
    );
    under_ulimit(&desk, 0, MODEST, "sweep out/plan.json --sample 8 --extend --threads 2 --out out")
        .says("Made 180 runs");
    under_ulimit(&desk, 0, MODEST, "effects out");
    let filters = "--where run_id=0..999999 ".repeat(40);
    let top = under_ulimit(&desk, 0, MODEST, &format!("top out {} {filters} --csv", ranges.join(" ")));
    assert_eq!(top.stdout.lines().count(), 481);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow: a huge input"]
fn slow_a_huge_file_that_is_no_plan_and_no_scenario_is_refused() {
    let desk = Desk::new();
    let list = format!("[{}1]", "1,".repeat(10_000_000));
    desk.write("list.toml", format!("count = 1\nmax_swap = {list}"));
    under_ulimit(&desk, 2, MODEST, "sweep list.toml --out out").says("more than the limit of 1,000,000 values");
    desk.run(&format!("sweep {SMALL} --out swept"));
    desk.write(
        "swept/plan.json",
        desk.read("swept/plan.json").replace("\"max_swap\": 8", &format!("\"max_swap\": {list}")),
    );
    for command in ["sweep swept/plan.json --out out", "status swept"] {
        under_ulimit(&desk, 2, MODEST, command).says("more than the limit of 1,000,000 values");
    }
    desk.write("list.json", list);
    under_ulimit(&desk, 2, MODEST, "run list.json").says("expected an object for the scenario, found a list");
    desk.write("words.toml", "a ".repeat(10_000_000));
    under_ulimit(&desk, 2, MODEST, "sweep words.toml --out out").says("tokens");

    std::fs::File::create(desk.path("zeros.json")).unwrap().set_len(500 << 20).unwrap();
    under_ulimit(&desk, 2, "-d 700000", "run zeros.json").says("not valid JSON");
    under_ulimit(&desk, 2, MODEST, "sweep zeros.json --out out").says("larger than the limit");
    desk.write("binary.json", vec![0x80; 150 << 20]);
    under_ulimit(&desk, 2, MODEST, "run binary.json").says("is no text");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "slow: a huge input"]
fn slow_a_ranking_takes_no_memory_for_a_column_that_is_named_again() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --count 20000 --out out"));
    under_ulimit(&desk, 2, MODEST, &format!("top out --by {}seed", "seed,".repeat(19_999))).says("at most 32");
    let conditions = format!("--where {}swaps!=-1 --where run_id=7", "swaps!=-1,".repeat(5_000));
    assert_eq!(under_ulimit(&desk, 0, MODEST, &format!("top out {conditions} --json")).lines().len(), 1);
}

#[test]
fn a_folder_stands_for_its_files_and_not_for_pipes_or_for_cellsweeps_own_copies() {
    let desk = Desk::new();
    desk.copy("data/scenarios/village.json", "mine/village.json");
    for pipe in ["mine/pipe.json", "piped/plan.json"] {
        std::fs::create_dir_all(desk.path(pipe).parent().unwrap()).unwrap();
        assert!(Command::new("mkfifo").arg(desk.path(pipe)).status().unwrap().success());
    }
    for _ in 0..2 {
        assert_eq!(desk.json("run mine --out mine/ran --overwrite").len(), 1);
        assert_eq!(desk.json("solve mine --evaluations 20000").len(), 1);
        desk.run("sweep --levels mine --out mine/swept --overwrite").says("Made 1 run");
    }
    assert_eq!(desk.json("run mine/ran").len(), 1);
    desk.exits(2, "status piped").says("is no file");
    desk.exits(2, "sweep mine --out out").says("is a folder, not a plan").says("put --levels before it");
    desk.exits(2, "sweep mine/swept --out out").says("cellsweep sweep mine/swept/plan.json --out mine/swept");
}
