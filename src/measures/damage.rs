//! `resilience`: how well copies of a board do with a tenth of their cells turned to rock.

use std::ops::ControlFlow;

use crate::engine::{Batch, CellEnd, Job, Run, Runner, Wanted};
use crate::model::{CompactBoard, Scenario, Tile, Win};

/// The number of damaged copies of a board. Each loses other tiles.
const COPIES: usize = 5;

/// Whether a tile's cell is turned to rock in this copy. Every tenth tile of a row is.
fn is_hit(tile: Tile, copy: usize) -> bool {
    (u64::from(tile.x) + 3 * u64::from(tile.y)) % 10 == 2 * copy as u64
}

fn average(reactions: u64) -> i64 {
    (reactions / COPIES as u64) as i64
}

/// Returns the resilience of any scenario, or `None` if a run is abandoned.
pub(crate) fn resilience(runner: &mut Runner, scenario: &Scenario, ticks: u32) -> Option<i64> {
    let mut reactions = 0;
    for copy in 0..COPIES {
        // Winning changes no reaction, and the required cells may be gone.
        let mut damaged = Scenario { win: Win::default(), ..scenario.clone() };
        damaged.rocks.extend(damaged.cells.extract_if(.., |cell| is_hit(cell.tile, copy)).map(|cell| cell.tile));
        reactions += runner.run_scenario(&damaged, ticks, Wanted::TALLY)?.tally.total().reactions;
    }
    Some(average(reactions))
}

/// The resilience of each compact board, with all copies run as one batch. After a stop the values are too low.
pub(crate) fn resilience_of_boards(
    runner: &mut Runner,
    boards: &[(Job, CompactBoard)],
) -> impl Iterator<Item = i64> + use<> {
    let mut copies = Copies { boards, reactions: vec![0; boards.len()] };
    runner.run(&mut copies);
    copies.reactions.into_iter().map(average)
}

/// The damaged copies of some boards, as a batch that sums the reactions of each board's copies.
struct Copies<'a> {
    boards: &'a [(Job, CompactBoard)],
    reactions: Vec<u64>,
}

impl Batch for Copies<'_> {
    fn len(&self) -> usize {
        COPIES * self.boards.len()
    }

    fn job(&self, number: usize) -> &Job {
        &self.boards[number / COPIES].0
    }

    fn fill(&mut self, number: usize, damaged: &mut CompactBoard) -> ControlFlow<()> {
        let (job, board) = &self.boards[number / COPIES];
        damaged.rocks.clone_from(&board.rocks);
        damaged.cells.clone_from(&board.cells);
        let hit =
            damaged.cells.extract_if(.., |cell| is_hit(Tile::numbered(cell.tile, job.form.width), number % COPIES));
        damaged.rocks.extend(hit.map(|cell| cell.tile));
        ControlFlow::Continue(())
    }

    fn finish(&mut self, number: usize, _: usize, run: Run<&[CellEnd]>) {
        self.reactions[number / COPIES] += run.tally.total().reactions;
    }
}
