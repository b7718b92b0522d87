//! Which definitions a folder's measures follow.
//!
//! `plan.json` has the version of the folder's measures, and each part's seal that of its own. Where the two differ, the part's
//! file in `measures` counts for nothing. So one rename outdates them all, and they are then made again part by part.

use serde::{Deserialize, Serialize};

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
