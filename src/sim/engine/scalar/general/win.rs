//! The win check, which regroups the cells only when the set of edges with recent flows has changed.
//!
//! Direction can be ignored. A swap flows both ways, so only the one swap that the buffer's end cuts in two can leave a
//! one-way edge, and a single one-way edge closes no loop between groups.

use super::window::EventWindow;
use crate::sim::engine::CellState;
use crate::sim::model::{Adjacency, Scenario};
use crate::support::UnionFind;

/// Decides whether the circuit is alive, and keeps what it can of the answer from tick to tick.
#[derive(Default)]
pub(super) struct WinCheck {
    /// Whether each edge had recent flows when it was last looked at.
    recent: Vec<bool>,
    /// Whether those edges connect all required cells, or `None` if that must be worked out again.
    connected: Option<bool>,
    groups: UnionFind,
}

impl WinCheck {
    pub(super) fn reset(&mut self, edges: usize) {
        self.recent.clear();
        self.recent.resize(edges, false);
        self.connected = None;
    }

    pub(super) fn is_alive(
        &mut self,
        tick: u32,
        scenario: &Scenario,
        adjacency: &Adjacency,
        cells: &[CellState],
        events: &EventWindow,
    ) -> bool {
        let win = &scenario.win;
        let since = tick.saturating_sub(scenario.rules.flow_window);
        let glowing = win.cells.iter().all(|&cell| cells[cell].glows());
        if !glowing || !win.resources.iter().all(|&resource| events.has_flowed(resource, since)) {
            return false;
        }
        for (seen, recent) in self.recent.iter_mut().zip(events.two_way_edges(since)) {
            // An added edge cannot part a group, nor a lost one join two.
            if std::mem::replace(seen, recent) != recent && self.connected != Some(recent) {
                self.connected = None;
            }
        }
        *self.connected.get_or_insert_with(|| {
            self.groups.reset(cells.len());
            for (&[a, b], _) in adjacency.edges.iter().zip(&self.recent).filter(|&(_, &recent)| recent) {
                self.groups.join(a as usize, b as usize);
            }
            let group = self.groups.find(win.cells[0]);
            win.cells.iter().all(|&cell| self.groups.find(cell) == group)
        })
    }
}
