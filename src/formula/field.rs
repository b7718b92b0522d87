//! Columns as a user names them.

use crate::store::tables::{ColumnDef, Table};
use crate::support::text::quoted;
use crate::support::{Error, Result, did_you_mean, lookup};

/// In the order in which a name is looked for.
const TABLES: [Table; 5] = [Table::Runs, Table::Measures, Table::Boards, Table::Cells, Table::Ticks];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub table: Table,
    pub def: &'static ColumnDef,
}

impl Field {
    /// `name`, or `table.name`.
    pub(crate) fn named(text: &str) -> Result<Self> {
        Self::named_beside(text, [])
    }

    /// The same where a mistyped name may also be meant for one of the `others`.
    pub(super) fn named_beside<'a>(text: &str, others: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let (table, name) = match text.split_once('.') {
            Some((table, name)) => (Some(Table::named(table)?), name),
            None => (None, text),
        };
        let tables = TABLES.into_iter().filter(|&other| table.is_none_or(|table| table == other));
        let fields: Vec<_> =
            tables.flat_map(|table| table.defs().into_iter().map(move |def| Self { table, def })).collect();
        lookup("column", name, fields.iter().map(|&field| (field.def.name, field))).map_err(|_| {
            Error::Invalid(format!(
                "unknown column {}{}",
                quoted(text),
                did_you_mean(name, others.into_iter().chain(fields.iter().map(|field| field.def.name as &str)))
            ))
        })
    }

    /// Whether it is about a cell or a tick, and not about a whole run.
    pub(crate) fn is_detail(self) -> bool {
        matches!(self.table, Table::Cells | Table::Ticks)
    }

    /// Its position in the list, to which it is added if need be.
    pub(crate) fn position_in(self, fields: &mut Vec<Self>) -> usize {
        fields.iter().position(|&other| other == self).unwrap_or_else(|| {
            fields.push(self);
            fields.len() - 1
        })
    }

    /// Its key in a joined row. Names in `cells` and `ticks` can clash with those in `runs`.
    pub(crate) fn key(self) -> String {
        match self.table {
            Table::Cells | Table::Ticks => format!("{}.{}", self.table.name(), self.def.name),
            _ => self.def.name.to_owned(),
        }
    }
}

impl PartialEq for Field {
    fn eq(&self, other: &Self) -> bool {
        (self.table, self.def.name) == (other.table, other.def.name)
    }
}
