//! A level's definition: the game's record of its cells and layouts, from which the hint button reads.

mod read;
mod write;

pub(super) use read::Definition;
pub(crate) use write::{Provenance, definition};
pub(super) use write::{checksums_in, is_own_definition};
