//! A table that a click on a heading sorts. `templates/scripts/sorting.js` does that.

use askama::Template;

use crate::command::Command;
use crate::text::grouped;

#[derive(Template)]
#[template(path = "sortable.html")]
pub(super) struct SortableTable {
    pub id: &'static str,
    /// That of the rows' names, and then those of their cells.
    pub name_heading: &'static str,
    pub headings: Vec<Heading>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy)]
pub(super) struct Heading {
    text: &'static str,
    /// For all cells of its column.
    class: &'static str,
}

impl Heading {
    pub(super) fn of_words(text: &'static str) -> Self {
        Self { text, class: "words" }
    }

    pub(super) fn of_numbers(text: &'static str) -> Self {
        Self { text, class: "number" }
    }

    /// Of a column that a narrow screen leaves out.
    pub(super) fn of_minor_numbers(text: &'static str) -> Self {
        Self { text, class: "number minor" }
    }
}

pub(super) struct Row {
    pub name: String,
    /// A line in small print below the name.
    pub note: String,
    pub target: Target,
    pub cells: Vec<Entry>,
}

/// What a click on a row's name gives.
pub(super) enum Target {
    Nothing,
    Command(Command),
    /// The id of an element of the page.
    Anchor(String),
}

#[derive(Clone)]
pub(super) struct Entry {
    text: String,
    /// What it is sorted by. Without one it comes last, either way.
    key: Option<f64>,
    /// `pass`, `fail`, `doubt` or nothing.
    class: &'static str,
}

impl Entry {
    pub(super) fn new(text: impl Into<String>, key: f64) -> Self {
        Self { text: text.into(), key: Some(key), class: "" }
    }

    /// Words in place of a value.
    pub(super) fn missing(text: &str) -> Self {
        Self { text: text.to_owned(), key: None, class: "" }
    }

    pub(super) fn whole(number: Option<impl Into<i64>>) -> Self {
        number.map(Into::into).map_or_else(|| Self::missing("–"), |number| Self::new(grouped(number), number as f64))
    }

    pub(super) fn with_class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }
}
