//! The win check. What has glowed and flowed only gets more recent, so it looks again only when something may have run out, and
//! regroups the cells only when the set of edges with recent flows has changed.
//!
//! Direction can be ignored. A swap flows both ways, so only the one swap that the buffer's end cuts in two can leave a
//! one-way edge, and a single one-way edge closes no loop between groups.

use super::board::Board;
use super::window::EventWindow;
use crate::sim::model::{Adjacency, CellKind, Scenario};
use crate::support::UnionFind;

/// Decides whether the circuit is alive, and keeps what it can of the answer from tick to tick.
#[derive(Default)]
pub(super) struct WinCheck {
    /// Before this tick, all required cells are sure to glow.
    glowing_before: u32,
    /// Whether each edge had recent flows when it was last looked at.
    recent: Vec<bool>,
    /// Whether those edges connect all required cells, or `None` if that must be worked out again.
    connected: Option<bool>,
    groups: UnionFind,
}

impl WinCheck {
    pub(super) fn reset(&mut self, edges: usize) {
        self.glowing_before = 0;
        self.recent.clear();
        self.recent.resize(edges, false);
        self.connected = None;
    }

    pub(super) fn is_alive(
        &mut self,
        scenario: &Scenario,
        adjacency: &Adjacency,
        board: &Board,
        events: &mut EventWindow,
    ) -> bool {
        let win = &scenario.win;
        let first_recent = events.first_recent(board.tick, scenario.rules.flow_window);
        let has_flowed = |&resource: &u16| events.by_resource[usize::from(resource)] >= first_recent;
        if !self.all_glow(scenario, board) || !win.resources.iter().all(has_flowed) {
            return false;
        }
        let (mut is_any_added, mut is_any_lost) = (false, false);
        for (was_recent, &latest) in self.recent.iter_mut().zip(&events.by_edge) {
            let is_recent = latest >= first_recent;
            is_any_added |= is_recent & !*was_recent;
            is_any_lost |= *was_recent & !is_recent;
            *was_recent = is_recent;
        }
        // An added edge cannot part a group, nor a lost one join two.
        self.connected.take_if(|&mut connected| if connected { is_any_lost } else { is_any_added });
        *self.connected.get_or_insert_with(|| {
            self.groups.reset(scenario.cells.len());
            for (&[a, b], _) in adjacency.edges.iter().zip(&self.recent).filter(|&(_, &recent)| recent) {
                self.groups.join(a as usize, b as usize);
            }
            let group = self.groups.find(win.cells[0]);
            win.cells.iter().all(|&cell| self.groups.find(cell) == group)
        })
    }

    fn all_glow(&mut self, scenario: &Scenario, board: &Board) -> bool {
        if board.tick >= self.glowing_before {
            let mut least_glow = u32::MAX;
            for &cell in &scenario.win.cells {
                if scenario.cells[cell].kind != CellKind::WhiteMyco {
                    least_glow = least_glow.min(board.glow(cell));
                }
                if least_glow == 0 {
                    return false;
                }
            }
            self.glowing_before = board.tick.saturating_add(least_glow);
        }
        true
    }
}
