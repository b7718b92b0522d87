//! What operations say about their progress.

use std::fmt;
use std::time::Duration;

use super::text::{counted, grouped, printable, to_thousandths};
use super::{Engine, Simd};

/// News of an operation, for [`RunOptions::on_progress`](super::RunOptions::on_progress).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Progress {
    /// A sweep's plan has been checked, and some of its combinations make no board.
    #[non_exhaustive]
    SkippedCombinations {
        /// How many those are.
        count: u64,
        /// Why the first of them makes none.
        first_reason: String,
    },
    /// A sweep has its folder, and starts on what is missing there.
    SweepStarts(SweepStart),
    /// A sweep has found older measures in its folder, and makes them again before it adds any row.
    #[non_exhaustive]
    Remeasuring {
        /// The runs that are replayed for that, if they are kept.
        runs: u64,
    },
    /// A sweep has found its folder finished, and merged the small parts there.
    #[non_exhaustive]
    PartsMerged {
        /// The parts that the folder had.
        before: u64,
        /// The parts that it has now.
        after: u64,
    },
    /// How far a sweep, a list of runs, a check of rows or levels, or the making of levels has got. A run that is replayed to
    /// fill an added table counts once more.
    #[non_exhaustive]
    Runs {
        /// Runs that are done, whether or not they are saved yet.
        done: u64,
        /// Of those, the ones that the folder had before.
        done_before: u64,
        /// Runs in all.
        total: u64,
    },
    /// How far the reading of a folder has got.
    #[non_exhaustive]
    Reading {
        /// Rows of `runs` that have been read.
        done: u64,
        /// Rows in all.
        total: u64,
    },
    /// How a search is going. This comes about fifty times a second.
    Search(SearchProgress),
    /// How the solving of a level is going. This comes about fifty times a second.
    Solve(SolveProgress),
}

/// What a sweep into a folder is about to do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SweepStart {
    /// Combinations of parameters in the plan.
    pub combinations: u64,
    /// Seeds for each of them.
    pub seeds: u64,
    /// The runs of the plan, or of the shard if there is one.
    pub runs: u64,
    /// Of those, the ones that have been made before.
    pub runs_made: u64,
    /// The runs that will be replayed, if they are kept, to fill `added_tables`.
    pub runs_to_fill: u64,
    /// The names of the tables that an extension has added, and that are not filled yet.
    pub added_tables: Vec<&'static str>,
    /// Whether the folder has been extended, now or earlier.
    pub is_extended: bool,
    /// The threads that it uses.
    pub threads: usize,
    /// The engine that was chosen.
    pub engine: Engine,
    /// The instructions of the fast engines.
    pub simd: Simd,
}

/// How a search is going. It displays as one line.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SearchProgress {
    /// The time since it started.
    pub elapsed: Duration,
    /// Boards that have been run.
    pub evaluations: u64,
    /// Boards that meet the goal.
    pub finds: usize,
    /// How many of those are asked for.
    pub wanted_finds: usize,
    /// The best find's value in the column or formula by which finds are ranked, and the text of that.
    pub best: Option<(f64, String)>,
    /// The strained cells of the best board so far, and the most that a stable board can have.
    pub strained_cells: Option<(u64, u64)>,
    /// Whether the time limit and its grace are over, with no board to save yet. The search is then in a step that cannot be
    /// stopped, which takes seconds on a board of hundreds of thousands of cells. A front end may end the process instead.
    pub is_overdue: bool,
}

impl fmt::Display for SearchProgress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0} s: ", self.elapsed.as_secs_f64())?;
        let evaluations = counted(self.evaluations, "evaluation");
        match (&self.best, self.strained_cells) {
            (Some((value, column)), _) => {
                let Self { finds, wanted_finds, .. } = self;
                let value = to_thousandths(*value);
                write!(f, "{evaluations}, {finds} of {wanted_finds} found, best {} {value}", printable(column))
            }
            (None, Some((strained, allowed))) => {
                write!(f, "{evaluations}, best so far {} strained cells of at most {allowed}", grouped(strained))
            }
            (None, None) => f.write_str("drawing up blueprints"),
        }
    }
}

/// How the solving of a level is going. It displays as one line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveProgress {
    /// The level's name.
    pub name: String,
    /// The time spent on this level.
    pub elapsed: Duration,
    /// Layouts that have been run.
    pub evaluations: u64,
    /// The flaws of the best of them, such as dark cells and separate groups.
    pub fewest_flaws: Option<f64>,
}

impl fmt::Display for SolveProgress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let evaluations = counted(self.evaluations, "evaluation");
        write!(f, "{}: {:.0} s, {evaluations}", printable(&self.name), self.elapsed.as_secs_f64())?;
        if let Some(flaws) = self.fewest_flaws {
            write!(f, ", best so far has {flaws} flaws")?;
        }
        Ok(())
    }
}
