//! The `measures`, `cells` and `ticks` tables.

use arrayvec::ArrayVec;
use compact_str::{CompactString, CompactStringExt};

use super::Record;
use super::column::{Column, RUN_ID, Row, row_with_columns};
use crate::sim::engine::{CellRecord, TickRecord};
use crate::sim::measures::{Measures, QUALITIES};
use crate::sim::model::{Role, SLOTS, Scenario, Tile};

#[derive(Clone, Debug)]
pub(crate) struct MeasuresRow {
    pub run_id: i64,
    pub measures: Measures,
}

impl MeasuresRow {
    pub(crate) fn to_record(&self) -> Record {
        self.record()
    }
}

row_with_columns!(MeasuresRow, measures_columns);

#[rustfmt::skip]
fn measures_columns() -> Vec<Column<MeasuresRow>> {
    macro_rules! measure {
        ($field:ident, $help:literal) => { Column::new(stringify!($field), $help, |row: &MeasuresRow| row.measures.$field) };
    }
    let mut columns = vec![Column::new("run_id", RUN_ID, |row: &MeasuresRow| row.run_id)];
    columns.extend(QUALITIES.iter().enumerate().map(|(at, (name, help))| {
        Column::new(name, help, move |row: &MeasuresRow| row.measures.qualities[at])
    }));
    columns.extend([
        measure!(resilience, "Reactions of a damaged copy, averaged over five; null if those were left out"),
        measure!(repairs, "Episodes of unmet need that ended in five reactions in a row"),
        measure!(autonomy, "Each cell's longest run of reactions, summed"),
        measure!(hoarding, "Cell-ticks with a need over half full, unless the cell both reacted and swapped"),
        measure!(dead_loops, "Swaps between cells that had not reacted for five ticks"),
        measure!(failed_swaps, "Edge-ticks with an offer and no swap"),
        Column::new("extended_score", "`total_score` + `resilience` + `repairs` + `autonomy` − `hoarding` − `dead_loops` − `failed_swaps`; null where `resilience` is", |row: &MeasuresRow| {
            row.measures.extended_score()
        }),
        measure!(largest_group, "Cells in the largest set that the last window's swaps connect"),
        measure!(reacting_cells, "Cells that reacted in the last window"),
        measure!(healthy, "`stable`, and `largest_group` and `reacting_cells` are each more than half of the cells"),
        Column::new("quality_index", "`breadth_index` × `sustained_index` × the mean of the other five qualities", |row: &MeasuresRow| {
            row.measures.quality_index()
        }),
    ]);
    columns
}

#[derive(Clone, Debug)]
pub(super) struct CellRow {
    run_id: i64,
    cell: u32,
    id: CompactString,
    tile: Tile,
    product: Option<CompactString>,
    needs: Option<CompactString>,
    resources: [Option<CompactString>; SLOTS],
    first_strain_resource: Option<CompactString>,
    record: CellRecord,
}

impl CellRow {
    pub(super) fn new(run_id: i64, scenario: &Scenario, cell: usize, record: CellRecord) -> Self {
        let design = &scenario.cells[cell];
        let state = &record.state;
        let name = |resource| scenario.resource_name(resource).into();
        let with_role = |role| {
            let names: ArrayVec<_, SLOTS> = state
                .slots
                .iter()
                .filter(|slot| slot.role == role)
                .map(|slot| scenario.resource_name(slot.resource))
                .collect();
            (!names.is_empty()).then(|| names.join_compact(","))
        };
        Self {
            run_id,
            cell: cell as u32,
            id: design.id.as_str().into(),
            tile: design.tile,
            product: with_role(Role::SourceOutput),
            needs: with_role(Role::Need),
            resources: std::array::from_fn(|slot| state.slots.get(slot).map(|slot| name(slot.resource))),
            first_strain_resource: record.story.first_strain.map(|strain| name(strain.resource)),
            record,
        }
    }
}

row_with_columns!(CellRow, cell_columns);

