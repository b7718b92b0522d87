//! The command that gives a run's result again.

use std::path::{Path, PathBuf};

use crate::command::Command;
use crate::folder::Folder;
use crate::model::Rules;
use crate::output::is_lasting_file;
use crate::parameters::{Parameter, Parameters};
use crate::tables::{Origin, Record, RunRow};

/// Where a run's scenario can be had again.
#[derive(Clone, Debug)]
pub(crate) enum Replay {
    Seed(i64),
    /// A file, and the settings that it loads with. Standard input and pipes have no path, as they are read only once.
    File(Option<PathBuf>, Rules),
}

impl Replay {
    /// For a scenario that was read from `path`, where `-` is standard input.
    pub(crate) fn of_input(path: &Path, rules: Rules) -> Self {
        Self::File((path != "-" && is_lasting_file(path)).then(|| path.to_owned()), rules)
    }

    /// For a file that cellsweep wrote of a run. It holds all of the run's settings that a file can.
    pub(crate) fn of_copy(path: Option<&Path>, rules: Rules) -> Self {
        Self::File(path.map(Path::to_owned), rules.as_saved())
    }

    pub(crate) fn of_row(folder: &Folder, record: &Record) -> Self {
        match RunRow::inputs_of(record) {
            (Origin::Seed(seed), _) => Self::Seed(seed),
            (Origin::File(_), parameters) => {
                Self::of_copy(Some(&folder.scenario_file(RunRow::id_of(record))), parameters.rules)
            }
        }
    }

    /// The flags of `run` that give `parameters`.
    pub(crate) fn flags(&self, parameters: &Parameters) -> String {
        match *self {
            Self::Seed(seed) => format!("{} --seed {seed}", parameters.flags()).trim_start().to_owned(),
            Self::File(_, rules) => {
                let loaded = Parameters { rules, ..*parameters };
                let is_needed = |parameter: &&Parameter| {
                    parameter.name == "ticks" || (parameter.get)(parameters) != (parameter.get)(&loaded)
                };
                let flags = Parameter::recorded().filter(is_needed).map(|parameter| parameter.flag_for(parameters));
                flags.collect::<Vec<_>>().join(" ")
            }
        }
    }

    /// The command that gives `parameters`. `None` if the scenario cannot be read again.
    pub(crate) fn command(&self, parameters: &Parameters) -> Option<Command> {
        let command = match self {
            Self::Seed(_) => Command::new("run"),
            Self::File(path, _) => Command::new("run").path(path.as_ref()?),
        };
        Some(command.flags(&self.flags(parameters)))
    }
}
