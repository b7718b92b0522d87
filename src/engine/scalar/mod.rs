//! The engines that run one scenario at a time: `compact` for generated boards, and `general` for any.

mod compact;
mod general;
mod offer_queue;

pub(super) use compact::{CompactEngine, MOST_SMALL_OFFERS};
pub(crate) use general::GeneralEngine;
