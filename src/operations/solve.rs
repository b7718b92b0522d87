//! The `solve` operation.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::files::{self, InputFile, Selection};
use crate::engine::Runner;
use crate::error::{Error, ErrorKind, Result, refuse};
use crate::model::Scenario;
use crate::options::{Progress, RunOptions, SolveProgress};
use crate::output::Guard;
use crate::report::why_not_won;
use crate::search::{BestLayout, LevelFiles, LevelSolver, Limits, PLAY_EVENT_CAPACITY, PLAY_TICKS};
use crate::stop::Stops;
use crate::text::{counted, shown_path};
use crate::threads;

/// Moves a level's cells until it is won within 200 ticks, with the event buffer that the game has in play.
///
/// ```
/// use cellsweep::{RunOptions, Scenario, Solve};
///
/// let level = Scenario::read("data/scenarios/village.json")?;
/// let outcome = Solve::new().evaluations(20_000).level(&level, &RunOptions::new())?;
/// assert!(outcome.solved && outcome.layout.unwrap().run(200).won_tick.is_some());
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct Solve {
    alive_ticks: u32,
    seed: Option<i64>,
    limits: Limits,
    overwrites: bool,
}

/// How the solving of one level went.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SolveOutcome {
    /// The name of the level's file, or else "level".
    pub name: String,
    /// Whether `layout` meets the goal, as `reference` has confirmed.
    pub solved: bool,
    /// Whether the level does so as it stands.
    pub already_won: bool,
    /// Whether the folder had a solution, which is kept.
    pub already_solved: bool,
    /// Whether it is certain that no layout can win.
    pub is_impossible: bool,
    /// The level with its cells moved: the solution, or else the closest layout. It has the event buffer of play.
    pub layout: Option<Scenario>,
    /// The tick in which that wins.
    pub won_tick: Option<u32>,
    /// Its living ticks; `None` if no layout was run to the end.
    pub alive_ticks: Option<u32>,
    /// The file that holds it.
    pub file: Option<PathBuf>,
    /// What is still wrong, as sentences.
    pub problems: Vec<String>,
    /// Layouts that were run.
    pub evaluations: u64,
    /// How long it took.
    pub elapsed: Duration,
}

/// What solving one level needs, while its time runs.
struct LevelRun<'a> {
    solve: &'a Solve,
    /// Their stop ends the work's grace too.
    options: RunOptions,
    stops: &'a Stops,
    pool: &'a rayon::ThreadPool,
    /// It is set once the level is read, and the thread that keeps the time then shows its progress.
    solver: &'a OnceLock<LevelSolver>,
}

impl Solve {
    /// Asks for a win, within 60 seconds for each level.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also asks for this many living ticks of the 200.
    pub fn alive(self, alive_ticks: u32) -> Self {
        Self { alive_ticks, ..self }
    }

    /// Steers the search. The default is 1.
    pub fn seed(self, seed: i64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Gives a level up after this long, which includes reading and saving it. With neither limit set, that is 60 seconds.
    pub fn time_limit(self, time: Duration) -> Self {
        Self { limits: Limits { time: Some(time), ..self.limits }, ..self }
    }

    /// Gives a level up after this many runs. The result is then the same on any number of threads.
    pub fn evaluations(self, evaluations: u64) -> Self {
        Self { limits: Limits { evaluations: Some(evaluations), ..self.limits }, ..self }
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
        self.check()?;
        let pool = threads::pool(options.thread_count())?;
        self.within_limits("level", options, &pool, |run| run.solve_in_memory(level))
    }

    /// Solves level files one after another, and hands over how each went, or why it was refused. `paths` are as for
    /// [`RunList::files`](crate::RunList::files). After a stop, the level in hand is saved as it is, and no other is started.
    ///
    /// `NAME.json` gives `NAME-solution.json` in `out`, or `NAME-closest.json` if it is not solved. Only coordinates differ from
    /// the level's text. A solution that is there already is kept.
    ///
    /// # Errors
    /// If two levels have one name or writing fails; or the first error that `each` returns.
    pub fn files(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        out: impl AsRef<Path>,
        options: &RunOptions,
        mut each: impl FnMut(Result<SolveOutcome>) -> Result<()>,
    ) -> Result<()> {
        self.check()?;
        let levels = files::expand(
            &paths.into_iter().map(|path| path.as_ref().to_owned()).collect::<Vec<_>>(),
            Selection::Starts,
        );
        refuse_equal_stems(&levels)?;
        let guard = Guard::new(levels.iter().map(|level| &level.path), self.overwrites);
        let pool = threads::pool(options.thread_count())?;
        for level in levels.iter().take_while(|_| !options.stop.is_requested()) {
            match self.within_limits(&level.name, options, &pool, |run| run.solve_file(level, out.as_ref(), &guard)) {
                Err(Error::Stopped) => break,
                Err(error) if error.kind() == ErrorKind::Failed => return Err(error),
                outcome => each(outcome)?,
            }
        }
        Ok(())
    }

    fn check(&self) -> Result<()> {
        if self.alive_ticks > PLAY_TICKS {
            refuse!("alive is {}; expected 0 to {PLAY_TICKS}, the ticks of a run", self.alive_ticks);
        }
        Ok(())
    }

    fn within_limits(
        &self,
        name: &str,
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
        let work = |stops: &Stops| {
            work(&LevelRun { solve: self, options: options.clone().stop(&stops.closing), stops, pool, solver: &solver })
        };
        let outcome = match options.stop.watch(self.limits.time_allowed(), heartbeat, work) {
            Err(Error::Stopped) if !options.stop.is_requested() => SolveOutcome {
                problems: vec!["The time limit came before solving could start.".into()],
                ..SolveOutcome::default()
            },
            outcome => outcome?,
        };
        Ok(SolveOutcome { name: name.to_owned(), elapsed: started.elapsed(), ..outcome })
    }
}

fn stem(level: &InputFile) -> &OsStr {
    level.path.file_stem().filter(|_| !level.is_standard_input()).unwrap_or("level".as_ref())
}

fn refuse_equal_stems(levels: &[InputFile]) -> Result<()> {
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    let folded = |level| if ignores_case { stem(level).to_ascii_lowercase() } else { stem(level).to_owned() };
    let mut stems = HashSet::new();
    match levels.iter().find(|level| !stems.insert(folded(level))) {
        Some(level) => refuse!(
            "two levels would both be written as {}-solution.json; solve them into different folders",
            shown_path(stem(level).as_ref())
        ),
        None => Ok(()),
    }
}

impl LevelRun<'_> {
    fn solve_in_memory(&self, level: &Scenario) -> Result<SolveOutcome> {
        let solver = self.prepare(level)?;
        if let Some(reason) = solver.obstacle() {
            return Ok(SolveOutcome::impossible(&reason));
        }
        Ok(self.outcome(self.search(solver)?, level, None))
    }

