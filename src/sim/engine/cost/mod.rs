//! Estimates of what a run costs on each engine, in nanoseconds of one core, by which `auto` chooses.
//!
//! An estimate is a weighted sum of a few amounts of work. A tool in `tests.rs` fits the weights, of which only the
//! ratios matter.

#[cfg(test)]
mod tests;

use super::Job;
use super::bytes::ByteRules;
use super::scalar::{CompactEngine, MAX_SMALL_OFFERS};
use crate::sim::model::CompactBoard;
use crate::support::Simd;

/// The ticks that the smallest component takes to fill up and start to cycle.
const SHORTEST_RUN: f64 = 100.0;

/// An amount of each kind of work, or what one unit of each costs.
#[derive(Clone, Copy, Debug)]
struct Work {
    /// For one board. See [`CostSample::work`] for the kinds.
    scalar: [f64; 4],
    /// For a whole batch of lanes.
    lanes: [f64; 4],
}

fn weights(backend: Simd) -> Work {
    match backend {
        Simd::Portable => Work { scalar: [62.69, 4.35, 4.63, 2.28], lanes: [42.16, 3.06, 51.37, 5.08] },
        Simd::Avx2 => Work { scalar: [62.89, 2.27, 1.70, 2.27], lanes: [54.60, 4.14, 46.19, 9.21] },
        Simd::Avx512 => Work { scalar: [60.31, 2.14, 1.50, 2.02], lanes: [91.83, 2.65, 77.27, 14.99] },
    }
}

fn weighted_sum(amounts: &[f64], weights: &[f64]) -> f64 {
    amounts.iter().zip(weights).map(|(amount, weight)| amount * weight).sum()
}

/// What the estimates go by, summed over a few boards of one combination of parameters.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CostSample {
    boards: f64,
    /// The sums, over the small and the large components that the memo cannot hold, of their offers times their ticks
    /// until they end or cycle.
    small_offer_ticks: f64,
    large_offer_ticks: f64,
    /// The sum, over the boards, of the ticks that the slowest component takes.
    longest_runs: f64,
}

impl CostSample {
    pub(super) fn add(&mut self, engine: &mut CompactEngine, job: &Job, byte_rules: &ByteRules, board: &CompactBoard) {
        let ticks = f64::from(job.ticks());
        let shortest_run = if job.outputs.tick_records { ticks } else { SHORTEST_RUN };
        let mut longest_run = ticks.min(shortest_run);
        engine.stepped_components(job, byte_rules, board, |offers| {
            // The more offers there are, the longer a component takes to settle into a cycle.
            let run = ticks.min(shortest_run + 2.0 * offers as f64);
            let sum =
                if offers <= MAX_SMALL_OFFERS { &mut self.small_offer_ticks } else { &mut self.large_offer_ticks };
            *sum += run * offers as f64;
            longest_run = longest_run.max(run);
        });
        self.longest_runs += longest_run;
        self.boards += 1.0;
    }

    /// Estimates the cost of one board on the scalar engine.
    pub(super) fn on_scalar(&self, job: &Job, backend: Simd) -> f64 {
        weighted_sum(&self.work(job).scalar, &weights(backend).scalar)
    }

    /// Estimates the cost of a whole batch of lanes, which lasts as long as its slowest component.
    pub(super) fn on_lanes(&self, job: &Job, backend: Simd) -> f64 {
        weighted_sum(&self.work(job).lanes, &weights(backend).lanes)
    }

    fn work(&self, job: &Job) -> Work {
        // Later rounds have fewer edges left, and count half. Few boards still swap after the fifth.
        let rounds = 1.0 + 0.5 * f64::from(job.rules.swap_rounds.min(5) - 1);
        let measures = f64::from(u8::from(job.outputs.is_metered()));
        let cells = f64::from(job.form.cells) * self.boards;
        let offer_ticks = self.small_offer_ticks + self.large_offer_ticks;
        let tile_ticks = job.form.tiles() as f64 * self.longest_runs;
        let scalar = [cells, rounds * self.small_offer_ticks, rounds * self.large_offer_ticks, measures * offer_ticks];
        // An edge costs as much with offers in one lane as in all, so the first offers on a grid are the dearest.
        let lanes = [tile_ticks, offer_ticks, rounds * (tile_ticks * offer_ticks).sqrt(), measures * tile_ticks];
        Work { scalar: scalar.map(|sum| sum / self.boards), lanes: lanes.map(|sum| sum / self.boards) }
    }
}
