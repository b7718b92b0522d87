//! A board's picture.

use askama::Template;

use crate::explain::{Labels, Viewport};
use crate::sim::engine::{RunOutputs, Runner};
use crate::sim::model::{Cell, Scenario, Tile};
use crate::support::text::printable;
use crate::support::{Error, Result};

/// Fills that differ in lightness too. The label, not the colour, says what a cell makes.
const FILLS: u16 = 8;
/// A rock's outline in its tile.
pub(crate) const ROCK: &str = "M1.5 8.2l1-4.4 3-2.1 3 3.3-.4 3.2z";
const MAX_RULER_LABELS: usize = 1_000;

/// A board as SVG. Its tiles count from the top left one that is drawn.
#[derive(Template)]
#[template(path = "board.html")]
pub(crate) struct BoardPicture {
    /// Whether the player animates it. If not, it shows one moment.
    is_live: bool,
    width: u64,
    height: u64,
    rocks: Vec<[u64; 2]>,
    cells: Vec<DrawnCell>,
    /// That of the rulers above it and to its left, where a tile is 10.
    ruler_breadth: u64,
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
    shapes: CellShapes,
}

pub(crate) fn cell_name(id: &str, tile: Tile) -> String {
    format!("{} at {tile}", printable(id))
}

/// The number of a column or a row, at the board's edge.
struct RulerLabel {
    number: u32,
    middle: u64,
    font_size: f64,
}

/// `breadth` is the ruler's own.
fn ruler(first: u32, last: u32, breadth: u64) -> Vec<RulerLabel> {
    let label = |number: u32| RulerLabel {
        number,
        middle: 10 * u64::from(number - first) + 5,
        font_size: (14 * breadth / number.to_string().len() as u64).min(11 * breadth / 2) as f64 / 10.0,
    };
    (first..=last).step_by(((last - first) as usize + 1).div_ceil(MAX_RULER_LABELS)).map(label).collect()
}

/// Which of its states a cell is drawn with.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Look {
    /// It has the shapes of all states, and its classes say which of them show.
    Changing,
    Plain,
    Strained,
    Glowing,
}

impl Look {
    fn class(self) -> &'static str {
        match self {
            Self::Changing | Self::Plain => "",
            Self::Strained => " straining",
            Self::Glowing => " glows",
        }
    }
}

/// The shapes that make up a cell, in a tile of 10 × 10.
#[derive(Template)]
#[template(path = "cell.html")]
pub(crate) struct CellShapes {
    label: String,
    is_myco: bool,
    look: Look,
}

impl CellShapes {
    /// A cell for the key below the board.
    pub(crate) fn for_the_key(is_myco: bool) -> Self {
        Self { label: if is_myco { "*" } else { "" }.to_owned(), is_myco, look: Look::Changing }
    }

    fn has_shape_for(&self, look: Look) -> bool {
        self.look == look || self.look == Look::Changing
    }

    fn font_size(&self) -> String {
        format!("{:.2}", (9.0 / (self.label.len() as f64 + 0.6)).min(3.8))
    }
}

impl BoardPicture {
    /// The board for the player to animate.
    pub(crate) fn live(scenario: &Scenario, view: Viewport) -> Self {
        // The tiles of a small board are large on the screen.
        let ruler_breadth = if view.place(view.last).iter().all(|&last| last < 12) { 5 } else { 8 };
        Self {
            is_live: true,
            ruler_breadth,
            columns: ruler(view.first.x, view.last.x, ruler_breadth),
            rows: ruler(view.first.y, view.last.y, ruler_breadth),
            ..Self::new(scenario, view, |_| Look::Changing)
        }
    }

    /// The board before its run.
    pub(crate) fn plain(scenario: &Scenario, view: Viewport) -> Self {
        Self::new(scenario, view, |_| Look::Plain)
    }

    /// The board after so many ticks, with its strained cells marked.
    pub(crate) fn of_strain(scenario: &Scenario, ticks: u32, runner: &mut Runner) -> Result<Self> {
        let run = runner.run(scenario, ticks, RunOutputs::CELL_ENDS).ok_or(Error::Stopped)?;
        let look = |cell: usize| if run.cells[cell].strain > 0 { Look::Strained } else { Look::Plain };
        Ok(Self::new(scenario, Viewport::of(scenario), look))
    }

    /// The board after so many ticks, with its glowing cells marked. That says more of a level than its strain does.
    pub(crate) fn of_glow(scenario: &Scenario, ticks: u32, runner: &mut Runner) -> Result<Self> {
        let run = runner.observe(scenario, ticks, ()).ok_or(Error::Stopped)?;
        let look = |cell: usize| if run.cells[cell].glows() { Look::Glowing } else { Look::Plain };
        Ok(Self::new(scenario, Viewport::of(scenario), look))
    }

    pub(crate) fn has_rocks(&self) -> bool {
        !self.rocks.is_empty()
    }

    fn new(scenario: &Scenario, view: Viewport, look_of: impl Fn(usize) -> Look) -> Self {
        let labels = Labels::new(scenario);
        let draw = |(at, cell): (usize, &Cell)| {
            let [x, y] = view.place(cell.tile);
            let product = if cell.kind.is_myco() { None } else { cell.product() };
            DrawnCell {
                x,
                y,
                name: cell_name(&cell.id, cell.tile),
                fill: product.map_or("plain".to_owned(), |resource| format!("fill{}", resource % FILLS)),
                shapes: CellShapes { label: labels.of_cell(cell), is_myco: cell.kind.is_myco(), look: look_of(at) },
            }
        };
        let [width, height] = view.place(view.last).map(|last| last + 1);
        Self {
            is_live: false,
            width,
            height,
            rocks: view.rocks(scenario).map(|rock| view.place(rock)).collect(),
            cells: scenario.cells.iter().enumerate().map(draw).collect(),
            ruler_breadth: 0,
            columns: Vec::new(),
            rows: Vec::new(),
            has_myco: scenario.cells.iter().any(|cell| cell.kind.is_myco()),
            legend: labels.legend(),
        }
    }
}
