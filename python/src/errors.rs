//! The library's errors as Python's exceptions, with its remedies in terms of keywords.

use std::error::Error as _;
use std::io;

use cellsweep::text::{counted, grouped, shown_path};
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
    match remedy {
        Remedy::Overwrite => "pass overwrite=True to replace it".to_owned(),
        Remedy::OtherFolderOrOverwrite => "choose another out, or pass overwrite=True to start afresh".to_owned(),
        Remedy::Extend => "this plan is wider: pass extend=True to grow the folder to it, keeping its rows".to_owned(),
        Remedy::WidenStoredPlan(plan) => {
            format!("give {} as the plan, with keywords for just what is to be wider", shown_path(plan))
        }
        Remedy::Resume(plan) => format!("to mend it, give {} to sweep, with that folder as out", shown_path(plan)),
        Remedy::Remake => "to mend it, make the folder again, with overwrite=True".to_owned(),
        Remedy::GiveCount => format!("{remedy}, as in count=1000"),
        Remedy::SkipInvalid { invalid, all, .. } => {
            format!("skip_invalid=True would drop {} of the {}", grouped(*invalid), counted(*all, "combination"))
        }
        Remedy::AddTable(table) => format!("ask for it with tables=[\"{table}\"]"),
        Remedy::KeepStable => "keep=\"stable\" would limit it to the stable runs".to_owned(),
        Remedy::AskAboutKept(condition) => format!("to ask about just those, pass where=\"{condition}\""),
        Remedy::SetOption(option) => format!("pass it as {option}=..."),
        Remedy::RunAsScenario(_) => "give it to Scenario to run it, or sweep it with levels=...".to_owned(),
        Remedy::SweepFolder(_) => {
            "sweep its levels with levels=..., or for a sweep's folder give its plan.json".to_owned()
        }
        Remedy::CompleteLevel(start) => format!("to complete it, give {} to complete_levels", shown_path(start)),
        Remedy::OverwriteAndKeep => "pass overwrite=True to replace it, which keeps it as NAME.kept".to_owned(),
        Remedy::Sample => "to run some that are spread evenly over them, pass sample=1000".to_owned(),
        Remedy::UseFolder => "pass out=... to write them into a folder instead".to_owned(),
        other => other.to_string(),
    }
}
