//! Signals and limits end every command. Each command here would take minutes or never end, so the tests can allow for
//! a slow machine; `benches/figures.py stops` measures how soon they really end.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::{Desk, Output, with_a_level_that_is_never_solved};

const PATIENCE: Duration = Duration::from_secs(20);
/// A board that the compact engine cannot hold, so that no cycle is skipped.
const ENDLESS: &str = "--preset stocked --need-capacity 500 --ticks 2e9";
const SLOW_TO_GENERATE: &str = "--preset dense --size 1000 --resources 16384";

/// Nobody reads its output before it has ended, so a command that prints much gets stuck.
#[track_caller]
fn end_of(mut child: Child, command: &str) -> std::process::Output {
    let started = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if started.elapsed() > PATIENCE {
            child.kill().unwrap();
            panic!("{command} goes on");
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    child.wait_with_output().unwrap()
}

#[track_caller]
fn ends_soon(child: Child, status: i32, command: &str) -> Output {
    Output::expecting(status, end_of(child, command))
}

fn send(signal: &str, process: impl std::fmt::Display) {
    assert!(Command::new("bash").args(["-c", &format!("kill -{signal} -- {process}")]).status().unwrap().success());
}

/// Its standard input stays open, and never gives anything.
fn start(desk: &Desk, command: &str) -> Child {
    desk.command(command).stdin(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_signal_ends_every_long_command() {
    let desk = with_a_level_that_is_never_solved();
    desk.run("sweep --size 1 --cells 1 --rocks 0 --ticks 5 --count 1e5 --out long");
    for number in 0..2_000 {
        desk.copy("hard.json", &format!("many/{number}.json"));
    }
    desk.write("two.txt", "data/finds/dense.json\ndata/finds/among-rocks.json");
    desk.run("export data/made/level-010.json --source-interval 300 --out idle.json");
    let commands = [
        format!("sweep {ENDLESS} --count 1 --out OUT"),
        format!("sweep {SLOW_TO_GENERATE} --count 1 --out OUT"),
        format!("sweep {ENDLESS} --count 1 --dry-run"),
        "sweep /dev/stdin --out OUT".to_owned(),
        format!("run {ENDLESS}"),
        format!("run {ENDLESS} --out OUT"),
        "run data/scenarios/market.json --ticks 1e6 --trace".to_owned(),
        "run - --out OUT".to_owned(),
        "solve - --out OUT".to_owned(),
        "solve hard.json --out OUT".to_owned(),
        "solve hard.json --fewest-moves".to_owned(),
        "sweep --levels hard.json --ticks 2e9 --out OUT".to_owned(),
        "levels check many".to_owned(),
        "levels make 45..999 --out OUT".to_owned(),
        "levels make --from idle.json --out OUT".to_owned(),
        "levels make --from - --out OUT".to_owned(),
        format!("search {ENDLESS} --out OUT"),
        "search --from - --out OUT".to_owned(),
        format!("export {SLOW_TO_GENERATE} --out OUT"),
        format!("report {ENDLESS} --out OUT"),
        "report many --out OUT".to_owned(),
        "top long --count 1e5 --export OUT".to_owned(),
        "score check extended_score --engine reference --out OUT".to_owned(),
        "score fit two.txt --terms calm_index --need-capacity 500 --ticks 2e9 --out OUT".to_owned(),
        "verify long --sample 1e5".to_owned(),
    ];
    let interrupt = &|number: usize, command: &str| {
        let children = [("INT", 2), ("TERM", 15)]
            .map(|(name, signal)| (name, signal, start(&desk, &command.replace("OUT", &format!("{name}{number}")))));
        for (_, _, child) in &children {
            wait_until_it_catches_signals(child);
        }
        // A little longer, so that both are at work.
        std::thread::sleep(Duration::from_millis(300));
        for (name, _, child) in &children {
            send(name, child.id());
        }
        for (_, signal, child) in children {
            assert_eq!(end_of(child, command).status.signal(), Some(signal), "{command}");
        }
    };
    // Most of the time is spent waiting, so several go side by side.
    let numbered: Vec<_> = commands.iter().enumerate().collect();
    std::thread::scope(|scope| {
        for share in numbered.chunks(8) {
            scope.spawn(move || {
                for &(number, command) in share {
                    interrupt(number, command);
                }
            });
        }
    });
}

/// Many short runs, which are only saved when it is stopped.
const UNSAVED: &str = "sweep --size 3 --rocks 0 --cells 5 --ticks 5 --count 1e12 --threads 1 --checkpoint 1e6";

fn in_bash(desk: &Desk, script: &str) -> Child {
    let mut bash = Command::new("bash");
    bash.args(["-c", script, env!("CARGO_BIN_EXE_cellsweep")]).current_dir(desk.path("")).process_group(0);
    bash.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn wait_for_unsaved_rows(desk: &Desk, folder: &str) {
    let names = || desk.path(folder).join(".work").read_dir().into_iter().flatten().flatten();
    let started = Instant::now();
    while !names().any(|entry| entry.file_name().to_string_lossy().starts_with("stage-")) {
        assert!(started.elapsed() < PATIENCE, "{folder} gets no rows");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn ctrl_c_saves_and_then_ends_the_shells_loop() {
    let desk = Desk::new();
    let bash = in_bash(&desk, &format!("for out in 1 2; do \"$0\" {UNSAVED} --out $out; done"));
    wait_for_unsaved_rows(&desk, "1");
    send("INT", format!("-{}", bash.id()));
    assert_eq!(end_of(bash, "the loop").status.signal(), Some(2));
    assert!(desk.json("status 1")[0]["done"].as_u64() > Some(0) && !desk.path("2").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_hang_up_saves_and_a_signal_that_was_ignored_stays_so() {
    let desk = Desk::new();
    let hung_up = in_bash(&desk, &format!("exec \"$0\" {UNSAVED} --out hung-up"));
    wait_for_unsaved_rows(&desk, "hung-up");
    send("HUP", hung_up.id());
    assert_eq!(end_of(hung_up, "a hang-up").status.signal(), Some(1));
    assert!(desk.json("status hung-up")[0]["done"].as_u64() > Some(0) && !desk.path("hung-up/.work").exists());

    let mut deaf = in_bash(&desk, &format!("trap '' HUP INT; exec \"$0\" {UNSAVED} --out deaf"));
    wait_for_unsaved_rows(&desk, "deaf");
    for signal in ["HUP", "INT"] {
        send(signal, deaf.id());
    }
    std::thread::sleep(Duration::from_secs(2));
    assert!(deaf.try_wait().unwrap().is_none());
    send("TERM", deaf.id());
    assert_eq!(end_of(deaf, "under nohup").status.signal(), Some(15));
}

fn wait_until_it_catches_signals(child: &Child) {
    let threads = || std::fs::read_dir(format!("/proc/{}/task", child.id())).map(Iterator::count);
    let started = Instant::now();
    while threads().map_or(started.elapsed() < Duration::from_secs(2), |threads| threads < 2)
        && started.elapsed() < PATIENCE
    {
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn a_time_limit_covers_all_of_a_search_and_claims_only_what_was_run() {
    let desk = Desk::new();
    for (number, (flags, message)) in [
        (ENDLESS, "before any run had"),
        (SLOW_TO_GENERATE, "before there was a board"),
        ("--from -", "before there was a board"),
        (
            "--preset stocked --size 2 --needs 1 --resources 2 --source-rate 2 --seed 2 --ticks 2e9",
            "before reference had confirmed",
        ),
    ]
    .into_iter()
    .enumerate()
    {
        let command = format!("search {flags} --time-limit 0.5 --overwrite --out {number}");
        let mut tries = (0..5).map(|_| (Instant::now(), ends_soon(start(&desk, &command), 3, flags)));
        // On a busy machine any step can be a long one, and then the search is cut off and says only that.
        let (started, output) = tries.find(|(_, output)| !output.stderr.contains("a long step")).unwrap();
        let output = output.says(message);
        assert!(!output.stderr.contains("No stable board"));
        // Without a board there has been no search, whose time could be given.
        if message != "before there was a board" {
            let (_, rest) = output.stderr.split_once(" in ").expect("it says how long it took");
            let printed: f64 = rest.split_once(" s").unwrap().0.parse().unwrap();
            assert!((1.45..started.elapsed().as_secs_f64() + 0.05).contains(&printed), "{}", output.stderr);
        }
    }
}

#[test]
#[ignore = "slow: a huge input"]
fn slow_a_time_limit_holds_on_a_board_of_a_million_cells() {
    let command = "search --preset stocked --size 1000 --time-limit 1 --json --out out";
    let desk = Desk::new();
    assert_eq!(ends_soon(start(&desk, command), 3, command).lines()[0]["found"], false);
}

#[test]
fn a_time_limit_covers_all_of_solving() {
    let desk = with_a_level_that_is_never_solved();
    let command = "solve hard.json - --time-limit 0.2 --json --out out";
    let outcomes = ends_soon(start(&desk, command), 3, command).says("before solving could start").lines();
    assert!(outcomes[0]["seconds"].as_f64() >= Some(0.2) && outcomes[1]["seconds"].as_f64() >= Some(1.2));
}
