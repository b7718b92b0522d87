//! One table, which other libraries take through Arrow's C stream interface.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchIterator};
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::ffi::FFI_ArrowSchema;
use arrow_schema::{ArrowError, SchemaRef};
use cellsweep::frontend::records_of;
use cellsweep::{Error, Folder, MemoryTables, Result, RunOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyType};

use crate::call::Call;
use crate::errors::OrRaise;
use crate::json::Json;

type BatchIterator = Box<dyn Iterator<Item = Result<RecordBatch>> + Send>;
/// What `pickle` gives the constructor: the table's name, and its folder or else its rows in Arrow's IPC format.
type PickledTable = (String, Option<PathBuf>, Vec<u8>);

/// What Python's `Table` holds.
#[pyclass(frozen, name = "Table", module = "cellsweep._native")]
pub(crate) struct PyTable {
    name: String,
    schema: SchemaRef,
    rows: TableRows,
}

#[derive(Clone)]
enum TableRows {
    Memory(Vec<RecordBatch>),
    Folder(PathBuf, cellsweep::Table),
}

pub(crate) fn table_named(name: &str) -> Result<cellsweep::Table> {
    cellsweep::Table::parse_list(name)?.pop().ok_or_else(|| Error::Invalid("expected the name of a table".into()))
}

impl PyTable {
    pub(crate) fn in_memory(tables: &MemoryTables, table: cellsweep::Table) -> Result<Self> {
        Ok(Self::of_batches(table.name(), tables.batches(table)?.to_vec()))
    }

    /// There must be a batch.
    pub(crate) fn of_batches(name: &str, batches: Vec<RecordBatch>) -> Self {
        Self { name: name.to_owned(), schema: batches[0].schema(), rows: TableRows::Memory(batches) }
    }

    pub(crate) fn in_folder(path: &Path, table: cellsweep::Table) -> Result<Self> {
        let schema = Folder::open(path, &RunOptions::new())?.schema(table)?;
        Ok(Self { name: table.name().to_owned(), schema, rows: TableRows::Folder(path.to_owned(), table) })
    }

    pub(crate) fn batches_in_memory(&self) -> &[RecordBatch] {
        if let TableRows::Memory(batches) = &self.rows { batches } else { &[] }
    }

    fn read(&self, call: &Call<'_>) -> PyResult<BatchIterator> {
        Ok(match self.rows.clone() {
            TableRows::Memory(batches) => Box::new(batches.into_iter().map(Ok)),
            TableRows::Folder(path, table) => {
                Box::new(call.run("row", move |_, options| Folder::open(path, options)?.batches(table))?)
            }
        })
    }

    fn to_ipc(&self) -> std::result::Result<Vec<u8>, ArrowError> {
        let mut writer = StreamWriter::try_new(Vec::new(), &self.schema)?;
        for batch in self.batches_in_memory() {
            writer.write(batch)?;
        }
        writer.into_inner()
    }
}

#[pymethods]
impl PyTable {
    #[new]
    fn from_parts(py: Python<'_>, name: String, folder: Option<PathBuf>, ipc: &[u8]) -> PyResult<Self> {
        if let Some(folder) = folder {
            let table = table_named(&name).or_raise()?;
            return Ok(Self { name, schema: table.schema(), rows: TableRows::Folder(folder, table) });
        }
        let read = || {
            let reader = StreamReader::try_new(ipc, None)?;
            let schema = reader.schema();
            Ok(Self { name, schema, rows: TableRows::Memory(reader.collect::<std::result::Result<_, _>>()?) })
        };
        py.detach(read).map_err(arrow_error)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, PickledTable)> {
        let parts = match &self.rows {
            TableRows::Folder(folder, _) => (self.name.clone(), Some(folder.clone()), Vec::new()),
            TableRows::Memory(_) => (self.name.clone(), None, py.detach(|| self.to_ipc()).map_err(arrow_error)?),
        };
        Ok((py.get_type::<Self>(), parts))
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    fn folder(&self) -> Option<&Path> {
        if let TableRows::Folder(folder, _) = &self.rows { Some(folder) } else { None }
    }

    fn columns(&self) -> Vec<&str> {
        self.schema.fields().iter().map(|field| field.name().as_str()).collect()
    }

    fn row_count(&self, call: Call<'_>) -> PyResult<u64> {
        match self.rows.clone() {
            TableRows::Memory(batches) => Ok(batches.iter().map(|batch| batch.num_rows() as u64).sum()),
            TableRows::Folder(path, table) => {
                call.run("row", move |_, options| Folder::open(path, options)?.row_count(table))
            }
        }
    }

    fn batches(&self, call: Call<'_>) -> PyResult<Batches> {
        self.read(&call).map(|batches| Batches(Mutex::new(batches)))
    }

    fn schema_capsule<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let schema = FFI_ArrowSchema::try_from(self.schema.as_ref()).map_err(arrow_error)?;
        PyCapsule::new_with_value(py, schema, c"arrow_schema")
    }

    /// The consumer may read the stream on any thread, so that never takes the GIL.
    fn stream_capsule<'py>(&self, call: Call<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let batches = self.read(&call)?.map(|batch| batch.map_err(|error| ArrowError::ExternalError(error.into())));
        let stream = FFI_ArrowArrayStream::new(Box::new(RecordBatchIterator::new(batches, self.schema.clone())));
        PyCapsule::new_with_value(call.py(), stream, c"arrow_array_stream")
    }
}

/// A table's rows as plain Python values, a batch at a time.
#[pyclass(frozen, module = "cellsweep._native")]
pub(crate) struct Batches(Mutex<BatchIterator>);

impl Batches {
    fn next(&self, py: Python<'_>) -> PyResult<Option<RecordBatch>> {
        py.detach(|| self.0.lock().ok()?.next()).transpose().or_raise()
    }
}

#[pymethods]
impl Batches {
    /// The rows of the next batch; `None` after the last.
    fn next_rows(&self, py: Python<'_>) -> PyResult<Option<Json>> {
        Ok(self.next(py)?.map(|batch| py.detach(|| Json(records_of(&batch).collect()))))
    }

    /// The next batch's values in the column at this position.
    fn next_values(&self, py: Python<'_>, column: usize) -> PyResult<Option<Json>> {
        let batch = self.next(py)?.map(|batch| batch.project(&[column])).transpose().map_err(arrow_error)?;
        Ok(batch.map(|batch| py.detach(|| Json(records_of(&batch).flat_map(|row| row.into_values()).collect()))))
    }
}

fn arrow_error(error: ArrowError) -> PyErr {
    PyValueError::new_err(error.to_string())
}
