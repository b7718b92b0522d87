//! One table, which other libraries take through Arrow's C stream interface.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use arrow_array::cast::AsArray;
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::types::{Float64Type, Int64Type};
use arrow_array::{ArrayRef, RecordBatch, RecordBatchIterator};
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use arrow_schema::ffi::FFI_ArrowSchema;
use arrow_schema::{ArrowError, DataType, SchemaRef};
use cellsweep::frontend::{aligned, printable, records_of, shown_json};
use cellsweep::{Error, Folder, MemoryTables, Result, RunOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyList, PyType};

use crate::call::Call;
use crate::errors::OrRaise;

type BatchIterator = Box<dyn Iterator<Item = Result<RecordBatch>> + Send>;
/// What `pickle` gives the constructor: the table's name, any folder, and in Arrow's IPC format its columns and any rows in memory.
type PickledTable = (String, Option<PathBuf>, Vec<u8>);

/// The name of `runs` with the tables beside it.
pub(crate) const JOINED: &str = "joined";

/// What Python's `Table` holds. Of a folder's table, it reads only the columns of its schema.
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

    pub(crate) fn joined_in_folder(path: &Path) -> Result<Self> {
        let schema = Folder::open(path, &RunOptions::new())?.joined_schema();
        Ok(Self { name: JOINED.to_owned(), schema, rows: TableRows::Folder(path.to_owned(), cellsweep::Table::Runs) })
    }

    pub(crate) fn batches_in_memory(&self) -> &[RecordBatch] {
        if let TableRows::Memory(batches) = &self.rows { batches } else { &[] }
    }

    fn read(&self, call: &Call<'_>) -> PyResult<BatchIterator> {
        Ok(match self.rows.clone() {
            TableRows::Memory(batches) => Box::new(batches.into_iter().map(Ok)),
            TableRows::Folder(path, table) => {
                let columns: Vec<_> = self.columns().into_iter().map(str::to_owned).collect();
                Box::new(call.run("row", move |_, options| Folder::open(path, options)?.select(table, &columns))?)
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
        let reader = StreamReader::try_new(ipc, None).map_err(arrow_error)?;
        let schema = reader.schema();
        let rows = match folder {
            Some(folder) if name == JOINED => TableRows::Folder(folder, cellsweep::Table::Runs),
            Some(folder) => TableRows::Folder(folder, table_named(&name).or_raise()?),
            None => {
                TableRows::Memory(py.detach(|| reader.collect::<std::result::Result<_, _>>()).map_err(arrow_error)?)
            }
        };
        Ok(Self { name, schema, rows })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, PickledTable)> {
        let ipc = py.detach(|| self.to_ipc()).map_err(arrow_error)?;
        Ok((py.get_type::<Self>(), (self.name.clone(), self.folder().map(Path::to_owned), ipc)))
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

    /// The same with only the columns at these positions.
    fn select(&self, columns: Vec<usize>) -> PyResult<Self> {
        let rows = match &self.rows {
            TableRows::Memory(batches) => {
                let batches = batches.iter().map(|batch| batch.project(&columns).map_err(arrow_error));
                TableRows::Memory(batches.collect::<PyResult<_>>()?)
            }
            in_folder => in_folder.clone(),
        };
        Ok(Self { name: self.name.clone(), schema: self.schema.project(&columns).map_err(arrow_error)?.into(), rows })
    }

    /// So many of its first rows in memory, below the names of the columns.
    fn to_text(&self, rows: usize) -> String {
        let names = self.columns().into_iter().map(|name| printable(name).into()).collect();
        let records = self.batches_in_memory().iter().flat_map(records_of).take(rows);
        aligned([names].into_iter().chain(records.map(|record| record.values().map(shown_json).collect())))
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

#[pymethods]
impl Batches {
    /// The next batch's values, column by column; `None` after the last.
    fn next_columns<'py>(&self, py: Python<'py>) -> PyResult<Option<Vec<Bound<'py, PyList>>>> {
        let batch = py.detach(|| self.0.lock().ok()?.next()).transpose().or_raise()?;
        batch.map(|batch| batch.columns().iter().map(|array| list_of(py, array)).collect()).transpose()
    }
}

fn list_of<'py>(py: Python<'py>, array: &ArrayRef) -> PyResult<Bound<'py, PyList>> {
    match array.data_type() {
        DataType::Int64 => PyList::new(py, array.as_primitive::<Int64Type>()),
        DataType::Float64 => PyList::new(py, array.as_primitive::<Float64Type>()),
        DataType::Boolean => PyList::new(py, array.as_boolean()),
        DataType::Utf8 => PyList::new(py, array.as_string::<i32>()),
        other => Err(PyValueError::new_err(format!("no table has a column of type {other}"))),
    }
}

fn arrow_error(error: ArrowError) -> PyErr {
    PyValueError::new_err(error.to_string())
}
