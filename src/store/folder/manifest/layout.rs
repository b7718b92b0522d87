//! Which parts and files a folder of some plan can have.

use super::segment::Segment;
use super::{Manifest, Purpose};
use crate::sim::measures::ExtraTables;
use crate::store::folder::{FileName, PartId, Runs, TableSet};
use crate::store::tables::Table;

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
    pub(crate) fn part_of(&self, name: FileName) -> Option<PartId> {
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
    pub(crate) fn segment_of(&self, part: PartId) -> &Segment {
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

    /// Where the scenario of a row that came from a file is kept.
    pub(crate) fn scenario_name(&self, run_id: u64) -> FileName {
        if self.purpose == Purpose::Search { FileName::Find(run_id) } else { FileName::Scenario(run_id) }
    }

    /// Whether a folder of this plan can have a file of that name.
    pub(crate) fn uses(&self, name: FileName) -> bool {
        match name {
            FileName::Part(..) | FileName::Seal(..) => self.part_of(name).is_some(),
            FileName::Placeholder(table) => self.has(table),
            FileName::Scenario(run_id) => self.purpose == Purpose::Run && run_id < self.runs,
            FileName::Find(run_id) => self.purpose == Purpose::Search && run_id < self.runs,
            FileName::Level(digest) => self.level_digests.contains(&digest),
            FileName::Best | FileName::Closest => self.purpose == Purpose::Search,
        }
    }

    pub(crate) fn subfolders(&self) -> impl Iterator<Item = &'static str> {
        let has_scenarios = self.purpose != Purpose::Sweep || !self.levels.is_empty();
        let scenarios = if has_scenarios { self.scenario_name(0).subfolder() } else { None };
        self.tables().map(Table::name).chain(scenarios)
    }
}
