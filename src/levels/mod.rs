//! Levels: what a solution is, a level's files, and checking, solving, making and completing them.
//!
//! All of those go by `standard.rs`. `files/` reads, compares and writes the five files of a level, and `difficulty.rs` rates it.

pub(crate) mod check;
pub(crate) mod complete;
mod difficulty;
pub(crate) mod files;
pub(crate) mod make;
mod proven;
mod settings;
pub(crate) mod solve;
mod standard;

pub(crate) use standard::{Standard, WinTest, win_untouched};
