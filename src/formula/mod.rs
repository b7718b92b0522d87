//! Arithmetic over the columns of a row, such as `0.7*calm_index - strain_penalty/100000`.

mod field;
mod filter;
mod never;
mod order;
mod parse;
#[cfg(test)]
mod tests;
mod tokens;

use std::cmp::Ordering;

pub(crate) use field::Field;
pub(crate) use filter::Filter;
pub(crate) use never::Never;
pub(crate) use order::Order;

use crate::store::tables::{Better, ColumnType, Record, Scalar, Table};
use crate::support::text::printable;
use crate::support::{Error, Result};
use crate::sweep::plan::Keep;

/// A column, or a calculation with columns.
///
/// A calculation is done in doubles, with 1 for true and 0 for false. It is null if any of its parts is, and where it has no
/// finite result, as after a division by 0.
#[derive(Clone, Debug)]
pub(crate) struct Formula {
    /// As it was written.
    text: String,
    /// The columns that it names, each once. There is at least one.
    pub fields: Vec<Field>,
    root: Node,
    /// The columns in which never counts as a late tick.
    late: Vec<Field>,
}

#[derive(Clone, Debug)]
enum Node {
    Number(f64),
    /// By its position among the formula's fields.
    Column(usize),
    Unary(fn(f64) -> f64, Box<Node>),
    Binary(fn(f64, f64) -> f64, Box<[Node; 2]>),
    /// With the orderings that make it true.
    Comparison(&'static [Ordering], Box<[Node; 2]>),
    IsNull {
        operand: Box<Node>,
        is_negated: bool,
    },
    /// The first, unless that is null.
    Coalesce(Box<[Node; 2]>),
    /// `or` if true is decisive, and `and` if false is. As in SQL, a decisive side decides even if the other is null.
    Logic {
        decisive: bool,
        sides: Box<[Node; 2]>,
    },
}

impl From<Field> for Formula {
    fn from(field: Field) -> Self {
        Self { text: field.key(), fields: vec![field], root: Node::Column(0), late: Vec::new() }
    }
}

impl Formula {
    /// An error shows the text, and points at the mistake.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        // Only a column on its own may hold text.
        Field::named(text).map(Self::from).or_else(|_| parse::parse(text.trim()))
    }

    /// The column, if it is just one.
    pub(crate) fn column(&self) -> Option<Field> {
        matches!(self.root, Node::Column(_)).then(|| self.fields[0])
    }

    /// The first of its columns that is about a cell or a tick, and not about a whole run.
    pub(crate) fn detail_field(&self) -> Option<Field> {
        self.fields.iter().copied().find(|field| matches!(field.table, Table::Cells | Table::Ticks))
    }

    /// Whether it says that a run is won, in any spelling.
    pub(crate) fn is_won(&self) -> bool {
        let Node::IsNull { operand, is_negated: true } = &self.root else { return false };
        matches!(**operand, Node::Column(_)) && self.fields[0].key() == "won_tick"
    }

    /// What is sure to keep every run in which it is true.
    pub(crate) fn implied_keep(&self) -> Keep {
        self.root.implied_keep(&self.fields)
    }

    /// Which of its ends is the good one. That is only known of a column on its own, and of `won`.
    pub(crate) fn better(&self) -> Option<Better> {
        if self.is_won() { Some(Better::High) } else { self.column()?.def.better() }
    }

    /// Its key in a row: a column's own, or else its text.
    pub(crate) fn key(&self) -> String {
        self.column().map_or_else(|| self.text.clone(), Field::key)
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
            _ => match self.root.value(&|field| get(field).as_f64()) {
                None => Scalar::Null,
                Some(number) if self.kind() == ColumnType::Bool => Scalar::Bool(number != 0.0),
                // Adding 0 turns -0 into 0, so that the two tie.
                Some(number) => Scalar::Float64(number + 0.0),
            },
        }
    }

    /// Its value in a joined row.
    pub(crate) fn value_in<'a>(&self, record: &'a Record) -> Scalar<'a> {
        self.value(|field| record.get(&self.fields[field].key()).map_or(Scalar::Null, Scalar::from))
    }
}

impl Node {
    fn kind(&self, fields: &[Field]) -> ColumnType {
        match self {
            Self::Column(field) => fields[*field].def.kind,
            Self::Comparison(..) | Self::IsNull { .. } | Self::Logic { .. } => ColumnType::Bool,
            Self::Number(_) | Self::Unary(..) | Self::Binary(..) | Self::Coalesce(_) => ColumnType::Float64,
        }
    }

    fn implied_keep(&self, fields: &[Field]) -> Keep {
        let of_a_tick = |node: &Self| match *node {
            Self::Column(field) if fields[field].def.is_null_for_never() => fields[field].implied_keep(),
            _ => Keep::ALL,
        };
        match self {
            Self::Column(field) if self.kind(fields) == ColumnType::Bool => fields[*field].implied_keep(),
            Self::IsNull { operand, is_negated: true } => of_a_tick(operand),
            Self::Comparison(_, sides) => of_a_tick(&sides[0]).and(of_a_tick(&sides[1])),
            Self::Logic { decisive: false, sides } => sides[0].implied_keep(fields).and(sides[1].implied_keep(fields)),
            _ => Keep::ALL,
        }
    }

    fn value(&self, get: &dyn Fn(usize) -> Option<f64>) -> Option<f64> {
        let number = match self {
            Self::Number(number) => *number,
            Self::Column(field) => get(*field)?,
            Self::Unary(operation, operand) => operation(operand.value(get)?),
            Self::Binary(operation, sides) => operation(sides[0].value(get)?, sides[1].value(get)?),
            Self::Comparison(passing, sides) => {
                passing.contains(&sides[0].value(get)?.partial_cmp(&sides[1].value(get)?)?).into()
            }
            Self::IsNull { operand, is_negated } => (operand.value(get).is_none() != *is_negated).into(),
            Self::Coalesce(sides) => sides[0].value(get).or_else(|| sides[1].value(get))?,
            Self::Logic { decisive, sides } => match sides.each_ref().map(|side| side.value(get)) {
                values if values.contains(&Some((*decisive).into())) => (*decisive).into(),
                [left, right] => left.and(right)?,
            },
        };
        number.is_finite().then_some(number)
    }
}
