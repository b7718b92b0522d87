//! Ranked runs as game files, each with a sheet: its map, its score, and the command that replays it.

use std::path::{Path, PathBuf};

use super::{map, scorecard};
use crate::engine::{Engine, Runner};
use crate::error::{Error, Result};
use crate::output::{Guard, Target};
use crate::query::{Replay, Results, Subject};
use crate::scenario::Scenario;
use crate::tables::Record;

pub(crate) struct Export<'a> {
    results: &'a Results,
    folder: &'a Path,
    guard: Guard,
}

fn is_sheet(content: &[u8]) -> bool {
    let text = String::from_utf8_lossy(content);
    text.lines().nth(1).is_some_and(|line| line.starts_with("cellsweep run ")) && text.contains("\ntotal_score ")
}

fn targets([scenario, sheet]: &[PathBuf; 2]) -> [Target<'_>; 2] {
    [Target::chosen(scenario, &Scenario::is_own_json), Target::chosen(sheet, &is_sheet)]
}

impl<'a> Export<'a> {
    pub(crate) fn new(results: &'a Results, folder: &'a Path, overwrite: bool) -> Result<Self> {
        Ok(Self { results, folder, guard: Guard::new(results.folder.files()?, overwrite) })
    }

    /// Whether the run of this rank can be saved. It is replayed only if files are there that may be the same.
    pub(crate) fn check(&self, record: &Record, rank: usize) -> Result<()> {
        let paths = self.paths(record, rank);
        self.results.folder.check_replayable(&self.results.parts, record)?;
        if targets(&paths).into_iter().all(|target| self.guard.check(target, None).is_ok()) {
            return Ok(());
        }
        targets(&paths).into_iter().try_for_each(|target| self.guard.check(target.renewed(), None))?;
        let mut files = targets(&paths).into_iter().zip(self.contents(record, &paths[0])?);
        files.try_for_each(|(target, content)| self.guard.check(target, Some(content.as_bytes())))
    }

    pub(crate) fn save(&self, record: &Record, rank: usize) -> Result<()> {
        let paths = self.paths(record, rank);
        let mut files = targets(&paths).into_iter().zip(self.contents(record, &paths[0])?);
        files.try_for_each(|(target, content)| self.guard.write(target, content.as_bytes()))
    }

    /// Of the game file and the sheet.
    fn paths(&self, record: &Record, rank: usize) -> [PathBuf; 2] {
        ["json", "txt"].map(|extension| self.folder.join(format!("{rank:03}-run-{}.{extension}", record["run_id"])))
    }

    fn contents(&self, record: &Record, file: &Path) -> Result<[String; 2]> {
        let subject = Subject::from_row(self.results, record)?;
        let mut runner = Runner::new(Engine::Auto.into(), self.results.folder.stop.clone());
        let run = runner.observe(&subject.scenario, subject.parameters.ticks, ()).ok_or(Error::Stopped)?;
        let board = map(&subject.scenario, |cell| run.cells[cell].strain() > 0);
        let score = scorecard(&subject.scenario, &run.tally.into());
        let command = Replay::of_copy(file, subject.scenario.settings).instruction(&subject.parameters);
        let sheet = format!("{}\n{command}\n\n{board}\n{score}", subject.origin.title());
        Ok([subject.scenario.to_json(), sheet])
    }
}
