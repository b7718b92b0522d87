//! A level's definition: the game's record of its cells and layouts, from which the hint button reads.

mod read;
mod write;

pub(crate) use read::Definition;
pub(crate) use write::{Provenance, definition};

use crate::sim::model::{Cell, Role, Scenario};

/// What a definition has as a cell's `producedResource`: that of a standard cell's first `SourceOutput` slot.
fn produced_resource<'a>(level: &'a Scenario, cell: &Cell) -> Option<&'a str> {
    let output = cell.fixed_slots().iter().find(|slot| slot.role == Role::SourceOutput)?;
    Some(level.resource_name(output.resource))
}
