//! `cellsweep views`.

use std::path::PathBuf;

use clap::Args;

use super::{Status, console};
use crate::error::Result;
use crate::folder::Folder;
use crate::query::Sql;
use crate::stop::Stop;

#[derive(Args)]
#[command(after_help = "To start DuckDB with them:  duckdb -cmd \"$(cellsweep views first)\"")]
pub(super) struct Arguments {
    /// A folder that cellsweep wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn main(arguments: Arguments, stop: &Stop) -> Result<Status> {
    let folder = Folder::open(&arguments.folder, &crate::cli::options(stop))?;
    let contents = folder.contents(&folder.manifest.all_runs())?;
    contents.faults.iter().for_each(|fault| console::warn(format_args!("{fault}, so its part is left out")));
    folder.warn_about(&contents);
    console::print(Sql::new(&folder, &contents)?.views()).map(|()| Status::Done)
}
