//! The counts of a run's last window: its reacting cells, and its largest and broadest trading groups.

use super::MeasureCounts;
use crate::support::UnionFind;

/// A smaller group has no breadth.
const SMALLEST_CIRCUIT: u32 = 3;

/// A group's cells, and their reactions summed as they are and squared.
#[derive(Clone, Copy, Debug, Default)]
struct GroupSums {
    cells: u32,
    reacting_cells: u32,
    reactions: u64,
    squares: u128,
}

/// Room for the sums of each group, by its lowest member. It is used again from run to run.
#[derive(Debug, Default)]
pub(super) struct GroupMeter(Vec<GroupSums>);

impl GroupMeter {
    /// Adds those counts. `cells` has each cell that counts, in order, with its reactions, and
    /// whether it has reacted in the last window.
    pub(super) fn measure(
        &mut self,
        groups: &mut UnionFind,
        cells: impl Iterator<Item = (usize, u32, bool)>,
        counts: &mut MeasureCounts,
    ) {
        self.0.clear();
        for (cell, reactions, is_reacting) in cells {
            self.0.resize(cell + 1, GroupSums::default());
            let group = &mut self.0[groups.find(cell)];
            group.cells += 1;
            group.reacting_cells += u32::from(is_reacting);
            counts.reacting_cells += u64::from(is_reacting);
            group.reactions += u64::from(reactions);
            group.squares += u128::from(u64::from(reactions).pow(2));
        }
        counts.largest_group = 1;
        for group in &self.0 {
            counts.largest_group = counts.largest_group.max(group.cells.into());
            counts.most_reacting_together = counts.most_reacting_together.max(group.reacting_cells.into());
            if group.cells >= SMALLEST_CIRCUIT && group.reactions > 0 {
                let breadth = (group.reactions as f64).powi(2) / group.squares as f64;
                counts.broadest_group = counts.broadest_group.max(breadth);
            }
        }
    }
}
