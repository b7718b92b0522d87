//! The files that the game keeps for a level besides its start: its solution, its definition and its maps.

use std::path::{Path, PathBuf};

const SOLUTION: &str = "-solution";
const CLOSEST: &str = "-closest";
const DEFINITION: &str = "-definition";

/// What a `.json` file is to its level, going by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LevelFile {
    Start,
    Solution,
    /// Another layout that `solve` has saved: the closest to a solution, or one that got a number as its name was taken.
    Closest,
    Definition,
}

impl LevelFile {
    fn ending(self) -> &'static str {
        ["", SOLUTION, CLOSEST, DEFINITION][self as usize]
    }

    pub(crate) fn of(path: &Path) -> Self {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let others = [Self::Solution, Self::Closest, Self::Definition];
        let unnumbered = stem.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('-');
        let is_numbered = unnumbered.is_some_and(|stem| stem.ends_with(SOLUTION) || stem.ends_with(CLOSEST));
        let named = others.into_iter().find(|kind| stem.ends_with(kind.ending()));
        named.unwrap_or(if is_numbered { Self::Closest } else { Self::Start })
    }

    /// The level's number, which is the digits that end the name of its start.
    pub(crate) fn number_of(start: &Path) -> Option<u32> {
        let stem = start.file_stem()?.to_string_lossy();
        stem[stem.trim_end_matches(|c: char| c.is_ascii_digit()).len()..].parse().ok()
    }

    /// The start of the level that the file at `path` belongs to.
    pub(crate) fn start_of(path: &Path) -> PathBuf {
        let ending = Self::of(path).ending();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        match stem.get(..stem.len().saturating_sub(ending.len())) {
            Some(name) if !ending.is_empty() => spelled_like(path.with_file_name(format!("{name}.json")), path),
            _ => path.to_owned(),
        }
    }

    /// This file of the level whose start is at `start`.
    pub(crate) fn beside(self, start: &Path) -> PathBuf {
        let mut name = start.file_stem().unwrap_or_default().to_owned();
        name.push(format!("{}.json", self.ending()));
        spelled_like(start.with_file_name(name), start)
    }
}

/// The path, or if only that exists, the same with the extension as `other` spells it, such as `.JSON`.
fn spelled_like(path: PathBuf, other: &Path) -> PathBuf {
    let respelled = other.extension().map(|extension| path.with_extension(extension));
    respelled.filter(|respelled| !path.exists() && respelled.exists()).unwrap_or(path)
}

/// Whether a text, which is no scenario, is a level's definition.
pub(crate) fn is_definition(text: &str) -> bool {
    let has_key = |key: &str| text.contains(&format!("\"{key}\""));
    (has_key("startingLayout") || has_key("solutionLayout")) && !has_key("grid")
}

/// Says what a text that is no scenario is instead, if it is one of a level's other files.
pub(crate) fn describe_other_file(text: &str) -> Option<&'static str> {
    if is_definition(text) {
        Some(
            "this is a level's definition, a record that the game's hints read, not a scenario; use the level's start or solution",
        )
    } else if text.lines().any(|line| line.trim() == "Legend:") {
        Some("this is a level's map, not a scenario; use the .json file of the same name")
    } else {
        None
    }
}
