//! `cellsweep sweep`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::engine::{Engine, Wanted, check_lanes};
use clap::Args;
use indicatif::DecimalBytes;

use super::flags::{ParameterFlags, SpeedFlags};
use super::progress::Progress;
use super::{Status, console};
use crate::error::{Error, Result};
use crate::folder::{Folder, Runs};
use crate::number::seconds;
use crate::output::Guard;
use crate::report::SweepSummary;
use crate::stop::Stop;
use crate::sweep::{CHECKPOINT, Plan, Request, RunOptions, Session, Shard};
use crate::text::{counted, grouped, shown_path};

/// A table with more rows than this gets a warning.
const VERY_MANY_ROWS: u128 = 10_000_000;

#[derive(Args)]
#[command(
    after_help = "Any parameter but the seed takes a list (4,5,6) or a range with both ends included (2..8, 4..32:4)."
)]
pub(super) struct Arguments {
    /// A plan in TOML, whose keys are the names of the flags; or a folder's plan.json. Flags beat it
    #[arg(value_name = "PLAN.toml")]
    plan: Option<PathBuf>,
    /// Seeds for each combination
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    count: Option<String>,
    /// The folder to write, or to resume
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Writes only the runs with these flags: stable, healthy, or any of the five. The census still counts all
    #[arg(long, value_name = "FLAGS")]
    keep: Vec<String>,
    /// Further tables: measures, cells, ticks
    #[arg(long, value_name = "TABLES")]
    tables: Vec<String>,
    /// Drops the combinations that make no board, instead of refusing the plan
    #[arg(long)]
    skip_invalid: bool,
    /// Does only the I-th of N shares of the runs, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Starts afresh, removing what cellsweep wrote in the folder
    #[arg(long, conflicts_with = "shard")]
    overwrite: bool,
    /// Saves this often [default: 15]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    checkpoint: Option<Duration>,
    /// Prints the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    parameters: ParameterFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

impl Arguments {
    fn plan(&self) -> Result<Plan> {
        let mut request = self.plan.as_deref().map(Request::read).transpose()?.unwrap_or_default();
        request.choices = self.parameters.choices()?.over(request.choices);
        let joined = |lists: &[String]| (!lists.is_empty()).then(|| lists.join(","));
        for (key, text) in
            [("count", self.count.clone()), ("keep", joined(&self.keep)), ("tables", joined(&self.tables))]
        {
            text.map_or(Ok(()), |text| request.set(key, &text))?;
        }
        request.skip_invalid = self.skip_invalid.then_some(true).or(request.skip_invalid);
        request.choices.warnings().iter().for_each(console::warn);
        Plan::new(request).inspect(|plan| plan.warnings().for_each(console::warn))
    }

