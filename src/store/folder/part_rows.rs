//! Reading a part's rows, which a writer may move or merge away at any time.
//!
//! A sweep's rows never change, but for older measures. So a part that has gone since it was listed is read from the one that it was merged into,
//! and a reader sees just the runs that it began with, however long it takes and without holding any file open.

use super::part_files::open_file;
use super::{Folder, Part, Purpose, read_contents};
use crate::store::tables::{CensusRow, ColumnDef, FileBatches, Record, RowCursor, Table, TableFile};
use crate::support::text::shown_path;
use crate::support::{Error, OrCannot, Result};

/// Some columns of a part's rows in a table. With `only`, which has ascending row numbers, just those rows.
pub(crate) fn read_part(
    folder: &Folder,
    part: &Part,
    table: Table,
    columns: Vec<&'static ColumnDef>,
    only: Option<&[usize]>,
) -> Result<FileBatches> {
    Ok(open_table(folder, part, table)?.batches(columns, only, folder.options.stop.clone()))
}

/// The same with all columns, row by row.
pub(crate) fn part_records(
    folder: &Folder,
    part: &Part,
    table: Table,
    only: Option<&[usize]>,
) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
    Ok(read_part(folder, part, table, table.defs(), only)?.records())
}

/// The parts' census: a row for each stretch of runs that have one combination.
pub(crate) fn read_census(folder: &Folder, parts: &[Part]) -> Result<Vec<CensusRow>> {
    let mut rows = Vec::new();
    for part in parts {
        for record in part_records(folder, part, Table::Census, None)? {
            CensusRow::append(&mut rows, [CensusRow::from_record(&record?)]);
        }
    }
    Ok(rows)
}

/// The part's rows in a table.
pub(crate) fn open_table(folder: &Folder, part: &Part, table: Table) -> Result<TableFile> {
    if table == Table::Census {
        return TableFile::new(&folder.file(part.id(), table), part.census.clone());
    }
    if let Some(file) = open_if_unchanged(folder, part, table)? {
        return Ok(file);
    }
    let has_its_rows = |other: &&Part| match folder.purpose() {
        Purpose::Sweep => other.runs.start <= part.runs.start && part.runs.end <= other.runs.end,
        Purpose::Run | Purpose::Search => other.census == part.census,
    };
    loop {
        let contents = read_contents(folder, std::slice::from_ref(&part.runs))?;
        let successor = contents.parts_of(part.id().set).find(has_its_rows);
        // Measures that have been made again are other rows.
        let Some(successor) = successor.filter(|successor| successor.tables().any(|other| other == table)) else {
            let path = shown_path(&folder.file(part.id(), table));
            return Err(Error::Failed(format!("{path} was changed or removed while the folder was being read")));
        };
        if let Some(file) = open_if_unchanged(folder, successor, table)? {
            return file.narrowed_to(&part.runs, folder.options.stop.clone());
        }
    }
}

/// `None` unless it is still the file that was checked.
fn open_if_unchanged(folder: &Folder, part: &Part, table: Table) -> Result<Option<TableFile>> {
    let path = folder.file(part.id(), table);
    let Some(file) = open_file(folder, part, table).or_cannot("read", &path)? else { return Ok(None) };
    let metadata = file.metadata().or_cannot("read", &path)?;
    let is_unchanged = part.files.get(table.name()).is_some_and(|checksum| checksum.bytes == metadata.len())
        && part.checked.get(&table) == Some(&metadata.modified().or_cannot("read", &path)?);
    if is_unchanged { TableFile::new(&path, file).map(Some) } else { Ok(None) }
}

/// A cursor on some columns of a table, across the `parts` that have it.
pub(crate) fn table_cursor(
    folder: &Folder,
    parts: Vec<Part>,
    table: Table,
    columns: Vec<&'static ColumnDef>,
) -> Result<RowCursor> {
    let folder = folder.clone();
    RowCursor::new(parts.into_iter().map(move |part| read_part(&folder, &part, table, columns.clone(), None)))
}
