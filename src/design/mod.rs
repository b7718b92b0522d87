//! `search`: designing boards that meet a goal.
//!
//! 1. `space.rs` says what may change, and `proof.rs` whether the goal is out of reach.
//! 2. `designer.rs` starts each lineage from a `blueprint.rs`, and `climb.rs` improves it by the changes of `moves.rs`.
//! 3. `evaluator.rs` runs the designs, and rates them by the goal and the objective.
//! 4. `archive.rs` keeps the finds apart, and `finds.rs` saves them. Without any, `closest.rs` says why.
//!
//! `exploit.rs` is a search without a goal, for checking a score.

mod anneal;
mod archive;
mod blueprint;
mod budget;
mod climb;
mod closest;
mod cycle;
mod designer;
mod designs;
mod evaluator;
mod exploit;
mod finds;
mod goal;
mod lifespan;
mod links;
mod moves;
mod objective;
mod options;
mod proof;
mod space;
mod target;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

pub(crate) use anneal::Cooling;
pub(crate) use budget::Budget;
pub(crate) use exploit::{HighScorer, highest_scoring};
pub use goal::Goal;
pub use lifespan::Lifespan;

use crate::formula::{FINAL, Score};
use crate::sim::measures::MeasuredRun;
use crate::sim::model::Scenario;
use crate::store::folder::{FileName, WriteAccess};
use crate::store::safe_write::Guard;
use crate::support::text::{counted, grouped, printable};
use crate::support::{Error, GRACE, Progress, Result, RunOptions, SearchProgress, locked, refuse};
use crate::sweep::input::{Input, Replay, RunSpec};
use crate::sweep::run_list::RunResult;
use archive::Find;
use designer::Designer;
use finds::FindsFolder;
pub(crate) use objective::Objective;
use options::SearchOptions;
use space::DesignSpace;
use target::DesignTarget;

const MAX_FINDS: usize = 1_000;
/// How long after its grace a search that has nothing to save counts as overdue.
const TIME_TO_WIND_UP: Duration = Duration::from_millis(500);

/// Designs boards that meet a goal, by changing where cells stand and what they produce and need.
///
/// ```
/// use cellsweep::{Goal, Input, Preset, RunOptions, Search};
///
/// let search = Search::new(Input::Seed(Preset::Stocked.into(), 1)).goal(Goal::Healthy).evaluations(5_000);
/// let best = &search.run(&RunOptions::new())?.finds[0];
/// assert!(best.measures().unwrap().healthy());
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Search {
    start: Input,
    /// Goals and conditions, with commas between them.
    goal: String,
    /// A column or formula, and whether it is to be lowered.
    objective: Option<(String, bool)>,
    score: Score,
    finds: usize,
    seed: Option<i64>,
    limits: Budget,
    out: Option<PathBuf>,
    overwrites: bool,
}

/// What a [`Search`] has found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SearchOutcome {
    /// The boards that meet the goal, best first, as `reference` has run them, with their measures. There can be fewer than
    /// were asked for.
    pub finds: Vec<RunResult>,
    /// What was looked for, as in `2 stable boards`.
    pub wanted: String,
    /// The column or formula by which they are ranked.
    pub ranked_by: String,
    /// Each find's value in that, unless it is null.
    pub values: Vec<Option<f64>>,
    /// How long the best find lasts; or with none the closest board, if that only fails later. It is `None` too if the limit
    /// or a stop came before this was known, or if the goal is a formula that asks for no stable board.
    pub lifespan: Option<Lifespan>,
    /// Why there is no find, if there is none.
    pub reason: Option<String>,
    /// The board that came closest, if there is no find.
    pub closest: Option<Scenario>,
    /// The length of the runs in which the boards had to meet the goal; 0 if there was no board.
    pub ticks: u32,
    /// Where the closest board is saved, if there is a folder.
    pub closest_file: Option<PathBuf>,
    /// Boards that were run.
    pub evaluations: u64,
    /// How long it took.
    pub elapsed: Duration,
    /// Whether a stop ended it.
    pub was_stopped: bool,
}

/// What the thread that reports progress knows of a search.
#[derive(Default)]
struct Shown {
    progress: SearchProgress,
    /// Whether it is saving its result, which no limit cuts short.
    is_ending: bool,
}

impl Search {
    /// A search for one stable board. From an [`Input::Seed`] it designs afresh, keeping only the grid, the rocks and the rules.
    /// From any other input it improves that board.
    pub fn new(start: impl Into<Input>) -> Self {
        Self {
            start: start.into(),
            goal: Goal::Stable.name().to_owned(),
            objective: None,
            score: Score::default(),
            finds: 1,
            seed: None,
            limits: Budget::default(),
            out: None,
            overwrites: false,
        }
    }

