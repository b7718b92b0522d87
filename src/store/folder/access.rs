//! On what terms a folder is opened for writing.

use super::{FileName, Folder, Manifest, Purpose};
use crate::store::safe_write::Guard;
use crate::support::RunOptions;

/// On what terms a folder is opened for writing.
#[derive(Default)]
pub(crate) struct WriteAccess {
    pub guard: Guard,
    pub options: RunOptions,
}

impl WriteAccess {
    /// Only a sweep goes on with what is there.
    pub(crate) fn resumes(&self, manifest: &Manifest) -> bool {
        manifest.purpose == Purpose::Sweep && !self.guard.overwrites()
    }
}

/// How work in a folder starts.
pub(crate) enum Opening {
    Resume(Box<Folder>),
    /// By taking out these files, each with whether it is as cellsweep wrote it.
    Afresh(Vec<(FileName, bool)>),
}
