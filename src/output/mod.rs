//! Changing the disk: what may be removed or replaced, and doing that durably.

pub(crate) mod disk;
#[cfg(test)]
pub(crate) mod faults;
mod guard;
mod mark;

pub(crate) use guard::{Guard, Target, free_name, is_lasting_file, is_stream};
pub(crate) use mark::{checksum, with_checksum};
