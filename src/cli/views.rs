//! `cellsweep views`.

use std::path::PathBuf;

use cellsweep::{Folder, Result, RunOptions};
use clap::Args;

use super::console;
use super::exit_status::Status;
use super::flags::ScoreFlag;

#[derive(Args)]
#[command(
    after_help = "With --score, the view `scores` has run_id and each term.\nTo start DuckDB with them:  duckdb -cmd \"$(cellsweep views first)\""
)]
pub(super) struct ViewsArgs {
    /// A folder that cellsweep wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    score: ScoreFlag,
}

pub(super) fn main(arguments: ViewsArgs, options: &RunOptions) -> Result<Status> {
    let folder = Folder::open(&arguments.folder, options)?;
    console::print(arguments.score.read()?.views(&folder)?).map(|()| Status::Done)
}
