//! The `report` operation.

use std::path::Path;

use super::Input;
use crate::error::{Result, refuse};
use crate::folder::{Folder, Purpose};
use crate::options::RunOptions;
use crate::output::{Guard, Target};
use crate::query::{CheckedFolder, Order};
use crate::report::{folder_page, is_page, scenario_page};

/// Draws a folder of results, or one run, as an HTML page that works offline.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Report {
    input: Input,
    effects_of: Option<String>,
    overwrites: bool,
}

impl Report {
    /// A page about this input.
    pub fn new(input: impl Into<Input>) -> Self {
        Self { input: input.into(), effects_of: None, overwrites: false }
    }

    /// On the page of a sweep, shows the [effects](crate::Effects::of) on this column or formula, instead of on `stable`, or for
    /// levels on `won`.
    pub fn effects_of(self, formula: impl Into<String>) -> Self {
        Self { effects_of: Some(formula.into()), ..self }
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
        let of = self.effects_of.as_ref().map(|of| Order::parse(of, false)).transpose()?;
        let folder = if let Input::Folder(path) = &self.input { Some(Folder::open(path, options)?) } else { None };
        if self.effects_of.is_some() && folder.as_ref().is_none_or(|folder| folder.purpose() != Purpose::Sweep) {
            refuse!("only the page of a whole sweep shows effects");
        }
        let page = match folder {
            Some(folder) => folder_page(&CheckedFolder::new(&folder)?, of.as_ref())?,
            None => scenario_page(&self.input.load(options)?, options)?,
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
