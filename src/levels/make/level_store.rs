//! Where `levels make` puts its levels: which of them are there already, and saving the others unless they are copies.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use super::fingerprint::fingerprint;
use super::recipe::{LevelRecipe, NUMBERS};
use super::{MakeOutcome, MakeStatus};
use crate::levels::files::{FileKind, FileSet, Provenance, contents_of};
use crate::levels::proven::ProvenLevel;
use crate::sim::model::Scenario;
use crate::sim::sources::ScenarioFile;
use crate::store::safe_write::{Guard, clear_abandoned_drafts};
use crate::support::text::{listed, shown_path};
use crate::support::{ErrorKind, Remedy, Result, RunOptions};

const NAMES_SHOWN: usize = 5;

/// A folder of levels, or none if they are only to be returned.
pub(super) struct LevelStore<'a> {
    out: Option<&'a Path>,
    guard: Guard,
    options: &'a RunOptions,
    /// The number of each level so far, by its fingerprint. Those in the folder count, whether or not they are asked for.
    numbers: HashMap<u64, u32>,
}

/// The name of a level's start.
pub(super) fn file_name(number: u32) -> String {
    format!("level-{number:03}.json")
}

impl<'a> LevelStore<'a> {
    pub(super) fn new(out: Option<&'a Path>, overwrites: bool, options: &'a RunOptions) -> Self {
        let no_inputs: [&Path; 0] = [];
        Self { out, guard: Guard::new(no_inputs, overwrites, options), options, numbers: HashMap::new() }
    }

    /// Looks at what the folder has, and returns the `wanted` levels that are kept. Refuses the folder if someone else's
    /// file is in the way of another.
    pub(super) fn scan(
        &mut self,
        wanted: &BTreeSet<u32>,
        recipe: &LevelRecipe,
    ) -> Result<BTreeMap<u32, Result<MakeOutcome>>> {
        let mut kept = BTreeMap::new();
        let Some(out) = self.out else { return Ok(kept) };
        let mut made_otherwise = Vec::new();
        for number in NUMBERS {
            self.options.stop.check()?;
            let files = FileSet::new(out.join(file_name(number)), &self.guard);
            let is_wanted = wanted.contains(&number);
            if is_wanted && (self.guard.overwrites() || !files.has(FileKind::Start)) {
                files.check_for_now(&FileKind::ALL)?;
            } else if files.has(FileKind::Start) {
                let start = ScenarioFile::read(&files.path(FileKind::Start)).map(|file| file.scenario);
                self.numbers.extend(start.iter().map(|start| (fingerprint(start), number)));
                let is_made_otherwise =
                    files.read(FileKind::Definition).is_some_and(|old| recipe.provenance(number).is_denied_by(&old));
                // A level that lacks a file is made again, which shows whether that file can be supplied.
                let is_whole = FileKind::ALL.iter().all(|&part| files.has(part));
                if is_wanted && (is_made_otherwise || is_whole || start.is_err()) {
                    if is_made_otherwise {
                        made_otherwise.push(file_name(number));
                    }
                    kept.insert(number, start.map(|start| self.keep(start, &files)));
                }
            }
        }
        clear_abandoned_drafts(out);
        if !made_otherwise.is_empty() {
            let names = listed(made_otherwise, NAMES_SHOWN);
            let message = format!("some of what is kept was made with another seed or other options ({names})");
            self.options.advise(message, Some(Remedy::Overwrite));
        }
        Ok(kept)
    }

    /// A level that is kept is not run, but what shows without that is warned of.
    fn keep(&self, start: Scenario, files: &FileSet<'_>) -> MakeOutcome {
        let file = files.path(FileKind::Start);
        if let Some(fault) = files.fault(&start) {
            let message = format!("{} is kept, but {fault}", shown_path(&file));
            self.options.advise(message, Some(Remedy::CompleteLevel(file.clone())));
        }
        MakeOutcome { status: MakeStatus::Kept, start: Some(start), file: Some(file), ..MakeOutcome::default() }
    }

    /// The files of a level whose start is in the folder, unless that is to be overwritten.
    fn kept_files(&self, number: u32) -> Option<FileSet<'_>> {
        let files = FileSet::new(self.out?.join(file_name(number)), &self.guard);
        (!self.guard.overwrites() && files.has(FileKind::Start)).then_some(files)
    }

    /// Keeps the level that the folder has under this number, if it has one and that is not to be overwritten.
    pub(super) fn keep_existing(&self, number: u32) -> Option<Result<MakeOutcome>> {
        let files = self.kept_files(number)?;
        Some(ScenarioFile::read(&files.path(FileKind::Start)).map(|start| self.keep(start.scenario, &files)))
    }

    /// Writes a level's files, or those that it has lost, unless it is a copy of another.
    pub(super) fn save(&mut self, level: ProvenLevel, provenance: &Provenance) -> Result<MakeOutcome> {
        let number = provenance.number;
        let mut contents = contents_of(&level, provenance);
        if let Some(files) = self.kept_files(number) {
            if contents.contains(&(FileKind::Start, files.read(FileKind::Start).unwrap_or_default())) {
                contents.retain(|&(part, _)| !files.has(part));
            } else if let Some(kept) = self.keep_existing(number) {
                return kept;
            }
        }
        let first = *self.numbers.entry(fingerprint(&level.start)).or_insert(number);
        if first != number {
            let advice = "So few producers or resources allow few different levels; with more, or perhaps with another seed, it can be made.";
            return Ok(MakeOutcome::not_made([
                format!("It has the cells of level {first}, relabelled."),
                advice.into(),
            ]));
        }
        let files = self.out.map(|out| FileSet::new(out.join(file_name(number)), &self.guard));
        match files.as_ref().map(|files| files.save(&contents)) {
            // Another process may have saved its own level of this number meanwhile.
            Some(Err(error)) if error.kind() == ErrorKind::Invalid => {
                return self.keep_existing(number).unwrap_or(Err(error));
            }
            Some(Err(error)) => return Err(error),
            _ => {}
        }
        Ok(MakeOutcome { file: files.map(|files| files.path(FileKind::Start)), ..MakeOutcome::made(level) })
    }
}
