//! What a sweep is to run: its plan, its combinations, and the number of each run.
//!
//! A `Plan` has the keys as they were given. `CheckedPlan` checks its lists of values, and takes all their combinations or a sample.
//! `Numbering` says which combination and seed each `run_id` stands for, in all segments of a folder.

mod axes;
mod checked_plan;
mod costs;
mod families;
mod keep;
mod keep_rule;
mod keys;
mod level_list;
mod numbering;
mod read_levels;
mod settings;
mod shard;
mod warnings;

pub(crate) use axes::{Axes, Axis, LEVEL_AXIS, confounding_warning, pair_names, shown_axis};
pub(crate) use checked_plan::CheckedPlan;
pub(crate) use costs::{check_costs_in_memory, check_memory, warn_of_costs};
pub use keep::Keep;
pub(crate) use keep_rule::KeepRule;
pub(crate) use keys::Plan;
pub(crate) use level_list::LevelList;
pub(crate) use numbering::{Numbering, Stretch};
pub(crate) use read_levels::{levels_of, read_levels};
pub use shard::Shard;
pub(crate) use warnings::left_out_note;
