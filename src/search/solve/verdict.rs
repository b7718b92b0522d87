//! The last word on a layout: its runs in full, and for a solution, the agreement of `reference`.

use rayon::prelude::*;

use super::{LevelSolver, Move, SolveOptions};
use crate::engine::{Engine, Runner};
use crate::error::{Error, Result};
use crate::model::Scenario;
use crate::score::Life;

/// A solution, or else the layout that came closest.
pub(crate) struct BestLayout {
    /// As it is loaded.
    pub scenario: Scenario,
    /// The moves from the start, if it is a solution.
    pub moves: Vec<Move>,
    /// No move or one, if that is fewer and wins in play, though it makes no solution.
    pub shortcut: Option<Vec<Move>>,
    /// Its runs as loaded, and after its own number of moves. `None` if time ran out before the run did.
    pub as_loaded: Option<Life>,
    pub in_play: Option<Life>,
    pub verdict: Verdict,
    pub evaluations: u64,
}

/// Whether a layout is a solution.
pub(crate) enum Verdict {
    /// It meets the goal in all its runs, and `reference` has confirmed the two that are reported.
    Solution,
    /// It meets the goal on a fast engine, but time ran out for `reference`.
    Unconfirmed,
    /// It misses the goal after so many moves.
    Misses { moves: u32, life: Life },
    /// Time ran out before its runs did.
    Unknown,
}

impl BestLayout {
    pub(crate) fn is_solution(&self) -> bool {
        matches!(self.verdict, Verdict::Solution)
    }
}

impl LevelSolver {
    pub(super) fn judge(&self, tiles: &[u32], evaluations: u64, options: &SolveOptions<'_>) -> Result<BestLayout> {
        let mut scenario = Scenario { rules: self.level.rules.moves(0), ..self.level.clone() };
        self.grid.place(&mut scenario, tiles);
        let after = |moves: u32| Scenario { rules: scenario.rules.moves(moves), ..scenario.clone() };
        let runner = |engine: Engine| Runner::new(engine.into(), options.stops.closing.clone());

        let reported = [0, self.start.moves_to(tiles).max(1)];
        let others = self.move_counts(tiles).into_iter().filter(|moves| !reported.contains(moves));
        let counts: Vec<_> = reported.into_iter().chain(others).collect();
        let run = |&moves: &u32| runner(Engine::Scalar).tally(&after(moves), self.goal.ticks).map(|tally| tally.life);
        let lives: Vec<_> = options.pool.install(|| counts.par_iter().map(run).collect());
        let miss = counts.iter().zip(&lives).find_map(|(&moves, life)| {
            life.filter(|&life| !self.goal.is_met(life)).map(|life| Verdict::Misses { moves, life })
        });

        let confirm = |&moves: &u32| self.goal.is_met_by(&after(moves), &mut runner(Engine::Reference));
        let verdict = match miss {
            Some(miss) => miss,
            None if lives.contains(&None) => Verdict::Unknown,
            None => match options.pool.install(|| reported.par_iter().map(confirm).collect::<Option<Vec<_>>>()) {
                None => Verdict::Unconfirmed,
                Some(agreements) if !agreements.contains(&false) => Verdict::Solution,
                Some(_) => {
                    let message = "the reference engine does not confirm a solution; this is a bug in cellsweep";
                    return Err(Error::Failed(message.into()));
                }
            },
        };
        let is_solution = matches!(verdict, Verdict::Solution);
        let moves = if is_solution { self.start.list_moves(&self.level, &self.grid, tiles) } else { Vec::new() };
        Ok(BestLayout { scenario, moves, shortcut: None, as_loaded: lives[0], in_play: lives[1], verdict, evaluations })
    }
}
