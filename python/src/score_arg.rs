//! The forms in which Python hands over a score.

use std::path::PathBuf;

use cellsweep::{Result, Score};
use pyo3::prelude::*;

/// A file or a formula, or else each term's name and formula.
#[derive(FromPyObject)]
pub(crate) enum ScoreArg {
    Text(PathBuf),
    Terms(Vec<(String, String)>),
}

/// With none, it has no terms.
pub(crate) fn score_of(score: Option<ScoreArg>) -> Result<Score> {
    match score {
        None => Ok(Score::default()),
        Some(ScoreArg::Text(text)) => Score::from_file_or_formula(&text),
        Some(ScoreArg::Terms(terms)) => Score::new(terms),
    }
}
