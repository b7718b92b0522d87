//! `cellsweep._native`: the typed library, as the Python package calls it.
//!
//! Each function reads its options from a [`call::Call`], runs one operation of the library, and returns plain values. The
//! signatures, docstrings and classes that users meet are in `python/cellsweep/`, and `_native.pyi` has this module's types.

mod analysis;
mod call;
mod errors;
mod json;
mod keywords;
mod levels;
mod report;
mod results;
mod scenario;
mod score;
mod score_arg;
mod search;
mod solve;
mod source;
mod sweep;
mod table;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `cellsweep` command with these words, and returns its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| cellsweep::cli::run(words))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python has this name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    use super::analysis::{effects, top, verify};
    #[pymodule_export]
    use super::levels::{check_levels, complete_levels, make_levels};
    #[pymodule_export]
    use super::report::report;
    #[pymodule_export]
    use super::results::Results;
    #[pymodule_export]
    use super::run_command;
    #[pymodule_export]
    use super::scenario::{Spec, run_many};
    #[pymodule_export]
    use super::score::{check_score, fit_score};
    #[pymodule_export]
    use super::search::search;
    #[pymodule_export]
    use super::solve::{solve, solve_files};
    #[pymodule_export]
    use super::source::DictSource;
    #[pymodule_export]
    use super::sweep::{estimate, sweep};
    #[pymodule_export]
    use super::table::{Batches, PyTable};
}
