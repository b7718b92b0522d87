//! The six tables.

use arrow_schema::SchemaRef;
use serde::Serialize;
use strum::IntoStaticStr;

use super::boards::BoardRow;
use super::column::Row;
use super::detail::{CellRow, TickRow};
use super::{CensusRow, ColumnDef, MeasuresRow, RunRow};
use crate::sim::measures::ExtraTables;
use crate::support::text::grouped;
use crate::support::{Result, lookup, refuse};

/// A run's rows are held in memory together.
const MAX_TICK_ROWS: u32 = 10_000_000;

/// A table of results. `docs/tables.md` lists the columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, Serialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Table {
    /// A row a run: its parameters, the game's numbers and the stability flags.
    Runs,
    /// A row a run: the measures beyond the game's score.
    Measures,
    /// A row a run: what can be told of its board without running it.
    Boards,
    /// A row a cell.
    Cells,
    /// A row a tick.
    Ticks,
    /// Counts of all runs evaluated, kept or not. A combination can have several rows, which add up.
    Census,
}

macro_rules! for_rows_of {
    ($table:expr, $row:ident => $result:expr) => {
        match $table {
            Table::Runs => {
                type $row = RunRow;
                $result
            }
            Table::Measures => {
                type $row = MeasuresRow;
                $result
            }
            Table::Boards => {
                type $row = BoardRow;
                $result
            }
            Table::Cells => {
                type $row = CellRow;
                $result
            }
            Table::Ticks => {
                type $row = TickRow;
                $result
            }
            Table::Census => {
                type $row = CensusRow;
                $result
            }
        }
    };
}

impl Table {
    pub(crate) const ALL: [Self; 6] =
        [Self::Runs, Self::Measures, Self::Boards, Self::Cells, Self::Ticks, Self::Census];
    /// Those whose rows pair up with the rows of `runs`.
    pub(crate) const BESIDE_RUNS: [Self; 2] = [Self::Measures, Self::Boards];

    /// The name of its folder.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Its columns, the same in every batch and file.
    pub fn schema(self) -> SchemaRef {
        for_rows_of!(self, R => R::layout().schema.clone())
    }

    pub(crate) fn defs(self) -> Vec<&'static ColumnDef> {
        for_rows_of!(self, R => R::layout().defs().collect())
    }

    /// The defs of those of `names` that the table has, in the order of `names`.
    pub(crate) fn defs_named(self, names: &[&str]) -> Vec<&'static ColumnDef> {
        let defs = self.defs();
        names.iter().filter_map(|&name| defs.iter().copied().find(|def| def.name == name)).collect()
    }

    /// `run_id`, and then these columns.
    pub(crate) fn run_id_and(self, columns: &[&'static ColumnDef]) -> Vec<&'static ColumnDef> {
        [&self.defs_named(&["run_id"]), columns].concat()
    }

    /// Reads the names of tables, with commas between them.
    ///
    /// # Errors
    /// If one is not the name of a table.
    #[doc(hidden)]
    pub fn parse_list(names: &str) -> Result<Vec<Self>> {
        names.split(',').filter(|name| !name.trim().is_empty()).map(Self::named).collect()
    }

    pub(crate) fn named(name: &str) -> Result<Self> {
        lookup("table", name, Self::ALL.map(|table| (table.name(), table)))
    }
}

/// Just what these tables take.
impl FromIterator<Table> for ExtraTables {
    fn from_iter<I: IntoIterator<Item = Table>>(tables: I) -> Self {
        let tables: Vec<_> = tables.into_iter().collect();
        let has = |table| tables.contains(&table);
        Self {
            measures: has(Table::Measures),
            boards: has(Table::Boards),
            cells: has(Table::Cells),
            ticks: has(Table::Ticks),
        }
    }
}

impl ExtraTables {
    /// All that are written, `census` last.
    pub(crate) fn tables(self) -> impl Iterator<Item = Table> + Clone {
        Table::ALL
            .into_iter()
            .zip([true, self.measures, self.boards, self.cells, self.ticks, true])
            .filter_map(|(table, wanted)| wanted.then_some(table))
    }

    /// All but `runs` and `census`, which are always written.
    pub(crate) fn optional(self) -> impl Iterator<Item = Table> {
        self.tables().filter(|table| ![Table::Runs, Table::Census].contains(table))
    }

    /// The flag that asks for them, or nothing if there are none.
    pub(crate) fn as_flag(self) -> String {
        let names: Vec<_> = self.optional().map(Table::name).collect();
        if names.is_empty() { String::new() } else { format!("--tables {}", names.join(",")) }
    }

    /// These tables, and those too.
    pub(crate) fn with(self, others: impl IntoIterator<Item = Table>) -> Self {
        self.tables().chain(others).collect()
    }

    pub(crate) fn check_ticks(self, ticks: u32) -> Result<()> {
        if self.ticks && ticks > MAX_TICK_ROWS {
            refuse!("ticks {ticks} is over the limit of {} for the ticks table", grouped(MAX_TICK_ROWS));
        }
        Ok(())
    }
}
