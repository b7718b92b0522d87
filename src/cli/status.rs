//! `cellsweep status`.

use std::ops::Range;
use std::path::PathBuf;

use cellsweep::frontend::{Spelling, aligned, counted, grouped, listed, percent, printable, shown_bytes, shown_path};
use cellsweep::{Folder, FolderStatus, Purpose, Result, RunOptions, Table};
use clap::Args;

use super::console;
use super::exit_status::Status;

#[derive(Args)]
pub(super) struct StatusArgs {
    /// A folder that cellsweep wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn main(arguments: StatusArgs, options: &RunOptions) -> Result<Status> {
    let folder = Folder::open(&arguments.folder, options)?;
    let status = folder.status()?;
    let text = if arguments.json { console::json_line(&status) } else { to_text(&folder, &status) };
    console::print(text).map(|()| Status::Done)
}

fn table_names(folder: &Folder) -> Vec<&'static str> {
    folder.tables().into_iter().map(Table::name).collect()
}

fn to_text(folder: &Folder, status: &FolderStatus) -> String {
    let FolderStatus { runs, done, .. } = *status;
    let shown_runs = |runs: &Range<u64>| format!("{} to {}", runs.start, runs.end - 1);
    let stored = format!("{} in {}", counted(status.kept, "row"), counted(status.parts, "part"));
    let writer = printable(&status.cellsweep_version);
    let mut lines = vec![
        ("Done", format!("{} of {} ({})", grouped(done), counted(runs, "run"), percent(done, runs))),
        (
            "Stored",
            format!("{stored}, {}; tables {}", shown_bytes(status.bytes.into()), table_names(folder).join(", ")),
        ),
        ("Format", format!("version {}, written by cellsweep {writer}", status.format_version)),
    ];
    if let Some((_, remedy)) = folder.older_measures() {
        lines.push(("Measures", format!("version 1, which is outdated; {}", Spelling::Flags.advice(&remedy))));
    } else if let Some(version) = status.measures_version {
        lines.push(("Measures", format!("version {version}")));
    }
    if status.extensions > 0 {
        lines.push(("Extended", counted(status.extensions, "time")));
    }
    if done < runs {
        let ids = listed(status.missing_runs.iter().map(shown_runs), 20);
        lines.push(("Missing", format!("{}: run_id {ids}", counted(runs - done, "run"))));
    }
    if status.unfilled > 0 {
        lines.push((
            "Unfilled",
            format!("{} of those only in tables that are still being filled", grouped(status.unfilled)),
        ));
    }
    lines.extend(status.running.iter().map(|runs| ("Running", format!("a process has run_id {}", shown_runs(runs)))));
    lines.extend(status.damaged.iter().map(|damage| ("Unusable", damage.to_string())));
    lines.extend(
        status.strays.iter().map(|path| ("Stray", format!("{} is no part of these results", shown_path(path)))),
    );
    if !status.is_finished() && folder.purpose() == Purpose::Sweep && status.running.is_empty() {
        lines.push(("Resume", Spelling::Flags.resuming(&folder.plan_file())));
    }
    let state = match (status.is_finished(), done == runs) {
        (true, _) => "Finished",
        (false, true) => "Damaged",
        (false, false) => "Unfinished",
    };
    format!("{state}\n{}", aligned(lines.into_iter().map(|(label, text)| vec![format!("  {label}"), text])))
}
