//! The levels that a plan asks for, before they are read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value as Json;

use crate::sim::sources::Level;
use crate::store::folder::LevelCopy;
use crate::support::{Result, items_in_json, refuse};

/// Where a sweep's levels come from.
#[derive(Clone, Debug)]
pub(crate) enum LevelList {
    /// Files, folders or patterns.
    Paths(Vec<PathBuf>),
    /// The copies in the folder of an earlier sweep.
    Copies(PathBuf, Vec<LevelCopy>),
    /// Scenarios that the program has already.
    Loaded(Vec<Arc<Level>>),
}

impl LevelList {
    /// From a plan's value: a path, a list of paths, or the list that a folder's `plan.json` has.
    pub(super) fn from_json(json: &Json) -> Result<Self> {
        let items = items_in_json(json);
        let paths: Option<_> = items.iter().map(|item| item.as_str().map(PathBuf::from)).collect();
        let copies = || items.iter().map(LevelCopy::from_json).collect::<Option<_>>();
        match paths.map(Self::Paths).or_else(|| copies().map(|copies| Self::Copies(PathBuf::new(), copies))) {
            Some(list) => Ok(list),
            None => refuse!("expected the name of a file or folder in quotes, or a list of those"),
        }
    }

    /// The same, with its paths taken as relative to `folder`.
    pub(super) fn relative_to(self, folder: &Path) -> Self {
        match self {
            Self::Paths(paths) => Self::Paths(paths.iter().map(|path| folder.join(path)).collect()),
            Self::Copies(_, copies) => Self::Copies(folder.to_owned(), copies),
            loaded @ Self::Loaded(_) => loaded,
        }
    }
}
