//! Which jobs the lanes can hold, and which of them can share a grid.

use super::passes::NO_RESOURCE;
use crate::sim::engine::Job;
use crate::sim::engine::bytes::{ByteRules, MAX_NEED_CAPACITY};

const MAX_TILES: u64 = 16_384;
const MAX_RESOURCES: u32 = NO_RESOURCE as u32;
pub(super) const MAX_SWAPPED: u8 = 16;

/// Says why the lanes cannot hold the job, if they cannot.
pub(crate) fn check_lanes(job: &Job) -> Result<(), String> {
    match ByteRules::of(job) {
        None => Err(format!("need_capacity is above {MAX_NEED_CAPACITY}")),
        Some(byte_rules) if byte_rules.max_swap > MAX_SWAPPED => Err(format!("max_swap is above {MAX_SWAPPED}")),
        _ if job.form.resources > MAX_RESOURCES => Err(format!("resources is above {MAX_RESOURCES}")),
        _ if job.form.tiles() > MAX_TILES => Err(format!("the grid has more than {MAX_TILES} tiles")),
        _ => Ok(()),
    }
}

/// Returns the job's rules as bytes, or `None` if the lanes cannot hold the job or it has a scoring point before the first
/// tick.
pub(in crate::sim::engine) fn byte_rules(job: &Job) -> Option<ByteRules> {
    if job.points[0].ticks > 0 && check_lanes(job).is_ok() { ByteRules::of(job) } else { None }
}

/// What the jobs that share a grid have in common. A smaller board lies in the grid's corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::sim::engine) struct GridShape {
    pub(super) need_overflow: bool,
    pub(super) is_metered: bool,
    pub(super) cell_records: bool,
    pub(super) tick_records: bool,
    pub(super) width: u32,
    pub(super) height: u32,
}

impl GridShape {
    pub(in crate::sim::engine) fn of(job: &Job) -> Self {
        Self {
            need_overflow: job.rules.need_overflow,
            is_metered: job.outputs.is_metered(),
            cell_records: job.outputs.cell_records,
            tick_records: job.outputs.tick_records,
            width: job.form.width,
            height: job.form.height,
        }
    }

    pub(in crate::sim::engine) fn tiles(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    /// Returns the smallest shape that holds both, if they can share a grid and the lanes can hold it.
    pub(in crate::sim::engine) fn around(self, other: Self) -> Option<Self> {
        let both = Self { width: self.width.max(other.width), height: self.height.max(other.height), ..self };
        (both == Self { width: both.width, height: both.height, ..other } && both.tiles() <= MAX_TILES).then_some(both)
    }
}
