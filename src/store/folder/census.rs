//! The census of some of a folder's runs, such as a shard's.

use super::{Folder, Part, Runs, common, joined, read_census, read_part};
use crate::sim::Flag;
use crate::store::tables::{Census, CensusRow, RowCursor, Table};
use crate::support::Result;

/// Counts `ranges` among the `parts`, and returns which runs that covers. A merged part can reach beyond a range. It is
/// then counted from its rows, or else, if it lacks rows for some runs, as a whole.
pub(crate) fn census_within(folder: &Folder, parts: &[Part], ranges: &[Runs]) -> Result<(Vec<Runs>, Vec<CensusRow>)> {
    let mut covered = ranges.to_vec();
    let mut census = Vec::new();
    for part in parts {
        let Some(runs) = ranges.iter().find(|runs| !common(runs, &part.runs).is_empty()) else { continue };
        if common(runs, &part.runs) == part.runs || part.rows < part.runs.end - part.runs.start {
            covered.push(part.runs.clone());
            census.extend(read_census(folder, std::slice::from_ref(part))?);
        } else {
            count_rows(folder, part, runs, &mut census)?;
        }
    }
    Ok((joined(covered), CensusRow::by_combination(census)))
}

fn count_rows(folder: &Folder, part: &Part, runs: &Runs, census: &mut Vec<CensusRow>) -> Result<()> {
    let names = [&["run_id", "combination"], &Census::COUNTED_COLUMNS[..], &Flag::ALL.map(Flag::name)].concat();
    let columns = Table::Runs.defs_named(&names);
    let mut rows = RowCursor::new(std::iter::once(read_part(folder, part, Table::Runs, columns, None)))?;
    while let Some(run_id) = rows.run_id() {
        if runs.contains(&run_id) {
            let get = |column: &str| rows.get(names.iter().position(|&name| name == column)?).as_i64();
            let mut counts = Census::default();
            counts.count_row(get);
            let (combination, first_run_id) = (get("combination").unwrap_or(0) as u32, run_id as i64);
            CensusRow::append(
                census,
                [CensusRow { combination, name: None, parameters: None, first_run_id, census: counts }],
            );
        }
        rows.advance()?;
    }
    Ok(())
}
