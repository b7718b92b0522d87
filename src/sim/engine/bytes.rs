//! The rules of a job, and what its cells are like, as the byte engines use them.

use super::Job;
use crate::sim::model::{CompactCell, PRODUCT_CAPACITY};

/// The largest `need_capacity` that leaves room in a byte for the rank rules.
pub(super) const MAX_NEED_CAPACITY: u8 = 120;

/// The numbers that the byte engines (`lanes` and `scalar::components`) need of a job, a byte each. Each value is clamped
/// to where a larger one would change nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ByteRules {
    pub start_stock: u8,
    pub capacity: u8,
    pub desired: u8,
    pub reserve: u8,
    pub max_swap: u8,
    pub need_overflow: bool,
}

impl ByteRules {
    /// Narrows a job's rules to bytes. Returns `None` if a need's stock would not fit a byte.
    pub(super) fn of(job: &Job) -> Option<Self> {
        let capacity =
            u8::try_from(job.form.template.need_capacity).ok().filter(|&capacity| capacity <= MAX_NEED_CAPACITY)?;
        let rules = &job.rules;
        let desired = rules.need_desired.min(capacity.into()) as u8;
        Some(Self {
            start_stock: if rules.is_as_loaded() { job.form.template.start_stock as u8 } else { 0 },
            capacity,
            desired,
            reserve: rules.need_reserve.min(capacity.into()) as u8,
            max_swap: rules.max_swap.min(desired.into()) as u8,
            need_overflow: rules.need_overflow,
        })
    }
}

/// What a cell does by itself, whatever its resources are. The rate is clamped as the rules are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct CellProfile {
    pub rate: u8,
    pub needs: u8,
}

impl CellProfile {
    pub(super) fn of(cell: &CompactCell) -> Self {
        Self { rate: cell.rate.min(PRODUCT_CAPACITY + 1) as u8, needs: cell.need_count() as u8 }
    }
}
