//! `cellsweep report`.

use std::path::PathBuf;
use std::sync::Arc;

use cellsweep::frontend::{parse_real_or_percent, shown_path};
use cellsweep::{Report, Result, RunOptions};
use clap::Args;

use super::console;
use super::exit_status::Status;
use super::flags::{ParameterFlags, ScoreFlag, SpeedFlags, whole};
use super::input::input;
use super::levels_check::show_checked;
use super::progress::ProgressLine;

#[derive(Args)]
pub(super) struct ReportArgs {
    /// A folder of results or of levels, or a scenario file; without one, the scenario is generated from the parameters
    #[arg(value_name = "DIR|FILE")]
    source: Option<PathBuf>,
    /// Draws just this run of the folder
    #[arg(long, value_name = "N", value_parser = whole(0..=u64::MAX), requires = "source")]
    run_id: Option<u64>,
    /// For a sweep, shows the effects on this column or formula [default: stable, or for levels won; with --score, final]
    #[arg(long, value_name = "COLUMN|FORMULA", allow_hyphen_values = true)]
    of: Option<String>,
    /// For a sweep, marks where that share or mean passes this [default: 50% for a share]
    #[arg(long, value_name = "MARK", allow_hyphen_values = true, value_parser = parse_real_or_percent)]
    crossing: Option<f64>,
    #[command(flatten)]
    score: ScoreFlag,
    /// The page to write
    #[arg(long, value_name = "PAGE.html")]
    out: PathBuf,
    /// Replaces that file even if it is not a page of cellsweep's; it is kept as PAGE.html.kept
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    parameters: ParameterFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

pub(super) fn main(arguments: ReportArgs, options: RunOptions) -> Result<Status> {
    let line = Arc::new(ProgressLine::spinner());
    let options = arguments.speed.applied_to(options)?.on_progress(show_checked(&line));
    let input = input(arguments.source, arguments.run_id, &arguments.parameters)?;
    let mut report = Report::new(input).score(arguments.score.read()?);
    if let Some(formula) = &arguments.of {
        report = report.effects_of(formula);
    }
    if let Some(mark) = arguments.crossing {
        report = report.crossing(mark);
    }
    let written = report.overwrite(arguments.overwrite).write(&arguments.out, &options);
    line.clear();
    written?;
    console::note(format_args!("Wrote {}.", shown_path(&arguments.out)));
    Ok(Status::Done)
}
