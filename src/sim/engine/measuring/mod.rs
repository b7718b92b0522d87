//! The counts that the measures are worked out from. `docs/measures.md` defines the terms.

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

/// Something that is counted tick by tick.
#[derive(Clone, Copy)]
pub(crate) enum Sum {
    /// The amounts of the swaps.
    Swapped,
    /// Edge-ticks with an offer in some round.
    OfferingEdges,
    DeadLoops,
    /// Cell-ticks in which the cell gained strain.
    StrainingCells,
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MeasureCounts {
    pub sums: MeasureSums,
    pub cells: u64,
    pub slot_ticks: u64,
    /// The units of needs that reactions used up.
    pub consumed: u64,
    pub reactions_by_window: [u64; WINDOWS],
    /// Each cell's reactions, summed as they are and squared.
    pub reactions: u64,
    pub squared_reactions: u128,
    /// Each cell's longest run of reactions, summed.
    pub longest_streaks: u64,
    /// The cells that have a need, and never an episode.
    pub untroubled_cells: u64,
    /// Both are of the last window.
    pub reacting_cells: u64,
    pub largest_group: u64,
}

impl MeasureCounts {
    /// Adds the counts of a part of a board that trades with no other part, and of which it has so many `copies`.
    pub(super) fn add_part(&mut self, part: &Self, copies: u32) {
        let copies = u64::from(copies);
        let lists =
            [(&mut self.sums.0[..], &part.sums.0[..]), (&mut self.reactions_by_window, &part.reactions_by_window)];
        for (totals, counts) in lists {
            for (total, count) in totals.iter_mut().zip(counts) {
                *total += count * copies;
            }
        }
        self.cells += part.cells * copies;
        self.slot_ticks += part.slot_ticks * copies;
        self.consumed += part.consumed * copies;
        self.reactions += part.reactions * copies;
        self.squared_reactions += part.squared_reactions * u128::from(copies);
        self.longest_streaks += part.longest_streaks * copies;
        self.untroubled_cells += part.untroubled_cells * copies;
        self.reacting_cells += part.reacting_cells * copies;
        self.largest_group = self.largest_group.max(part.largest_group);
    }

    /// Sets each window's reactions, given those up to a tick.
    fn split_into_windows(&mut self, ticks: u32, reactions_until: impl Fn(u32) -> u64) {
        let mut before = 0;
        self.reactions_by_window = window_ends(ticks).map(|end| {
            let so_far = reactions_until(end);
            so_far - std::mem::replace(&mut before, so_far)
        });
    }

    /// Adds what one cell did in the whole run.
    fn add_cell(&mut self, reactions: u32, longest_streak: u32, is_untroubled: bool, is_reacting: bool) {
        self.cells += 1;
        self.reactions += u64::from(reactions);
        self.squared_reactions += u128::from(reactions).pow(2);
        self.longest_streaks += u64::from(longest_streak);
        self.untroubled_cells += u64::from(is_untroubled);
        self.reacting_cells += u64::from(is_reacting);
    }
}

/// The stock from which a slot of this capacity is 90% full.
pub(super) fn nearly_full(capacity: u32) -> u32 {
    (9 * u64::from(capacity)).div_ceil(10) as u32
}
