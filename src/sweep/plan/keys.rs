//! What a user asked for, from flags or a plan file, before it is checked as a whole.

use std::path::Path;

use serde_json::Value as Json;

use super::{KeepRule, LevelList};
use crate::sim::measures::ExtraTables;
use crate::sim::model::{Rules, Scenario};
use crate::sim::parameters::{Choices, PARAMETERS, refuse_long_lists};
use crate::store::folder::{LEVELS, Manifest, Purpose};
use crate::store::safe_write::is_lasting_file;
use crate::store::tables::{Record, Table};
use crate::support::text::{counted, quoted, shown_path};
use crate::support::{
    Error, Remedy, Result, did_you_mean, limits, lookup, names_in_json, number, refuse, switch_in_json, text_file,
};

/// Each stored plan of levels has this key, unless it is of format 2. Levels ran as loaded then.
pub(super) const AS_LOADED: &str = "as_loaded";
const KEYS: [&str; 11] =
    [LEVELS, "preset", "in_play", AS_LOADED, "count", "sample", "seed", "keep", "tables", "resilience", "skip_invalid"];
/// A larger file is not read once more just to name it in an error.
const MAX_BYTES_GUESSED_AT: usize = 1 << 20;

/// The keys of a plan, each as far as it is given.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    pub choices: Choices,
    /// `None` for generated boards.
    pub levels: Option<LevelList>,
    pub count: Option<u64>,
    pub sample: Option<u64>,
    pub keep: Option<KeepRule>,
    pub extra_tables: Option<ExtraTables>,
    pub resilience: Option<bool>,
    pub skip_invalid: Option<bool>,
}

impl Plan {
    /// Sets a key to a value of a plan file, or to the text of a flag.
    pub(crate) fn set(&mut self, key: &str, value: &Json) -> Result<()> {
        let key = known_key(key)?;
        let within = |error: Error| error.within(key);
        match key {
            LEVELS => self.levels = Some(LevelList::from_json(value).map_err(within)?),
            "count" => self.count = Some(number::whole_in_json(value, 0..=u64::MAX).map_err(within)?),
            "sample" => self.sample = Some(number::whole_in_json(value, 0..=u64::MAX).map_err(within)?),
            "keep" => self.keep = Some(KeepRule::from_json(value).map_err(within)?),
            "tables" => {
                let tables = names_in_json(value).and_then(|names| names.into_iter().map(Table::named).collect());
                self.extra_tables = Some(tables.map_err(within)?);
            }
            "resilience" => self.resilience = Some(switch_in_json(value).map_err(within)?),
            "skip_invalid" => self.skip_invalid = Some(switch_in_json(value).map_err(within)?),
            _ => self.choices = std::mem::take(&mut self.choices).with_key(key, value)?,
        }
        Ok(())
    }

    /// Reads a plan in TOML, or a folder's `plan.json`. Its levels are relative to its own folder.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        if path.is_dir() {
            refuse!(Remedy::SweepFolder(path.to_owned()) => "{} is a folder, not a plan", shown_path(path));
        }
        let is_scenario = |bytes: &[u8]| bytes.len() <= MAX_BYTES_GUESSED_AT && Scenario::from_json(bytes).is_ok();
        let read = |bytes: Vec<u8>| match Self::parse(&text_file::decode(&bytes)) {
            Err(_) if is_scenario(&bytes) => {
                refuse!(Remedy::RunAsScenario(path.to_owned()) => "this is a scenario, not a plan")
            }
            plan => plan,
        };
        let limit =
            if path.extension() == Some("json".as_ref()) { limits::STORED_PLAN_BYTES } else { limits::PLAN_BYTES };
        let plan = text_file::read_file(path, limit).and_then(read).map_err(|error| error.within(shown_path(path)))?;
        let folder = match path.parent() {
            Some(folder) if is_lasting_file(path) => folder,
            _ => Path::new(""),
        };
        Ok(Self { levels: plan.levels.map(|levels| levels.relative_to(folder)), ..plan })
    }

    /// Whether a file's content is a plan, and not just empty.
    pub(crate) fn is_plan(content: &[u8]) -> bool {
        if content.len() > MAX_BYTES_GUESSED_AT {
            return false;
        }
        let plan = Self::parse(&text_file::decode(content));
        plan.is_ok_and(|plan| {
            plan.count.is_some() || plan.levels.is_some() || plan.choices.lists().is_ok_and(|lists| !lists.is_empty())
        })
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        if text.trim_start().starts_with('{') {
            if !Manifest::is_plan(text) {
                refuse!("this is JSON, but a plan is TOML, or else the plan.json of a sweep's folder");
            }
            let manifest = Manifest::parse(text)?;
            if manifest.purpose != Purpose::Sweep {
                refuse!("this is the plan.json of a run or a search, not of a sweep");
            }
            return Self::from_record(&manifest.plan);
        }
        text_file::check_length(text.len() as u64, limits::PLAN_BYTES)?;
        refuse_long_lists(text)?;
        let text = text_file::with_line_feeds(text);
        if toml_parser::Source::new(&text).lex().nth(limits::PLAN_TOKENS).is_some() {
            refuse!(
                "it has more than the limit of {}; write long lists as ranges",
                counted(limits::PLAN_TOKENS, "token")
            );
        }
        Self::from_record(&text_file::parse_toml(&text)?)
    }

    /// The parameters may stand in a table of their own.
    pub(crate) fn from_record(record: &Record) -> Result<Self> {
        let mut plan = Self::default();
        let mut seen = Vec::new();
        let entries = record.iter().flat_map(|(key, value)| match value {
            Json::Object(table) if key.eq_ignore_ascii_case("parameters") => table.iter().collect(),
            _ => vec![(key, value)],
        });
        for (key, value) in entries {
            let key = known_key(key)?;
            if seen.contains(&key) {
                refuse!("{key} is given twice");
            }
            seen.push(key);
            plan.set(key, value)?;
        }
        Ok(if matches!(plan.levels, Some(LevelList::Copies(..))) { plan.starting_as(record) } else { plan })
    }

    /// To go on from a `stored` plan of levels. If that is of format 2, what is not chosen here is as loaded, as it was there.
    pub(crate) fn starting_as(self, stored: &Record) -> Self {
        let is_of_format_2 = stored.contains_key(LEVELS) && !stored.contains_key(AS_LOADED);
        let has_buffer_of_play = stored.get("event_capacity").is_some_and(|own| *own == Rules::PLAY_EVENT_CAPACITY);
        if !is_of_format_2 || self.choices.has_start() || (stored.contains_key("moves") && has_buffer_of_play) {
            return self;
        }
        Self { choices: self.choices.as_loaded(true), ..self }
    }
}

fn known_key(key: &str) -> Result<&'static str> {
    let known = || KEYS.into_iter().chain(PARAMETERS.iter().map(|parameter| parameter.name));
    if let Some(option) =
        ["out", "threads", "engine", "simd", "shard", "extend"].into_iter().find(|&option| option == key)
    {
        refuse!(Remedy::SetOption(option) => "{key} does not change results, so it is no part of a plan");
    }
    let unknown = |_| Error::Invalid(format!("unknown key {}{}", quoted(key), did_you_mean(key, known())));
    lookup("key", key, known().map(|key| (key, key))).map_err(unknown)
}
