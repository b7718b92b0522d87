//! The commands, as a user runs them.

mod boards;
mod dry_run;
mod effects;
mod extending;
mod folders;
mod input;
mod level_checks;
mod level_completing;
mod level_making;
mod level_output;
mod level_sweeps;
#[cfg(unix)]
mod limits;
mod measures;
mod ownership;
mod playing;
mod rebalancing;
mod report;
mod run;
mod sampling;
mod saved_boards;
mod score_checks;
mod score_files;
mod score_fits;
mod search;
mod simulators;
mod solve;
#[cfg(unix)]
mod stopping;
mod stored_folders;
mod survey;
mod top;
mod verify;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value as Json;

const RECORD: &str = ".cellsweep-files";
/// Sixty runs that take no time.
const SMALL: &str = "--size 3 --rocks 0 --cells 5 --ticks 5 --count 60";

/// A fresh folder to run in, with a copy of `data/`, but for its large conformance cases.
struct Desk(tempfile::TempDir);

struct Output {
    stdout: String,
    stderr: String,
}

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        for (name, bytes) in files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("data")) {
            if !name.starts_with("conformance") {
                desk.write(Path::new("data").join(name), bytes);
            }
        }
        desk
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, bytes)).unwrap();
    }

    fn copy(&self, from: &str, to: &str) {
        self.write(to, std::fs::read(self.path(from)).unwrap());
    }

    /// Over the files that `to` has already.
    fn copy_folder(&self, from: &str, to: &str) {
        for (name, bytes) in all_files_in(&self.path(from)) {
            self.write(Path::new(to).join(name), bytes);
        }
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cellsweep"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    #[track_caller]
    fn exits(&self, status: i32, arguments: &str) -> Output {
        Output::expecting(status, self.command(arguments).output().unwrap())
    }

    #[track_caller]
    fn run(&self, arguments: &str) -> Output {
        self.exits(0, arguments)
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Vec<Json> {
        self.run(&format!("{arguments} --json")).lines()
    }

    fn parse(&self, name: &str) -> Json {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Changes a file that is strict JSON.
    fn edit(&self, name: &str, change: impl FnOnce(&mut Json)) {
        let mut json = self.parse(name);
        change(&mut json);
        self.write(name, json.to_string());
    }

    /// All rows of a folder, in order.
    fn rows(&self, folder: &str) -> Vec<Json> {
        self.json(&format!("top {folder} --by run_id:min --count 1000000"))
    }
}

impl Output {
    #[track_caller]
    fn expecting(status: i32, output: std::process::Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{stdout}{stderr}");
        Self { stdout, stderr }
    }

    fn lines(&self) -> Vec<Json> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "{text:?} is not in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "{text:?} is not in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    fn has_no_warning(self) -> Self {
        assert!(!self.stderr.contains("warning"), "{}", self.stderr);
        self
    }
}

/// With a copy of the game's own files in `game/`.
fn with_game_files() -> Desk {
    let desk = Desk::new();
    let game_files = PathBuf::from(std::env::var("CELLSWEEP_GAME_DATA").unwrap()).join("game-files");
    for (name, bytes) in files_in(&game_files) {
        desk.write(Path::new("game").join(name), bytes);
    }
    desk
}

/// In `hard.json` nothing is produced before tick 9, so 200 living ticks are out of reach; but no proof sees that.
fn with_a_level_that_is_never_solved() -> Desk {
    let desk = Desk::new();
    let level = desk.read("data/scenarios/village.json");
    desk.write(
        "hard.json",
        level
            .replace("\"durationTicks\": 3", "\"durationTicks\": 200")
            .replace("\"quantityPerTick\"", "\"intervalTicks\": 9, \"quantityPerTick\""),
    );
    desk
}

/// By their path within the folder, without the records of what cellsweep has written.
fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = all_files_in(folder);
    files.retain(|name, _| !name.ends_with(RECORD));
    files
}

fn all_files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            files.extend(
                all_files_in(&entry.path())
                    .into_iter()
                    .map(|(name, bytes)| (Path::new(&entry.file_name()).join(name), bytes)),
            );
        } else {
            files.insert(entry.file_name().into(), std::fs::read(entry.path()).unwrap());
        }
    }
    files
}

/// The columns from `touching_pairs` on: what a run gave, without where it came from.
fn results(row: &Json) -> Vec<(&String, &Json)> {
    row.as_object().unwrap().iter().skip_while(|(column, _)| *column != "touching_pairs").collect()
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        Desk::new().run(&format!("completions {shell}")).prints("source-rate");
    }
}
