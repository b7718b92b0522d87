//! `cellsweep report`.

use std::path::PathBuf;

use clap::Args;

use super::flags::{ParameterFlags, SpeedFlags, whole};
use super::source::Source;
use super::{Status, console};
use crate::engine::Runner;
use crate::error::Result;
use crate::output::{Guard, Target};
use crate::report::{folder_page, is_page, scenario_page};
use crate::stop::Stop;
use crate::text::shown_path;

#[derive(Args)]
pub(super) struct Arguments {
    /// A folder that cellsweep wrote, or a scenario file; with neither, the scenario is generated from the parameters
    #[arg(value_name = "DIR|FILE")]
    source: Option<PathBuf>,
    /// Draws just this run of the folder
    #[arg(long, value_name = "N", value_parser = whole(0..=u64::MAX), requires = "source")]
    run_id: Option<u64>,
    /// The page to write
    #[arg(long, value_name = "PAGE.html")]
    out: PathBuf,
    /// Replaces that file even if it is not a page of cellsweep's
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    parameters: ParameterFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

pub(super) fn main(arguments: Arguments, stop: &Stop) -> Result<Status> {
    let source = Source::new(arguments.source.as_deref(), arguments.run_id, stop)?;
    let guard = Guard::new(source.files()?, arguments.overwrite);
    let target = Target::named(&arguments.out, &is_page).renewed();
    guard.check(target, None)?;

    let mut runner = Runner::new(arguments.speed.applied_to(crate::cli::options(stop))?.engine_choice(), stop.clone());
    let page = match source {
        Source::Folder(folder) => {
            arguments.parameters.refuse_any()?;
            folder_page(&crate::query::CheckedFolder::new(&folder)?, &mut runner)?
        }
        source => scenario_page(&source.spec(&arguments.parameters, stop)?, &mut runner)?,
    };
    stop.check()?;
    guard.write(target, page.as_bytes())?;
    console::note(format_args!("Wrote {}.", shown_path(&arguments.out)));
    Ok(Status::Done)
}
