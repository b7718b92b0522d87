//! Writes a scenario as the game reads it.

use serde_json::{Map, Value as Json, json};

use crate::scenario::{Cell, Kind, PARAMETERS, Parameters, Scenario, Scope, Settings, Value};

impl Scenario {
    /// The scenario as the game's JSON, a cell a line. The format has no place for the length of the event buffer.
    pub fn to_json(&self) -> String {
        let rocks: Vec<_> = self.rocks.iter().map(|rock| json!({ "x": rock.x, "y": rock.y })).collect();
        let cells: Vec<_> = self.cells.iter().map(|cell| format!("    {}", self.cell_json(cell))).collect();
        let mut sections = vec![
            format!("\"resources\": {}", json!(self.resources)),
            format!("\"grid\": {}", json!({ "width": self.width, "height": self.height, "rocks": rocks })),
            format!("\"engine\": {}", Json::from(self.stored_settings("engine"))),
            format!("\"cells\": [\n{}\n  ]", cells.join(",\n")),
        ];
        if self.win != Default::default() || self.settings.win_duration != Settings::FROM_FILE.win_duration {
            let mut win = Map::new();
            win.insert("requiredCells".into(), self.win.cells.iter().map(|&cell| &*self.cells[cell].id).collect());
            win.insert("requiredResources".into(), self.win.resources.iter().map(|&r| self.resource_name(r)).collect());
            win.extend(self.stored_settings("win"));
            sections.push(format!("\"win\": {}", Json::from(win)));
        }
        crate::text::printable_json(&format!("{{\n  {}\n}}\n", sections.join(",\n  "))).into_owned()
    }

    pub(crate) fn resource_name(&self, resource: crate::scenario::Resource) -> &str {
        &self.resources[usize::from(resource)]
    }

    fn stored_settings(&self, section: &str) -> Map<String, Json> {
        let parameters = Parameters::of_file(self, 0);
        let entry = |parameter: &crate::scenario::Parameter| match parameter.scope {
            Scope::Stored(home, key) if home == section => Some((key.to_owned(), (parameter.get)(&parameters).into())),
            _ => None,
        };
        PARAMETERS.iter().filter_map(entry).collect()
    }

    fn cell_json(&self, cell: &Cell) -> Json {
        let slots = cell.slots.iter().map(|slot| {
            let (resource, role) = (self.resource_name(slot.resource), slot.role.name());
            json!({ "resource": resource, "role": role, "quantity": slot.quantity, "capacity": slot.capacity })
        });
        let sources = cell.sources.iter().map(|source| {
            let resource = self.resource_name(cell.slots[source.slot].resource);
            json!({ "resource": resource, "quantityPerTick": source.rate, "intervalTicks": source.interval })
        });
        let mut json = json!({ "id": cell.id, "x": cell.tile.x, "y": cell.tile.y });
        if cell.kind != Kind::Standard {
            json["kind"] = cell.kind.name().into();
        }
        json["slots"] = slots.collect();
        json["sources"] = sources.collect();
        json
    }
}

impl From<Value> for Json {
    fn from(value: Value) -> Self {
        match value {
            Value::Whole(number) => number.into(),
            Value::Switch(on) => on.into(),
            Value::Share(_) | Value::RandomSource(_) => value.to_string().into(),
        }
    }
}
