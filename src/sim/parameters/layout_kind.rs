//! Where the cells of a file stand in a run.

use strum::{IntoStaticStr, VariantArray, VariantNames};

/// Where the cells of a scenario file stand in a run. All but `Given` are drawn from a seed, which keeps its layout for good.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, IntoStaticStr, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum LayoutKind {
    /// As in the file.
    #[default]
    Given,
    /// Each on a random tile.
    Scattered,
    /// In one random clump, in which all hang together.
    Compact,
    /// As in the file, but for one random cell that is moved to a random empty tile.
    Nudged,
}

impl LayoutKind {
    /// Its name in a plan.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn is_drawn(self) -> bool {
        self != Self::Given
    }
}
