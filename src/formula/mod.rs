//! Formulas over the columns of a row, such as `0.7*calm_index - strain_penalty/100000`, and the conditions, orders and scores made of them.

mod conditions;
mod field;
mod function;
mod never;
mod node;
mod operation;
mod order;
mod parse;
mod requirements;
mod score;
mod score_file;
mod sql;
mod term;
#[cfg(test)]
mod tests;
mod tokens;
mod value_set;
mod values;

pub(crate) use conditions::{conditions_of, one_of, read_conditions};
pub(crate) use field::Field;
pub(crate) use never::Never;
pub(crate) use order::{Order, split_formulas};
pub(crate) use requirements::Requirements;
pub(crate) use score::FINAL;
pub use score::Score;

use crate::store::tables::{Better, ColumnType, Record, RunValues, Scalar, Table};
use crate::support::text::printable;
use crate::support::{Error, Result, refuse};
use never::count_as_late;
use node::Node;
use parse::Parsed;
use term::Term;

/// A column, or a calculation with columns.
///
/// A calculation is done in doubles, with 1 for true and 0 for false. It is null if any of its parts is, and where it has no
/// finite result, as after a division by 0.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    /// As it was written.
    text: String,
    /// Whether that is the name of one of a score's terms.
    is_term: bool,
    /// The columns that it names, each once, also through terms. Only a term can have none.
    pub fields: Vec<Field>,
    root: Node,
    /// The columns in which never counts as a late tick.
    late: Vec<Field>,
    /// If it is probably not what was meant.
    pub warning: Option<String>,
}

/// However they are spaced or spelled.
impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.fields == other.fields && self.root == other.root
    }
}

impl From<Field> for Formula {
    fn from(field: Field) -> Self {
        Self::new(&field.key(), vec![field], Node::Column(0))
    }
}

impl From<Parsed<'_>> for Formula {
    fn from(Parsed { text, root, fields, warning, .. }: Parsed<'_>) -> Self {
        Self { warning, ..Self::new(text, fields, root) }
    }
}

impl Formula {
    fn new(text: &str, fields: Vec<Field>, root: Node) -> Self {
        Self { text: text.to_owned(), is_term: false, fields, root, late: Vec::new(), warning: None }
    }

    /// An error shows the text, and points at the mistake.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        Self::parse_with(text, &[])
    }

    fn parse_with(text: &str, terms: &[Term]) -> Result<Self> {
        // Only a column on its own may hold text.
        Field::named(text).map(Self::from).or_else(|_| parse::parse(text.trim(), terms).map(Self::from))
    }

    /// The column, if it is just one.
    pub(crate) fn column(&self) -> Option<Field> {
        matches!(self.root, Node::Column(_)).then(|| self.fields[0])
    }

    /// The first of its columns that is about a cell or a tick, and not about a whole run.
    pub(crate) fn detail_field(&self) -> Option<Field> {
        self.fields.iter().copied().find(|field| field.is_detail())
    }

    /// Refuses one that has such a column.
    pub(crate) fn check_is_of_a_run(&self) -> Result<()> {
        if let Some(field) = self.detail_field() {
            refuse!("{} is not a result of a whole run; expected columns of runs, measures or boards", field.key());
        }
        Ok(())
    }

    /// Whether it says that a run is won, in any spelling.
    pub(crate) fn is_won(&self) -> bool {
        let Node::IsNull { operand, is_negated: true } = &self.root else { return false };
        matches!(**operand, Node::Column(_)) && self.fields[0].key() == "won_tick"
    }

    /// Columns that must be true, or hold a tick, in each row in which it is true.
    pub(crate) fn required_columns(&self) -> Vec<Field> {
        let mut required = Vec::new();
        self.root.add_required(&self.fields, &mut required);
        required
    }

    /// The same under the same key, with a value where one of its columns says never.
    pub(crate) fn with_never(&self, never: Never) -> Result<Self> {
        let mut late = Self { text: self.key(), ..self.clone() };
        count_as_late(&mut late.root, never, &mut late.fields, &mut late.late)?;
        Ok(late)
    }

    /// Whether [`with_never`](Self::with_never) has put in a tick for this column.
    pub(crate) fn counts_as_late(&self, column: &str) -> bool {
        self.late.iter().any(|field| field.def.name == column)
    }

    /// Whether it does so for any of its columns.
    pub(crate) fn counts_never_as_late(&self) -> bool {
        self.fields.iter().any(|field| self.counts_as_late(field.def.name))
    }

    /// Which of its ends is the good one. That is only known of a column on its own, of `won`, and of a score.
    pub(crate) fn better(&self) -> Option<Better> {
        if self.is_won() || (self.is_term && self.text == FINAL) {
            Some(Better::High)
        } else {
            self.column()?.def.better()
        }
    }

    /// Its key in a row: a column's own, or else its text.
    pub(crate) fn key(&self) -> String {
        self.column().filter(|_| !self.is_term).map_or_else(|| self.text.clone(), Field::key)
    }

    /// The table of each of its columns.
    pub(crate) fn tables(&self) -> impl Iterator<Item = Table> {
        self.fields.iter().map(|field| field.table)
    }

    /// Whether it has a column that is null unless the damaged copies of a board were run.
    pub(crate) fn needs_resilience(&self) -> bool {
        self.fields.iter().any(|field| ["resilience", "extended_score"].contains(&field.def.name))
    }

    /// The refusal to rank by it, or to take its mean, where it has no value in any row.
    pub(crate) fn null_everywhere(&self) -> Error {
        let cause = if self.needs_resilience() { "; it takes measures that were made with resilience" } else { "" };
        Error::Invalid(format!("{} is null in every row, so it tells none from another{cause}", printable(&self.key())))
    }

    pub(crate) fn kind(&self) -> ColumnType {
        self.root.kind(&self.fields)
    }

    /// `get` gives the row's value for each of [`Self::fields`].
    #[inline]
    pub(crate) fn value<'a>(&self, get: impl Fn(usize) -> Scalar<'a>) -> Scalar<'a> {
        match self.root {
            Node::Column(field) => get(field),
            _ => match self.root.number(&get) {
                None => Scalar::Null,
                Some(number) if self.kind() == ColumnType::Bool => Scalar::Bool(number != 0.0),
                // Adding 0 turns -0 into 0, so that the two tie.
                Some(number) => Scalar::Float64(number + 0.0),
            },
        }
    }

    /// Whether a condition is true. A null is not.
    #[inline]
    pub(crate) fn holds<'a>(&self, get: impl Fn(usize) -> Scalar<'a>) -> bool {
        self.value(get) == Scalar::Bool(true)
    }

    pub(crate) fn value_of<'a>(&self, run: &'a RunValues) -> Scalar<'a> {
        self.value(|field| run.get(self.fields[field].table, self.fields[field].def))
    }

    /// Its value in a joined row.
    pub(crate) fn value_in<'a>(&self, record: &'a Record) -> Scalar<'a> {
        self.value(|field| record.get(&self.fields[field].key()).map_or(Scalar::Null, Scalar::from))
    }
}
