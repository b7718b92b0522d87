//! `cellsweep effects`.

use std::path::PathBuf;
use std::sync::Arc;

use cellsweep::frontend::parse_real_or_percent;
use cellsweep::{Effects, Folder, Progress, Result, RunOptions};
use clap::Args;

use super::console;
use super::exit_status::Status;
use super::flags::{ScoreFlag, whole};
use super::progress::ProgressLine;

#[derive(Args)]
#[command(after_help = "Intervals are for 95%, and treat a seed as the unit, as all combinations share their seeds.\n\
                        Try --of total_score, --of strain_penalty, --of best_flow, --of \"strained_cells < 20\" or --of \"swaps/reactions\".")]
pub(super) struct EffectsArgs {
    /// The folder of a sweep
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A column of runs, measures or boards, or a formula over those; the highest come first, unless a column is better low; :min or :max decides
    /// [default: stable, or for levels won; with --score, final]
    #[arg(long, value_name = "COLUMN|FORMULA", allow_hyphen_values = true)]
    of: Option<String>,
    /// Takes only the runs for which this holds, as in top: stable, max_swap=2,4, "swaps/reactions > 2"; may be repeated
    #[arg(long = "where", visible_alias = "filter", value_name = "CONDITION", allow_hyphen_values = true)]
    conditions: Vec<String>,
    /// Finds the values of each numeric parameter between which the share or mean passes this mark, such as 50%
    #[arg(long, value_name = "MARK", allow_hyphen_values = true, value_parser = parse_real_or_percent)]
    crossing: Option<f64>,
    #[command(flatten)]
    score: ScoreFlag,
    /// Best combinations to list
    #[arg(long, value_name = "N", default_value = "5", value_parser = whole(0..=u32::MAX))]
    count: u32,
    /// Prints it all as one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn main(arguments: EffectsArgs, options: RunOptions) -> Result<Status> {
    let line = Arc::new(ProgressLine::bar());
    let options = options.on_progress({
        let line = line.clone();
        move |progress| {
            if let Progress::Reading { done, total, .. } = progress {
                line.show_count("row", *done, 0, *total);
            }
        }
    });
    let mut effects = Effects::new().score(arguments.score.read()?).best(arguments.count as usize);
    if let Some(formula) = arguments.of {
        effects = effects.of(formula);
    }
    if let Some(mark) = arguments.crossing {
        effects = effects.crossing(mark);
    }
    for condition in arguments.conditions {
        effects = effects.filter(condition);
    }
    let outcome = Folder::open(&arguments.folder, &options).and_then(|folder| effects.run(&folder));
    line.clear();
    let outcome = outcome?;
    console::print(if arguments.json { console::json_line(&outcome) } else { outcome.to_string() })?;
    Ok(Status::Done)
}
