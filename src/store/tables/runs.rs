//! The `runs` table.

use std::sync::Arc;

use super::Record;
use super::column::{Column, Row, name_of, parameters_of, row_with_columns};
use crate::sim::parameters::Parameters;
use crate::sim::{Flag, Summary};
use crate::support::text::printable;

/// Where the board of a run came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Seed(i64),
    /// With the seed of its layout, if that was drawn.
    File {
        name: Arc<str>,
        seed: Option<i64>,
    },
}

impl Origin {
    /// A file whose cells stand as it has them.
    pub(crate) fn named(name: &str) -> Self {
        Self::File { name: name.into(), seed: None }
    }

    /// A file that is run under `parameters`. `seed` only counts if those draw a layout.
    pub(crate) fn of_file(name: Arc<str>, parameters: &Parameters, seed: i64) -> Self {
        Self::File { name, seed: parameters.layout.is_drawn().then_some(seed) }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        if let Self::File { name, .. } = self { Some(name) } else { None }
    }

    pub(crate) fn seed(&self) -> Option<i64> {
        match *self {
            Self::Seed(seed) => Some(seed),
            Self::File { seed, .. } => seed,
        }
    }

    pub(crate) fn title(&self) -> String {
        match self {
            Self::Seed(seed) => format!("Seed {seed}"),
            Self::File { name, seed: None } => printable(name).into_owned(),
            Self::File { name, seed: Some(seed) } => format!("{}, seed {seed}", printable(name)),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct RunRow {
    pub run_id: i64,
    pub combination: u32,
    pub origin: Origin,
    pub parameters: Parameters,
    pub summary: Summary,
}

impl RunRow {
    pub(crate) fn to_record(&self) -> Record {
        self.record()
    }

    pub(crate) fn id_of(record: &Record) -> u64 {
        record.get("run_id").and_then(|id| id.as_u64()).unwrap_or(0)
    }

    /// All that it takes to replay a stored row.
    pub(crate) fn inputs_of(record: &Record) -> (Origin, Parameters) {
        let seed = record.get("seed").and_then(|seed| seed.as_i64());
        let origin = match (name_of(record), seed) {
            (None, Some(seed)) => Origin::Seed(seed),
            (name, seed) => Origin::File { name: name.unwrap_or_default().into(), seed },
        };
        (origin, parameters_of(record))
    }
}

row_with_columns!(RunRow, columns);

macro_rules! summary {
    ($field:ident, $help:literal) => {
        Column::new(stringify!($field), $help, |row: &RunRow| row.summary.$field)
    };
}

fn always_zero(name: &'static str) -> Column<RunRow> {
    Column::new(name, "Always 0, as in the game", |_| 0i64)
}

#[rustfmt::skip]
fn columns() -> Vec<Column<RunRow>> {
    let mut columns = vec![
        Column::new("run_id", "Joins the tables; depends only on the plan, and on the steps in which it was extended", |row: &RunRow| row.run_id),
        Column::new("combination", "Number of the combination of parameters, as in `census`", |row: &RunRow| row.combination),
        Column::text("name", "The file's name; null if generated", |row: &RunRow| row.origin.name()),
        Column::new("seed", "Null for a file, unless its layout was drawn", |row: &RunRow| row.origin.seed()),
    ];
    columns.extend(Column::parameters(|row: &RunRow| Some(&row.parameters)));
    columns.extend([
        summary!(touching_pairs, "Edges between cells"),
        summary!(swaps, "Swaps in the whole run"),
        summary!(reactions, "Reactions in the whole run"),
        summary!(strain_events, "Unmet needs and overflows"),
        summary!(overflow_events, "Productions that did not fit"),
        summary!(window_ticks, "Length of a window: a fifth of the run"),
        summary!(first_window_swaps, "Swaps in the first window"),
        summary!(first_window_reactions, "Reactions in the first window"),
        summary!(last_window_swaps, "Swaps in the last window"),
        summary!(last_window_reactions, "Reactions in the last window"),
        summary!(active_cells, "Cells that swapped or reacted in the last window"),
        summary!(glowing_cells, "Cells that glow at the end"),
        summary!(strained_cells, "Cells with any strain"),
        summary!(unmet_need_ticks, "Strain: 1 for each empty need in each tick"),
        always_zero("failed_swap_count"),
        summary!(source_blocked_ticks, "Strain: 1 for each overflow"),
        summary!(over_capacity_ticks, "Strain: 1 more for each overflow"),
        summary!(reaction_score, "10 for each reaction"),
        summary!(flow_diversity_score, "2 for each resource with a flow in the event buffer"),
        summary!(settlement_score, "Reactions in the event buffer"),
        always_zero("resilience_score"),
        always_zero("repair_score"),
        always_zero("autonomy_score"),
        summary!(strain_penalty, "The four strain counters together"),
        always_zero("hoarding_penalty"),
        always_zero("dead_loop_penalty"),
        summary!(total_score, "The scores less the penalties"),
    ]);
    columns.extend(Flag::ALL.map(|flag| Column::new(flag.name(), flag.meaning(), move |row: &RunRow| row.summary.has(flag))));
    columns.extend([
        Column::new("stable", "All five flags hold", |row: &RunRow| row.summary.stable()),
        summary!(won_tick, "The tick in which the level was won; null if never"),
        summary!(alive_ticks, "Ticks in which the circuit was alive"),
        summary!(sustained_ticks, "Living ticks in a row at the end"),
        summary!(low_strain_lost_tick, "The first tick after which more than half of the cells are strained; null if none is"),
        summary!(best_flow, "The highest Flow, which is the score that players see; null without a win condition"),
    ]);
    columns
}
