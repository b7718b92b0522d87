//! A board's picture.

use serde_json::{Value as Json, json};

use crate::engine::CellState;
use crate::model::Scenario;
use crate::report::Labels;
use crate::report::map::{corners, product, rocks_in_view};
use crate::text::printable;

/// Fills that differ in lightness too. The label, not the colour, says what a cell makes.
const FILLS: u16 = 8;

/// In tiles, from the top left one that is drawn.
pub(super) fn board(scenario: &Scenario, states: &[CellState]) -> Json {
    let [first, last] = corners(scenario);
    let labels = Labels::new(scenario);
    let rocks: Json = rocks_in_view(scenario).map(|rock| json!([rock.x - first.x, rock.y - first.y])).collect();
    let cells = scenario.cells.iter().zip(states).map(|(cell, state)| {
        let fill = product(cell).filter(|_| !cell.kind.is_myco()).map_or("plain".to_owned(), |resource| format!("fill{}", resource % FILLS));
        json!({
            "x": cell.tile.x - first.x, "y": cell.tile.y - first.y, "label": labels.of_cell(cell), "fill": fill,
            "name": format!("{} at {}", printable(&cell.id), cell.tile), "is_myco": cell.kind.is_myco(), "strained": state.strain() > 0,
        })
    });
    json!({ "width": last.x - first.x + 1, "height": last.y - first.y + 1, "rocks": rocks, "cells": cells.collect::<Json>(), "legend": labels.legend() })
}
