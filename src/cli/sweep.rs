//! `cellsweep sweep`.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use cellsweep::frontend::{counted, grouped, parse_seconds, shown_path, some_of};
use cellsweep::{Error, ErrorKind, Progress, Result, RunOptions, Shard, Sweep, SweepOutcome, SweepStart};
use clap::Args;
use serde_json::json;

use super::console;
use super::exit_status::Status;
use super::flags::{ParameterFlags, SpeedFlags};
use super::progress::ProgressLine;

#[derive(Args)]
#[command(
    after_help = "Any parameter but the seed takes a list (4,5,6) or a range with both ends included (2..8, 4..32:4)."
)]
pub(super) struct SweepArgs {
    /// A plan in TOML, whose keys are the names of the flags; or a folder's plan.json. Flags beat it
    #[arg(value_name = "PLAN.toml")]
    plan: Option<PathBuf>,
    /// Sweeps these scenario files, or folders of them, instead of generated boards
    #[arg(long, value_name = "FILE", num_args = 1..)]
    levels: Vec<PathBuf>,
    /// Seeds for each combination; for levels in their given layout, 1
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    count: Option<String>,
    /// Runs only N distinct combinations, spread evenly over all; --extend can add more later
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    sample: Option<String>,
    /// The folder to write, or to resume
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// Prints the combinations and runs, with the time and size that a short trial suggests, and writes nothing
    #[arg(long)]
    dry_run: bool,
    /// Writes only the runs that are stable, healthy or won, that have any of the five flags, or that meet a condition such as
    /// "strained_cells <= 20". The census still counts all
    #[arg(long, value_name = "FLAGS|FORMULA", allow_hyphen_values = true)]
    keep: Vec<String>,
    /// Further tables: measures, boards, cells, ticks
    #[arg(long, value_name = "TABLES")]
    tables: Vec<String>,
    /// Leaves resilience and extended_score out of the measures, which saves five runs of each board
    #[arg(long)]
    no_resilience: bool,
    /// Drops the combinations that make no board, instead of refusing the plan
    #[arg(long)]
    skip_invalid: bool,
    /// Does only the I-th of N shares of the runs, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Grows the folder to this wider plan: more seeds, values or tables, or a larger sample. Its rows stay, and keep their run_id
    #[arg(long, conflicts_with = "overwrite", requires = "out")]
    extend: bool,
    /// Starts afresh, removing what cellsweep wrote in the folder
    #[arg(long, conflicts_with = "shard")]
    overwrite: bool,
    /// Saves this often [default: 15]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    checkpoint: Option<Duration>,
    /// Prints the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    parameters: ParameterFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

impl SweepArgs {
    fn sweep(&self) -> Result<Sweep> {
        let choices = self.parameters.choices()?;
        let mut sweep = self.plan.as_ref().map_or_else(|| Ok(Sweep::default()), Sweep::read)?.choices(choices);
        let joined = |lists: &[String]| (!lists.is_empty()).then(|| lists.join(","));
        for (key, text) in [
            ("count", self.count.clone()),
            ("sample", self.sample.clone()),
            ("keep", joined(&self.keep)),
            ("tables", joined(&self.tables)),
        ] {
            if let Some(text) = text {
                sweep = sweep.set(key, &text)?;
            }
        }
        if !self.levels.is_empty() {
            sweep = sweep.levels(&self.levels);
        }
        if self.no_resilience {
            sweep = sweep.resilience(false);
        }
        if self.skip_invalid {
            sweep = sweep.skip_invalid(true);
        }
        if let Some(shard) = self.shard {
            sweep = sweep.shard(shard);
        }
        if let Some(checkpoint) = self.checkpoint {
            sweep = sweep.checkpoint(checkpoint);
        }
        Ok(sweep.extend(self.extend).overwrite(self.overwrite))
    }

