//! Which parts are worth merging.

use super::runs::touches;
use super::{Contents, FileName, Folder, Part, Runs};
use crate::store::tables::ROW_GROUP;

/// A part is worth merging while it is below both of these.
const SMALL_ROWS: u64 = 8 * ROW_GROUP as u64;
const SMALL_BYTES: u64 = 64 << 20;

/// Whether a store for `runs` would find anything to clear away or to merge, if their `contents` lack nothing.
pub(crate) fn is_untidy(folder: &Folder, contents: &Contents, runs: &[Runs]) -> bool {
    let has_needless_placeholder =
        |table| FileName::Placeholder(table).path_in(&folder.path).exists() && !contents.parts_with(table).is_empty();
    let has_small_parts = |(set, _)| !mergeable(contents.parts_of(set), runs, 2).is_empty();
    (folder.work().exists() && contents.claims.is_empty())
        || folder.manifest.tables().any(has_needless_placeholder)
        || (runs == folder.manifest.all_runs() && folder.manifest.table_sets().any(has_small_parts))
}

/// Groups of small parts that follow on from each other within one of `ranges`, and are at least `fewest` or no longer small.
pub(super) fn mergeable<'a>(parts: impl Iterator<Item = &'a Part>, ranges: &[Runs], fewest: usize) -> Vec<Vec<Part>> {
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
