//! What a folder says of its measures, if they are of an earlier [version](MeasuresVersion).

use super::listing::read_listing;
use super::{Folder, Purpose};
use crate::support::text::shown_path;
use crate::support::{Remedy, Result};

impl Folder {
    /// The version of the definitions that its measures follow, if it has that table. New folders have 2.
    pub fn measures_version(&self) -> Option<u32> {
        self.manifest.measures_version().map(|version| version.0)
    }

    /// What to say of older measures, and how to get today's.
    #[doc(hidden)]
    pub fn older_measures(&self) -> Option<(String, Remedy)> {
        let version = self.measures_version().filter(|_| !self.manifest.has_current_measures())?;
        let note = format!(
            "{} has measures of version {version}: no quality_index, and older definitions of five qualities, hoarding and extended_score",
            shown_path(&self.path)
        );
        Some((note, Remedy::Remeasure((self.purpose() == Purpose::Sweep).then(|| self.plan_file()))))
    }

    pub(crate) fn warn_of_older_measures(&self) {
        if let Some((note, remedy)) = self.older_measures() {
            self.options.advise(note, Some(remedy));
        }
    }

    /// Whether any of its measures must be made again before rows can be added.
    pub(crate) fn needs_remeasuring(&self) -> Result<bool> {
        if !self.manifest.has_current_measures() {
            return Ok(self.measures_version().is_some());
        }
        Ok(read_listing(self)?
            .parts
            .values()
            .flatten()
            .any(|part| part.has_other_measures_than(self.manifest.measures_version())))
    }
}
