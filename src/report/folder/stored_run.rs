//! A row of a folder, as its page names it and leads to its replay.

use std::path::Path;

use crate::explain::difference_in_play;
use crate::report::parts::Badge;
use crate::report::scenario::can_be_shown;
use crate::sim::engine::Runner;
use crate::sim::parameters::Parameters;
use crate::sim::sources::Level;
use crate::store::folder::Folder;
use crate::store::tables::{Origin, Record, RunRow};
use crate::support::text::shown_json;
use crate::support::{ErrorKind, Result, ShellCommand, whole_path};
use crate::sweep::Results;
use crate::sweep::input::{Replay, RunSpec};

pub(super) struct StoredRun<'a> {
    results: &'a Results<'a>,
    record: &'a Record,
    origin: Origin,
    parameters: Parameters,
    /// For the row of a file: what it ran, or why that cannot be had. A generated board is not made until it is needed.
    file: Option<std::result::Result<RunSpec, String>>,
}

/// The work that a row's run takes.
pub(super) fn cell_ticks(record: &Record) -> i64 {
    ["cells", "ticks"].map(|key| record[key].as_i64().unwrap_or(0)).iter().product()
}

impl<'a> StoredRun<'a> {
    pub(super) fn read(results: &'a Results<'a>, record: &'a Record) -> Result<Self> {
        let (origin, parameters) = RunRow::inputs_of(record);
        let file = match origin.name().map(|_| results.spec_of(record)) {
            Some(Err(error)) if error.kind() == ErrorKind::Invalid => Some(Err(error.to_string())),
            read => read.transpose()?.map(Ok),
        };
        Ok(Self { results, record, origin, parameters, file })
    }

    pub(super) fn title(&self) -> String {
        self.origin.title()
    }

    /// A column of whole numbers; 0 for null.
    pub(super) fn number(&self, column: &str) -> i64 {
        self.record[column].as_i64().unwrap_or(0)
    }

    /// "max_swap 2 · run_id 7", for these columns.
    pub(super) fn facts<'c>(&self, columns: impl IntoIterator<Item = &'c str>) -> String {
        let facts = columns.into_iter().map(|column| format!("{column} {}", shown_json(&self.record[column])));
        facts.collect::<Vec<_>>().join(" · ")
    }

    pub(super) fn won_tick(&self) -> Option<u32> {
        self.record["won_tick"].as_u64().map(|tick| tick as u32)
    }

    pub(super) fn best_flow(&self) -> Option<i64> {
        self.record["best_flow"].as_i64()
    }

    /// Why its scenario cannot be had, if it cannot.
    pub(super) fn fault(&self) -> Option<&str> {
        self.file.as_ref()?.as_ref().err().map(String::as_str)
    }

    fn file_spec(&self) -> Option<&RunSpec> {
        self.file.as_ref()?.as_ref().ok()
    }

    pub(super) fn spec(&self) -> Result<RunSpec> {
        self.file_spec().cloned().map_or_else(|| self.results.spec_of(self.record), Ok)
    }

    /// In a row that is older than its Flow, and without its file, only living ticks can show that it has one.
    pub(super) fn has_win_check(&self) -> bool {
        self.best_flow().is_some()
            || self.number("alive_ticks") > 0
            || self.file_spec().is_some_and(|spec| spec.scenario.has_win_check())
    }

    /// Whether it is won here and not in play, or the other way round. That can take two more runs.
    pub(super) fn differs_in_play(&self, runner: &mut Runner) -> Result<bool> {
        let Some(spec) = self.file_spec() else { return Ok(false) };
        Ok(difference_in_play(runner, &spec.scenario, spec.ticks(), self.record["won_tick"].as_i64())?.is_some())
    }

    pub(super) fn verdict(&self, differs_in_play: bool) -> Badge {
        if self.has_win_check() {
            Badge::of_level(self.won_tick(), differs_in_play)
        } else {
            Badge::of_board(self.record["stable"] == true)
        }
    }

    /// The command that gives its row again. `None` if its scenario cannot be had.
    pub(super) fn run_command(&self) -> Option<ShellCommand> {
        match self.origin {
            Origin::Seed(seed) => Replay::Seed(seed).command(&self.parameters),
            Origin::File { .. } => self.file_spec()?.replay.clone().with_whole_path().command(&self.parameters),
        }
    }

    /// The command that makes the page which replays it. `None` if there can be no such page.
    pub(super) fn report_command(&self) -> Option<ShellCommand> {
        let run_id = RunRow::id_of(self.record);
        if self.fault().is_some() || !can_be_shown(self.number("cells") as usize, self.number("rocks") as usize) {
            return None;
        }
        match self.origin {
            // This one needs no folder, so it also works on another machine.
            Origin::Seed(seed) => {
                Some(to_its_page(Replay::Seed(seed).command_named("report", &self.parameters)?, run_id))
            }
            Origin::File { .. } => Some(replay_command(self.results.folder()?, run_id)),
        }
    }
}

/// The command that draws a run of a sweep's level, which need not have a row. `None` if there can be no such page.
pub(super) fn level_replay_command(results: &Results<'_>, level: &Level, run_id: u64) -> Option<ShellCommand> {
    let folder = results.folder()?;
    can_be_shown(level.scenario.cells.len(), level.scenario.rocks.len()).then(|| replay_command(folder, run_id))
}

fn replay_command(folder: &Folder, run_id: u64) -> ShellCommand {
    to_its_page(
        ShellCommand::new("report").path(&whole_path(&folder.path)).flags(&format!("--run-id {run_id}")),
        run_id,
    )
}

fn to_its_page(command: ShellCommand, run_id: u64) -> ShellCommand {
    command.out_of_its_own(Path::new(&format!("run-{run_id}.html")))
}
