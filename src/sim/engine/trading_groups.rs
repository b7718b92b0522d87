//! The groups of cells that the swaps of a run's last window connect.

use crate::sim::score::before_last_window;
use crate::support::UnionFind;

/// When each edge last carried a swap.
#[derive(Debug, Default)]
pub(super) struct LastSwaps {
    /// By edge, its cells and that tick, or 0 for never.
    pub edges: Vec<([u32; 2], u32)>,
    groups: UnionFind,
}

impl LastSwaps {
    /// For an observer, who learns an edge's cells from its swaps.
    pub(super) fn of_unknown_edges(cells: usize) -> Self {
        Self { edges: vec![Default::default(); 2 * cells], groups: UnionFind::default() }
    }

    /// Groups the cells of a run that ends now, after so many ticks.
    pub(super) fn groups(&mut self, cells: usize, ticks: u32) -> &mut UnionFind {
        self.groups.reset(cells);
        for &([first, second], last_swap) in &self.edges {
            if last_swap > before_last_window(ticks) {
                self.groups.join(first as usize, second as usize);
            }
        }
        &mut self.groups
    }
}