    /// Sets what a board must be.
    pub fn goal(self, goal: Goal) -> Self {
        self.goal_formula(goal.name())
    }

    /// Sets what a board must be by a condition on columns of `runs`, `measures` or `boards`, such as `strained_cells <= 10`. It need
    /// then not be stable, unless the text also names a [`Goal`], as in `healthy, strained_cells <= 10`.
    pub fn goal_formula(self, condition: impl Into<String>) -> Self {
        Self { goal: condition.into(), ..self }
    }

    /// Goes on until the limit, to raise this column of `runs`, `measures` or `boards`, or a formula over those, within the goal.
    pub fn maximize(self, column: impl Into<String>) -> Self {
        Self { objective: Some((column.into(), false)), ..self }
    }

    /// Goes on until the limit, to lower this column or formula, as [`maximize`](Self::maximize) raises one.
    pub fn minimize(self, column: impl Into<String>) -> Self {
        Self { objective: Some((column.into(), true)), ..self }
    }

    /// Lets the terms of this score count as columns, and adds them to each find. Unless told otherwise, it maximizes `final`.
    pub fn score(self, score: Score) -> Self {
        Self { score, ..self }
    }

    /// Looks for this many boards that really differ, from 1 to 1,000.
    pub fn finds(self, finds: usize) -> Self {
        Self { finds, ..self }
    }

