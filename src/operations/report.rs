//! The `report` operation.

use std::path::Path;

use super::Input;
use crate::error::Result;
use crate::folder::Folder;
use crate::options::RunOptions;
use crate::output::{Guard, Target};
use crate::query::CheckedFolder;
use crate::report::{folder_page, is_page, scenario_page};

/// Draws a folder of results, or one run, as an HTML page that works offline.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Report {
    input: Input,
    overwrites: bool,
}

impl Report {
    /// A page about this input.
    pub fn new(input: impl Into<Input>) -> Self {
        Self { input: input.into(), overwrites: false }
    }

    /// Lets [`write`](Self::write) replace a file that is not a page of cellsweep's. Such a page is always replaced.
    pub fn overwrite(self, overwrites: bool) -> Self {
        Self { overwrites, ..self }
    }

    /// Draws the page.
    ///
    /// # Errors
    /// If the input cannot be loaded, is too large to draw, or the work is stopped.
    pub fn to_html(&self, options: &RunOptions) -> Result<String> {
        let page = match &self.input {
            Input::Folder(path) => {
                folder_page(&CheckedFolder::new(&Folder::open(path, options)?)?, &mut options.runner())?
            }
            input => scenario_page(&input.load(options)?, &mut options.runner())?,
        };
        options.stop.check()?;
        Ok(page)
    }

    /// Draws the page, and writes it to a file in one step.
    ///
    /// # Errors
    /// If it cannot be drawn, or the file may not or cannot be written, which is checked first.
    pub fn write(&self, file: impl AsRef<Path>, options: &RunOptions) -> Result<()> {
        let guard = Guard::new(self.input.files(options)?, self.overwrites);
        let target = Target::named(file.as_ref(), &is_page).renewed();
        guard.check(target, None)?;
        guard.write(target, self.to_html(options)?.as_bytes())
    }
}
