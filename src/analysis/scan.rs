//! Streams over rows, joining the tables. They are all in the order of `run_id`, so that takes no memory.

use crate::formula::{Field, Formula};
use crate::store::tables::{ColumnDef, RowCursor, RowPosition, Scalar, Table, TableSource};
use crate::support::{Progress, Result, refuse};

const ROWS_BETWEEN_REPORTS: u64 = 1 << 16;

/// Where a joined row is stored. Locations are ordered as a scan visits them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RowLocation {
    pub(super) run: RowPosition,
    /// The row in `cells` or `ticks`.
    pub(super) detail: Option<(Table, RowPosition)>,
    pub(super) run_id: u64,
}

/// The present row of a scan.
pub(crate) struct JoinedRow<'a> {
    pub run_id: u64,
    readers: &'a Readers,
}

/// The readers of a scan, of which the first is of `runs`.
struct Readers {
    tables: Vec<RowCursor>,
    /// For each field, its reader and its column there.
    columns: Vec<(usize, usize)>,
    /// The readers of `measures` and `boards`, and that of `cells` or `ticks`.
    beside_runs: Vec<usize>,
    detail: Option<(Table, usize)>,
    /// By reader, whether its table has no row for the present run, as it is still being filled.
    lacks_row: [bool; Table::ALL.len()],
}

impl JoinedRow<'_> {
    #[inline]
    pub(crate) fn get(&self, field: usize) -> Scalar<'_> {
        let (reader, column) = self.readers.columns[field];
        if self.readers.lacks_row[reader] { Scalar::Null } else { self.readers.tables[reader].get(column) }
    }

    pub(crate) fn location(&self) -> RowLocation {
        let Readers { tables, detail, .. } = self.readers;
        let detail = detail.map(|(table, reader)| (table, tables[reader].position));
        RowLocation { run: tables[0].position, detail, run_id: self.run_id }
    }
}

/// Visits each row that passes the filters: a run, or a cell or tick if any field is of those tables.
pub(crate) fn scan(
    source: &dyn TableSource,
    fields: &[Field],
    filters: &[Formula],
    visit: &mut dyn FnMut(&JoinedRow<'_>) -> Result<()>,
) -> Result<()> {
    let mut readers = open_readers(source, fields.iter().chain(filters.iter().flat_map(|filter| &filter.fields)))?;
    let mut offer = |run_id, readers: &Readers| {
        let row = JoinedRow { run_id, readers };
        // The fields of each filter follow those of the one before.
        let mut first = fields.len();
        for filter in filters {
            if !filter.holds(|field| row.get(first + field)) {
                return Ok(());
            }
            first += filter.fields.len();
        }
        visit(&row)
    };
    let total = source.run_rows();
    let mut done = 0;
    while let Some(run_id) = readers.tables[0].run_id() {
        for &reader in &readers.beside_runs {
            readers.lacks_row[reader] = !readers.tables[reader].seek(run_id)?;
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
            source.options().report(Progress::Reading { done, total });
        }
    }
    Ok(())
}

/// Visits each run with the values of some formulas. Text counts as null.
pub(crate) fn scan_values(
    source: &dyn TableSource,
    formulas: &[Formula],
    visit: &mut dyn FnMut(&[Scalar<'static>]) -> Result<()>,
) -> Result<()> {
    let fields: Vec<_> = formulas.iter().flat_map(|formula| formula.fields.iter().copied()).collect();
    let mut values = Vec::new();
    scan(source, &fields, &[], &mut |row| {
        values.clear();
        let mut first = 0;
        for formula in formulas {
            values.push(match formula.value(|field| row.get(first + field)) {
                Scalar::Int64(number) => Scalar::Int64(number),
                Scalar::Float64(number) => Scalar::Float64(number),
                Scalar::Bool(on) => Scalar::Bool(on),
                Scalar::Null | Scalar::Text(_) => Scalar::Null,
            });
            first += formula.fields.len();
        }
        visit(&values)
    })
}

fn open_readers<'f>(source: &dyn TableSource, fields: impl Iterator<Item = &'f Field>) -> Result<Readers> {
    let mut tables: Vec<(Table, Vec<&'static ColumnDef>)> = vec![(Table::Runs, Vec::new())];
    let mut columns = Vec::new();
    for field in fields {
        let reader = tables.iter().position(|(table, _)| *table == field.table).unwrap_or(tables.len());
        if reader == tables.len() {
            tables.push((field.table, Vec::new()));
        }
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
    let open = |(table, defs): &(Table, Vec<_>)| source.cursor(*table, table.run_id_and(defs));
    Ok(Readers {
        tables: tables.iter().map(open).collect::<Result<_>>()?,
        columns,
        beside_runs: Table::BESIDE_RUNS.into_iter().filter_map(reader_of).collect(),
        detail: cells.or(ticks),
        lacks_row: Default::default(),
    })
}
