//! Which combination and seed each `run_id` of a sweep stands for.
//!
//! In a plan that was never extended, `run_id` = combination × `count` + (seed − first seed). An extension keeps all
//! numbers and goes on counting, through up to three more such grids:
//!
//! ```text
//!                     lower seeds   earlier seeds   higher seeds
//! earlier combinations    first       (numbered)       second
//! new combinations     ------------------ third ------------------
//! ```

use std::collections::hash_map::{Entry, HashMap};
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde_json::Value as Json;

use super::CheckedPlan;
use super::families::Families;
use crate::sim::parameters::Parameters;
use crate::sim::sources::Level;
use crate::store::folder::{Folder, Manifest, Purpose, Runs, common};
use crate::store::tables::Table;
use crate::support::text::{counted, grouped, shown_path};
use crate::support::{Error, Remedy, Result, refuse};

/// A sweep's runs by their numbers, through all its extensions.
#[derive(Debug)]
pub(crate) struct Numbering {
    /// The widest plan, which has every run.
    pub plan: CheckedPlan,
    /// The `plan.json` of a folder that is numbered so.
    pub manifest: Manifest,
    /// In the order of their runs. None is empty.
    grids: Vec<SeedGrid>,
    /// By the number of a combination, its position in `plan`.
    positions: Vec<u32>,
    /// They are only worked out for a sweep that is run.
    families: OnceLock<Families>,
}

/// Consecutive runs: `count` consecutive seeds for each of some consecutive combinations.
#[derive(Debug)]
struct SeedGrid {
    first_run: u64,
    combinations: Range<u32>,
    first_seed: i64,
    count: u64,
}

/// Consecutive runs that have one combination, and consecutive seeds.
pub(crate) struct Stretch {
    pub combination: u32,
    pub runs: Runs,
    first_seed: i64,
}

impl Stretch {
    pub(crate) fn seed_of(&self, run_id: u64) -> i64 {
        self.first_seed + (run_id - self.runs.start) as i64
    }
}

impl SeedGrid {
    fn runs(&self) -> Runs {
        self.first_run..self.first_run + self.count * self.combinations.len() as u64
    }

    /// The stretch from `run_id` to the last run of its combination.
    fn stretch_from(&self, run_id: u64) -> Stretch {
        let row = (run_id - self.first_run) / self.count;
        let column = (run_id - self.first_run) % self.count;
        Stretch {
            combination: self.combinations.start + row as u32,
            runs: run_id..run_id + (self.count - column),
            first_seed: self.first_seed + column as i64,
        }
    }
}

impl Numbering {
    /// For a sweep that starts afresh.
    pub(crate) fn new(plan: CheckedPlan) -> Self {
        let combinations = 0..plan.combinations();
        Self {
            manifest: Manifest::new(Purpose::Sweep, plan.run_count(), plan.extra_tables, plan.to_record()),
            positions: combinations.clone().collect(),
            grids: vec![SeedGrid { first_run: 0, combinations, first_seed: plan.seed, count: plan.count }],
            plan,
            families: OnceLock::new(),
        }
    }

    /// That of a sweep's folder. Its manifest is the folder's, word for word, as the folder's parts are marked with that.
    pub(crate) fn stored(folder: &Folder) -> Result<Self> {
        Self::stored_knowing(folder, &[])
    }

    /// That of a sweep's folder, without reading the copies of the `known` levels, so that those may be damaged.
    fn stored_knowing(folder: &Folder, known: &[Arc<Level>]) -> Result<Self> {
        let mut levels: HashMap<_, _> = known.iter().map(|level| (level.identity(), level.clone())).collect();
        for copy in &folder.manifest.levels {
            folder.options.stop.check()?;
            if let Entry::Vacant(entry) = levels.entry((&copy.name, copy.digest)) {
                entry.insert(copy.read(&folder.path)?.into());
            }
        }
        let read = || {
            let changed = || Error::Invalid("it has been changed; its plans do not give its runs and tables".into());
            let mut numbering: Option<Self> = None;
            for segment in &folder.manifest.segments {
                let plan =
                    CheckedPlan::from_record(&segment.plan, |copy| levels.get(&(&copy.name, copy.digest)).cloned())?;
                let next = match numbering {
                    None => Self::new(plan),
                    Some(earlier) => earlier.extended(plan).map_err(|_| changed())?,
                };
                let has_its_tables = next.manifest.tables().eq(segment.tables());
                if next.manifest.runs != segment.runs.end || !has_its_tables {
                    return Err(changed());
                }
                numbering = Some(next);
            }
            Ok(Self { manifest: folder.manifest.clone(), ..numbering.ok_or_else(changed)? })
        };
        read().map_err(|error: Error| error.within(shown_path(&folder.plan_file())))
    }

    /// Whether a sweep's folder has just this plan, however it spells that and in whatever steps it got there.
    pub(crate) fn is_plan_of(folder: &Folder, plan: &CheckedPlan) -> bool {
        Self::stored_knowing(folder, &plan.levels).is_ok_and(|stored| stored.plan.to_record() == plan.to_record())
    }

