//! One scenario at a time.

mod compact;
mod general;
mod offer_queue;

pub(super) use compact::CompactEngine;
pub(crate) use general::GeneralEngine;
