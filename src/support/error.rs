//! The one error type.

use std::fmt::{self, Display};
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;

use super::Remedy;
use super::text::{capitalized, shown_path};

/// The error of another library, or of the system, that led to an [`Error`].
type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why something could not be done. The message names the cause and is safe to print in a terminal.
///
/// [`kind`](Self::kind) tells bad input from failed work, whatever the variant, and
/// [`source`](std::error::Error::source) gives the error underneath.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A parameter, plan, scenario or folder is not acceptable.
    Invalid(String),
    /// The input was fine but the work failed, as on a full disk.
    Failed(String),
    /// The work was asked to stop before it had a result.
    Stopped,
    /// The input is not acceptable as it is, but there is a known way out.
    #[non_exhaustive]
    Refused {
        /// What is wrong.
        message: String,
        /// What would help.
        remedy: Remedy,
    },
    /// An input could not be opened, read or parsed.
    #[non_exhaustive]
    Unreadable {
        /// Which input, and why.
        message: String,
        /// The error of the system or the parser.
        cause: Cause,
    },
    /// The system failed at some step of the work, such as writing a file or starting a thread.
    #[non_exhaustive]
    System {
        /// Which step, and why.
        message: String,
        /// The error of the system or the Parquet library.
        cause: Cause,
    },
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is not acceptable, so trying again will not help.
    Invalid,
    /// The input was fine but the work failed.
    Failed,
    /// The work was asked to stop.
    Stopped,
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Returns early with [`Error::Invalid`], or with [`Error::Refused`] if a remedy comes first: `remedy => "message"`.
macro_rules! refuse {
    ($remedy:expr => $($message:tt)*) => {
        return Err($crate::support::Error::Refused { message: format!($($message)*), remedy: $remedy })
    };
    ($($message:tt)*) => { return Err($crate::support::Error::Invalid(format!($($message)*))) };
}
pub(crate) use refuse;

impl Error {
    /// Whether the input was bad, the work failed, or it was stopped.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::Invalid(_) | Self::Refused { .. } | Self::Unreadable { .. } => ErrorKind::Invalid,
            Self::Failed(_) | Self::System { .. } => ErrorKind::Failed,
            Self::Stopped => ErrorKind::Stopped,
        }
    }

    /// The message, with its remedy in a front end's own words, such as the name of a flag.
    pub fn describe(&self, word_remedy: impl FnOnce(&Remedy) -> String) -> String {
        match self {
            Self::Refused { message, remedy } => with_advice(message, &word_remedy(remedy)),
            Self::Invalid(message)
            | Self::Failed(message)
            | Self::Unreadable { message, .. }
            | Self::System { message, .. } => message.clone(),
            Self::Stopped => "the work was stopped".to_owned(),
        }
    }

    /// The message is `what`, a colon and the cause.
    pub(crate) fn unreadable(what: impl Display, cause: impl Into<Cause>) -> Self {
        let cause = cause.into();
        Self::Unreadable { message: format!("{what}: {}", crate::support::text::printable(&cause.to_string())), cause }
    }

    /// The message is `what`, a colon and the cause.
    pub(crate) fn system(what: impl Display, cause: impl Into<Cause>) -> Self {
        let cause = cause.into();
        Self::System { message: format!("{what}: {cause}"), cause }
    }

    /// Puts `place`, such as a file's name, in front of the message.
    pub(crate) fn within(self, place: impl Display) -> Self {
        self.reworded(|message| format!("{place}: {message}"))
    }

    /// The same error with another message, which `reword` makes from the present one.
    pub(crate) fn reworded(mut self, reword: impl FnOnce(&str) -> String) -> Self {
        match &mut self {
            Self::Invalid(message)
            | Self::Failed(message)
            | Self::Refused { message, .. }
            | Self::Unreadable { message, .. }
            | Self::System { message, .. } => *message = reword(message),
            Self::Stopped => {}
        }
        self
    }
}

/// A message and its advice: in one sentence, unless the message takes several lines.
pub(crate) fn with_advice(message: &str, advice: &str) -> String {
    if message.contains('\n') { format!("{message}\n{}", capitalized(advice)) } else { format!("{message}; {advice}") }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(Remedy::to_string))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Unreadable { cause, .. } | Self::System { cause, .. } => Some(cause.as_ref()),
            Self::Invalid(_) | Self::Failed(_) | Self::Refused { .. } | Self::Stopped => None,
        }
    }
}

// A boxed cause would take these away. It is never changed, so no panic can leave it half changed.
impl UnwindSafe for Error {}
impl RefUnwindSafe for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::System { message: error.to_string(), cause: error.into() }
    }
}

/// Says what was being done to which file when an operation failed.
pub(crate) trait OrCannot<T> {
    fn or_cannot(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T, E: Into<Cause>> OrCannot<T> for std::result::Result<T, E> {
    fn or_cannot(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::system(format_args!("cannot {verb} {}", shown_path(path)), cause))
    }
}
