//! Formulas in which "never" counts as late.
//!
//! A column such as `won_tick` is null if its tick never came. Ranking or averaging would leave out just those runs, which
//! are the best or the worst of all. So there it counts as a late tick, unless the formula asks about the null itself.

use super::Field;
use super::node::Node;
use super::operation::Binary;
use crate::store::tables::Scalar;
use crate::support::{Result, limits};

/// The tick that "never" counts as. In a comparison it is always after any tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Never {
    /// One more than the run's own `ticks`.
    AfterItsLast,
    /// One more than this.
    After(i64),
}

impl Never {
    pub(crate) const AFTER_ANY: Self = Self::After(limits::NUMBER);
}

/// Puts a tick in for each such column of the `node`, and adds those columns to `late`.
pub(super) fn count_as_late(
    node: &mut Node,
    never: Never,
    fields: &mut Vec<Field>,
    late: &mut Vec<Field>,
) -> Result<()> {
    match node {
        Node::Column(at) if fields[*at].def.is_null_for_never() => {
            let field = fields[*at];
            let mut tick = match never {
                Never::After(last) => Node::Constant((last + 1).into()),
                Never::AfterItsLast => {
                    Node::Binary(Binary::Add, [column("ticks", fields)?, Node::Constant(1.into())].into())
                }
            };
            if field.def.name == "low_strain_lost_tick" {
                // Rows that are older than that column have a null even if `low_strain` was lost. This keeps those null.
                tick = Node::Binary(Binary::Divide, [tick, column("low_strain", fields)?].into());
            }
            *node = Node::Coalesce([Node::Column(*at), tick].into());
            late.push(field);
        }
        Node::Constant(_) | Node::Column(_) | Node::IsNull { .. } => {}
        Node::In { values, .. } if values.contains(Scalar::Null).is_some() => {}
        Node::In { operand, .. } => count_as_late(operand, Never::AFTER_ANY, fields, late)?,
        Node::Coalesce(sides) => count_as_late(&mut sides[1], never, fields, late)?,
        Node::Comparison(_, sides) => {
            for side in sides.iter_mut() {
                count_as_late(side, Never::AFTER_ANY, fields, late)?;
            }
        }
        Node::Unary(..) | Node::Binary(..) | Node::If(_) | Node::Logic { .. } => {
            for operand in node.operands_mut() {
                count_as_late(operand, never, fields, late)?;
            }
        }
    }
    Ok(())
}

fn column(name: &str, fields: &mut Vec<Field>) -> Result<Node> {
    Ok(Node::Column(Field::named(name)?.position_in(fields)))
}
