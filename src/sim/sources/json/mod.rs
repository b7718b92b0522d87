//! The game's JSON files.

mod built;
mod edit;
mod place;
mod reader;
mod remarks;
#[cfg(test)]
mod tests;
mod unchecked;
mod validate;
mod write;

use std::path::Path;

pub(in crate::sim::sources) use built::{Built, check_built};

use super::describe_other_file;
use crate::sim::model::{Scenario, Tile};
use crate::sim::parameters::Overrides;
use crate::support::text::shown_path;
use crate::support::{Error, Result, limits, text_file};
use place::{Naming, Places};
use reader::Reader;
use remarks::{Edit, edited, refusal_warning};
use unchecked::UncheckedScenario;

/// A scenario file as it was written.
pub(crate) struct ScenarioFile {
    pub scenario: Scenario,
    /// About what the game would refuse, or ignore in silence.
    pub warnings: Vec<String>,
    /// The first thing in it that only the playable game refuses.
    leniency: Option<String>,
    text: String,
    /// The file's bytes, if they are not just `text` in UTF-8.
    other_bytes: Option<Vec<u8>>,
    repairs: Vec<Edit>,
}

impl ScenarioFile {
    /// Errors do not name the file.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_naming(bytes, Naming::ByLine)
    }

    /// Reads JSON that a program has made. Messages name a place by its keys.
    pub(crate) fn parse_from_program(json: &str) -> Result<Self> {
        Self::parse_naming(json.as_bytes(), Naming::ByKeys)
    }

    fn parse_naming(bytes: &[u8], naming: Naming) -> Result<Self> {
        text_file::check_length(bytes.len() as u64, limits::FILE_BYTES)?;
        let text = text_file::decode(bytes);
        let mut file = Self::parse_text(&text, naming).map_err(|error| explained(error, &text))?;
        if text.as_bytes() != bytes {
            file.other_bytes = Some(bytes.to_vec());
            let mut names = file.scenario.cells.iter().map(|cell| &cell.id).chain(&file.scenario.resources);
            if names.any(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
                let warning =
                    "it is not UTF-8, so the accents in its names are garbled, as in the game; save the file as UTF-8";
                file.warnings.insert(0, warning.into());
            }
        }
        Ok(file)
    }

    fn parse_text(text: &str, naming: Naming) -> Result<Self> {
        let places = Places { text, naming };
        let mut reader = Reader::new(places);
        let unchecked = UncheckedScenario::read(&mut reader)?;
        let remarks = reader.finish()?;
        Ok(Self {
            scenario: validate::scenario(&unchecked, Some(places))?,
            warnings: remarks.warnings(places),
            leniency: remarks.leniency.map(|(at, what)| {
                let strictness = "the playable game reads strict JSON with keys in their exact case";
                places.message(at, format_args!("it has {what}, but {strictness}"))
            }),
            repairs: remarks.repairs,
            text: text.to_owned(),
            other_bytes: None,
        })
    }

    fn refusal(&self) -> Option<&String> {
        self.warnings.iter().find(|warning| warning.contains(&refusal_warning("")))
    }

    pub(crate) fn is_refused_by_the_game(&self) -> bool {
        self.refusal().is_some()
    }

    /// Why the playable game would not load it. That is stricter than the game's simulator.
    pub(crate) fn refusal_in_play(&self) -> Option<&String> {
        self.refusal().or(self.leniency.as_ref())
    }

    /// Whether any reader of JSON takes it: the playable game does, and it is UTF-8 without a byte-order mark.
    pub(crate) fn is_strict_utf8(&self) -> bool {
        self.other_bytes.is_none() && self.refusal_in_play().is_none()
    }

    /// The same file, with the least changes that make the game accept it.
    pub(crate) fn repaired(self) -> Result<Self> {
        Self::parse(edited(&self.text, self.repairs).as_bytes())
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let document = text_file::read_file(path, limits::FILE_BYTES).and_then(|bytes| Self::parse(&bytes));
        document.map_err(|error| error.within(shown_path(path)))
    }

    /// The file's bytes. Those of an edited copy are UTF-8.
    pub(crate) fn content(&self) -> Vec<u8> {
        self.other_bytes.clone().unwrap_or_else(|| self.text.clone().into())
    }

    /// The same file, comments and unknown keys included, with its cells on other tiles.
    pub(crate) fn with_cells_moved(&self, tiles: &[Tile]) -> Result<Vec<u8>> {
        self.with_values_of(&self.scenario.with_tiles(tiles))
    }

    /// The same file, comments and unknown keys included, with other settings. They must be ones that the game's format holds.
    pub(crate) fn with_settings(self, settings: &Overrides) -> Result<Self> {
        if settings.is_empty() {
            return Ok(self);
        }
        Self::parse(&self.with_values_of(&settings.applied_to(self.scenario.clone())?)?)
    }

    fn with_values_of(&self, scenario: &Scenario) -> Result<Vec<u8>> {
        Ok(edit::with_values_of(&self.text, &self.scenario, scenario)?.into())
    }
}

/// The error for a text that is no scenario, with the likely cause.
fn explained(error: Error, text: &str) -> Error {
    if let Some(what) = describe_other_file(text) {
        Error::Invalid(what.into())
    } else if text.contains(['\0', char::REPLACEMENT_CHARACTER]) {
        error.reworded(|message| format!("{message}; the file is not UTF-8 text, so save it as that"))
    } else {
        error
    }
}

impl Scenario {
    /// Reads a scenario file, accepting all that the game accepts, and a few slips that it does not.
    ///
    /// # Errors
    /// If the file cannot be read, or is no valid scenario. The message has the file, line and column.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Ok(ScenarioFile::read(path.as_ref())?.scenario)
    }

    /// Reads the content of a scenario file.
    ///
    /// # Errors
    /// If it is no valid scenario. The message has the line and column.
    pub fn from_json(content: impl AsRef<[u8]>) -> Result<Self> {
        Ok(ScenarioFile::parse(content.as_ref())?.scenario)
    }
}
