//! The counts that the measures are worked out from. `docs/measures.md` defines the terms.

mod groups;
mod log;
mod watcher;

use std::ops::{Index, IndexMut};

pub(in crate::sim::engine) use log::{CellMemory, MeasureLog, Streaks};
pub(in crate::sim::engine) use watcher::MeasureWatcher;

use crate::sim::score::{WINDOWS, window_ends};

/// An episode ends with so many reactions in a row, and quickly if that is at most so many ticks after it opened.
pub(super) const REACTIONS_THAT_REPAIR: u8 = 5;
pub(super) const QUICK_REPAIR: u8 = 20;
/// A swap is a dead loop if neither cell has reacted in the last so many ticks.
pub(super) const DEAD_LOOP_TICKS: u8 = 5;

/// The reactions and the swaps of some ticks.
type Activity = [u64; 2];

/// Something that is counted tick by tick.
#[derive(Clone, Copy)]
pub(crate) enum Sum {
    /// The amounts of the swaps.
    Swapped,
    /// Edge-ticks with an offer in some round.
    OfferingEdges,
    DeadLoops,
    /// Cell-ticks with an unmet need.
    LackingCells,
    /// Slot-ticks that count for `limits_index`.
    EfficientSlots,
    HoardingCells,
    /// From tick 2 on.
    Ignitions,
    ChainedIgnitions,
    Episodes,
    Repairs,
    QuickRepairs,
}

pub(super) const SUMS: usize = Sum::QuickRepairs as usize + 1;

/// A value for each [`Sum`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MeasureSums<T = u64>(pub [T; SUMS]);

impl<T> Index<Sum> for MeasureSums<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, sum: Sum) -> &T {
        &self.0[sum as usize]
    }
}

impl<T> IndexMut<Sum> for MeasureSums<T> {
    #[inline(always)]
    fn index_mut(&mut self, sum: Sum) -> &mut T {
        &mut self.0[sum as usize]
    }
}

/// All that the measures need to know of a run, besides its tally. Mycos count for nothing here, but for their swaps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MeasureCounts {
    pub sums: MeasureSums,
    pub cells: u64,
    pub slot_ticks: u64,
    /// The units of needs that reactions used up.
    pub consumed: u64,
    /// Of the reactions, and of the swaps.
    pub by_window: [[u64; WINDOWS]; 2],
    pub reactions: u64,
    /// Each cell's longest run of reactions, summed.
    pub longest_streaks: u64,
    /// The cells that reacted, and never had an episode.
    pub untroubled_cells: u64,
    /// These four are of the last window.
    pub reacting_cells: u64,
    pub largest_group: u64,
    /// The most reacting cells in one trading group.
    pub most_reacting_together: u64,
    /// The highest (Σ r)² / Σ r² of a trading group that is no pair: how many cells its reactions are in effect spread over.
    pub broadest_group: f64,
}

impl MeasureCounts {
    /// Adds the counts of a part of a board that trades with no other part, and of which it has so many `copies`.
    pub(super) fn add_part(&mut self, part: &Self, copies: u32) {
        let copies = u64::from(copies);
        let lists = [
            (&mut self.sums.0[..], &part.sums.0[..]),
            (self.by_window.as_flattened_mut(), part.by_window.as_flattened()),
        ];
        for (totals, counts) in lists {
            for (total, count) in totals.iter_mut().zip(counts) {
                *total += count * copies;
            }
        }
        self.cells += part.cells * copies;
        self.slot_ticks += part.slot_ticks * copies;
        self.consumed += part.consumed * copies;
        self.reactions += part.reactions * copies;
        self.longest_streaks += part.longest_streaks * copies;
        self.untroubled_cells += part.untroubled_cells * copies;
        self.reacting_cells += part.reacting_cells * copies;
        self.largest_group = self.largest_group.max(part.largest_group);
        self.most_reacting_together = self.most_reacting_together.max(part.most_reacting_together);
        self.broadest_group = self.broadest_group.max(part.broadest_group);
    }

    /// Sets each window's activity, given that up to a tick.
    fn split_into_windows(&mut self, ticks: u32, activity_until: impl Fn(u32) -> Activity) {
        let mut before = Activity::default();
        for (window, end) in window_ends(ticks).into_iter().enumerate() {
            let so_far = activity_until(end);
            for (kind, counts) in self.by_window.iter_mut().enumerate() {
                counts[window] = so_far[kind] - before[kind];
            }
            before = so_far;
        }
    }

    /// Adds what one cell did in the whole run.
    fn add_cell(&mut self, reactions: u32, longest_streak: u32, had_episode: bool) {
        self.cells += 1;
        self.reactions += u64::from(reactions);
        self.longest_streaks += u64::from(longest_streak);
        self.untroubled_cells += u64::from(reactions > 0 && !had_episode);
    }
}

/// The stock from which a slot of this capacity is 90% full.
pub(super) fn nearly_full(capacity: u32) -> u32 {
    (9 * u64::from(capacity)).div_ceil(10) as u32
}
