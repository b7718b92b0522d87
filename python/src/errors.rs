//! The library's errors as Python's exceptions, with its remedies in terms of keywords.

use std::error::Error as _;
use std::io;

use cellsweep::frontend::Spelling;
use cellsweep::{Error, ErrorKind, Remedy};
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

pub(crate) trait OrRaise<T> {
    /// Bad input becomes a `ValueError`. Failed work, and input that the system cannot read, become an `OSError`.
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for cellsweep::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| {
            let message = error.describe(in_keywords);
            match (error_number(&error), error.kind()) {
                // From the number, Python picks a subclass such as `FileNotFoundError`.
                (Some(number), _) if cfg!(windows) => PyOSError::new_err((0, message, None::<String>, number)),
                (Some(number), _) => PyOSError::new_err((number, message)),
                (None, ErrorKind::Invalid) => PyValueError::new_err(message),
                (None, _) => PyOSError::new_err(message),
            }
        })
    }
}

fn error_number(error: &Error) -> Option<i32> {
    let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
    causes.find_map(|cause| cause.downcast_ref::<io::Error>()?.raw_os_error())
}

pub(crate) fn in_keywords(remedy: &Remedy) -> String {
    Spelling::Keywords.advice(remedy)
}
