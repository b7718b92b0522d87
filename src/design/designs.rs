//! Designs as a batch for the engines.

use std::ops::ControlFlow;

use crate::sim::Summary;
use crate::sim::engine::{Batch, CellEnd, Job, Run};
use crate::sim::measures::Measures;
use crate::sim::model::CompactBoard;

/// The result of a run of one length.
#[derive(Clone, Copy)]
pub(super) struct RunEnd {
    pub summary: Summary,
    /// Only in a search that needs them.
    pub measures: Option<Measures>,
}

/// Some designs as a batch, which collects their results.
pub(super) struct Designs<'a> {
    boards: &'a [CompactBoard],
    job: &'a Job,
    pub results: Vec<DesignResult>,
}

/// Its results at the first and the last scoring point, and each cell's strain at the end, as far as the run has got.
#[derive(Clone, Default)]
pub(super) struct DesignResult {
    pub first: Option<RunEnd>,
    pub last: Option<RunEnd>,
    pub strain: Vec<u64>,
}

impl<'a> Designs<'a> {
    pub(super) fn new(boards: &'a [CompactBoard], job: &'a Job) -> Self {
        Self { boards, job, results: vec![DesignResult::default(); boards.len()] }
    }
}

impl Batch for Designs<'_> {
    fn len(&self) -> usize {
        self.boards.len()
    }

    fn job(&self, _: usize) -> &Job {
        self.job
    }

    fn fill(&mut self, number: usize, board: &mut CompactBoard) -> ControlFlow<()> {
        board.cells.clone_from(&self.boards[number].cells);
        ControlFlow::Continue(())
    }

    fn finish(&mut self, number: usize, point: usize, run: Run<&[CellEnd]>) {
        let end = Some(RunEnd { summary: run.tally.into(), measures: Measures::of(&run) });
        let result = &mut self.results[number];
        if point == 0 {
            result.first = end;
        }
        if point + 1 == self.job.points.len() {
            result.last = end;
            result.strain = run.cells.iter().map(|end| end.strain).collect();
        }
    }
}
