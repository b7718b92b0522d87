//! x
mod engine;
mod error;
mod groups;
mod measures;
mod scenario;
mod score;
mod stop;
mod text;
pub use engine::Engine;
pub use error::{Error, Result};
pub use scenario::{Parameters, Scenario};
pub use score::{Flag, Summary};
