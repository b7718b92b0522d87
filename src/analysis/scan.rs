//! Streams over a folder's rows, joining its tables. They are all in the order of `run_id`, so that takes no memory.

use serde_json::Value as Json;

use crate::formula::{Field, Filter};
use crate::store::folder::{Contents, Folder, Purpose, RowPosition, TableReader, TableSet};
use crate::store::tables::{ColumnDef, Record, Scalar, Table};
use crate::support::text::shown_path;
use crate::support::{Progress, Remedy, Result, refuse};

const ROWS_BETWEEN_REPORTS: u64 = 1 << 16;

/// A folder whose parts have been checked, so that its rows can be read.
pub(crate) struct CheckedFolder<'a> {
    pub folder: &'a Folder,
    pub contents: Contents,
}

/// Where a joined row is stored. Locations are ordered as a scan visits them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RowLocation {
    run: RowPosition,
    /// The row in `cells` or `ticks`.
    detail: Option<(Table, RowPosition)>,
    run_id: u64,
}

/// The present row of a scan.
pub(crate) struct JoinedRow<'a> {
    pub run_id: u64,
    readers: &'a Readers,
}

/// The readers of a scan, of which the first is of `runs`.
struct Readers {
    tables: Vec<TableReader>,
    /// For each field, its reader and its column there.
    columns: Vec<(usize, usize)>,
    /// The reader of `measures`, and that of `cells` or `ticks`.
    measures: Option<usize>,
    detail: Option<(Table, usize)>,
    /// The reader of `measures`, if that table has no row for the present run, as it is still being filled.
    without_row: Option<usize>,
}

impl JoinedRow<'_> {
    #[inline]
    pub(crate) fn get(&self, field: usize) -> Scalar<'_> {
        let (reader, column) = self.readers.columns[field];
        if self.readers.without_row == Some(reader) { Scalar::Null } else { self.readers.tables[reader].get(column) }
    }

    pub(crate) fn location(&self) -> RowLocation {
        let Readers { tables, detail, .. } = self.readers;
        let detail = detail.map(|(table, reader)| (table, tables[reader].position));
        RowLocation { run: tables[0].position, detail, run_id: self.run_id }
    }
}

impl<'a> CheckedFolder<'a> {
    /// Refuses a damaged folder, and warns of what is missing or stray.
    pub(crate) fn new(folder: &'a Folder) -> Result<Self> {
        let contents = folder.contents(&folder.manifest.all_runs())?;
        if let Some(fault) = contents.faults.first() {
            let is_sweep = folder.manifest.purpose == Purpose::Sweep;
            refuse!(if is_sweep { Remedy::Resume(folder.plan_file()) } else { Remedy::Remake } => "{fault}");
        }
        folder.warn_about(&contents);
        Ok(Self { folder, contents })
    }

