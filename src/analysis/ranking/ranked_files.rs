//! Ranked runs as game files, each with a sheet: its map, its score, and the command that replays it.

use std::path::{Path, PathBuf};

use crate::explain::{map, scorecard, win_line};
use crate::sim::engine::{RunOutputs, Runner};
use crate::store::folder::{CheckedFolder, check_replayable};
use crate::store::safe_write::{Guard, Target};
use crate::store::tables::Record;
use crate::support::{Error, Result, ShellCommand};
use crate::sweep::input::RunSpec;

/// A folder into which ranked runs are saved.
pub(crate) struct RankedFiles<'a> {
    results: &'a CheckedFolder<'a>,
    folder: &'a Path,
    guard: Guard,
}

impl<'a> RankedFiles<'a> {
    pub(crate) fn new(results: &'a CheckedFolder<'a>, folder: &'a Path, overwrite: bool) -> Result<Self> {
        Ok(Self { results, folder, guard: Guard::new(results.folder.files()?, overwrite, &results.folder.options) })
    }

    /// Whether the run of this rank can be saved. It is replayed only if files are there that may be the same.
    pub(crate) fn check(&self, record: &Record, rank: usize) -> Result<()> {
        check_replayable(self.results.folder, &self.results.contents.parts, record)?;
        let paths = self.paths(record, rank);
        if paths.iter().all(|path| self.guard.check(Target::chosen(path), None).is_ok()) {
            return Ok(());
        }
        for (path, content) in paths.iter().zip(self.contents(record, &paths[0])?) {
            self.guard.check(Target::chosen(path), Some(content.as_bytes()))?;
        }
        Ok(())
    }

    pub(crate) fn save(&self, record: &Record, rank: usize) -> Result<()> {
        let paths = self.paths(record, rank);
        let contents = self.contents(record, &paths[0])?;
        self.guard.write_together(&[0, 1].map(|at| (Target::chosen(&paths[at]), contents[at].as_bytes())))
    }

    /// Those of a run's game file and its sheet.
    fn paths(&self, record: &Record, rank: usize) -> [PathBuf; 2] {
        ["json", "txt"].map(|extension| self.folder.join(format!("{rank:03}-run-{}.{extension}", record["run_id"])))
    }

    fn contents(&self, record: &Record, game_file: &Path) -> Result<[String; 2]> {
        let spec = RunSpec::from_row(self.results, record)?;
        let run = Runner::of(&self.results.folder.options).run(&spec.scenario, spec.ticks(), RunOutputs::CELL_ENDS);
        let run = run.ok_or(Error::Stopped)?;
        let board = map(&spec.scenario, |cell| run.cells[cell].strain > 0);
        let summary = run.tally.into();
        let score = scorecard(&spec.scenario, &summary);
        let win = win_line(&spec.scenario, &summary).map_or_else(String::new, |line| line + "\n\n");
        let command = ShellCommand::new("run").path(game_file);
        Ok([spec.scenario.to_json(), format!("{}\n{command}\n\n{win}{board}\n{score}", spec.origin.title())])
    }
}
