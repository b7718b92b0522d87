//! Sums of the values by seed, across all combinations.

use super::values::Addition;

/// So many seeds stand for all, which bounds the memory.
const MAX_SEEDS: u64 = 1 << 18;

/// For each of the first seeds, the number of its values and their sum.
pub(super) struct SeedSums(Vec<(f64, f64)>);

impl SeedSums {
    pub(super) fn new(seeds: u64) -> Self {
        Self(vec![(0.0, 0.0); seeds.min(MAX_SEEDS) as usize])
    }

    /// `centre` is taken from each value.
    #[inline]
    pub(super) fn add(&mut self, addition: &Addition, centre: f64) {
        for seed in addition.seeds.start..addition.seeds.end.min(self.0.len() as u64) {
            let (count, sum) = &mut self.0[seed as usize];
            *count += addition.count;
            *sum += addition.sum - addition.count * centre;
        }
    }

    /// The sum of squares between the seeds, among so many values in all. `None` if none of these seeds has a value.
    pub(super) fn squares(&self, values: f64) -> Option<f64> {
        let with_values = || self.0.iter().filter(|(count, _)| *count > 0.0);
        let counted: f64 = with_values().map(|(count, _)| count).sum();
        let mean = with_values().map(|(_, sum)| sum).sum::<f64>() / counted;
        let squares: f64 = with_values().map(|(count, sum)| count * (sum / count - mean).powi(2)).sum();
        (counted > 0.0).then(|| squares * values / counted)
    }
}
