//! x
mod error;
mod groups;
mod scenario;
mod score;
mod text;
pub use error::{Error, Result};
pub use scenario::{Parameters, Scenario};
