//! A board as text.

use std::collections::BTreeMap;

use super::Viewport;
use crate::sim::model::{Cell, CellKind, Resource, Scenario, Tile};
use crate::support::text::{listed, quoted};

const MAX_COLUMNS: u32 = 64;
const MAX_ROWS: u32 = 100;

/// Short names for the resources: their own if those are all short and plain, else A to Z, AA, AB and so on.
pub(crate) struct Labels<'a> {
    scenario: &'a Scenario,
    uses_names: bool,
}

impl<'a> Labels<'a> {
    pub(crate) fn new(scenario: &'a Scenario) -> Self {
        let is_plain = |name: &String| name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_short = |name: &String| name.len() <= 2 || (name.len() <= 6 && name[1..].parse::<u16>().is_ok());
        Self { scenario, uses_names: scenario.resources.iter().all(|name| is_plain(name) && is_short(name)) }
    }

    pub(crate) fn of(&self, resource: Resource) -> String {
        if self.uses_names {
            return self.scenario.resource_name(resource).to_owned();
        }
        let numbers = std::iter::successors(Some(resource), |number| (number / 26).checked_sub(1));
        numbers.fold(String::new(), |label, number| format!("{}{label}", char::from(b'A' + (number % 26) as u8)))
    }

    /// What the cell produces, or a sign for its kind.
    pub(crate) fn of_cell(&self, cell: &Cell) -> String {
        match (cell.kind, cell.product()) {
            (CellKind::WhiteMyco, _) => "*".to_owned(),
            (CellKind::RedMyco, _) => "+".to_owned(),
            (CellKind::Standard, product) => product.map_or_else(|| "?".to_owned(), |resource| self.of(resource)),
        }
    }

    /// `A "Rice", B "Fish"`, for the products; `None` if the labels are the names.
    pub(crate) fn legend(&self) -> Option<String> {
        let products: std::collections::BTreeSet<_> = self.scenario.cells.iter().filter_map(Cell::product).collect();
        let entry = |resource| format!("{} {}", self.of(resource), quoted(self.scenario.resource_name(resource)));
        (!self.uses_names && !products.is_empty()).then(|| listed(products.into_iter().map(entry), 120))
    }
}

/// With a legend. `is_strained` is asked about cells by their position in cell order.
pub(crate) fn map(scenario: &Scenario, is_strained: impl Fn(usize) -> bool) -> String {
    let view = Viewport::of(scenario);
    let Viewport { first, last } = view;
    if last.x - first.x >= MAX_COLUMNS || last.y - first.y >= MAX_ROWS {
        return format!("(No map: the cells spread over more than {MAX_COLUMNS} × {MAX_ROWS} tiles.)\n");
    }
    let labels = Labels::new(scenario);
    let mut tiles: BTreeMap<_, _> = view.rocks(scenario).map(|rock| (rock, ("#".to_owned(), ' '))).collect();
    for (at, cell) in scenario.cells.iter().enumerate() {
        tiles.insert(cell.tile, (labels.of_cell(cell), if is_strained(at) { '!' } else { ' ' }));
    }
    let width = tiles.values().map(|(label, _)| label.len()).max().unwrap_or(1);

    let mut text = String::new();
    for y in first.y..=last.y {
        let tile = |x| {
            tiles
                .get(&Tile { x, y })
                .map_or_else(|| format!(" {:>width$} ", "."), |(label, mark)| format!(" {label:>width$}{mark}"))
        };
        text += (first.x..=last.x).map(tile).collect::<String>().trim_end();
        text += "\n";
    }
    let signs = [("#", "rock"), ("*", "white myco"), ("+", "red myco"), ("?", "no product")];
    let used = signs.iter().filter(|(sign, _)| tiles.values().any(|(label, _)| label == sign));
    text += "A cell shows its product; ! strained";
    text.extend(used.map(|(sign, meaning)| format!(", {sign} {meaning}")));
    if (first.x, first.y) != (0, 0) {
        text += &format!("; top left is {first}");
    }
    text + "\n" + &labels.legend().map_or_else(String::new, |legend| legend + "\n")
}
