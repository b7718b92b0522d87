//! The scalar path for compact boards: independent components, cycle skipping and a memo.

mod large_component;
mod memo;
mod meter;
mod recorder;
mod records;
mod small_component;
mod split;
mod stepper;
mod stock;
mod tape;

pub(in crate::sim::engine) use small_component::MAX_SMALL_OFFERS;

use crate::sim::engine::bytes::ByteRules;
use crate::sim::engine::history::History;
use crate::sim::engine::holding::Holding;
use crate::sim::engine::run_log::restart_if;
use crate::sim::engine::tally_builder::TallyBuilder;
use crate::sim::engine::{CellEnd, Details, Job, Run};
use crate::sim::model::CompactBoard;
use crate::support::{Simd, Stop};
use memo::{Memo, MemoKey};
use records::BoardRecords;
use split::{Component, Components};
use stepper::{ComponentEnd, Stepper};

/// Runs compact boards one at a time, component by component.
pub(in crate::sim::engine) struct CompactEngine {
    components: Components,
    component: Component,
    stepper: Box<dyn Stepper>,
    memo: Memo,
    /// A job like those for which the memo holds.
    memo_job: Option<Job>,
    /// Whether the memo keeps histories. They take up room, so they are only kept once a board fills the event buffer,
    /// or is likely to.
    keeps_histories: bool,
    /// The board at each scoring point. Only the first `reached` are still wanted; at the others too many cells are strained.
    points: Vec<PointResult>,
    reached: usize,
    /// This board's memo entries and the histories of its other components, each with its number of copies.
    remembered: Vec<(usize, u32)>,
    stepped: Vec<(History, u32)>,
    /// Those of earlier boards, for their memory.
    spare_histories: Vec<History>,
    /// `None` unless some are wanted.
    records: Option<BoardRecords>,
}

/// A board at one scoring point, as far as its components have been added.
#[derive(Default)]
struct PointResult {
    tally_builder: TallyBuilder,
    /// Empty unless they are wanted.
    ends: Vec<CellEnd>,
}

impl PointResult {
    /// Adds so many `copies` of a component. Returns whether the board still has few enough strained cells.
    #[inline(always)]
    fn add(
        &mut self,
        component: &Component,
        end: &ComponentEnd<'_>,
        copies: u32,
        job: &Job,
        board: &CompactBoard,
    ) -> bool {
        self.tally_builder.add_counts(&end.at_marks, end.measures, copies);
        for (member, log) in component.members.iter().zip(end.logs) {
            self.tally_builder.add_cell(log, member.resources, copies);
        }
        if !self.ends.is_empty() {
            for (at, member) in component.members.iter().enumerate() {
                for &cell in component.cells_of(at) {
                    let design = &board.cells[cell as usize];
                    let order = if component.offers.is_empty() { design.resources } else { member.resources };
                    self.ends[cell as usize] =
                        CellEnd::new(Holding::new(design, order, end.stock[at]), end.logs[at].strain);
                }
            }
        }
        self.tally_builder.tally.strained_cells <= job.outputs.max_strained
    }
}

impl CompactEngine {
    pub(in crate::sim::engine) fn new(backend: Simd) -> Self {
        Self {
            components: Components::default(),
            component: Component::default(),
            stepper: stepper::new(backend),
            memo: Memo::default(),
            memo_job: None,
            keeps_histories: false,
            points: Vec::new(),
            reached: 0,
            remembered: Vec::new(),
            stepped: Vec::new(),
            spare_histories: Vec::new(),
            records: None,
        }
    }

    /// Runs a board, and returns how many of the job's scoring points it reached before it was abandoned.
    pub(in crate::sim::engine) fn run(
        &mut self,
        job: &Job,
        byte_rules: &ByteRules,
        board: &CompactBoard,
        stop: &Stop,
    ) -> usize {
        if !self.memo_job.as_ref().is_some_and(|other| memo::is_shared_by(job, other)) {
            self.memo_job = Some(job.clone());
            self.keeps_histories = false;
            self.memo.clear();
        }
        if self.memo.is_full() || (!self.keeps_histories && is_likely_to_overflow(job)) {
            self.keeps_histories |= is_likely_to_overflow(job);
            self.memo.clear();
        }

        self.run_components(job, byte_rules, board, stop);
        let overflows = |point: &PointResult| point.tally_builder.buffer_overflows();
        if !self.keeps_histories && self.points[..self.reached].iter().any(overflows) {
            self.keeps_histories = true;
            // The entries from earlier boards have no histories either.
            self.memo.clear();
            if !self.remembered.is_empty() {
                self.run_components(job, byte_rules, board, stop);
            }
        }
        self.reached
    }

    /// Returns the result at a scoring point that the last run reached, or `None` if that needs a replay.
    pub(in crate::sim::engine) fn result(
        &mut self,
        point: usize,
        job: &Job,
        byte_rules: &ByteRules,
        board: &CompactBoard,
    ) -> Option<Run<&[CellEnd]>> {
        let PointResult { tally_builder, ends, .. } = &mut self.points[point];
        let remembered = self.remembered.iter().map(|&(entry, copies)| (&self.memo.histories[entry], copies));
        let histories = remembered.chain(self.stepped.iter().map(|(history, copies)| (history, *copies)));
        let tally = tally_builder.finish(histories)?;
        let mut details = Details::default();
        if let Some(records) = &self.records {
            let holdings = board
                .cells
                .iter()
                .zip(&*ends)
                .map(|(cell, end)| Holding { resources: cell.resources, stock: end.stock.map(|stock| stock as u8) });
            details.cells = records.cells(point, holdings, job, byte_rules, board, &self.components)?;
            if job.outputs.tick_records {
                details.ticks = records.ticks.records(job.points[point], tally_builder.first_strains())?;
            }
        }
        Some(Run {
            tally,
            cells: if job.outputs.cell_ends { ends } else { &[] },
            measures: tally_builder.measures,
            details,
        })
    }

