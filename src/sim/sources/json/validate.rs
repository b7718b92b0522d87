//! Turns an unchecked scenario into a valid one, refusing what the game refuses.

use std::fmt::Display;

use arrayvec::ArrayVec;
use foldhash::HashMap;

use super::place::Places;
use super::reader::{Placed, Text};
use super::unchecked::{UncheckedCell, UncheckedGrid, UncheckedScenario, UncheckedSlot, UncheckedSource};
use crate::sim::model::{Cell, CellKind, Resource, Role, SLOTS, Scenario, Slot, Source, Tile, Win};
use crate::support::text::quoted;
use crate::support::{Error, Result, did_you_mean, refuse};

const DEFAULT_CAPACITY: u32 = 100;

/// `places` has the text that the scenario was read from, if any, so that errors can point into it.
pub(super) fn scenario(unchecked: &UncheckedScenario<'_>, places: Option<Places<'_>>) -> Result<Scenario> {
    let Some(resources) = unchecked.resources.as_ref().filter(|list| !list.is_empty()) else {
        refuse!("\"resources\" is missing or empty; expected a list of names")
    };
    let Some(grid) = &unchecked.grid else {
        refuse!("\"grid\" is missing; expected an object with a width and a height")
    };
    let Some(cells) = unchecked.cells.as_ref().filter(|list| !list.is_empty()) else {
        refuse!("\"cells\" is missing or empty; expected a list of cells")
    };

    let mut checker = Validator { places, ..Validator::default() };
    for name in resources {
        checker.resources.add("resource name", name).map_err(|message| checker.error(name.at, message))?;
    }
    let rocks = checker.grid(grid)?;
    let cells = cells.iter().map(|cell| checker.cell(cell)).collect::<Result<_>>()?;
    checker.cell = None;
    let required_cell = |id: &Text<'_>| checker.ids.find("required cell", id).map_err(|why| checker.error(id.at, why));
    let win = Win {
        cells: unchecked.required_cells.iter().map(required_cell).collect::<Result<_>>()?,
        resources: unchecked
            .required_resources
            .iter()
            .map(|name| checker.resource(name.at, Some(name)))
            .collect::<Result<_>>()?,
    };
    let resources = resources.iter().map(|name| name.value.to_string()).collect();
    let UncheckedScenario { rules, ticks, .. } = *unchecked;
    Ok(Scenario { resources, width: checker.width, height: checker.height, rocks, cells, rules, ticks, win })
}

/// Distinct names and their positions.
#[derive(Default)]
struct Names<'a> {
    in_order: Vec<&'a str>,
    positions: HashMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    fn add(&mut self, what: &str, name: &'a Text<'_>) -> std::result::Result<(), String> {
        if name.value.trim().is_empty() {
            return Err(format!("blank {what}; expected some text"));
        }
        if self.positions.insert(&name.value, self.in_order.len()).is_some() {
            return Err(format!("repeated {what} {}; each must be different", quoted(&name.value)));
        }
        self.in_order.push(&name.value);
        Ok(())
    }

    fn find(&self, what: &str, name: &Text<'_>) -> std::result::Result<usize, String> {
        self.positions.get(&*name.value).copied().ok_or_else(|| {
            format!(
                "unknown {what} {}{}",
                quoted(&name.value),
                did_you_mean(&name.value, self.in_order.iter().copied())
            )
        })
    }
}

#[derive(Default)]
struct Validator<'a> {
    places: Option<Places<'a>>,
    resources: Names<'a>,
    ids: Names<'a>,
    width: u32,
    height: u32,
    /// A cell's id, or `None` for a rock.
    occupants: HashMap<Tile, Option<&'a str>>,
    /// The cell being checked.
    cell: Option<&'a str>,
}

impl<'a> Validator<'a> {
    fn error(&self, at: usize, message: impl Display) -> Error {
        let message = self.cell.map_or_else(|| message.to_string(), |id| format!("cell {}: {message}", quoted(id)));
        match self.places {
            Some(places) => places.error(at, message),
            None => Error::Invalid(message),
        }
    }

    fn at_least_one(&self, key: &str, number: Placed<i32>) -> Result<u32> {
        match number.value {
            1.. => Ok(number.value.cast_unsigned()),
            value => Err(self.error(number.at, format_args!("\"{key}\" is {value}; expected at least 1"))),
        }
    }

    fn tile(&self, what: &str, at: usize, [x, y]: [i32; 2]) -> Result<Tile> {
        let Self { width, height, .. } = *self;
        match (u32::try_from(x), u32::try_from(y)) {
            (Ok(x), Ok(y)) if x < width && y < height => Ok(Tile { x, y }),
            _ => Err(self.error(
                at,
                format_args!("{what} ({x}, {y}) is off the {width} × {height} grid, which starts at (0, 0)"),
            )),
        }
    }

    fn resource(&self, at: usize, name: Option<&Text<'_>>) -> Result<Resource> {
        let name =
            name.ok_or_else(|| self.error(at, "\"resource\" is missing; expected one of the scenario's resources"))?;
        Ok(self.resources.find("resource", name).map_err(|message| self.error(name.at, message))? as Resource)
    }

