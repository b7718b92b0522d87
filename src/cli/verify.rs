//! `cellsweep verify`.

use std::path::PathBuf;
use std::sync::Arc;

use cellsweep::frontend::{Spelled, Spelling};
use cellsweep::{Folder, Result, RunOptions, Verify};
use clap::Args;

use super::console;
use super::exit_status::Status;
use super::flags::whole;
use super::progress::ProgressLine;

#[derive(Args)]
#[command(after_help = "Exit status: 0 if all rows agree, 1 if one differs or a file is damaged.")]
pub(super) struct VerifyArgs {
    /// A folder that cellsweep wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Runs to make again, from all over the folder
    #[arg(long, value_name = "N", value_parser = whole(1..=u64::MAX), default_value_t = Verify::DEFAULT_SAMPLE)]
    sample: u64,
    /// Another seed draws another sample
    #[arg(long, value_name = "N", value_parser = whole(i64::MIN..=i64::MAX), allow_negative_numbers = true, default_value_t = 1)]
    seed: i64,
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = whole(1..=RunOptions::MAX_THREADS as u16))]
    threads: Option<u16>,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn main(arguments: VerifyArgs, mut options: RunOptions) -> Result<Status> {
    let line = Arc::new(ProgressLine::bar());
    if let Some(threads) = arguments.threads {
        options = options.threads(threads.into());
    }
    let options = options.on_progress(line.counting("run"));
    let verify = Verify::new().sample(arguments.sample).seed(arguments.seed);
    let outcome = verify.run(&Folder::open(&arguments.folder, &options)?)?;
    line.clear();
    console::print(if arguments.json { console::json_line(&outcome) } else { outcome.spelled(Spelling::Flags) })?;
    Ok(if outcome.is_sound() { Status::Done } else { Status::Differs })
}
