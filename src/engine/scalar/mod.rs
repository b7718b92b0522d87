//! One scenario at a time.

mod compact;
mod general;

pub(super) use compact::Compact;
pub(crate) use general::General;
