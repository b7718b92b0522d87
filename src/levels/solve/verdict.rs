//! The last word on a layout: its runs in full, and for a solution, the agreement of `reference`.

use rayon::prelude::*;

use super::puzzle::Puzzle;
use super::{Move, SolveOptions};
use crate::levels::WinTest;
use crate::levels::standard::confirm;
use crate::sim::Life;
use crate::sim::engine::Runner;
use crate::sim::model::Scenario;
use crate::support::{Engine, Error, Result};

/// A solution, or else the layout that came closest.
pub(crate) struct BestLayout {
    /// With the rules of the run that is shown.
    pub scenario: Scenario,
    /// The moves from the start, if it is a solution.
    pub moves: Vec<Move>,
    /// No move or one, if that is fewer and wins in play, though it makes no solution.
    pub shortcut: Option<Vec<Move>>,
    /// The run that is shown, and the one after its own number of moves. `None` if time ran out before the run did.
    pub shown: Option<Life>,
    pub after_own_moves: Option<Life>,
    pub verdict: Verdict,
    pub evaluations: u64,
}

/// Whether a layout is a solution.
pub(crate) enum Verdict {
    /// It passes all tests, and `reference` has confirmed that.
    Solution,
    /// It passes them on a fast engine, but time ran out for `reference`.
    Unconfirmed,
    Fails(WinTest),
    /// Time ran out before its runs did.
    Unknown,
}

impl BestLayout {
    pub(crate) fn is_solution(&self) -> bool {
        matches!(self.verdict, Verdict::Solution)
    }
}

/// Gives the verdict on a layout, which took so many evaluations to find.
pub(super) fn judge(
    puzzle: &Puzzle,
    tiles: &[u32],
    evaluations: u64,
    options: &SolveOptions<'_>,
) -> Result<BestLayout> {
    let shown = puzzle.standard.shown;
    let mut scenario = shown.applied_to(&puzzle.level);
    puzzle.grid.place(&mut scenario, tiles);
    let own_moves = puzzle.start.moves_to(tiles);

    let life = |test: WinTest| test.life(&scenario, &mut fast_runner(options)).ok();
    let (shown, after_own_moves) =
        options.pool.join(|| life(shown), || life(WinTest { moves: own_moves.max(1), ..shown }));
    let verdict = options.pool.install(|| verdict(puzzle, &scenario, own_moves, options))?;
    let is_solution = matches!(verdict, Verdict::Solution);
    let moves = if is_solution { puzzle.start.list_moves(&puzzle.level, &puzzle.grid, tiles) } else { Vec::new() };
    Ok(BestLayout { scenario, moves, shortcut: None, shown, after_own_moves, verdict, evaluations })
}

fn verdict(puzzle: &Puzzle, layout: &Scenario, own_moves: u32, options: &SolveOptions<'_>) -> Result<Verdict> {
    let unless_passed = |test: WinTest| match test.is_passed_by(layout, &mut fast_runner(options)) {
        Ok(true) => None,
        Ok(false) => Some(Verdict::Fails(test)),
        Err(_) => Some(Verdict::Unknown),
    };
    if let Some(verdict) = puzzle.standard.tests(layout, own_moves).into_par_iter().find_map_first(unless_passed) {
        return Ok(verdict);
    }
    let tests = puzzle.standard.tests_to_confirm(layout, own_moves).into_par_iter().with_max_len(1);
    match tests.try_for_each(|test| confirm(test, layout, true, options.closing)) {
        Err(Error::Stopped) => Ok(Verdict::Unconfirmed),
        confirmed => confirmed.map(|()| Verdict::Solution),
    }
}

fn fast_runner(options: &SolveOptions<'_>) -> Runner {
    Runner::new(Engine::Scalar.into(), options.closing.clone())
}
