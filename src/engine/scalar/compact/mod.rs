//! The scalar path for compact boards: independent components, cycle skipping and a memo.

mod components;
mod large_component;
mod memo;
mod ranking;
mod round;
mod small_component;
mod stepper;
mod stock;

use crate::engine::batch::{CellEnd, Ending, Job};
use crate::engine::bytes::ByteRules;
use crate::engine::run_log::CellLog;
use crate::engine::tally_builder::TallyBuilder;
use crate::model::{CellTemplate, CompactBoard, NO_RESOURCE, Rules, SLOTS};
use crate::stop::Stop;
use components::{Component, Components, Member};
use memo::{Histories, Memo};
use stepper::Stepper;

/// Runs compact boards one at a time, component by component.
#[derive(Default)]
pub(in crate::engine) struct CompactEngine {
    components: Components,
    component: Component,
    stepper: Stepper,
    memo: Memo,
    /// The cells, rules and ticks for which the memo holds.
    memo_key: Option<(CellTemplate, Rules, u32)>,
    /// Whether the memo keeps histories. They take up room, so they are only kept once a board fills the event buffer,
    /// or is likely to.
    keeps_histories: bool,
    tally_builder: TallyBuilder,
    /// This board's memo entries with their numbers of copies, and the histories of its other components.
    remembered: Vec<(usize, u32)>,
    stepped: Histories,
}

impl CompactEngine {
    /// Runs a board, and fills in `ends` unless it is empty.
    pub(in crate::engine) fn run(
        &mut self,
        job: &Job,
        byte_rules: &ByteRules,
        board: &CompactBoard,
        ends: &mut [CellEnd],
        stop: &Stop,
    ) -> Ending {
        let memo_key = Some((job.form.template, job.rules, job.ticks));
        if self.memo_key != memo_key {
            self.memo_key = memo_key;
            self.keeps_histories = false;
            self.memo.clear();
        }
        if self.memo.is_full() || (!self.keeps_histories && is_likely_to_overflow(job)) {
            self.keeps_histories |= is_likely_to_overflow(job);
            self.memo.clear();
        }

        if self.run_components(job, byte_rules, board, ends, stop).is_none() {
            return Ending::Abandoned;
        }
        if self.tally_builder.buffer_overflows() && !self.keeps_histories {
            self.keeps_histories = true;
            if !self.remembered.is_empty() {
                self.memo.clear();
                return self.run(job, byte_rules, board, ends, stop);
            }
        }
        let remembered =
            self.remembered.iter().map(|&(entry, copies)| (&self.memo.histories.as_slice()[entry], copies));
        let histories = remembered.chain(self.stepped.as_slice().iter().map(|history| (history, 1)));
        self.tally_builder.finish(histories).map_or(Ending::NeedsReplay, Ending::Finished)
    }

    /// Calls `each` with the number of offers in each of the board's components that the memo cannot hold.
    pub(in crate::engine) fn large_components(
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

    /// Adds all the board's cells to the tally. Returns `None` if the run is abandoned.
    fn run_components(
        &mut self,
        job: &Job,
        byte_rules: &ByteRules,
        board: &CompactBoard,
        ends: &mut [CellEnd],
        stop: &Stop,
    ) -> Option<()> {
        self.components.analyse(job, byte_rules, board);
        self.tally_builder.restart(job, self.components.touching_pairs);
        self.remembered.clear();
        self.stepped.clear();

        // All cells that never swap fare alike. They come first, as they are the likeliest to exceed the limit on
        // strain.
        let mut loner = (CellLog::default(), [0; SLOTS]);
        if self.components.loners > 0 {
            self.component.offers.clear();
            self.component.members.clear();
            self.component.members.push(Member { cell: 0, resources: [NO_RESOURCE; SLOTS] });
            self.run_component(job, byte_rules, self.components.loners, stop, |_, log, stock| loner = (*log, stock))?;
        }
        while self.components.next(&mut self.component) {
            self.run_component(job, byte_rules, 1, stop, |member, log, stock| {
                if let Some(end) = ends.get_mut(member.cell as usize) {
                    *end = CellEnd::new(&board.cells[member.cell as usize], member.resources, stock, log.strain);
                }
            })?;
        }
        if !ends.is_empty() {
            for cell in self.components.loner_cells() {
                ends[cell] = CellEnd::new(&board.cells[cell], board.cells[cell].resources, loner.1, loner.0.strain);
            }
        }
        Some(())
    }

    /// Runs the current component, or finds it in the memo, adds `copies` of it to the tally, and calls `report` for
    /// each member. Returns `None` if the run is abandoned.
    fn run_component(
        &mut self,
        job: &Job,
        byte_rules: &ByteRules,
        copies: u32,
        stop: &Stop,
        mut report: impl FnMut(&Member, &CellLog, [u8; SLOTS]),
    ) -> Option<()> {
        let Self { component, stepper, memo, tally_builder, .. } = self;
        let (at_marks, logs, stock) = if let Some(key) = memo::key(component) {
            let entry = memo.find(&key).or_else(|| {
                stepper
                    .run(component, job, byte_rules, u32::MAX, stop)
                    .then(|| memo.insert(key, stepper, self.keeps_histories))
            })?;
            self.remembered.push((entry, copies));
            let entry = &memo.entries[entry];
            (&entry.at_marks, entry.logs.as_slice(), entry.stock.as_slice())
        } else {
            let most_strained = job.wanted.most_strained - tally_builder.tally.strained_cells;
            stepper.run(component, job, byte_rules, most_strained, stop).then_some(())?;
            self.stepped.push(&stepper.run_log.history);
            (&stepper.run_log.history.at_marks, stepper.run_log.cells.as_slice(), stepper.stock.cells())
        };
        tally_builder.add_counts(at_marks, copies);
        for ((member, log), &stock) in component.members.iter().zip(logs).zip(stock) {
            tally_builder.add_cell(log, member.resources, copies);
            report(member, log, stock);
        }
        (tally_builder.tally.strained_cells <= job.wanted.most_strained).then_some(())
    }
}

/// Guesses whether the run will log more events than the buffer holds. A starved cell logs five events a tick, and a
/// cell that swaps in several rounds logs more.
fn is_likely_to_overflow(job: &Job) -> bool {
    let events = 5 * u64::from(job.rules.swap_rounds.min(2));
    events * u64::from(job.form.cells) * u64::from(job.ticks) > job.rules.event_capacity.into()
}
