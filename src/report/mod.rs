//! Results for people to read: maps, explanations and summaries as text, and HTML pages.

mod advice;
mod effects;
mod explain;
mod map;
mod overview;
mod page;
mod play;
mod ranked_files;
mod scorecard;
mod solution;
mod summary;
mod view;
mod wins;

pub use explain::Section;
pub(crate) use explain::{explain, why_not_won};
pub(crate) use map::{Labels, map};
use overview::Overview;
pub(crate) use page::{folder_page, levels_page, scenario_page};
use play::difference_in_play;
pub(crate) use play::{OtherVerdicts, both_verdicts};
pub(crate) use ranked_files::RankedFiles;
pub(crate) use scorecard::{facts, scorecard, win_line};
pub use summary::SweepSummary;
