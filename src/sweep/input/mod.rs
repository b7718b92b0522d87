//! What an operation is pointed at.

mod export;
pub(crate) mod files;
mod replay;
mod run_spec;
mod run_spec_record;
mod trace;

use std::path::PathBuf;
use std::sync::Arc;

pub use export::{Export, ExportOutcome};
pub(crate) use files::{FolderFilter, InputFile};
pub(crate) use replay::Replay;
pub use run_spec::RunSpec;
pub use trace::TraceFilter;

use crate::sim::parameters::{Choices, Parameters};
use crate::sim::sources::ScenarioFile;
use crate::store::folder::Folder;
use crate::support::text::{printable, shown_path};
use crate::support::{Remedy, Result, RunOptions, refuse};

/// What to run, export, draw or search from. Nothing is read or generated until it is needed.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "a box would be in the way of every caller, and lists box their inputs")]
pub enum Input {
    /// The scenario that these parameters and this seed generate.
    Seed(Parameters, i64),
    /// A scenario file, or `-` for standard input. The choices that [apply to files](crate::Parameter::applies_to_files)
    /// beat the file's values.
    File(PathBuf, Choices),
    /// The run with this `run_id` in a folder of results.
    Run(PathBuf, u64),
    /// A whole folder of results, or one of levels. Only a [`Report`](crate::Report) takes one.
    Folder(PathBuf),
    /// A scenario that the program has already. It is shared, and only copied to be run, so a long list takes little memory.
    Scenario(Arc<RunSpec>),
    /// A name, and a scenario in the game's format that the program has made. It runs as a file of that text would. A message
    /// names a place in it by its keys, as in `cells[2].x`.
    Json(String, Arc<str>),
}

impl From<RunSpec> for Input {
    fn from(spec: RunSpec) -> Self {
        Self::Scenario(spec.into())
    }
}

impl From<Arc<RunSpec>> for Input {
    fn from(spec: Arc<RunSpec>) -> Self {
        Self::Scenario(spec)
    }
}

impl Input {
    /// Reads or generates the scenario. What the game would refuse or ignore in a file is warned of.
    ///
    /// # Errors
    /// If it cannot be read, is not valid, or is a whole folder.
    pub fn load(&self, options: &RunOptions) -> Result<RunSpec> {
        match self {
            Self::Seed(parameters, seed) => RunSpec::generated(*parameters, *seed, &options.stop),
            Self::File(path, choices) => {
                let overrides = choices.overrides()?;
                let file = files::one(path)?;
                let scenario = file.read_and_warn(options)?.scenario;
                RunSpec::from_file(&file.name, &file.path, scenario, &overrides)
            }
            Self::Run(folder, run_id) => Folder::open(folder, options)?.run_spec(*run_id),
            Self::Folder(folder) => {
                Folder::open(folder, options)?;
                refuse!(Remedy::ChooseRun => "{} is a folder", shown_path(folder))
            }
            Self::Scenario(spec) => Ok(RunSpec::clone(spec)),
            Self::Json(name, json) => {
                let read = ScenarioFile::parse_from_program(json).map_err(|error| error.within(printable(name)))?;
                for warning in &read.warnings {
                    options.warn(format_args!("{}: {warning}", printable(name)));
                }
                let ticks = read.scenario.ticks;
                RunSpec::new(name, read.scenario, ticks)
            }
        }
    }

    /// The files that it is read from, which no output may replace.
    pub(crate) fn files(&self, options: &RunOptions) -> Result<Vec<PathBuf>> {
        match self {
            Self::Seed(..) | Self::Scenario(_) | Self::Json(..) => Ok(Vec::new()),
            Self::File(path, _) => files::one(path).map(|InputFile { path, .. }| vec![path]),
            Self::Run(folder, _) | Self::Folder(folder) => Folder::open(folder, options)?.files(),
        }
    }
}
