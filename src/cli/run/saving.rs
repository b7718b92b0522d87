//! `run --out`: the tables, and a copy of each file, so that the folder can replay its rows by itself.

use std::path::Path;

use super::one::Outcome;
use crate::cli::console;
use crate::cli::inputs::Input;
use crate::error::{Result, refuse};
use crate::folder::{Access, Chunk, Existing, Manifest, Purpose, Store};
use crate::measures::Detail;
use crate::output::disk;
use crate::stop::Stop;
use crate::tables::{Census, CensusRow, Origin, Record};
use crate::text::{counted, shown_path};

/// `run_id` is a file's position among the inputs, so a bad file leaves a gap.
pub(super) struct Saver {
    store: Store,
    next: u64,
    rows: u64,
}

impl Saver {
    pub(super) fn open(out: &Path, inputs: &[Input], detail: Detail, overwrite: bool, stop: &Stop) -> Result<Self> {
        let old_results = out.canonicalize().ok().filter(|out| overwrite && out.join("plan.json").exists());
        let is_inside = |input: &&Input| {
            old_results.as_ref().is_some_and(|out| input.path.canonicalize().is_ok_and(|path| path.starts_with(out)))
        };
        if let Some(input) = inputs.iter().find(is_inside) {
            refuse!("{} is in the folder that --overwrite would clear; choose another --out", shown_path(&input.path));
        }
        let plan = Record::from_iter([("files".to_owned(), inputs.iter().map(|input| input.name.as_str()).collect())]);
        let (runs, existing) =
            (inputs.len().max(1) as u64, if overwrite { Existing::Overwrite } else { Existing::Refuse });
        Ok(Self {
            store: Store::open(
                out,
                Manifest::new(Purpose::Run, runs, detail, plan),
                0..runs,
                1,
                &Access { notify: |notice| console::warn(notice), ..Access::new(existing, stop) },
            )?,
            next: 0,
            rows: 0,
        })
    }

    pub(super) fn add(&mut self, outcome: &Outcome) -> Result<()> {
        let (subject, run_id) = (&outcome.subject, outcome.rows.runs[0].run_id);
        let is_file = matches!(subject.origin, Origin::File(_));
        if is_file {
            disk::replace(&self.store.folder.scenario_file(run_id as u64), subject.scenario.to_json().as_bytes())?;
        }
        let mut census = Census::default();
        census.count(Some(&outcome.summary), true);
        let census = vec![CensusRow {
            combination: 0,
            parameters: (!is_file).then_some(subject.parameters),
            first_run_id: run_id,
            census,
        }];
        let runs = self.next..run_id as u64 + 1;
        (self.next, self.rows) = (runs.end, self.rows + 1);
        self.store.add(Chunk { runs, batches: outcome.rows.to_batches(), census })
    }

    pub(super) fn finish(mut self, is_complete: bool) -> Result<()> {
        if is_complete {
            self.store.add(Chunk {
                runs: self.next..self.store.folder.manifest.runs,
                batches: Vec::new(),
                census: Vec::new(),
            })?;
        }
        self.store.finish()?;
        console::note(format_args!("Wrote {} to {}.", counted(self.rows, "run"), shown_path(&self.store.folder.path)));
        Ok(())
    }
}
