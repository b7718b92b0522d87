//! The one error type.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::text::shown_path;

/// Why something could not be done. The message names the cause and is safe to print in a terminal.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter, plan, scenario or folder is not acceptable.
    #[error("{0}")]
    Invalid(String),
    /// The input was fine but the work failed, as on a full disk.
    #[error("{0}")]
    Failed(String),
    /// The work was asked to stop before it had a result.
    #[error("the work was stopped")]
    Stopped,
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Returns early with [`Error::Invalid`].
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::error::Error::Invalid(format!($($message)*))) };
}
pub(crate) use refuse;

impl Error {
    /// Puts `place`, such as a file's name, in front of the message.
    pub(crate) fn within(self, place: impl Display) -> Self {
        match self {
            Self::Invalid(message) => Self::Invalid(format!("{place}: {message}")),
            Self::Failed(message) => Self::Failed(format!("{place}: {message}")),
            Self::Stopped => Self::Stopped,
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

/// Says what was being done to which file when an operation failed.
pub(crate) trait OrCannot<T> {
    fn or_cannot(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T, E: Display> OrCannot<T> for std::result::Result<T, E> {
    fn or_cannot(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Failed(format!("cannot {verb} {}: {cause}", shown_path(path))))
    }
}
