//! A folder's segments, and which tables and files each part of it has.
//!
//! A folder starts as one segment. Each extension adds one, with the new runs, and never changes an earlier one. If it
//! adds tables too, the earlier runs get their rows of those in parts of their own.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{FileName, Manifest, Runs};
use crate::sim::measures::ExtraTables;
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
    pub(super) fingerprint: u32,
}

/// Which tables a part has rows of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TableSet {
    /// Those that the plan asked for when the runs were added: `runs`, `census` and perhaps more.
    #[default]
    Original,
    /// Those that this segment added, for the runs before it.
    AddedBy(usize),
}

/// What tells a part from all others in its folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PartId {
    pub set: TableSet,
    pub first_run: u64,
}

impl PartId {
    /// Its file in a table. Every part has one in `census`, which holds its seal.
    pub(crate) fn file(self, table: Table) -> FileName {
        match (self.set, table) {
            (TableSet::AddedBy(segment), Table::Census) => FileName::Seal(segment, self.first_run),
            _ => FileName::Part(table, self.first_run),
        }
    }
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

impl Manifest {
    /// The runs of each segment that has any. No part reaches from one into the next.
    pub(crate) fn all_runs(&self) -> Vec<Runs> {
        self.segments.iter().map(|segment| segment.runs.clone()).filter(|runs| !runs.is_empty()).collect()
    }

    /// Each set of tables that the folder has, with the runs that it is for.
    pub(crate) fn table_sets(&self) -> impl Iterator<Item = (TableSet, Runs)> {
        let adding =
            (1..self.segments.len()).filter(|&at| Table::ALL.into_iter().any(|table| self.added_by(table) == Some(at)));
        let added = adding.map(|at| (TableSet::AddedBy(at), 0..self.segments[at].runs.start));
        std::iter::once((TableSet::Original, 0..self.runs)).chain(added)
    }

    /// The tables in which a part has files. `census` comes last.
    pub(crate) fn tables_of(&self, part: PartId) -> impl Iterator<Item = Table> + Clone {
        Table::ALL.into_iter().filter(move |&table| self.part_of(part.file(table)) == Some(part))
    }

    /// What has to be recorded of a run for a part.
    pub(crate) fn extra_tables_of(&self, part: PartId) -> ExtraTables {
        self.tables_of(part).collect()
    }

    /// The part that a file of this name belongs to, if the folder can have one.
    pub(super) fn part_of(&self, name: FileName) -> Option<PartId> {
        let (set, first_run) = match name {
            FileName::Part(table, first) => match self.added_by(table)? {
                segment if first < self.segments[segment].runs.start => (TableSet::AddedBy(segment), first),
                _ => (TableSet::Original, first),
            },
            FileName::Seal(segment, first) => (TableSet::AddedBy(segment), first),
            _ => return None,
        };
        self.table_sets()
            .any(|(other, runs)| other == set && runs.contains(&first_run))
            .then_some(PartId { set, first_run })
    }

    /// The segment whose plan a part is made for.
    pub(super) fn segment_of(&self, part: PartId) -> &Segment {
        let last = self.segments.len() - 1;
        &self.segments[last.min(match part.set {
            TableSet::Original => self.segments.partition_point(|segment| segment.runs.end <= part.first_run),
            TableSet::AddedBy(segment) => segment,
        })]
    }

    /// The first segment that has the table.
    fn added_by(&self, table: Table) -> Option<usize> {
        self.segments.iter().position(|segment| segment.has(table))
    }
}
