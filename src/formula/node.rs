//! The parts of a formula, and their values in a row.

use std::cmp::Ordering;

use serde_json::Value as Json;

use super::Field;
use super::operation::{Binary, Unary};
use super::value_set::ValueSet;
use crate::store::tables::{ColumnType, Scalar};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Node {
    /// A number, or in a comparison also text, true or false.
    Constant(Json),
    /// By its position among the formula's fields.
    Column(usize),
    Unary(Unary, Box<Node>),
    Binary(Binary, Box<[Node; 2]>),
    /// With the orderings that make it true.
    Comparison(&'static [Ordering], Box<[Node; 2]>),
    In {
        operand: Box<Node>,
        values: ValueSet,
        is_negated: bool,
    },
    IsNull {
        operand: Box<Node>,
        is_negated: bool,
    },
    /// The first, unless that is null.
    Coalesce(Box<[Node; 2]>),
    /// A condition, the value if it is true, and the value if it is false.
    If(Box<[Node; 3]>),
    /// `or` if true is decisive, and `and` if false is. As in SQL, a decisive side decides even if the other is null.
    Logic {
        decisive: bool,
        sides: Box<[Node; 2]>,
    },
}

/// Gives a row's value for a column, by its position among the formula's fields.
pub(super) type GetColumn<'g, 'a> = &'g dyn Fn(usize) -> Scalar<'a>;

impl Node {
    pub(super) fn kind(&self, fields: &[Field]) -> ColumnType {
        match self {
            Self::Column(field) => fields[*field].def.kind,
            Self::Constant(Json::String(_)) => ColumnType::Text,
            Self::Comparison(..) | Self::In { .. } | Self::IsNull { .. } | Self::Logic { .. } => ColumnType::Bool,
            Self::Constant(_) | Self::Unary(..) | Self::Binary(..) | Self::Coalesce(_) | Self::If(_) => {
                ColumnType::Float64
            }
        }
    }

    pub(super) fn operands_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Constant(_) | Self::Column(_) => &mut [],
            Self::Unary(_, operand) | Self::In { operand, .. } | Self::IsNull { operand, .. } => {
                std::slice::from_mut(operand)
            }
            Self::Binary(_, sides) | Self::Comparison(_, sides) | Self::Coalesce(sides) | Self::Logic { sides, .. } => {
                &mut sides[..]
            }
            Self::If(parts) => &mut parts[..],
        }
    }

    /// Adds the columns that must be true, or hold a tick, for it to be true.
    pub(super) fn add_required(&self, fields: &[Field], required: &mut Vec<Field>) {
        let operands = match self {
            Self::Logic { decisive: false, sides } => {
                for side in sides.iter() {
                    side.add_required(fields, required);
                }
                return;
            }
            Self::Column(_) => std::slice::from_ref(self),
            Self::Comparison(_, sides) => &sides[..],
            Self::In { operand, .. } | Self::IsNull { operand, .. } => std::slice::from_ref(&**operand),
            _ => &[],
        };
        let is_true_with = |value: Scalar<'static>| self.number(&|_| value) == Some(1.0);
        let has_one_variable = operands.iter().filter(|operand| !matches!(operand, Self::Constant(_))).count() == 1;
        for operand in operands {
            let &Self::Column(at) = operand else { continue };
            let def = fields[at].def;
            let must_be_true = def.kind == ColumnType::Bool && has_one_variable && !is_true_with(Scalar::Bool(false));
            if (must_be_true || def.is_null_for_never()) && !is_true_with(Scalar::Null) {
                required.push(fields[at]);
            }
        }
    }

    /// A column or a constant keeps its type, so that text and whole numbers of any size compare exactly.
    #[inline]
    fn scalar<'s, 'a: 's>(&'s self, get: GetColumn<'_, 'a>) -> Scalar<'s> {
        match self {
            Self::Constant(constant) => constant.into(),
            Self::Column(field) => get(*field),
            _ => self.number(get).map_or(Scalar::Null, Scalar::Float64),
        }
    }

    /// With 1 for true and 0 for false. `None` is null.
    pub(super) fn number(&self, get: GetColumn<'_, '_>) -> Option<f64> {
        let number = match self {
            Self::Constant(_) | Self::Column(_) => self.scalar(get).as_f64()?,
            Self::Unary(operation, operand) => operation.apply(operand.number(get)?),
            Self::Binary(operation, sides) => operation.apply(sides[0].number(get)?, sides[1].number(get)?),
            Self::Comparison(passing, sides) => {
                passing.contains(&sides[0].scalar(get).compare(sides[1].scalar(get))?).into()
            }
            Self::In { operand, values, is_negated } => (values.contains(operand.scalar(get))? != *is_negated).into(),
            Self::IsNull { operand, is_negated } => ((operand.scalar(get) == Scalar::Null) != *is_negated).into(),
            Self::Coalesce(sides) => sides[0].number(get).or_else(|| sides[1].number(get))?,
            Self::If(parts) => parts[if parts[0].number(get)? == 0.0 { 2 } else { 1 }].number(get)?,
            Self::Logic { decisive, sides } => match sides.each_ref().map(|side| side.number(get)) {
                values if values.contains(&Some((*decisive).into())) => (*decisive).into(),
                [left, right] => left.and(right)?,
            },
        };
        number.is_finite().then_some(number)
    }
}
