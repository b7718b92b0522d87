//! What a user asked for, from flags or a plan file, before it is checked as a whole.

use std::path::Path;

use serde_json::Value as Json;

use super::{Keep, LevelList};
use crate::sim::measures::ExtraTables;
use crate::sim::model::{Rules, Scenario};
use crate::sim::parameters::{Choices, PARAMETERS, refuse_long_lists};
use crate::store::folder::{LEVELS, Manifest, Purpose};
use crate::store::safe_write::is_lasting_file;
use crate::store::tables::Record;
use crate::support::text::{counted, printable, quoted, shown_path};
use crate::support::{Error, Remedy, Result, did_you_mean, limits, lookup, number, refuse, switch, text, text_file};

/// Each stored plan of levels has this key, unless it is of format 2. Levels ran as loaded then.
pub(super) const AS_LOADED: &str = "as_loaded";
const KEYS: [&str; 11] =
    [LEVELS, "preset", "in_play", AS_LOADED, "count", "sample", "seed", "keep", "tables", "resilience", "skip_invalid"];
/// From 2⁵³ on, a double skips some whole numbers.
const EXACT_REALS: f64 = (1u64 << 53) as f64;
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
    pub keep: Option<Keep>,
    pub extra_tables: Option<ExtraTables>,
    pub resilience: Option<bool>,
    pub skip_invalid: Option<bool>,
}

impl Plan {
    pub(crate) fn set(&mut self, key: &str, text: &str) -> Result<()> {
        let key = known_key(key)?;
        match key {
            LEVELS => LevelList::from_json(&text.into()).map(|levels| self.levels = Some(levels)),
            "count" => number::whole(text, 0..=u64::MAX).map(|count| self.count = Some(count)),
            "sample" => number::whole(text, 0..=u64::MAX).map(|size| self.sample = Some(size)),
            "keep" => Keep::named(text).map(|keep| self.keep = Some(keep)),
            "tables" => ExtraTables::named(text).map(|extra_tables| self.extra_tables = Some(extra_tables)),
            "resilience" => switch(text).map(|has| self.resilience = Some(has)),
            "skip_invalid" => switch(text).map(|skip| self.skip_invalid = Some(skip)),
            _ => return std::mem::take(&mut self.choices).set(key, text).map(|choices| self.choices = choices),
        }
        .map_err(|error| error.within(key))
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
            request => request,
        };
        let limit =
            if path.extension() == Some("json".as_ref()) { limits::STORED_PLAN_BYTES } else { limits::PLAN_BYTES };
        let request =
            text_file::read_file(path, limit).and_then(read).map_err(|error| error.within(shown_path(path)))?;
        let folder = path.parent().filter(|_| is_lasting_file(path)).unwrap_or(Path::new(""));
        Ok(Self { levels: request.levels.map(|levels| levels.relative_to(folder)), ..request })
    }

    /// Whether a file's content is a plan, and not just empty.
    pub(crate) fn is_plan(content: &[u8]) -> bool {
        if content.len() > MAX_BYTES_GUESSED_AT {
            return false;
        }
        let request = Self::parse(&text_file::decode(content));
        request.is_ok_and(|request| {
            request.count.is_some()
                || request.levels.is_some()
                || request.choices.lists().is_ok_and(|lists| !lists.is_empty())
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
        // TOML knows LF and CRLF, but not the lone CR of some editors.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if toml_parser::Source::new(&text).lex().nth(limits::PLAN_TOKENS).is_some() {
            refuse!(
                "it has more than the limit of {}; write long lists as ranges",
                counted(limits::PLAN_TOKENS, "token")
            );
        }
        let record = toml::from_str(&text).map_err(|error| {
            let place = text::position(&text, error.span().map_or(0, |span| span.start));
            let message = format!("{place}: not valid TOML: {}", printable(error.message()));
            Error::Unreadable { message, cause: error.into() }
        })?;
        Self::from_record(&record)
    }

    /// The parameters may stand in a table of their own.
    pub(crate) fn from_record(record: &Record) -> Result<Self> {
        let mut request = Self::default();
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
            if key == LEVELS {
                request.levels = Some(LevelList::from_json(value).map_err(|error| error.within(key))?);
                continue;
            }
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let words: Result<Vec<_>> = items.iter().map(word).collect();
            // With the spaces, no array can be taken for one number with its thousands separated.
            request.set(key, &words.map_err(|error| error.within(key))?.join(", "))?;
        }
        Ok(if matches!(request.levels, Some(LevelList::Copies(..))) { request.starting_as(record) } else { request })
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

fn word(value: &Json) -> Result<String> {
    match value {
        Json::String(text) => Ok(text.clone()),
        // Such a number has been rounded as it was read.
        Json::Number(number) if number.is_f64() && number.as_f64().is_some_and(|real| real.abs() >= EXACT_REALS) => {
            refuse!("{number} is too large to be exact; write it as a whole number, without a point or an exponent")
        }
        Json::Number(_) | Json::Bool(_) => Ok(value.to_string()),
        _ => refuse!("expected a number, true, false, text in quotes, or a list of those"),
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
