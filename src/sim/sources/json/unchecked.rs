//! A file's keys and values, of the right types but not yet checked against each other.

use super::reader::{Placed, Reader, Text};
use crate::sim::model::{Role, Rules, Scenario};
use crate::sim::parameters::{Domain, OWN_SECTION, PARAMETERS, Parameter, Parameters, Value, ValueKind};
use crate::support::{Result, limits};

type Number = Option<Placed<i32>>;

/// Above four, so that the usual slip is reported with its cell's name.
const MAX_SLOTS_READ: usize = 1_024;

pub(super) const SCENARIO_KEYS: [&str; 6] = ["resources", "grid", "cells", "engine", "win", OWN_SECTION];
pub(super) const CELL_KEYS: [&str; 6] = ["id", "kind", "x", "y", "slots", "sources"];
pub(super) const SLOT_KEYS: [&str; 4] = ["resource", "role", "quantity", "capacity"];
pub(super) const SOURCE_KEYS: [&str; 3] = ["resource", "quantityPerTick", "intervalTicks"];

/// The keys of the section `engine` or `win`.
pub(super) fn section_keys(section: &str) -> Vec<&'static str> {
    let lists: &[_] = if section == "win" { &["requiredCells", "requiredResources"] } else { &[] };
    Parameter::stored_in(section).map(|(key, _)| key).chain(lists.iter().copied()).collect()
}

pub(super) struct UncheckedScenario<'a> {
    pub resources: Option<Vec<Text<'a>>>,
    pub grid: Option<UncheckedGrid>,
    pub cells: Option<Vec<UncheckedCell<'a>>>,
    pub rules: Rules,
    pub ticks: u32,
    pub required_cells: Vec<Text<'a>>,
    pub required_resources: Vec<Text<'a>>,
}

#[derive(Default)]
pub(super) struct UncheckedGrid {
    pub at: usize,
    pub width: Number,
    pub height: Number,
    pub rocks: Vec<Placed<[i32; 2]>>,
}

#[derive(Default)]
pub(super) struct UncheckedCell<'a> {
    pub at: usize,
    pub id: Option<Text<'a>>,
    pub kind: Option<Text<'a>>,
    pub position: [i32; 2],
    pub slots: Vec<UncheckedSlot<'a>>,
    pub sources: Vec<UncheckedSource<'a>>,
}

#[derive(Default)]
pub(super) struct UncheckedSlot<'a> {
    pub at: usize,
    pub resource: Option<Text<'a>>,
    pub role: Option<Text<'a>>,
    pub quantity: Number,
    pub capacity: Number,
}

#[derive(Default)]
pub(super) struct UncheckedSource<'a> {
    pub at: usize,
    pub resource: Option<Text<'a>>,
    pub rate: Number,
    pub interval: Number,
}

impl<'a> UncheckedScenario<'a> {
    pub(super) fn read(reader: &mut Reader<'a>) -> Result<Self> {
        let mut unchecked = Self {
            resources: None,
            grid: None,
            cells: None,
            rules: Rules::FROM_FILE,
            ticks: Scenario::DEFAULT_TICKS,
            required_cells: Vec::new(),
            required_resources: Vec::new(),
        };
        let mut saved = Vec::new();
        reader.object("the scenario", &SCENARIO_KEYS, |reader, key| {
            match key {
                "resources" => unchecked.resources = reader.list(key, limits::RESOURCES, |reader| reader.text(key))?,
                "grid" => unchecked.grid = grid(reader)?,
                "cells" => unchecked.cells = reader.list(key, limits::CELLS, cell)?,
                OWN_SECTION => saved = own_section(reader)?,
                _ => unchecked.read_section(reader, key)?,
            }
            Ok(())
        })?;

        // Only now is it known whether it is a level, and so what it runs with if it says nothing.
        let mut own = Parameters::of_a_bare_file(!unchecked.required_cells.is_empty());
        for (parameter, value) in saved {
            (parameter.set)(&mut own, value);
        }
        Ok(Self { rules: unchecked.rules.with_saved_of(own.rules), ticks: own.ticks, ..unchecked })
    }

