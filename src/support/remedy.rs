//! Ways out of a refusal. Each is worded once, and a front end only says how it spells an option.

use std::fmt;
use std::path::Path;
use std::path::PathBuf;

use super::text::{counted, grouped, shell_text, shell_word, shown_path};

/// What would help after an [`Error::Refused`](super::Error::Refused), or a [`Warning`](crate::Warning).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Allow the file to be overwritten.
    Overwrite,
    /// Write to another folder, or allow this one to be overwritten.
    OtherFolderOrOverwrite,
    /// Extend the folder to the wider plan.
    Extend,
    /// Take this `plan.json` as the plan, and widen that.
    WidenStoredPlan(PathBuf),
    /// Resume the sweep whose plan is this `plan.json`.
    Resume(PathBuf),
    /// Make the folder again, with overwriting allowed.
    Remake,
    /// Give the number of seeds.
    GiveCount,
    /// Skip the combinations that make no board.
    #[non_exhaustive]
    SkipInvalid {
        /// How many those are.
        invalid: u64,
        /// How many combinations there are in all.
        all: u64,
    },
    /// Ask for the table of this name.
    AddTable(&'static str),
    /// Keep only the stable runs.
    KeepStable,
    /// Ask for the effects among just the runs that meet this condition, as only those were kept.
    AskAboutKept(String),
    /// Name one of the folder's runs.
    ChooseRun,
    /// Set the option of this name when running the plan, and not in it.
    SetOption(&'static str),
    /// Run this file as a scenario.
    RunAsScenario(PathBuf),
    /// Sweep the levels in this folder, or take its `plan.json` as the plan.
    SweepFolder(PathBuf),
    /// Choose a layout that is drawn from the seed.
    DrawLayouts,
    /// Make the other files of the level whose start is this file.
    CompleteLevel(PathBuf),
    /// Allow overwriting, under which the file is replaced but kept under another name.
    OverwriteAndKeep,
    /// Run only a sample of the combinations.
    Sample,
    /// Write the tables into a folder, instead of holding them in memory.
    UseFolder,
    /// Name the results that some `run_id`s are of.
    NameResults,
    /// Give each run of a list a label, by which to compare them.
    GiveLabels,
    /// Get today's measures: by extending the sweep of this `plan.json`, or with none, by making the folder again.
    Remeasure(Option<PathBuf>),
}

/// How a caller writes an option or an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// As in `--keep stable`.
    Flags,
    /// As in `keep="stable"`.
    Keywords,
    /// As in `keep("stable")`.
    Methods,
}

/// Text that suggests how to go on. It displays with commands.
pub trait Spelled {
    /// Writes it with the suggestions in a caller's own terms.
    ///
    /// # Errors
    /// Those of `text`.
    fn write(&self, text: &mut dyn fmt::Write, spelling: Spelling) -> fmt::Result;

    /// Returns what that writes.
    fn spelled(&self, spelling: Spelling) -> String {
        fmt::from_fn(|text| self.write(text, spelling)).to_string()
    }
}

impl Spelling {
    fn name(self, option: &str) -> String {
        if self == Self::Flags { format!("--{}", option.replace('_', "-")) } else { option.to_owned() }
    }

    /// The option with a value; without one, it is a switch that is turned on.
    fn option(self, option: &str, value: Option<&str>) -> String {
        let name = self.name(option);
        let literal = |value: &str| if value.parse::<u64>().is_ok() { value.to_owned() } else { format!("{value:?}") };
        match (self, value) {
            (Self::Flags, None) => name,
            (Self::Flags, Some(value)) => format!("{name} {}", shell_text(value)),
            (Self::Keywords, None) => format!("{name}=True"),
            (Self::Keywords, Some(value)) => format!("{name}={}", literal(value)),
            (Self::Methods, None) => format!("{name}(true)"),
            (Self::Methods, Some(value)) => format!("{name}({})", literal(value)),
        }
    }

    /// The same after its verb, as in "add --overwrite".
    fn giving(self, option: &str, value: Option<&str>) -> String {
        format!("{} {}", self.one_of(["add", "pass", "call"]), self.option(option, value))
    }

    /// An operation on a path, by its three names. The command can be pasted.
    fn call(self, names: [&str; 3], path: &Path) -> String {
        match self {
            Self::Flags => format!("cellsweep {} {}", self.one_of(names), shell_word(path)),
            Self::Keywords | Self::Methods => format!("give {} to {}", shown_path(path), self.one_of(names)),
        }
    }

