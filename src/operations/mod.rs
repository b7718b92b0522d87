//! All that the commands do, as typed operations. Each takes its options by methods, and runs under [`RunOptions`].
//!
//! [`RunOptions`]: crate::options::RunOptions

mod sweep;

pub use sweep::{Sweep, SweepOutcome};
