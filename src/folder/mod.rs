//! An output folder that is safe to kill, resume and share. `docs/folders.md` describes the format.

mod claims;
mod lock;
mod manifest;
mod part;
mod publish;
mod recognise;
mod store;
mod survey;
#[cfg(test)]
mod tests;
mod work;
mod writer;

use std::ops::Range;
use std::path::{Path, PathBuf};

pub(crate) use manifest::{Manifest, Purpose};
pub(crate) use part::{Chunk, Part};
pub(crate) use store::{Access, Existing, Store};
pub(crate) use survey::Survey;

use crate::error::{Result, refuse};
use crate::stop::Stop;
use crate::tables::{CensusRow, Cursor, Table};
use crate::text::shown_path;

/// Consecutive `run_id`s.
pub(crate) type Runs = Range<u64>;

/// Holds all that is unfinished. No name in it ends in `.parquet`.
const WORK: &str = ".work";
/// A file without rows, so that queries work before the first part.
const PLACEHOLDER: &str = "empty.parquet";
/// A search's best find, and the board that came closest if it has none.
pub(crate) const BEST: &str = "best.json";
pub(crate) const CLOSEST: &str = "closest.json";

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
        self.path.join(table.name()).join(format!("part-{first:012}.parquet"))
    }

    /// Where a run of a file has its scenario.
    pub(crate) fn scenario_file(&self, run_id: u64) -> PathBuf {
        let (folder, prefix) = self.manifest.purpose.scenario_place();
        self.path.join(folder).join(format!("{prefix}{run_id:03}.json"))
    }

    pub(crate) fn cursor(
        &self,
        part: &Part,
        table: Table,
        columns: Vec<&'static str>,
        only: Option<&[usize]>,
    ) -> Result<Cursor> {
        Cursor::open(&self.file(table, part.runs.start), columns, only, self.stop.clone())
    }

    /// With all columns.
    pub(crate) fn rows(&self, part: &Part, table: Table, only: Option<&[usize]>) -> Result<Cursor> {
        self.cursor(part, table, table.headings().iter().map(|heading| heading.name).collect(), only)
    }

    /// Of the parts that have some of `runs`.
    pub(crate) fn census_of(&self, runs: &Runs) -> Result<Vec<CensusRow>> {
        let _lock = lock::for_reading(&self.work(), &self.stop)?;
        self.census(&self.survey_unlocked(runs)?.parts)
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

/// The number between a prefix and a suffix of a file's name.
fn number_in(name: &str, prefix: &str, suffix: &str) -> Option<u64> {
    let digits = name.strip_prefix(prefix)?.strip_suffix(suffix)?;
    digits.parse().ok().filter(|_| digits.len() >= 3 && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The start of the part that a table's file belongs to, if cellsweep named it.
fn part_number(name: &str) -> Option<u64> {
    number_in(name, "part-", ".parquet").filter(|first| name == format!("part-{first:012}.parquet"))
}

/// Whether a part that is being written can have a file of this name.
fn is_staged_name(name: &str) -> bool {
    Table::ALL.iter().any(|table| table.name() == name)
}

fn overlap(a: &Runs, b: &Runs) -> bool {
    a.start < b.end && b.start < a.end
}

/// "0 to 99", both ends included.
pub(crate) fn shown_runs(runs: &Runs) -> String {
    format!("{} to {}", runs.start, runs.end.saturating_sub(1))
}
