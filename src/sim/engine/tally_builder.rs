//! Turns the run logs of a compact board's parts into its tally at one scoring point.

use super::buffer_start::BufferStart;
use super::cell_log::CellLog;
use super::history::History;
use super::{Job, MeasureCounts, ScoringPoint};
use crate::sim::model::{Resource, SLOTS};
use crate::sim::score::{Buffered, Counts, Tally, before_last_window};
use crate::sim::strain_allowance;

/// Sums up a board's counts and cells, part by part, and then works out what the event buffer holds at the end.
#[derive(Default)]
pub(super) struct TallyBuilder {
    pub tally: Tally,
    /// `None` unless they are wanted.
    pub measures: Option<MeasureCounts>,
    /// A cell is active if it swapped or reacted after the first of these ticks, and glows if it reacted after the
    /// second.
    active_after: u32,
    glowing_after: u32,
    event_capacity: u64,
    /// The last tick in which each resource flowed, or 0 for never.
    last_flow: Vec<u32>,
    /// The ticks in which cells were first strained, each with a number of such cells.
    first_strains: Vec<(u32, u32)>,
}

impl TallyBuilder {
    pub(super) fn restart(&mut self, job: &Job, point: ScoringPoint, touching_pairs: usize) {
        let ticks = point.ticks;
        self.tally = Tally { ticks, touching_pairs: touching_pairs as u32, ..Tally::default() };
        self.active_after = before_last_window(ticks);
        self.glowing_after = ticks.saturating_sub(point.glow_ttl);
        self.measures = job.outputs.measures.then(MeasureCounts::default);
        self.event_capacity = if job.outputs.buffered { point.event_capacity.into() } else { u64::MAX };
        self.first_strains.clear();
        self.last_flow.clear();
        self.last_flow.resize(job.form.resources as usize, 0);
    }

    /// Adds the counts of a part of which the board has so many `copies`.
    pub(super) fn add_counts(&mut self, at_marks: &[Counts; 3], measures: Option<&MeasureCounts>, copies: u32) {
        for (total, &counts) in self.tally.at_marks.iter_mut().zip(at_marks) {
            *total += counts * copies.into();
        }
        if let Some((total, part)) = self.measures.as_mut().zip(measures) {
            total.add_part(part, copies);
        }
    }

    /// Adds `copies` cells that all fared as `log` says. `resources` are in the order of the log's slots.
    pub(super) fn add_cell(&mut self, log: &CellLog, resources: [Resource; SLOTS], copies: u32) {
        let mut last_active = log.last_reaction;
        for (resource, sent) in resources.into_iter().zip(log.last_sent) {
            last_active = last_active.max(sent);
            if let Some(last_flow) = self.last_flow.get_mut(usize::from(resource)) {
                *last_flow = sent.max(*last_flow);
            }
        }
        self.tally.cells += copies;
        self.tally.active_cells += copies * u32::from(last_active > self.active_after);
        self.tally.glowing_cells += copies * u32::from(log.last_reaction > self.glowing_after);
        self.tally.strained_cells += copies * u32::from(log.strain > 0);
        match self.first_strains.last_mut() {
            _ if log.strain == 0 => {}
            Some((tick, cells)) if *tick == log.first_strain => *cells += copies,
            _ => self.first_strains.push((log.first_strain, copies)),
        }
    }

    fn low_strain_lost_tick(&mut self) -> Option<u32> {
        self.first_strains.sort_unstable();
        let mut strained = 0;
        self.first_strains.iter().find_map(|&(tick, cells)| {
            strained += cells;
            (strained > strain_allowance(self.tally.cells)).then_some(tick)
        })
    }

    /// Whether events have dropped out of the buffer, so that [`Self::finish`] needs the histories.
    pub(super) fn buffer_overflows(&self) -> bool {
        self.tally.total().events() > self.event_capacity
    }

    /// Completes the tally with what the event buffer holds. Takes each part's history, and how many copies of that
    /// part the board has.
    ///
    /// Returns `None` if the buffer's end falls among a tick's swaps and a resource last flowed in just that tick:
    /// counts cannot tell on which side of the end it did, so the run must be replayed.
    pub(super) fn finish<'a>(&mut self, histories: impl Iterator<Item = (&'a History, u32)> + Clone) -> Option<Tally> {
        self.tally.low_strain_lost_tick = self.low_strain_lost_tick();
        let total = self.tally.total();
        let flowed_from = |tick: u32| self.last_flow.iter().filter(|&&last| last >= tick).count() as u32;
        if !self.buffer_overflows() {
            return Some(Tally {
                buffered: Buffered { resources: flowed_from(1), reactions: total.reactions },
                ..self.tally
            });
        }

        let dropped = total.events() - self.event_capacity;
        let total_at = |tick| {
            histories.clone().fold(Counts::default(), |sum, (part, copies)| sum + part.total_at(tick) * copies.into())
        };
        // Narrow down to `cut`, the tick that holds the buffer's oldest entry.
        let mut before = 0u32;
        let mut cut = self.tally.ticks;
        while before + 1 < cut {
            let middle = before.midpoint(cut);
            *(if total_at(middle).events() <= dropped { &mut before } else { &mut cut }) = middle;
        }
        let start = BufferStart::new(dropped, cut, [total_at(before), total_at(cut), total]);
        let buffered = Buffered { resources: flowed_from(start.all_flows_from), reactions: start.reactions };
        (buffered.resources == flowed_from(start.some_flows_from)).then_some(Tally { buffered, ..self.tally })
    }

    /// The ticks in which cells were first strained, each with a number of such cells. [`Self::finish`] sorts them.
    pub(super) fn first_strains(&self) -> &[(u32, u32)] {
        &self.first_strains
    }
}
