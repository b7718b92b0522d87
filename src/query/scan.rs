//! Streams over a folder's rows, joining its tables. They are all in the order of `run_id`, so that takes no memory.

use super::{Field, Filter};
use crate::error::{Remedy, Result, refuse};
use crate::folder::{Folder, Part, Purpose};
use crate::tables::{Cursor, Datum, Record, Table};
use crate::text::shown_path;

/// A folder whose parts have been checked.
pub(crate) struct Results {
    pub folder: Folder,
    pub parts: Vec<Part>,
    /// Runs of the plan that are not done yet.
    pub missing: u64,
    pub warnings: Vec<String>,
}

/// Where a joined row is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RowLocation {
    part: usize,
    run: usize,
    /// The row in `cells` or `ticks`.
    detail: Option<(Table, usize)>,
}

/// The present row of a scan.
pub(crate) struct Joined<'a> {
    pub place: RowLocation,
    cursors: &'a [Cursor],
    /// For each field, its cursor and its column there.
    columns: &'a [(usize, usize)],
}

impl Joined<'_> {
    #[inline]
    pub(crate) fn get(&self, field: usize) -> Datum<'_> {
        let (cursor, column) = self.columns[field];
        self.cursors[cursor].get(column)
    }

    /// The filters' fields follow each other, from `first_field` on.
    #[inline]
    fn passes(&self, filters: &[Filter], mut first_field: usize) -> bool {
        filters.iter().all(|filter| {
            let passes = filter.admits(|field| self.get(first_field + field));
            first_field += filter.fields.len();
            passes
        })
    }
}

impl Results {
    pub(crate) fn of(folder: Folder) -> Result<Self> {
        let contents = folder.contents(&folder.all_runs())?;
        if let Some(fault) = contents.faults.first().filter(|_| !contents.needs_recovery) {
            if folder.manifest.purpose == Purpose::Sweep {
                refuse!(Remedy::Resume(folder.plan_file()) => "{fault}");
            }
            refuse!(Remedy::Remake => "{fault}");
        }
        let missing = contents.missing(&folder.all_runs());
        let warnings = folder.warnings(&contents);
        Ok(Self { folder, parts: contents.parts, missing, warnings })
    }

    /// Visits each row that passes the filters: a run, or a cell or tick if any field is of those tables.
    pub(crate) fn scan(
        &self,
        fields: &[Field],
        filters: &[Filter],
        mut visit: impl FnMut(&Joined<'_>) -> Result<()>,
    ) -> Result<()> {
        let mut tables = vec![(Table::Runs, vec!["run_id"])];
        let mut columns = Vec::new();
        for field in fields.iter().chain(filters.iter().flat_map(|filter| &filter.fields)) {
            if !self.folder.manifest.has(field.table) {
                let name = field.heading.name;
                let table = field.table.name();
                refuse!(
                    Remedy::AddTable(table) => "{name} is in the {table} table, which {} lacks",
                    shown_path(&self.folder.path)
                );
            }
            let cursor = tables.iter().position(|(table, _)| *table == field.table).unwrap_or(tables.len());
            tables.extend((cursor == tables.len()).then(|| (field.table, vec!["run_id"])));
            columns.push((cursor, tables[cursor].1.len()));
            tables[cursor].1.push(field.heading.name);
        }
        let is_detail = |at: &usize| matches!(tables[*at].0, Table::Cells | Table::Ticks);
        let (details, by_run): (Vec<_>, Vec<_>) = (0..tables.len()).partition(is_detail);
        if details.len() > 1 {
            refuse!("columns of cells and of ticks cannot be used together, as their rows do not pair up");
        }

        for (at, part) in self.parts.iter().enumerate() {
            let open =
                |(table, names): &(Table, Vec<_>)| self.folder.cursor(part, *table, table.headings_named(names), None);
            let mut cursors = tables.iter().map(open).collect::<Result<Vec<_>>>()?;
            let mut runs = 0;
            let mut rows = 0;
            while details.first().map_or(Ok(true), |&detail| cursors[detail].advance())? {
                let is_behind = |cursors: &[Cursor]| {
                    details.first().is_none_or(|&detail| cursors[0].get(0) != cursors[detail].get(0))
                };
                let mut has_run = runs > 0 && !is_behind(&cursors);
                while !has_run
                    && by_run.iter().try_fold(true, |all, &cursor| cursors[cursor].advance().map(|more| all && more))?
                {
                    runs += 1;
                    has_run = details.is_empty() || !is_behind(&cursors);
                }
                if !has_run {
                    break;
                }
                let place = RowLocation {
                    part: at,
                    run: runs - 1,
                    detail: details.first().map(|&detail| (tables[detail].0, rows)),
                };
                let row = Joined { place, cursors: &cursors, columns: &columns };
                if row.passes(filters, fields.len()) {
                    visit(&row)?;
                }
                rows += 1;
            }
        }
        Ok(())
    }

    /// The whole joined rows, in the order given.
    pub(crate) fn fetch(&self, places: &[RowLocation]) -> Result<Vec<Record>> {
        let mut records = vec![Record::new(); places.len()];
        for (at, part) in self.parts.iter().enumerate() {
            for table in self.folder.manifest.tables() {
                let row_of = |place: &RowLocation| match table {
                    Table::Runs | Table::Measures => Some(place.run),
                    _ => place.detail.filter(|&(other, _)| other == table).map(|(_, row)| row),
                };
                let in_part = places.iter().enumerate().filter(|(_, place)| place.part == at);
                let mut wanted: Vec<_> = in_part.filter_map(|(record, place)| Some((row_of(place)?, record))).collect();
                wanted.sort_unstable();
                let rows: Vec<_> = wanted.chunk_by(|a, b| a.0 == b.0).collect();
                if rows.is_empty() {
                    continue;
                }
                let mut cursor =
                    self.folder.rows(part, table, Some(&rows.iter().map(|same| same[0].0).collect::<Vec<_>>()))?;
                let keys: Vec<_> = table.headings().into_iter().map(|heading| Field { table, heading }.key()).collect();
                for same in rows {
                    if cursor.advance()? {
                        let entries = keys.iter().enumerate().skip(usize::from(table != Table::Runs));
                        let entries = entries.map(|(column, key)| (key.clone(), cursor.get(column).into()));
                        same.iter().for_each(|&(_, record)| records[record].extend(entries.clone()));
                    }
                }
            }
        }
        Ok(records)
    }
}
