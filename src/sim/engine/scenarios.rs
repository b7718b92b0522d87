//! Whole scenarios as a batch of compact boards.

use std::ops::ControlFlow;

use super::batch::Outcome;
use super::{Batch, CellEnd, Job, Run};
use crate::sim::model::{CompactBoard, Scenario};

/// What is true of a scenario that has no compact form, for a warning.
pub(crate) const NOT_COMPACT: &str =
    "cells differ in more than their resources and rates, lie far apart, or have a win check";

pub(super) struct CompactScenario<'a> {
    pub job: Job,
    pub board: CompactBoard,
    pub most_needs: usize,
    pub scenario: &'a Scenario,
    /// The position among the outcomes of its first scoring point.
    pub first: usize,
}

impl CompactScenario<'_> {
    /// What it has in common with the boards that cost about as much.
    pub(super) fn likeness(&self) -> (&Job, usize) {
        (&self.job, self.most_needs)
    }
}

/// The scenarios that have the compact form, as a batch.
pub(super) struct CompactScenarios<'a> {
    pub boards: Vec<CompactScenario<'a>>,
    pub outcomes: &'a mut [Outcome],
}

impl Batch for CompactScenarios<'_> {
    fn len(&self) -> usize {
        self.boards.len()
    }

    fn job(&self, number: usize) -> &Job {
        &self.boards[number].job
    }

    fn are_alike(&self, first: usize, second: usize) -> bool {
        self.boards[first].likeness() == self.boards[second].likeness()
    }

    fn fill(&mut self, number: usize, board: &mut CompactBoard) -> ControlFlow<()> {
        board.clone_from(&self.boards[number].board);
        ControlFlow::Continue(())
    }

    fn finish(&mut self, number: usize, point: usize, mut run: Run<&[CellEnd]>) {
        let CompactScenario { scenario, first, .. } = self.boards[number];
        // A compact cell has its product first.
        for (record, cell) in run.details.cells.iter_mut().zip(&scenario.cells) {
            record.state.slots[..=cell.sources[0].slot].rotate_left(1);
        }
        self.outcomes[first + point] = Some(run.map_cells(<[_]>::to_vec));
    }
}
