//! The records that the `cells` and `ticks` tables are made from.
//!
//! On the engines that carry observers, two watchers make them. The byte engines each have a recorder, which exists only if records are
//! wanted, and fills the logs that are here.

mod cause;
mod cell_totals;
mod cell_watcher;
mod tick_log;
mod tick_sums;
mod tick_watcher;

use strum::IntoStaticStr;

pub(super) use cause::StrainSearch;
pub(super) use cell_totals::{CellCounts, CellTotals, CountLog};
pub(super) use cell_watcher::CellWatcher;
pub(super) use tick_log::TickLog;
pub(super) use tick_sums::TickSums;
pub(crate) use tick_watcher::TickWatcher;

use super::CellState;
use crate::sim::model::Resource;
use crate::sim::score::Counts;

/// A run's records. Each list is empty unless it is wanted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Details {
    pub cells: Vec<CellRecord>,
    pub ticks: Vec<TickRecord>,
}

/// Why a cell was strained. For an unmet need, it is the furthest that the need got in the tick's swap rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum StrainCause {
    /// No neighbour had the resource to spare.
    #[default]
    NoSupply,
    /// A neighbour had it to spare, but the cell could make no offer for it.
    NoPayment,
    /// The cell made an offer, or the edge to such a neighbour had already been used.
    Outbid,
    /// A source produced more than its slot could hold.
    SourceFull,
}

impl StrainCause {
    pub(crate) fn name(self) -> &'static str {
        self.into()
    }
}

/// When, why and over which resource a cell was first strained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FirstStrain {
    pub tick: u32,
    pub cause: StrainCause,
    pub resource: Resource,
}

/// What one cell did in a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CellStory {
    pub reactions: u64,
    /// The swaps in which it took part, as asker or giver.
    pub swaps: u64,
    pub swaps_asked: u64,
    pub first_strain: Option<FirstStrain>,
}

/// A cell at the end of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CellRecord {
    pub state: CellState,
    pub story: CellStory,
    /// The first cell, in cell order, of those that the last window's swaps connect it with.
    pub trading_group: u32,
}

/// The counts of one tick, and how the board stood at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TickRecord {
    pub tick: u32,
    pub counts: Counts,
    pub glowing_cells: u32,
    pub strained_cells: u32,
    pub total_score: i64,
    pub alive: bool,
}
