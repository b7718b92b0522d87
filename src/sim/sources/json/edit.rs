//! Changes the values in a file's text, and leaves its comments, its layout and its unknown keys as they are.

use super::place::{Naming, Places};
use super::reader::Reader;
use super::remarks::{Edit, edited};
use super::unchecked::{CELL_KEYS, SCENARIO_KEYS, SLOT_KEYS, SOURCE_KEYS, section_keys};
use crate::sim::model::{Cell, Scenario};
use crate::support::Result;

/// Keys of one object, each with its new value as JSON.
type NewValues = Vec<(&'static str, String)>;

/// The `text` of the scenario `old`, with the tiles, stocks, sources and settings of `new`. That must have the same cells, with
/// the same slots and sources.
pub(super) fn with_values_of(text: &str, old: &Scenario, new: &Scenario) -> Result<String> {
    let mut edits = Vec::new();
    let mut missing_sections = vec!["engine", "win"];
    let mut reader = Reader::new(Places { text, naming: Naming::ByLine });
    let start = reader.object("the scenario", &SCENARIO_KEYS, |reader, key| match key {
        "cells" => each_item(reader, old.cells.iter().zip(&new.cells), |reader, (old, new)| {
            edit_cell(reader, old, new, &mut edits)
        }),
        "engine" | "win" => {
            missing_sections.retain(|&section| section != key);
            edit_object(reader, &section_keys(key), new_settings(key, old, new), &mut edits, skip)
        }
        _ => reader.skip_value(),
    })?;
    let inside = start.map_or(0, |start| start + 1);
    for section in missing_sections {
        let values = new_settings(section, old, new);
        if !values.is_empty() {
            edits.push((inside..inside, format!(" \"{section}\": {{{} }},", members(&values))));
        }
    }
    Ok(edited(text, edits))
}

fn new_settings(section: &str, old: &Scenario, new: &Scenario) -> NewValues {
    let pairs = old.stored_settings(section).zip(new.stored_settings(section));
    pairs.filter(|(old, new)| old != new).map(|(_, (key, value))| (key, value.to_string())).collect()
}

/// Those of the keys whose old and new number differ.
fn new_numbers(numbers: [(&'static str, u32, u32); 2]) -> NewValues {
    numbers.into_iter().filter(|(_, old, new)| old != new).map(|(key, _, new)| (key, new.to_string())).collect()
}

fn edit_cell(reader: &mut Reader<'_>, old: &Cell, new: &Cell, edits: &mut Vec<Edit>) -> Result<()> {
    let tile = new_numbers([("x", old.tile.x, new.tile.x), ("y", old.tile.y, new.tile.y)]);
    edit_object(reader, &CELL_KEYS, tile, edits, |reader, key, edits| match key {
        "slots" => each_item(reader, old.slots.iter().zip(&new.slots), |reader, (old, new)| {
            let values =
                new_numbers([("quantity", old.quantity, new.quantity), ("capacity", old.capacity, new.capacity)]);
            edit_object(reader, &SLOT_KEYS, values, edits, skip)
        }),
        "sources" => each_item(reader, old.sources.iter().zip(&new.sources), |reader, (old, new)| {
            let values =
                new_numbers([("quantityPerTick", old.rate, new.rate), ("intervalTicks", old.interval, new.interval)]);
            edit_object(reader, &SOURCE_KEYS, values, edits, skip)
        }),
        _ => reader.skip_value(),
    })
}

/// Reads a list, and pairs its items with `known` ones. A list that a repeat of its key has replaced can have more.
fn each_item<T>(
    reader: &mut Reader<'_>,
    mut known: impl Iterator<Item = T>,
    mut item: impl FnMut(&mut Reader<'_>, T) -> Result<()>,
) -> Result<()> {
    let read = |reader: &mut Reader<'_>| match known.next() {
        Some(known) => item(reader, known).map(Some),
        None => reader.skip_value().map(Some),
    };
    reader.list("a list", usize::MAX, read).map(drop)
}

/// Reads an object that may have these `keys`, and gives it the new `values`. `other` reads the value of each other key.
fn edit_object(
    reader: &mut Reader<'_>,
    keys: &[&'static str],
    values: NewValues,
    edits: &mut Vec<Edit>,
    mut other: impl FnMut(&mut Reader<'_>, &str, &mut Vec<Edit>) -> Result<()>,
) -> Result<()> {
    let mut missing = values.clone();
    let keys_before = reader.keys_read;
    let start = reader.object("an object", keys, |reader, key| {
        let Some((_, value)) = values.iter().find(|(changed, _)| *changed == key) else {
            return other(reader, key, edits);
        };
        missing.retain(|(changed, _)| *changed != key);
        reader.skip_value().map(|()| edits.push((reader.span(), value.clone())))
    })?;
    if !missing.is_empty() {
        let comma = if reader.keys_read > keys_before { "," } else { "" };
        edits.push(match start {
            Some(start) => (start + 1..start + 1, members(&missing) + comma),
            None => (reader.span(), format!("{{{} }}", members(&missing))),
        });
    }
    Ok(())
}

fn skip(reader: &mut Reader<'_>, _: &str, _: &mut Vec<Edit>) -> Result<()> {
    reader.skip_value()
}

fn members(values: &NewValues) -> String {
    values.iter().map(|(key, value)| format!(" \"{key}\": {value}")).collect::<Vec<_>>().join(",")
}