    /// For running `plan` in a sweep's folder. It must be the folder's own plan, or with `extends` a wider one.
    pub(crate) fn continuing(folder: &Folder, plan: CheckedPlan, extends: bool) -> Result<Self> {
        let stored = Self::stored_knowing(folder, &plan.levels)?;
        if stored.plan.to_record() == plan.to_record() {
            return Ok(stored);
        }
        let wanted = Manifest::new(Purpose::Sweep, plan.run_count(), plan.extra_tables, plan.to_record());
        let own =
            Manifest::new(Purpose::Sweep, stored.plan.run_count(), stored.plan.extra_tables, stored.plan.to_record());
        let differences = own.differences(&wanted).join("\n  ");
        let path = shown_path(&folder.path);
        let has_levels = !stored.plan.levels.is_empty();
        let has_other_sample = plan.sampled_settings().is_some() && plan.lists != stored.plan.lists;
        match (stored.extended(plan), extends) {
            (Ok(extended), true) => Ok(extended),
            (Ok(_), false) => refuse!(Remedy::Extend => "{path} holds a different plan:\n  {differences}"),
            (Err(reason), true) if has_other_sample => refuse!(
                "{path} cannot be extended, as this plan {reason}:\n  {differences}\n\
                 Other values give another sample. A sample can grow in size, seeds and tables, with the same values"
            ),
            (Err(reason), true) if has_levels => refuse!(
                "{path} cannot be extended, as this plan {reason}:\n  {differences}\n\
                 A wider plan has each earlier level unchanged, with each earlier value. A source_rate, source_interval, \
                 start_stock or need_capacity that was left to the levels cannot be given later; that takes another folder"
            ),
            (Err(reason), true) => refuse!(
                Remedy::WidenStoredPlan(folder.plan_file()) => "{path} cannot be extended, as this plan {reason}:\n  {differences}"
            ),
            // The command that began the folder is the likeliest one to be repeated, and overwriting is not what it wants.
            (Err(_), false) if folder.manifest.segments.len() > 1 => refuse!(
                Remedy::OtherFolderOrOverwrite => "{path} holds a different plan:\n  {differences}\n\
                 It has been extended. To go on with it, give {} as the plan.", shown_path(&folder.plan_file())
            ),
            (Err(_), false) => {
                refuse!(Remedy::OtherFolderOrOverwrite => "{path} holds a different plan:\n  {differences}")
            }
        }
    }

    /// Numbers the runs that `wider` adds. If it does not have all that is there, the error says what it lacks.
    fn extended(mut self, wider: CheckedPlan) -> std::result::Result<Self, String> {
        let earlier = &self.plan;
        if wider.keep != earlier.keep {
            return Err("keeps other runs".to_owned());
        }
        if let Some(table) =
            earlier.extra_tables.tables().find(|&table| wider.extra_tables.tables().all(|other| other != table))
        {
            return Err(format!("lacks the {} table", table.name()));
        }
        if earlier.extra_tables.measures && wider.lacks_resilience != earlier.lacks_resilience {
            let has = if wider.lacks_resilience { "lacks" } else { "has" };
            return Err(format!("{has} resilience, unlike the folder's measures"));
        }
        if wider.seed > earlier.seed || wider.last_seed() < earlier.last_seed() {
            return Err(format!("lacks some of the seeds {} to {}", earlier.seed, earlier.last_seed()));
        }
        let positions = self.positions_in(&wider)?;

        let known = earlier.combinations();
        let lower_seeds = earlier.seed.abs_diff(wider.seed);
        let higher_seeds = wider.last_seed().abs_diff(earlier.last_seed());
        let mut first_run = self.manifest.runs;
        for (combinations, first_seed, count) in [
            (0..known, wider.seed, lower_seeds),
            (0..known, earlier.last_seed().saturating_add(1), higher_seeds),
            (known..wider.combinations(), wider.seed, wider.count),
        ] {
            let grid = SeedGrid { first_run, combinations, first_seed, count };
            first_run = grid.runs().end;
            self.grids.extend(Some(grid).filter(|grid| !grid.runs().is_empty()));
        }
        let manifest = self.manifest.extended(first_run, wider.extra_tables, wider.to_record());
        Ok(Self { plan: wider, manifest, grids: self.grids, positions, families: OnceLock::new() })
    }