    fn how_to_resume(&self) -> String {
        let without = if self.overwrite { ", without --overwrite" } else { "" };
        format!("To resume, run the same command again{without}.")
    }
}

pub(super) fn main(arguments: SweepArgs, options: RunOptions) -> Result<Status> {
    let started = Instant::now();
    let sweep = arguments.sweep()?;
    // It is there once the sweep has started on its runs.
    let line = Arc::new(OnceLock::<ProgressLine>::new());
    let options = arguments.speed.applied_to(options)?.on_progress({
        let line = line.clone();
        let is_shard = arguments.shard.is_some();
        move |progress| show(progress, &line, is_shard)
    });
    let folder = match &arguments.out {
        Some(folder) if !arguments.dry_run => folder,
        _ => return dry_run(&sweep, &arguments, &options),
    };
    let saved = sweep.save(folder, &options);
    if let Some(line) = line.get() {
        line.clear();
    }
    if matches!(saved, Err(Error::Stopped)) && line.get().is_some() {
        console::note(format_args!("Interrupted. {}", arguments.how_to_resume()));
        return Ok(Status::Interrupted);
    }
    let outcome = saved.map_err(|error| match (error.kind(), line.get()) {
        (ErrorKind::Failed, Some(_)) => Error::Failed(format!("{error} {}", arguments.how_to_resume())),
        _ => error,
    })?;

    let out = shown_path(folder);
    if outcome.was_stopped {
        let saved = some_of(outcome.saved, outcome.runs, "run");
        console::note(format_args!("Interrupted. {saved} saved in {out}. {}", arguments.how_to_resume()));
        return Ok(Status::Interrupted);
    }
    if let Some(line) = line.get() {
        console::note(work_done(&outcome, started.elapsed(), line));
    } else {
        let what = if arguments.shard.is_some() { "This shard of " } else { "" };
        console::note(format_args!("{what}{out} is already finished; there is nothing to do."));
    }

    let summary = outcome.summary()?;
    if arguments.json {
        let mut json = json!(summary);
        json["already_finished"] = outcome.was_finished.into();
        console::print(console::json_line(json))?;
    } else {
        console::print(summary)?;
    }
    Ok(Status::Done)
}

fn dry_run(sweep: &Sweep, arguments: &SweepArgs, options: &RunOptions) -> Result<Status> {
    let estimate = match &arguments.out {
        Some(folder) => sweep.estimate_in(folder, options),
        None => sweep.estimate(options),
    }?;
    console::print(if arguments.json { console::json_line(&estimate) } else { estimate.to_string() })?;
    Ok(Status::Done)
}

fn show(progress: &Progress, line: &OnceLock<ProgressLine>, is_shard: bool) {
    match progress {
        Progress::SkippedCombinations { count, first_reason, .. } => {
            let verb = if *count == 1 { "makes" } else { "make" };
            let combinations = counted(*count, "combination");
            console::note(format_args!("Skipping {combinations} that {verb} no board. The first: {first_reason}."));
        }
        Progress::SweepStarts(start) => {
            announce(start, is_shard);
            line.get_or_init(ProgressLine::bar);
        }
        Progress::Remeasuring { runs, .. } => {
            console::note(format_args!("Making the older measures of {} again.", counted(*runs, "run")));
            line.get_or_init(ProgressLine::bar);
        }
        Progress::PartsMerged { before, after, .. } => {
            console::note(format_args!("Merged {} into {}.", counted(*before, "part"), grouped(*after)));
        }
        Progress::Runs { done, done_before, total, .. } => {
            if let Some(line) = line.get() {
                line.show_runs(*done, *done_before, *total);
            }
        }
        _ => {}
    }
}

fn announce(start: &SweepStart, is_shard: bool) {
    let share = if is_shard { format!("; this shard has {}", counted(start.runs, "run")) } else { String::new() };
    console::note(format_args!(
        "Sweeping {} × {} on {} (engine {}, simd {}){share}.",
        counted(start.combinations, "combination"),
        counted(start.seeds, "seed"),
        counted(start.threads, "thread"),
        start.engine.name(),
        start.simd.name()
    ));
    if start.runs_made > 0 {
        let what = if start.is_extended { "Extending" } else { "Resuming" };
        console::note(format_args!("{what}: {} already done.", some_of(start.runs_made, start.runs, "run")));
    }
    if start.runs_to_fill > 0 {
        let tables = start.added_tables.join(", ");
        console::note(format_args!("Filling {tables} for {}.", counted(start.runs_to_fill, "earlier run")));
    }
}

fn work_done(outcome: &SweepOutcome, elapsed: Duration, line: &ProgressLine) -> String {
    if outcome.was_finished {
        return format!(
            "Made the measures of {} again in {:.1} s.",
            counted(outcome.remeasured, "run"),
            elapsed.as_secs_f64()
        );
    }
    let filled = format!(" and filled the added tables for {}", counted(outcome.filled, "earlier run"));
    format!(
        "Made {}{} in {:.1} s, {}.",
        counted(outcome.made, "run"),
        if outcome.filled > 0 { &filled } else { "" },
        elapsed.as_secs_f64(),
        line.shown_rate(outcome.made + outcome.filled + outcome.remeasured)
    )
}
