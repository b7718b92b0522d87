//! The seed's own effect: how far a board that is good in one combination is good in all.
//!
//! The rest of what varies within the combinations is the seed together with the parameters.

use super::pools::Sums;
use super::seed_sums::SeedSums;
use super::values::{ValueSource, Values};
use crate::support::Result;

/// The sum of squares that the seed explains on its own. `None` if it is not known which seeds the values have.
pub(super) fn squares_of_the_seed(values: &Values<'_>, sums: &Sums) -> Result<Option<f64>> {
    if matches!(values.source, ValueSource::Census(_)) {
        return Ok(None);
    }
    let counts = || sums.by_combination.iter().map(|totals| totals.count).filter(|&count| count > 0.0);
    if counts().all(|count| count == values.seeds() as f64) {
        return Ok(sums.by_seed.squares(counts().sum()));
    }
    // The seeds have values in different combinations, whose means must not pass for the seeds' doing.
    let mut by_seed = SeedSums::new(values.seeds());
    values.read(|addition| by_seed.add(&addition, sums.by_combination[addition.combination].mean()))?;
    Ok(by_seed.squares(counts().sum()))
}
