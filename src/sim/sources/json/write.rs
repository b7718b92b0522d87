//! Writes a scenario as the game reads it.

use std::fmt::{self, Write};

use serde_json::{Map, Value as Json};

use crate::sim::model::{Cell, CellKind, Rules, Scenario, Slot, Source, Tile};
use crate::sim::parameters::{OWN_SECTION, Parameter, Parameters};
use crate::support::text::printable_json;

fn to_printable(json: impl Into<Json>) -> String {
    printable_json(&json.into().to_string()).into_owned()
}

/// What goes before an item of a list.
fn comma(position: usize) -> &'static str {
    if position == 0 { "" } else { "," }
}

impl Scenario {
    /// The scenario as the game's JSON, a cell a line. Its ticks, event buffer, moves and simulator go under the key `cellsweep`,
    /// as far as they differ from those of a file without it. The game ignores that key.
    pub fn to_json(&self) -> String {
        let mut text = String::new();
        self.write_json(&mut text).expect("writing to a string cannot fail");
        text
    }

    /// Rocks and cells are written as text, because a tree of millions of JSON values would take gigabytes.
    fn write_json(&self, text: &mut String) -> fmt::Result {
        let names: Vec<_> = self.resources.iter().map(|name| to_printable(name.as_str())).collect();
        write!(text, "{{\n  \"resources\": [{}],\n", names.join(","))?;
        write!(text, r#"  "grid": {{"width":{},"height":{},"rocks":["#, self.width, self.height)?;
        for (position, Tile { x, y }) in self.rocks.iter().enumerate() {
            write!(text, r#"{}{{"x":{x},"y":{y}}}"#, comma(position))?;
        }
        write!(text, "]}},\n  \"engine\": {},\n  \"cells\": [", self.stored_settings("engine").collect::<Json>())?;
        for (position, cell) in self.cells.iter().enumerate() {
            write!(text, "{}\n    ", comma(position))?;
            write_cell(text, cell, &names)?;
        }
        text.write_str("\n  ]")?;
        if self.win != Default::default() || self.rules.win_duration != Rules::FROM_FILE.win_duration {
            let mut win = Map::new();
            win.insert("requiredCells".into(), self.required_cells().collect());
            win.insert("requiredResources".into(), self.required_resources().collect());
            win.extend(self.stored_settings("win").map(|(key, value)| (key.to_owned(), value)));
            write!(text, ",\n  \"win\": {}", to_printable(win))?;
        }
        let saved = self.saved_settings();
        if !saved.is_empty() {
            write!(text, ",\n  \"{OWN_SECTION}\": {}", Json::from(saved))?;
        }
        text.write_str("\n}\n")
    }

    /// What its file has in cellsweep's own section.
    fn saved_settings(&self) -> Map<String, Json> {
        let [own, bare] = [Parameters::of_file(self), Parameters::of_a_bare_file(self.has_win_check())];
        let differing = Parameter::saved().filter(|parameter| (parameter.get)(&own) != (parameter.get)(&bare));
        differing.map(|parameter| (parameter.name.to_owned(), (parameter.get)(&own).into())).collect()
    }

    /// The keys and values of the settings that a file has in this section.
    pub(super) fn stored_settings(&self, section: &str) -> impl Iterator<Item = (&'static str, Json)> {
        let parameters = Parameters::of_file(self);
        Parameter::stored_in(section).map(move |(key, parameter)| (key, (parameter.get)(&parameters).into()))
    }
}

/// `names` are the resources' names as JSON.
fn write_cell(text: &mut String, cell: &Cell, names: &[String]) -> fmt::Result {
    write!(text, r#"{{"id":{},"x":{},"y":{}"#, to_printable(cell.id.as_str()), cell.tile.x, cell.tile.y)?;
    if cell.kind != CellKind::Standard {
        write!(text, r#","kind":"{}""#, cell.kind.name())?;
    }
    text.write_str(r#","slots":["#)?;
    for (position, &Slot { resource, role, quantity, capacity }) in cell.slots.iter().enumerate() {
        write!(text, r#"{}{{"resource":{},"#, comma(position), names[usize::from(resource)])?;
        write!(text, r#""role":"{}","quantity":{quantity},"capacity":{capacity}}}"#, role.name())?;
    }
    text.write_str(r#"],"sources":["#)?;
    for (position, &Source { slot, rate, interval }) in cell.sources.iter().enumerate() {
        write!(text, r#"{}{{"resource":{},"#, comma(position), names[usize::from(cell.slots[slot].resource)])?;
        write!(text, r#""quantityPerTick":{rate},"intervalTicks":{interval}}}"#)?;
    }
    text.write_str("]}")
}
