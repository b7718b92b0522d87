//! The functions that a formula can call.

use super::Field;
use super::node::Node;
use super::operation::{Binary, Unary};
use crate::store::tables::ColumnType;
use crate::support::{Result, lookup};

#[derive(Clone, Copy)]
pub(super) enum Function {
    OfOne(Unary),
    OfSeveral(Binary),
    /// The first that is not null.
    Coalesce,
    Clamp,
    If,
}

const FUNCTIONS: [(&str, Function); 12] = [
    ("abs", Function::OfOne(Unary::Abs)),
    ("sqrt", Function::OfOne(Unary::Sqrt)),
    ("ln", Function::OfOne(Unary::Ln)),
    ("exp", Function::OfOne(Unary::Exp)),
    ("round", Function::OfOne(Unary::Round)),
    ("floor", Function::OfOne(Unary::Floor)),
    ("ceil", Function::OfOne(Unary::Ceil)),
    ("min", Function::OfSeveral(Binary::Min)),
    ("max", Function::OfSeveral(Binary::Max)),
    ("clamp", Function::Clamp),
    ("if", Function::If),
    ("coalesce", Function::Coalesce),
];

impl Function {
    pub(super) fn named(name: &str) -> Result<Self> {
        lookup("function", name, FUNCTIONS)
    }

    /// The call with these `values`. If they do not fit, the error says what it takes.
    pub(super) fn of(self, values: Vec<Node>, fields: &[Field]) -> std::result::Result<Node, &'static str> {
        match self {
            Self::OfOne(operation) => {
                let [value] = values.try_into().map_err(|_| "one value")?;
                Ok(Node::Unary(operation, value.into()))
            }
            Self::OfSeveral(operation) => in_pairs(values, |pair| Node::Binary(operation, pair)),
            Self::Coalesce => in_pairs(values, Node::Coalesce),
            Self::Clamp => {
                let [value, low, high] = values.try_into().map_err(|_| "a value, its lowest and its highest")?;
                Ok(Node::Binary(Binary::Min, [Node::Binary(Binary::Max, [value, low].into()), high].into()))
            }
            Self::If => match <[Node; 3]>::try_from(values) {
                Ok(parts) if parts[0].kind(fields) == ColumnType::Bool => Ok(Node::If(parts.into())),
                _ => Err("a condition, such as swaps > 0, and the values for true and for false"),
            },
        }
    }
}

/// Joins the values from left to right.
fn in_pairs(values: Vec<Node>, join: impl Fn(Box<[Node; 2]>) -> Node) -> std::result::Result<Node, &'static str> {
    let has_several = values.len() > 1;
    let joined = values.into_iter().reduce(|left, right| join([left, right].into()));
    joined.filter(|_| has_several).ok_or("two or more values of one row")
}
