//! `solve`: moves a level's cells until they are a solution.
//!
//! `LevelSolver` works from cheap to dear:
//!
//! 1. `LayoutHeuristic` rates a layout without running it. An `Attempt` anneals that, for up to millions of changes.
//! 2. `Trial` counts the flaws of short runs, and then of the `Standard`'s tests. The attempt anneals those. `AttemptTally` keeps count
//!    across threads, so that a limit on evaluations gives one result.
//! 3. `verdict.rs` runs the best layout in full, and has `reference` confirm it.
//! 4. For the fewest moves, `shorten.rs` tries all single moves, and makes more attempts with a limit on the moves.

mod attempt;
mod attempt_tally;
mod flaws;
mod heuristic;
mod layout;
mod layout_search;
mod level_run;
mod options;
mod outcome;
mod player_moves;
mod profile;
mod proof;
mod puzzle;
mod shorten;
mod solution_files;
mod solver;
mod spread;
mod trial;
mod verdict;

use std::path::Path;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

pub(crate) use flaws::FlawCounter;
pub(crate) use options::SolveOptions;
pub use outcome::SolveOutcome;
pub use player_moves::Move;
pub(crate) use player_moves::{list_moves_between, moves_between};
pub(crate) use solver::LevelSolver;

use super::{Standard, WinTest};
use crate::design::Budget;
use crate::sim::model::{Rules, Scenario, Tile};
use crate::sim::parameters::{Choices, Parameter, Parameters};
use crate::sim::{PLAY_TICKS, WinGoal};
use crate::store::safe_write::{Guard, clear_abandoned_drafts};
use crate::support::{Error, ErrorKind, Progress, Result, RunOptions, SolveProgress, refuse};
use crate::sweep::input::{FolderFilter, files};
use level_run::{LevelRun, SolveSettings};

/// Moves a level's cells until they are a solution.
///
/// In both of the game's simulators, a solution wins within 200 ticks and passes the designers' test [in play](Rules::moves),
/// after several numbers of moves, and wins as its file is loaded.
///
/// ```
/// use cellsweep::{RunOptions, Scenario, Solve};
///
/// let level = Scenario::read("data/scenarios/village.json")?;
/// let outcome = Solve::new().evaluations(20_000).level(&level, &RunOptions::new())?;
/// let layout = outcome.layout.unwrap();
/// let in_play = layout.rules().moves(outcome.moves.len() as u32);
/// assert!(outcome.solved && layout.with_rules(in_play)?.run(200).won_tick.is_some());
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct Solve {
    alive_ticks: Option<u32>,
    pub(super) choices: Choices,
    pub(super) wants_fewest_moves: bool,
    pub(super) seed: Option<i64>,
    /// Each cell's tile in a layout to set out from, for one level.
    pub(super) near: Option<Vec<Tile>>,
    pub(super) limits: Budget,
    overwrites: bool,
}

impl Solve {
    /// Asks for a solution, within 60 seconds for each level.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks for a win with this many living ticks, in place of the designers' test.
    pub fn alive(self, alive_ticks: u32) -> Self {
        Self { alive_ticks: Some(alive_ticks), ..self }
    }

    /// Solves under these settings, which beat the level's own. With `ticks` or `win_duration`, the goal is just that win, in place
    /// of the designers' test. Their `moves` and `simulator` are those of the run that is shown.
    pub fn choices(self, choices: Choices) -> Self {
        Self { choices, ..self }
    }

    /// Goes on to look for a solution of fewer moves, so that its first move is a hint. A level that one move wins gets one.
    /// Unless it is saved, such a layout only has to win in play.
    pub fn fewest_moves(self, wants_fewest_moves: bool) -> Self {
        Self { wants_fewest_moves, ..self }
    }

