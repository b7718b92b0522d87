//! One scenario at a time.

mod compact;
mod general;
mod ladder;

pub(super) use compact::Compact;
pub(crate) use general::General;
