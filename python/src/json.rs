//! Between Python's plain values and JSON.

use std::io::Write;

use cellsweep::frontend::printable;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyMapping, PyString, PyTuple};
use serde_json::Value;

/// The game refuses anything deeper, and a value that holds itself would have no end.
const DEEPEST: usize = 64;
/// The most keys and positions in an error's path.
const STEPS_SHOWN: usize = 8;

/// JSON that reaches Python as dicts, lists and the like.
pub(crate) struct Json(pub Value);

impl<'py> IntoPyObject<'py> for Json {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(pythonize::pythonize(py, &self.0)?)
    }
}

type Written = Result<(), WriteFault>;

/// Why a value cannot be written, and where it stands.
struct WriteFault {
    /// The keys and positions that lead to it, the innermost first.
    steps: Vec<String>,
    problem: WriteProblem,
}

enum WriteProblem {
    Refused(String),
    /// From the value's own code, such as its `tolist`.
    Raised(PyErr),
}

impl<E: Into<PyErr>> From<E> for WriteFault {
    fn from(error: E) -> Self {
        Self { steps: Vec::new(), problem: WriteProblem::Raised(error.into()) }
    }
}

impl WriteFault {
    fn refusal(message: impl Into<String>) -> Self {
        Self { steps: Vec::new(), problem: WriteProblem::Refused(message.into()) }
    }

    fn within(mut self, step: String) -> Self {
        self.steps.push(step);
        self
    }
}

/// A scenario's dict as JSON text. It takes NumPy's numbers and arrays too, which `json.dumps` does not. An error names
/// the scenario and the place in it, as the library's do.
pub(crate) fn text_of(name: &str, scenario: &Bound<'_, PyAny>) -> PyResult<String> {
    let mut text = Vec::new();
    match write(scenario, &mut text, 0) {
        Ok(()) => Ok(String::from_utf8(text)?),
        Err(WriteFault { problem: WriteProblem::Raised(error), .. }) => Err(error),
        Err(WriteFault { problem: WriteProblem::Refused(message), steps }) => {
            let path: String = steps.iter().rev().take(STEPS_SHOWN).map(String::as_str).collect();
            let parts = [name, path.trim_start_matches('.'), &message].into_iter().filter(|part| !part.is_empty());
            Err(PyValueError::new_err(printable(&parts.collect::<Vec<_>>().join(": ")).into_owned()))
        }
    }
}

fn write(value: &Bound<'_, PyAny>, text: &mut Vec<u8>, depth: usize) -> Written {
    if depth > DEEPEST {
        return Err(WriteFault::refusal(format!("it holds itself, or is nested over {DEEPEST} levels deep")));
    }
    // The commonest come first, and are tested for before they are cast, as a cast that fails is slow.
    if value.is_instance_of::<PyString>() {
        write_word(value.cast()?, text)
    } else if value.is_instance_of::<PyBool>() {
        Ok(write!(text, "{}", value.is_truthy()?)?)
    } else if value.is_instance_of::<PyInt>() {
        write_number(value, text)
    } else if value.is_instance_of::<PyDict>() {
        write_object(value.cast()?, text, depth)
    } else if value.is_instance_of::<PyFloat>() {
        write_number(value, text)
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        write_list(value, text, depth)
    } else if value.is_none() {
        Ok(text.write_all(b"null")?)
    } else if let Ok(mapping) = value.cast::<PyMapping>() {
        write_object(&PyDict::from_sequence(mapping.items()?.as_any())?, text, depth)
    } else if value.hasattr("tolist")? {
        write(&value.call_method0("tolist")?, text, depth + 1)
    } else {
        Err(WriteFault::refusal(format!(
            "expected a dict, a list, text or a number, found {}",
            value.get_type().name()?
        )))
    }
}

fn write_word(word: &Bound<'_, PyString>, text: &mut Vec<u8>) -> Written {
    let word = word.to_str().map_err(|_| WriteFault::refusal("the text is not valid Unicode"))?;
    if word.bytes().any(|byte| matches!(byte, b'"' | b'\\' | ..b' ')) {
        return Ok(serde_json::to_writer(text, word).map_err(std::io::Error::from)?);
    }
    text.push(b'"');
    text.extend_from_slice(word.as_bytes());
    text.push(b'"');
    Ok(())
}

fn write_number(number: &Bound<'_, PyAny>, text: &mut Vec<u8>) -> Written {
    let whole = if number.is_instance_of::<PyInt>() { number.extract::<i64>().ok() } else { None };
    let written = match whole.ok_or_else(|| number.extract::<f64>()) {
        Ok(whole) => serde_json::to_writer(text, &whole),
        Err(Ok(real)) if real.is_finite() => serde_json::to_writer(text, &real),
        Err(_) => return Err(WriteFault::refusal("the number is NaN, infinite or far too large")),
    };
    Ok(written.map_err(std::io::Error::from)?)
}

fn write_object(dict: &Bound<'_, PyDict>, text: &mut Vec<u8>, depth: usize) -> Written {
    text.push(b'{');
    // A `tolist` could change the dict meanwhile, at which its iterator would panic.
    let entries: Vec<_> = dict.iter().collect();
    for (at, (key, value)) in entries.iter().enumerate() {
        let Ok(word) = key.cast::<PyString>() else {
            return Err(WriteFault::refusal(format!("keys are text, but one is {}", key.repr()?)));
        };
        if at > 0 {
            text.push(b',');
        }
        write_word(word, text)?;
        text.push(b':');
        write(value, text, depth + 1).map_err(|fault| fault.within(format!(".{word}")))?;
    }
    text.push(b'}');
    Ok(())
}

fn write_list(list: &Bound<'_, PyAny>, text: &mut Vec<u8>, depth: usize) -> Written {
    text.push(b'[');
    for (at, item) in list.try_iter()?.enumerate() {
        if at > 0 {
            text.push(b',');
        }
        write(&item?, text, depth + 1).map_err(|fault| fault.within(format!("[{at}]")))?;
    }
    text.push(b']');
    Ok(())
}
