//! `plan.json`: what a folder is for.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::error::{Error, Result, refuse};
use crate::measures::Detail;
use crate::tables::{Record, Table};
use crate::text::{listed, printable, shown_path};
use crate::text_file;

/// Raise it with any change that an older cellsweep would misread, and keep reading the older ones.
const FORMAT_VERSION: u64 = 1;
pub(super) const FILE: &str = "plan.json";
const MOST_BYTES: u64 = 256 << 20;

/// The command that wrote the folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Purpose {
    Sweep,
    Run,
    Search,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub format_version: u64,
    pub cellsweep_version: String,
    #[serde(rename = "command")]
    pub purpose: Purpose,
    /// `run_id` counts from 0 up to this.
    pub runs: u64,
    tables: Vec<String>,
    pub plan: Record,
}

impl Manifest {
    pub(crate) fn new(purpose: Purpose, runs: u64, detail: Detail, plan: Record) -> Self {
        let tables = detail.tables().map(|table| table.name().to_owned()).collect();
        Self {
            format_version: FORMAT_VERSION,
            cellsweep_version: env!("CARGO_PKG_VERSION").to_owned(),
            purpose,
            runs,
            tables,
            plan,
        }
    }

    /// `census` comes last.
    pub(crate) fn tables(&self) -> impl Iterator<Item = Table> + Clone {
        let is_listed = |table: &Table| self.tables.iter().any(|name| name == table.name());
        Table::ALL.into_iter().filter(move |table| matches!(table, Table::Runs | Table::Census) || is_listed(table))
    }

    pub(crate) fn has(&self, table: Table) -> bool {
        self.tables().any(|other| other == table)
    }

    /// `None` if the folder has no such file.
    pub(super) fn read(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(None);
        }
        let manifest =
            text_file::read_file(&path, MOST_BYTES).and_then(|bytes| Self::parse(&text_file::decode(&bytes)?.text));
        manifest.map(Some).map_err(|error| error.within(shown_path(&path)))
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        let not_ours = |error: serde_json::Error| Error::unreadable("damaged, or not cellsweep's", error);
        let json: Json = serde_json::from_str(text).map_err(not_ours)?;
        if let Some(version) = json["format_version"].as_u64().filter(|&version| version > FORMAT_VERSION) {
            refuse!(
                "its format version is {version}, newer than this cellsweep's {FORMAT_VERSION}; upgrade cellsweep to use it"
            );
        }
        serde_json::from_value(json).map_err(not_ours)
    }

    /// Whether cellsweep wrote the file, even if this version cannot read it.
    pub(crate) fn is_ours(path: &Path) -> bool {
        let is_plan = |bytes: Vec<u8>| text_file::decode(&bytes).is_ok_and(|decoded| Self::is_plan(&decoded.text));
        text_file::read_if_file(path, MOST_BYTES).is_some_and(is_plan)
    }

    pub(crate) fn is_plan(text: &str) -> bool {
        text.contains("\"format_version\"") && text.contains("\"cellsweep_version\"")
    }

    pub(super) fn is_stored_in(&self, folder: &Path) -> bool {
        Self::read(folder).is_ok_and(|stored| stored.is_some_and(|stored| stored.is_same_plan(self)))
    }

    fn is_same_plan(&self, other: &Self) -> bool {
        (self.runs, &self.tables) == (other.runs, &other.tables) && self.differences(other).is_empty()
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        format!("{:#}\n", serde_json::json!(self)).into_bytes()
    }

    /// Marks the parts that belong to this plan.
    pub(super) fn fingerprint(&self) -> u32 {
        let mut plan = Json::from(self.plan.clone());
        plan.sort_all_objects();
        crc32fast::hash(plan.to_string().as_bytes())
    }

    /// A line for each way in which `wanted` is another plan.
    pub(super) fn differences(&self, wanted: &Self) -> Vec<String> {
        if self.purpose != wanted.purpose {
            return vec![format!("command: {:?} in the folder, {:?} now", self.purpose, wanted.purpose).to_lowercase()];
        }
        let shown = |json: Option<&Json>| match json {
            Some(Json::Array(items)) if !items.is_empty() => listed(items.iter().map(Json::to_string), 12),
            Some(Json::Array(_)) | None => "none".to_owned(),
            Some(other) => other.to_string(),
        };
        let keys = self.plan.keys().chain(wanted.plan.keys().filter(|&key| !self.plan.contains_key(key)));
        let differing =
            keys.map(|key| (key, self.plan.get(key), wanted.plan.get(key))).filter(|(_, old, new)| old != new);
        differing
            .map(|(key, old, new)| {
                printable(&format!("{key}: {} in the folder, {} now", shown(old), shown(new))).into_owned()
            })
            .collect()
    }
}
