//! Where a stored row and a fresh one disagree.

use std::fmt;

use serde_json::Value as Json;

use super::Record;
use crate::text::shown_json;

/// A column in which a stored row differs from its run, made again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The run.
    pub run_id: u64,
    /// The column's name.
    pub column: String,
    /// The value in the folder.
    pub stored: Json,
    /// The value that the run gives now.
    pub expected: Json,
}

impl Difference {
    pub(crate) fn between(stored: &Record, expected: Record) -> Vec<Self> {
        let run_id = super::RunRow::id_of(stored);
        let differing = |(column, expected): (String, Json)| {
            let stored = stored.get(&column).cloned().unwrap_or_default();
            (stored != expected).then_some(Self { run_id, column, stored, expected })
        };
        expected.into_iter().filter_map(differing).collect()
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { run_id, column, stored, expected } = self;
        write!(
            f,
            "run {run_id}: {column} is {} in the folder, but should be {}",
            shown_json(stored),
            shown_json(expected)
        )
    }
}
