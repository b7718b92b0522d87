//! `cellsweep export`.

use std::path::PathBuf;

use cellsweep::{Export, Result, RunOptions};
use clap::Args;

use super::console;
use super::exit_status::Status;
use super::flags::{ParameterFlags, whole};
use super::input::input;

#[derive(Args)]
pub(super) struct ExportArgs {
    /// A folder that cellsweep wrote, or a scenario file; with neither, the scenario is generated from the parameters
    #[arg(value_name = "DIR|FILE")]
    source: Option<PathBuf>,
    /// The run of that folder
    #[arg(long, value_name = "N", value_parser = whole(0..=u64::MAX), requires = "source")]
    run_id: Option<u64>,
    /// Writes this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replaces that file if it holds something else; yours is kept as FILE.kept
    #[arg(long)]
    overwrite: bool,
    /// Prints it on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    parameters: ParameterFlags,
}

pub(super) fn main(arguments: ExportArgs, options: &RunOptions) -> Result<Status> {
    let input = input(arguments.source, arguments.run_id, &arguments.parameters)?;
    let mut export = Export::new(input).overwrite(arguments.overwrite).one_line(arguments.json);
    if let Some(out) = &arguments.out {
        export = export.out(out);
    }
    let exported = export.run(options)?;
    if arguments.out.is_none() {
        console::print(&exported.json)?;
    }
    if let Some(command) = exported.command {
        console::note(format_args!("To run it: {command}"));
    }
    Ok(Status::Done)
}
