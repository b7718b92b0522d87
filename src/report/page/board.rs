//! A board's picture.

use askama::Template;

use crate::model::{Cell, Scenario, Tile};
use crate::report::Labels;
use crate::report::map::{corners, rocks_in_view};
use crate::text::printable;

/// Fills that differ in lightness too. The label, not the colour, says what a cell makes.
const FILLS: u16 = 8;
/// A rock's outline in its tile.
pub(super) const ROCK: &str = "M1.5 8.2l1-4.4 3-2.1 3 3.3-.4 3.2z";
const MOST_RULER_LABELS: usize = 1_000;

/// A board as SVG. Its tiles count from the top left one that is drawn.
#[derive(Template)]
#[template(path = "board.html")]
pub(super) struct BoardPicture {
    /// Whether the player animates it. If not, it shows the end of the run.
    is_live: bool,
    width: u64,
    height: u64,
    rocks: Vec<[u64; 2]>,
    cells: Vec<DrawnCell>,
    columns: Vec<RulerLabel>,
    rows: Vec<RulerLabel>,
    pub has_myco: bool,
    pub legend: Option<String>,
}

struct DrawnCell {
    x: u64,
    y: u64,
    name: String,
    fill: String,
    is_strained: bool,
    shapes: CellShapes,
}

/// The number of a column or a row, at the board's edge.
struct RulerLabel {
    number: u32,
    middle: u64,
    font_size: f64,
}

fn ruler(first: u32, last: u32) -> Vec<RulerLabel> {
    let label = |number: u32| RulerLabel {
        number,
        middle: 10 * u64::from(number - first) + 5,
        font_size: (110 / number.to_string().len()).min(45) as f64 / 10.0,
    };
    (first..=last).step_by(((last - first) as usize + 1).div_ceil(MOST_RULER_LABELS)).map(label).collect()
}

/// The shapes that make up a cell, in a tile of 10 × 10.
#[derive(Template)]
#[template(path = "cell.html")]
pub(super) struct CellShapes {
    label: String,
    is_myco: bool,
}

impl CellShapes {
    /// A cell for the key below the board.
    pub(super) fn for_the_key(is_myco: bool) -> Self {
        Self { label: if is_myco { "*" } else { "" }.to_owned(), is_myco }
    }

    fn font_size(&self) -> String {
        format!("{:.2}", (9.0 / (self.label.len() as f64 + 0.6)).min(3.8))
    }
}

impl BoardPicture {
    /// The board for the player to animate.
    pub(super) fn live(scenario: &Scenario) -> Self {
        Self { is_live: true, ..Self::still(scenario, |_| false) }
    }

    pub(super) fn has_rocks(&self) -> bool {
        !self.rocks.is_empty()
    }

    /// `is_strained` is asked about cells by their position in cell order.
    pub(super) fn still(scenario: &Scenario, is_strained: impl Fn(usize) -> bool) -> Self {
        let [first, last] = corners(scenario);
        let labels = Labels::new(scenario);
        let place = |tile: Tile| [tile.x - first.x, tile.y - first.y].map(u64::from);
        let draw = |(at, cell): (usize, &Cell)| {
            let [x, y] = place(cell.tile);
            let product = cell.product().filter(|_| !cell.kind.is_myco());
            DrawnCell {
                x,
                y,
                name: format!("{} at {}", printable(&cell.id), cell.tile),
                fill: product.map_or("plain".to_owned(), |resource| format!("fill{}", resource % FILLS)),
                is_strained: is_strained(at),
                shapes: CellShapes { label: labels.of_cell(cell), is_myco: cell.kind.is_myco() },
            }
        };
        let [width, height] = place(last).map(|last| last + 1);
        Self {
            is_live: false,
            width,
            height,
            rocks: rocks_in_view(scenario).map(place).collect(),
            cells: scenario.cells.iter().enumerate().map(draw).collect(),
            columns: ruler(first.x, last.x),
            rows: ruler(first.y, last.y),
            has_myco: scenario.cells.iter().any(|cell| cell.kind.is_myco()),
            legend: labels.legend(),
        }
    }
}