#[rustfmt::skip]
fn cell_columns() -> Vec<Column<CellRow>> {
    type R = CellRow;
    let mut columns = vec![
        Column::new("run_id", RUN_ID, |row: &R| row.run_id),
        Column::new("cell", "Position in cell order, from 0", |row: &R| row.cell),
        Column::text("id", "The cell's id", |row: &R| Some(&row.id)),
        Column::text("kind", "`Standard`, `WhiteMyco` or `RedMyco`", |row: &R| Some(row.record.state.kind.name())),
        Column::new("x", "Column on the grid, from 0", |row: &R| row.tile.x),
        Column::new("y", "Row on the grid, from 0", |row: &R| row.tile.y),
        Column::text("product", "Its `SourceOutput` resources, joined by commas; null if none", |row: &R| row.product.as_deref()),
        Column::text("needs", "Its `Need` resources at the end, likewise", |row: &R| row.needs.as_deref()),
    ];
    let slots = [("resource_1", "stock_1"), ("resource_2", "stock_2"), ("resource_3", "stock_3"), ("resource_4", "stock_4")];
    for (slot, (resource, stock)) in slots.into_iter().enumerate() {
        columns.extend([
            Column::text(resource, "That slot's resource; null if it has no such slot", move |row: &R| row.resources[slot].as_deref()),
            Column::new(stock, "That slot's final stock", move |row: &R| row.record.state.slots.get(slot).map(|slot| slot.quantity)),
        ]);
    }
    columns.extend([
        Column::new("reactions", "Its reactions", |row: &R| row.record.story.reactions),
        Column::new("swaps", "Swaps that it took part in, so each swap counts for two cells", |row: &R| row.record.story.swaps),
        Column::new("swaps_asked", "Of those, the ones that it asked for", |row: &R| row.record.story.swaps_asked),
        Column::new("unmet_need_ticks", "As in `runs`, for this cell alone", |row: &R| row.record.state.unmet_needs),
        Column::new("failed_swap_count", "Always 0, as in the game", |_: &R| 0i64),
        Column::new("source_blocked_ticks", "As in `runs`, for this cell alone", |row: &R| row.record.state.overflows),
        Column::new("over_capacity_ticks", "As in `runs`, for this cell alone", |row: &R| row.record.state.overflows),
        Column::new("first_strained_tick", "Null if never strained", |row: &R| row.record.story.first_strain.map(|strain| strain.tick)),
        Column::text("first_strain_cause", "`no_supply`, `no_payment`, `outbid` or `source_full`", |row: &R| {
            row.record.story.first_strain.map(|strain| strain.cause.name())
        }),
        Column::text("first_strain_resource", "The resource that was lacking or overflowed", |row: &R| row.first_strain_resource.as_deref()),
        Column::new("glowing", "Whether it glows at the end", |row: &R| row.record.state.glows()),
        Column::new("trading_group", "Names the group of cells that the last window's swaps connect, by the lowest `cell` in it", |row: &R| {
            row.record.trading_group
        }),
    ]);
    columns
}

#[derive(Clone, Debug)]
pub(super) struct TickRow {
    pub run_id: i64,
    pub record: TickRecord,
}

row_with_columns!(TickRow, tick_columns);

#[rustfmt::skip]
fn tick_columns() -> Vec<Column<TickRow>> {
    type R = TickRow;
    vec![
        Column::new("run_id", RUN_ID, |row: &R| row.run_id),
        Column::new("tick", "From 1", |row: &R| row.record.tick),
        Column::new("swaps", "In this tick", |row: &R| row.record.counts.swaps),
        Column::new("reactions", "In this tick", |row: &R| row.record.counts.reactions),
        Column::new("strain", "What this tick added to `strain_penalty`", |row: &R| row.record.counts.strain()),
        Column::new("strain_events", "In this tick", |row: &R| row.record.counts.strain_events()),
        Column::new("overflow_events", "In this tick", |row: &R| row.record.counts.overflows),
        Column::new("glowing_cells", "After this tick", |row: &R| row.record.glowing_cells),
        Column::new("strained_cells", "After this tick", |row: &R| row.record.strained_cells),
        Column::new("total_score", "The running score, as the game takes it in this tick", |row: &R| row.record.total_score),
        Column::new("alive", "Whether the win check found the circuit alive", |row: &R| row.record.alive),
    ]
}
