//! A level as its designer keeps it: a start, a solution and a definition, which must agree and work in play.

mod agreement;
mod check;
mod definition;
mod difficulty;
mod problem;

pub use check::LevelCheck;
pub(crate) use check::check_level;
pub use problem::{Problem, ProblemKind};
