//! `resilience`: how well copies of a board do with a tenth of their cells turned to rock.

use std::ops::ControlFlow;

use crate::sim::engine::{Batch, CellEnd, Job, Run, RunOutputs, Runner};
use crate::sim::model::{CompactBoard, Scenario, Tile, Win};

/// The number of damaged copies of a board. Each loses other tiles.
const COPIES: usize = 5;

/// Whether a tile's cell is turned to rock in this copy. Every tenth tile of a row is.
fn is_hit(tile: Tile, copy: usize) -> bool {
    (u64::from(tile.x) + 3 * u64::from(tile.y)) % 10 == 2 * copy as u64
}

/// All that is wanted of a copy is its reactions.
const WANTED: RunOutputs = RunOutputs { buffered: false, ..RunOutputs::TALLY };

fn averages(reactions: Vec<u64>) -> Vec<i64> {
    reactions.into_iter().map(|reactions| (reactions / COPIES as u64) as i64).collect()
}

/// Returns the resilience of each scenario over its ticks, or `None` after a stop. Runs are shared as in [`Runner::run_all`].
pub(crate) fn resilience(runner: &mut Runner, scenarios: &[(&Scenario, u32)]) -> Option<Vec<i64>> {
    let damaged = |scenario: &Scenario, copy| {
        // Winning changes no reaction, and the required cells may be gone.
        let mut damaged = Scenario { win: Win::default(), ..scenario.clone() };
        damaged.rocks.extend(damaged.cells.extract_if(.., |cell| is_hit(cell.tile, copy)).map(|cell| cell.tile));
        damaged
    };
    let sharing = || scenarios.chunk_by(|a, b| std::ptr::eq(a.0, b.0));
    let mut reactions = vec![0; scenarios.len()];
    for copy in 0..COPIES {
        let boards: Vec<_> = sharing().map(|lengths| damaged(lengths[0].0, copy)).collect();
        let mut copies = Vec::new();
        for (board, lengths) in boards.iter().zip(sharing()) {
            copies.extend(lengths.iter().map(|&(_, ticks)| (board, ticks)));
        }
        for (sum, run) in reactions.iter_mut().zip(runner.run_all(&copies, WANTED)) {
            *sum += run?.tally.total().reactions;
        }
    }
    Some(averages(reactions))
}

/// Returns the resilience of each compact board at each of its job's scoring points, or `None` after a stop. Boards in a row that
/// refer to the very same job count as alike.
pub(crate) fn resilience_of_boards(runner: &mut Runner, boards: &[(&Job, &CompactBoard)]) -> Option<Vec<Vec<i64>>> {
    let mut copies = Copies { boards, jobs: Vec::new(), order: Vec::new(), reactions: Vec::new() };
    for alike in boards.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
        let (job, first) = (copies.jobs.len(), copies.reactions.len());
        copies.jobs.push(Job { outputs: WANTED, ..alike[0].0.clone() });
        copies.reactions.extend(alike.iter().map(|(job, _)| vec![0; job.points.len()]));
        // Side by side in the lanes, boards then lack the same tiles, whose edges cost nothing.
        for copy in 0..COPIES {
            copies.order.extend((first..first + alike.len()).map(|board| DamagedCopy { board, job, copy }));
        }
    }
    runner.run_batch(&mut copies);
    runner.stop().check().ok()?;
    Some(copies.reactions.into_iter().map(averages).collect())
}

/// One run of [`Copies`], by its positions there.
#[derive(Clone, Copy)]
struct DamagedCopy {
    board: usize,
    job: usize,
    copy: usize,
}

/// The damaged copies of some boards, as a batch that sums the reactions of each board's copies.
struct Copies<'a> {
    boards: &'a [(&'a Job, &'a CompactBoard)],
    jobs: Vec<Job>,
    order: Vec<DamagedCopy>,
    /// By board and scoring point.
    reactions: Vec<Vec<u64>>,
}

impl Batch for Copies<'_> {
    fn len(&self) -> usize {
        self.order.len()
    }

    fn job(&self, number: usize) -> &Job {
        &self.jobs[self.order[number].job]
    }

    fn are_alike(&self, first: usize, second: usize) -> bool {
        self.order[first].job == self.order[second].job
    }

    fn fill(&mut self, number: usize, damaged: &mut CompactBoard) -> ControlFlow<()> {
        let DamagedCopy { board, copy, .. } = self.order[number];
        let (job, board) = self.boards[board];
        damaged.rocks.clone_from(&board.rocks);
        damaged.cells.clone_from(&board.cells);
        let hit = damaged.cells.extract_if(.., |cell| is_hit(Tile::numbered(cell.tile, job.form.width), copy));
        damaged.rocks.extend(hit.map(|cell| cell.tile));
        ControlFlow::Continue(())
    }

    fn finish(&mut self, number: usize, point: usize, run: Run<&[CellEnd]>) {
        self.reactions[self.order[number].board][point] += run.tally.total().reactions;
    }
}
