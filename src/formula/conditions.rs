//! Conditions on rows: those of `--where`, and those that parameters stand for. Each is a formula that is true or false.

use std::cmp::Ordering;

use serde_json::Value as Json;

use super::node::Node;
use super::parse::parse_conditions;
use super::value_set::ValueSet;
use super::{Field, Formula, Score};
use crate::sim::parameters::{Value, ValueLists};
use crate::store::tables::ColumnType;
use crate::support::text::printable;
use crate::support::{Result, Steps, refuse};

/// Reads texts that each have conditions with commas between them.
pub(crate) fn read_conditions(texts: &[String], score: &Score) -> Result<Vec<Formula>> {
    let mut conditions = Vec::new();
    for text in texts {
        for condition in parse_conditions(text, &score.terms)?.into_iter().map(Formula::from) {
            if condition.kind() != ColumnType::Bool {
                refuse!(
                    "{0} is not true or false; compare it, as in \"{0}>=1\" or \"{0}=null\"",
                    printable(&condition.key())
                );
            }
            conditions.push(condition);
        }
    }
    Ok(conditions)
}

/// The condition that a column has one of these values.
pub(crate) fn one_of(column: &str, values: Vec<Json>) -> Result<Formula> {
    Ok(Formula::new(column, vec![Field::named(column)?], is_in(ValueSet::new(values, Vec::new()))))
}

/// The conditions for the runs that a sweep of `choices` would make, as far as those are given.
pub(crate) fn conditions_of(choices: &ValueLists) -> Result<Vec<Formula>> {
    let mut conditions = Vec::new();
    for (parameter, list) in choices.given() {
        let mut values = Vec::new();
        let mut ranges = Vec::new();
        for range in list.ranges() {
            match range.first {
                Value::Int64(first) => ranges.push(Steps { first, last: range.last().number(), step: range.step }),
                Value::Share(_) => refuse!(
                    "a row has its {} as a number, so a share such as 100%, or a preset with one, cannot filter them",
                    parameter.name
                ),
                single => values.push(single.into()),
            }
        }
        let mut root = is_in(ValueSet::new(values, ranges));
        // `size` sets only the sides that are not given themselves, and those are then equal.
        let columns =
            parameter.columns().into_iter().filter(|&column| column == parameter.name || !choices.has(column));
        let fields = columns.map(Field::named).collect::<Result<Vec<_>>>()?;
        if fields.len() == 2 {
            let is_square = Node::Comparison(&[Ordering::Equal], [Node::Column(0), Node::Column(1)].into());
            root = Node::Logic { decisive: false, sides: [root, is_square].into() };
        }
        if !fields.is_empty() {
            conditions.push(Formula::new(parameter.name, fields, root));
        }
    }
    Ok(conditions)
}

/// Tests a formula's first column.
fn is_in(values: ValueSet) -> Node {
    Node::In { operand: Node::Column(0).into(), values, is_negated: false }
}
