//! Ways out of a refusal. The library names what would help, and a front end says how to ask for that.

use std::fmt;
use std::path::PathBuf;

use super::text::{counted, grouped, shown_path};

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
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overwrite => f.write_str("allow overwriting to replace it"),
            Self::OtherFolderOrOverwrite => f.write_str("choose another folder, or allow overwriting to start afresh"),
            Self::Extend => f.write_str("this plan is wider, so the folder can be extended to it"),
            Self::WidenStoredPlan(plan) => write!(f, "start from the plan in {}, and widen that", shown_path(plan)),
            Self::Resume(plan) => write!(f, "to mend it, resume the sweep in {}", shown_path(plan)),
            Self::Remake => f.write_str("to mend it, make the folder again, with overwriting allowed"),
            Self::GiveCount => f.write_str("give the number of seeds for each combination"),
            Self::SkipInvalid { invalid, all } => {
                write!(f, "skip_invalid would drop {} of the {}", grouped(*invalid), counted(*all, "combination"))
            }
            Self::AddTable(table) => write!(f, "it is written if {table} is among the tables asked for"),
            Self::KeepStable => f.write_str("keeping only the stable runs would limit it"),
            Self::AskAboutKept(condition) => write!(f, "to ask about just those, filter the effects by {condition}"),
            Self::ChooseRun => f.write_str("say which of its runs"),
            Self::SetOption(_) => f.write_str("set it when the plan is run"),
            Self::RunAsScenario(_) => f.write_str("run it, or sweep it as a level"),
            Self::SweepFolder(_) => {
                f.write_str("give it as the levels to sweep, or for a sweep's folder give its plan.json")
            }
            Self::DrawLayouts => f.write_str("for a layout from each seed, set layout to scattered, compact or nudged"),
            Self::CompleteLevel(_) => f.write_str("its other files can be made from its start"),
            Self::UseFolder => f.write_str("a folder would hold them on the disk instead"),
            Self::Sample => f.write_str("a sample of them can be run instead"),
            Self::OverwriteAndKeep => f.write_str("allow overwriting to replace it, which keeps it under another name"),
        }
    }
}
