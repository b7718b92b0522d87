//! A column is declared once: its name, meaning, type and value. Schemas, batches, JSON and docs follow from that.

use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::builder::{BooleanBuilder, Float64Builder, Int64Builder, StringBuilder};
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use serde_json::Value as Json;

use crate::sim::parameters::{Domain, MIN_NEEDS, Parameter, Parameters, Scope, Value, parameters_in};

/// What `run_id` means in each table but `runs`.
pub(super) const RUN_ID: &str = "The run, as in `runs`";

/// A row of a table as a JSON object, with its columns in their order.
pub type Record = serde_json::Map<String, Json>;

/// Only types that every reader takes: Spark and pandas trip over unsigned integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColumnType {
    Int64,
    Float64,
    Bool,
    Text,
}

impl ColumnType {
    pub(crate) fn data_type(self) -> DataType {
        match self {
            Self::Int64 => DataType::Int64,
            Self::Float64 => DataType::Float64,
            Self::Bool => DataType::Boolean,
            Self::Text => DataType::Utf8,
        }
    }

    pub(crate) fn array<'a>(self, values: impl Iterator<Item = Scalar<'a>>) -> ArrayRef {
        let switch = |scalar| if let Scalar::Bool(on) = scalar { Some(on) } else { None };
        macro_rules! build {
            ($builder:expr, $value:expr) => {{
                let mut builder = $builder;
                // `append_option` does the same, but is not inlined, and this runs for every value of a table.
                for scalar in values {
                    match $value(scalar) {
                        Some(value) => builder.append_value(value),
                        None => builder.append_null(),
                    };
                }
                Arc::new(builder.finish())
            }};
        }
        let (rows, _) = values.size_hint();
        match self {
            ColumnType::Int64 => build!(Int64Builder::with_capacity(rows), Scalar::as_i64),
            ColumnType::Float64 => build!(Float64Builder::with_capacity(rows), Scalar::as_f64),
            ColumnType::Bool => build!(BooleanBuilder::with_capacity(rows), switch),
            ColumnType::Text => build!(StringBuilder::with_capacity(rows, 0), Scalar::as_str),
        }
    }
}

/// One value in a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar<'a> {
    Null,
    Int64(i64),
    Float64(f64),
    Bool(bool),
    Text(&'a str),
}

impl<'a> Scalar<'a> {
    pub(crate) fn as_i64(self) -> Option<i64> {
        match self {
            Self::Int64(number) => Some(number),
            Self::Bool(on) => Some(on.into()),
            _ => None,
        }
    }

    pub(crate) fn as_f64(self) -> Option<f64> {
        if let Self::Float64(number) = self { Some(number) } else { self.as_i64().map(|number| number as f64) }
    }

    pub(crate) fn as_str(self) -> Option<&'a str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// `None` if either is null, or only one is text.
    pub(crate) fn compare(self, other: Scalar<'_>) -> Option<Ordering> {
        match (self, other) {
            (Self::Text(a), Scalar::Text(b)) => Some(a.cmp(b)),
            (Self::Int64(a), Scalar::Int64(b)) => Some(a.cmp(&b)),
            _ => self.as_f64()?.partial_cmp(&other.as_f64()?),
        }
    }
}

impl From<Scalar<'_>> for Json {
    fn from(scalar: Scalar<'_>) -> Self {
        match scalar {
            Scalar::Null => Self::Null,
            Scalar::Int64(number) => number.into(),
            Scalar::Float64(number) => number.into(),
            Scalar::Bool(on) => on.into(),
            Scalar::Text(text) => text.into(),
        }
    }
}

impl<'a> From<&'a Json> for Scalar<'a> {
    fn from(json: &'a Json) -> Self {
        match json {
            Json::Bool(on) => Self::Bool(*on),
            Json::Number(number) => {
                number.as_i64().map(Self::Int64).or(number.as_f64().map(Self::Float64)).unwrap_or(Self::Null)
            }
            Json::String(text) => Self::Text(text),
            _ => Self::Null,
        }
    }
}

impl From<Value> for Scalar<'_> {
    fn from(value: Value) -> Self {
        match value {
            Value::Bool(on) => Self::Bool(on),
            Value::Name(name, _) => Self::Text(name),
            Value::Int64(_) | Value::Share(_) => Self::Int64(value.number()),
        }
    }
}

/// A plain value's type says what kind of column it makes.
pub(super) trait Plain: 'static {
    const KIND: ColumnType;
    fn scalar(self) -> Scalar<'static>;
}

macro_rules! plain {
    ($($type:ty => $kind:ident),*) => {$(
        impl Plain for $type {
            const KIND: ColumnType = ColumnType::$kind;
            fn scalar(self) -> Scalar<'static> {
                Scalar::$kind(self as _)
            }
        }
    )*};
}
plain!(i64 => Int64, u64 => Int64, u32 => Int64, f64 => Float64, bool => Bool);

impl<T: Plain> Plain for Option<T> {
    const KIND: ColumnType = T::KIND;
    fn scalar(self) -> Scalar<'static> {
        self.map_or(Scalar::Null, T::scalar)
    }
}

/// What is known of a column, apart from its values.
#[derive(Debug)]
pub(crate) struct ColumnDef {
    pub name: &'static str,
    pub help: &'static str,
    pub kind: ColumnType,
    /// The parameter whose values it holds, if any.
    pub parameter: Option<&'static Parameter>,
}