    fn word<T: Copy>(&self, what: &str, word: &Text<'_>, options: &[T], name: fn(T) -> &'static str) -> Result<T> {
        let options = options.iter().map(|&option| (name(option), option));
        crate::support::lookup(what, &word.value, options).map_err(|error| self.error(word.at, error))
    }

    /// Returns the distinct rocks.
    fn grid(&mut self, grid: &UncheckedGrid) -> Result<Vec<Tile>> {
        let side = |key, number: Option<_>| match number {
            Some(number) => self.at_least_one(key, number),
            None => Err(self.error(grid.at, format_args!("the grid's \"{key}\" is missing; expected at least 1"))),
        };
        let width = side("width", grid.width)?;
        let height = side("height", grid.height)?;
        self.width = width;
        self.height = height;
        let mut rocks = Vec::new();
        for rock in &grid.rocks {
            let tile = self.tile("the rock at", rock.at, rock.value)?;
            if self.occupants.insert(tile, None).is_none() {
                rocks.push(tile);
            }
        }
        Ok(rocks)
    }

    fn cell(&mut self, cell: &'a UncheckedCell<'_>) -> Result<Cell> {
        let at = cell.at;
        self.cell = None;
        let id = cell.id.as_ref().ok_or_else(|| self.error(at, "the cell's \"id\" is missing; expected some text"))?;
        self.ids.add("cell id", id).map_err(|message| self.error(id.at, message))?;
        self.cell = Some(&id.value);

        let tile = self.tile("its tile", at, cell.position)?;
        match self.occupants.insert(tile, self.cell) {
            Some(Some(other)) => {
                return Err(self.error(at, format_args!("its tile {tile} is taken by cell {}", quoted(other))));
            }
            Some(None) => return Err(self.error(at, format_args!("its tile {tile} is taken by a rock"))),
            None => {}
        }
        let kind = match cell.kind.as_ref().filter(|kind| !kind.value.trim().is_empty()) {
            Some(kind) => self.word("kind", kind, &CellKind::ALL, CellKind::name)?,
            None => CellKind::Standard,
        };
        if let Some(source) = cell.sources.first()
            && kind.is_myco()
        {
            return Err(self.error(source.at, "a myco cannot have a source"));
        }
        let slots = self.slots(cell, kind)?;
        let sources = cell.sources.iter().map(|source| self.source(source, &slots)).collect::<Result<_>>()?;
        Ok(Cell { id: id.value.to_string(), tile, kind, slots, sources })
    }

    fn slots(&self, cell: &UncheckedCell<'_>, kind: CellKind) -> Result<ArrayVec<Slot, SLOTS>> {
        let fewest = usize::from(!kind.is_myco());
        let count = cell.slots.len();
        if !(fewest..=SLOTS).contains(&count) {
            return Err(self.error(cell.at, format_args!("it has {count} slots; expected {fewest} to {SLOTS}")));
        }
        let mut slots = ArrayVec::<Slot, SLOTS>::new();
        for unchecked in &cell.slots {
            let slot = self.slot(unchecked)?;
            if slots.iter().any(|other| other.resource == slot.resource) {
                let name = quoted(self.resources.in_order[usize::from(slot.resource)]);
                return Err(self.error(unchecked.at, format_args!("it has two slots for {name}; expected one at most")));
            }
            if kind.is_myco() && slot.role == Role::SourceOutput {
                return Err(self.error(unchecked.at, "a myco cannot have a SourceOutput slot"));
            }
            slots.push(slot);
        }
        Ok(slots)
    }

    fn slot(&self, slot: &UncheckedSlot<'_>) -> Result<Slot> {
        let resource = self.resource(slot.at, slot.resource.as_ref())?;
        let role =
            slot.role.as_ref().map_or(Ok(Role::AcceptOnly), |role| self.word("role", role, &Role::ALL, Role::name))?;
        let capacity =
            slot.capacity.filter(|given| given.value > 0).map_or(DEFAULT_CAPACITY, |given| given.value as u32);
        let Placed { value, at } = slot.quantity.unwrap_or(Placed { value: 0, at: slot.at });
        match u32::try_from(value) {
            Ok(quantity) if quantity <= capacity => Ok(Slot { resource, role, quantity, capacity }),
            _ => Err(self.error(at, format_args!("\"quantity\" is {value}; expected 0 to the capacity, {capacity}"))),
        }
    }

    fn source(&self, source: &UncheckedSource<'_>, slots: &[Slot]) -> Result<Source> {
        let resource = self.resource(source.at, source.resource.as_ref())?;
        let slot = slots.iter().position(|slot| slot.resource == resource).ok_or_else(|| {
            let name = quoted(self.resources.in_order[usize::from(resource)]);
            self.error(source.at, format_args!("it has a source of {name} but no slot for it"))
        })?;
        let rate = source.rate.map_or(Ok(1), |rate| self.at_least_one("quantityPerTick", rate))?;
        let interval = source.interval.map_or(Ok(1), |interval| self.at_least_one("intervalTicks", interval))?;
        Ok(Source { slot, rate, interval })
    }
}
