//! The win check.

use super::{BufferedEvent, World};

impl World<'_> {
    /// Whether the circuit is alive in this tick.
    pub(super) fn is_alive(&self) -> bool {
        let win = &self.scenario.win;
        if !win.cells.iter().all(|&cell| self.cells[cell].glows()) {
            return false;
        }
        let since = self.tick.saturating_sub(self.scenario.rules.flow_window);
        let mut has_flowed = vec![false; self.scenario.resources.len()];
        let mut forward = vec![Vec::new(); self.cells.len()];
        let mut backward = vec![Vec::new(); self.cells.len()];
        for entry in &self.buffer {
            if let BufferedEvent::Flow { tick, from, to, resource } = *entry
                && tick >= since
            {
                has_flowed[usize::from(resource)] = true;
                forward[from].push(to);
                backward[to].push(from);
            }
        }
        // All reach each other if one reaches all and all reach that one.
        let from_first = reached(win.cells[0], &forward);
        let to_first = reached(win.cells[0], &backward);
        win.resources.iter().all(|&resource| has_flowed[usize::from(resource)])
            && win.cells.iter().all(|&cell| from_first[cell] && to_first[cell])
    }
}

/// Returns, for each cell, whether it can be reached from `start`.
fn reached(start: usize, successors: &[Vec<usize>]) -> Vec<bool> {
    let mut reached = vec![false; successors.len()];
    let mut pending = vec![start];
    while let Some(cell) = pending.pop() {
        if !std::mem::replace(&mut reached[cell], true) {
            pending.extend(&successors[cell]);
        }
    }
    reached
}
