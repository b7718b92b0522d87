//! Questions about results: rankings, the effects of parameters, and whether stored rows are right.

pub(crate) mod effects;
mod fetch;
pub(crate) mod ranking;
mod scan;
mod score_table;
pub(crate) mod verify;

pub(crate) use fetch::fetch;
pub(crate) use scan::{RowLocation, scan, scan_values};
