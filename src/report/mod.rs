//! Results for people to read: maps, explanations and summaries as text, and HTML pages.

mod explain;
mod map;
mod overview;
mod scorecard;

pub(crate) use explain::{Section, explain};
pub(crate) use map::{Labels, map};
pub(crate) use overview::Overview;
pub(crate) use scorecard::{scorecard, shown_json};
