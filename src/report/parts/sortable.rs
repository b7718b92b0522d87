//! A table that a click on a heading sorts. `report/templates/scripts/sorting.js` does that.

use askama::Template;

use crate::support::ShellCommand;
use crate::support::text::grouped;

#[derive(Template)]
#[template(path = "sortable.html")]
pub(crate) struct SortableTable {
    pub id: &'static str,
    /// That of the rows' names, and then those of their cells.
    pub name_heading: &'static str,
    pub headings: Vec<SortableHeading>,
    pub rows: Vec<SortableRow>,
}

#[derive(Clone, Copy)]
pub(crate) struct SortableHeading {
    text: &'static str,
    /// For all cells of its column.
    class: &'static str,
}

impl SortableHeading {
    pub(crate) fn of_words(text: &'static str) -> Self {
        Self { text, class: "words" }
    }

    pub(crate) fn of_numbers(text: &'static str) -> Self {
        Self { text, class: "number" }
    }

    /// Of a column that a narrow screen leaves out.
    pub(crate) fn of_minor_numbers(text: &'static str) -> Self {
        Self { text, class: "number minor" }
    }
}

pub(crate) struct SortableRow {
    pub name: String,
    /// A line in small print below the name.
    pub note: String,
    pub target: RowTarget,
    pub cells: Vec<Entry>,
}

/// What a click on a row's name gives.
pub(crate) enum RowTarget {
    Nothing,
    Command(ShellCommand),
    /// The id of an element of the page.
    Anchor(String),
}

#[derive(Clone)]
pub(crate) struct Entry {
    text: String,
    /// What it is sorted by. Without one it comes last, either way.
    key: Option<f64>,
    /// `pass`, `fail`, `doubt` or nothing.
    class: &'static str,
}

impl Entry {
    pub(crate) fn new(text: impl Into<String>, key: f64) -> Self {
        Self { text: text.into(), key: Some(key), class: "" }
    }

    /// Words in place of a value.
    pub(crate) fn missing(text: &str) -> Self {
        Self { text: text.to_owned(), key: None, class: "" }
    }

    pub(crate) fn whole(number: Option<impl Into<i64>>) -> Self {
        number.map(Into::into).map_or_else(|| Self::missing("–"), |number| Self::new(grouped(number), number as f64))
    }

    pub(crate) fn with_class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }
}
