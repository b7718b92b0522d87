//! The files that the game keeps for a level: start, solution, two maps and definition.

pub(crate) mod agreement;
mod definition;
mod file_set;
mod map;
mod problem;

pub(crate) use agreement::{difference, is_layout_of};
pub(crate) use definition::{Definition, Provenance};
pub(crate) use file_set::{FileContents, FileKind, FileSet, contents_of, describing_files};
pub(crate) use map::map;
pub use problem::{Problem, ProblemKind};