    /// Steers the search. The default is 1.
    pub fn seed(self, seed: i64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Gives a level up after this long, which includes reading and saving it. With neither limit set, that is 60 seconds.
    pub fn time_limit(self, time: Duration) -> Self {
        Self { limits: Budget { time: Some(time), ..self.limits }, ..self }
    }

    /// Gives a level up after this many runs. The result is then the same on any number of threads.
    pub fn evaluations(self, evaluations: u64) -> Self {
        Self { limits: Budget { evaluations: Some(evaluations), ..self.limits }, ..self }
    }

    pub(super) fn near(self, near: Option<Vec<Tile>>) -> Self {
        Self { near, ..self }
    }

    /// Has [`files`](Self::files) solve levels again, replacing the layouts that cellsweep wrote before.
    pub fn overwrite(self, overwrites: bool) -> Self {
        Self { overwrites, ..self }
    }

    /// Solves one level, without touching the disk. Not solving it is no error; after a stop, the closest layout is returned.
    ///
    /// # Errors
    /// If the level has no win check or too large a grid, or a stop comes before it is looked at.
    pub fn level(&self, level: &Scenario, options: &RunOptions) -> Result<SolveOutcome> {
        let settings = self.settings(false)?;
        let pool = options.pool()?;
        self.within_limits("level", &settings, options, &pool, |run| run.solve_in_memory(level))
    }

    /// Solves level files one after another, and hands over how each went, or why it was refused. `paths` are as for
    /// [`RunList::files`](crate::RunList::files), but a folder's solutions are passed over. After a stop, the level in
    /// hand is saved as it is, and no other is started.
    ///
    /// `NAME.json` gives `NAME-solution.json` in `out`, or `NAME-closest.json` if it is not solved. Only coordinates differ from
    /// the level's text, and the settings that were chosen, but for `win_duration`. With any of those, `NAME.json` is saved with them
    /// too. A solution that is there already is kept.
    ///
    /// # Errors
    /// If two levels have one name or writing fails; or the first error that `each` returns.
    pub fn files(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        out: impl AsRef<Path>,
        options: &RunOptions,
        each: impl FnMut(Result<SolveOutcome>) -> Result<()>,
    ) -> Result<()> {
        self.solve_files(paths, Some(out.as_ref()), options, each)
    }

    /// Like [`files`](Self::files), but it writes nothing.
    ///
    /// # Errors
    /// If the settings are wrong; or the first error that `each` returns.
    pub fn files_unsaved(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        options: &RunOptions,
        each: impl FnMut(Result<SolveOutcome>) -> Result<()>,
    ) -> Result<()> {
        self.solve_files(paths, None, options, each)
    }

    fn solve_files(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        out: Option<&Path>,
        options: &RunOptions,
        mut each: impl FnMut(Result<SolveOutcome>) -> Result<()>,
    ) -> Result<()> {
        let settings = self.settings(out.is_some())?;
        let levels = files::expand(
            &paths.into_iter().map(|path| path.as_ref().to_owned()).collect::<Vec<_>>(),
            FolderFilter::Starts,
        );
        if out.is_some() {
            files::refuse_equal_stems(&levels)?;
        }
        let guard = Guard::new(levels.iter().map(|level| &level.path), self.overwrites, options);
        if let Some(out) = out {
            clear_abandoned_drafts(out);
        }
        let pool = options.pool()?;
        for level in levels.iter().take_while(|_| !options.stop.is_requested()) {
            match self.within_limits(&level.name, &settings, options, &pool, |run| run.solve_file(level, out, &guard)) {
                Err(Error::Stopped) => break,
                Err(error) if error.kind() == ErrorKind::Failed => return Err(error),
                outcome => each(outcome)?,
            }
        }
        Ok(())
    }

    /// The choices, checked, and what they ask of a layout that `is_saved` or not.
    fn settings(&self, is_saved: bool) -> Result<SolveSettings> {
        let overrides = self.choices.overrides()?.only(Parameter::applies_to_files);
        let Parameters { ticks, rules, layout, .. } =
            overrides.over(Parameters { ticks: PLAY_TICKS, ..Parameters::of_a_bare_file(true) });
        if layout.is_drawn() {
            refuse!(
                "layout does not apply to solving, which starts from the level's own; export a layout, and solve that"
            );
        }
        let alive_ticks = self.alive_ticks.unwrap_or(0);
        if alive_ticks > ticks {
            refuse!("alive is {alive_ticks}; expected 0 to {ticks}, the ticks of a run");
        }
        let Rules { simulator, moves, event_capacity, .. } = rules;
        let standard = Standard {
            shown: WinTest { simulator, moves, event_capacity, goal: WinGoal::new(ticks, alive_ticks) },
            has_designers_test: self.alive_ticks.is_none() && !overrides.has("ticks") && !overrides.has("win_duration"),
            is_hint: false,
        };
        let standard = if self.wants_fewest_moves && !is_saved { standard.for_a_hint() } else { standard };
        Ok(SolveSettings {
            overrides,
            standard,
            seed: self.seed.unwrap_or_else(|| self.choices.first_seed()),
            max_evaluations: self.limits.evaluations,
            wants_fewest_moves: self.wants_fewest_moves,
            near: self.near.clone(),
        })
    }

    fn within_limits(
        &self,
        name: &str,
        settings: &SolveSettings,
        options: &RunOptions,
        pool: &rayon::ThreadPool,
        work: impl FnOnce(&LevelRun<'_>) -> Result<SolveOutcome>,
    ) -> Result<SolveOutcome> {
        let started = Instant::now();
        let solver = OnceLock::new();
        let heartbeat = || {
            let (evaluations, fewest_flaws) = solver.get().map_or((0, None), LevelSolver::progress);
            let name = name.to_owned();
            options.report(Progress::Solve(SolveProgress {
                name,
                elapsed: started.elapsed(),
                evaluations,
                fewest_flaws,
            }));
        };
        let in_time = options.within(self.limits.time_allowed());
        let run = LevelRun { settings, options: in_time.with_grace(), stop: &in_time.stop, pool, solver: &solver };
        let outcome = match options.with_heartbeat(heartbeat, || work(&run)) {
            Err(Error::Stopped) if !options.stop.is_requested() => SolveOutcome {
                problems: vec!["The time limit came before solving could start.".into()],
                ..SolveOutcome::default()
            },
            outcome => outcome?,
        };
        Ok(SolveOutcome {
            name: name.to_owned(),
            ticks: settings.standard.shown.goal.ticks,
            elapsed: started.elapsed(),
            ..outcome
        })
    }
}
