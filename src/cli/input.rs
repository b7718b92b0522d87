//! What `export` and `report` are pointed at: a folder, one of its runs, a file, or parameters.

use std::path::PathBuf;

use cellsweep::{Input, Result};

use super::flags::ParameterFlags;

pub(super) fn input(path: Option<PathBuf>, run_id: Option<u64>, flags: &ParameterFlags) -> Result<Input> {
    match (path, run_id) {
        (None, _) => flags.generated(),
        (Some(path), Some(run_id)) => flags.refuse_any().map(|()| Input::Run(path, run_id)),
        (Some(path), None) if path.is_dir() => flags.refuse_any().map(|()| Input::Folder(path)),
        (Some(path), None) => Ok(Input::File(path, flags.for_files(&[])?)),
    }
}
