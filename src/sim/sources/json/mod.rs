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

pub(in crate::sim::sources) use built::check_built;

use super::describe_other_file;
use crate::sim::model::{Scenario, Tile};
use crate::sim::parameters::ValueLists;
use crate::support::text::shown_path;
use crate::support::{Decoded, Encoding, Error, Oddity, Result, limits, text_file};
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
    encoding: Encoding,
    repairs: Vec<Edit>,
}

impl ScenarioFile {
    /// Errors do not name the file.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        Self::parse_naming(bytes, Naming::ByLine)
    }

    /// Likewise for JSON that a program has made. Messages name a place by its keys.
    pub(crate) fn parse_from_program(json: &str) -> Result<Self> {
        Self::parse_naming(json.as_bytes(), Naming::ByKeys)
    }

    fn parse_naming(bytes: &[u8], naming: Naming) -> Result<Self> {
        text_file::check_length(bytes.len() as u64, limits::FILE_BYTES)?;
        Self::parse_scenario(bytes, naming)
            .map_err(|error| describe_other_file(bytes).map_or(error, |what| Error::Invalid(what.into())))
    }

    fn parse_scenario(bytes: &[u8], naming: Naming) -> Result<Self> {
        let Decoded { text, encoding, oddity } = text_file::decode(bytes)?;
        let places = Places { text: &text, naming };
        let mut reader = Reader::new(places);
        let unchecked = UncheckedScenario::read(&mut reader)?;
        let remarks = reader.finish()?;
        let mut document = Self {
            scenario: validate::scenario(&unchecked, Some(places))?,
            warnings: remarks.warnings(places),
            leniency: remarks.leniency.map(|(at, what)| {
                let strictness = "the playable game reads strict JSON with keys in their exact case";
                places.message(at, format_args!("it has {what}, but {strictness}"))
            }),
            repairs: remarks.repairs,
            text: text.into_owned(),
            encoding,
        };
        match oddity {
            Some(Oddity::Utf16WithoutMark) => {
                document.warnings.insert(0, refusal_warning("it is UTF-16 without a byte-order mark"));
            }
            Some(Oddity::NotUtf8) => document.compare_with_utf8(bytes),
            None => {}
        }
        Ok(document)
    }

    /// The game reads any file without a mark as UTF-8, with U+FFFD for what is not. In a comment that does no harm.
    fn compare_with_utf8(&mut self, bytes: &[u8]) {
        match Self::parse(String::from_utf8_lossy(bytes).as_bytes()) {
            Ok(game) if game.scenario == self.scenario => {}
            Ok(game) => {
                let warning =
                    "names are read as Windows-1252, but the game garbles their accents; save the file as UTF-8";
                self.warnings.insert(0, warning.into());
                // A myco's id settles its ties, so it must be the id that the game sees.
                let cells = self.scenario.cells.iter_mut().zip(game.scenario.cells);
                cells.filter(|(cell, _)| cell.kind.is_myco()).for_each(|(cell, in_game)| cell.id = in_game.id);
            }
            Err(error) => {
                self.warnings.insert(0, refusal_warning(format_args!("it is not UTF-8, and read as that, {error}")));
                self.encoding = Encoding::Utf8;
            }
        }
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
        self.encoding == Encoding::Utf8 && self.refusal_in_play().is_none()
    }

    /// The same file, with the least changes that make the game accept it.
    pub(crate) fn repaired(self) -> Result<Self> {
        Self::parse(&self.encoding.encode(&edited(&self.text, self.repairs)))
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let document = text_file::read_file(path, limits::FILE_BYTES).and_then(|bytes| Self::parse(&bytes));
        document.map_err(|error| error.within(shown_path(path)))
    }

    /// The file's bytes, unless its encoding had to be guessed.
    pub(crate) fn content(&self) -> Vec<u8> {
        self.encoding.encode(&self.text)
    }

    /// The same file, comments and unknown keys included, with its cells on other tiles.
    pub(crate) fn with_cells_moved(&self, tiles: &[Tile]) -> Result<Vec<u8>> {
        let mut moved = self.scenario.clone();
        moved.cells.iter_mut().zip(tiles).for_each(|(cell, &tile)| cell.tile = tile);
        self.with_values_of(&moved)
    }

    /// The same file, comments and unknown keys included, with other settings. They must be ones that the game's format holds.
    pub(crate) fn with_settings(self, settings: &ValueLists) -> Result<Self> {
        if settings.is_empty() {
            return Ok(self);
        }
        Self::parse(&self.with_values_of(&settings.applied_to(self.scenario.clone())?)?)
    }

    fn with_values_of(&self, scenario: &Scenario) -> Result<Vec<u8>> {
        Ok(self.encoding.encode(&edit::with_values_of(&self.text, &self.scenario, scenario)?))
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
