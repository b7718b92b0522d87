//! What a file should be told about although it can be read, and the edits that make the game accept it.

use std::ops::Range;

use crate::text::position;

const MOST_WARNINGS: usize = 20;

/// A span of the text, and what takes its place.
pub(super) type Edit = (Range<usize>, String);

/// An edit that starts inside an earlier one is dropped.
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

#[derive(Default)]
pub(super) struct Remarks {
    refusals: Warnings,
    others: Warnings,
    pub repairs: Vec<Edit>,
}

/// Offsets with their messages, each message once.
#[derive(Default)]
struct Warnings(Vec<(usize, String)>);

impl Warnings {
    fn add(&mut self, at: usize, message: impl FnOnce() -> String) {
        if self.0.len() < MOST_WARNINGS {
            let message = message();
            if self.0.iter().all(|(_, earlier)| *earlier != message) {
                self.0.push((at, message));
            }
        }
    }
}

impl Remarks {
    /// About something that the game passes over in silence.
    pub(super) fn warn(&mut self, at: usize, message: impl FnOnce() -> String) {
        self.others.add(at, message);
    }

    /// About something for which the game refuses the file, unless `repair` is made.
    pub(super) fn game_refuses(&mut self, what: impl std::fmt::Display, repair: Edit) {
        self.refusals.add(repair.0.start, || refusal_warning(format_args!("it has {what}")));
        self.repairs.push(repair);
    }

    pub(super) fn warnings(&self, text: &str) -> Vec<String> {
        let all = self.refusals.0.iter().chain(&self.others.0);
        all.map(|(at, message)| format!("{}: {message}", position(text, *at))).collect()
    }
}