    fn how_to_resume(&self) -> String {
        let without = if self.overwrite { ", without --overwrite" } else { "" };
        format!("To resume, run the same command again{without}.")
    }
}

pub(super) fn main(arguments: Arguments, stop: &Stop) -> Result<Status> {
    let started = Instant::now();
    let plan = arguments.plan()?;
    let options = arguments.speed.options(stop)?;
    let runs = arguments.shard.map_or(plan.runs(), |shard| plan.runs_of(shard));
    if let Some((count, first)) = &plan.skipped {
        console::note(format_args!(
            "Skipping {} that {} no board. The first: {first}.",
            counted(*count, "combination"),
            if *count == 1 { "makes" } else { "make" }
        ));
    }

    let access = super::access(Guard::new(&arguments.plan, arguments.overwrite), stop);
    let session = Session::open(&plan, &arguments.out, runs.clone(), &access, &options)?;
    let had_work = session.is_some();
    if let Some(mut session) = session {
        announce(&plan, &runs, &session, &options);
        let total = runs.end - runs.start;
        let earlier = runs.end - runs.start - session.missing();
        let progress = Progress::new(Some(total));
        let outcome =
            session.run(arguments.checkpoint.unwrap_or(CHECKPOINT), |done| progress.show_runs(earlier, done, total));
        let saved = total - session.missing();
        let rate = progress.shown_rate(saved - earlier);
        drop(progress);
        let state = format!(
            "{} of {} are saved in {}. {}",
            grouped(saved),
            counted(total, "run"),
            shown_path(&arguments.out),
            arguments.how_to_resume()
        );
        if let Some(error) = outcome.err().filter(|error| !matches!(error, Error::Stopped)) {
            return Err(Error::Failed(format!("{error}\n{state}")));
        }
        if saved < total {
            console::note(format_args!("Interrupted. {state}"));
            return Ok(Status::Interrupted);
        }
        let seconds = started.elapsed().as_secs_f64();
        console::note(format_args!("Made {} in {seconds:.1} s, {rate}.", counted(saved - earlier, "run")));
    } else {
        let what = if arguments.shard.is_some() { "This shard of " } else { "" };
        console::note(format_args!(
            "{what}{} is already finished; there is nothing to do.",
            shown_path(&arguments.out)
        ));
    }
    summarise(&plan, &runs, &arguments, had_work, stop).map(|()| Status::Done)
}

fn announce(plan: &Plan, runs: &Runs, session: &Session<'_>, options: &RunOptions) {
    for fault in &session.store.contents.faults {
        console::warn(format_args!("{fault}, so its part is taken out, to be made again"));
    }
    let total = runs.end - runs.start;
    let method = options.method;
    let share =
        if *runs == plan.runs() { String::new() } else { format!("; this shard has {}", counted(total, "run")) };
    let combinations = counted(plan.combinations(), "combination");
    let seeds = counted(plan.count, "seed");
    let threads = counted(options.threads, "thread");
    console::note(format_args!(
        "Sweeping {combinations} × {seeds} on {threads} (engine {}, simd {}){share}.",
        method.engine.name(),
        method.backend.name()
    ));
    if session.missing() < total {
        console::note(format_args!(
            "Resuming: {} of {} are already done.",
            grouped(total - session.missing()),
            counted(total, "run")
        ));
    }

    let mut cells = 0;
    let mut ticks = 0;
    let mut unfit = None;
    for (combination, stretch) in plan.stretches(runs.clone()) {
        let parameters = plan.parameters(combination);
        let count = u128::from(stretch.end - stretch.start);
        cells += count * u128::from(parameters.recipe.cells);
        ticks += count * u128::from(parameters.ticks);
        unfit = unfit.or_else(|| check_lanes(&parameters.job(Wanted::TALLY)).err());
    }
    if let Some(reason) = unfit.filter(|_| method.engine == Engine::Lanes) {
        console::warn(format_args!("lanes cannot hold a board where {reason}; scalar runs those"));
    }
    // The bytes a row are as measured on `dense`.
    for (table, wanted, rows, bytes) in
        [("cells", plan.detail.cells, cells, 16), ("ticks", plan.detail.ticks, ticks, 8)]
    {
        if wanted && rows > VERY_MANY_ROWS {
            let (up_to, advice) = if plan.keep.keeps_all() {
                ("", "; --keep stable would limit it to the stable runs")
            } else {
                ("up to ", "")
            };
            let size = DecimalBytes((rows * bytes).try_into().unwrap_or(u64::MAX));
            console::warn(format_args!(
                "the {table} table will be very large: {up_to}{}, roughly {size}{advice}",
                counted(rows, "row")
            ));
        }
    }
}

fn summarise(plan: &Plan, runs: &Runs, arguments: &Arguments, had_work: bool, stop: &Stop) -> Result<()> {
    let folder = Folder::open(&arguments.out, stop)?;
    let summary = SweepSummary::new(plan, &folder, runs)?;
    summary.stray_warning.iter().for_each(console::warn);
    if !arguments.json {
        return console::print(summary.to_text());
    }
    let mut json = summary.to_json();
    json["already_finished"] = (!had_work).into();
    console::print(console::json_line(json))
}
