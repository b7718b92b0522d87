//! `plan.json`: what a folder is for.

mod layout;
mod segment;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{LEVELS, LevelCopy, MeasuresVersion};
use crate::sim::measures::ExtraTables;
use crate::sim::parameters::refuse_long_lists;
use crate::store::tables::{Record, Table};
use crate::support::text::{listed, printable, shown_path};
use crate::support::{Error, Result, limits, refuse, text_file};
use segment::Segment;

/// Raise it with any change that an older cellsweep would misread, and keep reading the older ones.
const FORMAT_VERSION: u64 = 3;
/// Folders without levels, measures or `boards` have this one, so that an older cellsweep can still use them.
const USUAL_FORMAT_VERSION: u64 = 2;
pub(crate) const PLAN_FILE: &str = "plan.json";

/// The operation that wrote a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Purpose {
    /// A [`Sweep`](crate::Sweep).
    Sweep,
    /// A [`RunList`](crate::RunList).
    Run,
    /// A [`Search`](crate::Search).
    Search,
}

/// The content of `plan.json`. Its `runs`, `tables` and `plan` are those of the whole folder, and so of its last segment.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub format_version: u64,
    pub cellsweep_version: String,
    #[serde(rename = "command")]
    pub purpose: Purpose,
    /// `run_id` counts from 0 up to this.
    pub runs: u64,
    tables: Vec<String>,
    #[serde(default, skip_serializing_if = "MeasuresVersion::is_first")]
    measures_version: MeasuresVersion,
    /// It is shared, as one that spells out long ranges can be very large.
    pub plan: Arc<Record>,
    /// There is at least one. Format 1 lists none, as all of such a folder is one segment.
    #[serde(default)]
    pub segments: Vec<Segment>,
    /// What else the file has, such as a user's notes. An extension keeps it.
    #[serde(flatten)]
    other_keys: Record,
    /// The levels that `plan` lists, and their digests.
    #[serde(skip)]
    pub levels: Vec<LevelCopy>,
    #[serde(skip)]
    pub(crate) level_digests: BTreeSet<u64>,
}

impl Manifest {
    pub(crate) fn new(purpose: Purpose, runs: u64, extra_tables: ExtraTables, plan: Record) -> Self {
        let empty = Self {
            format_version: USUAL_FORMAT_VERSION,
            cellsweep_version: env!("CARGO_PKG_VERSION").to_owned(),
            purpose,
            runs: 0,
            tables: Vec::new(),
            measures_version: MeasuresVersion::default(),
            plan: Arc::default(),
            segments: Vec::new(),
            other_keys: Record::new(),
            levels: Vec::new(),
            level_digests: BTreeSet::new(),
        };
        empty.extended(runs, extra_tables, plan)
    }

    /// The same with one more segment, for a wider `plan` that has `runs` runs in all.
    pub(crate) fn extended(mut self, runs: u64, extra_tables: ExtraTables, plan: Record) -> Self {
        let tables: Vec<_> = extra_tables.tables().map(|table| table.name().to_owned()).collect();
        let plan = Arc::new(plan);
        self.push(Segment::new(self.runs..runs, tables.clone(), plan.clone()));
        let needed = if self.levels.is_empty() && !extra_tables.boards { USUAL_FORMAT_VERSION } else { FORMAT_VERSION };
        Self { format_version: self.format_version.max(needed), runs, tables, plan, ..self }.with_current_measures()
    }

    /// The same for adding rows to the folder. Any older measures that it has are then to be made again.
    pub(crate) fn with_current_measures(self) -> Self {
        if !self.has(Table::Measures) {
            return self;
        }
        Self { format_version: FORMAT_VERSION, measures_version: MeasuresVersion::CURRENT, ..self }
    }

    /// `None` if it has no such table.
    pub(crate) fn measures_version(&self) -> Option<MeasuresVersion> {
        self.has(Table::Measures).then_some(self.measures_version)
    }

    /// Whether it has measures, and those are as the engines count them.
    pub(crate) fn has_current_measures(&self) -> bool {
        self.measures_version() == Some(MeasuresVersion::CURRENT)
    }

    fn push(&mut self, segment: Segment) {
        self.levels = LevelCopy::all_in(&segment.plan);
        self.level_digests = self.levels.iter().map(|copy| copy.digest).collect();
        self.segments.push(segment.following(self.segments.last()));
    }

    /// The folder's tables. `census` comes last.
    pub(crate) fn tables(&self) -> impl Iterator<Item = Table> + Clone {
        Table::ALL.into_iter().filter(|&table| self.has(table))
    }

    pub(crate) fn has(&self, table: Table) -> bool {
        self.segments.last().is_some_and(|segment| segment.has(table))
    }

