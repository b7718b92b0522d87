//! The forms in which Python hands over a score.

use std::path::PathBuf;

use cellsweep::{Result, Score};
use pyo3::prelude::*;
use pyo3::types::PyString;

/// A file or a formula, or else each term's name and formula.
pub(crate) enum ScoreArg {
    Text(PathBuf),
    Terms(Vec<(String, String)>),
}

impl<'py> FromPyObject<'_, 'py> for ScoreArg {
    type Error = PyErr;

    fn extract(score: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if score.is_instance_of::<PyString>() {
            score.extract().map(Self::Text)
        } else {
            score.extract().map(Self::Terms)
        }
    }
}

/// With none, it has no terms.
pub(crate) fn score_of(score: Option<ScoreArg>) -> Result<Score> {
    match score {
        None => Ok(Score::default()),
        Some(ScoreArg::Text(text)) => Score::from_file_or_formula(&text),
        Some(ScoreArg::Terms(terms)) => Score::new(terms),
    }
}
