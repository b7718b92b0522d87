//! Reads the whole rows that a scan has picked.

use arrow_array::RecordBatch;
use serde_json::Value as Json;

use super::RowLocation;
use crate::formula::Field;
use crate::store::folder::{TableSet, part_records, table_cursor};
use crate::store::tables::{Record, RowCursor, RowPosition, Table, records_of};
use crate::support::Result;
use crate::sweep::Results;

/// The whole joined rows, in the order given. A run that `measures` or `boards` does not have yet gets nulls for those columns.
pub(crate) fn fetch(results: &Results<'_>, locations: &[RowLocation]) -> Result<Vec<Record>> {
    let mut records = vec![Record::new(); locations.len()];
    fetch_from(results, Table::Runs, locations.iter().map(|location| Some(location.run)), &mut records)?;
    for table in Table::BESIDE_RUNS.into_iter().filter(|&table| results.manifest().has(table)) {
        let nulls = table.defs().into_iter().skip(1).map(|def| (def.name.to_owned(), Json::Null));
        for record in &mut records {
            record.extend(nulls.clone());
        }
        fetch_from(results, table, positions_in(results, table, locations)?.into_iter(), &mut records)?;
    }
    for table in [Table::Cells, Table::Ticks] {
        let position = |location: &RowLocation| Some(location.detail.filter(|&(other, _)| other == table)?.1);
        fetch_from(results, table, locations.iter().map(position), &mut records)?;
    }
    Ok(records)
}

/// Where each run has its row in a table beside `runs`: at the same row of the same part, unless that table was added later.
fn positions_in(results: &Results<'_>, table: Table, locations: &[RowLocation]) -> Result<Vec<Option<RowPosition>>> {
    let Results::Folder(results) = results else {
        return Ok(locations.iter().map(|location| Some(location.run)).collect());
    };
    let parts = results.contents.parts_with(table);
    let mut in_order: Vec<_> = locations.iter().zip(0..).collect();
    in_order.sort_unstable();
    let mut positions = vec![None; locations.len()];
    let mut searched: Option<(usize, RowCursor)> = None;
    for (location, at) in in_order {
        let part = parts.partition_point(|part| part.runs.end <= location.run_id);
        let Some(holder) = parts.get(part).filter(|part| part.runs.contains(&location.run_id)) else { continue };
        if holder.id().set == TableSet::Original {
            positions[at] = Some(RowPosition { part, row: location.run.row });
            continue;
        }
        let mut reader = match searched.take() {
            Some((other, reader)) if other == part => reader,
            _ => table_cursor(results.folder, vec![holder.clone()], table, table.run_id_and(&[]))?,
        };
        positions[at] = reader.seek(location.run_id)?.then_some(RowPosition { part, ..reader.position });
        searched = Some((part, reader));
    }
    Ok(positions)
}

/// Adds a table's columns to each record that has a position in it.
fn fetch_from(
    results: &Results<'_>,
    table: Table,
    positions: impl Iterator<Item = Option<RowPosition>>,
    records: &mut [Record],
) -> Result<()> {
    let mut wanted: Vec<_> = positions.enumerate().filter_map(|(record, position)| Some((position?, record))).collect();
    wanted.sort_unstable();
    let parts = if let Results::Folder(checked) = results { checked.contents.parts_with(table) } else { Vec::new() };
    let keys: Vec<_> = table.defs().into_iter().map(|def| Field { table, def }.key()).collect();
    for in_part in wanted.chunk_by(|a, b| a.0.part == b.0.part) {
        let by_row: Vec<_> = in_part.chunk_by(|a, b| a.0 == b.0).collect();
        let rows: Vec<_> = by_row.iter().map(|same| same[0].0.row).collect();
        let stored = match results {
            Results::Folder(checked) => {
                part_records(checked.folder, &parts[in_part[0].0.part], table, Some(&rows))?.collect::<Result<_>>()?
            }
            Results::Memory(memory) => records_at(memory.tables.batches(table)?, &rows),
        };
        for (same, row) in by_row.into_iter().zip(stored) {
            for &(_, record) in same {
                let entries = keys.iter().cloned().zip(row.values().cloned());
                // Only `runs` keeps the `run_id` that joins them.
                records[record].extend(entries.skip(usize::from(table != Table::Runs)));
            }
        }
    }
    Ok(())
}

/// `rows` are ascending, and count through all batches.
fn records_at(batches: &[RecordBatch], rows: &[usize]) -> Vec<Record> {
    let mut records = Vec::new();
    let mut first = 0;
    for batch in batches {
        while let Some(row) = rows.get(records.len()).filter(|&row| row - first < batch.num_rows()) {
            records.extend(records_of(&batch.slice(row - first, 1)));
        }
        first += batch.num_rows();
    }
    records
}
