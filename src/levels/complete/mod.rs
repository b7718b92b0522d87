//! `levels make --from`: gives existing starts a solution and their other files.

mod completion;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::make::MakeOutcome;
use super::settings::level_settings;
use crate::design::Budget;
use crate::sim::parameters::{Choices, Overrides};
use crate::sim::sources::LevelFile;
use crate::store::safe_write::Guard;
use crate::support::{Error, ErrorKind, Progress, Remedy, Result, RunOptions, refuse};
use crate::sweep::input::{FolderFilter, InputFile, files};
use completion::Completion;

/// Gives existing starts the other four files of a level: a solution, two maps and a definition.
///
/// If the layout that lies beside the start is a [solution](crate::Solve), it is taken. Else it is mended, or the start is solved
/// afresh. The result is the same on any number of threads. With [other settings](Self::choices), this rebalances levels.
///
/// ```
/// use cellsweep::{CompleteLevels, MakeStatus, RunOptions};
///
/// let out = tempfile::tempdir()?;
/// CompleteLevels::new(["data/made/level-005.json"]).out(&out).save(&RunOptions::new(), |outcome| {
///     assert_eq!(outcome?.status, MakeStatus::Made);
///     Ok(())
/// })?;
/// assert!(out.path().join("level-005-definition.json").exists());
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct CompleteLevels {
    paths: Vec<PathBuf>,
    out: Option<PathBuf>,
    seed: i64,
    choices: Choices,
    limits: Budget,
    overwrites: bool,
}

impl CompleteLevels {
    /// Completes these starts, and those in and below these folders.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
        Self { paths, out: None, seed: 1, choices: Choices::new(), limits: Budget::default(), overwrites: false }
    }

    /// Writes into this folder, with a copy of each start, instead of beside the starts.
    pub fn out(self, folder: impl AsRef<Path>) -> Self {
        Self { out: Some(folder.as_ref().to_owned()), ..self }
    }

    /// Writes these settings into each level, which takes [another folder](Self::out). Each must have one value, and be
    /// [held by files](crate::Parameter::is_held_by_files). Their seed is not used.
    pub fn choices(self, choices: Choices) -> Self {
        Self { choices, ..self }
    }

    /// Steers the search for a solution. The default is 1.
    pub fn seed(self, seed: i64) -> Self {
        Self { seed, ..self }
    }

    /// Gives a level up after this long, instead of 60 seconds.
    pub fn time_limit(self, time: Duration) -> Self {
        Self { limits: Budget { time: Some(time), ..self.limits }, ..self }
    }

    /// Replaces the files that cellsweep wrote before, if they no longer fit. Beside a start itself, it does the same with
    /// anyone's solution, map or definition, and keeps that with `.kept` added to its name.
    pub fn overwrite(self, overwrites: bool) -> Self {
        Self { overwrites, ..self }
    }

    /// Completes the levels one after another, and hands over how each went, or why it was refused. Of a level that is not
    /// solved, nothing is written, unless it gets other settings: its start is then saved with those, if the folder has no
    /// solution of it from before.
    ///
    /// # Errors
    /// If the settings are wrong, two levels have one name, writing fails, or it is stopped; or the first error that `each` returns.
    pub fn save(&self, options: &RunOptions, mut each: impl FnMut(Result<MakeOutcome>) -> Result<()>) -> Result<()> {
        let settings = level_settings(&self.choices)?;
        if !settings.is_empty() && self.out.is_none() {
            refuse!(Remedy::SetOption("out") => "other settings change the starts, so the levels need a folder of their own");
        }
        let starts = self.starts();
        if self.out.is_some() {
            files::refuse_equal_stems(&starts)?;
        }
        let guard = Guard::new(starts.iter().map(|start| &start.path), self.overwrites, options);
        for (start, done) in starts.iter().zip(1..) {
            match self.complete_in_time(start, &settings, &guard, options) {
                Err(error) if error.kind() != ErrorKind::Invalid => return Err(error),
                outcome => each(outcome)?,
            }
            options.report(Progress::Runs { done, done_before: 0, total: starts.len() as u64 });
        }
        Ok(())
    }

    /// A folder may have the one that is written below it. The copies in that are no further starts.
    fn starts(&self) -> Vec<InputFile> {
        let out = self.out.as_ref().and_then(|out| out.canonicalize().ok());
        let is_in_out = |path: &PathBuf| {
            out.as_ref().is_some_and(|out| path.canonicalize().is_ok_and(|path| path.starts_with(out)))
        };
        let is_above_out = |path: &PathBuf| path.is_dir() && !is_in_out(path);
        let mut starts = files::expand(&self.paths, FolderFilter::Starts);
        if self.paths.iter().any(is_above_out) && !self.paths.iter().any(is_in_out) {
            starts.retain(|start| !is_in_out(&start.path));
        }
        starts
    }

    fn complete_in_time(
        &self,
        file: &InputFile,
        settings: &Overrides,
        guard: &Guard,
        options: &RunOptions,
    ) -> Result<MakeOutcome> {
        let started = Instant::now();
        let in_time = options.within(self.limits.time_allowed());
        let outcome = file.read_and_warn(&in_time).and_then(|document| {
            Completion::new(file, document, settings, self.out.as_deref(), guard, &in_time)?.run(self.seed)
        });
        if !outcome.as_ref().is_ok_and(|outcome| outcome.solution.is_some()) {
            options.stop.check()?;
        }
        let outcome = match outcome {
            Err(Error::Stopped) => MakeOutcome::out_of_time(None),
            outcome => outcome?,
        };
        Ok(MakeOutcome {
            name: file.name.clone(),
            number: LevelFile::number_of(&file.path),
            elapsed: started.elapsed(),
            ..outcome
        })
    }
}
