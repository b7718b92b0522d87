//! Where `levels make` puts its levels: which of them are there already, and saving the others unless they are copies.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use super::{MakeOutcome, MakeStatus};
use crate::error::{Remedy, Result};
use crate::levels::{FileSet, LevelRecipe, NUMBERS, Part, ProvenLevel, Provenance, contents_of, fingerprint};
use crate::model::Scenario;
use crate::options::RunOptions;
use crate::output::Guard;
use crate::sources::json::ScenarioFile;
use crate::text::{listed, shown_path};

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

/// Whether a level looks like one of cellsweep's that has lost a file. Making it again then shows whether it is.
fn may_be_mended(files: &FileSet<'_>) -> bool {
    !Part::ALL.iter().all(|&part| files.has(part))
        && files.read(Part::Start).is_some_and(|start| Scenario::is_own_json(&start))
}

impl<'a> LevelStore<'a> {
    pub(super) fn new(out: Option<&'a Path>, overwrites: bool, options: &'a RunOptions) -> Self {
        let no_inputs: [&Path; 0] = [];
        Self { out, guard: Guard::new(no_inputs, overwrites), options, numbers: HashMap::new() }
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
            if is_wanted && (self.guard.overwrites() || !files.has(Part::Start)) {
                files.check_for_now(&Part::ALL)?;
            } else if files.has(Part::Start) {
                let start = ScenarioFile::read(&files.path(Part::Start)).map(|file| file.scenario);
                self.numbers.extend(start.iter().map(|start| (fingerprint(start), number)));
                let is_made_otherwise =
                    files.read(Part::Definition).is_some_and(|old| recipe.provenance(number).is_denied_by(&old));
                if is_wanted && (is_made_otherwise || !may_be_mended(&files)) {
                    made_otherwise.extend(is_made_otherwise.then(|| file_name(number)));
                    kept.insert(number, start.map(|start| self.keep(start, &files)));
                }
            }
        }
        if !made_otherwise.is_empty() {
            let names = listed(made_otherwise, NAMES_SHOWN);
            let message = format!("some of what is kept was made with another seed or other options ({names})");
            self.options.advise(message, Some(Remedy::Overwrite));
        }
        Ok(kept)
    }

    /// A level that is kept is not run, but what shows without that is warned of.
    fn keep(&self, start: Scenario, files: &FileSet<'_>) -> MakeOutcome {
        let file = files.path(Part::Start);
        if let Some(fault) = files.fault(&start) {
            let message = format!("{} is kept, but {fault}", shown_path(&file));
            self.options.advise(message, Some(Remedy::CompleteLevel(file.clone())));
        }
        MakeOutcome { status: MakeStatus::Kept, start: Some(start), file: Some(file), ..MakeOutcome::default() }
    }

    /// Writes a level's files, or those that it has lost, unless it is a copy of another.
    pub(super) fn save(&mut self, level: ProvenLevel, provenance: &Provenance) -> Result<MakeOutcome> {
        let number = provenance.number;
        let files = self.out.map(|out| FileSet::new(out.join(file_name(number)), &self.guard));
        let mut contents = contents_of(&level, provenance);
        if let Some(files) = files.as_ref().filter(|files| !self.guard.overwrites() && files.has(Part::Start)) {
            if !contents.contains(&(Part::Start, files.read(Part::Start).unwrap_or_default())) {
                return Ok(self.keep(ScenarioFile::read(&files.path(Part::Start))?.scenario, files));
            }
            contents.retain(|&(part, _)| !files.has(part));
        }
        let first = *self.numbers.entry(fingerprint(&level.start)).or_insert(number);
        if first != number {
            let advice = "So few producers or resources allow few different levels; with more, or perhaps with another seed, it can be made.";
            return Ok(MakeOutcome::not_made([
                format!("It has the cells of level {first}, relabelled."),
                advice.into(),
            ]));
        }
        if let Some(files) = &files {
            files.save(&contents)?;
        }
        Ok(MakeOutcome { file: files.map(|files| files.path(Part::Start)), ..MakeOutcome::made(level) })
    }
}
