//! A table whose cells are shaded by their values, with a key to the shades.

use askama::Template;

use crate::support::ShellCommand;

const SHADES: u8 = 6;
/// With more columns than this, a narrow screen turns the numbers on their side.
const FEW_COLUMNS: usize = 5;

#[derive(Template)]
#[template(path = "heat_map.html")]
pub(super) struct HeatMap {
    /// What the rows are, and the columns.
    pub rows: String,
    pub columns: String,
    /// The columns' values.
    pub labels: Vec<String>,
    pub lines: Vec<HeatLine>,
    /// What the faintest shade stands for, and the strongest.
    pub key: [String; 2],
    /// What a framed cell stands for, if there is one.
    pub frame_key: Option<String>,
}

pub(super) struct HeatLine {
    pub label: String,
    pub cells: Vec<HeatCell>,
}

pub(super) struct HeatCell {
    text: String,
    /// `None` if it has no runs.
    shade: Option<u8>,
    note: String,
    pub is_framed: bool,
    /// What a click on it shows: a sentence, and the command that follows it.
    pub command: Option<(String, ShellCommand)>,
}

impl HeatCell {
    /// `position` is where its value lies between the two ends of the key, from 0 to 1.
    pub(super) fn new(text: String, position: f64, note: String) -> Self {
        let shade = Some(((f64::from(SHADES) * position) as u8).min(SHADES - 1));
        Self { text, shade, note, ..Self::without_runs() }
    }

    pub(super) fn without_runs() -> Self {
        Self { text: "–".to_owned(), shade: None, note: "no runs".to_owned(), is_framed: false, command: None }
    }
}