    /// The position in `wider` of each numbered combination, and then those of its new ones.
    ///
    /// Combinations are matched by their level and parameters, so it does not matter how a plan spells them: `size` or `width` and
    /// `height`, a share of cells or their number, values in any order. Only hashes are held, as there can be a million.
    fn positions_in(&self, wider: &CheckedPlan) -> std::result::Result<Vec<u32>, String> {
        fn identity(plan: &CheckedPlan, at: u32) -> (Option<(&str, u64)>, Parameters) {
            (plan.level(at).map(Level::identity), plan.parameters(at))
        }
        let hasher = foldhash::quality::FixedState::default();
        let mut by_hash: Vec<_> =
            (0..wider.combinations()).map(|at| (hasher.hash_one(identity(wider, at)), at)).collect();
        by_hash.sort_unstable();

        let mut is_taken = vec![false; by_hash.len()];
        let mut positions = Vec::new();
        for earlier in self.positions.iter().map(|&at| identity(&self.plan, at)) {
            let key = hasher.hash_one(earlier);
            let from_key = &by_hash[by_hash.partition_point(|&(other, _)| other < key)..];
            let mut candidates = from_key.iter().take_while(|&&(other, _)| other == key).map(|&(_, at)| at);
            if let Some(at) = candidates.find(|&at| !is_taken[at as usize] && identity(wider, at) == earlier) {
                is_taken[at as usize] = true;
                positions.push(at);
            }
        }
        match self.positions.len() - positions.len() {
            0 => Ok(positions
                .into_iter()
                .chain((0..wider.combinations()).filter(|&at| !is_taken[at as usize]))
                .collect()),
            lost => {
                Err(format!("lacks {} of its {}", grouped(lost as u64), counted(self.positions.len(), "combination")))
            }
        }
    }

    pub(crate) fn combinations(&self) -> u32 {
        self.plan.combinations()
    }

    pub(crate) fn parameters(&self, combination: u32) -> Parameters {
        self.plan.parameters(self.positions[combination as usize])
    }

    /// `None` if the boards are generated.
    pub(crate) fn level(&self, combination: u32) -> Option<&Level> {
        self.plan.level(self.positions[combination as usize])
    }

    /// Whether a combination's board has a win condition.
    pub(crate) fn can_be_won(&self, combination: u32) -> bool {
        self.level(combination).is_some_and(|level| level.scenario.has_win_check())
    }

    /// The position of a combination's level among the plan's, and the number of its setting.
    pub(crate) fn level_and_setting(&self, combination: u32) -> (usize, usize) {
        self.plan.level_and_setting(self.positions[combination as usize])
    }

    /// For each swept parameter, the position of its value in a combination.
    pub(crate) fn value_positions(&self, combination: u32) -> Vec<usize> {
        self.plan.positions(self.positions[combination as usize])
    }

    /// What tells a combination from the others: its level's `name`, and its value of each swept parameter.
    pub(crate) fn swept_values(&self, combination: u32) -> impl Iterator<Item = (&'static str, Json)> {
        let values = self.plan.values_of_setting(self.level_and_setting(combination).1);
        let name = self.level(combination).map(|level| ("name", Json::from(&*level.name)));
        name.into_iter().chain(values.map(|(parameter, value)| (parameter, value.into())))
    }

    /// The rows that some runs have in a table, if all are kept.
    pub(crate) fn max_rows(&self, table: Table, runs: &Runs) -> u128 {
        let rows_of = |Stretch { combination, runs, .. }| {
            let count = u128::from(runs.end - runs.start);
            match table {
                Table::Runs | Table::Measures | Table::Boards => count,
                Table::Cells => count * u128::from(self.parameters(combination).recipe.cells),
                Table::Ticks => count * u128::from(self.parameters(combination).ticks),
                Table::Census => 1,
            }
        };
        self.stretches(runs.clone()).map(rows_of).sum()
    }

    /// The combinations that can share a run with this one, in order, itself among them.
    pub(crate) fn family<'a>(&'a self, combination: &'a u32) -> &'a [u32] {
        let level_of = |combination: u32| self.plan.level_and_setting(self.positions[combination as usize]).0;
        self.families
            .get_or_init(|| Families::of(&self.plan, &|combination| self.parameters(combination), &level_of))
            .members(combination)
    }

    /// The runs in which a combination has the seeds of `stretch`.
    pub(crate) fn runs_with_seeds_of(&self, stretch: &Stretch, combination: u32) -> impl Iterator<Item = Runs> {
        let count = i128::from(stretch.runs.end - stretch.runs.start);
        self.grids.iter().filter(move |grid| grid.combinations.contains(&combination)).map(move |grid| {
            let row_start = grid.first_run + u64::from(combination - grid.combinations.start) * grid.count;
            let column = i128::from(stretch.first_seed) - i128::from(grid.first_seed);
            let [start, end] = [column, column + count].map(|column| column.clamp(0, grid.count.into()) as u64);
            row_start + start..row_start + end
        })
    }

    /// The stretch that starts with a run, which must be one of the sweep's.
    pub(crate) fn stretch_from(&self, run_id: u64) -> Stretch {
        self.grids[self.grids.partition_point(|grid| grid.runs().end <= run_id)].stretch_from(run_id)
    }

    /// Splits `runs` wherever the combination changes or the seeds start again.
    pub(crate) fn stretches(&self, mut runs: Runs) -> impl Iterator<Item = Stretch> {
        std::iter::from_fn(move || {
            let stretch = (!runs.is_empty()).then(|| self.stretch_from(runs.start))?;
            let within = common(&stretch.runs, &runs);
            runs.start = within.end;
            Some(Stretch { runs: within, ..stretch })
        })
    }
}
