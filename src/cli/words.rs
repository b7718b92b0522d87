//! The command line's words, before and beside what clap makes of them.

use std::ffi::OsString;
use std::path::Path;

use cellsweep::{Parameter, ValueKind};
use clap::{ArgAction, Command};

/// A switch's value may be left out, so `--need-overflow FILE` gets one put in, to keep the file from being taken for it.
pub(super) fn with_switches_spelled_out(mut words: Vec<OsString>) -> Vec<OsString> {
    let is_switch = |word: &OsString| {
        let name = word.to_str().and_then(|word| word.strip_prefix("--")).map(|flag| flag.replace('-', "_"));
        Parameter::all()
            .iter()
            .any(|parameter| parameter.kind() == ValueKind::Bool && name.as_deref() == Some(parameter.name))
    };
    let end_of_flags = words.iter().position(|word| word == "--").unwrap_or(words.len());
    for at in 1..end_of_flags {
        if is_switch(&words[at - 1]) && is_file_name(&words[at]) {
            words[at - 1].push("=true");
        }
    }
    words
}

/// A mistyped value, such as `ture`, is not one, so that it is refused as a value.
fn is_file_name(word: &OsString) -> bool {
    let text = word.to_string_lossy().to_lowercase();
    let is_value = text.split(',').all(|item| ["true", "false"].contains(&item.trim()));
    !is_value && (text == "-" || text.contains(['.', '/', '\\', '*']) || Path::new(word).exists())
}

fn takes_one_value(flag: &clap::Arg) -> bool {
    matches!(flag.get_action(), ArgAction::Set) && !flag.is_positional()
}

fn collecting_repeats(command: Command) -> Command {
    let collecting = |flag| if takes_one_value(&flag) { flag.action(ArgAction::Append) } else { flag };
    command.mut_args(collecting).mut_subcommands(collecting_repeats)
}

/// The flags that take one value and are given more than once.
pub(super) fn repeated_flags(command: Command, words: &[OsString]) -> Vec<String> {
    let matches = collecting_repeats(command.clone()).try_get_matches_from(words).unwrap_or_default();
    let (mut command, mut matches) = (&command, &matches);
    while let Some((name, inner)) = matches.subcommand()
        && let Some(subcommand) = command.find_subcommand(name)
    {
        (command, matches) = (subcommand, inner);
    }
    let flags = command.get_arguments();
    let is_repeated =
        |flag: &clap::Arg| matches.get_raw_occurrences(flag.get_id().as_str()).is_some_and(|given| given.count() > 1);
    flags
        .filter(|flag| takes_one_value(flag) && is_repeated(flag))
        .filter_map(|flag| flag.get_long().map(str::to_owned))
        .collect()
}
