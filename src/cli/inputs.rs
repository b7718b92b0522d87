//! The scenario files that a command is given.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use glob::MatchOptions;

use crate::error::{Error, Result, refuse};
use crate::folder::Manifest;
use crate::model::limits;
use crate::sources::json::ScenarioFile;
use crate::stop::Stop;
use crate::sweep::Request;
use crate::text::shown_path;
use crate::text_file;

#[derive(Clone)]
pub(super) struct Input {
    pub path: PathBuf,
    /// The file's name, or its whole path if another input has the same name.
    pub name: String,
    /// Why a folder gave no files.
    problem: Option<String>,
}

impl Input {
    pub(super) fn is_standard_input(&self) -> bool {
        self.path == Path::new("-")
    }

    /// Errors and warnings name the file. Standard input or a pipe can block for ever, so it is only waited for.
    pub(super) fn read(&self, stop: &Stop) -> Result<ScenarioFile> {
        let input = self.clone();
        stop.wait_for(move || input.read_to_the_end())
    }

    pub(super) fn read_and_warn(&self, stop: &Stop) -> Result<ScenarioFile> {
        self.read(stop).inspect(|document| document.warnings.iter().for_each(super::console::warn))
    }

    fn read_to_the_end(&self) -> Result<ScenarioFile> {
        let place = if self.is_standard_input() { "standard input".to_owned() } else { shown_path(&self.path) };
        let bytes = match &self.problem {
            Some(problem) => Err(Error::Invalid(problem.clone())),
            None if self.is_standard_input() => text_file::read_stream(std::io::stdin().lock(), limits::FILE_BYTES),
            None => text_file::read_file(&self.path, limits::FILE_BYTES),
        };
        let mut document = bytes.and_then(|bytes| parse(&bytes)).map_err(|error| error.within(&place))?;
        document.warnings.iter_mut().for_each(|warning| *warning = format!("{place}: {warning}"));
        Ok(document)
    }
}

fn parse(bytes: &[u8]) -> Result<ScenarioFile> {
    ScenarioFile::parse(bytes).map_err(|error| match Request::is_plan(bytes) {
        true => Error::Invalid("this is a plan for a sweep, not a scenario".into()),
        false => error,
    })
}

/// A file, `-`, or a pattern that one file matches.
pub(super) fn one(path: &Path) -> Result<Input> {
    match &matches(path)[..] {
        [path] => Ok(input(path, None)),
        several => refuse!("{} matches {} files, where one is needed", shown_path(path), several.len()),
    }
}

/// Shells on Windows leave patterns to the program. A path that exists, or that nothing matches, stands for itself.
fn matches(path: &Path) -> Vec<PathBuf> {
    let pattern = path.to_str().filter(|text| text.contains(['*', '?', '[']) && path.symlink_metadata().is_err());
    let options =
        MatchOptions { case_sensitive: !cfg!(windows), require_literal_leading_dot: true, ..MatchOptions::new() };
    let found = pattern.and_then(|pattern| glob::glob_with(pattern, options).ok()).into_iter().flatten();
    // A folder that cannot be listed is kept, so that it is reported and not passed over.
    let found: Vec<_> = found.map(|found| found.unwrap_or_else(|error| error.path().to_owned())).collect();
    if found.is_empty() { vec![path.to_owned()] } else { found }
}

/// A folder stands for the `.json` files in it and below it, in the order of their names.
pub(super) fn expand(paths: &[PathBuf]) -> Vec<Input> {
    let mut inputs = Vec::new();
    for path in &paths.iter().flat_map(|path| matches(path)).collect::<Vec<_>>() {
        let before = inputs.len();
        if path.is_dir() && path != Path::new("-") {
            add_folder(path, &mut inputs);
        } else {
            inputs.push(input(path, None));
        }
        if inputs.len() == before {
            inputs.push(input(path, Some("holds no .json files".to_owned())));
        }
    }
    let mut uses = HashMap::<_, usize>::new();
    inputs.iter().for_each(|input| *uses.entry(input.name.clone()).or_default() += 1);
    for input in inputs.iter_mut().filter(|input| uses[&input.name] > 1) {
        input.name = input.path.to_string_lossy().into_owned();
    }
    inputs
}

fn input(path: &Path, problem: Option<String>) -> Input {
    Input {
        path: path.to_owned(),
        name: path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
        problem,
    }
}

fn add_folder(folder: &Path, inputs: &mut Vec<Input>) {
    let entries = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>());
    let mut paths = match entries {
        Ok(paths) => paths,
        Err(cause) => return inputs.push(input(folder, Some(format!("cannot be listed: {cause}")))),
    };
    paths.sort();
    for path in
        paths.iter().filter(|path| !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")))
    {
        let is_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        // Links to folders are not followed, as they can lead in a circle.
        if path.is_dir() && !path.is_symlink() {
            add_folder(path, inputs);
        } else if is_json && !(path.ends_with("plan.json") && Manifest::is_ours(path)) {
            inputs.push(input(path, None));
        }
    }
}
