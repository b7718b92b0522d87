//! Results for people to read: maps, explanations and summaries as text, and HTML pages.

mod explain;
mod export;
mod map;
mod overview;
mod page;
mod scorecard;
mod summary;

pub(crate) use explain::{Section, explain, why_not_won};
pub(crate) use export::Export;
pub(crate) use map::{Labels, map};
use overview::Overview;
pub(crate) use page::{folder_page, is_page, scenario_page};
pub(crate) use scorecard::{facts, scorecard};
pub use summary::SweepSummary;
