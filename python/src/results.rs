//! The tables of some runs, in memory or in a folder.

use std::path::{Path, PathBuf};

use cellsweep::frontend::shown_path;
use cellsweep::{Error, Folder, MemoryTables, Result, RunOptions};
use pyo3::prelude::*;
use pyo3::types::PyType;
use serde_json::json;

use crate::call::Call;
use crate::errors::OrRaise;
use crate::json::Json;
use crate::scenario::Spec;
use crate::score_arg::{ScoreArg, score_of};
use crate::table::{JOINED, PyTable, table_named};

/// What Python's `Results` holds.
#[pyclass(frozen, module = "cellsweep._native")]
pub(crate) struct Results(pub Storage);

#[derive(Clone)]
pub(crate) enum Storage {
    Memory(MemoryTables),
    /// It is opened anew for each use, as a sweep may have added to it.
    Folder(PathBuf),
}

/// What `pickle` gives the constructor: a folder, or else a plan with its tables.
type PickledResults = (Option<PathBuf>, String, Vec<PyTable>);

impl Results {
    pub(crate) fn in_memory(tables: MemoryTables) -> Self {
        Self(Storage::Memory(tables))
    }

    /// It keeps the whole path, so that it still works from another working folder.
    pub(crate) fn in_folder(path: &Path) -> Result<Self> {
        Ok(Self(Storage::Folder(std::path::absolute(path)?)))
    }
}

#[pymethods]
impl Results {
    #[staticmethod]
    fn open(call: Call<'_>, folder: PathBuf) -> PyResult<Self> {
        call.run("run", move |_, options| Self::in_folder(Folder::open(folder, options)?.path()))
    }

    #[new]
    fn from_parts(folder: Option<PathBuf>, plan: &str, tables: Vec<PyRef<'_, PyTable>>) -> PyResult<Self> {
        if let Some(folder) = folder {
            return Ok(Self(Storage::Folder(folder)));
        }
        let damaged = |error| Error::Invalid(format!("the pickled results are damaged: {error}"));
        let mut batches = Vec::new();
        for table in tables {
            let name = table_named(table.name()).or_raise()?;
            batches.extend(table.batches_in_memory().iter().map(|batch| (name, batch.clone())));
        }
        let tables =
            serde_json::from_str(plan).map_err(damaged).and_then(|plan| MemoryTables::from_parts(&plan, batches));
        tables.map(Self::in_memory).or_raise()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, PickledResults)> {
        let parts = match &self.0 {
            Storage::Folder(folder) => (Some(folder.clone()), String::new(), Vec::new()),
            Storage::Memory(tables) => {
                let all = tables.tables().into_iter().map(|table| PyTable::in_memory(tables, table));
                let plan = py.detach(|| tables.plan_to_json(&RunOptions::new())).or_raise()?;
                (None, plan.to_string(), all.collect::<Result<_>>().or_raise()?)
            }
        };
        Ok((py.get_type::<Self>(), parts))
    }

    fn folder(&self) -> Option<&Path> {
        if let Storage::Folder(folder) = &self.0 { Some(folder) } else { None }
    }

    fn table_names(&self, py: Python<'_>) -> PyResult<Vec<&'static str>> {
        let tables = match &self.0 {
            Storage::Memory(tables) => tables.tables(),
            Storage::Folder(path) => py.detach(|| Folder::open(path, &RunOptions::new())).or_raise()?.tables(),
        };
        Ok(tables.into_iter().map(cellsweep::Table::name).collect())
    }

    fn table(&self, py: Python<'_>, name: &str) -> PyResult<PyTable> {
        let table = table_named(name).or_raise()?;
        match &self.0 {
            Storage::Memory(tables) => PyTable::in_memory(tables, table),
            Storage::Folder(path) => py.detach(|| PyTable::in_folder(path, table)),
        }
        .or_raise()
    }

    fn joined(&self, py: Python<'_>) -> PyResult<PyTable> {
        match &self.0 {
            Storage::Memory(tables) => Ok(PyTable::of_batches(JOINED, tables.joined())),
            Storage::Folder(path) => py.detach(|| PyTable::joined_in_folder(path)).or_raise(),
        }
    }

    fn spec(&self, call: Call<'_>) -> PyResult<Spec> {
        let place = self.0.clone();
        call.run("run", move |mut keywords, options| {
            let run_id = keywords.u64("run_id")?.ok_or_else(|| Error::Invalid("run_id: expected a number".into()))?;
            match place {
                Storage::Memory(tables) => tables.run_spec(run_id, options),
                Storage::Folder(path) => Folder::open(path, options)?.run_spec(run_id),
            }
            .map(Spec::from)
        })
    }

    fn status(&self, call: Call<'_>) -> PyResult<Json> {
        let place = self.0.clone();
        call.run("run", move |_, options| match place {
            Storage::Memory(_) => {
                Err(Error::Invalid("these results are in memory, and only a folder has a status".into()))
            }
            Storage::Folder(path) => Ok(Json(json!(Folder::open(path, options)?.status()?))),
        })
    }

    fn scores(&self, call: Call<'_>, score: ScoreArg) -> PyResult<PyTable> {
        let place = self.0.clone();
        call.run("row", move |_, options| {
            let score = score_of(Some(score))?;
            match place {
                Storage::Memory(tables) => score.tabulate_in_memory(&tables, options),
                Storage::Folder(path) => score.tabulate(&Folder::open(path, options)?),
            }
            .map(|batches| PyTable::of_batches("scores", batches))
        })
    }

    /// The name and the query of each view of a folder; `None` in memory.
    fn view_queries(&self, call: Call<'_>) -> PyResult<Option<Vec<(&'static str, String)>>> {
        let Storage::Folder(path) = self.0.clone() else { return Ok(None) };
        call.run("row", move |_, options| Folder::open(path, options)?.view_queries().map(Some))
    }

    fn save(&self, call: Call<'_>, folder: PathBuf) -> PyResult<Self> {
        let place = self.0.clone();
        call.run("row", move |mut keywords, options| {
            let overwrites = keywords.is_on("overwrite")?;
            keywords.refuse_others()?;
            match place {
                Storage::Memory(tables) => Self::in_folder(tables.save(folder, overwrites, options)?.path()),
                Storage::Folder(path) => Err(Error::Invalid(format!(
                    "these results are in a folder already; to have them elsewhere, copy {}",
                    shown_path(&path)
                ))),
            }
        })
    }
}
