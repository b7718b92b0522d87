//! The part of a level's page that shows a solution.

use std::collections::HashMap;

use askama::Template;

use super::find_solution::{Solution, Solving};
use crate::explain::Viewport;
use crate::levels::solve::Move;
use crate::report::parts::{BoardPicture, cell_name};
use crate::sim::engine::Runner;
use crate::sim::model::Scenario;
use crate::support::Result;
use crate::support::text::{counted, printable};

#[derive(Template)]
#[template(path = "solution.html")]
pub(super) struct SolutionSection {
    solving: Solving,
    /// The level as it is won.
    picture: Option<BoardPicture>,
    pub moves: Vec<ListedMove>,
}

pub(super) struct ListedMove {
    text: String,
    /// The position of its cell in cell order, and what that is called after the move.
    cell: usize,
    name: String,
    /// Where it ends on the level's board.
    to: [u64; 2],
    /// Its path there.
    arrow: String,
}

impl SolutionSection {
    /// `view` is that of the level's board, and has the tiles of all moves.
    pub(super) fn new(solving: Solving, level: &Scenario, view: Viewport, runner: &mut Runner) -> Result<Self> {
        let positions: HashMap<_, _> = level.cells.iter().map(|cell| &cell.id).zip(0..).collect();
        let list = |Move { cell, from, to }: &Move| {
            let [[from_x, from_y], [to_x, to_y]] = [from, to].map(|&tile| view.place(tile).map(|place| 10 * place + 5));
            ListedMove {
                text: format!("{} from {from} to {to}", printable(cell)),
                cell: positions[cell],
                name: cell_name(cell, *to),
                to: view.place(*to),
                arrow: format!("M{from_x} {from_y}L{to_x} {to_y}"),
            }
        };
        let draw = |solution: &Solution| BoardPicture::of_glow(&solution.played, solution.won_tick, runner);
        Ok(Self {
            picture: solving.solution.as_ref().map(draw).transpose()?,
            moves: solving.moves().iter().map(list).collect(),
            solving,
        })
    }

    /// A sentence for the top of the page, if there are moves.
    pub(super) fn headline(&self) -> String {
        match self.moves.len() {
            0 => String::new(),
            moves => format!("It can be won in {}.", counted(moves, "move")),
        }
    }
}
