//! The command that gives a run's result again.

use std::path::{Path, PathBuf};

use crate::sim::model::{Rules, Scenario, Simulator};
use crate::sim::parameters::{Parameter, Parameters, flags_for};
use crate::store::safe_write::is_lasting_file;
use crate::store::tables::Origin;
use crate::support::{ShellCommand, whole_path};

/// Where a run's scenario can be had again.
#[derive(Clone, Debug)]
pub(crate) enum Replay {
    Seed(i64),
    File {
        /// Standard input and pipes have none, as they are read only once.
        path: Option<PathBuf>,
        /// What a run of the file records without any flag.
        loaded: Parameters,
        /// The seed of a layout that is still to be drawn.
        seed: Option<i64>,
    },
}

impl Replay {
    /// For a scenario that was read from `path`, where `-` is standard input, and that the run may have changed.
    pub(crate) fn of_input(path: &Path, file: &Scenario, origin: &Origin) -> Self {
        let path = (path != "-" && is_lasting_file(path)).then(|| path.to_owned());
        Self::File { path, loaded: Parameters::of_file(file), seed: origin.seed() }
    }

    /// For the scenario in a lasting file, with its cells where that has them.
    pub(crate) fn of_file(path: &Path, file: &Scenario) -> Self {
        Self::File { path: Some(path.to_owned()), loaded: Parameters::of_file(file), seed: None }
    }

    /// For a file that cellsweep wrote of a run. It holds all of the run's parameters.
    pub(crate) fn of_copy(path: Option<&Path>, parameters: &Parameters) -> Self {
        Self::File { path: path.map(Path::to_owned), loaded: *parameters, seed: None }
    }

    /// The same, with commands that work from any folder.
    pub(crate) fn with_whole_path(self) -> Self {
        match self {
            Self::File { path, loaded, seed } => Self::File { path: path.as_deref().map(whole_path), loaded, seed },
            Self::Seed(_) => self,
        }
    }

    /// The same, with a file's layout still to be drawn from this seed.
    pub(super) fn with_layout_seed(self, seed: Option<i64>) -> Self {
        match self {
            Self::File { path, loaded, .. } => Self::File { path, loaded, seed },
            Self::Seed(_) => self,
        }
    }

    /// The flags of `run` that give `parameters`.
    pub(crate) fn flags(&self, parameters: &Parameters) -> String {
        match self {
            Self::Seed(seed) => format!("{} --seed {seed}", flags_for(parameters)).trim_start().to_owned(),
            Self::File { loaded, seed, .. } => {
                let is_needed = |parameter: &&Parameter| parameter.value(parameters) != parameter.value(loaded);
                let flags = Parameter::recorded().filter(is_needed).map(|parameter| parameter.flag_for(parameters));
                flags.chain(seed.map(|seed| format!("--seed {seed}"))).collect::<Vec<_>>().join(" ")
            }
        }
    }

    /// The file that it is read from, if that lasts.
    pub(crate) fn path(&self) -> Option<&Path> {
        if let Self::File { path, .. } = self { path.as_deref() } else { None }
    }

    /// The `run` command that gives `parameters`. `None` if the scenario cannot be read again.
    pub(crate) fn command(&self, parameters: &Parameters) -> Option<ShellCommand> {
        self.command_named("run", parameters)
    }

    /// The command of this name that gives `parameters`, if it takes a scenario as `run` does.
    pub(crate) fn command_named(&self, name: &'static str, parameters: &Parameters) -> Option<ShellCommand> {
        let command = match self {
            Self::Seed(_) => ShellCommand::new(name),
            Self::File { path, .. } => ShellCommand::new(name).path(path.as_ref()?),
        };
        Some(command.flags(&self.flags(parameters)))
    }

    /// The command that draws a file's run, on a page that is named after the file.
    pub(crate) fn page_command(&self, parameters: &Parameters) -> Option<ShellCommand> {
        let page = Path::new(self.path()?.file_name()?).with_extension("html");
        Some(self.command_named("report", parameters)?.out_of_its_own(&page))
    }

    /// The command that solves the level under `parameters`, but in play.
    pub(crate) fn solving_command(&self, parameters: &Parameters) -> Option<ShellCommand> {
        let Self::File { loaded, seed, .. } = self else { return None };
        // `solve` takes none of the settings under cellsweep's own key from a file.
        let Rules { moves, simulator, .. } = parameters.rules;
        let mut flags = format!("--ticks {}", parameters.ticks);
        if moves > 1 {
            flags += &format!(" --moves {moves}");
        }
        if simulator != Simulator::CSharp {
            flags += &format!(" --simulator {}", simulator.name());
        }
        let rules = parameters.rules.with_saved_of(loaded.rules);
        let parameters = Parameters { rules, ticks: loaded.ticks, ..*parameters };
        if seed.is_none() {
            return Some(self.command_named("solve", &parameters)?.flags(&flags));
        }
        // `solve` draws no layout itself.
        Some(self.command_named("export", &parameters)?.piped_to(&ShellCommand::new("solve").flags("-").flags(&flags)))
    }
}
