//! Holds a builder's scenario to the same checks as a file.

use super::reader::{Placed, Text};
use super::unchecked::{UncheckedCell, UncheckedGrid, UncheckedScenario, UncheckedSlot, UncheckedSource};
use super::validate;
use crate::sim::model::{CellSpec, Rules, Scenario, SlotSpec, SourceSpec, Tile};
use crate::support::text::{counted, grouped, quoted};
use crate::support::{Result, limits, refuse};

/// What a builder has been given.
pub(in crate::sim::sources) struct Built<'a> {
    pub width: u32,
    pub height: u32,
    pub resources: Vec<&'a str>,
    pub rocks: &'a [Tile],
    pub cells: &'a [CellSpec],
    pub rules: Rules,
    pub ticks: u32,
    pub required_cells: &'a [String],
    pub required_resources: &'a [String],
}

pub(in crate::sim::sources) fn check_built(built: Built<'_>) -> Result<Scenario> {
    check_count(built.resources.len(), limits::RESOURCES, "resource")?;
    check_count(built.cells.len(), limits::CELLS, "cell")?;
    check_count(built.rocks.len(), limits::ROCKS, "rock")?;
    let rock = |&tile: &Tile| position(tile).map(|value| Placed { value, at: 0 });
    let grid = UncheckedGrid {
        at: 0,
        width: Some(number("width", built.width, 1)?),
        height: Some(number("height", built.height, 1)?),
        rocks: built.rocks.iter().map(rock).collect::<Result<_>>()?,
    };
    let cells =
        built.cells.iter().map(|spec| cell(spec).map_err(|error| error.within(format!("cell {}", quoted(&spec.id)))));
    let unchecked = UncheckedScenario {
        resources: Some(built.resources.into_iter().map(text).collect()),
        grid: Some(grid),
        cells: Some(cells.collect::<Result<_>>()?),
        rules: built.rules,
        ticks: built.ticks,
        required_cells: built.required_cells.iter().map(|id| text(id)).collect(),
        required_resources: built.required_resources.iter().map(|name| text(name)).collect(),
    };
    validate::scenario(&unchecked, None)
}

fn cell(spec: &CellSpec) -> Result<UncheckedCell<'_>> {
    check_count(spec.sources.len(), limits::SOURCES_PER_CELL, "source")?;
    Ok(UncheckedCell {
        id: Some(text(&spec.id)),
        kind: Some(text(spec.kind.name())),
        position: position(spec.tile)?,
        slots: spec.slots.iter().map(slot).collect::<Result<_>>()?,
        sources: spec.sources.iter().map(source).collect::<Result<_>>()?,
        ..UncheckedCell::default()
    })
}

fn slot(spec: &SlotSpec) -> Result<UncheckedSlot<'_>> {
    Ok(UncheckedSlot {
        at: 0,
        resource: Some(text(&spec.resource)),
        role: Some(text(spec.role.name())),
        quantity: Some(number("quantity", spec.quantity, 0)?),
        capacity: Some(number("capacity", spec.capacity, 1)?),
    })
}

fn source(spec: &SourceSpec) -> Result<UncheckedSource<'_>> {
    Ok(UncheckedSource {
        at: 0,
        resource: Some(text(&spec.resource)),
        rate: Some(number("rate", spec.rate, 1)?),
        interval: Some(number("interval", spec.interval, 1)?),
    })
}

fn text(text: &str) -> Text<'_> {
    Placed { value: text.into(), at: 0 }
}

fn position(tile: Tile) -> Result<[i32; 2]> {
    Ok([number("x", tile.x, 0)?.value, number("y", tile.y, 0)?.value])
}

/// In a file, a 0 can stand for the default. From a program it is a mistake, so `lowest` is checked here.
fn number(name: &str, value: u32, lowest: i32) -> Result<Placed<i32>> {
    match i32::try_from(value) {
        Ok(value) if value >= lowest => Ok(Placed { value, at: 0 }),
        _ => refuse!("{name} is {}; expected {lowest} to {}", grouped(value), grouped(limits::NUMBER)),
    }
}

fn check_count(count: usize, most: usize, noun: &str) -> Result<()> {
    if count > most {
        refuse!("there are {}, which is over the limit of {}", counted(count, noun), grouped(most as u64));
    }
    Ok(())
}
