//! Which combinations of a plan's values are run: all of them, or a sample that is spread evenly over them.

use std::hash::BuildHasher;

use foldhash::HashSet;

use crate::sim::parameters::{Parameters, ValueLists};
use crate::support::text::{counted, grouped};
use crate::support::{Error, Result, limits, refuse};

/// The length of one scrambled Sobol sequence. A larger sample goes on with further ones.
const SEQUENCE_LENGTH: u32 = 1 << 16;
/// Points that repeat or make no board are passed over, so drawing needs an end. It comes after this many points and so many
/// more for each that is wanted, or after so many for each in the grid. Changing these could change a stored plan's sample.
const SPARE_DRAWS: u64 = 1_000_000;
const DRAWS_PER_WANTED_POINT: u64 = 16;
const DRAWS_PER_GRID_POINT: f64 = 32.0;

/// The *settings* of a plan, numbered from 0. Each is one value for every parameter, and is run with every level.
#[derive(Debug)]
pub(super) enum Settings {
    /// So many, with the last parameter varying fastest.
    All(usize),
    /// Setting by setting, the position of its value for each of the `swept` parameters.
    Sampled { swept: usize, positions: Vec<u32> },
}

/// How many combinations make no board, and why the first does not.
pub(super) type Skipped = Option<(usize, Error)>;

impl Settings {
    /// Takes the first `wanted` distinct points of a Sobol sequence, so a larger sample starts with every smaller one. They
    /// depend on the values alone, and not on their order or on the seeds. With `skips_invalid`, it passes over the points
    /// from which the generator can make no board, and counts those.
    pub(super) fn sampled(lists: &ValueLists, wanted: usize, skips_invalid: bool) -> (Self, Skipped) {
        let axes: Vec<_> = lists.swept().map(|(_, values)| values.ascending_positions()).collect();
        let max_draws = (SPARE_DRAWS + DRAWS_PER_WANTED_POINT * wanted as u64)
            .min((DRAWS_PER_GRID_POINT * lists.grid_size()) as u64);
        // Two shares of cells can round to one number, so it is the parameters that must differ. Only their hashes are held.
        let hasher = foldhash::quality::FixedState::default();
        let mut seen = HashSet::default();
        let mut positions = Vec::new();
        let mut skipped = None;
        for draw in 0..max_draws as u32 {
            let position = |(axis, dimension): (&Vec<usize>, u32)| {
                let fraction = sobol_burley::sample(draw % SEQUENCE_LENGTH, dimension, draw / SEQUENCE_LENGTH);
                axis[(f64::from(fraction) * axis.len() as f64) as usize]
            };
            let point: Vec<_> = axes.iter().zip(0..).map(position).collect();
            let parameters = lists.parameters_at(&point, Parameters::default());
            if !seen.insert(hasher.hash_one(parameters)) {
                continue;
            }
            match skips_invalid.then(|| parameters.check_for_generator()) {
                Some(Err(error)) => skipped.get_or_insert((0, error)).0 += 1,
                _ => positions.extend(point.into_iter().map(|position| position as u32)),
            }
            if positions.len() == wanted * axes.len() {
                break;
            }
        }
        (Self::Sampled { swept: axes.len(), positions }, skipped)
    }

    /// Refuses a sample that is empty, or too large for so many levels.
    pub(super) fn check_sample(size: u64, levels: usize) -> Result<()> {
        if size == 0 {
            refuse!("sample: expected at least 1");
        }
        if size.saturating_mul(levels as u64) > limits::COMBINATIONS as u64 {
            let each = if levels > 1 { format!(" for each of {levels} levels") } else { String::new() };
            let most = counted(limits::COMBINATIONS, "combination");
            refuse!("sample {}{each} is over the limit of {most}", grouped(size));
        }
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::All(count) => *count,
            Self::Sampled { swept, positions } => positions.len() / swept,
        }
    }

    /// For each swept parameter, the position of the value that it has in a setting.
    pub(super) fn positions(&self, lists: &ValueLists, setting: usize) -> Vec<usize> {
        match self {
            Self::All(_) => lists.positions(setting),
            Self::Sampled { swept, positions } => {
                positions[setting * swept..][..*swept].iter().map(|&position| position as usize).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn sample(values: &[(&str, &str)], wanted: usize) -> Vec<Vec<usize>> {
        let mut lists = ValueLists::default();
        for (name, text) in values {
            lists.set(name, &(*text).into()).unwrap();
        }
        let (settings, _) = Settings::sampled(&lists, wanted, false);
        (0..settings.len()).map(|setting| settings.positions(&lists, setting)).collect()
    }

    const WIDE: [(&str, &str); 3] = [("source_rate", "1..1024"), ("max_swap", "1..1024"), ("glow_ttl", "1..1024")];

    /// A stored plan names its sample only by its size.
    #[test]
    fn a_sample_keeps_its_points() {
        let points = sample(&WIDE, 70_000);
        assert_eq!(
            [&points[0], &points[1], &points[999], &points[69_999]],
            [&[268, 549, 732], &[994, 471, 77], &[550, 174, 600], &[156, 171, 965]]
        );
        assert_eq!(points.iter().collect::<BTreeSet<_>>().len(), 70_000);
        assert_eq!(points[..100], sample(&WIDE, 100));
    }

    /// Random points would leave about a third of the slices empty.
    #[test]
    fn each_slice_of_a_parameter_has_one_point_and_pairs_are_even_too() {
        let points = sample(&WIDE, 256);
        for axis in 0..3 {
            assert_eq!(points.iter().map(|point| point[axis] / 4).collect::<BTreeSet<_>>().len(), 256);
            let mut squares = [0; 16];
            for point in &points {
                squares[point[axis] / 256 * 4 + point[(axis + 1) % 3] / 256] += 1;
            }
            assert_eq!(squares, [16; 16]);
        }
    }

    #[test]
    fn nearly_all_of_a_grid_can_be_drawn() {
        let points = sample(&[("source_rate", "1..37"), ("max_swap", "1..29"), ("needs", "1..3")], 37 * 29 * 3 - 1);
        assert_eq!(points.iter().collect::<BTreeSet<_>>().len(), 37 * 29 * 3 - 1);
    }
}
