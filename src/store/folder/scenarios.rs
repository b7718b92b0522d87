//! The scenario files that a folder keeps for its rows, and whether they are still the ones that were run.

use super::part::Checksum;
use super::{Fault, FileName, Folder, Part, Purpose};
use crate::sim::engine::{RunOutputs, Runner};
use crate::sim::model::Scenario;
use crate::sim::parameters::Parameters;
use crate::store::tables::{Difference, Record, RunRow, Table};
use crate::support::{Engine, Error, Result, limits, text_file};

pub(super) const CHANGED: &str = "has been changed since it was run";

/// A scenario, or what is wrong with its file.
pub(super) type Checked<T> = std::result::Result<T, Fault>;

fn is_of_a_file(record: &Record) -> bool {
    RunRow::inputs_of(record).0.name().is_some()
}

/// In all of these, `parts` are the whole parts of the original tables.
impl Folder {
    /// The scenario of a file's row, as its copy has it.
    pub(crate) fn stored_scenario(&self, parts: &[Part], record: &Record) -> Result<Scenario> {
        self.checked_scenario(parts, record)?
            .map_err(|fault| Error::Invalid(format!("{fault}, so its row cannot be replayed")))
    }

    /// Refuses a row whose scenario file is missing or changed. A generated row has none.
    pub(crate) fn check_replayable(&self, parts: &[Part], record: &Record) -> Result<()> {
        match RunRow::inputs_of(record).0.name() {
            None => Ok(()),
            Some(name) if self.purpose() == Purpose::Sweep => self.level_copy(name)?.read(&self.path).map(drop),
            Some(_) => self.stored_scenario(parts, record).map(drop),
        }
    }

    /// The scenario files that are missing or changed.
    pub(crate) fn scenario_faults(&self, parts: &[Part]) -> Result<Vec<Fault>> {
        let mut faults = self.level_faults();
        for part in parts.iter().filter(|_| self.manifest.purpose != Purpose::Sweep) {
            for (name, checksum) in part.scenario_files() {
                self.options.stop.check()?;
                faults.extend(self.read_scenario(name, Some(checksum)).err());
            }
            if part.scenario_files().next().is_none() {
                let mut rows = self.rows(part, Table::Runs, None)?;
                while rows.advance()? {
                    let record = rows.record();
                    if is_of_a_file(&record) {
                        faults.extend(self.checked_scenario(parts, &record)?.err());
                    }
                }
            }
        }
        Ok(faults)
    }

    fn checked_scenario(&self, parts: &[Part], record: &Record) -> Result<Checked<Scenario>> {
        let (origin, parameters) = RunRow::inputs_of(record);
        let run_id = RunRow::id_of(record);
        let name = self.manifest.scenario_name(run_id);
        let checksum = parts.iter().find_map(|part| part.checksum_of(name));
        let read = self
            .read_scenario(name, checksum)
            .and_then(|bytes| Scenario::from_json(bytes).map_err(|_| self.scenario_fault(name, CHANGED)));
        let Ok(file) = read else { return Ok(read) };
        if checksum.is_none() {
            let rules = file.rules.with_saved_of(parameters.rules);
            let scenario = Scenario { rules, ticks: parameters.ticks, ..file.clone() };
            // The first release kept no checksums, so its files are held to their rows by running them again.
            let mut runner = Runner::new(Engine::Auto.into(), self.options.stop.clone());
            let summary =
                runner.run(&scenario, parameters.ticks, RunOutputs::TALLY).ok_or(Error::Stopped)?.tally.into();
            let parameters = Parameters::of_file(&scenario);
            let row = RunRow { run_id: run_id as i64, combination: 0, origin, parameters, summary };
            if !Difference::between(Table::Runs, 0, record, &row.to_record()).is_empty() {
                return Ok(Err(self.scenario_fault(name, CHANGED)));
            }
        }
        Ok(Ok(file))
    }

    fn read_scenario(&self, name: FileName, checksum: Option<Checksum>) -> Checked<Vec<u8>> {
        let path = name.path_in(&self.path);
        if !path.is_file() {
            return Err(self.scenario_fault(name, "is missing"));
        }
        let bytes =
            text_file::read_file(&path, limits::FILE_BYTES).map_err(|_| self.scenario_fault(name, "cannot be read"))?;
        let is_changed = checksum.is_some_and(|checksum| checksum != Checksum::of_bytes(&bytes));
        if is_changed { Err(self.scenario_fault(name, CHANGED)) } else { Ok(bytes) }
    }

    fn scenario_fault(&self, name: FileName, problem: &'static str) -> Fault {
        Fault { name, file: name.path_in(&self.path), problem }
    }
}
