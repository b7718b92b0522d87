//! What a sweep is to run: its plan, its combinations, and the number of each run.

mod checked_plan;
mod families;
mod keep;
mod level_list;
mod numbering;
mod read_levels;
mod request;
mod settings;
mod shard;
mod warnings;

pub(crate) use checked_plan::Plan;
pub use keep::Keep;
pub(crate) use level_list::LevelList;
pub(crate) use numbering::{Numbering, Stretch};
pub(crate) use read_levels::{levels_of, read_levels};
pub(crate) use request::Request;
pub use shard::Shard;
