//! Keeps count of the attempts that threads make side by side.
//!
//! Where it has to be repeatable, the result is that of making the attempts one after another until the evaluations are
//! used up. An attempt cannot know its share while earlier ones still run, so it may do too much, and the excess is
//! left out when it is settled.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The best layout so far, as each cell's tile, and its cost.
#[derive(Clone)]
pub(super) struct Best {
    pub cost: f64,
    pub tiles: Vec<u32>,
}

/// What one attempt has done so far.
#[derive(Default)]
struct AttemptLog {
    evaluations: u64,
    /// Each new best, with the evaluations that it took to get there.
    gains: Vec<(u64, Best)>,
    is_over: bool,
}

impl AttemptLog {
    fn has_succeeded(&self) -> bool {
        self.gains.last().is_some_and(|(_, best)| best.cost == 0.0)
    }
}

/// All the attempts at a level. They are settled, and so enter the result, in the order in which they began.
pub(super) struct AttemptTally {
    max_evaluations: u64,
    /// If not, the first success ends all attempts.
    is_repeatable: bool,
    /// The best layout, of the one set out from and the settled attempts, and below it the evaluations of those.
    pub best: Best,
    pub evaluations: u64,
    /// The attempts that are not settled, from number `first_open` on.
    open: VecDeque<AttemptLog>,
    first_open: u64,
}

pub(super) fn locked(attempts: &Mutex<AttemptTally>) -> MutexGuard<'_, AttemptTally> {
    attempts.lock().unwrap_or_else(PoisonError::into_inner)
}

impl AttemptTally {
    pub(super) fn new(best: Best, max_evaluations: u64, is_repeatable: bool) -> Self {
        Self { max_evaluations, is_repeatable, best, evaluations: 0, open: VecDeque::new(), first_open: 1 }
    }

    /// Begins a new attempt and returns its number, if one could still count.
    pub(super) fn begin(&mut self) -> Option<u64> {
        let number = self.first_open + self.open.len() as u64;
        self.can_count(number).then(|| self.open.push_back(AttemptLog::default())).map(|()| number)
    }

    /// Whether a further evaluation of this attempt could be part of the result. Once false, it stays false.
    pub(super) fn can_count(&self, number: u64) -> bool {
        let rivals = if self.is_repeatable { (number - self.first_open + 1) as usize } else { usize::MAX };
        let mut rivals = self.open.iter().take(rivals);
        let used = self.evaluations + rivals.clone().map(|attempt| attempt.evaluations).sum::<u64>();
        self.best.cost > 0.0 && used < self.max_evaluations && !rivals.any(AttemptLog::has_succeeded)
    }

    /// Counts an evaluation. `gain` is its layout, if that is the attempt's best so far.
    pub(super) fn record(&mut self, number: u64, gain: Option<Best>) {
        let attempt = &mut self.open[(number - self.first_open) as usize];
        attempt.evaluations += 1;
        attempt.gains.extend(gain.map(|best| (attempt.evaluations, best)));
    }

    /// Ends an attempt, and settles all that are over and have no running attempt before them.
    pub(super) fn end(&mut self, number: u64) {
        self.open[(number - self.first_open) as usize].is_over = true;
        while let Some(attempt) = self.open.pop_front_if(|attempt| attempt.is_over) {
            self.first_open += 1;
            let counted = if !self.is_repeatable {
                attempt.evaluations
            } else if self.best.cost == 0.0 {
                0
            } else {
                attempt.evaluations.min(self.max_evaluations.saturating_sub(self.evaluations))
            };
            self.evaluations += counted;
            let last_gain = attempt.gains.into_iter().rfind(|(evaluations, _)| *evaluations <= counted);
            if let Some((_, best)) = last_gain.filter(|(_, best)| best.cost < self.best.cost) {
                self.best = best;
            }
        }
    }
}
