//! What can be wrong with a file of results.

use std::path::PathBuf;

use super::FileName;
use crate::support::text::shown_path;

pub(super) const CHANGED: &str = "has been changed since it was run";

/// A file that is not as it was written. If it is a table's, its part does not count, and goes before its runs are redone.
#[derive(Debug)]
pub(crate) struct Fault {
    pub name: FileName,
    pub file: PathBuf,
    pub problem: &'static str,
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", shown_path(&self.file), self.problem)
    }
}

/// What a file holds, or what is wrong with it.
pub(super) type Checked<T> = std::result::Result<T, Fault>;