    fn read_section(&mut self, reader: &mut Reader<'a>, section: &'static str) -> Result<()> {
        let stored = Parameter::stored_in(section);
        let mut parameters = Parameters { rules: self.rules, ..Parameters::default() };
        // Of a repeated section only the last counts, so it starts from the defaults.
        let default = |parameter: &Parameter| (parameter.get)(&Parameters::default());
        for (_, parameter) in stored.clone() {
            (parameter.set)(&mut parameters, default(parameter));
        }
        if section == "win" {
            self.required_cells.clear();
            self.required_resources.clear();
        }

        reader.object(&format!("\"{section}\""), &section_keys(section), |reader, key| {
            let Some((_, parameter)) = stored.clone().find(|&(stored_key, _)| stored_key == key) else {
                let names = reader.list(key, limits::CELLS, |reader| reader.text(key))?.unwrap_or_default();
                *(if key == "requiredCells" { &mut self.required_cells } else { &mut self.required_resources }) = names;
                return Ok(());
            };
            let value = match parameter.domain {
                Domain::Bool => reader.switch(key)?.map(Value::Bool),
                _ => reader
                    .integer(key, 0)?
                    .filter(|number| number.value > 0)
                    .map(|number| Value::Int64(number.value.into())),
            };
            (parameter.set)(&mut parameters, value.unwrap_or_else(|| default(parameter)));
            Ok(())
        })?;
        self.rules = parameters.rules;
        Ok(())
    }
}

/// The values under cellsweep's own key. They are held to what a flag takes, and not to the game's habits.
fn own_section(reader: &mut Reader<'_>) -> Result<Vec<(&'static Parameter, Value)>> {
    let keys: Vec<_> = Parameter::saved().map(|parameter| parameter.name).collect();
    let mut values = Vec::new();
    reader.object(&format!("\"{OWN_SECTION}\""), &keys, |reader, key| {
        let parameter = &PARAMETERS[Parameter::index_of(key)?];
        let expected = if parameter.kind() == ValueKind::Name { "a name" } else { "a whole number" };
        if let Some(text) = reader.value_as_written(key, expected)? {
            let value = parameter.parse(&text).map_err(|error| reader.error(format_args!("{key}: {error}")))?;
            values.push((parameter, value));
        }
        Ok(())
    })?;
    Ok(values)
}

fn coordinate(reader: &mut Reader<'_>, key: &str, position: &mut [i32; 2]) -> Result<()> {
    position[usize::from(key == "y")] = reader.integer(key, 0)?.map_or(0, |number| number.value);
    Ok(())
}

fn grid(reader: &mut Reader<'_>) -> Result<Option<UncheckedGrid>> {
    let rock = |reader: &mut Reader<'_>| {
        let mut value = [0; 2];
        let at = reader.object("a rock", &["x", "y"], |reader, key| coordinate(reader, key, &mut value))?;
        Ok(at.map(|at| Placed { value, at }))
    };
    let mut grid = UncheckedGrid::default();
    let at = reader.object("\"grid\"", &["width", "height", "rocks"], |reader, key| {
        match key {
            "width" => grid.width = reader.integer(key, 0)?,
            "height" => grid.height = reader.integer(key, 0)?,
            _ => grid.rocks = reader.list(key, limits::ROCKS, rock)?.unwrap_or_default(),
        }
        Ok(())
    })?;
    Ok(at.map(|at| UncheckedGrid { at, ..grid }))
}

fn cell<'a>(reader: &mut Reader<'a>) -> Result<Option<UncheckedCell<'a>>> {
    let mut cell = UncheckedCell::default();
    let at = reader.object("a cell", &CELL_KEYS, |reader, key| {
        match key {
            "id" => cell.id = reader.text(key)?,
            "kind" => cell.kind = reader.text(key)?,
            "slots" => cell.slots = reader.list(key, MAX_SLOTS_READ, slot)?.unwrap_or_default(),
            "sources" => cell.sources = reader.list(key, limits::SOURCES_PER_CELL, source)?.unwrap_or_default(),
            _ => coordinate(reader, key, &mut cell.position)?,
        }
        Ok(())
    })?;
    Ok(at.map(|at| UncheckedCell { at, ..cell }))
}

fn slot<'a>(reader: &mut Reader<'a>) -> Result<Option<UncheckedSlot<'a>>> {
    let mut slot = UncheckedSlot::default();
    let at = reader.object("a slot", &SLOT_KEYS, |reader, key| {
        match key {
            "resource" => slot.resource = reader.text(key)?,
            "role" => slot.role = reader.name(key, Role::AcceptOnly.name())?,
            "quantity" => slot.quantity = reader.integer(key, 0)?,
            _ => slot.capacity = reader.integer(key, 0)?,
        }
        Ok(())
    })?;
    Ok(at.map(|at| UncheckedSlot { at, ..slot }))
}

fn source<'a>(reader: &mut Reader<'a>) -> Result<Option<UncheckedSource<'a>>> {
    let mut source = UncheckedSource::default();
    let at = reader.object("a source", &SOURCE_KEYS, |reader, key| {
        match key {
            "resource" => source.resource = reader.text(key)?,
            "quantityPerTick" => source.rate = reader.integer(key, 1)?,
            _ => source.interval = reader.integer(key, 1)?,
        }
        Ok(())
    })?;
    Ok(at.map(|at| UncheckedSource { at, ..source }))
}
