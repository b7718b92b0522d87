//! A score as a TOML file, whose table `[score]` has a formula under each name.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::Score;
use crate::support::text::{quoted, shown_path};
use crate::support::{Result, limits, refuse, text_file};

/// Other tables are the user's own.
#[derive(Deserialize)]
struct ScoreFile {
    score: Option<BTreeMap<Spanned<String>, Value>>,
}

impl Score {
    /// Reads a score file.
    ///
    /// # Errors
    /// If it cannot be read, or as [`parse`](Self::parse).
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let parse = |bytes: Vec<u8>| Self::parse(&text_file::decode(&bytes));
        let score = text_file::read_file(path, limits::SCORE_FILE_BYTES).and_then(parse);
        let mut score = score.map_err(|error| error.within(shown_path(path)))?;
        score.file = Some(path.to_owned());
        Ok(score)
    }

    /// Reads the text of a score file: a TOML table `[score]`, with a formula or a number under each name.
    ///
    /// # Errors
    /// If it is no such TOML, or as [`new`](Self::new).
    pub fn parse(text: &str) -> Result<Self> {
        text_file::check_length(text.len() as u64, limits::SCORE_FILE_BYTES)?;
        let file: ScoreFile = text_file::parse_toml(&text_file::with_line_feeds(text))?;
        let Some(entries) = file.score else { refuse!("it has no table [score]; put that line above the terms") };
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|(name, _)| name.span().start);
        let mut terms = Vec::new();
        for (name, value) in entries {
            let formula = match value {
                Value::String(formula) => formula,
                Value::Integer(_) | Value::Float(_) => value.to_string(),
                _ => refuse!("{}: expected a formula in quotes, or a number", quoted(name.get_ref())),
            };
            terms.push((name.into_inner(), formula));
        }
        Self::new(terms)
    }

    /// Reads the file of this name if there is one, or if the name ends in `.toml`. Else it is a formula.
    #[doc(hidden)]
    pub fn from_file_or_formula(text: &Path) -> Result<Self> {
        match text.to_str() {
            Some(formula) if (text.is_dir() || !text.exists()) && !formula.to_lowercase().ends_with(".toml") => {
                Self::from_formula(formula)
            }
            _ => Self::read(text),
        }
    }

    /// The text of its file.
    pub fn to_toml(&self) -> String {
        let key = |name: &str| if name.is_ascii() { name.to_owned() } else { Value::from(name).to_string() };
        let lines = self.terms().map(|(name, formula)| format!("{} = {}\n", key(name), Value::from(formula)));
        format!("[score]\n{}", lines.collect::<String>())
    }
}
