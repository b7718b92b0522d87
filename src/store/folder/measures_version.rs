//! Which definitions a folder's measures follow.
//!
//! `plan.json` has the version of the folder's measures, and each part's seal that of its own. Where the two differ, the part's
//! file in `measures` counts for nothing. So one rename outdates them all, and they are then made again part by part.

use serde::{Deserialize, Serialize};

use super::listing::read_listing;
use super::{Folder, Purpose};
use crate::support::text::shown_path;
use crate::support::{Remedy, Result};

/// A plan or a seal that names none has the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct MeasuresVersion(pub u32);

impl Default for MeasuresVersion {
    fn default() -> Self {
        Self(1)
    }
}

impl MeasuresVersion {
    /// What the engines count.
    pub(crate) const CURRENT: Self = Self(2);

    pub(super) fn is_first(&self) -> bool {
        *self == Self::default()
    }

    /// The columns that it lacks, or defines otherwise than the engines do.
    pub(crate) fn outdated_columns(self) -> &'static [&'static str] {
        if self == Self::CURRENT {
            return &[];
        }
        &[
            "settlement_index",
            "breadth_index",
            "sustained_index",
            "repair_index",
            "calm_index",
            "hoarding",
            "extended_score",
            "quality_index",
        ]
    }
}

impl Folder {
    /// The version of the definitions that its measures follow, if it has that table. New folders have 2.
    pub fn measures_version(&self) -> Option<u32> {
        self.manifest.measures_version().map(|version| version.0)
    }

    /// Whether it has measures, and those are as the engines count them.
    pub(crate) fn has_current_measures(&self) -> bool {
        self.manifest.measures_version() == Some(MeasuresVersion::CURRENT)
    }

    /// What to say of older measures, and how to get today's.
    #[doc(hidden)]
    pub fn older_measures(&self) -> Option<(String, Remedy)> {
        let version = self.measures_version().filter(|_| !self.has_current_measures())?;
        let note = format!(
            "{} has measures of version {version}: no quality_index, and older definitions of five qualities, hoarding and extended_score",
            shown_path(&self.path)
        );
        Some((note, Remedy::Remeasure((self.purpose() == Purpose::Sweep).then(|| self.plan_file()))))
    }

    /// Whether any of its measures must be made again before rows can be added.
    pub(crate) fn needs_remeasuring(&self) -> Result<bool> {
        if !self.has_current_measures() {
            return Ok(self.measures_version().is_some());
        }
        Ok(read_listing(self)?.parts.values().flatten().any(|part| part.has_other_measures_than(&self.manifest)))
    }
}