    /// Reads a folder's `plan.json`. `None` if it has no such file.
    pub(crate) fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(PLAN_FILE);
        if !path.exists() {
            return Ok(None);
        }
        // Opening a pipe could wait for ever.
        if !path.is_file() {
            refuse!("{} is no file", shown_path(&path));
        }
        let parse = |bytes: Vec<u8>| Self::parse(&text_file::decode(&bytes));
        let manifest = text_file::read_file(&path, limits::STORED_PLAN_BYTES).and_then(parse).and_then(Self::checked);
        manifest.map(Some).map_err(|error| error.within(shown_path(&path)))
    }

    /// Does not check the segments, so that an edited copy can serve as a plan.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        refuse_long_lists(text)?;
        let not_ours = |error: serde_json::Error| Error::unreadable("damaged, or not cellsweep's", error);
        let json: Json = serde_json::from_str(text).map_err(not_ours)?;
        if let Some(version) = json["format_version"].as_u64().filter(|&version| version > FORMAT_VERSION) {
            refuse!(
                "its format version is {version}, newer than this cellsweep's {FORMAT_VERSION}; upgrade cellsweep to use it"
            );
        }
        let mut manifest: Self = serde_json::from_value(json).map_err(not_ours)?;
        if manifest.measures_version > MeasuresVersion::CURRENT {
            refuse!(
                "its measures are of version {}, which is newer; upgrade cellsweep to use it",
                manifest.measures_version.0
            );
        }
        let mut segments = std::mem::take(&mut manifest.segments);
        if manifest.format_version < 2 && segments.is_empty() {
            let Self { runs, tables, plan, .. } = manifest.clone();
            segments.push(Segment::new(0..runs, tables, plan));
        }
        for segment in segments {
            manifest.push(segment);
        }
        Ok(manifest)
    }

    fn checked(self) -> Result<Self> {
        let follows = |[earlier, later]: &[Segment; 2]| {
            earlier.runs.end == later.runs.start
                && later.runs.start <= later.runs.end
                && earlier.tables.iter().all(|table| later.tables.contains(table))
        };
        let is_last =
            |last: &Segment| (last.runs.end, &last.tables, &last.plan) == (self.runs, &self.tables, &self.plan);
        let starts_at_0 = self.segments.first().is_some_and(|first| first.runs.start == 0);
        if !(starts_at_0 && self.segments.array_windows().all(follows) && self.segments.last().is_some_and(is_last)) {
            refuse!(
                "it has been changed: its segments do not follow on from each other and end in its runs, tables and plan"
            );
        }
        Ok(self)
    }

    /// Whether the file is a folder's plan, even if this version cannot read it.
    pub(crate) fn is_in(path: &Path) -> bool {
        let is_plan = |bytes: Vec<u8>| Self::is_plan(&text_file::decode(&bytes));
        text_file::read_if_file(path, limits::STORED_PLAN_BYTES).is_some_and(is_plan)
    }

    pub(crate) fn is_plan(text: &str) -> bool {
        text.contains("\"format_version\"") && text.contains("\"cellsweep_version\"")
    }

    /// Whether this is `stored`, or that with more segments, whatever the versions of their measures.
    pub(crate) fn continues(&self, stored: &Self) -> bool {
        self.purpose == stored.purpose
            && self.segments.len() >= stored.segments.len()
            && self.segments.iter().zip(&stored.segments).all(|(own, stored)| own.is_same(stored))
    }

    /// Refuses a plan that could not be read back.
    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes =
            serde_json::to_vec_pretty(self).map_err(|cause| Error::system("cannot write the plan", cause))?;
        bytes.push(b'\n');
        text_file::check_length(bytes.len() as u64, limits::STORED_PLAN_BYTES)
            .map_err(|error| error.within(PLAN_FILE))?;
        Ok(bytes)
    }

    /// A line for each way in which `wanted` is another plan.
    pub(crate) fn differences(&self, wanted: &Self) -> Vec<String> {
        if self.purpose != wanted.purpose {
            return vec![format!("command: {:?} in the folder, {:?} now", self.purpose, wanted.purpose).to_lowercase()];
        }
        let shown = |json: Option<&Json>| match json {
            Some(Json::Array(items)) if !items.is_empty() => listed(items.iter().map(Json::to_string), 12),
            Some(Json::Array(_)) | None => "none".to_owned(),
            Some(Json::String(list)) if list.contains([',', '.']) => listed(list.split(", ").map(str::to_owned), 12),
            Some(other) => other.to_string(),
        };
        let keys = self.plan.keys().chain(wanted.plan.keys().filter(|&key| !self.plan.contains_key(key)));
        let keys = keys.filter(|&key| key != LEVELS);
        let differing =
            keys.map(|key| (key, self.plan.get(key), wanted.plan.get(key))).filter(|(_, old, new)| old != new);
        differing
            .map(|(key, old, new)| {
                printable(&format!("{key}: {} in the folder, {} now", shown(old), shown(new))).into_owned()
            })
            .chain(LevelCopy::differences(&self.levels, &wanted.levels))
            .collect()
    }
}
