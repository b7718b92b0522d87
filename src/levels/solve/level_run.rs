//! Solving one level, from reading it to saving its solution.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::solution_files::SolutionFiles;
use super::verdict::BestLayout;
use super::{LevelSolver, SolveOptions, SolveOutcome};
use crate::levels::Standard;
use crate::sim::engine::Runner;
use crate::sim::model::{Scenario, Tile};
use crate::sim::parameters::{Overrides, Parameter};
use crate::store::safe_write::Guard;
use crate::support::text::shown_path;
use crate::support::{Error, Remedy, Result, RunOptions, Stop};
use crate::sweep::input::InputFile;

/// What all levels are solved under.
pub(super) struct SolveSettings {
    /// The values that beat a level's own.
    pub overrides: Overrides,
    pub standard: Standard,
    pub seed: i64,
    pub max_evaluations: Option<u64>,
    pub wants_fewest_moves: bool,
    pub near: Option<Vec<Tile>>,
}

/// What solving one level needs, while its time runs.
pub(super) struct LevelRun<'a> {
    pub settings: &'a SolveSettings,
    /// Their stop comes after the grace, and `stop` before it.
    pub options: RunOptions,
    pub stop: &'a Stop,
    pub pool: &'a rayon::ThreadPool,
    /// It is set once the level is read, and the heartbeat then shows its progress.
    pub solver: &'a OnceLock<LevelSolver>,
}

impl LevelRun<'_> {
    pub(super) fn solve_in_memory(&self, level: &Scenario) -> Result<SolveOutcome> {
        let solver = self.prepare(level)?;
        match solver.obstacle(Runner::of(&self.options)) {
            Some(reason) => Ok(SolveOutcome::impossible(&reason)),
            None => Ok(self.outcome(solver.solve(&self.search_options())?, None)),
        }
    }

    pub(super) fn solve_file(&self, file: &InputFile, out: Option<&Path>, guard: &Guard) -> Result<SolveOutcome> {
        let within_file = |error: Error| error.within(shown_path(&file.path));
        let read = file.read_and_warn(&self.options)?;
        let Some(out) = out else { return self.solve_in_memory(&read.scenario).map_err(within_file) };
        // `win_duration` sets the goal, and leaves the level as it is.
        let is_saved = |parameter: &Parameter| parameter.is_held_by_files() && parameter.name != "win_duration";
        let settings = self.settings.overrides.only(is_saved);
        let saves_start = !settings.is_empty();
        let read =
            self.options.stop.wait_for(move || read.repaired()?.with_settings(&settings)).map_err(within_file)?;
        let solver = self.prepare(&read.scenario).map_err(within_file)?;
        if let Some(reason) = solver.obstacle(Runner::of(&self.options)) {
            return Ok(SolveOutcome::impossible(&reason));
        }

        let files = SolutionFiles::new(file, &read, saves_start, out, guard)?;
        let may_write = files.check();
        if (may_write.is_err() || !files.is_own())
            && let Some(earlier) = self.earlier_solution(solver, &files)?
        {
            files.save_start()?;
            return Ok(SolveOutcome { already_solved: true, ..self.outcome(earlier, Some(files.solution)) });
        }
        may_write?;
        let best = solver.solve(&self.search_options())?;
        let saved = files.save(&best, self.settings.seed, &self.options)?;
        if best.is_solution() && saved != files.solution {
            let wanted = shown_path(&files.solution);
            self.options
                .warn(format_args!("{wanted} has appeared meanwhile, so the solution is {}", shown_path(&saved)));
        }
        Ok(self.outcome(best, Some(saved)))
    }

    /// The layout in the solution's file, if there is one and it meets the goal.
    fn earlier_solution(&self, solver: &LevelSolver, files: &SolutionFiles<'_>) -> Result<Option<BestLayout>> {
        let Some(tiles) = files.earlier_layout() else { return Ok(None) };
        let earlier = solver.try_layout(&tiles, &self.search_options())?.filter(BestLayout::is_solution);
        match &earlier {
            None => self.options.stop.check()?,
            Some(earlier) if self.settings.wants_fewest_moves && earlier.moves.len() > 1 => {
                let message = format!("{} is kept, and so not shortened", shown_path(&files.solution));
                self.options.advise(message, files.is_own().then_some(Remedy::Overwrite));
            }
            Some(_) => {}
        }
        Ok(earlier)
    }

    fn prepare(&self, level: &Scenario) -> Result<&LevelSolver> {
        let level = self.settings.overrides.applied_to(level.clone())?;
        let standard = self.settings.standard;
        let solver = self.options.stop.wait_for(move || LevelSolver::new(level, standard))?;
        Ok(self.solver.get_or_init(|| solver))
    }

    fn search_options(&self) -> SolveOptions<'_> {
        SolveOptions {
            seed: self.settings.seed,
            max_evaluations: self.settings.max_evaluations,
            wants_fewest_moves: self.settings.wants_fewest_moves,
            near: self.settings.near.as_deref(),
            method: self.options.engine_choice(),
            pool: self.pool,
            stop: self.stop,
            closing: &self.options.stop,
        }
    }

    fn outcome(&self, best: BestLayout, file: Option<PathBuf>) -> SolveOutcome {
        SolveOutcome::new(best, file, &mut Runner::of(&self.options))
    }
}