    /// Visits each row that passes the filters: a run, or a cell or tick if any field is of those tables.
    pub(crate) fn scan(
        &self,
        fields: &[Field],
        filters: &[Filter],
        visit: &mut dyn FnMut(&JoinedRow<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut readers = self.readers(fields.iter().chain(filters.iter().flat_map(|filter| &filter.fields)))?;
        let mut offer = |run_id, readers: &Readers| {
            let row = JoinedRow { run_id, readers };
            if Filter::all_admit(filters, fields.len(), |field| row.get(field)) { visit(&row) } else { Ok(()) }
        };
        let total = self.contents.parts.iter().map(|part| part.rows).sum();
        let mut done = 0;
        while let Some(run_id) = readers.tables[0].run_id() {
            if let Some(measures) = readers.measures {
                readers.without_row = (!readers.tables[measures].seek(run_id)?).then_some(measures);
            }
            if let Some((_, detail)) = readers.detail {
                while readers.tables[detail].seek(run_id)? {
                    offer(run_id, &readers)?;
                    readers.tables[detail].advance()?;
                }
            } else {
                offer(run_id, &readers)?;
            }
            readers.tables[0].advance()?;
            done += 1;
            if done % ROWS_BETWEEN_REPORTS == 0 || done == total {
                self.folder.options.report(Progress::Reading { done, total });
            }
        }
        Ok(())
    }

    fn readers<'f>(&self, fields: impl Iterator<Item = &'f Field>) -> Result<Readers> {
        let mut tables: Vec<(Table, Vec<&'static ColumnDef>)> = vec![(Table::Runs, Vec::new())];
        let mut columns = Vec::new();
        for field in fields {
            if !self.folder.manifest.has(field.table) {
                let table = field.table.name();
                let folder = shown_path(&self.folder.path);
                refuse!(Remedy::AddTable(table) => "{} is in the {table} table, which {folder} lacks", field.def.name);
            }
            let reader = tables.iter().position(|(table, _)| *table == field.table).unwrap_or(tables.len());
            tables.extend((reader == tables.len()).then(|| (field.table, Vec::new())));
            let defs = &mut tables[reader].1;
            let column = defs.iter().position(|def| def.name == field.def.name).unwrap_or(defs.len());
            if column == defs.len() {
                defs.push(field.def);
            }
            // A reader's column 0 is `run_id`.
            columns.push((reader, column + 1));
        }
        let reader_of = |wanted| tables.iter().position(|(table, _)| *table == wanted);
        let [cells, ticks] = [Table::Cells, Table::Ticks].map(|table| Some((table, reader_of(table)?)));
        if cells.is_some() && ticks.is_some() {
            refuse!("columns of cells and of ticks cannot be used together, as their rows do not pair up");
        }
        let open = |(table, defs): &(Table, Vec<_>)| self.reader(*table, defs);
        Ok(Readers {
            tables: tables.iter().map(open).collect::<Result<_>>()?,
            columns,
            measures: reader_of(Table::Measures),
            detail: cells.or(ticks),
            without_row: None,
        })
    }

    fn reader(&self, table: Table, columns: &[&'static ColumnDef]) -> Result<TableReader> {
        TableReader::new(self.folder, self.contents.parts_with(table), table, columns)
    }

    /// The whole joined rows, in the order given. A run that `measures` does not have yet gets nulls for those columns.
    pub(crate) fn fetch(&self, locations: &[RowLocation]) -> Result<Vec<Record>> {
        let mut records = vec![Record::new(); locations.len()];
        self.fetch_from(Table::Runs, locations.iter().map(|location| Some(location.run)), &mut records)?;
        if self.folder.manifest.has(Table::Measures) {
            let nulls = Table::Measures.defs().into_iter().skip(1).map(|def| (def.name.to_owned(), Json::Null));
            records.iter_mut().for_each(|record| record.extend(nulls.clone()));
            self.fetch_from(Table::Measures, self.measures_of(locations)?.into_iter(), &mut records)?;
        }
        for table in [Table::Cells, Table::Ticks] {
            let position = |location: &RowLocation| Some(location.detail.filter(|&(other, _)| other == table)?.1);
            self.fetch_from(table, locations.iter().map(position), &mut records)?;
        }
        Ok(records)
    }

    /// Where each run has its row in `measures`: at the same row of the same part, unless that table was added later.
    fn measures_of(&self, locations: &[RowLocation]) -> Result<Vec<Option<RowPosition>>> {
        let parts = self.contents.parts_with(Table::Measures);
        let mut in_order: Vec<_> = locations.iter().zip(0..).collect();
        in_order.sort_unstable();
        let mut positions = vec![None; locations.len()];
        let mut searched: Option<(usize, TableReader)> = None;
        for (location, at) in in_order {
            let part = parts.partition_point(|part| part.runs.end <= location.run_id);
            let Some(holder) = parts.get(part).filter(|part| part.runs.contains(&location.run_id)) else { continue };
            if holder.id().set == TableSet::Original {
                positions[at] = Some(RowPosition { part, row: location.run.row });
                continue;
            }
            let mut reader = match searched.take() {
                Some((other, reader)) if other == part => reader,
                _ => TableReader::new(self.folder, vec![holder.clone()], Table::Measures, &[])?,
            };
            positions[at] = reader.seek(location.run_id)?.then_some(RowPosition { part, ..reader.position });
            searched = Some((part, reader));
        }
        Ok(positions)
    }

    /// Adds a table's columns to each record that has a position in it.
    fn fetch_from(
        &self,
        table: Table,
        positions: impl Iterator<Item = Option<RowPosition>>,
        records: &mut [Record],
    ) -> Result<()> {
        let mut wanted: Vec<_> =
            positions.enumerate().filter_map(|(record, position)| Some((position?, record))).collect();
        wanted.sort_unstable();
        let parts = self.contents.parts_with(table);
        let keys: Vec<_> = table.defs().into_iter().map(|def| Field { table, def }.key()).collect();
        for in_part in wanted.chunk_by(|a, b| a.0.part == b.0.part) {
            let by_row: Vec<_> = in_part.chunk_by(|a, b| a.0 == b.0).collect();
            let rows: Vec<_> = by_row.iter().map(|same| same[0].0.row).collect();
            let mut cursor = self.folder.rows(&parts[in_part[0].0.part], table, Some(&rows))?;
            for same in by_row {
                if cursor.advance()? {
                    let entries = keys.iter().enumerate().skip(usize::from(table != Table::Runs));
                    let entries = entries.map(|(column, key)| (key.clone(), cursor.get(column).into()));
                    same.iter().for_each(|&(_, record)| records[record].extend(entries.clone()));
                }
            }
        }
        Ok(())
    }
}
