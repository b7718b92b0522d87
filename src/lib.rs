//! An exact, fast batch engine for the puzzle game Cellular.
//!
//! A [`Scenario`] is one board with its [`Rules`]: generated from [`Parameters`], read from the game's JSON, or put together by a
//! [`ScenarioBuilder`]. Running it gives a [`Summary`]. The operations do all that the `cellsweep` command does:
//!
//! | Operation | Does |
//! |---|---|
//! | [`Sweep`] | runs many generated scenarios or levels, into Arrow record batches or a folder of Parquet files |
//! | [`RunList`] | runs scenarios from anywhere, with their measures and explanations |
//! | [`Folder`], [`Ranking`] | read a folder of results, and pick its best rows |
//! | [`Effects`] | says what each parameter of a sweep does, and how sure that is |
//! | [`Verify`] | holds a sample of a folder's rows to the `reference` engine |
//! | [`Search`], [`Solve`] | design stable boards, and move a level's cells until it is won |
//! | [`Score`], [`CheckScore`], [`FitScore`] | name a score of one's own, test what it rewards, and fit its weights to a ranking |
//! | [`CheckLevels`] | finds what is wrong in a folder of levels, and rates their difficulty |
//! | [`MakeLevels`], [`CompleteLevels`] | make new levels with proven solutions, and give existing starts their other files |
//! | [`Export`], [`Report`] | give a scenario as the game's JSON, and results or levels as an HTML page |
//!
//! Each runs under [`RunOptions`], which has the threads, a [`Stop`], and listeners for [`Progress`] and warnings. The default
//! feature `cli` adds the command.
//!
//! ```
//! use cellsweep::arrow_array::cast::AsArray;
//! use cellsweep::{Preset, RunOptions, Sweep, Table};
//!
//! // Two combinations of 32 seeds each. Nothing touches the disk.
//! let sweep = Sweep::new(32).preset(Preset::Stocked).start_stock([0, 10]).ticks([100]);
//! let (mut runs, mut stable) = (0, 0);
//! sweep.stream(&RunOptions::new(), |table, batch| {
//!     if table == Table::Runs {
//!         runs += batch.num_rows();
//!         stable += batch["stable"].as_boolean().true_count();
//!     }
//!     Ok(())
//! })?;
//! assert_eq!(runs, 64);
//! assert!((1..=32).contains(&stable), "only boards that start with some stock are stable");
//! # Ok::<(), cellsweep::Error>(())
//! ```

// The commands name the library as any other program does.
#[cfg(feature = "cli")]
extern crate self as cellsweep;

/// The unit tests check these under any profile. See `Cargo.toml` for why theirs has no debug assertions.
#[cfg(test)]
macro_rules! debug_assert {
    ($($argument:tt)*) => { assert!($($argument)*) };
}

// A module uses only those above it. A test in `tests/project.rs` holds them to this order.
mod support;

mod sim;

mod explain;

mod store;

mod formula;

mod sweep;

mod analysis;

mod design;

mod scoring;

mod levels;

mod report;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct ManualPage;

#[doc(hidden)]
pub mod frontend;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use analysis::effects::{
    BestCombination, Crossing, Crossings, Effects, EffectsOutcome, Estimate, FeatureEffect, Interaction,
    ParameterCrossings, ParameterEffect, SeedDifferences, ValueEffect,
};
pub use analysis::ranking::Ranking;
pub use analysis::verify::{Verify, VerifyOutcome};
pub use design::{Goal, Lifespan, Search, SearchOutcome};
pub use explain::Section;
pub use formula::Score;
pub use levels::check::{CheckLevels, LevelCheck};
pub use levels::complete::CompleteLevels;
pub use levels::files::{Problem, ProblemKind};
pub use levels::make::{Difficulty, MakeLevels, MakeOutcome, MakeStatus, SolutionChange};
pub use levels::solve::{Move, Solve, SolveOutcome};
pub use report::Report;
pub use scoring::check::{BoardScore, CheckScore, ScoreCheck, ScoreGrowth, SearchedSetting};
pub use scoring::fit::{FitScore, ScoreFit, TermWeight, UnexplainedPair};
pub use scoring::statistics::{TermSpread, TermStatistics};
pub use sim::measures::{BoardFeatures, Measures, TraceLine};
pub use sim::model::{CellKind, CellSpec, Role, Rules, Scenario, Simulator, SlotSpec, SourceSpec, Tile};
pub use sim::parameters::{
    Choices, LayoutKind, Parameter, Parameters, Placement, Preset, Products, RandomSource, Recipe, RockPattern,
    ValueKind,
};
pub use sim::sources::ScenarioBuilder;
pub use sim::{Flag, Summary};
pub use store::folder::{Folder, Purpose};
pub use store::tables::{Difference, Record, Table};
pub use store::{Damage, FolderBatches, FolderStatus};
pub use support::{
    Engine, Error, ErrorKind, Progress, Remedy, Result, RunOptions, SearchProgress, ShellCommand, Simd, SolveProgress,
    Stop, SweepStart, Warning,
};
pub use sweep::input::{Export, ExportOutcome, Input, RunSpec, TraceFilter};
pub use sweep::plan::{Keep, Shard};
pub use sweep::run_list::{RunList, RunListOutcome, RunResult};
pub use sweep::summary::SweepSummary;
pub use sweep::trial::SweepEstimate;
pub use sweep::{MemoryTables, Sweep, SweepOutcome};
pub use {arrow_array, arrow_schema, serde_json};

/// Rows as CSV, as `cellsweep top --csv` prints them.
pub mod text {
    pub use crate::support::text::{csv_header, csv_lines};
}
