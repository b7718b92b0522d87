//! The forms in which Python hands over a scenario.

use std::path::PathBuf;

use cellsweep::{Choices, Input};
use pyo3::prelude::*;

use crate::json;
use crate::scenario::Spec;

/// A scenario's dict, turned into JSON that any thread can read. That takes the GIL, so Python does it for one dict at a
/// time, and can run its other threads in between.
#[pyclass(frozen, module = "cellsweep._native")]
pub(crate) struct DictSource(Input);

#[pymethods]
impl DictSource {
    #[new]
    fn new(name: String, scenario: &Bound<'_, PyAny>) -> PyResult<Self> {
        let text = json::text_of(&name, scenario)?;
        Ok(Self(Input::Json(name, text.into())))
    }
}

/// A [`Spec`], a [`DictSource`] or a path. Taking one copies no board.
pub(crate) struct ScenarioArg(pub Input);

impl<'py> FromPyObject<'_, 'py> for ScenarioArg {
    type Error = PyErr;

    fn extract(source: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self(if let Ok(spec) = source.cast::<Spec>() {
            spec.get().input()
        } else if let Ok(dict) = source.cast::<DictSource>() {
            dict.get().0.clone()
        } else {
            Input::File(source.extract()?, Choices::new())
        }))
    }
}

impl ScenarioArg {
    /// The paths of the sources if all are paths, as those can stand for folders and patterns too.
    pub(crate) fn all_paths(sources: &[Self]) -> Option<Vec<PathBuf>> {
        sources
            .iter()
            .map(|source| if let Input::File(path, _) = &source.0 { Some(path.clone()) } else { None })
            .collect()
    }
}
