//! Whole scenarios as a batch of compact boards.

use std::ops::ControlFlow;

use super::batch::Outcome;
use super::{Batch, CellEnd, Job, Run};
use crate::sim::model::CompactBoard;

/// What is true of a scenario that has no compact form, for a warning.
pub(crate) const NOT_COMPACT: &str = "cells differ in more than their resources, lie far apart, or have a win check";

/// The scenarios that have the compact form, as a batch.
pub(super) struct CompactScenarios<'a> {
    /// Each with its position in `outcomes`.
    pub boards: Vec<(Job, CompactBoard, usize)>,
    pub outcomes: &'a mut [Outcome],
}

impl Batch for CompactScenarios<'_> {
    fn len(&self) -> usize {
        self.boards.len()
    }

    fn job(&self, number: usize) -> &Job {
        &self.boards[number].0
    }

    fn fill(&mut self, number: usize, board: &mut CompactBoard) -> ControlFlow<()> {
        board.clone_from(&self.boards[number].1);
        ControlFlow::Continue(())
    }

    fn finish(&mut self, number: usize, _: usize, run: Run<&[CellEnd]>) {
        self.outcomes[self.boards[number].2] = Some(run.with_cells(run.cells.to_vec()));
    }
}
