//! Estimates of what a run costs on each engine, in nanoseconds of one core, by which `auto` chooses.
//!
//! The numbers are fitted to 45 kinds of board. Only their ratios matter; `benches/figures.py auto` checks them.

use super::Job;
use super::bytes::ByteRules;
use super::lanes::Simd;
use super::scalar::CompactEngine;
use crate::model::CompactBoard;

/// The ticks that the smallest component takes to fill up and start to cycle.
const SHORTEST_RUN: f64 = 100.0;

/// What the estimates go by, summed over a few boards of one combination of parameters.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    boards: f64,
    /// The sum, over the components that the memo cannot hold, of their offers times their ticks until they end or
    /// cycle.
    offer_ticks: f64,
    /// The sum, over the boards, of the ticks that the slowest component takes.
    longest_runs: f64,
}

impl Sample {
    pub(super) fn add(&mut self, engine: &mut CompactEngine, job: &Job, byte_rules: &ByteRules, board: &CompactBoard) {
        let ticks = f64::from(job.ticks());
        let mut longest_run = ticks.min(SHORTEST_RUN);
        engine.large_components(job, byte_rules, board, |offers| {
            // The more offers there are, the longer a component takes to settle into a cycle.
            let run = ticks.min(SHORTEST_RUN + 2.0 * offers as f64);
            self.offer_ticks += run * offers as f64;
            longest_run = longest_run.max(run);
        });
        self.longest_runs += longest_run;
        self.boards += 1.0;
    }

    /// Estimates the cost of one board on the scalar engine.
    pub(super) fn on_scalar(&self, job: &Job) -> f64 {
        150.0 * f64::from(job.form.cells) + 4.0 * rounds(job) * self.offer_ticks / self.boards
    }

    /// Estimates the cost of a whole batch of lanes, which lasts as long as its slowest component.
    pub(super) fn on_lanes(&self, job: &Job, backend: Simd) -> f64 {
        let slowness = match backend {
            Simd::Portable => 1.6,
            Simd::Avx2 => 1.0,
            // Twice the lanes, at a fifth more runs a second.
            Simd::Avx512 => 1.65,
        };
        slowness * rounds(job) * (170.0 * job.form.tiles() as f64 * self.longest_runs + 34.0 * self.offer_ticks)
            / self.boards
    }
}

/// Returns the cost of a tick's swap rounds, with the first as 1. Later rounds have fewer edges left, and count half.
fn rounds(job: &Job) -> f64 {
    1.0 + 0.5 * f64::from(job.rules.swap_rounds.min(5) - 1)
}
