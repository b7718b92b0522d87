//! A checked sweep, and how its runs are numbered: `run_id` = combination × `count` + (seed − first seed).

use std::str::FromStr;

use serde_json::{Value as Json, json};

use super::Request;
use super::keep::Keep;
use crate::error::{Error, Remedy, Result, refuse};
use crate::folder::{Manifest, Purpose, Runs};
use crate::measures::Detail;
use crate::number;
use crate::parameters::{Parameters, ValueLists};
use crate::tables::{Record, Table};
use crate::text::{counted, quoted};

/// Far beyond any real sweep, and small enough for every `run_id` to be exact as a double.
const MOST_RUNS: u64 = 1 << 53;

#[derive(Debug)]
pub(crate) struct Plan {
    pub choices: ValueLists,
    pub count: u64,
    pub seed: i64,
    pub keep: Keep,
    pub detail: Detail,
    /// How many combinations of `choices` make no board, and why the first does not.
    pub skipped: Option<(usize, Error)>,
    /// For each combination, its number among those of `choices`.
    valid: Vec<u32>,
}

impl Plan {
    pub(crate) fn new(request: Request) -> Result<Self> {
        let choices = request.choices.lists()?.resolved();
        let seed = request.choices.first_seed();
        let detail = request.detail.unwrap_or_default();
        let count = match request.count {
            Some(0) => refuse!("count: expected at least 1"),
            Some(count) => count,
            None => refuse!(Remedy::GiveCount => "count is missing"),
        };
        let Some(last_seed) = seed.checked_add_unsigned(count - 1) else {
            refuse!("count {count} from seed {seed} overflows the 64 bits of a seed")
        };
        let mut plan = Self {
            choices,
            count,
            seed,
            keep: request.keep.unwrap_or_default(),
            detail,
            skipped: None,
            valid: Vec::new(),
        };

        let all = plan.choices.combinations()?;
        for number in 0..all {
            let parameters = plan.choices.combination(number);
            [seed, last_seed].into_iter().try_for_each(|seed| parameters.recipe.check_seed(seed))?;
            detail.check_ticks(parameters.ticks)?;
            match parameters.recipe.check() {
                Ok(()) => plan.valid.push(number as u32),
                Err(error) => plan.skipped.get_or_insert((0, error)).0 += 1,
            }
        }
        match plan.skipped.take_if(|_| plan.valid.is_empty() || request.skip_invalid != Some(true)) {
            Some((_, error)) if all == 1 => return Err(error),
            Some((_, error)) if plan.valid.is_empty() => return Err(error.within("no combination is possible")),
            Some((skipped, error)) => {
                refuse!(Remedy::SkipInvalid { invalid: skipped as u64, all: all as u64 } => "{error}")
            }
            None => {}
        }
        if count.checked_mul(plan.valid.len() as u64).is_none_or(|runs| runs > MOST_RUNS) {
            refuse!(
                "count {count} for {} overflows the limit of {}",
                counted(plan.valid.len(), "combination"),
                counted(MOST_RUNS, "run")
            );
        }
        Ok(plan)
    }

    /// The plan of a sweep's folder.
    pub(crate) fn stored(manifest: &Manifest) -> Result<Self> {
        Request::from_record(&manifest.plan).and_then(Self::new).map_err(|error| error.within("plan.json"))
    }

    /// With every default spelled out, so that it keeps its meaning and equal plans look equal.
    pub(super) fn manifest(&self) -> Manifest {
        let tables: Vec<_> = self
            .detail
            .tables()
            .filter(|table| ![Table::Runs, Table::Census].contains(table))
            .map(Table::name)
            .collect();
        let mut plan = Record::from_iter([
            ("seed".to_owned(), json!(self.seed)),
            ("count".to_owned(), json!(self.count)),
            ("keep".to_owned(), json!(self.keep.names())),
            ("tables".to_owned(), json!(tables)),
            ("skip_invalid".to_owned(), json!(self.skipped.is_some())),
        ]);
        plan.extend(self.choices.given().map(|(parameter, values)| {
            (
                parameter.name.to_owned(),
                if let [value] = *values { Json::from(value) } else { values.iter().copied().collect() },
            )
        }));
        Manifest::new(Purpose::Sweep, self.runs().end, self.detail, plan)
    }

    pub(crate) fn combinations(&self) -> u32 {
        self.valid.len() as u32
    }

    pub(crate) fn runs(&self) -> Runs {
        0..self.count * u64::from(self.combinations())
    }

    pub(crate) fn parameters(&self, combination: u32) -> Parameters {
        self.choices.combination(self.valid[combination as usize] as usize)
    }

    /// The columns of `runs` that tell the combinations apart.
    pub(crate) fn swept_columns(&self) -> Vec<&'static str> {
        let mut columns: Vec<_> = self.choices.swept().flat_map(|(parameter, _)| parameter.columns()).collect();
        let mut seen = std::collections::BTreeSet::new();
        columns.retain(|&column| seen.insert(column));
        columns
    }

    /// For each swept parameter, the position of its value in a combination.
    pub(crate) fn positions(&self, combination: u32) -> Vec<usize> {
        self.choices.positions(self.valid[combination as usize] as usize)
    }

    pub(crate) fn combination_of(&self, run_id: u64) -> u32 {
        (run_id / self.count) as u32
    }

    pub(crate) fn seed_of(&self, run_id: u64) -> i64 {
        self.seed + (run_id % self.count) as i64
    }

    /// Splits `runs` where the combination changes.
    pub(crate) fn stretches(&self, runs: Runs) -> impl Iterator<Item = (u32, Runs)> {
        let combinations = (runs.start / self.count..runs.end.div_ceil(self.count)).filter({
            let runs = runs.clone();
            move |_| !runs.is_empty()
        });
        combinations.map(move |at| (at as u32, runs.start.max(at * self.count)..runs.end.min((at + 1) * self.count)))
    }

    /// A shard's runs. Shards are consecutive, and about equal in cells × ticks.
    pub(crate) fn runs_of(&self, shard: Shard) -> Runs {
        let weight = |combination| {
            let parameters = self.parameters(combination);
            u128::from(parameters.recipe.cells) * (u128::from(parameters.ticks) + 1)
        };
        let weights: Vec<_> = (0..self.combinations()).map(weight).collect();
        let total = weights.iter().sum::<u128>() * u128::from(self.count);
        let boundary = |shards_before: u32| {
            let before = u128::from(shards_before);
            let all = u128::from(shard.of);
            let mut left = total / all * before + total % all * before / all;
            let mut run_id = 0;
            for weight in &weights {
                let runs = (left / weight).min(self.count.into());
                left -= runs * weight;
                run_id += runs as u64;
                if runs < self.count.into() {
                    break;
                }
            }
            run_id
        };
        boundary(shard.number - 1)..boundary(shard.number)
    }
}

/// `number` counts from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    pub number: u32,
    pub of: u32,
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = |text| number::whole(text, 1..=u32::MAX);
        match text.split_once('/').map(|(number, of)| (read(number), read(of))) {
            Some((Ok(number), Ok(of))) if number <= of => Ok(Self { number, of }),
            _ => refuse!("expected I/N with I from 1 to N, as in 2/8, found {}", quoted(text)),
        }
    }
}
