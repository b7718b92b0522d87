//! A folder that is open for reading: its path, its plan, and where its files are.

use std::path::{Path, PathBuf};

use super::manifest::PLAN_FILE;
use super::work_kind::WORK;
use super::{Fault, FileName, LevelCopy, Manifest, PartId, Purpose, level_copies};
use crate::store::tables::Table;
use crate::support::text::{quoted, shown_path};
use crate::support::{Error, Remedy, Result, RunOptions, refuse};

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
        Ok(path.join(PLAN_FILE).exists() || has_tables()?)
    }

    /// The path by which it was opened.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its `plan.json`. For a sweep, [`Sweep::read`](crate::Sweep::read) takes that as a plan.
    pub fn plan_file(&self) -> PathBuf {
        self.path.join(PLAN_FILE)
    }

    /// The operation that wrote it.
    pub fn purpose(&self) -> Purpose {
        self.manifest.purpose
    }

    /// The tables that it has.
    pub fn tables(&self) -> Vec<Table> {
        self.manifest.tables().collect()
    }

    /// Refuses a column whose table it lacks.
    pub(crate) fn check_has_column(&self, table: Table, column: &str) -> Result<()> {
        if !self.manifest.has(table) {
            let (table, folder) = (table.name(), shown_path(&self.path));
            refuse!(Remedy::AddTable(table) => "{column} is in the {table} table, which {folder} lacks");
        }
        Ok(())
    }

    pub(super) fn work(&self) -> PathBuf {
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

    /// The copy of the level that has this name.
    pub(crate) fn level_copy(&self, name: &str) -> Result<&LevelCopy> {
        match self.manifest.levels.iter().find(|copy| copy.name == name) {
            Some(copy) => Ok(copy),
            None => refuse!("the folder's plan has no level {}", quoted(name)),
        }
    }

    /// The copies that are missing or changed.
    pub(crate) fn level_faults(&self) -> Vec<Fault> {
        self.manifest
            .level_digests
            .iter()
            .filter_map(|&digest| level_copies::content(digest, &self.path).err())
            .collect()
    }
}
