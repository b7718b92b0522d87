//! Looking for a solution of few moves. Every single move is tried; beyond that, it is a search and no proof.

use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::attempt::Aim;
use super::attempt_tally::Best;
use super::layout::Layout;
use super::layout_search::LayoutSearch;
use super::puzzle::Puzzle;
use super::trial::Trial;

/// The evaluations, for each cell and besides, after which no shorter solution is expected.
const PATIENCE_PER_CELL: u64 = 150;
const PATIENCE: u64 = 3_000;
/// Single moves are listed for so many cells and tiles together, and the best of those tried first.
const MOVES_PER_BATCH: usize = 1 << 18;

/// A cell, and the tile that it is dragged to.
type SingleMove = (usize, u32);

impl LayoutSearch<'_> {
    /// Tries each single move in short runs. That misses only a circuit that comes alive late.
    pub(super) fn try_likely_single_moves(&mut self) {
        if self.best.cost > 0.0 {
            self.take_single_move(|trial, tiles| trial.cost(tiles, 0.0, 0.0) == Some(0.0));
        }
    }

    /// Replaces the solution in `best` by shorter ones, for as long as it finds any.
    pub(super) fn shorten(&mut self) {
        let patience = PATIENCE + PATIENCE_PER_CELL * self.best.tiles.len() as u64;
        while let moves @ 3.. = self.puzzle.start.moves_to(&self.best.tiles)
            && self.make_attempts(&Aim::FewerMoves { than: moves, solution: self.best.tiles.clone() }, patience)
        {
        }
        if self.puzzle.start.moves_to(&self.best.tiles) > 1 {
            let standard = self.puzzle.standard;
            self.take_single_move(|trial, tiles| trial.meets(standard, tiles) == Some(true));
        }
    }

    /// No move or one, if that is fewer than `best` takes and would do as a hint. It is no solution, but a player would want to know.
    pub(super) fn shortcut_in_play(&mut self) -> Option<Vec<u32>> {
        let Puzzle { start, standard, .. } = self.puzzle;
        let moves = start.moves_to(&self.best.tiles);
        if standard.is_hint || moves == 0 {
            return None;
        }
        let is_a_hint = |trial: &mut Trial<'_>, tiles: &[u32]| trial.meets(standard.for_a_hint(), tiles) == Some(true);
        if is_a_hint(&mut self.new_trial(), &start.tiles) {
            return Some(start.tiles.clone());
        }
        if moves > 1 { self.first_single_move(is_a_hint) } else { None }
    }

    fn take_single_move(&mut self, solves: impl Fn(&mut Trial<'_>, &[u32]) -> bool + Sync) {
        if let Some(tiles) = self.first_single_move(solves) {
            self.best = Best { cost: 0.0, tiles };
        }
    }

    /// The layout after the first single move that `solves` the level.
    fn first_single_move(&mut self, solves: impl Fn(&mut Trial<'_>, &[u32]) -> bool + Sync) -> Option<Vec<u32>> {
        let puzzle = self.puzzle;
        let empty_tiles = puzzle.grid.empty_tiles(&puzzle.start.tiles);
        let mut all = (0..puzzle.start.tiles.len()).flat_map(|cell| empty_tiles.iter().map(move |&tile| (cell, tile)));
        while !self.stop().is_requested() && self.evaluations_left() > 0 {
            let batch: Vec<_> = all.by_ref().take(MOVES_PER_BATCH).collect();
            if batch.is_empty() {
                break;
            }
            let mut moves = self.most_promising_first(&batch);
            moves.truncate(self.evaluations_left().try_into().unwrap_or(usize::MAX));
            let try_one = |trial: &mut Trial<'_>, &single: &SingleMove| {
                !self.stop().is_requested() && {
                    puzzle.evaluations.fetch_add(1, Relaxed);
                    solves(trial, &self.after(single))
                }
            };
            let tries = moves.par_iter().map_init(|| self.new_trial(), try_one);
            let found = self
                .options
                .pool
                .install(|| tries.enumerate().by_exponential_blocks().find_first(|&(_, solves)| solves));
            self.evaluations += found.map_or(moves.len(), |(at, _)| at + 1) as u64;
            if let Some((at, _)) = found {
                return Some(self.after(moves[at]));
            }
        }
        None
    }

    /// Leaves out the moves after which the level cannot be won, and sorts the others by their estimate.
    fn most_promising_first(&self, moves: &[SingleMove]) -> Vec<SingleMove> {
        let grid = &self.puzzle.grid;
        let tools = || (self.new_trial(), self.puzzle.estimator.clone());
        let estimated = moves.par_iter().map_init(tools, |(trial, estimator), &single| {
            let tiles = (!self.stop().is_requested()).then(|| self.after(single))?;
            trial.can_be_joined(&tiles).then(|| (estimator.start(grid, &Layout::new(grid, tiles)), single))
        });
        let mut estimated: Vec<_> = self.options.pool.install(|| estimated.flatten_iter().collect());
        estimated.sort_by(|a, b| a.0.total_cmp(&b.0));
        estimated.into_iter().map(|(_, single)| single).collect()
    }

    fn after(&self, (cell, tile): SingleMove) -> Vec<u32> {
        let mut tiles = self.puzzle.start.tiles.clone();
        tiles[cell] = tile;
        tiles
    }
}
