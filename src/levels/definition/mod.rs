//! A level's definition: the game's record of its cells and layouts, from which the hint button reads.

mod read;

pub(super) use read::Definition;
