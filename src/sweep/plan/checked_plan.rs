//! A checked sweep: which runs it has, and what is stored of them.

use std::sync::Arc;

use foldhash::HashSet;
use serde::Serialize;
use serde_json::json;

use super::settings::{Settings, Skipped};
use super::{KeepRule, LevelList, Plan};
use crate::sim::measures::ExtraTables;
use crate::sim::model::Rules;
use crate::sim::parameters::{LayoutKind, Parameter, Parameters, Scope, Value, ValueList, ValueLists};
use crate::sim::sources::{LayoutDrawer, Level};
use crate::store::folder::LevelCopy;
use crate::store::tables::{Record, Table};
use crate::support::text::{counted, quoted};
use crate::support::{Remedy, Result, refuse};

/// Far beyond any real sweep, and small enough for every `run_id` to be exact as a double.
const MAX_RUNS: u64 = 1 << 53;

/// Every combination of some lists of values, or a sample of those, each with the same seeds.
#[derive(Debug)]
pub(crate) struct CheckedPlan {
    pub lists: ValueLists,
    /// Each is run with every combination of `lists`. With none, the boards are generated.
    pub levels: Vec<Arc<Level>>,
    /// Whether levels that would run in play start from their rules as loaded instead.
    is_as_loaded: bool,
    /// How many settings were asked for, if not all.
    pub sample: Option<u64>,
    pub count: u64,
    pub seed: i64,
    pub keep: KeepRule,
    pub extra_tables: ExtraTables,
    /// Whether it has the `measures` table without `resilience`.
    pub lacks_resilience: bool,
    pub skipped: Skipped,
    /// Whether it is a sample that passes over what makes no board. A larger one may have to, even if this one has not.
    sample_skips_invalid: bool,
    /// For each combination, its number among all: level by level, the `settings`.
    valid: Vec<u32>,
    settings: Settings,
}

/// A plan in `plan.json`. Every default is spelled out, so that it keeps its meaning and equal plans look equal. Only those of
/// the keys that format 1 lacks are left out, so that its plans keep their fingerprints.
#[derive(Serialize)]
struct StoredPlan {
    seed: i64,
    count: u64,
    keep: Vec<String>,
    tables: Vec<Table>,
    skip_invalid: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    resilience: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sample: Option<u64>,
    #[serde(flatten)]
    values: ValueLists,
    #[serde(skip_serializing_if = "Option::is_none")]
    as_loaded: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    levels: Vec<LevelCopy>,
}

