//! The names that results have in a folder.

use std::path::{Path, PathBuf};

use crate::store::safe_write::disk;
use crate::store::tables::Table;
use crate::support::Result;

/// A name that cellsweep gives to a file of results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FileName {
    /// A table's file of the part that starts at this run.
    Part(Table, u64),
    /// The `census` file, without rows, that seals a part of the tables added by this segment, from this run on.
    Seal(usize, u64),
    /// A file without rows, so that queries work before the first part.
    Placeholder(Table),
    /// The scenario that `run` ran, or that `search` found, for a `run_id`.
    Scenario(u64),
    Find(u64),
    /// A sweep's copy of a level, by the digest of its content.
    Level(u64),
    /// A search's best find, and the board that came closest if it has none.
    Best,
    Closest,
}

/// Which tables a part has rows of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TableSet {
    /// Those that the plan asked for when the runs were added: `runs`, `census` and perhaps more.
    #[default]
    Original,
    /// Those that this segment added, for the runs before it.
    AddedBy(usize),
}

/// What tells a part from all others in its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PartId {
    pub set: TableSet,
    pub first_run: u64,
}

impl PartId {
    /// Its file in a table. Every part has one in `census`, which holds its seal.
    pub(crate) fn file(self, table: Table) -> FileName {
        match (self.set, table) {
            (TableSet::AddedBy(segment), Table::Census) => FileName::Seal(segment, self.first_run),
            _ => FileName::Part(table, self.first_run),
        }
    }
}

const SCENARIOS: &str = "scenarios";
const FINDS: &str = "finds";

/// Within a results folder, with `/` on every system.
impl std::fmt::Display for FileName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(subfolder) = self.subfolder() {
            write!(f, "{subfolder}/")?;
        }
        f.write_str(&self.file_name())
    }
}

impl FileName {
    pub(super) fn subfolder(self) -> Option<&'static str> {
        match self {
            Self::Part(table, _) | Self::Placeholder(table) => Some(table.name()),
            Self::Seal(..) => Some(Table::Census.name()),
            Self::Scenario(_) | Self::Level(_) => Some(SCENARIOS),
            Self::Find(_) => Some(FINDS),
            Self::Best | Self::Closest => None,
        }
    }

    /// Whether the file holds its part's seal.
    pub(super) fn is_seal(self) -> bool {
        matches!(self, Self::Part(Table::Census, _) | Self::Seal(..))
    }

    pub(crate) fn file_name(self) -> String {
        match self {
            Self::Part(_, first) => format!("part-{first:012}.parquet"),
            Self::Seal(segment, first) => format!("added-{segment:03}-{first:012}.parquet"),
            Self::Placeholder(_) => "empty.parquet".to_owned(),
            Self::Scenario(run_id) => format!("run-{run_id:03}.json"),
            Self::Find(run_id) => format!("find-{run_id:03}.json"),
            Self::Level(digest) => format!("level-{digest:016x}.json"),
            Self::Best => "best.json".to_owned(),
            Self::Closest => "closest.json".to_owned(),
        }
    }

    pub(crate) fn path_in(self, folder: &Path) -> PathBuf {
        self.subfolder().map_or_else(|| folder.to_owned(), |subfolder| folder.join(subfolder)).join(self.file_name())
    }

    /// Its name while its part is being written. No table's file ends in `.parquet` until it is whole.
    pub(super) fn staged(self) -> String {
        match self {
            Self::Part(table, _) => table.name().to_owned(),
            Self::Seal(..) => Table::Census.name().to_owned(),
            _ => self.file_name(),
        }
    }

    pub(super) fn is_staged(name: &str) -> bool {
        Self::candidates(name).any(|other| other.staged() == name)
    }

    /// The names that have the numbers that `text` has.
    fn candidates(text: &str) -> impl Iterator<Item = Self> {
        let mut numbers = text.split(['-', '.']).filter_map(|digits| digits.parse::<u64>().ok());
        let number = numbers.next().unwrap_or(0);
        let seal = Self::Seal(number as usize, numbers.next().unwrap_or(0));
        let of_tables =
            Table::ALL.into_iter().flat_map(move |table| [Self::Part(table, number), Self::Placeholder(table)]);
        let digest = text.split(['-', '.']).nth(1).and_then(|digits| u64::from_str_radix(digits, 16).ok());
        let others = [seal, Self::Scenario(number), Self::Find(number), Self::Best, Self::Closest];
        of_tables.chain(others).chain(digest.map(Self::Level))
    }

    /// The name of a copy of a level or of a scenario, if the path ends in one.
    pub(crate) fn of_copy(path: &Path) -> Option<Self> {
        if !path.parent()?.ends_with(SCENARIOS) {
            return None;
        }
        let name = path.file_name()?;
        Self::parse(&format!("{SCENARIOS}/{}", name.to_str()?))
    }

    /// From what it displays as.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (subfolder, file) = text.split_once('/').map_or((None, text), |(subfolder, file)| (Some(subfolder), file));
        Self::candidates(file).find(|name| name.subfolder() == subfolder && name.file_name() == file)
    }

    /// All that the subfolders hold, each with its name if that is one of cellsweep's.
    pub(super) fn list<'a>(
        folder: &Path,
        subfolders: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<(PathBuf, Option<Self>)>> {
        let mut found = Vec::new();
        for subfolder in subfolders {
            let entry = |file| (folder.join(subfolder).join(&file), Self::parse(&format!("{subfolder}/{file}")));
            found.extend(disk::names(&folder.join(subfolder))?.into_iter().map(entry));
        }
        Ok(found)
    }

    /// Those that are taken in `folder`, by anyone. `census` comes last.
    pub(super) fn taken_in(folder: &Path) -> Result<Vec<Self>> {
        let at_the_top =
            [Self::Best, Self::Closest].into_iter().filter(|name| name.path_in(folder).symlink_metadata().is_ok());
        let below = Self::list(folder, [SCENARIOS, FINDS].into_iter().chain(Table::ALL.map(Table::name)))?;
        Ok(at_the_top.chain(below.into_iter().filter_map(|(_, name)| name)).collect())
    }
}