    /// The sweep that resumes the folder of this `plan.json`.
    pub fn resuming(self, plan: &Path) -> String {
        let sweep = self.call(["sweep", "sweep", "Sweep::read"], plan);
        match self {
            Self::Flags => format!("{sweep} --out {}", shell_word(plan.parent().unwrap_or(plan))),
            Self::Keywords | Self::Methods => format!("{sweep}, with that folder as out"),
        }
    }

    fn one_of(self, words: [&str; 3]) -> &str {
        words[self as usize]
    }

    /// What would help, in these terms.
    pub fn advice(self, remedy: &Remedy) -> String {
        let overwrite = self.giving("overwrite", None);
        let as_levels = self.one_of(["put --levels before it", "pass it as levels", "give it to levels"]);
        match remedy {
            Remedy::Overwrite => format!("{overwrite} to replace it"),
            Remedy::OverwriteAndKeep => format!("{overwrite} to replace it, which keeps it as NAME.kept"),
            Remedy::OtherFolderOrOverwrite => {
                format!("choose another {}, or {overwrite} to start afresh", self.one_of(["--out", "folder", "folder"]))
            }
            Remedy::Remake => format!("to mend it, make the folder again, with {}", self.option("overwrite", None)),
            Remedy::Extend => {
                format!(
                    "this plan is wider: {} to grow the folder to it, keeping its rows",
                    self.giving("extend", None)
                )
            }
            Remedy::WidenStoredPlan(plan) => {
                let path = if self == Self::Flags { shell_word(plan) } else { shown_path(plan) };
                let options = self.one_of(["flags", "keywords", "methods"]);
                format!("give {path} as the plan, with {options} for just what is to be wider")
            }
            Remedy::Resume(plan) => format!("to mend it: {}", self.resuming(plan)),
            Remedy::Remeasure(Some(plan)) => {
                format!(
                    "to make them again: {}{}",
                    self.resuming(plan),
                    self.one_of([" --extend", " and extend=True", " and extend(true)"])
                )
            }
            Remedy::Remeasure(None) => {
                format!("for today's, make the folder again, with {}", self.option("overwrite", None))
            }
            Remedy::NameResults => {
                format!(
                    "if it is a run_id, give its folder {}",
                    self.one_of(["with --from", "as results", "to FitScore::read_runs"])
                )
            }
            Remedy::GiveLabels if self == Self::Flags => {
                "Python's effects can compare its runs by a label for each".to_owned()
            }
            Remedy::GiveLabels => "to compare the runs, give labels, one for each".to_owned(),
            Remedy::GiveCount => {
                format!("give the number of seeds for each combination, as in {}", self.option("count", Some("1000")))
            }
            Remedy::SkipInvalid { invalid, all } => {
                let skip = self.option("skip_invalid", None);
                format!("{skip} would drop {} of the {}", grouped(*invalid), counted(*all, "combination"))
            }
            Remedy::AddTable(table) => format!("it is written with {}", self.option("tables", Some(table))),
            Remedy::KeepStable => format!("{} would limit it to the stable runs", self.option("keep", Some("stable"))),
            Remedy::AskAboutKept(condition) => {
                let filter = self.option(self.one_of(["where", "where", "filter"]), Some(condition));
                format!("to ask about just those, use effects with {filter}")
            }
            Remedy::ChooseRun => format!("say which of its runs with {}", self.name("run_id")),
            Remedy::SetOption(option) if self == Self::Flags => format!("use {}", self.name(option)),
            Remedy::SetOption(option) => format!("give {option} to the operation itself"),
            Remedy::RunAsScenario(file) => {
                let run = self.call(["run", "Scenario", "Scenario::read"], file);
                format!("to run it: {run}\nTo sweep it as a level, {as_levels}.")
            }
            Remedy::SweepFolder(folder) if folder.join("plan.json").is_file() => {
                format!("to resume its sweep: {}", self.resuming(&folder.join("plan.json")))
            }
            Remedy::SweepFolder(_) => format!("to sweep the levels in it, {as_levels}"),
            Remedy::DrawLayouts => {
                format!("for a layout from each seed, {}, compact or nudged", self.giving("layout", Some("scattered")))
            }
            Remedy::CompleteLevel(start) => {
                format!(
                    "to complete it: {}",
                    self.call(["levels make --from", "complete_levels", "CompleteLevels"], start)
                )
            }
            Remedy::Sample => {
                format!("to run some that are spread evenly over them, {}", self.giving("sample", Some("1000")))
            }
            Remedy::UseFolder => format!("give a folder as {} to write them there instead", self.name("out")),
        }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Spelling::Methods.advice(self))
    }
}
