//! A level as its designer keeps it: a start, a solution, their maps and a definition, which must agree and work in play.

mod agreement;
mod check;
mod definition;
mod difficulty;
mod file_set;
mod fingerprint;
mod make;
mod map;
mod problem;
mod proven;
mod settings;

pub(crate) use agreement::{difference, is_layout_of};
pub use check::LevelCheck;
pub(crate) use check::check_level;
pub(crate) use definition::Provenance;
pub(crate) use difficulty::DIFFICULTY_SEED;
pub(crate) use file_set::{Contents, FileSet, Part, contents_of, describing_files};
pub(crate) use fingerprint::fingerprint;
pub use make::Difficulty;
pub(crate) use make::{LevelMaker, LevelRecipe, NUMBERS, Size, SizeChoices};
pub(crate) use map::map;
pub use problem::{Problem, ProblemKind};
pub(crate) use proven::ProvenLevel;
pub(crate) use settings::level_settings;
