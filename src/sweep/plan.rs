//! A checked sweep: which runs it has, and what is stored of them.

use serde_json::{Value as Json, json};

use super::Request;
use super::keep::Keep;
use crate::error::{Error, Remedy, Result, refuse};
use crate::measures::Detail;
use crate::parameters::{Parameters, ValueLists};
use crate::tables::{Record, Table};
use crate::text::counted;

/// Far beyond any real sweep, and small enough for every `run_id` to be exact as a double.
const MOST_RUNS: u64 = 1 << 53;

/// Every combination of some lists of values, each with the same seeds.
#[derive(Debug)]
pub(crate) struct Plan {
    pub lists: ValueLists,
    pub count: u64,
    pub seed: i64,
    pub keep: Keep,
    pub detail: Detail,
    /// Whether it has the `measures` table without `resilience`.
    pub lacks_resilience: bool,
    /// How many combinations of `lists` make no board, and why the first does not.
    pub skipped: Option<(usize, Error)>,
    /// For each combination, its number among those of `lists`.
    valid: Vec<u32>,
}

impl Plan {
    pub(crate) fn new(request: Request) -> Result<Self> {
        let lists = request.choices.lists()?.resolved();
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
            lists,
            count,
            seed,
            keep: request.keep.unwrap_or_default(),
            detail,
            lacks_resilience: detail.measures && request.resilience == Some(false),
            skipped: None,
            valid: Vec::new(),
        };

        let all = plan.lists.combinations()?;
        for number in 0..all {
            let parameters = plan.lists.combination(number);
            [seed, last_seed].into_iter().try_for_each(|seed| parameters.recipe.check_seed(seed))?;
            detail.check_ticks(parameters.ticks)?;
            match parameters.check_for_generator() {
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

    /// The plan that [`Self::to_record`] gave. A parameter that it lacks, as it is older than that, has its default.
    pub(super) fn from_record(record: &Record) -> Result<Self> {
        Request::from_record(record).and_then(Self::new)
    }

    /// Its keys, with every default spelled out, so that it keeps its meaning and equal plans look equal.
    pub(super) fn to_record(&self) -> Record {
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
        // The defaults of the keys that came after the first release are left out, so that its plans keep their fingerprints.
        plan.extend(self.lacks_resilience.then(|| ("resilience".to_owned(), json!(false))));
        let recorded = self.lists.given().filter(|(parameter, values)| !parameter.is_later_default(values));
        plan.extend(recorded.map(|(parameter, values)| {
            (
                parameter.name.to_owned(),
                if let [value] = *values { Json::from(value) } else { values.iter().copied().collect() },
            )
        }));
        plan
    }

    pub(crate) fn combinations(&self) -> u32 {
        self.valid.len() as u32
    }

    pub(super) fn run_count(&self) -> u64 {
        self.count * u64::from(self.combinations())
    }

    pub(super) fn last_seed(&self) -> i64 {
        self.seed + (self.count - 1) as i64
    }

    /// Here a combination goes by its position in this plan, which in an extended folder is not its number.
    pub(super) fn parameters(&self, combination: u32) -> Parameters {
        self.lists.combination(self.valid[combination as usize] as usize)
    }

    /// The columns of `runs` that tell the combinations apart.
    pub(crate) fn swept_columns(&self) -> Vec<&'static str> {
        let mut columns: Vec<_> = self.lists.swept().flat_map(|(parameter, _)| parameter.columns()).collect();
        let mut seen = std::collections::BTreeSet::new();
        columns.retain(|&column| seen.insert(column));
        columns
    }

    /// For each swept parameter, the position of its value in a combination.
    pub(super) fn positions(&self, combination: u32) -> Vec<usize> {
        self.lists.positions(self.valid[combination as usize] as usize)
    }
}
