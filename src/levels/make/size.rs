//! How large a level is: as the game's levels grow, unless the user says otherwise.

use crate::support::{Result, refuse};

/// Level numbers, each with its producers: those of shipped levels, and last the one that the game plans.
const PRODUCERS_AT: [[u32; 2]; 5] = [[1, 4], [33, 36], [42, 51], [44, 74], [200, 203]];

/// What a level has, and so how large its grid is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub producers: u32,
    pub mycos: u32,
    pub rocks: u32,
    pub resources: u32,
}

/// The parts of a [`Size`] that the user has chosen. The others follow from those.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SizeChoices {
    pub producers: Option<u32>,
    pub mycos: Option<u32>,
    pub rocks: Option<u32>,
    pub resources: Option<u32>,
}

/// Reads `x` off the straight lines between some points, the last of which goes on for ever.
pub(super) fn interpolated(points: &[[u32; 2]], x: f64) -> f64 {
    let end = points.partition_point(|point| f64::from(point[0]) < x).clamp(1, points.len() - 1);
    let [[left, low], [right, high]] = [points[end - 1], points[end]].map(|point| point.map(f64::from));
    low + (high - low) * (x - left) / (right - left)
}

fn usual_rocks(cells: u32) -> u32 {
    cells / 3
}

impl SizeChoices {
    /// The producers of a level before rounding, so that each level has more than the one before.
    pub(super) fn unrounded_producers(self, number: u32) -> f64 {
        self.producers.map_or_else(|| interpolated(&PRODUCERS_AT, number.into()), f64::from)
    }

    /// The size of the level that has this number. Refuses choices that do not go together there.
    pub(super) fn size_of(self, number: u32) -> Result<Size> {
        let producers = self.unrounded_producers(number).round() as u32;
        let usual = Size::usual(producers);
        let mycos = self.mycos.unwrap_or(usual.mycos);
        let resources = self.resources.unwrap_or(usual.resources);
        if resources > producers {
            refuse!("level {number} has {producers} producers, too few to make {resources} resources");
        }
        if mycos > producers {
            refuse!("level {number} has {producers} producers, and cannot have more mycos than that");
        }
        Ok(Size { producers, mycos, rocks: self.rocks.unwrap_or(usual_rocks(producers + mycos)), resources })
    }
}

impl Size {
    /// The game has colours for the resources A to Z.
    pub(super) const MAX_RESOURCES: u32 = 26;

    /// What the game's levels have with so many producers.
    pub(super) fn usual(producers: u32) -> Self {
        let mycos = producers / 5;
        let resources = (producers - producers / 6).min(Self::MAX_RESOURCES);
        Self { producers, mycos, rocks: usual_rocks(producers + mycos), resources }
    }

    pub(super) fn cells(self) -> usize {
        (self.producers + self.mycos) as usize
    }

    /// The width and the height: a near-square that holds the cells and rocks, and two more tiles each way.
    pub(super) fn grid(self) -> [u32; 2] {
        let taken = self.producers + self.mycos + self.rocks;
        let width = (taken - 1).isqrt() + 1;
        [width + 2, taken.div_ceil(width) + 2]
    }
}
