//! `cellsweep report`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::{ParameterFlags, SpeedFlags, whole};
use super::{Status, console, inputs, top};
use crate::engine::Runner;
use crate::error::{Result, refuse};
use crate::folder::Folder;
use crate::output::disk;
use crate::query::Subject;
use crate::report::{folder_page, scenario_page};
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
    let (out, parameters) = (&arguments.out, &arguments.parameters);
    if out.is_dir() {
        refuse!("{} is a folder; --out needs the name of a page, such as report.html", shown_path(out));
    }
    let is_page = |bytes: Vec<u8>| bytes.is_empty() || String::from_utf8_lossy(&bytes).contains("· cellsweep</title>");
    if !arguments.overwrite && out.is_file() && !std::fs::read(out).is_ok_and(is_page) {
        refuse!("{} exists, and is not a page of cellsweep's; add --overwrite to replace it", shown_path(out));
    }
    let mut runner = Runner::new(arguments.speed.workforce(stop)?.method, stop.clone());
    let mut draw = |subject: Subject, file: &Path| scenario_page(&subject, &subject.command(file), &mut runner);
    let page = match (arguments.source.as_deref(), arguments.run_id) {
        (None, _) => parameters
            .single()
            .and_then(|(parameters, seed)| draw(Subject::generated(parameters, seed, stop)?, Path::new("")))?,
        (Some(folder), Some(run_id)) => {
            parameters.refuse_any()?;
            draw(Subject::from_folder(folder, run_id, stop)?, &Folder::open(folder, stop)?.scenario_file(run_id))?
        }
        (Some(folder), None) if folder.is_dir() => {
            parameters.refuse_any().and_then(|()| folder_page(&top::open(folder, stop)?, &mut runner))?
        }
        (Some(file), None) => {
            let name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
            draw(Subject::from_file(name, inputs::read_one(file, stop)?.scenario, &parameters.for_files(&[])?), file)?
        }
    };
    stop.check()?;
    disk::replace(out, page.as_bytes())?;
    console::note(format_args!("Wrote {}.", shown_path(out)));
    Ok(Status::Done)
}
