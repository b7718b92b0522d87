//! Changing the disk.

pub(crate) mod disk;
#[cfg(test)]
pub(crate) mod faults;
