//! A column is declared once: its name, meaning, type and value. Schemas, batches, JSON and docs follow from that.

use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::builder::{BooleanBuilder, Float64Builder, Int64Builder, StringBuilder};
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use serde_json::Value as Json;

use crate::sim::parameters::{Domain, Parameter, Parameters, Value};

/// A row of a table as a JSON object, with its columns in their order.
pub type Record = serde_json::Map<String, Json>;

/// Only types that every reader takes: Spark and pandas trip over unsigned integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColumnType {
    Whole,
    Real,
    Switch,
    Text,
}

/// One value in a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Datum<'a> {
    Null,
    Whole(i64),
    Real(f64),
    Switch(bool),
    Text(&'a str),
}

impl<'a> Datum<'a> {
    pub(crate) fn whole(self) -> Option<i64> {
        match self {
            Self::Whole(number) => Some(number),
            Self::Switch(on) => Some(on.into()),
            _ => None,
        }
    }

    pub(crate) fn real(self) -> Option<f64> {
        if let Self::Real(number) = self { Some(number) } else { self.whole().map(|number| number as f64) }
    }

    pub(crate) fn text(self) -> Option<&'a str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// `None` if either is null, or only one is text.
    pub(crate) fn compare(self, other: Datum<'_>) -> Option<Ordering> {
        match (self, other) {
            (Self::Text(a), Datum::Text(b)) => Some(a.cmp(b)),
            (Self::Whole(a), Datum::Whole(b)) => Some(a.cmp(&b)),
            _ => self.real()?.partial_cmp(&other.real()?),
        }
    }
}

impl From<Datum<'_>> for Json {
    fn from(datum: Datum<'_>) -> Self {
        match datum {
            Datum::Null => Self::Null,
            Datum::Whole(number) => number.into(),
            Datum::Real(number) => number.into(),
            Datum::Switch(on) => on.into(),
            Datum::Text(text) => text.into(),
        }
    }
}

impl<'a> From<&'a Json> for Datum<'a> {
    fn from(json: &'a Json) -> Self {
        match json {
            Json::Bool(on) => Self::Switch(*on),
            Json::Number(number) => {
                number.as_i64().map(Self::Whole).or(number.as_f64().map(Self::Real)).unwrap_or(Self::Null)
            }
            Json::String(text) => Self::Text(text),
            _ => Self::Null,
        }
    }
}

impl From<Value> for Datum<'_> {
    fn from(value: Value) -> Self {
        match value {
            Value::Switch(on) => Self::Switch(on),
            Value::RandomSource(source) => Self::Text(source.name()),
            Value::Layout(layout) => Self::Text(layout.name()),
            Value::Simulator(simulator) => Self::Text(simulator.name()),
            Value::Whole(_) | Value::Share(_) => Self::Whole(value.number()),
        }
    }
}

/// A plain value's type says what kind of column it makes.
pub(super) trait Plain: 'static {
    const KIND: ColumnType;
    fn datum(self) -> Datum<'static>;
}

macro_rules! plain {
    ($($type:ty => $kind:ident),*) => {$(
        impl Plain for $type {
            const KIND: ColumnType = ColumnType::$kind;
            fn datum(self) -> Datum<'static> {
                Datum::$kind(self as _)
            }
        }
    )*};
}
plain!(i64 => Whole, u64 => Whole, u32 => Whole, f64 => Real, bool => Switch);

impl<T: Plain> Plain for Option<T> {
    const KIND: ColumnType = T::KIND;
    fn datum(self) -> Datum<'static> {
        self.map_or(Datum::Null, T::datum)
    }
}

/// What is known of a column, apart from its values.
#[derive(Debug)]
pub(crate) struct Heading {
    pub name: &'static str,
    pub help: &'static str,
    pub kind: ColumnType,
    /// Its value in rows that were stored before it existed: a parameter's default, and else null.
    pub in_older_files: Datum<'static>,
}

impl Heading {
    pub(super) fn array<'a>(&self, values: impl Iterator<Item = Datum<'a>>) -> ArrayRef {
        let switch = |datum| if let Datum::Switch(on) = datum { Some(on) } else { None };
        macro_rules! build {
            ($builder:expr, $value:expr) => {{
                let mut builder = $builder;
                // `append_option` does the same, but is not inlined, and this runs for every value of a table.
                values.for_each(|datum| match $value(datum) {
                    Some(value) => builder.append_value(value),
                    None => builder.append_null(),
                });
                Arc::new(builder.finish())
            }};
        }
        let (rows, _) = values.size_hint();
        match self.kind {
            ColumnType::Whole => build!(Int64Builder::with_capacity(rows), Datum::whole),
            ColumnType::Real => build!(Float64Builder::with_capacity(rows), Datum::real),
            ColumnType::Switch => build!(BooleanBuilder::with_capacity(rows), switch),
            ColumnType::Text => build!(StringBuilder::with_capacity(rows, 0), Datum::text),
        }
    }
}

