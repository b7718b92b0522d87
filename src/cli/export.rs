//! `cellsweep export`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::{ParameterFlags, whole};
use super::{Status, console};
use crate::error::{Result, refuse};
use crate::output::disk;
use crate::query::Subject;
use crate::stop::Stop;
use crate::text::shown_path;

#[derive(Args)]
pub(super) struct Arguments {
    /// A folder that cellsweep wrote; without one, the scenario is generated from the parameters
    #[arg(value_name = "DIR", requires = "run_id")]
    folder: Option<PathBuf>,
    /// The run of that folder
    #[arg(long, value_name = "N", value_parser = whole(0..=u64::MAX), requires = "folder")]
    run_id: Option<u64>,
    /// Writes this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replaces that file if it holds something else
    #[arg(long)]
    overwrite: bool,
    /// Prints it on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    parameters: ParameterFlags,
}

pub(super) fn main(arguments: Arguments, stop: &Stop) -> Result<Status> {
    let subject = match arguments.folder.zip(arguments.run_id) {
        Some((folder, run_id)) => {
            arguments.parameters.refuse_any().and_then(|()| Subject::from_folder(&folder, run_id, stop))?
        }
        None => {
            arguments.parameters.single().and_then(|(parameters, seed)| Subject::generated(parameters, seed, stop))?
        }
    };
    let mut text = subject.scenario.to_json();
    if arguments.json {
        text = text.lines().map(str::trim).chain(["\n"]).collect();
    }
    match &arguments.out {
        Some(path) => check_free(path, text.as_bytes(), arguments.overwrite)
            .and_then(|()| disk::replace(path, text.as_bytes()))?,
        None => console::print(text)?,
    }
    let command = subject.command_for_file(arguments.out.as_deref().unwrap_or(Path::new("FILE")));
    console::note(format_args!(
        "The file cannot hold the ticks or the event buffer's length. For the same result: {command}"
    ));
    Ok(Status::Done)
}

/// Refuses to replace a file that holds something else, unless asked to.
pub(super) fn check_free(path: &Path, bytes: &[u8], overwrite: bool) -> Result<()> {
    if !overwrite && path.is_file() && std::fs::read(path).is_ok_and(|old| !old.is_empty() && old != bytes) {
        refuse!("{} already holds something else; add --overwrite to replace it", shown_path(path));
    }
    Ok(())
}
