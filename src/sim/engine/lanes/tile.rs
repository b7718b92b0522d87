//! What the grid keeps of a tile from one tick to the next, in every lane at once.

use super::backend::Vector;
use crate::sim::model::SLOTS;

/// The most ticks between updates of a lane's logs. A cell gains at most 5 strain a tick, so a byte holds that much.
pub(super) const TICKS_PER_BYTE: u32 = 48;

/// What has happened to a tile since its lane's logs were last updated. Ticks count from then, and 0 is never.
#[derive(Clone, Copy)]
pub(super) struct TileActivity<V> {
    pub strain: V,
    /// The last tick after which the cell had no strain at all.
    pub last_unstrained: V,
    pub last_reaction: V,
    pub last_sent: [V; SLOTS],
}

/// A tile between two ticks.
#[derive(Clone, Copy)]
pub(super) struct TileState<V> {
    pub resources: [V; SLOTS],
    pub stock: [V; SLOTS],
    pub recent: TileActivity<V>,
    /// A byte that is not 0 once the cell is strained.
    pub strained: V,
    pub snapshot: [V; SLOTS],
}

/// Returns one lane's byte, and leaves 0 in its place.
pub(super) fn take_lane<V: Vector>(vector: &mut V, lane: usize) -> u8 {
    std::mem::take(&mut vector.bytes_mut()[lane])
}

/// Brings the last tick in which something happened up to date, given the last one after `since`, or 0 for none.
pub(super) fn update_last(last: &mut u32, since: u32, recent: u8) {
    *last = std::hint::select_unpredictable(recent > 0, since + u32::from(recent), *last);
}
