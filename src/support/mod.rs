//! What all other modules share: errors, text, numbers, limits, stopping, threads, and the options of an operation.

mod engine_choice;
mod error;
mod json_values;
pub(crate) mod limits;
mod lookup;
mod memory;
pub(crate) mod number;
mod options;
mod progress;
mod remedy;
pub(crate) mod serialize;
mod shell_command;
mod stop;
pub(crate) mod text;
pub(crate) mod text_file;
pub(crate) mod threads;
mod union_find;

pub(crate) use engine_choice::EngineChoice;
pub use engine_choice::{Engine, Simd};
pub use error::{Error, ErrorKind, Result};
pub(crate) use error::{OrCannot, refuse};
pub(crate) use json_values::{items_in_json, names_in_json, switch_in_json, text_in_json};
pub(crate) use lookup::{did_you_mean, lookup, switch};
pub(crate) use memory::check_rows_fit;
pub(crate) use number::{Item, Steps};
pub use number::{chance, real_or_percent, seconds, whole};
pub use options::{RunOptions, Warning};
pub use progress::{Progress, SearchProgress, SolveProgress, SweepStart};
pub use remedy::{Remedy, Spelled, Spelling};
pub use shell_command::ShellCommand;
pub(crate) use shell_command::whole_path;
pub use stop::{GRACE, Stop, unless_saving};
pub(crate) use stop::{POLL, STEPS_PER_LOOK};
#[cfg(test)]
pub(crate) use text_file::encodings_of;
pub(crate) use threads::locked;
pub(crate) use union_find::UnionFind;
