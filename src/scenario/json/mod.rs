//! The game's JSON files.

mod draft;
mod reader;
#[cfg(test)]
mod tests;
mod validate;
mod write;

use std::path::Path;

use super::{Scenario, Tile, limits};
use crate::error::Result;
use crate::text::shown_path;
use crate::text_file::{self, Encoding};
use draft::{Draft, Placement};
use reader::Reader;

/// A scenario file as it was written.
pub(crate) struct Document {
    pub scenario: Scenario,
    /// About keys that the game would ignore in silence.
    pub warnings: Vec<String>,
    text: String,
    encoding: Encoding,
    placements: Vec<Placement>,
}

impl Document {
    /// Errors do not name the file.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self> {
        text_file::check_length(bytes.len() as u64, limits::FILE_BYTES)?;
        let (text, encoding) = text_file::decode(bytes)?;
        let mut reader = Reader::new(&text);
        let draft = Draft::read(&mut reader)?;
        let warnings = reader.finish()?;
        let scenario = validate::scenario(&draft, &text)?;
        let placements = draft.cells.into_iter().flatten().map(|cell| cell.placement).collect();
        Ok(Self { scenario, warnings, encoding, placements, text: text.into_owned() })
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let document = text_file::read_file(path, limits::FILE_BYTES).and_then(|bytes| Self::parse(&bytes));
        document.map_err(|error| error.within(shown_path(path)))
    }

    /// The same file, comments and unknown keys included, with its cells on other tiles.
    pub(crate) fn with_cells_moved(&self, tiles: &[Tile]) -> Vec<u8> {
        let mut edits = Vec::new();
        for ((placement, cell), tile) in self.placements.iter().zip(&self.scenario.cells).zip(tiles) {
            for (key, span, old, new) in
                [("x", &placement.x, cell.tile.x, tile.x), ("y", &placement.y, cell.tile.y, tile.y)]
            {
                let inside = placement.start + 1;
                match span {
                    _ if old == new => {}
                    Some(span) => edits.push((span.clone(), new.to_string())),
                    None => edits.push((inside..inside, format!(" \"{key}\": {new},"))),
                }
            }
        }
        edits.sort_by_key(|(span, _)| span.start);
        let (mut edited, mut copied) = (String::new(), 0);
        for (span, replacement) in edits {
            edited += &self.text[copied..span.start];
            edited += &replacement;
            copied = span.end;
        }
        self.encoding.encode(&(edited + &self.text[copied..]))
    }
}

impl Scenario {
    /// Reads a scenario file, accepting all that the game accepts.
    ///
    /// # Errors
    /// If the file cannot be read, or the game would refuse it. The message has the file, line and column.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Document::read(path.as_ref())?.scenario)
    }

    /// Reads the content of a scenario file.
    ///
    /// # Errors
    /// If the game would refuse it. The message has the line and column.
    pub fn from_json(content: impl AsRef<[u8]>) -> Result<Self> {
        Ok(Document::parse(content.as_ref())?.scenario)
    }
}
