//! The scenario files that a folder keeps for its rows, and whether they are still the ones that were run.
//!
//! Here `parts` are always the whole parts of the original tables.

use super::fault::{CHANGED, Checked};
use super::part::Checksum;
use super::{Fault, FileName, Folder, Part, Purpose, part_records};
use crate::sim::engine::{RunOutputs, Runner};
use crate::sim::model::Scenario;
use crate::sim::parameters::Parameters;
use crate::store::tables::{Difference, Record, RunRow, Table};
use crate::support::{Engine, Error, Result, limits, text_file};

fn is_of_a_file(record: &Record) -> bool {
    RunRow::inputs_of(record).0.name().is_some()
}

/// The scenario of a file's row, as its copy has it.
pub(crate) fn stored_scenario(folder: &Folder, parts: &[Part], record: &Record) -> Result<Scenario> {
    checked_scenario(folder, parts, record)?
        .map_err(|fault| Error::Invalid(format!("{fault}, so its row cannot be replayed")))
}

/// Refuses a row whose scenario file is missing or changed. A generated row has none.
pub(crate) fn check_replayable(folder: &Folder, parts: &[Part], record: &Record) -> Result<()> {
    match RunRow::inputs_of(record).0.name() {
        None => Ok(()),
        Some(name) if folder.purpose() == Purpose::Sweep => folder.level_copy(name)?.read(&folder.path).map(drop),
        Some(_) => stored_scenario(folder, parts, record).map(drop),
    }
}

/// The scenario files that are missing or changed.
pub(crate) fn scenario_faults(folder: &Folder, parts: &[Part]) -> Result<Vec<Fault>> {
    let mut faults = folder.level_faults();
    if folder.purpose() == Purpose::Sweep {
        return Ok(faults);
    }
    for part in parts {
        for (name, checksum) in part.scenario_files() {
            folder.options.stop.check()?;
            faults.extend(read_scenario(folder, name, Some(checksum)).err());
        }
        if part.scenario_files().next().is_none() {
            for record in part_records(folder, part, Table::Runs, None)? {
                let record = record?;
                if is_of_a_file(&record) {
                    faults.extend(checked_scenario(folder, parts, &record)?.err());
                }
            }
        }
    }
    Ok(faults)
}

fn checked_scenario(folder: &Folder, parts: &[Part], record: &Record) -> Result<Checked<Scenario>> {
    let (origin, parameters) = RunRow::inputs_of(record);
    let run_id = RunRow::id_of(record);
    let name = folder.manifest.scenario_name(run_id);
    let checksum = parts.iter().find_map(|part| part.checksum_of(name));
    let read = read_scenario(folder, name, checksum)
        .and_then(|bytes| Scenario::from_json(bytes).map_err(|_| scenario_fault(folder, name, CHANGED)));
    let Ok(file) = read else { return Ok(read) };
    if checksum.is_none() {
        let rules = file.rules.with_saved_of(parameters.rules);
        let scenario = Scenario { rules, ticks: parameters.ticks, ..file.clone() };
        // Format 1 has no checksums for them, so its files are held to their rows by running them again.
        let mut runner = Runner::new(Engine::Auto.into(), folder.options.stop.clone());
        let summary = runner.run(&scenario, parameters.ticks, RunOutputs::TALLY).ok_or(Error::Stopped)?.tally.into();
        let parameters = Parameters::of_file(&scenario);
        let row = RunRow { run_id: run_id as i64, combination: 0, origin, parameters, summary };
        if !Difference::between(Table::Runs, 0, record, &row.to_record()).is_empty() {
            return Ok(Err(scenario_fault(folder, name, CHANGED)));
        }
    }
    Ok(Ok(file))
}

fn read_scenario(folder: &Folder, name: FileName, checksum: Option<Checksum>) -> Checked<Vec<u8>> {
    let path = name.path_in(&folder.path);
    if !path.is_file() {
        return Err(scenario_fault(folder, name, "is missing"));
    }
    let bytes =
        text_file::read_file(&path, limits::FILE_BYTES).map_err(|_| scenario_fault(folder, name, "cannot be read"))?;
    let is_changed = checksum.is_some_and(|checksum| checksum != Checksum::of_bytes(&bytes));
    if is_changed { Err(scenario_fault(folder, name, CHANGED)) } else { Ok(bytes) }
}

fn scenario_fault(folder: &Folder, name: FileName, problem: &'static str) -> Fault {
    Fault { name, file: name.path_in(&folder.path), problem }
}
