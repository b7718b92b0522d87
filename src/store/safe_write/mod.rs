//! Changing the disk: what may be removed or replaced, and doing that durably.

mod checksum;
pub(crate) mod disk;
mod draft;
#[cfg(test)]
pub(crate) mod faults;
mod guard;
mod paths;
mod record;

pub(crate) use checksum::{checksum, with_checksum};
pub(crate) use disk::folder_of;
pub(crate) use draft::clear_abandoned_drafts;
pub(crate) use guard::{Guard, Target, keep_as};
pub(crate) use paths::{free_name, is_lasting_file, is_stream};
