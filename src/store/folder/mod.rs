//! An output folder that is safe to kill, resume, share and extend. `docs/folders.md` describes the format.

mod claims;
mod columns;
mod contents;
mod inventory;
mod level_copies;
mod listing;
mod lock;
mod manifest;
mod names;
mod opening;
mod part;
mod publish;
mod reader;
mod rewrite;
mod runs;
mod scenarios;
mod sealed;
mod segments;
mod store;
#[cfg(test)]
pub(crate) mod tests;
mod work;
mod writer;

use std::path::{Path, PathBuf};

pub(crate) use contents::{Contents, Fault};
pub(crate) use level_copies::{LEVELS, LevelCopy};
pub(crate) use manifest::Manifest;
pub use manifest::Purpose;
pub(crate) use names::FileName;
pub(crate) use part::{Part, RowBlock};
pub(crate) use reader::{RowPosition, TableReader};
pub(crate) use runs::{Runs, common, joined, run_count, shown_runs};
pub(crate) use segments::{PartId, TableSet};
pub(crate) use store::{Opening, Store, WriteAccess, encoder_count};

use super::tables::{CensusRow, ColumnDef, Cursor, Table};
use crate::support::text::shown_path;
use crate::support::{Error, Result, RunOptions, refuse};

/// The subfolder that holds all that is unfinished. No name in it ends in `.parquet`.
const WORK: &str = ".work";

/// A folder of results, as a sweep, a list of runs or a search has written it. Reading one never changes it.
///
/// ```
/// use cellsweep::{Folder, Ranking, RunOptions};
///
/// let folder = Folder::open("data/format-1", &RunOptions::new())?;
/// assert_eq!(folder.status()?.done, 6);
///
/// let best = &Ranking::new().count(1).rows(&folder)?[0];
/// let again = folder.run_spec(best["run_id"].as_u64().unwrap())?;
/// assert_eq!(best["total_score"], again.scenario().run(again.ticks()).total_score);
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Folder {
    pub(crate) path: PathBuf,
    pub(crate) manifest: Manifest,
    /// For all work on the folder.
    pub(crate) options: RunOptions,
}

impl Folder {
    /// Reads the folder's `plan.json`. All later work on the folder goes by `options`.
    ///
    /// # Errors
    /// If it has no such file, or one that is damaged or of a newer format.
    pub fn open(path: impl AsRef<Path>, options: &RunOptions) -> Result<Self> {
        let path = path.as_ref();
        match Manifest::read(path)? {
            Some(manifest) => Ok(Self { path: path.to_owned(), manifest, options: options.clone() }),
            None if path.is_dir() => refuse!("{} has no plan.json, so it is not a cellsweep folder", shown_path(path)),
            None => {
                let message = format!("{} is not a folder", shown_path(path));
                Err(match path.metadata() {
                    Ok(_) => Error::Invalid(message),
                    Err(cause) => Error::Unreadable { message, cause: cause.into() },
                })
            }
        }
    }

    /// Whether a folder has results, or what is left of some, and so is not one of the user's own.
    pub(crate) fn is_at(path: &Path) -> Result<bool> {
        let has_tables =
            || FileName::taken_in(path).map(|names| names.iter().any(|name| matches!(name, FileName::Part(..))));
        Ok(path.join(manifest::FILE).exists() || has_tables()?)
    }

    /// The path by which it was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its `plan.json`. For a sweep, [`Sweep::read`](crate::Sweep::read) takes that as a plan.
    pub fn plan_file(&self) -> PathBuf {
        self.path.join(manifest::FILE)
    }

    /// The operation that wrote it.
    pub fn purpose(&self) -> Purpose {
        self.manifest.purpose
    }

    /// The tables that it has.
    pub fn tables(&self) -> Vec<Table> {
        self.manifest.tables().collect()
    }

    fn work(&self) -> PathBuf {
        self.path.join(WORK)
    }

    pub(crate) fn file(&self, part: PartId, table: Table) -> PathBuf {
        part.file(table).path_in(&self.path)
    }

    /// Where a run of a file has its scenario.
    pub(crate) fn scenario_file(&self, run_id: u64) -> PathBuf {
        self.manifest.scenario_name(run_id).path_in(&self.path)
    }

    /// All that an operation which reads the folder has as its inputs.
    pub(crate) fn files(&self) -> Result<Vec<PathBuf>> {
        let names = FileName::taken_in(&self.path)?.into_iter().filter(|&name| self.manifest.uses(name));
        Ok(names.map(|name| name.path_in(&self.path)).chain([self.plan_file()]).collect())
    }

    /// A cursor on some columns of a part's file. With `only`, it visits just those rows.
    pub(crate) fn cursor(
        &self,
        part: &Part,
        table: Table,
        columns: Vec<&'static ColumnDef>,
        only: Option<&[usize]>,
    ) -> Result<Cursor> {
        Ok(Cursor::new(self.open_table(part, table)?, columns, only, self.options.stop.clone()))
    }

    /// Likewise, on all columns.
    pub(crate) fn rows(&self, part: &Part, table: Table, only: Option<&[usize]>) -> Result<Cursor> {
        self.cursor(part, table, table.defs(), only)
    }

    /// The parts' census: a row for each stretch of runs that have one combination.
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
