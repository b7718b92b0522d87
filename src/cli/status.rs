//! `cellsweep status`.

use std::path::PathBuf;

use clap::Args;
use indicatif::DecimalBytes;
use serde_json::{Value as Json, json};

use super::{Status, console};
use crate::error::Result;
use crate::folder::{Folder, Part, Purpose, Runs, shown_runs};
use crate::stop::Stop;
use crate::tables::Table;
use crate::text::{aligned, counted, grouped, listed, percent, printable, shown_path};

#[derive(Args)]
pub(super) struct Arguments {
    /// A folder that cellsweep wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Prints JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn main(arguments: Arguments, stop: &Stop) -> Result<Status> {
    let folder = Folder::open(&arguments.folder, &crate::cli::options(stop))?;
    let mut contents = folder.contents(&folder.manifest.all_runs())?;
    contents.faults.extend(folder.scenario_faults(&contents.parts)?);
    let manifest = &folder.manifest;
    let gaps = contents.missing_runs(&folder.manifest.all_runs());
    let missing = contents.missing(&folder.manifest.all_runs());
    let done = manifest.runs - missing;
    let rows = contents.parts.iter().map(|part| part.rows).sum::<u64>();
    let (tables, bytes): (Vec<_>, u64) =
        (manifest.tables().map(Table::name).collect(), contents.parts.iter().map(Part::bytes).sum());
    let finished = missing == 0 && contents.faults.is_empty();

    if arguments.json {
        let ranges = |ranges: &[Runs]| {
            ranges.iter().map(|runs| json!({ "first": runs.start, "last": runs.end - 1 })).collect::<Json>()
        };
        let damaged: Json = contents
            .faults
            .iter()
            .map(|fault| json!({ "file": fault.file.to_string_lossy(), "problem": fault.problem }))
            .collect();
        let json = json!({
            "command": manifest.purpose, "format_version": manifest.format_version, "finished": finished,
            "runs": manifest.runs, "done": done, "missing": missing, "kept": rows, "parts": contents.parts.len(), "bytes": bytes,
            "tables": tables, "missing_runs": ranges(&gaps), "running": ranges(&contents.claims), "damaged": damaged,
            "stray": contents.strays.iter().map(|(path, _)| path.to_string_lossy()).collect::<Json>(),
        });
        return console::print(console::json_line(json)).map(|()| Status::Done);
    }

    let mut lines = vec![
        ("Done", format!("{} of {} ({})", grouped(done), counted(manifest.runs, "run"), percent(done, manifest.runs))),
        (
            "Stored",
            format!(
                "{} in {}, {}; tables {}",
                counted(rows, "row"),
                counted(contents.parts.len(), "part"),
                DecimalBytes(bytes),
                tables.join(", ")
            ),
        ),
        (
            "Format",
            format!(
                "version {}, written by cellsweep {}",
                manifest.format_version,
                printable(&manifest.cellsweep_version)
            ),
        ),
    ];
    lines.extend((missing > 0).then(|| {
        ("Missing", format!("{}: run_id {}", counted(missing, "run"), listed(gaps.iter().map(shown_runs), 20)))
    }));
    lines
        .extend(contents.claims.iter().map(|claim| ("Running", format!("a process has run_id {}", shown_runs(claim)))));
    lines.extend(contents.faults.iter().map(|fault| ("Unusable", fault.to_string())));
    lines.extend(
        contents.strays.iter().map(|(path, _)| ("Stray", format!("{} is no part of these results", shown_path(path)))),
    );
    if !finished && manifest.purpose == Purpose::Sweep && contents.claims.is_empty() {
        lines.push(("Resume", super::remedies::resuming_command(&folder.plan_file())));
    }
    let state = match missing {
        0 if finished => "Finished",
        0 => "Damaged",
        _ => "Unfinished",
    };
    console::print(format_args!(
        "{state}\n{}",
        aligned(lines.into_iter().map(|(label, text)| vec![format!("  {label}"), text]))
    ))?;
    Ok(Status::Done)
}
