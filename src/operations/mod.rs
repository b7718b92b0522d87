//! All that the commands do, as typed operations. Each takes its options by methods, and runs under [`RunOptions`].
//!
//! [`RunOptions`]: crate::options::RunOptions

mod check_levels;
mod complete_levels;
mod completion;
mod effects;
mod export;
mod files;
mod input;
mod level_queue;
mod level_store;
mod make_levels;
mod make_outcome;
mod rank;
mod read;
mod report;
mod result;
mod run;
mod run_folder;
mod run_group;
mod search;
mod solution_files;
mod solve;
mod solve_level;
mod solve_outcome;
mod status;
mod sweep;
mod sweep_estimate;
mod sweep_levels;
mod sweep_run;
#[cfg(test)]
mod tests;
mod trace;
mod verify;

pub use check_levels::CheckLevels;
pub use complete_levels::CompleteLevels;
pub use effects::Effects;
pub use export::{Export, ExportOutcome};
pub use input::Input;
pub use make_levels::MakeLevels;
pub use make_outcome::{MakeOutcome, MakeStatus, SolutionChange};
pub use rank::Ranking;
pub use read::FolderBatches;
pub use report::Report;
pub use result::RunResult;
pub use run::{RunList, RunListOutcome};
pub use search::{Search, SearchOutcome};
pub use solve::Solve;
pub use solve_outcome::SolveOutcome;
pub use status::{Damage, FolderStatus};
pub use sweep::Sweep;
pub use sweep_estimate::SweepEstimate;
pub use sweep_run::SweepOutcome;
pub use trace::TraceFilter;
pub use verify::{Verify, VerifyOutcome};
