//! The search for a layout: rounds of attempts on all threads.

use std::sync::Mutex;

use super::SolveOptions;
use super::attempt::{Aim, Attempt};
use super::attempt_tally::{AttemptTally, Best, locked};
use super::puzzle::Puzzle;
use super::trial::Trial;
use crate::sim::engine::Runner;
use crate::sim::sources::Xoshiro;
use crate::support::Stop;

/// A search for a layout, as far as it has got.
pub(super) struct LayoutSearch<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) options: &'a SolveOptions<'a>,
    pub(super) best: Best,
    pub(super) evaluations: u64,
    /// How often attempts have been made. Each round has random numbers of its own.
    rounds: u64,
}

impl<'a> LayoutSearch<'a> {
    /// Runs the start, which is the best layout so far.
    pub(super) fn new(puzzle: &'a Puzzle, options: &'a SolveOptions<'a>) -> Self {
        let tiles = puzzle.start.tiles.clone();
        let mut trial = Trial::new(puzzle, Runner::new(options.method, options.closing.clone()));
        let cost = trial.cost(&tiles, f64::INFINITY, f64::INFINITY).unwrap_or(f64::INFINITY);
        Self { puzzle, options, best: Best { cost, tiles }, evaluations: 1, rounds: 0 }
    }

    pub(super) fn stop(&self) -> &'a Stop {
        self.options.stop
    }

    pub(super) fn new_trial(&self) -> Trial<'a> {
        Trial::new(self.puzzle, Runner::new(self.options.method, self.stop().clone()))
    }

    pub(super) fn evaluations_left(&self) -> u64 {
        self.options.max_evaluations.map_or(u64::MAX, |most| most.saturating_sub(self.evaluations))
    }

    /// Makes attempts on all threads, until one succeeds or they have used `max_evaluations`. Returns whether `best` is
    /// then what they aim for.
    pub(super) fn make_attempts(&mut self, aim: &Aim, max_evaluations: u64) -> bool {
        let max_evaluations = max_evaluations.min(self.evaluations_left());
        let cost = aim.cost_of(self.best.cost, self.puzzle.start.moves_to(&self.best.tiles));
        let is_repeatable = self.options.max_evaluations.is_some();
        let all = Mutex::new(AttemptTally::new(
            Best { cost, tiles: self.best.tiles.clone() },
            max_evaluations,
            is_repeatable,
        ));
        self.options.pool.broadcast(|_| {
            let mut trial = self.new_trial();
            let begin = || self.stop().check().ok().and_then(|()| locked(&all).begin());
            while let Some(number) = begin() {
                let random = Xoshiro::stream(self.options.seed, self.rounds << 32 | number);
                Attempt::new(self.puzzle, aim, number, &all, self.stop(), random).run(&mut trial);
                locked(&all).end(number);
            }
        });
        let all = locked(&all);
        self.rounds += 1;
        self.evaluations += all.evaluations;
        // A solution is never given up for a layout that is none.
        if all.best.cost == 0.0 || self.best.cost > 0.0 {
            self.best = all.best.clone();
        }
        all.best.cost == 0.0
    }
}
