//! What `export` and `report` are pointed at: a folder, one of its runs, a file, or parameters.

use std::path::{Path, PathBuf};

use super::flags::ParameterFlags;
use super::inputs::{self, Input};
use crate::error::{Remedy, Result, refuse};
use crate::folder::Folder;
use crate::query::RunSpec;
use crate::stop::Stop;
use crate::text::shown_path;

pub(super) enum Source {
    Parameters,
    File(Input),
    Folder(Folder),
    Run(Folder, u64),
}

impl Source {
    pub(super) fn new(path: Option<&Path>, run_id: Option<u64>, stop: &Stop) -> Result<Self> {
        Ok(match (path, run_id) {
            (None, _) => Self::Parameters,
            (Some(path), Some(run_id)) => Self::Run(Folder::open(path, &crate::cli::options(stop))?, run_id),
            (Some(path), None) if path.is_dir() => Self::Folder(Folder::open(path, &crate::cli::options(stop))?),
            (Some(path), None) => Self::File(inputs::one(path)?),
        })
    }

    /// The files that are read.
    pub(super) fn files(&self) -> Result<Vec<PathBuf>> {
        match self {
            Self::Parameters => Ok(Vec::new()),
            Self::File(input) => Ok(vec![input.path.clone()]),
            Self::Folder(folder) | Self::Run(folder, _) => folder.files(),
        }
    }

    pub(super) fn spec(self, parameters: &ParameterFlags, stop: &Stop) -> Result<RunSpec> {
        match self {
            Self::Parameters => {
                parameters.single().and_then(|(parameters, seed)| RunSpec::generated(parameters, seed, stop))
            }
            Self::File(input) => {
                let scenario = input.read_and_warn(stop)?.scenario;
                Ok(RunSpec::from_file(input.name, &input.path, scenario, &parameters.for_files(&[])?))
            }
            Self::Folder(folder) => {
                refuse!(Remedy::ChooseRun => "{} is a folder", shown_path(&folder.path))
            }
            Self::Run(folder, run_id) => parameters.refuse_any().and_then(|()| RunSpec::from_folder(&folder, run_id)),
        }
    }
}
