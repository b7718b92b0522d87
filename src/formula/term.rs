//! The named formulas of a score. Where another formula names one, it is written out there.

use super::Field;
use super::node::Node;
use crate::store::tables::ColumnType;

/// A formula that has been read, under its name.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub name: String,
    /// As it was written.
    pub text: String,
    pub root: Node,
    pub fields: Vec<Field>,
    /// Its numbers, names and signs, with those of the terms that it names.
    pub tokens: usize,
}

impl Term {
    pub(super) fn named<'a>(terms: &'a [Self], name: &str) -> Option<&'a Self> {
        terms.iter().find(|term| term.name.eq_ignore_ascii_case(name))
    }

    /// The type of the term or the column that has this name, if any has.
    pub(super) fn kind_of(terms: &[Self], name: &str) -> Option<ColumnType> {
        let term = Self::named(terms, name).map(|term| term.root.kind(&term.fields));
        term.or_else(|| Some(Field::named(name).ok()?.def.kind))
    }

    /// Returns it as a part of a formula that has these `fields`, and how deep that part is.
    pub(super) fn written_out(&self, fields: &mut Vec<Field>) -> (Node, usize) {
        let mut root = self.root.clone();
        let depth = self.renumber(&mut root, fields);
        (root, depth)
    }

    fn renumber(&self, node: &mut Node, fields: &mut Vec<Field>) -> usize {
        if let Node::Column(at) = node {
            *at = self.fields[*at].position_in(fields);
        }
        1 + node.operands_mut().iter_mut().map(|operand| self.renumber(operand, fields)).max().unwrap_or(0)
    }
}
