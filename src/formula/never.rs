//! Formulas in which "never" counts as late.
//!
//! A column such as `won_tick` is null if its tick never came. Ranking or averaging would leave out just those runs, which
//! are the best or the worst of all. So there it counts as a late tick, unless the formula asks about the null itself.

use super::{Field, Formula, Node};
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

impl Formula {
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
}

fn count_as_late(node: &mut Node, never: Never, fields: &mut Vec<Field>, late: &mut Vec<Field>) -> Result<()> {
    match node {
        Node::Column(at) if fields[*at].def.is_null_for_never() => {
            let field = fields[*at];
            let mut tick = match never {
                Never::After(last) => Node::Number((last + 1) as f64),
                Never::AfterItsLast => Node::Binary(|a, b| a + b, [column("ticks", fields)?, Node::Number(1.0)].into()),
            };
            if field.def.name == "low_strain_lost_tick" {
                // Rows that are older than that column have a null even if `low_strain` was lost. This keeps those null.
                tick = Node::Binary(|a, b| a / b, [tick, column("low_strain", fields)?].into());
            }
            *node = Node::Coalesce([Node::Column(*at), tick].into());
            late.push(field);
        }
        Node::Number(_) | Node::Column(_) | Node::IsNull { .. } => {}
        Node::Unary(_, operand) => count_as_late(operand, never, fields, late)?,
        Node::Coalesce(sides) => count_as_late(&mut sides[1], never, fields, late)?,
        Node::Comparison(_, sides) => {
            sides.iter_mut().try_for_each(|side| count_as_late(side, Never::AFTER_ANY, fields, late))?;
        }
        Node::Binary(_, sides) | Node::Logic { sides, .. } => {
            sides.iter_mut().try_for_each(|side| count_as_late(side, never, fields, late))?;
        }
    }
    Ok(())
}

fn column(name: &str, fields: &mut Vec<Field>) -> Result<Node> {
    let field = Field::named(name)?;
    let at = fields.iter().position(|&other| other == field).unwrap_or(fields.len());
    if at == fields.len() {
        fields.push(field);
    }
    Ok(Node::Column(at))
}
