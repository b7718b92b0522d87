//! `run --out`: the tables, and a copy of each file, so that the folder can replay its rows by itself.

use std::path::Path;

use super::one::Outcome;
use crate::cli::console;
use crate::cli::inputs::Input;
use crate::error::Result;
use crate::folder::{FileName, Manifest, Purpose, RowBlock, Store, WriteAccess};
use crate::measures::Detail;
use crate::tables::{Census, CensusRow, Origin, Record};
use crate::text::{counted, shown_path};

/// `run_id` is a file's position among the inputs, so a bad file leaves a gap.
pub(super) struct Saver<'a> {
    out: &'a Path,
    manifest: Manifest,
    access: WriteAccess,
    /// Opened for the first row, so that a command that gets to none leaves the folder as it was.
    store: Option<Store>,
    next: u64,
    rows: u64,
}

impl<'a> Saver<'a> {
    pub(super) fn new(out: &'a Path, inputs: &[Input], detail: Detail, access: WriteAccess) -> Result<Self> {
        let plan = Record::from_iter([("files".to_owned(), inputs.iter().map(|input| input.name.as_str()).collect())]);
        let manifest = Manifest::new(Purpose::Run, inputs.len().max(1) as u64, detail, plan);
        Store::admit(out, &manifest, &access)?;
        Ok(Self { out, manifest, access, store: None, next: 0, rows: 0 })
    }

    pub(super) fn add(&mut self, outcome: &Outcome) -> Result<()> {
        let spec = &outcome.spec;
        let run_id = outcome.rows.runs[0].run_id;
        let is_file = matches!(spec.origin, Origin::File(_));
        let scenarios =
            is_file.then(|| (FileName::Scenario(run_id as u64), spec.scenario.to_json())).into_iter().collect();
        let mut census = Census::default();
        census.count(Some(&outcome.summary), true);
        let census = vec![CensusRow {
            combination: 0,
            parameters: (!is_file).then_some(spec.parameters),
            first_run_id: run_id,
            census,
        }];
        let runs = self.next..run_id as u64 + 1;
        self.next = runs.end;
        self.rows += 1;
        let open = || Store::open(self.out, self.manifest.clone(), self.manifest.all_runs(), 1, &self.access);
        let store = self.store.take().map_or_else(open, Ok)?;
        self.store.insert(store).add(RowBlock {
            runs,
            batches: outcome.rows.to_batches(),
            census,
            scenarios,
            ..RowBlock::default()
        })
    }

    pub(super) fn finish(self, is_complete: bool) -> Result<()> {
        let Some(mut store) = self.store else {
            console::note(format_args!("There is no run to write, so {} is left as it was.", shown_path(self.out)));
            return Ok(());
        };
        if is_complete {
            store.add(RowBlock { runs: self.next..self.manifest.runs, ..RowBlock::default() })?;
        }
        store.finish(crate::folder::TableSet::Original)?;
        store.contents.stray_warning().into_iter().for_each(console::warn);
        console::note(format_args!("Wrote {} to {}.", counted(self.rows, "run"), shown_path(self.out)));
        Ok(())
    }
}
