//! Solving a level by moving its cells, so that it meets a [`Standard`].

use std::sync::atomic::Ordering::Relaxed;

use super::attempt::Aim;
use super::layout_search::LayoutSearch;
use super::puzzle::Puzzle;
use super::trial::Trial;
use super::verdict::{BestLayout, judge};
use super::{SolveOptions, proof};
use crate::levels::Standard;
use crate::sim::engine::Runner;
use crate::sim::model::{Scenario, Tile};
use crate::support::Result;

/// Solves one level.
pub(crate) struct LevelSolver(Puzzle);

impl LevelSolver {
    pub(crate) fn new(level: Scenario, standard: Standard) -> Result<Self> {
        Puzzle::new(level, standard).map(Self)
    }

    /// Why no layout can win, if that is certain.
    pub(crate) fn obstacle(&self, runner: Runner) -> Option<String> {
        let puzzle = &self.0;
        proof::obstacle(&puzzle.level, puzzle.standard.shown.goal).or_else(|| {
            let is_stuck = !puzzle.has_empty_tile()
                && Trial::new(puzzle, runner).meets(puzzle.standard, &puzzle.start.tiles) == Some(false);
            is_stuck.then(|| "the start does not, and the grid has no empty tile to move a cell to".to_owned())
        })
    }

    /// Evaluations so far, and the fewest flaws seen.
    pub(crate) fn progress(&self) -> (u64, Option<f64>) {
        let puzzle = &self.0;
        (
            puzzle.evaluations.load(Relaxed),
            Some(puzzle.fewest_flaws.load(Relaxed)).filter(|&flaws| flaws < u64::MAX).map(|halves| halves as f64 / 2.0),
        )
    }

    /// Looks for a solution, and returns it or the layout that came closest.
    pub(crate) fn solve(&self, options: &SolveOptions<'_>) -> Result<BestLayout> {
        let puzzle = &self.0;
        let mut search = LayoutSearch::new(puzzle, options);
        if options.wants_fewest_moves {
            search.try_likely_single_moves();
        }
        if puzzle.has_empty_tile() {
            let near = options.near.map(|tiles| puzzle.numbered(tiles));
            search.make_attempts(&Aim::AnySolution { near }, u64::MAX);
        }
        // This one is confirmed first, so that running out of time later cannot lose it.
        let found = judge(puzzle, &search.best.tiles, search.evaluations, options)?;
        if !(options.wants_fewest_moves && found.is_solution()) {
            return Ok(found);
        }
        search.shorten();
        let is_new = search.best.tiles != puzzle.grid.tiles_of(&found.scenario);
        let shorter = if is_new { Some(judge(puzzle, &search.best.tiles, search.evaluations, options)?) } else { None };
        let shortcut =
            search.shortcut_in_play().map(|tiles| puzzle.start.list_moves(&puzzle.level, &puzzle.grid, &tiles));
        let best = shorter.filter(BestLayout::is_solution).unwrap_or(found);
        Ok(BestLayout { evaluations: search.evaluations, shortcut, ..best })
    }

    /// Runs a given layout, which counts as no evaluation. `None` if no moves lead to it.
    pub(crate) fn try_layout(&self, tiles: &[Tile], options: &SolveOptions<'_>) -> Result<Option<BestLayout>> {
        let puzzle = &self.0;
        let tiles = puzzle.numbered(tiles);
        if !puzzle.has_empty_tile() && tiles != puzzle.start.tiles {
            return Ok(None);
        }
        judge(puzzle, &tiles, 0, options).map(Some)
    }
}
