//! The `boards` table.

use super::column::{Column, RUN_ID, row_with_columns};
use crate::sim::measures::BoardFeatures;

#[derive(Clone, Debug)]
pub(super) struct BoardRow {
    pub run_id: i64,
    pub features: BoardFeatures,
}

row_with_columns!(BoardRow, columns);

#[rustfmt::skip]
fn columns() -> Vec<Column<BoardRow>> {
    macro_rules! feature {
        ($field:ident, $help:literal) => { Column::new(stringify!($field), $help, |row: &BoardRow| row.features.$field) };
    }
    vec![
        Column::new("run_id", RUN_ID, |row: &BoardRow| row.run_id),
        feature!(product_evenness, "(Σ n)² / (resources × Σ n²), where n is the number of cells that have a resource as a product"),
        feature!(least_supply, "The lowest, over the resources that reactions use up, of units produced a tick / cells whose reaction uses one"),
        feature!(needs_next_door, "Share of the standard cells' needs that are a product of a touching cell"),
        feature!(reciprocal_edges, "Share of edges on which each cell needs a product of the other"),
        feature!(trading_edges, "Share of edges that are trading edges"),
        feature!(lone_cells, "Cells without a trading edge"),
        feature!(largest_component, "Cells in the largest set that trading edges connect; at least 1"),
    ]
}
