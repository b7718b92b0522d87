//! `cellsweep verify`.

use std::path::PathBuf;
use std::sync::Arc;

use cellsweep::frontend::{counted, grouped};
use cellsweep::{Folder, Result, RunOptions, Verify, VerifyOutcome};
use clap::Args;

use super::console;
use super::exit_status::Status;
use super::flags::whole;
use super::progress::ProgressLine;

/// The most lines of differences that are printed without `--json`.
const MAX_LINES: usize = 20;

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
    console::print(if arguments.json { console::json_line(&outcome) } else { to_text(&outcome) })?;
    Ok(if outcome.is_sound() { Status::Done } else { Status::Differs })
}

fn to_text(outcome: &VerifyOutcome) -> String {
    let mut lines: Vec<_> = outcome.damaged.iter().map(ToString::to_string).collect();
    lines.extend(outcome.differences.iter().take(MAX_LINES).map(ToString::to_string));
    if outcome.differences.len() > MAX_LINES {
        lines.push("There are more differences, which --json lists.".to_owned());
    }
    let made =
        format!("Made {} of {} again on the reference engine", grouped(outcome.checked), counted(outcome.rows, "run"));
    lines.push(match outcome.differing {
        _ if outcome.checked == 0 => "There is no row to check.".to_owned(),
        0 => format!("{made}: no row differs."),
        differing => format!("{made}: the rows of {} differ.", counted(differing, "run")),
    });
    if !outcome.outdated_columns.is_empty() {
        lines.push(format!(
            "Not compared, as the folder's measures are older: {}.",
            outcome.outdated_columns.join(", ")
        ));
    }
    if !outcome.damaged.is_empty() {
        lines.push(format!("Not checked: the rows that depend on {}.", counted(outcome.damaged.len(), "damaged file")));
    }
    lines.join("\n") + "\n"
}
