//! `cellsweep views`.

use std::path::PathBuf;

use cellsweep::{Folder, Result, RunOptions};
use clap::Args;

use super::console;
use super::exit_status::Status;

#[derive(Args)]
#[command(after_help = "To start DuckDB with them:  duckdb -cmd \"$(cellsweep views first)\"")]
pub(super) struct ViewsArgs {
    /// A folder that cellsweep wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn main(arguments: ViewsArgs, options: &RunOptions) -> Result<Status> {
    console::print(Folder::open(&arguments.folder, options)?.views()?).map(|()| Status::Done)
}
