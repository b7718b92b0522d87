//! Ranked runs as game files, each with a sheet: its map, its score, and the command that replays it.

use std::path::{Path, PathBuf};

use super::{map, scorecard};
use crate::command::Command;
use crate::engine::Wanted;
use crate::error::{Error, Result};
use crate::model::Scenario;
use crate::output::{Guard, Target, checksum, with_checksum};
use crate::query::{CheckedFolder, Replay, RunSpec};
use crate::tables::Record;
use crate::text_file;

const GAME_FILE: &str = "The game file's checksum: ";
const MOST_SHEET_BYTES: u64 = 1 << 20;

/// A folder into which ranked runs are saved.
pub(crate) struct RankedFiles<'a> {
    results: &'a CheckedFolder<'a>,
    folder: &'a Path,
    guard: Guard,
}

fn is_sheet(content: &[u8]) -> bool {
    let text = String::from_utf8_lossy(content);
    text.lines().nth(1).is_some_and(|line| line.starts_with("cellsweep run ")) && text.contains("\ntotal_score ")
}

/// The paths of a run's game file and sheet.
struct Pair([PathBuf; 2]);

impl Pair {
    /// A sheet holds its game file's checksum, unless the first release wrote it.
    fn is_game_file(&self, content: &[u8]) -> bool {
        let sheet = self.earlier_sheet();
        let vouched = sheet.lines().find_map(|line| line.strip_prefix(GAME_FILE));
        vouched.map_or_else(|| Scenario::is_own_json(content), |vouched| vouched == checksum(content))
    }

    fn earlier_sheet(&self) -> String {
        let bytes = text_file::read_if_file(&self.0[1], MOST_SHEET_BYTES);
        String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
    }

    /// `action` is given each file's target, and its position.
    fn try_each(&self, mut action: impl FnMut(Target<'_>, usize) -> Result<()>) -> Result<()> {
        action(Target::chosen(&self.0[0], &|content| self.is_game_file(content)), 0)?;
        action(Target::chosen(&self.0[1], &is_sheet), 1)
    }
}

impl<'a> RankedFiles<'a> {
    pub(crate) fn new(results: &'a CheckedFolder<'a>, folder: &'a Path, overwrite: bool) -> Result<Self> {
        Ok(Self { results, folder, guard: Guard::new(results.folder.files()?, overwrite) })
    }

    /// Whether the run of this rank can be saved. It is replayed only if files are there that may be the same.
    pub(crate) fn check(&self, record: &Record, rank: usize) -> Result<()> {
        self.results.folder.check_replayable(&self.results.contents.parts, record)?;
        let pair = self.pair(record, rank);
        if pair.try_each(|target, _| self.guard.check(target, None)).is_ok() {
            return Ok(());
        }
        pair.try_each(|target, _| self.guard.check_for_now(target))?;
        let contents = self.contents(record, &pair)?;
        pair.try_each(|target, at| self.guard.check(target, Some(contents[at].as_bytes())))
    }

    pub(crate) fn save(&self, record: &Record, rank: usize) -> Result<()> {
        let pair = self.pair(record, rank);
        let contents = self.contents(record, &pair)?;
        pair.try_each(|target, at| self.guard.write(target, contents[at].as_bytes()))
    }

    fn pair(&self, record: &Record, rank: usize) -> Pair {
        Pair(
            ["json", "txt"]
                .map(|extension| self.folder.join(format!("{rank:03}-run-{}.{extension}", record["run_id"]))),
        )
    }

    fn contents(&self, record: &Record, pair: &Pair) -> Result<[String; 2]> {
        let spec = RunSpec::from_row(self.results, record)?;
        let run = self.results.folder.options.runner().run_scenario(&spec.scenario, spec.ticks(), Wanted::CELL_ENDS);
        let run = run.ok_or(Error::Stopped)?;
        let board = map(&spec.scenario, |cell| run.cells[cell].strain > 0);
        let score = scorecard(&spec.scenario, &run.tally.into());
        let flags = Replay::of_copy(None, &spec.parameters).flags(&spec.parameters);
        let command = Command::new("run").path(&pair.0[0]).flags(&flags);
        let sheet = format!("{}\n{command}\n\n{board}\n{score}", spec.origin.title());
        let game_file = spec.scenario.to_json();
        // The first release's sheet of this very run is left as it is.
        if pair.earlier_sheet() == sheet {
            return Ok([game_file, sheet]);
        }
        let sheet = with_checksum(&format!("{sheet}\n{GAME_FILE}{}", checksum(game_file.as_bytes())));
        Ok([game_file, sheet])
    }
}