impl CheckedPlan {
    /// `levels` are those that the keys list, read.
    pub(crate) fn new(keys: Plan, levels: Vec<Arc<Level>>) -> Result<Self> {
        let keep = keys.keep.unwrap_or_default();
        let lists = match keys.levels {
            None => keys.choices.lists()?.resolved(),
            Some(_) if levels.is_empty() => refuse!("levels: expected at least one"),
            Some(_) => keys.choices.lists_for_files()?,
        };
        if keep.takes_wins() && !levels.iter().any(|level| level.scenario.has_win_check()) {
            refuse!("keep: won takes levels with a win condition, and this sweep has none");
        }
        if keep.conditions.needs_resilience() && keys.resilience == Some(false) {
            refuse!("keep takes resilience, so that cannot be left out");
        }
        let is_given = |(_, values): (_, &ValueList)| values.contains(LayoutKind::Given.into());
        let has_given_layout = !levels.is_empty() && (!lists.has("layout") || lists.given().any(is_given));
        let seed = keys.choices.first_seed();
        let extra_tables = keys.extra_tables.unwrap_or_default();
        let count = match keys.count {
            Some(0) => refuse!("count: expected at least 1"),
            Some(count @ 2..) if has_given_layout && lists.swept_columns().contains(&"layout") => {
                refuse!(
                    "count is {count}, but the layout given has only one run; sweep it apart from the other layouts"
                )
            }
            Some(count @ 2..) if has_given_layout => {
                refuse!(Remedy::DrawLayouts => "count is {count}, but a level in its given layout has only one run")
            }
            Some(count) => count,
            None if has_given_layout => 1,
            None => refuse!(Remedy::GiveCount => "count is missing"),
        };
        let Some(last_seed) = seed.checked_add_unsigned(count - 1) else {
            refuse!("count {count} from seed {seed} overflows the 64 bits of a seed")
        };
        let skips_invalid = keys.skip_invalid == Some(true);
        let level_count = levels.len().max(1);
        let (settings, skipped) = match keys.sample.filter(|&size| (size as f64) < lists.grid_size()) {
            Some(size) => {
                Settings::check_sample(size, level_count)?;
                // Every level gets the same settings, so none is passed over for the sake of one level.
                Settings::sampled(&lists, size as usize, skips_invalid && levels.is_empty())
            }
            None => (Settings::All(lists.combinations(level_count)? / level_count), None),
        };
        let all = settings.len() * level_count;
        // It goes by what the runs are, so that two ways of asking for the same ones give one plan.
        let is_as_loaded = if lists.has("event_capacity") && lists.has("moves") {
            lists.has_only("moves", 0) || lists.has_only("event_capacity", Rules::FROM_FILE.event_capacity)
        } else {
            keys.choices.is_as_loaded()
        };
        let mut plan = Self {
            is_as_loaded: is_as_loaded && levels.iter().any(|level| !level.scenario.rules.is_as_loaded()),
            settings,
            lists,
            levels,
            sample: keys.sample,
            count,
            seed,
            keep,
            extra_tables,
            lacks_resilience: extra_tables.measures && keys.resilience == Some(false),
            skipped,
            sample_skips_invalid: skips_invalid && keys.sample.is_some(),
            valid: Vec::new(),
        };

        let mut drawable = HashSet::default();
        for number in 0..all {
            let parameters = plan.parameters_among_all(number);
            for seed in [seed, last_seed] {
                parameters.recipe.check_seed(seed)?;
            }
            extra_tables.check_ticks(parameters.ticks)?;
            match plan.check(number, &parameters, &mut drawable) {
                Ok(()) => plan.valid.push(number as u32),
                Err(error) => plan.skipped.get_or_insert((0, error)).0 += 1,
            }
        }
        match plan.skipped.take_if(|_| plan.valid.is_empty() || !skips_invalid) {
            Some((_, error)) if all == 1 => return Err(error),
            Some((_, error)) if plan.valid.is_empty() => return Err(error.within("no combination is possible")),
            Some((skipped, error)) => {
                refuse!(Remedy::SkipInvalid { invalid: skipped as u64, all: all as u64 } => "{error}")
            }
            None => {}
        }
        if count.checked_mul(plan.valid.len() as u64).is_none_or(|runs| runs > MAX_RUNS) {
            refuse!(
                "count {count} for {} overflows the limit of {}",
                counted(plan.valid.len(), "combination"),
                counted(MAX_RUNS, "run")
            );
        }
        Ok(plan)
    }

    /// Refuses a combination that makes no board. `drawable` has the levels and layouts that are known to go together.
    fn check(&self, number: usize, parameters: &Parameters, drawable: &mut HashSet<(usize, LayoutKind)>) -> Result<()> {
        let at = number / self.settings.len();
        let Some(level) = self.levels.get(at) else { return parameters.check_for_generator() };
        let mut check = || {
            if !drawable.contains(&(at, parameters.layout)) {
                LayoutDrawer::new(&level.scenario, parameters.layout)?;
                drawable.insert((at, parameters.layout));
            }
            parameters.check_overrides(&level.scenario)
        };
        check().map_err(|error| error.within(format_args!("level {}", quoted(&level.name))))
    }

    /// The plan that [`Self::to_record`] gave. A parameter that it lacks, as it is older than that, has its default.
    pub(crate) fn from_record(record: &Record, level_of: impl Fn(&LevelCopy) -> Option<Arc<Level>>) -> Result<Self> {
        let keys = Plan::from_record(record)?;
        let levels = match &keys.levels {
            Some(LevelList::Copies(_, copies)) => copies.iter().filter_map(level_of).collect(),
            _ => Vec::new(),
        };
        Self::new(keys, levels)
    }

