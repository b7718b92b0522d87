//! `export`: gives one scenario as the game's JSON.

use std::path::{Path, PathBuf};

use super::{Input, Replay};
use crate::store::safe_write::{Guard, Target, is_lasting_file};
use crate::support::{Result, RunOptions};

/// Gives a scenario as the game's JSON, and can write that to a file.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Export {
    input: Input,
    out: Option<PathBuf>,
    overwrites: bool,
    is_on_one_line: bool,
}

/// What [`Export::run`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExportOutcome {
    /// The scenario.
    pub json: String,
    /// The command that gives the original's result, if the scenario has been written to a lasting file.
    pub command: Option<String>,
}

impl Export {
    /// Exports this input, to no file yet.
    pub fn new(input: impl Into<Input>) -> Self {
        Self { input: input.into(), out: None, overwrites: false, is_on_one_line: false }
    }

    /// Also writes it to this file, in one step.
    pub fn out(self, file: impl AsRef<Path>) -> Self {
        Self { out: Some(file.as_ref().to_owned()), ..self }
    }

    /// Replaces that file if it holds something else. Unless cellsweep wrote that, it is kept with `.kept` added to its name.
    pub fn overwrite(self, overwrites: bool) -> Self {
        Self { overwrites, ..self }
    }

    /// Puts all on one line, instead of a cell a line.
    pub fn one_line(self, is_on_one_line: bool) -> Self {
        Self { is_on_one_line, ..self }
    }

    /// Does the export.
    ///
    /// # Errors
    /// If the input cannot be loaded, or the file may not or cannot be written.
    pub fn run(&self, options: &RunOptions) -> Result<ExportOutcome> {
        let guard = Guard::new(self.input.files(options)?, self.overwrites, options);
        let target = self.out.as_deref().map(Target::named);
        if let Some(target) = target {
            guard.check_for_now(target)?;
        }

        let spec = self.input.load(options)?;
        let mut json = spec.scenario.to_json();
        if self.is_on_one_line {
            json = json.lines().map(str::trim).chain(["\n"]).collect();
        }
        if let Some(target) = target {
            guard.write(target, json.as_bytes())?;
        }
        let copy = Replay::of_copy(self.out.as_deref().filter(|out| is_lasting_file(out)), &spec.parameters);
        let command = copy.command(&spec.parameters).map(|command| command.to_string());
        Ok(ExportOutcome { json, command })
    }
}
