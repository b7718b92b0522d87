//! `cellsweep run`.

mod one;
mod saving;
mod tracing;

use std::path::PathBuf;

use crate::engine::{Engine, Runner, Wanted, check_lanes};
use clap::Args;
use rayon::prelude::*;

use super::flags::{ParameterFlags, SpeedFlags};
use super::inputs::{self, Input};
use super::{Status, console};
use crate::error::{Error, Result, refuse};
use crate::measures::Detail;
use crate::output::Guard;
use crate::parameters::ValueLists;
use crate::query::RunSpec;
use crate::stop::Stop;
use crate::text::aligned;
use crate::threads;
use one::{Outcome, TABLE_HEADER};
use saving::Saver;
use tracing::TraceFlags;

/// Files are run in groups of this many for each thread, which bounds memory and keeps the output in order.
const FILES_FOR_A_THREAD: usize = 16;

#[derive(Args)]
pub(super) struct Arguments {
    /// Scenario files, folders of them, or - for standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Prints each row of the runs table as JSON
    #[arg(long)]
    json: bool,
    /// Also writes the tables into this folder, as Parquet
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Removes what cellsweep wrote in that folder before
    #[arg(long, requires = "out")]
    overwrite: bool,
    /// Further tables: measures, cells, ticks
    #[arg(long, value_name = "TABLES")]
    tables: Vec<String>,
    /// Says why the run is not stable, or not won
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    trace: TraceFlags,
    #[command(flatten)]
    parameters: ParameterFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

/// What to run.
enum Source<'a> {
    File(&'a Input, &'a ValueLists),
    Seed(crate::parameters::Parameters, i64),
}

impl Source<'_> {
    /// With its warnings.
    fn load(&self, stop: &Stop) -> Result<(RunSpec, Vec<String>)> {
        match *self {
            Self::Seed(parameters, seed) => Ok((RunSpec::generated(parameters, seed, stop)?, Vec::new())),
            Self::File(input, choices) => input.read(stop).map(|document| {
                (RunSpec::from_file(input.name.clone(), &input.path, document.scenario, choices), document.warnings)
            }),
        }
    }
}

pub(super) fn main(arguments: Arguments, stop: &Stop) -> Result<Status> {
    let detail = Detail::named(&arguments.tables.join(","))?;
    let inputs = inputs::expand(&arguments.files);
    if inputs.iter().filter(|input| input.is_standard_input()).count() > 1 {
        refuse!("- is given twice, but standard input holds one scenario");
    }
    let choices = if inputs.is_empty() { ValueLists::default() } else { arguments.parameters.for_files(&[])? };
    let mut sources: Vec<_> = inputs.iter().map(|input| Source::File(input, &choices)).collect();
    if inputs.is_empty() {
        sources.push(arguments.parameters.single().map(|(parameters, seed)| Source::Seed(parameters, seed))?);
    }
    detail.check_ticks(arguments.parameters.choices()?.lists()?.combination(0).ticks)?;

    let options = arguments.speed.applied_to(crate::cli::options(stop))?;
    let unfit = match &sources[0] {
        Source::Seed(parameters, _) => {
            check_lanes(&parameters.job(Wanted::TALLY)).err().map(|reason| format!("a board where {reason}"))
        }
        Source::File(..) => Some("scenario files".to_owned()),
    };
    if let Some(unfit) = unfit.filter(|_| options.engine_choice().engine == Engine::Lanes) {
        console::warn(format_args!("lanes cannot hold {unfit}; scalar is used"));
    }
    let access = super::access(Guard::new(inputs.iter().map(|input| &input.path), arguments.overwrite), stop);
    let mut saver = arguments.out.as_deref().map(|out| Saver::new(out, &inputs, detail, access)).transpose()?;

    let in_full = sources.len() == 1
        || arguments.explain
        || arguments.trace.is_on()
        || (detail != Detail::default() && saver.is_none());
    let pool = threads::pool(options.thread_count().min(sources.len()))?;
    let mut status = Status::Done;
    let mut table = Vec::new();
    let group = FILES_FOR_A_THREAD * options.thread_count();
    for (first, sources) in (0..).step_by(group).zip(sources.chunks(group)) {
        let evaluate = |runner: &mut Runner, (at, source): (usize, &Source<'_>)| {
            source.load(stop).map(|(spec, warnings)| {
                (Outcome::new(runner, spec, (first + at) as i64, detail, arguments.explain), warnings)
            })
        };
        let new_runner = || Runner::new(options.engine_choice(), stop.clone());
        let results: Vec<_> = pool.install(|| sources.par_iter().enumerate().map_init(new_runner, evaluate).collect());
        for result in results {
            let outcome = match result {
                Ok((None, _)) | Err(Error::Stopped) => break,
                Ok((Some(outcome), warnings)) => {
                    warnings.iter().for_each(console::warn);
                    outcome
                }
                Err(error) => {
                    console::error(&error);
                    status = Status::BadInput;
                    continue;
                }
            };
            saver.iter_mut().try_for_each(|saver| saver.add(&outcome))?;
            status = status.max(arguments.trace.print(&mut new_runner(), &outcome.spec, arguments.json)?);
            match (arguments.json, in_full) {
                (true, _) => console::print(console::json_line(outcome.to_json()))?,
                (false, true) => console::print(outcome.to_text(saver.is_none()))?,
                (false, false) => table.push(outcome.table_row()),
            }
        }
        if stop.is_requested() || (saver.is_none() && !console::has_reader()) {
            break;
        }
    }

    if !table.is_empty() {
        console::print(aligned([TABLE_HEADER.map(str::to_owned).to_vec()].into_iter().chain(table)))?;
    }
    saver.map_or(Ok(()), |saver| saver.finish(!stop.is_requested()))?;
    Ok(if stop.is_requested() { Status::Interrupted } else { status })
}