    /// Steers the search. The default is the start's seed if it has one, and else 1.
    pub fn seed(self, seed: i64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Gives up after this long. With neither limit set, that is 60 seconds.
    pub fn time_limit(self, time: Duration) -> Self {
        Self { limits: Budget { time: Some(time), ..self.limits }, ..self }
    }

    /// Gives up after this many runs. The result is then the same on any number of threads.
    pub fn evaluations(self, evaluations: u64) -> Self {
        Self { limits: Budget { evaluations: Some(evaluations), ..self.limits }, ..self }
    }

    /// Also saves the finds and their tables in this folder, as they come. The best is `best.json`.
    pub fn out(self, folder: impl AsRef<Path>) -> Self {
        Self { out: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Removes what cellsweep wrote in that folder before.
    pub fn overwrite(self, overwrites: bool) -> Self {
        Self { overwrites, ..self }
    }

    /// Searches until it has its finds, or a limit or a stop comes. Finding nothing is no error.
    ///
    /// # Errors
    /// If an option or the start is not valid, the folder cannot be written, or a stop comes before there is a board.
    pub fn run(&self, options: &RunOptions) -> Result<SearchOutcome> {
        let started = Instant::now();
        let wanted = self.search_options()?;
        let time_limit = self.limits.time_allowed();
        let shown = Mutex::new(Shown::default());
        let heartbeat = || {
            // The lock is held meanwhile, so that saving cannot start under a front end that ends the process.
            let shown = locked(&shown);
            let elapsed = started.elapsed();
            let is_late = time_limit.is_some_and(|limit| elapsed.saturating_sub(limit) > GRACE + TIME_TO_WIND_UP);
            if !shown.is_ending {
                let is_overdue = is_late && shown.progress.finds == 0;
                let progress =
                    SearchProgress { elapsed, is_overdue, wanted_finds: self.finds, ..shown.progress.clone() };
                options.report(Progress::Search(progress));
            }
        };
        let in_time = options.within(time_limit);
        let outcome = match options.with_heartbeat(heartbeat, || self.design(&wanted, &in_time, &shown, started)) {
            Err(Error::Stopped) if !options.stop.is_requested() => {
                SearchOutcome::without_a_board("The time limit came before there was a board to start from.".into())
            }
            outcome => outcome?,
        };
        Ok(SearchOutcome {
            wanted: wanted.target.boards(Some(self.finds)),
            ranked_by: wanted.ranked_by(),
            elapsed: started.elapsed(),
            was_stopped: options.stop.is_requested(),
            ..outcome
        })
    }

    fn search_options(&self) -> Result<SearchOptions> {
        if !(1..=MAX_FINDS).contains(&self.finds) {
            refuse!("finds is {}; expected 1 to {}", grouped(self.finds as u64), grouped(MAX_FINDS as u64));
        }
        let objective = self.objective.as_ref().map(|(column, lowers)| (column.as_str(), *lowers));
        let objective = objective.or_else(|| self.score.final_term().map(|_| (FINAL, false)));
        let objective = objective.map(|(column, lowers)| Objective::new(column, lowers, &self.score)).transpose()?;
        let seed = self.seed.unwrap_or(if let Input::Seed(_, seed) = self.start { seed } else { 1 });
        Ok(SearchOptions {
            target: DesignTarget::read(&self.goal, &self.score).map_err(|error| error.within("goal"))?,
            objective,
            score: self.score.clone(),
            finds: self.finds,
            seed,
            max_evaluations: self.limits.evaluations,
        })
    }

    fn design(
        &self,
        wanted: &SearchOptions,
        in_time: &RunOptions,
        shown: &Mutex<Shown>,
        started: Instant,
    ) -> Result<SearchOutcome> {
        let options = in_time.with_grace();
        let access = WriteAccess {
            guard: Guard::new(self.start.files(&options)?, self.overwrites, &options),
            options: options.clone(),
        };
        if let Some(out) = &self.out {
            FindsFolder::check(out, wanted, &access)?;
        }
        let space = match &self.start {
            Input::Seed(parameters, seed) => DesignSpace::generated(*parameters, *seed, &options.stop)?,
            other => other.load(&options).and_then(|spec| DesignSpace::around(spec.scenario))?,
        };
        if let Some(goal) = wanted.target.goal {
            goal.check_ticks(space.ticks())?;
            if let Some(reason) = space.obstacle() {
                return Ok(SearchOutcome::without_a_board(format!("No such board can be {}: {reason}.", goal.name())));
            }
        }

        let mut folder = self.out.as_ref().map(|out| FindsFolder::open(out, &space, wanted, access)).transpose()?;
        let pool = options.pool()?;
        let mut designer = Designer::new(&space, wanted, options.engine_choice(), &pool, &in_time.stop);
        let closest = designer.run(&mut |designer, has_changed| {
            let finds = designer.finds();
            if let Some(folder) = &mut folder
                && has_changed
            {
                folder.save(&finds)?;
            }
            locked(shown).progress = SearchProgress {
                evaluations: designer.evaluations(),
                finds: finds.len(),
                best: finds.first().and_then(|best| Some((wanted.value_of(best)?, wanted.ranked_by()))),
                strained_cells: designer
                    .fewest_strained()
                    .map(|strained| (strained as u64, designer.max_strained().into())),
                ..SearchProgress::default()
            };
            Ok(())
        })?;
        locked(shown).is_ending = true;

        let mut outcome =
            SearchOutcome { evaluations: designer.evaluations(), ticks: space.ticks(), ..SearchOutcome::default() };
        let mut best = designer.finds().first().map(|find| find.scenario.clone());
        if let Some(closest) = closest {
            best = closest.holds_at_first().then(|| closest.scenario.clone());
            outcome.closest_file = folder.as_ref().map(|folder| folder.save_closest(&closest.scenario)).transpose()?;
            let effort =
                format!("{} in {:.1} s", counted(outcome.evaluations, "evaluation"), started.elapsed().as_secs_f64());
            outcome.reason = Some(closest.explain(outcome.closest_file.as_deref(), &wanted.target, &effort));
            outcome.closest = Some(closest.scenario);
        }
        outcome.lifespan = best.and_then(|scenario| designer.lifespan(&scenario));
        let result = |(find, rank)| self.result_of(wanted, find, rank, space.ticks(), folder.as_ref());
        outcome.finds = designer.finds().into_iter().zip(0..).map(result).collect::<Result<_>>()?;
        outcome.values = designer.finds().into_iter().map(|find| wanted.value_of(find)).collect();
        if outcome.values.first() == Some(&None) {
            options.warn(format_args!("{} is null for every board that was found", printable(&wanted.ranked_by())));
        }
        Ok(outcome)
    }

    /// In a folder, a find has the `run_id` under which it was saved. Without one, it has its rank.
    fn result_of(
        &self,
        wanted: &SearchOptions,
        find: &Find,
        rank: u64,
        ticks: u32,
        folder: Option<&FindsFolder>,
    ) -> Result<RunResult> {
        let (run_id, own_file) = folder.and_then(|folder| folder.place_of(find)).unzip();
        let run_id = run_id.unwrap_or(rank);
        let file = match &self.out {
            Some(out) if rank == 0 => Some(FileName::Best.path_in(out)),
            _ => own_file,
        };
        let spec = RunSpec::new(FileName::Find(run_id).file_name(), find.scenario.clone(), ticks)?;
        let spec = RunSpec { replay: Replay::of_copy(file.as_deref(), &spec.parameters), ..spec };
        let run = MeasuredRun::new(find.summary, find.measures, wanted.features_of(find), find.strained.clone());
        Ok(RunResult::new(spec, run_id, run).scored(&self.score))
    }
}

impl SearchOutcome {
    fn without_a_board(reason: String) -> Self {
        Self { reason: Some(reason), ..Self::default() }
    }
}
