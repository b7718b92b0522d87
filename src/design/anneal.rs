//! The acceptance rule that all the searches share.

use crate::sim::sources::Xoshiro;

/// A temperature that falls geometrically.
#[derive(Clone, Copy)]
pub(crate) struct Cooling {
    temperature: f64,
    factor: f64,
}

impl Cooling {
    pub(crate) fn new(from: f64, to: f64, steps: u64) -> Self {
        Self { temperature: from, factor: (to / from).powf(1.0 / steps.max(1) as f64) }
    }

    /// Cools by a step, and draws how much that step may raise the cost. Drawing this first lets an evaluation stop
    /// once it is out of reach.
    pub(crate) fn slack(&mut self, random: &mut Xoshiro) -> f64 {
        self.temperature *= self.factor;
        -self.temperature * random.fraction().ln()
    }
}