    fn solve_file(&self, file: &InputFile, out: &Path, guard: &Guard) -> Result<SolveOutcome> {
        let read = file.read_and_warn(&self.options)?;
        let read = self.options.stop.wait_for(|| read.repaired())?;
        let level = &read.scenario;
        let solver = self.prepare(level).map_err(|error| error.within(shown_path(&file.path)))?;
        if let Some(reason) = solver.obstacle() {
            return Ok(SolveOutcome::impossible(&reason));
        }

        let files = LevelFiles::new(&read, out, stem(file), guard);
        let may_write = files.check();
        if (may_write.is_err() || !files.is_surely_own())
            && let Some(tiles) = files.earlier_layout()
        {
            let earlier = solver.try_layout(&tiles, &self.options.stop)?;
            if earlier.meets_goal {
                return Ok(SolveOutcome { already_solved: true, ..self.outcome(earlier, level, Some(files.solution)) });
            }
            self.options.stop.check()?;
        }
        may_write?;
        let best = self.search(solver)?;
        let saved = files.save(&best)?;
        if best.meets_goal && saved != files.solution {
            let wanted = shown_path(&files.solution);
            self.options
                .warn(format_args!("{wanted} has appeared meanwhile, so the solution is {}", shown_path(&saved)));
        }
        Ok(self.outcome(best, level, Some(saved)))
    }

    fn prepare(&self, level: &Scenario) -> Result<&LevelSolver> {
        let in_play = Scenario { rules: level.rules.event_capacity(PLAY_EVENT_CAPACITY), ..level.clone() };
        let alive_ticks = self.solve.alive_ticks;
        let solver = self.options.stop.wait_for(move || LevelSolver::new(in_play, alive_ticks))?;
        Ok(self.solver.get_or_init(|| solver))
    }

    fn search(&self, solver: &LevelSolver) -> Result<BestLayout> {
        let Solve { seed, limits, .. } = self.solve;
        solver.solve(seed.unwrap_or(1), limits.evaluations, self.options.engine_choice(), self.pool, self.stops)
    }

    fn outcome(&self, best: BestLayout, level: &Scenario, file: Option<PathBuf>) -> SolveOutcome {
        let mut problems = Vec::new();
        if !best.meets_goal {
            problems.extend(file.iter().map(|file| format!("The closest layout is in {}.", shown_path(file))));
            problems.extend(shortfalls(&best, self.solve.alive_ticks, &mut self.options.runner()));
        }
        SolveOutcome {
            solved: best.meets_goal,
            already_won: best.meets_goal && best.scenario.cells == level.cells,
            won_tick: best.life.and_then(|life| life.won_tick),
            alive_ticks: best.life.map(|life| life.alive_ticks),
            evaluations: best.evaluations,
            layout: Some(best.scenario),
            file,
            problems,
            ..SolveOutcome::default()
        }
    }
}

/// Why a layout is no solution.
fn shortfalls(best: &BestLayout, alive_ticks: u32, runner: &mut Runner) -> Vec<String> {
    match best.life {
        _ if best.seems_solved => {
            vec!["It meets the goal on a fast engine, but time ran out before reference had confirmed that.".into()]
        }
        None => vec!["Time ran out before its run had ended.".into()],
        Some(life) if life.won_tick.is_some() => {
            vec![format!(
                "It wins, but is alive in only {} of the {alive_ticks} asked for.",
                counted(life.alive_ticks, "tick")
            )]
        }
        Some(_) => why_not_won(runner, &best.scenario, PLAY_TICKS),
    }
}

impl SolveOutcome {
    fn impossible(reason: &str) -> Self {
        let problems = vec![format!("No layout can win: {reason}.")];
        Self { problems, is_impossible: true, alive_ticks: Some(0), ..Self::default() }
    }
}
