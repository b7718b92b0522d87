//! `cellsweep export`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::{ParameterFlags, whole};
use super::source::Source;
use super::{Status, console};
use crate::error::Result;
use crate::output::{Guard, Target, is_lasting_file};
use crate::query::Replay;
use crate::stop::Stop;

#[derive(Args)]
pub(super) struct Arguments {
    /// A folder that cellsweep wrote, or a scenario file; with neither, the scenario is generated from the parameters
    #[arg(value_name = "DIR|FILE")]
    source: Option<PathBuf>,
    /// The run of that folder
    #[arg(long, value_name = "N", value_parser = whole(0..=u64::MAX), requires = "source")]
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
    let source = Source::new(arguments.source.as_deref(), arguments.run_id, stop)?;
    let guard = Guard::new(source.files()?, arguments.overwrite);
    let target = arguments.out.as_deref().map(|path| Target::named(path, &starts_as_an_export));
    target.map_or(Ok(()), |target| guard.check_for_now(target))?;

    let spec = source.spec(&arguments.parameters, stop)?;
    let mut text = spec.scenario.to_json();
    if arguments.json {
        text = text.lines().map(str::trim).chain(["\n"]).collect();
    }
    match target {
        Some(target) => guard.write(target, text.as_bytes())?,
        None => console::print(text)?,
    }
    let copy = Replay::of_copy(arguments.out.as_deref().unwrap_or(Path::new("-")), spec.scenario.rules);
    let same_result = match arguments.out.filter(|out| is_lasting_file(out)) {
        Some(_) => format!("For the same result: {}", copy.instruction(&spec.parameters)),
        None => format!("For the same result, run it with {}", copy.flags(&spec.parameters)),
    };
    console::note(format_args!("The file cannot hold the ticks or the event buffer's length. {same_result}"));
    Ok(Status::Done)
}

fn starts_as_an_export(content: &[u8]) -> bool {
    content.strip_prefix(b"{").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\"resources\""))
}
