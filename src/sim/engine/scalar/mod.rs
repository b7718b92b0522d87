//! The engines that run one scenario at a time: `components` for compact boards, and `general` for any. Both use `swaps`.

mod components;
mod general;
mod swaps;

pub(in crate::sim::engine) use components::{CompactEngine, MAX_SMALL_OFFERS};
pub(crate) use general::GeneralEngine;