    /// Calls `each` with the number of offers in each of the board's components that the memo cannot hold.
    pub(in crate::sim::engine) fn stepped_components(
        &mut self,
        job: &Job,
        byte_rules: &ByteRules,
        board: &CompactBoard,
        mut each: impl FnMut(usize),
    ) {
        self.components.analyse(job, byte_rules, board);
        while self.components.next(&mut self.component) {
            if memo::key(&self.component).is_none() {
                each(self.component.offers.len());
            }
        }
    }

    /// Adds all the board's cells to its scoring points.
    fn run_components(&mut self, job: &Job, byte_rules: &ByteRules, board: &CompactBoard, stop: &Stop) {
        self.components.analyse(job, byte_rules, board);
        self.reached = job.points.len();
        let has_ends = job.outputs.cell_ends || job.outputs.cell_records;
        self.points.resize_with(self.reached, PointResult::default);
        for (taken, &point) in self.points.iter_mut().zip(job.points.iter()) {
            taken.tally_builder.restart(job, point, self.components.touching_pairs);
            taken.ends.resize(if has_ends { board.cells.len() } else { 0 }, CellEnd::default());
        }
        self.remembered.clear();
        self.spare_histories.extend(self.stepped.drain(..).map(|(history, _)| history));
        restart_if(job.outputs.has_records(), &mut self.records, |records| records.restart(job));

        // The cells that never swap come first, as they are the likeliest to exceed the limit on strain.
        while self.reached > 0
            && let Some(copies) = self.components.next_loners(&mut self.component, has_ends)
        {
            self.reached = self.run_component(job, byte_rules, board, copies, stop);
        }
        while self.reached > 0 && self.components.next(&mut self.component) {
            self.reached = self.run_component(job, byte_rules, board, 1, stop);
        }
    }

    /// Runs the current component, or finds it in the memo, and adds `copies` of it to the board's scoring points. Returns
    /// how many of those the board still reaches.
    fn run_component(
        &mut self,
        job: &Job,
        byte_rules: &ByteRules,
        board: &CompactBoard,
        copies: u32,
        stop: &Stop,
    ) -> usize {
        let key = memo::key(&self.component);
        let position = match (key.as_ref().and_then(|key| self.memo.find(key)), key) {
            (Some(position), _) => position,
            (None, Some(key)) if !self.memo.is_full() => {
                let Some(position) = self.remember(key, job, byte_rules, stop) else { return 0 };
                position
            }
            _ => return self.step_component(job, byte_rules, board, copies, stop),
        };
        self.remembered.push((position, copies));
        if let Some(records) = &mut self.records {
            records.add_recording(&self.component, self.memo.recordings[position].clone(), copies);
        }
        let fails = |(at, point): (usize, &mut PointResult)| {
            let end = self.memo.point(position, at, job.points.len());
            if let Some(records) = &mut self.records {
                records.add_totals(at, &self.component, end.totals);
            }
            !point.add(&self.component, &end, copies, job, board)
        };
        self.points[..self.reached].iter_mut().enumerate().position(fails).unwrap_or(self.reached)
    }

    /// Does the same for a component that the memo has no room for.
    fn step_component(
        &mut self,
        job: &Job,
        byte_rules: &ByteRules,
        board: &CompactBoard,
        copies: u32,
        stop: &Stop,
    ) -> usize {
        self.stepper.start(&self.component, job, byte_rules);
        let fails = |(at, point): (usize, &mut PointResult)| {
            let max_strained = (job.outputs.max_strained - point.tally_builder.tally.strained_cells) / copies;
            let Some(end) = self.stepper.run_to(at, job, max_strained, stop) else { return true };
            if let Some(records) = &mut self.records {
                records.add_totals(at, &self.component, end.totals);
            }
            !point.add(&self.component, &end, copies, job, board)
        };
        let reached = self.points[..self.reached].iter_mut().enumerate().position(fails).unwrap_or(self.reached);
        if let Some((records, recording)) = self.records.as_mut().zip(self.stepper.recording()) {
            records.add_recording(&self.component, recording.into(), copies);
        }
        let history = std::mem::replace(self.stepper.history(), self.spare_histories.pop().unwrap_or_default());
        self.stepped.push((history, copies));
        reached
    }

    /// Runs the current component through all scoring points, and returns its position in the memo, or `None` after a stop.
    fn remember(&mut self, key: MemoKey, job: &Job, byte_rules: &ByteRules, stop: &Stop) -> Option<usize> {
        self.stepper.start(&self.component, job, byte_rules);
        for point in 0..job.points.len() {
            let Some(end) = self.stepper.run_to(point, job, u32::MAX, stop) else {
                self.memo.clear();
                return None;
            };
            self.memo.add_point(&end);
        }
        let recording = self.stepper.recording();
        Some(self.memo.insert(key, self.keeps_histories.then_some(&*self.stepper.history()), recording))
    }
}

/// Guesses whether the run will log more events than the buffer holds. A starved cell logs five events a tick, and a
/// cell that swaps in several rounds logs more.
fn is_likely_to_overflow(job: &Job) -> bool {
    let events = 5 * u64::from(job.rules.swap_rounds.min(2)) * u64::from(job.form.cells);
    job.outputs.buffered && job.points.iter().any(|point| events * u64::from(point.ticks) > point.event_capacity.into())
}
