//! A search's folder: its finds as game files, with `runs` and `measures` tables.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::archive::Find;
use super::options::SearchOptions;
use super::space::DesignSpace;
use crate::sim::model::Scenario;
use crate::sim::parameters::{Parameter, Parameters};
use crate::store::folder::{FileName, Manifest, Purpose, RowBlock, Store, WriteAccess};
use crate::store::safe_write::{Guard, Target};
use crate::store::tables::{Census, CensusRow, Origin, Record, Rows, RunRow, Table};
use crate::support::Result;

/// A folder that a search has claimed.
pub(crate) struct FindsFolder {
    store: Store,
    guard: Guard,
    /// By `run_id`. A find keeps its place for as long as its lineage is among the elites.
    saved: Vec<Find>,
}

fn manifest(options: &SearchOptions, plan: Record) -> Manifest {
    Manifest::new(Purpose::Search, options.finds as u64, options.tables(), plan)
}

impl FindsFolder {
    /// Whether the folder can be written, which is known before there is a board to start from.
    pub(crate) fn check(path: &Path, options: &SearchOptions, access: &WriteAccess) -> Result<()> {
        Store::admit(path, &manifest(options, Record::new()), access).map(drop)
    }

    pub(crate) fn open(path: &Path, space: &DesignSpace, options: &SearchOptions, access: WriteAccess) -> Result<Self> {
        let mut plan = Record::from_iter([
            ("goal".to_owned(), json!(options.target.text())),
            ("finds".to_owned(), json!(options.finds)),
            ("seed".to_owned(), json!(options.seed)),
        ]);
        plan.extend(options.objective.as_ref().map(|objective| {
            (if objective.minimizes { "minimize" } else { "maximize" }.to_owned(), json!(objective.formula.key()))
        }));
        let terms: Record = options.score.terms().map(|(name, formula)| (name.to_owned(), formula.into())).collect();
        plan.extend((!terms.is_empty()).then(|| ("score".to_owned(), terms.into())));
        let has_recipe = !space.keeps_start || space.is_uniform();
        let is_default = |parameter: &Parameter| {
            parameter.is_derived_in(&space.parameters)
                || (parameter.get)(&space.parameters) == (parameter.get)(&Parameters::default())
        };
        let described = Parameter::recorded()
            .filter(|parameter| parameter.applies_to_files() || !parameter.is_later() || !is_default(parameter))
            .filter(|parameter| !["rng", "layout"].contains(&parameter.name))
            .filter(|parameter| has_recipe || parameter.value(&space.parameters).is_some());
        plan.extend(described.map(|parameter| (parameter.name.to_owned(), (parameter.get)(&space.parameters).into())));
        Ok(Self {
            store: Store::open(path, manifest(options, plan), vec![0..options.finds as u64; 1], &access)?,
            guard: access.guard,
            saved: Vec::new(),
        })
    }

    /// `finds` has the best first.
    pub(crate) fn save(&mut self, finds: &[&Find]) -> Result<()> {
        let mut scenarios = Vec::new();
        for &find in finds {
            let is_gone = |saved: &Find| finds.iter().all(|find| find.lineage != saved.lineage);
            let own = self.saved.iter().position(|saved| saved.lineage == find.lineage);
            let at = own.or_else(|| self.saved.iter().position(is_gone)).unwrap_or(self.saved.len());
            if self.saved.get(at).is_none_or(|saved| saved.scenario != find.scenario) {
                scenarios.push((FileName::Find(at as u64), find.scenario.to_json()));
                self.saved.splice(at..self.saved.len().min(at + 1), [find.clone()]);
            }
        }
        scenarios.extend(finds.first().map(|best| (FileName::Best, best.scenario.to_json())));
        let rows = self.rows();
        let mut census = Census::default();
        for find in &self.saved {
            census.count(&find.summary, find.scenario.ticks, true);
        }
        let census = vec![CensusRow { combination: 0, name: None, parameters: None, first_run_id: 0, census }];
        self.store.add(RowBlock {
            runs: 0..self.saved.len() as u64,
            batches: rows.to_batches(),
            census,
            scenarios,
            ..RowBlock::default()
        })?;
        self.store.save()
    }

    /// For a search without finds.
    pub(crate) fn save_closest(&self, scenario: &Scenario) -> Result<PathBuf> {
        let path = FileName::Closest.path_in(&self.store.folder.path);
        self.guard.write(Target::chosen(&path), scenario.to_json().as_bytes())?;
        Ok(path)
    }

    /// The `run_id` that a saved find has, and its file.
    pub(crate) fn place_of(&self, find: &Find) -> Option<(u64, PathBuf)> {
        let run_id = self.saved.iter().position(|saved| saved.lineage == find.lineage)? as u64;
        Some((run_id, self.store.folder.scenario_file(run_id)))
    }

    fn rows(&self) -> Rows {
        let mut rows = Rows::default();
        for (find, run_id) in self.saved.iter().zip(0..) {
            let name = FileName::Find(run_id as u64).file_name();
            let parameters = Parameters::of_file(&find.scenario);
            let row =
                RunRow { run_id, combination: 0, origin: Origin::named(&name), parameters, summary: find.summary };
            rows.add(row, Some(find.measures));
            rows.add_board(run_id, self.store.folder.manifest.has(Table::Boards).then(|| find.scenario.features()));
        }
        rows
    }
}
