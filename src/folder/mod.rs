//! An output folder that is safe to kill, resume and share. `docs/folders.md` describes the format.

mod claims;
mod contents;
mod inventory;
mod lock;
mod manifest;
mod names;
mod part;
mod publish;
mod recognise;
mod scenarios;
mod store;
#[cfg(test)]
mod tests;
mod work;
mod writer;

use std::ops::Range;
use std::path::{Path, PathBuf};

pub(crate) use contents::Contents;
pub(crate) use manifest::{Manifest, Purpose};
pub(crate) use names::FileName;
pub(crate) use part::{Part, RowBlock};
pub(crate) use store::{Start, Store, WriteAccess};

use crate::error::{Result, refuse};
use crate::stop::Stop;
use crate::tables::{CensusRow, Cursor, Heading, Table};
use crate::text::shown_path;

/// Consecutive `run_id`s.
pub(crate) type Runs = Range<u64>;

/// Holds all that is unfinished. No name in it ends in `.parquet`.
const WORK: &str = ".work";

/// A folder with a `plan.json` that this version can read.
pub(crate) struct Folder {
    pub path: PathBuf,
    pub manifest: Manifest,
    /// Ends all reading of the folder.
    pub stop: Stop,
}

impl Folder {
    pub(crate) fn open(path: &Path, stop: &Stop) -> Result<Self> {
        match Manifest::read(path)? {
            Some(manifest) => Ok(Self { path: path.to_owned(), manifest, stop: stop.clone() }),
            None if path.is_dir() => refuse!("{} has no plan.json, so it is not a cellsweep folder", shown_path(path)),
            None => refuse!("{} is not a folder", shown_path(path)),
        }
    }

    fn work(&self) -> PathBuf {
        self.path.join(WORK)
    }

    /// The file of the part that starts at `first`.
    fn file(&self, table: Table, first: u64) -> PathBuf {
        FileName::Part(table, first).path_in(&self.path)
    }

    /// Where a run of a file has its scenario.
    pub(crate) fn scenario_file(&self, run_id: u64) -> PathBuf {
        self.manifest.scenario_name(run_id).path_in(&self.path)
    }

    /// The folder's `plan.json`, which for a sweep serves as its plan.
    pub(crate) fn plan_file(&self) -> PathBuf {
        self.path.join(manifest::FILE)
    }

    /// All that a command which reads the folder has as its inputs.
    pub(crate) fn files(&self) -> Result<Vec<PathBuf>> {
        let names = FileName::taken_in(&self.path)?.into_iter().filter(|&name| self.manifest.uses(name));
        Ok(names.map(|name| name.path_in(&self.path)).chain([self.path.join(manifest::FILE)]).collect())
    }

    pub(crate) fn cursor(
        &self,
        part: &Part,
        table: Table,
        columns: Vec<&'static Heading>,
        only: Option<&[usize]>,
    ) -> Result<Cursor> {
        Cursor::open(&self.file(table, part.runs.start), columns, only, self.stop.clone())
    }

    /// With all columns.
    pub(crate) fn rows(&self, part: &Part, table: Table, only: Option<&[usize]>) -> Result<Cursor> {
        self.cursor(part, table, table.headings(), only)
    }

    /// One row for each combination that the parts touch.
    pub(crate) fn census(&self, parts: &[Part]) -> Result<Vec<CensusRow>> {
        let mut rows = Vec::new();
        for part in parts {
            let mut cursor = self.rows(part, Table::Census, None)?;
            while cursor.advance()? {
                CensusRow::append(&mut rows, [CensusRow::from_record(&cursor.record())]);
            }
        }
        Ok(rows)
    }
}

fn overlap(a: &Runs, b: &Runs) -> bool {
    a.start < b.end && b.start < a.end
}

/// "0 to 99", both ends included.
pub(crate) fn shown_runs(runs: &Runs) -> String {
    format!("{} to {}", runs.start, runs.end.saturating_sub(1))
}
