//! Results on the disk: tables and their columns, the folder format, and which files may be replaced.

pub(crate) mod folder;
mod reading;
pub(crate) mod safe_write;
mod sql;
mod status;
pub(crate) mod tables;
#[cfg(test)]
mod tests;

pub use reading::FolderBatches;
pub(crate) use sql::{Sql, literal as sql_literal};
pub use status::{Damage, FolderStatus};
