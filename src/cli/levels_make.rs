//! `cellsweep levels make`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use cellsweep::frontend::{aligned, counted, grouped, listed, parse_chance, parse_seconds, printable, shown_json};
use cellsweep::{CompleteLevels, Difficulty, MakeLevels, MakeOutcome, MakeStatus, Result, RunOptions, SolutionChange};
use clap::Args;
use clap::builder::PossibleValuesParser;
use serde_json::json;

use super::console;
use super::exit_status::Status;
use super::flags::{SettingFlags, SpeedFlags, whole};
use super::levels_check::{LEVEL_COLUMNS, level_cells};
use super::progress::ProgressLine;

/// How many levels that are not made the last line names. Each is also named as it fails.
const NAMES_SHOWN: usize = 10;
/// A level's name, grid and cells are the same under any settings. The columns after those show before and after.
const UNCHANGED_COLUMNS: usize = 3;

#[derive(Args)]
#[command(after_help = "\
A level gets five files: level-NNN.json, level-NNN-solution.json, a map of each, and level-NNN-definition.json. It depends \
only on its number, the seed and the flags. Levels that the folder has already are kept.

Exit status: 0 if all levels are there, 2 for bad input or a file in the way, 3 if any could not be made.")]
pub(super) struct LevelsMakeArgs {
    /// The levels to make, from 1 to 999: a number, a list or a range, such as 45..200
    #[arg(value_name = "NUMBERS", required_unless_present = "from", requires = "out")]
    numbers: Vec<String>,
    /// The folder to write; with --from, beside each start by default
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Instead takes these starts, or folders of them, solves them and writes their other four files; with settings, rebalances them
    #[arg(long, value_name = "START", num_args = 1.., conflicts_with_all = ["numbers", "DesignFlags"])]
    from: Vec<PathBuf>,
    /// Draws the levels, or steers the search for solutions
    #[arg(long, value_name = "N", default_value_t = 1, allow_negative_numbers = true, value_parser = whole(i64::MIN..=i64::MAX))]
    seed: i64,
    /// Gives a level up after this many seconds [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,
    /// Makes levels again, replacing the files that cellsweep wrote before; with --from, replaces the files that do not fit
    #[arg(long)]
    overwrite: bool,
    /// Prints each level's result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    design: DesignFlags,
    #[command(flatten)]
    settings: SettingFlags,
    #[command(flatten)]
    speed: SpeedFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Design (by default as the game's levels grow with their number)")]
struct DesignFlags {
    /// Makes levels easier or harder at the same size [default: normal]
    #[arg(long, value_name = "NAME", ignore_case = true,
          value_parser = PossibleValuesParser::new(Difficulty::ALL.iter().map(|difficulty| difficulty.name())))]
    difficulty: Option<String>,
    /// Cells that produce, from 4 to 1000; the next three follow from it
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole(0..=u32::MAX))]
    producers: Option<u32>,
    /// Red mycos
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole(0..=u32::MAX))]
    mycos: Option<u32>,
    /// Rocks
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole(0..=u32::MAX))]
    rocks: Option<u32>,
    /// Kinds of resource, from 4 to 26
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole(0..=u32::MAX))]
    resources: Option<u32>,
    /// The chance, such as 0.5 or 50%, that a cell needs what its neighbour passes on, and not its product
    #[arg(long, value_name = "CHANCE", allow_negative_numbers = true, value_parser = parse_chance)]
    relay: Option<f64>,
}

impl LevelsMakeArgs {
    fn make_levels(&self) -> Result<MakeLevels> {
        let DesignFlags { difficulty, producers, mycos, rocks, resources, relay } = &self.design;
        let make = MakeLevels::parse(&self.numbers.join(","))?.seed(self.seed).overwrite(self.overwrite);
        let mut make = make.choices(self.settings.0.choices()?);
        if let Some(difficulty) = difficulty.as_deref().map(str::parse).transpose()? {
            make = make.difficulty(difficulty);
        }
        if let Some(producers) = *producers {
            make = make.producers(producers);
        }
        if let Some(mycos) = *mycos {
            make = make.mycos(mycos);
        }
        if let Some(rocks) = *rocks {
            make = make.rocks(rocks);
        }
        if let Some(resources) = *resources {
            make = make.resources(resources);
        }
        if let Some(relay) = *relay {
            make = make.relay(relay);
        }
        if let Some(time_limit) = self.time_limit {
            make = make.time_limit(time_limit);
        }
        Ok(make)
    }

