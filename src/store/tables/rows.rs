//! From runs to their rows, and from those to batches.

use arrow_array::RecordBatch;

use super::boards::BoardRow;
use super::column::Row;
use super::detail::{CellRow, TickRow};
use super::{ColumnDef, MeasuresRow, Record, RunRow, Scalar, Table};
use crate::sim::engine::{CellRecord, TickRecord};
use crate::sim::measures::{BoardFeatures, Measures};
use crate::sim::model::Scenario;

/// One run's row of `runs`, joined with those of `measures` and `boards`.
#[derive(Clone, Debug)]
pub(crate) struct RunValues {
    run: RunRow,
    measures: Option<MeasuresRow>,
    board: Option<BoardRow>,
}

impl RunValues {
    pub(crate) fn new(run: RunRow, measures: Option<Measures>, features: Option<BoardFeatures>) -> Self {
        let run_id = run.run_id;
        let measures = measures.map(|measures| MeasuresRow { run_id, measures });
        Self { run, measures, board: features.map(|features| BoardRow { run_id, features }) }
    }

    /// Null for a column that it lacks.
    pub(crate) fn get(&self, table: Table, def: &ColumnDef) -> Scalar<'_> {
        match (table, self) {
            (Table::Runs, _) => self.run.value(def),
            (Table::Measures, Self { measures: Some(measures), .. }) => measures.value(def),
            (Table::Boards, Self { board: Some(board), .. }) => board.value(def),
            _ => Scalar::Null,
        }
    }
}

/// The rows of some runs, in the order of their `run_id`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    runs: Vec<RunRow>,
    measures: Vec<MeasuresRow>,
    boards: Vec<BoardRow>,
    cells: Vec<CellRow>,
    ticks: Vec<TickRow>,
}

impl Rows {
    /// Adds a run's row of `runs`, and that of `measures` if it has those.
    pub(crate) fn add(&mut self, row: RunRow, measures: Option<Measures>) {
        self.add_measures(row.run_id, measures);
        self.runs.push(row);
    }

    /// For a run whose row of `runs` is stored already.
    pub(crate) fn add_measures(&mut self, run_id: i64, measures: Option<Measures>) {
        self.measures.extend(measures.map(|measures| MeasuresRow { run_id, measures }));
    }

    pub(crate) fn add_board(&mut self, run_id: i64, features: Option<BoardFeatures>) {
        self.boards.extend(features.map(|features| BoardRow { run_id, features }));
    }

    pub(crate) fn add_cells(&mut self, run_id: i64, scenario: &Scenario, records: Vec<CellRecord>) {
        self.cells
            .extend(records.into_iter().enumerate().map(|(cell, record)| CellRow::new(run_id, scenario, cell, record)));
    }

    pub(crate) fn add_ticks(&mut self, run_id: i64, records: Vec<TickRecord>) {
        self.ticks.extend(records.into_iter().map(|record| TickRow { run_id, record }));
    }

    pub(crate) fn measures(&self) -> impl Iterator<Item = &Measures> {
        self.measures.iter().map(|row| &row.measures)
    }

    /// Those of its first run, which it must have.
    pub(crate) fn first_values(&self) -> RunValues {
        RunValues::new(
            self.runs[0].clone(),
            self.measures().next().copied(),
            self.boards.first().map(|row| row.features),
        )
    }

    /// Adds the rows of later runs.
    pub(crate) fn append(&mut self, later: Self) {
        self.runs.extend(later.runs);
        self.measures.extend(later.measures);
        self.boards.extend(later.boards);
        self.cells.extend(later.cells);
        self.ticks.extend(later.ticks);
    }

    /// The rows in all tables.
    pub(crate) fn count(&self) -> usize {
        self.runs.len() + self.measures.len() + self.boards.len() + self.cells.len() + self.ticks.len()
    }

    /// For the tables that have rows.
    pub(crate) fn to_batches(&self) -> Vec<(Table, RecordBatch)> {
        let batches = [
            Row::batch(&self.runs),
            Row::batch(&self.measures),
            Row::batch(&self.boards),
            Row::batch(&self.cells),
            Row::batch(&self.ticks),
        ];
        Table::ALL.into_iter().zip(batches).filter(|(_, batch)| batch.num_rows() > 0).collect()
    }

    /// The rows of one table as JSON objects.
    pub(crate) fn records(&self, table: Table) -> Vec<Record> {
        self.each_record(table).collect()
    }

    /// The same one at a time, as a long table's would take much memory together.
    pub(crate) fn each_record(&self, table: Table) -> Box<dyn Iterator<Item = Record> + '_> {
        match table {
            Table::Runs => Box::new(self.runs.iter().map(Row::record)),
            Table::Measures => Box::new(self.measures.iter().map(Row::record)),
            Table::Boards => Box::new(self.boards.iter().map(Row::record)),
            Table::Cells => Box::new(self.cells.iter().map(Row::record)),
            Table::Ticks => Box::new(self.ticks.iter().map(Row::record)),
            Table::Census => Box::new(std::iter::empty()),
        }
    }
}
