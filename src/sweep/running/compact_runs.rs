//! The runs of a block whose boards are compact, as a batch in which those of one family and seed share a board.

use std::ops::{ControlFlow, Range};

use super::planned_run::{Combination, PlannedRun};
use crate::sim::engine::{Batch, CellEnd, Job, Run, RunOutputs, Runner, ScoringPoint};
use crate::sim::measures::{ExtraTables, damage};
use crate::sim::model::CompactBoard;
use crate::sim::sources::Generator;

/// A board that is run once, for one or more of the planned runs.
struct SharedBoard {
    job: usize,
    /// Its part of the `sharers`.
    sharers: Range<usize>,
}

pub(super) struct CompactRuns<'a> {
    combinations: &'a [Combination<'a>],
    runs: &'a mut [PlannedRun],
    generator: &'a mut Generator,
    jobs: Vec<Job>,
    boards: Vec<SharedBoard>,
    /// The positions in `runs`, board by board and then by scoring point.
    sharers: Vec<usize>,
}

fn point_of(combination: &Combination<'_>) -> ScoringPoint {
    ScoringPoint::new(combination.parameters.ticks, &combination.parameters.rules)
}

impl<'a> CompactRuns<'a> {
    /// Takes those of the `runs` that may be kept, for these tables. A board has a scoring point for each of its runs.
    pub(super) fn new(
        combinations: &'a [Combination<'a>],
        runs: &'a mut [PlannedRun],
        generator: &'a mut Generator,
        tables: ExtraTables,
    ) -> Self {
        let combination_of = |run: usize| &combinations[runs[run].combination];
        let board_of = |run: usize| {
            let Combination { family, parameters, .. } = combination_of(run);
            (*family, tables.ticks.then_some(parameters.rules.glow_ttl), runs[run].seed)
        };
        let is_due = |&run: &usize| runs[run].is_kept && combination_of(run).parameters.is_compact();
        let mut sharers: Vec<_> = (0..runs.len()).filter(is_due).collect();
        sharers.sort_by_key(|&run| (board_of(run), point_of(combination_of(run))));

        let mut jobs: Vec<Job> = Vec::new();
        let mut boards: Vec<SharedBoard> = Vec::with_capacity(sharers.len());
        let mut last_family = None;
        let mut points = Vec::new();
        for sharing in sharers.chunk_by(|&a, &b| board_of(a) == board_of(b)) {
            let &Combination { ref parameters, family, max_strained, .. } = combination_of(sharing[0]);
            points.clear();
            for combination in sharing.iter().map(|&run| combination_of(run)) {
                let point = point_of(combination);
                if let Some(ticks) = combination.earlier_reading() {
                    points.push(ScoringPoint { ticks, ..point });
                }
                points.push(point);
            }
            points.sort_unstable();
            points.dedup();
            if last_family.replace(family) != Some(family) || jobs.last().is_none_or(|job| *job.points != points) {
                let outputs = tables.added_to(RunOutputs { max_strained, ..RunOutputs::TALLY });
                jobs.push(Job { points: points.as_slice().into(), ..parameters.job(outputs) });
            }
            let start = boards.last().map_or(0, |board| board.sharers.end);
            boards.push(SharedBoard { job: jobs.len() - 1, sharers: start..start + sharing.len() });
        }
        Self { combinations, runs, generator, jobs, boards, sharers }
    }

    /// The part of `sharers` that has one scoring point of a board.
    fn sharers_of(&self, board: usize, point: usize) -> Range<usize> {
        let point = self.job(board).points[point];
        let Range { start, end } = self.boards[board].sharers;
        let point_of = |&run: &usize| point_of(&self.combinations[self.runs[run].combination]);
        let sharers = &self.sharers[start..end];
        start + sharers.partition_point(|run| point_of(run) < point)
            ..start + sharers.partition_point(|run| point_of(run) <= point)
    }

    /// Runs the damaged copies of the boards. `None` after a stop.
    pub(super) fn add_resilience(&mut self, runner: &mut Runner) -> Option<()> {
        let mut boards = vec![CompactBoard::default(); self.len()];
        for (number, board) in boards.iter_mut().enumerate() {
            self.fill(number, board).continue_value()?;
        }
        let boards: Vec<_> = (0..self.len()).map(|number| self.job(number)).zip(&boards).collect();
        for (board, by_point) in damage::resilience_of_boards(runner, &boards)?.into_iter().enumerate() {
            for (point, resilience) in by_point.into_iter().enumerate() {
                for &run in &self.sharers[self.sharers_of(board, point)] {
                    self.runs[run].set_resilience(resilience);
                }
            }
        }
        Some(())
    }
}

impl Batch for CompactRuns<'_> {
    fn len(&self) -> usize {
        self.boards.len()
    }

    fn job(&self, number: usize) -> &Job {
        &self.jobs[self.boards[number].job]
    }

    fn are_alike(&self, first: usize, second: usize) -> bool {
        self.boards[first].job == self.boards[second].job
    }

    fn fill(&mut self, number: usize, board: &mut CompactBoard) -> ControlFlow<()> {
        let run = &self.runs[self.sharers[self.boards[number].sharers.start]];
        self.generator.fill(board, &self.combinations[run.combination].parameters.recipe, run.seed)
    }

    fn finish(&mut self, number: usize, point: usize, mut run: Run<&[CellEnd]>) {
        if self.job(number).outputs.max_strained < u32::MAX {
            for &sharer in &self.sharers[self.boards[number].sharers.clone()] {
                self.runs[sharer].note_strain(&run);
            }
        }
        let sharers = &self.sharers[self.sharers_of(number, point)];
        let details = std::iter::repeat_n(std::mem::take(&mut run.details), sharers.len());
        for (&sharer, details) in sharers.iter().zip(details) {
            self.runs[sharer].record(&run, details);
        }
    }
}