    fn complete_levels(&self) -> Result<CompleteLevels> {
        let complete = CompleteLevels::new(&self.from).seed(self.seed).overwrite(self.overwrite);
        let mut complete = complete.choices(self.settings.0.choices()?);
        if let Some(out) = &self.out {
            complete = complete.out(out);
        }
        if let Some(time_limit) = self.time_limit {
            complete = complete.time_limit(time_limit);
        }
        Ok(complete)
    }
}

/// The levels so far.
#[derive(Default)]
struct MadeSoFar {
    rows: Vec<Vec<String>>,
    made: u64,
    kept: u64,
    not_made: Vec<String>,
    refused: u64,
    solution_changes: Vec<SolutionChange>,
}

pub(super) fn main(arguments: &LevelsMakeArgs, options: RunOptions) -> Result<Status> {
    let line = Arc::new(ProgressLine::bar());
    let options = arguments.speed.applied_to(options)?.on_progress(line.counting("level"));
    let mut tally = MadeSoFar::default();
    let each = |outcome| line.suspend(|| tally.add(outcome, arguments.json));
    let ended = match &arguments.out {
        Some(out) if arguments.from.is_empty() => arguments.make_levels()?.save(out, &options, each),
        _ => arguments.complete_levels()?.save(&options, each),
    };
    line.clear();

    // After a stop or a failure too, as those levels are saved.
    if !tally.rows.is_empty() {
        let last = if arguments.from.is_empty() { "" } else { "solution" };
        let header = LEVEL_COLUMNS.into_iter().chain(["moves", "seconds", "result", last]).map(str::to_owned).collect();
        if !arguments.json {
            console::print(aligned([header].into_iter().chain(tally.rows.iter().cloned())))?;
        }
        console::note(tally.summary());
    }
    ended?;
    Ok(match tally {
        MadeSoFar { refused: 1.., .. } => Status::BadInput,
        _ if !tally.not_made.is_empty() => Status::GoalNotReached,
        _ => Status::Done,
    })
}

impl MadeSoFar {
    fn add(&mut self, outcome: Result<MakeOutcome>, as_json: bool) -> Result<()> {
        let Ok(outcome) = outcome.inspect_err(console::error) else {
            self.refused += 1;
            return Ok(());
        };
        match outcome.status {
            MakeStatus::Made => self.made += 1,
            MakeStatus::Kept => self.kept += 1,
            _ => {
                let name = printable(&outcome.name);
                console::note(format_args!("{name} is not made.\n  {}", outcome.problems.join("\n  ")));
                self.not_made.push(name.into_owned());
            }
        }
        self.solution_changes.extend(outcome.solution_change);
        self.rows.push(table_row(&outcome));
        if as_json { console::print(console::json_line(&outcome)) } else { Ok(()) }
    }

    fn summary(&self) -> String {
        let mut text = format!("Made {}", counted(self.made, "level"));
        if self.kept > 0 {
            text += &format!(", and kept {} from before", grouped(self.kept));
        }
        if !self.solution_changes.is_empty() {
            let counts = [SolutionChange::Kept, SolutionChange::Mended, SolutionChange::New].map(|change| {
                let count = self.solution_changes.iter().filter(|&&other| other == change).count();
                format!("{} {}", grouped(count as u64), change.code())
            });
            text += &format!(". Solutions: {}", counts.join(", "));
        }
        if !self.not_made.is_empty() {
            text += &format!(". Not made: {}", listed(self.not_made.iter().cloned(), NAMES_SHOWN));
        }
        if self.refused > 0 {
            text += &format!(". Refused: {}", counted(self.refused, "level"));
        }
        text + "."
    }
}

fn table_row(outcome: &MakeOutcome) -> Vec<String> {
    let mut row = level_cells(&json!(outcome));
    row.push(shown_json(&outcome.moves.into()));
    if let Some(check) = &outcome.before {
        let before = level_cells(&json!(check)).into_iter().chain([shown_json(&check.moves.into())]);
        for (after, before) in row.iter_mut().zip(before).skip(UNCHANGED_COLUMNS) {
            *after = format!("{before} → {after}");
        }
    }
    row.push(format!("{:.2}", outcome.elapsed.as_secs_f64()));
    row.push(outcome.status.code().replace("not_", "NOT "));
    row.push(outcome.solution_change.map_or("", SolutionChange::code).to_owned());
    row
}
