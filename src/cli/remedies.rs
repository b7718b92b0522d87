//! The library's remedies, in terms of flags and commands.

use std::path::Path;

use cellsweep::Remedy;
use cellsweep::text::{counted, grouped, shell_word};

pub(super) fn in_flags(remedy: &Remedy) -> String {
    match remedy {
        Remedy::Overwrite => "add --overwrite to replace it".to_owned(),
        Remedy::OtherFolderOrOverwrite => "choose another --out, or add --overwrite to start afresh".to_owned(),
        Remedy::Extend => "this plan is wider: add --extend to grow the folder to it, keeping its rows".to_owned(),
        Remedy::WidenStoredPlan(plan) => {
            format!("give {} as the plan, with flags for just what is to be wider", shell_word(plan))
        }
        Remedy::Resume(plan) => format!("to mend it: {}", resuming_command(plan)),
        Remedy::Remake => "to mend it, run the command that wrote the folder again, with --overwrite".to_owned(),
        Remedy::GiveCount => format!("{remedy}, as in --count 1000"),
        Remedy::SkipInvalid { invalid, all, .. } => {
            format!("--skip-invalid would drop {} of the {}", grouped(*invalid), counted(*all, "combination"))
        }
        Remedy::AddTable(table) => format!("it is written with --tables {table}"),
        Remedy::KeepStable => "--keep stable would limit it to the stable runs".to_owned(),
        Remedy::AskAboutKept(condition) => format!("to ask about just those, use effects with --where {condition}"),
        Remedy::ChooseRun => format!("{remedy} with --run-id"),
        Remedy::SetOption(option) => format!("use --{option}"),
        Remedy::RunAsScenario(file) => {
            format!("to run it: cellsweep run {}\nTo sweep it as a level, put --levels before it.", shell_word(file))
        }
        Remedy::SweepFolder(folder) if folder.join("plan.json").is_file() => {
            format!("to resume its sweep: {}", resuming_command(&folder.join("plan.json")))
        }
        Remedy::SweepFolder(_) => "to sweep the levels in it, put --levels before it".to_owned(),
        Remedy::DrawLayouts => "for a layout from each seed, add --layout scattered, compact or nudged".to_owned(),
        Remedy::CompleteLevel(start) => format!("to complete it: cellsweep levels make --from {}", shell_word(start)),
        Remedy::OverwriteAndKeep => "add --overwrite to replace it, which keeps it as NAME.kept".to_owned(),
        Remedy::Sample => "to run some that are spread evenly over them, add --sample 1000".to_owned(),
        #[allow(unreachable_patterns, reason = "the library may gain remedies")]
        other => other.to_string(),
    }
}

/// The command that resumes the sweep whose `plan.json` this is.
pub(super) fn resuming_command(plan: &Path) -> String {
    format!("cellsweep sweep {} --out {}", shell_word(plan), shell_word(plan.parent().unwrap_or(plan)))
}