    /// Its keys as `plan.json` has them.
    pub(crate) fn to_record(&self) -> Record {
        let stored = StoredPlan {
            seed: self.seed,
            count: self.count,
            keep: self.keep.texts(),
            tables: self.extra_tables.optional().collect(),
            skip_invalid: self.skipped.is_some() || self.sample_skips_invalid,
            resilience: self.lacks_resilience.then_some(false),
            sample: self.sample,
            values: self.lists.clone().of_those_that(|parameter| !self.is_implied(parameter)),
            as_loaded: (!self.levels.is_empty()).then_some(self.is_as_loaded),
            levels: self.levels.iter().map(|level| LevelCopy::of(level)).collect(),
        };
        serde_json::from_value(json!(stored)).expect("a struct is an object")
    }

    /// Whether a stored plan leaves the parameter's values out, as every run would have just those anyway.
    fn is_implied(&self, parameter: &Parameter) -> bool {
        let value = self.lists.values_of(parameter.name).and_then(ValueList::single);
        let is_that_of = |parameters: Parameters| value == Some((parameter.get)(&parameters));
        if self.levels.is_empty() {
            let defaults = Parameters::default();
            return parameter.is_later() && !parameter.is_derived_in(&defaults) && is_that_of(defaults);
        }
        matches!(parameter.scope, Scope::Run | Scope::Saved)
            && self.levels.iter().all(|level| is_that_of(self.own_parameters(level)))
    }

    /// Whether levels that would run in play make no move at all.
    pub(crate) fn runs_as_loaded(&self) -> bool {
        self.is_as_loaded && self.lists.has_only("moves", 0)
    }

    /// What a level runs with, as far as the plan has no values.
    fn own_parameters(&self, level: &Level) -> Parameters {
        Parameters::of_file(&level.scenario).as_loaded_if(self.is_as_loaded)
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
    pub(crate) fn parameters(&self, combination: u32) -> Parameters {
        self.parameters_among_all(self.valid[combination as usize] as usize)
    }

    fn parameters_among_all(&self, number: usize) -> Parameters {
        let level = self.levels.get(number / self.settings.len());
        let positions = self.positions_of_setting(number % self.settings.len());
        self.lists.parameters_at(&positions, level.map_or_else(Parameters::default, |level| self.own_parameters(level)))
    }

    /// The position in `levels` of a combination's level, and the number of its setting.
    pub(super) fn level_and_setting(&self, combination: u32) -> (usize, usize) {
        let number = self.valid[combination as usize] as usize;
        (number / self.settings.len(), number % self.settings.len())
    }

    pub(super) fn level(&self, combination: u32) -> Option<&Level> {
        self.levels.get(self.level_and_setting(combination).0).map(Arc::as_ref)
    }

    /// Whether the seeds change anything. They do not for levels in their given layout.
    pub(crate) fn uses_seeds(&self) -> bool {
        let is_drawn = |layout: Value| layout != LayoutKind::Given.into();
        self.levels.is_empty() || self.lists.values_of("layout").is_some_and(|layouts| layouts.iter().any(is_drawn))
    }

    /// Whether any run can be won.
    pub(crate) fn has_win_check(&self) -> bool {
        self.levels.iter().any(|level| level.scenario.has_win_check())
    }

    pub(crate) fn files_without_win_check(&self) -> usize {
        self.levels.iter().filter(|level| !level.scenario.has_win_check()).count()
    }

    /// The columns of `runs` that tell the combinations apart.
    pub(crate) fn swept_columns(&self) -> Vec<&'static str> {
        let mut columns = self.lists.swept_columns();
        if !self.levels.is_empty() {
            columns.insert(0, "name");
        }
        columns
    }

    /// For each swept parameter, the position of its value in a combination.
    pub(super) fn positions(&self, combination: u32) -> Vec<usize> {
        self.positions_of_setting(self.level_and_setting(combination).1)
    }

    /// For each swept parameter, the position of its value in a setting.
    pub(crate) fn positions_of_setting(&self, setting: usize) -> Vec<usize> {
        self.settings.positions(&self.lists, setting)
    }

    /// Each swept parameter's name, and its value in a setting.
    pub(crate) fn values_of_setting(&self, setting: usize) -> impl Iterator<Item = (&'static str, Value)> {
        let values = self.lists.swept().zip(self.positions_of_setting(setting));
        values.map(|((parameter, values), at)| (parameter.name, values.get(at)))
    }

    /// How many settings it has, if they are only a sample of all.
    pub(crate) fn sampled_settings(&self) -> Option<usize> {
        matches!(self.settings, Settings::Sampled { .. }).then(|| self.settings.len())
    }
}
