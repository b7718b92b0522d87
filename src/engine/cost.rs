//! Estimates of what a run costs on each engine, in nanoseconds of one core. `auto` chooses by them, and sweeps size
//! their blocks by them. Only their ratios matter; `docs/performance.md` says how to check them.

use super::bytes::ByteRules;
use super::lanes::{Backend, Frame};
use super::scalar::Compact;
use crate::scenario::{Board, Parameters};

/// What the large components of a few sample boards suggest about a combination of parameters, for one board.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    boards: f64,
    /// Ticks until a component ends or cycles, times its cells and times its offers.
    cell_ticks: f64,
    offer_ticks: f64,
    cells: f64,
    longest_run: f64,
}

impl Sample {
    pub(super) fn add(&mut self, compact: &mut Compact, parameters: &Parameters, rules: &ByteRules, board: &Board) {
        let ticks = f64::from(parameters.ticks);
        let mut longest_run = ticks.min(SHORTEST_RUN);
        compact.large_components(parameters, rules, board, |cells, offers| {
            // The more offers there are, the longer a component takes to settle into a cycle.
            let run = ticks.min(SHORTEST_RUN + 2.0 * offers as f64);
            self.cell_ticks += run * cells as f64;
            self.offer_ticks += run * offers as f64;
            self.cells += cells as f64;
            longest_run = longest_run.max(run);
        });
        self.longest_run += longest_run;
        self.boards += 1.0;
    }

    pub(super) fn on_scalar(&self, parameters: &Parameters) -> f64 {
        let stepping = 6.0 * self.cell_ticks + 6.0 * self.offer_ticks * rounds(parameters);
        100.0 * f64::from(parameters.cells) + stepping / self.boards
    }

    /// For a whole batch of lanes.
    pub(super) fn on_lanes(&self, parameters: &Parameters, backend: Backend) -> f64 {
        let tiles = Frame::of(parameters).tiles() as f64;
        let crowding = self.cells / self.boards / tiles;
        let slowness = [1.3, 1.0, 1.7][backend as usize];
        slowness * tiles * (100.0 + 300.0 * crowding) * rounds(parameters) * self.longest_run / self.boards
    }
}

/// Ticks in which the smallest component fills up and starts to cycle.
const SHORTEST_RUN: f64 = 100.0;

/// Later rounds have fewer edges left.
fn rounds(parameters: &Parameters) -> f64 {
    1.0 + 0.5 * f64::from(parameters.settings.swap_rounds.min(5) - 1)
}
