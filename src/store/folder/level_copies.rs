//! The copies that a sweep's folder keeps of its levels. Each is named after its content, so it vouches for itself.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::Serializer;
use serde_json::Value as Json;

use super::fault::{CHANGED, Checked};
use super::{Fault, FileName};
use crate::sim::sources::{Level, digest};
use crate::store::tables::Record;
use crate::support::text::{listed, quoted};
use crate::support::{Error, Result, limits, text_file};

/// The key of a plan that lists its levels.
pub(crate) const LEVELS: &str = "levels";

/// A level as a folder's plan lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LevelCopy {
    pub name: String,
    pub digest: u64,
}

impl Serialize for LevelCopy {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map([("name", &self.name), ("copy", &self.file().to_string())])
    }
}

impl LevelCopy {
    pub(crate) fn of(level: &Level) -> Self {
        Self { name: level.name.to_string(), digest: level.digest }
    }

    pub(crate) fn from_json(json: &Json) -> Option<Self> {
        let FileName::Level(digest) = FileName::parse(json.get("copy")?.as_str()?)? else { return None };
        Some(Self { name: json.get("name")?.as_str()?.to_owned(), digest })
    }

    /// Those that a stored plan lists.
    pub(super) fn all_in(plan: &Record) -> Vec<Self> {
        plan.get(LEVELS).and_then(Json::as_array).into_iter().flatten().filter_map(Self::from_json).collect()
    }

    pub(super) fn file(&self) -> FileName {
        FileName::Level(self.digest)
    }

    pub(crate) fn path_in(&self, folder: &Path) -> PathBuf {
        self.file().path_in(folder)
    }

    /// Reads the level from the folder that has the copy.
    pub(crate) fn read(&self, folder: &Path) -> Result<Level> {
        let mending = "to mend it, sweep the original levels into the folder again";
        let bytes = content(self.digest, folder)
            .map_err(|fault| Error::Invalid(format!("{fault}; it is the copy of {}; {mending}", quoted(&self.name))))?;
        Level::parse(&self.name, text_file::decode(&bytes).into_owned())
    }

    /// How the levels of two plans differ, as lines.
    pub(super) fn differences(stored: &[Self], wanted: &[Self]) -> Vec<String> {
        let names = |of: &[Self], other: &[Self], is_there: bool| {
            let digests: foldhash::HashMap<_, _> = other.iter().map(|copy| (&copy.name, copy.digest)).collect();
            let differs = |copy: &&Self| digests.get(&copy.name).map_or(!is_there, |&d| is_there && d != copy.digest);
            listed(of.iter().filter(differs).map(|copy| quoted(&copy.name)), 6)
        };
        let lists = [
            ("changed since they were swept", names(stored, wanted, true)),
            ("only in the folder", names(stored, wanted, false)),
            ("new", names(wanted, stored, false)),
        ];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        let lines: Vec<_> = lists.map(|(what, names)| format!("{LEVELS} that are {what}: {names}")).collect();
        if lines.is_empty() && stored != wanted { vec![format!("{LEVELS}: the same, in another order")] } else { lines }
    }
}

/// The bytes of the copy that has this digest.
pub(super) fn content(wanted: u64, folder: &Path) -> Checked<Vec<u8>> {
    let name = FileName::Level(wanted);
    let file = name.path_in(folder);
    match text_file::read_if_file(&file, limits::FILE_BYTES) {
        Some(bytes) if digest(&bytes) == wanted => Ok(bytes),
        Some(_) => Err(Fault { name, file, problem: CHANGED }),
        None => Err(Fault { name, problem: if file.exists() { "cannot be read" } else { "is missing" }, file }),
    }
}
