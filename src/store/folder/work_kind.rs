//! The names in the work folder.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::Runs;

/// The subfolder that holds all that is unfinished. No name in it ends in `.parquet`.
pub(super) const WORK: &str = ".work";

/// What a file or folder there is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum WorkKind {
    /// A writer's sign of life.
    Writer,
    /// The writer holds, or wants, the folder's lock.
    Turn,
    /// Only the writer may make these runs.
    Claim(Runs),
    /// A folder with a part that is being written, by its first run.
    Stage(u64),
    /// A folder with a finished part that is being moved into the tables.
    Ready(Runs),
    /// A small file that is being written.
    Aside,
}

impl WorkKind {
    /// The name ends in the writer's id, so it is never another writer's, or a user's.
    pub(super) fn path(&self, work: &Path, writer: impl Display) -> PathBuf {
        work.join(format!("{}.{writer}", self.name()))
    }

    fn name(&self) -> String {
        match self {
            Self::Writer => "writer".to_owned(),
            Self::Turn => "turn".to_owned(),
            Self::Claim(runs) => format!("claim-{}-{}", runs.start, runs.end),
            Self::Stage(first) => format!("stage-{first:012}"),
            Self::Ready(runs) => format!("ready-{}-{}", runs.start, runs.end),
            Self::Aside => "aside".to_owned(),
        }
    }

    pub(super) fn parse(name: &str) -> Option<Self> {
        let number = |at| name.split('-').nth(at).and_then(|digits| digits.parse().ok()).unwrap_or(0);
        let runs = number(1)..number(2);
        [Self::Writer, Self::Turn, Self::Aside, Self::Stage(runs.start), Self::Claim(runs.clone()), Self::Ready(runs)]
            .into_iter()
            .find(|kind| kind.name() == name)
    }
}