impl ColumnDef {
    /// Its values in so many rows that were stored before it existed: null, or a parameter's default. For a parameter of the
    /// generator that depends on the rows' `needs`, which is null for a file.
    pub(super) fn in_older_rows(&self, rows: usize, needs: Option<&ArrayRef>) -> ArrayRef {
        let default = self.parameter.map_or(Scalar::Null, |parameter| (parameter.get)(&Parameters::default()).into());
        match needs {
            Some(needs) if self.name == MIN_NEEDS => needs.clone(),
            Some(needs) if self.follows_needs() => {
                self.kind.array((0..rows).map(|row| if needs.is_valid(row) { default } else { Scalar::Null }))
            }
            _ => self.kind.array(std::iter::repeat_n(default, rows)),
        }
    }

    /// Whether [`Self::in_older_rows`] takes `needs`.
    pub(super) fn follows_needs(&self) -> bool {
        self.parameter.is_some_and(|parameter| parameter.scope == Scope::Generator)
    }
}

pub(super) fn schema_of(defs: &[&ColumnDef]) -> SchemaRef {
    let field = |def: &&ColumnDef| Field::new(def.name, def.kind.data_type(), true);
    Arc::new(Schema::new(defs.iter().map(field).collect::<Vec<_>>()))
}

pub(crate) fn batch_of(schema: SchemaRef, arrays: Vec<ArrayRef>) -> RecordBatch {
    RecordBatch::try_new(schema, arrays).expect("the schema and the arrays come from the same definitions")
}

type Getter<R> = Box<dyn Fn(&R) -> Scalar<'_> + Send + Sync>;

pub(super) struct Column<R> {
    def: ColumnDef,
    get: Getter<R>,
}

impl<R: 'static> Column<R> {
    pub(super) fn new<T: Plain>(
        name: &'static str,
        help: &'static str,
        get: impl Fn(&R) -> T + Send + Sync + 'static,
    ) -> Self {
        Self {
            def: ColumnDef { name, help, kind: T::KIND, parameter: None },
            get: Box::new(move |row| get(row).scalar()),
        }
    }

    pub(super) fn text(
        name: &'static str,
        help: &'static str,
        get: impl Fn(&R) -> Option<&str> + Send + Sync + 'static,
    ) -> Self {
        Self {
            def: ColumnDef { name, help, kind: ColumnType::Text, parameter: None },
            get: Box::new(move |row| get(row).map_or(Scalar::Null, Scalar::Text)),
        }
    }

    /// A column for each parameter, null where `get` gives no parameters, or those have no value for it. Those of the board
    /// come first.
    pub(super) fn parameters(get: fn(&R) -> Option<&Parameters>) -> impl Iterator<Item = Self> {
        let mut parameters: Vec<_> = Parameter::recorded().collect();
        parameters.sort_by_key(|parameter| matches!(parameter.scope, Scope::Run | Scope::Saved | Scope::Stored(..)));
        parameters.into_iter().map(move |parameter| {
            let kind = match parameter.domain {
                Domain::Int64(..) | Domain::Cells(_) => ColumnType::Int64,
                Domain::Bool => ColumnType::Bool,
                Domain::Name(_) => ColumnType::Text,
            };
            let get: Getter<R> = Box::new(move |row| {
                get(row).and_then(|values| parameter.value(values)).map_or(Scalar::Null, Scalar::from)
            });
            Self {
                def: ColumnDef { name: parameter.name, help: parameter.help, kind, parameter: Some(parameter) },
                get,
            }
        })
    }
}

/// The columns of a table, in order.
pub(super) struct Columns<R> {
    columns: Vec<Column<R>>,
    pub schema: SchemaRef,
}

impl<R> Columns<R> {
    pub(super) fn new(columns: Vec<Column<R>>) -> Self {
        let schema = schema_of(&columns.iter().map(|column| &column.def).collect::<Vec<_>>());
        Self { columns, schema }
    }

    pub(super) fn defs(&self) -> impl Iterator<Item = &ColumnDef> {
        self.columns.iter().map(|column| &column.def)
    }
}

pub(super) trait Row: Sized + 'static {
    fn layout() -> &'static Columns<Self>;

    fn batch(rows: &[Self]) -> RecordBatch {
        let Columns { columns, schema } = Self::layout();
        let arrays = columns.iter().map(|column| column.def.kind.array(rows.iter().map(&column.get)));
        batch_of(schema.clone(), arrays.collect())
    }

    /// Null for a column of another table.
    fn value(&self, def: &ColumnDef) -> Scalar<'_> {
        let column = Self::layout().columns.iter().find(|column| std::ptr::eq(&column.def, def));
        column.map_or(Scalar::Null, |column| (column.get)(self))
    }

    fn record(&self) -> Record {
        Self::layout().columns.iter().map(|column| (column.def.name.to_owned(), (column.get)(self).into())).collect()
    }
}

/// Implements [`Row`] from a function that lists the columns.
macro_rules! row_with_columns {
    ($row:ty, $columns:path) => {
        impl $crate::store::tables::column::Row for $row {
            fn layout() -> &'static $crate::store::tables::column::Columns<Self> {
                use $crate::store::tables::column::Columns;
                static LAYOUT: std::sync::LazyLock<Columns<$row>> =
                    std::sync::LazyLock::new(|| Columns::new($columns()));
                &LAYOUT
            }
        }
    };
}
pub(super) use row_with_columns;

/// Reads back what [`Column::parameters`] wrote.
pub(super) fn parameters_of(record: &Record) -> Parameters {
    parameters_in(record, name_of(record).is_some())
}

/// The name of the file that a row is about, unless its board is generated.
pub(super) fn name_of(record: &Record) -> Option<&str> {
    record.get("name")?.as_str()
}
