//! Columns as a user names them, in orders and filters.

use std::cmp::Ordering;

use serde_json::Value as Json;

use crate::error::{Error, Result, refuse};
use crate::tables::{Datum, Heading, Kind, Table};
use crate::text::{did_you_mean, lookup, quoted};

/// In the order in which a name is looked for.
const TABLES: [Table; 4] = [Table::Runs, Table::Measures, Table::Cells, Table::Ticks];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub table: Table,
    pub heading: &'static Heading,
}

impl Field {
    /// `name`, or `table.name`.
    pub(crate) fn named(text: &str) -> Result<Self> {
        let (table, name) = match text.split_once('.') {
            Some((table, name)) => (Some(Table::named(table)?), name),
            None => (None, text),
        };
        let tables = TABLES.into_iter().filter(|&other| table.is_none_or(|table| table == other));
        let fields: Vec<_> =
            tables.flat_map(|table| table.headings().into_iter().map(move |heading| Self { table, heading })).collect();
        lookup("column", name, fields.iter().map(|&field| (field.heading.name, field))).map_err(|_| {
            Error::Invalid(format!(
                "unknown column {}{}",
                quoted(text),
                did_you_mean(name, fields.iter().map(|field| field.heading.name))
            ))
        })
    }

    /// Its key in a joined row. Names in `cells` and `ticks` can clash with those in `runs`.
    pub(crate) fn key(self) -> String {
        match self.table {
            Table::Cells | Table::Ticks => format!("{}.{}", self.table.name(), self.heading.name),
            _ => self.heading.name.to_owned(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub field: Field,
    pub lowest_first: bool,
}

impl Order {
    /// A column, perhaps followed by `:min` or `:max`.
    pub(crate) fn parse(text: &str, lowest_first: bool) -> Result<Self> {
        let (name, lowest_first) = match text.split_once(':') {
            Some((name, way)) => {
                (name, lookup("direction", way, [("min", true), ("max", false), ("asc", true), ("desc", false)])?)
            }
            None => (text, lowest_first),
        };
        Ok(Self { field: Field::named(name)?, lowest_first })
    }
}

/// Longer signs first, each with the orderings that pass it.
const COMPARISONS: [(&str, &[Ordering]); 8] = {
    use Ordering::{Equal, Greater, Less};
    let differs: &[Ordering] = &[Less, Greater];
    [
        ("<=", &[Less, Equal]),
        (">=", &[Equal, Greater]),
        ("!=", differs),
        ("<>", differs),
        ("==", &[Equal]),
        ("=", &[Equal]),
        ("<", &[Less]),
        (">", &[Greater]),
    ]
};

#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub field: Field,
    passing: &'static [Ordering],
    /// One of them must pass.
    values: Vec<Json>,
}

impl Filter {
    /// `stable`, `not stable`, or a comparison such as `max_swap<=2`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let comparison = text.char_indices().find_map(|(at, _)| {
            COMPARISONS.iter().find_map(|&(sign, passing)| Some((&text[..at], passing, text[at..].strip_prefix(sign)?)))
        });
        let Some((name, passing, value)) = comparison else {
            let negated = text.strip_prefix('!').or(text.strip_prefix("not "));
            let field = Field::named(negated.unwrap_or(text))?;
            if field.heading.kind != Kind::Switch {
                refuse!("{0} is not true or false; compare it, as in \"{0}>=1\"", field.heading.name);
            }
            return Ok(Self::one_of(field, vec![negated.is_none().into()]));
        };
        let (field, value) = (Field::named(name)?, value.trim().trim_matches(['\'', '"']));
        let number = || {
            value.parse::<i64>().map(Json::from).ok().or(value
                .parse::<f64>()
                .ok()
                .map(Json::from)
                .filter(Json::is_number))
        };
        let value = match field.heading.kind {
            Kind::Text => value.into(),
            Kind::Switch => lookup("value", value, [("true", true), ("false", false)])?.into(),
            Kind::Whole | Kind::Real => number().ok_or_else(|| {
                Error::Invalid(format!("{} holds numbers, but is compared with {}", field.heading.name, quoted(value)))
            })?,
        };
        Ok(Self { field, passing, values: vec![value] })
    }

    pub(crate) fn one_of(field: Field, values: Vec<Json>) -> Self {
        Self { field, passing: &[Ordering::Equal], values }
    }

    /// A null passes nothing.
    pub(super) fn admits(&self, datum: Datum<'_>) -> bool {
        self.values
            .iter()
            .any(|value| datum.compare(value.into()).is_some_and(|ordering| self.passing.contains(&ordering)))
    }
}
