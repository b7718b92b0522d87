//! Rewriting parts: to merge small ones, and to give older ones the columns that they lack.

use super::runs::touches;
use super::{Contents, FileName, Folder, Part, RowBlock, Runs, Store, TableSet};
use crate::store::tables::{ROW_GROUP, Table};
use crate::support::{Error, OrCannot, Result};

/// A part is worth merging while it is below both of these.
const SMALL_ROWS: u64 = 8 * ROW_GROUP as u64;
const SMALL_BYTES: u64 = 64 << 20;
/// Merging rewrites rows, so during a sweep it waits for this many small parts in a row.
const PARTS_WORTH_MERGING: usize = 8;

impl Store {
    /// Saves, and merges the small parts of a set of tables if there are many.
    pub(crate) fn checkpoint(&mut self, set: TableSet) -> Result<()> {
        self.save()?;
        self.merge(set, self.grown(set), PARTS_WORTH_MERGING)
    }

    /// Saves, and merges all small parts of a set of tables.
    pub(crate) fn finish(&mut self, set: TableSet) -> Result<()> {
        self.save()?;
        self.merge(set, self.grown(set), 2)
    }

    /// Merges the small parts of every segment, for a store that has no run to make.
    pub(crate) fn merge_all(&mut self) -> Result<()> {
        for (set, runs) in self.contents.sets_within(&self.runs) {
            self.merge(set, runs, 2)?;
        }
        Ok(())
    }

    /// Those of its ranges to which it has added, so that an extension leaves the files of a finished segment as they are.
    fn grown(&self, set: TableSet) -> Vec<Runs> {
        let has_grown = |runs: &&Runs| self.saved.iter().any(|part| part.set == set && runs.contains(&part.first_run));
        self.runs.iter().filter(has_grown).cloned().collect()
    }

    /// Rewrites the parts that lack a column. A part that several shards have runs of is left to the one that has its first.
    pub(crate) fn add_missing_columns(&mut self) -> Result<()> {
        let mut outdated = Vec::new();
        for part in self.contents.all_parts() {
            if self.folder.lacks_columns(part)? && self.runs.iter().any(|runs| runs.contains(&part.runs.start)) {
                outdated.push(vec![part.clone()]);
            }
        }
        self.rewrite(outdated)?;
        // They are not this store's own for that.
        self.saved.clear();
        Ok(())
    }

    /// A shard merges only the parts that it has saved itself. Any other can be in a copy of the folder too, in which another
    /// shard works, and its rows would be there twice once the two are copied together.
    fn merge(&mut self, set: TableSet, ranges: Vec<Runs>, fewest: usize) -> Result<()> {
        let is_shard = self.runs != self.folder.manifest.all_runs();
        let parts = self.contents.parts_of(set).filter(|part| !is_shard || self.saved.contains(&part.id()));
        self.rewrite(mergeable(parts, &ranges, fewest))
    }

    /// Makes one part of each group. That only tidies up, so a stop ends it without an error.
    fn rewrite(&mut self, groups: Vec<Vec<Part>>) -> Result<()> {
        for group in groups {
            match group.iter().try_for_each(|part| self.copy(part)).and_then(|()| self.save()) {
                Err(Error::Stopped) => self.abandon_staged(),
                rewritten => rewritten?,
            }
        }
        Ok(())
    }

    fn copy(&mut self, part: &Part) -> Result<()> {
        // Damage must not pass into a part with a fresh checksum.
        if let Some(fault) = self.folder.fault_in(part)? {
            return Err(fault.to_string()).or_cannot("rewrite the parts in", &self.folder.path);
        }
        let set = part.id().set;
        for table in part.tables().filter(|&table| table != Table::Census) {
            let mut cursor = self.folder.rows(part, table, None)?;
            while let Some(batch) = cursor.next_batch()? {
                let runs = part.runs.start..part.runs.start;
                self.add(RowBlock { set, runs, batches: vec![(table, batch)], ..RowBlock::default() })?;
            }
        }
        let census = self.folder.census(std::slice::from_ref(part))?;
        self.add(RowBlock { set, runs: part.runs.clone(), census, ..RowBlock::default() })
    }
}

impl Folder {
    /// Whether a store for `runs` would find anything to clear away or to merge, if their `contents` lack nothing.
    pub(crate) fn is_untidy(&self, contents: &Contents, runs: &[Runs]) -> bool {
        let has_needless_placeholder =
            |table| FileName::Placeholder(table).path_in(&self.path).exists() && !contents.parts_with(table).is_empty();
        let has_small_parts = |(set, _)| !mergeable(contents.parts_of(set), runs, 2).is_empty();
        (self.work().exists() && contents.claims.is_empty())
            || self.manifest.tables().any(has_needless_placeholder)
            || (runs == self.manifest.all_runs() && self.manifest.table_sets().any(has_small_parts))
    }
}

/// Groups of small parts that follow on from each other within one of `ranges`, and are at least `fewest` or no longer small.
fn mergeable<'a>(parts: impl Iterator<Item = &'a Part>, ranges: &[Runs], fewest: usize) -> Vec<Vec<Part>> {
    let is_small = |rows: u64, bytes: u64| rows < SMALL_ROWS && bytes < SMALL_BYTES;
    // Each with its rows and bytes.
    let mut groups: Vec<(Vec<Part>, u64, u64)> = Vec::new();
    for part in parts.filter(|part| touches(ranges, &part.runs) && is_small(part.rows, part.bytes())) {
        let starts_a_range = ranges.iter().any(|runs| runs.start == part.runs.start);
        match groups.last_mut() {
            Some((group, rows, bytes))
                if !starts_a_range && is_small(*rows, *bytes) && group[group.len() - 1].runs.end == part.runs.start =>
            {
                group.push(part.clone());
                *rows += part.rows;
                *bytes += part.bytes();
            }
            _ => groups.push((vec![part.clone()], part.rows, part.bytes())),
        }
    }
    groups.retain(|(group, rows, bytes)| group.len() >= fewest || !is_small(*rows, *bytes));
    groups.into_iter().map(|(group, ..)| group).collect()
}