pub(super) fn schema_of(headings: &[&Heading]) -> SchemaRef {
    let field = |heading: &&Heading| {
        let data_type = match heading.kind {
            ColumnType::Whole => DataType::Int64,
            ColumnType::Real => DataType::Float64,
            ColumnType::Switch => DataType::Boolean,
            ColumnType::Text => DataType::Utf8,
        };
        Field::new(heading.name, data_type, true)
    };
    Arc::new(Schema::new(headings.iter().map(field).collect::<Vec<_>>()))
}

pub(super) fn batch_of(schema: SchemaRef, arrays: Vec<ArrayRef>) -> RecordBatch {
    RecordBatch::try_new(schema, arrays).expect("the schema and the arrays come from the same headings")
}

type Getter<R> = Box<dyn Fn(&R) -> Datum<'_> + Send + Sync>;

pub(super) struct Column<R> {
    heading: Heading,
    get: Getter<R>,
}

impl<R: 'static> Column<R> {
    pub(super) fn new<T: Plain>(
        name: &'static str,
        help: &'static str,
        get: impl Fn(&R) -> T + Send + Sync + 'static,
    ) -> Self {
        Self {
            heading: Heading { name, help, kind: T::KIND, in_older_files: Datum::Null },
            get: Box::new(move |row| get(row).datum()),
        }
    }

    pub(super) fn text(
        name: &'static str,
        help: &'static str,
        get: impl Fn(&R) -> Option<&str> + Send + Sync + 'static,
    ) -> Self {
        Self {
            heading: Heading { name, help, kind: ColumnType::Text, in_older_files: Datum::Null },
            get: Box::new(move |row| get(row).map_or(Datum::Null, Datum::Text)),
        }
    }

    /// A column for each parameter, null where `get` gives no parameters, or those have no value for it.
    pub(super) fn parameters(get: fn(&R) -> Option<&Parameters>) -> impl Iterator<Item = Self> {
        Parameter::recorded().map(move |parameter| {
            let kind = match parameter.domain {
                Domain::Whole(..) | Domain::Cells => ColumnType::Whole,
                Domain::Switch => ColumnType::Switch,
                Domain::RandomSource | Domain::Layout | Domain::Simulator => ColumnType::Text,
            };
            let get: Getter<R> = Box::new(move |row| {
                get(row).and_then(|values| parameter.value(values)).map_or(Datum::Null, Datum::from)
            });
            Self {
                heading: Heading {
                    name: parameter.name,
                    help: parameter.help,
                    kind,
                    in_older_files: (parameter.get)(&Parameters::default()).into(),
                },
                get,
            }
        })
    }
}

/// The columns of a table, in order.
pub(super) struct Layout<R> {
    columns: Vec<Column<R>>,
    pub schema: SchemaRef,
}

impl<R> Layout<R> {
    pub(super) fn new(columns: Vec<Column<R>>) -> Self {
        let schema = schema_of(&columns.iter().map(|column| &column.heading).collect::<Vec<_>>());
        Self { columns, schema }
    }

    pub(super) fn headings(&self) -> impl Iterator<Item = &Heading> {
        self.columns.iter().map(|column| &column.heading)
    }
}

pub(super) trait Row: Sized + 'static {
    fn layout() -> &'static Layout<Self>;

    fn batch(rows: &[Self]) -> RecordBatch {
        let Layout { columns, schema } = Self::layout();
        let arrays = columns.iter().map(|column| column.heading.array(rows.iter().map(&column.get)));
        batch_of(schema.clone(), arrays.collect())
    }

    fn record(&self) -> Record {
        Self::layout()
            .columns
            .iter()
            .map(|column| (column.heading.name.to_owned(), (column.get)(self).into()))
            .collect()
    }
}

/// Implements [`Row`] from a function that lists the columns.
macro_rules! row_with_columns {
    ($row:ty, $columns:path) => {
        impl $crate::store::tables::column::Row for $row {
            fn layout() -> &'static $crate::store::tables::column::Layout<Self> {
                use $crate::store::tables::column::Layout;
                static LAYOUT: std::sync::LazyLock<Layout<$row>> = std::sync::LazyLock::new(|| Layout::new($columns()));
                &LAYOUT
            }
        }
    };
}
pub(super) use row_with_columns;

/// Reads back what [`Column::parameters`] wrote. Nulls and values out of range leave the default.
pub(super) fn parameters_of(record: &Record) -> Parameters {
    Parameters::with_values(name_of(record).is_some(), |parameter| {
        let json = record.get(parameter.name)?;
        parameter.parse(&json.as_str().map_or_else(|| json.to_string(), str::to_owned)).ok()
    })
}

/// The name of the file that a row is about, unless its board is generated.
pub(super) fn name_of(record: &Record) -> Option<&str> {
    record.get("name")?.as_str()
}
