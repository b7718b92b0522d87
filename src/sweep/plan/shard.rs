//! Sharing a sweep out among processes.

use std::str::FromStr;

use super::Numbering;
use crate::store::folder::Runs;
use crate::support::text::quoted;
use crate::support::{Error, Result, number, refuse};

/// One of several shares of a sweep, which together have each run once. It is also read from text such as `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shard {
    number: u32,
    of: u32,
}

impl Shard {
    /// The share with this `number`, counting from 1, of so many.
    ///
    /// # Errors
    /// If `number` is not from 1 to `of`.
    pub fn new(number: u32, of: u32) -> Result<Self> {
        if !(1..=of).contains(&number) {
            refuse!("there is no shard {number} of {of}; shards count from 1");
        }
        Ok(Self { number, of })
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = |text| number::whole(text, 1..=u32::MAX);
        match text.split_once('/').map(|(number, of)| Self::new(read(number)?, read(of)?)) {
            Some(Ok(shard)) => Ok(shard),
            _ => refuse!("expected I/N with I from 1 to N, as in 2/8, found {}", quoted(text)),
        }
    }
}

impl Numbering {
    /// The runs of a shard, or else all runs. A shard has its share of each segment, so that all shards have a part in an
    /// extension, and each keeps the runs that it had before.
    pub(crate) fn runs_of(&self, shard: Option<Shard>) -> Vec<Runs> {
        let segments = self.manifest.all_runs().into_iter();
        let shares = segments.map(|runs| shard.map_or(runs.clone(), |shard| self.share_of(runs, shard)));
        shares.filter(|runs| !runs.is_empty()).collect()
    }

    /// Shares are consecutive, and about equal in cells × ticks.
    fn share_of(&self, runs: Runs, shard: Shard) -> Runs {
        let weighed = self.stretches(runs.clone()).map(|stretch| {
            let parameters = self.parameters(stretch.combination);
            let weight = u128::from(parameters.recipe.cells) * (u128::from(parameters.ticks) + 1);
            (weight, u128::from(stretch.runs.end - stretch.runs.start))
        });
        let weighed: Vec<_> = weighed.collect();
        let total: u128 = weighed.iter().map(|(weight, count)| weight * count).sum();
        let boundary = |shards_before: u32| {
            let before = u128::from(shards_before);
            let all = u128::from(shard.of);
            let mut left = total / all * before + total % all * before / all;
            let mut run_id = runs.start;
            for &(weight, count) in &weighed {
                let taken = (left / weight).min(count);
                left -= taken * weight;
                run_id += taken as u64;
                if taken < count {
                    break;
                }
            }
            run_id
        };
        boundary(shard.number - 1)..boundary(shard.number)
    }
}
