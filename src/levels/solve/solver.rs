//! Solving a level by moving its cells, so that it meets a [`Standard`].

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::attempt::{Aim, Attempt};
use super::attempts::{Attempts, Best, locked};
use super::estimate::LayoutHeuristic;
use super::moves::StartLayout;
use super::proof;
use super::trial::Trial;
use super::verdict::BestLayout;
use crate::levels::Standard;
use crate::sim::engine::Runner;
use crate::sim::model::{Scenario, Tile, TileGrid};
use crate::sim::sources::Xoshiro;
use crate::support::{EngineChoice, Result, Stop, refuse};

/// One level, with all that the threads which solve it share.
pub(crate) struct LevelSolver {
    /// With the settings to solve it under.
    pub(super) level: Scenario,
    pub(super) standard: Standard,
    pub(super) grid: TileGrid,
    pub(super) start: StartLayout,
    pub(super) estimator: LayoutHeuristic,
    /// For showing progress: runs so far, and the fewest flaws, in halves.
    pub(super) evaluations: AtomicU64,
    pub(super) fewest_flaws: AtomicU64,
}

/// How the search for a layout is made.
pub(crate) struct SolveOptions<'a> {
    pub seed: i64,
    pub max_evaluations: Option<u64>,
    pub wants_fewest_moves: bool,
    /// Each cell's tile in a layout that is nearly a solution, if one is known.
    pub near: Option<&'a [Tile]>,
    pub method: EngineChoice,
    pub pool: &'a rayon::ThreadPool,
    pub stop: &'a Stop,
    /// For the runs without which there is nothing to report.
    pub closing: &'a Stop,
}

impl LevelSolver {
    pub(crate) fn new(level: Scenario, standard: Standard) -> Result<Self> {
        if !level.has_win_check() {
            refuse!("it has no win condition; expected some cells in \"win\": {{\"requiredCells\": […]}}");
        }
        let grid = TileGrid::of(&level)?;
        let start = StartLayout::new(&grid, grid.tiles_of(&level));
        let estimator = LayoutHeuristic::new(&level);
        Ok(Self {
            level,
            standard,
            grid,
            start,
            estimator,
            evaluations: AtomicU64::new(0),
            fewest_flaws: u64::MAX.into(),
        })
    }

    /// Why no layout can win, if that is certain.
    pub(crate) fn obstacle(&self, runner: Runner) -> Option<String> {
        proof::obstacle(&self.level, self.standard.shown.goal).or_else(|| {
            let is_stuck = !self.has_empty_tile()
                && Trial::new(self, runner).meets(self.standard, &self.start.tiles) == Some(false);
            is_stuck.then(|| "the start does not, and the grid has no empty tile to move a cell to".to_owned())
        })
    }

    fn has_empty_tile(&self) -> bool {
        self.grid.open.len() > self.level.cells.len()
    }

    fn numbered(&self, tiles: &[Tile]) -> Vec<u32> {
        tiles.iter().map(|tile| tile.number(self.grid.width)).collect()
    }

    /// Evaluations so far, and the fewest flaws seen.
    pub(crate) fn progress(&self) -> (u64, Option<f64>) {
        (
            self.evaluations.load(Relaxed),
            Some(self.fewest_flaws.load(Relaxed)).filter(|&flaws| flaws < u64::MAX).map(|halves| halves as f64 / 2.0),
        )
    }

    /// Looks for a solution, and returns it or the layout that came closest.
    pub(crate) fn solve(&self, options: &SolveOptions<'_>) -> Result<BestLayout> {
        let mut first_trial = Trial::new(self, Runner::new(options.method, options.closing.clone()));
        let cost = first_trial.cost(&self.start.tiles, f64::INFINITY, f64::INFINITY).unwrap_or(f64::INFINITY);
        let mut search = LayoutSearch {
            solver: self,
            options,
            best: Best { cost, tiles: self.start.tiles.clone() },
            evaluations: 1,
            rounds: 0,
        };
        if options.wants_fewest_moves {
            search.try_likely_single_moves();
        }
        if self.has_empty_tile() {
            let near = options.near.map(|tiles| self.numbered(tiles));
            search.make_attempts(&Aim::AnySolution { near }, u64::MAX);
        }
        // This one is confirmed first, so that running out of time later cannot lose it.
        let found = self.judge(&search.best.tiles, search.evaluations, options)?;
        if !(options.wants_fewest_moves && found.is_solution()) {
            return Ok(found);
        }
        search.shorten();
        let is_new = search.best.tiles != self.grid.tiles_of(&found.scenario);
        let shorter = is_new.then(|| self.judge(&search.best.tiles, search.evaluations, options)).transpose()?;
        let shortcut = search.shortcut_in_play().map(|tiles| self.start.list_moves(&self.level, &self.grid, &tiles));
        let best = shorter.filter(BestLayout::is_solution).unwrap_or(found);
        Ok(BestLayout { evaluations: search.evaluations, shortcut, ..best })
    }

    /// Runs a given layout, which counts as no evaluation. `None` if no moves lead to it.
    pub(crate) fn try_layout(&self, tiles: &[Tile], options: &SolveOptions<'_>) -> Result<Option<BestLayout>> {
        let tiles = self.numbered(tiles);
        (self.has_empty_tile() || tiles == self.start.tiles).then(|| self.judge(&tiles, 0, options)).transpose()
    }
}

/// A search for a layout, as far as it has got.
pub(super) struct LayoutSearch<'a> {
    pub(super) solver: &'a LevelSolver,
    pub(super) options: &'a SolveOptions<'a>,
    pub(super) best: Best,
    pub(super) evaluations: u64,
    /// How often attempts have been made. Each round has random numbers of its own.
    rounds: u64,
}

impl<'a> LayoutSearch<'a> {
    pub(super) fn stop(&self) -> &'a Stop {
        self.options.stop
    }

    pub(super) fn new_trial(&self) -> Trial<'a> {
        Trial::new(self.solver, Runner::new(self.options.method, self.stop().clone()))
    }

    pub(super) fn evaluations_left(&self) -> u64 {
        self.options.max_evaluations.map_or(u64::MAX, |most| most.saturating_sub(self.evaluations))
    }

    /// Makes attempts on all threads, until one succeeds or they have used `max_evaluations`. Returns whether `best` is
    /// then what they aim for.
    pub(super) fn make_attempts(&mut self, aim: &Aim, max_evaluations: u64) -> bool {
        let max_evaluations = max_evaluations.min(self.evaluations_left());
        let cost = aim.cost_of(self.best.cost, self.solver.start.moves_to(&self.best.tiles));
        let is_repeatable = self.options.max_evaluations.is_some();
        let all =
            Mutex::new(Attempts::new(Best { cost, tiles: self.best.tiles.clone() }, max_evaluations, is_repeatable));
        self.options.pool.broadcast(|_| {
            let mut trial = self.new_trial();
            let begin = || self.stop().check().ok().and_then(|()| locked(&all).begin());
            while let Some(number) = begin() {
                let random = Xoshiro::stream(self.options.seed, self.rounds << 32 | number);
                Attempt::new(self.solver, aim, number, &all, self.stop(), random).run(&mut trial);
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
