//! Pages.

use std::path::PathBuf;

use cellsweep::frontend::parse_real_or_percent;
use cellsweep::{Input, Report};
use pyo3::prelude::*;

use crate::call::Call;
use crate::results::{Results, Storage};
use crate::score_arg::{ScoreArg, score_of};
use crate::source::ScenarioArg;

/// What a page is to be about.
#[derive(FromPyObject)]
#[expect(clippy::large_enum_variant, reason = "a call has just one")]
pub(crate) enum SubjectArg<'py> {
    Results(PyRef<'py, Results>),
    Scenario(ScenarioArg),
}

/// Returns the page, and writes it to `out` if that is given.
#[pyfunction]
pub(crate) fn report(
    call: Call<'_>,
    subject: SubjectArg<'_>,
    score: Option<ScoreArg>,
    out: Option<PathBuf>,
) -> PyResult<String> {
    let report = match subject {
        SubjectArg::Results(results) => match results.0.clone() {
            Storage::Memory(tables) => Report::of_tables(tables),
            Storage::Folder(path) => Report::new(Input::Folder(path)),
        },
        SubjectArg::Scenario(ScenarioArg(Input::File(path, _))) if path.is_dir() => Report::new(Input::Folder(path)),
        SubjectArg::Scenario(ScenarioArg(input)) => Report::new(input),
    };
    call.run("run", move |mut keywords, options| {
        let mut report = report.score(score_of(score)?).overwrite(keywords.is_on("overwrite")?);
        if let Some(of) = keywords.text("of") {
            report = report.effects_of(of);
        }
        if let Some(mark) = keywords.parsed("crossing", parse_real_or_percent)? {
            report = report.crossing(mark);
        }
        keywords.refuse_others()?;
        match out {
            Some(file) => report.written_html(&file, options),
            None => report.to_html(options),
        }
    })
}
