//! Warnings about a file that can be read all the same, and the edits that make the game accept it.

use std::ops::Range;

use super::place::Places;

const MAX_WARNINGS: usize = 20;

/// A span of the text, and what takes its place.
pub(super) type Edit = (Range<usize>, String);

/// Returns the text with the edits made. An edit that starts inside an earlier one is dropped.
pub(super) fn edited(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    let mut result = String::new();
    let mut copied = 0;
    for (span, replacement) in edits {
        if span.start >= copied {
            result += &text[copied..span.start];
            result += &replacement;
            copied = span.end;
        }
    }
    result + &text[copied..]
}

pub(super) fn refusal_warning(what: impl std::fmt::Display) -> String {
    format!("the game would refuse this file: {what}")
}

/// The warnings and repairs collected while a file is read.
#[derive(Default)]
pub(super) struct FileRemarks {
    refusals: Warnings,
    others: Warnings,
    pub repairs: Vec<Edit>,
    /// The first thing that the game's simulator accepts and the playable game does not, with its offset.
    pub leniency: Option<(usize, String)>,
}

/// Messages with their offsets in the text. Each message is kept once, and only the first [`MAX_WARNINGS`] are.
#[derive(Default)]
struct Warnings(Vec<(usize, String)>);

impl Warnings {
    fn add(&mut self, at: usize, message: impl FnOnce() -> String) {
        if self.0.len() < MAX_WARNINGS {
            let message = message();
            if self.0.iter().all(|(_, earlier)| *earlier != message) {
                self.0.push((at, message));
            }
        }
    }
}

impl FileRemarks {
    /// Adds a warning about something that the game passes over in silence.
    pub(super) fn warn(&mut self, at: usize, message: impl FnOnce() -> String) {
        self.others.add(at, message);
    }

    /// Adds a warning about something for which the game refuses the file, and the `repair` that mends it.
    pub(super) fn game_refuses(&mut self, what: impl std::fmt::Display, repair: Edit) {
        self.refusals.add(repair.0.start, || refusal_warning(format_args!("it has {what}")));
        self.repairs.push(repair);
    }

    /// Notes something that is not strict JSON with keys in their exact case.
    pub(super) fn note_leniency(&mut self, at: usize, what: impl std::fmt::Display) {
        self.leniency.get_or_insert_with(|| (at, what.to_string()));
    }

    /// Returns all warnings, each with its position in the text. Those about refusals come first.
    pub(super) fn warnings(&self, places: Places<'_>) -> Vec<String> {
        let all = self.refusals.0.iter().chain(&self.others.0);
        all.map(|(at, message)| places.message(*at, message)).collect()
    }
}
