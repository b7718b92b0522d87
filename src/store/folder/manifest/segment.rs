//! A folder's segments.
//!
//! A folder starts as one segment. Each extension adds one, with the new runs, and never changes an earlier one. If it
//! adds tables too, the earlier runs get their rows of those in parts of their own.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::store::folder::Runs;
use crate::store::tables::{Record, Table};

/// What one plan has added to a folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Segment {
    /// The runs that its plan has and the one before lacks. There are none if it only adds tables.
    pub runs: Runs,
    /// The names of the tables that its plan asks for.
    pub(super) tables: Vec<String>,
    pub plan: Arc<Record>,
    /// What else the file has here, such as a user's notes.
    #[serde(flatten)]
    other_keys: Record,
    /// Marks the parts that belong to it. It depends on the earlier plans too, as those decide what its runs are.
    #[serde(skip)]
    pub(crate) fingerprint: u32,
}

impl Segment {
    pub(super) fn new(runs: Runs, tables: Vec<String>, plan: Arc<Record>) -> Self {
        Self { runs, tables, plan, other_keys: Record::new(), fingerprint: 0 }
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        (&self.runs, &self.tables, &self.plan) == (&other.runs, &other.tables, &other.plan)
    }

    pub(crate) fn tables(&self) -> impl Iterator<Item = Table> {
        Table::ALL.into_iter().filter(|&table| self.has(table))
    }

    pub(super) fn has(&self, table: Table) -> bool {
        matches!(table, Table::Runs | Table::Census) || self.tables.iter().any(|name| name == table.name())
    }

    /// The same segment, with its fingerprint as it follows on from `earlier`.
    pub(super) fn following(self, earlier: Option<&Self>) -> Self {
        let mut plan = Json::from(Record::clone(&self.plan));
        plan.sort_all_objects();
        let earlier = earlier.map_or_else(String::new, |earlier| earlier.fingerprint.to_string());
        Self { fingerprint: crc32fast::hash(format!("{earlier}{plan}").as_bytes()), ..self }
    }
}
