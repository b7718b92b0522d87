//! The levels of one `levels make`, as they come: which are there already, which are copies of others, and saving the rest.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;
use std::time::Duration;

use super::{MakeOutcome, MakeStatus};
use crate::error::{ErrorKind, Remedy, Result};
use crate::levels::{FileSet, LevelRecipe, NUMBERS, Part, ProvenLevel, Provenance, contents_of, fingerprint};
use crate::model::Scenario;
use crate::options::{Progress, RunOptions};
use crate::output::Guard;
use crate::sources::json::ScenarioFile;
use crate::text::{listed, shown_path};

const NAMES_SHOWN: usize = 5;

/// What has come of the work on one level.
pub(super) enum Attempted {
    Made { level: ProvenLevel, provenance: Provenance, elapsed: Duration },
    Failed(MakeOutcome),
}

/// Takes the levels in the order of their numbers, and hands over how each went.
pub(super) struct MadeLevels<'a> {
    out: Option<&'a Path>,
    guard: &'a Guard,
    options: &'a RunOptions,
    each: &'a mut dyn FnMut(Result<MakeOutcome>) -> Result<()>,
    /// The levels that the folder has, and that have not been handed over yet.
    kept: BTreeMap<u32, Result<MakeOutcome>>,
    /// The number of each level so far, by its fingerprint. Those in the folder count, whether or not they are asked for.
    numbers: HashMap<u64, u32>,
    done: u64,
    done_before: u64,
    total: u64,
}

fn name(number: u32) -> String {
    format!("level-{number:03}.json")
}

fn missing_parts(files: &FileSet<'_>) -> Vec<Part> {
    Part::ALL.into_iter().filter(|&part| !files.has(part)).collect()
}

impl<'a> MadeLevels<'a> {
    /// Looks at what the folder has. Refuses it if someone else's file is in the way of a level.
    pub(super) fn new(
        wanted: &BTreeSet<u32>,
        recipe: &LevelRecipe,
        out: Option<&'a Path>,
        guard: &'a Guard,
        options: &'a RunOptions,
        each: &'a mut dyn FnMut(Result<MakeOutcome>) -> Result<()>,
    ) -> Result<Self> {
        let total = wanted.len() as u64;
        let kept = BTreeMap::new();
        let mut levels =
            Self { out, guard, options, each, kept, numbers: HashMap::new(), done: 0, done_before: 0, total };
        let mut made_otherwise = Vec::new();
        for number in NUMBERS {
            options.stop.check()?;
            let Some(files) = levels.files(number) else { break };
            let is_wanted = wanted.contains(&number);
            if is_wanted && (guard.overwrites() || !files.has(Part::Start)) {
                files.check_for_now(&Part::ALL)?;
            } else if files.has(Part::Start) {
                let start = ScenarioFile::read(&files.path(Part::Start)).map(|file| file.scenario);
                levels.numbers.extend(start.iter().map(|start| (fingerprint(start), number)));
                let is_as_asked =
                    files.read(Part::Definition).and_then(|old| recipe.provenance(number).is_told_by(&old));
                // A level that has lost some of its files is made again, in the hope that it is the same.
                let can_be_mended = files.read(Part::Start).is_some_and(|start| Scenario::is_own_json(&start))
                    && is_as_asked != Some(false);
                if is_wanted && (missing_parts(&files).is_empty() || !can_be_mended) {
                    made_otherwise.extend((is_as_asked == Some(false)).then(|| name(number)));
                    levels.kept.insert(number, start.map(|start| levels.keep(start, &files)));
                }
            }
        }
        if !made_otherwise.is_empty() {
            let names = listed(made_otherwise, NAMES_SHOWN);
            options.advise(
                format_args!("kept, though made with another seed or other options: {names}"),
                Some(Remedy::Overwrite),
            );
        }
        levels.done_before = levels.kept.len() as u64;
        levels.done = levels.done_before;
        Ok(levels)
    }

    pub(super) fn is_to_be_made(&self, number: u32) -> bool {
        !self.kept.contains_key(&number)
    }

    /// Saves a level, and hands it over after the kept ones that come before it.
    pub(super) fn take(&mut self, number: u32, attempted: Attempted) -> Result<()> {
        self.hand_over_kept(number)?;
        let outcome = match attempted {
            Attempted::Made { level, provenance, elapsed } => {
                self.save(level, &provenance).map(|outcome| MakeOutcome { elapsed, ..outcome })
            }
            Attempted::Failed(outcome) => Ok(outcome),
        };
        self.done += 1;
        self.options.report(Progress::Runs { done: self.done, done_before: self.done_before, total: self.total });
        match outcome {
            Err(error) if error.kind() == ErrorKind::Failed => Err(error),
            outcome => self.hand_over(number, outcome),
        }
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.hand_over_kept(u32::MAX)
    }

    fn files(&self, number: u32) -> Option<FileSet<'a>> {
        self.out.map(|out| FileSet::new(out.join(name(number)), self.guard))
    }

    fn hand_over(&mut self, number: u32, outcome: Result<MakeOutcome>) -> Result<()> {
        (self.each)(outcome.map(|outcome| MakeOutcome { name: name(number), number: Some(number), ..outcome }))
    }

    fn hand_over_kept(&mut self, before: u32) -> Result<()> {
        let later = self.kept.split_off(&before);
        std::mem::replace(&mut self.kept, later).into_iter().try_for_each(|(number, kept)| self.hand_over(number, kept))
    }

    fn keep(&self, start: Scenario, files: &FileSet<'_>) -> MakeOutcome {
        let file = files.path(Part::Start);
        let missing = missing_parts(files).into_iter().map(|part| shown_path(&files.path(part)));
        if let Some(missing) = Some(listed(missing, NAMES_SHOWN)).filter(|missing| !missing.is_empty()) {
            let message = format!("{} is kept, but there is no {missing}", shown_path(&file));
            self.options.advise(message, Some(Remedy::CompleteLevel(file.clone())));
        }
        MakeOutcome { status: MakeStatus::Kept, start: Some(start), file: Some(file), ..MakeOutcome::default() }
    }

    fn save(&mut self, level: ProvenLevel, provenance: &Provenance) -> Result<MakeOutcome> {
        let number = provenance.number;
        let files = self.files(number);
        let mut contents = contents_of(&level, provenance);
        if let Some(files) = files.as_ref().filter(|files| !self.guard.overwrites() && files.has(Part::Start)) {
            if !contents.contains(&(Part::Start, files.read(Part::Start).unwrap_or_default())) {
                return Ok(self.keep(ScenarioFile::read(&files.path(Part::Start))?.scenario, files));
            }
            contents.retain(|&(part, _)| !files.has(part));
        }
        let first = *self.numbers.entry(fingerprint(&level.start)).or_insert(number);
        if first != number {
            let advice = "Take another seed for it, or more producers.";
            return Ok(MakeOutcome::not_made([format!("It has the cells of level {first}, relabelled. {advice}")]));
        }
        if let Some(files) = &files {
            files.save(&contents)?;
        }
        Ok(MakeOutcome { file: files.map(|files| files.path(Part::Start)), ..MakeOutcome::made(level) })
    }
}
