//! The bench for a score of one's own: checking what it rewards, and fitting its weights to a ranking. `docs/scores.md` has the methods.

pub(crate) mod check;
pub(crate) mod fit;
pub(crate) mod statistics;
