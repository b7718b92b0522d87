//! A run's counts, tick by tick, for as far back as the event buffer can reach. Memory follows the buffer, not the
//! ticks.

use std::collections::VecDeque;

use crate::score::{Counts, marks};

/// The longest cycle that is looked for, in ticks.
pub(super) const LONGEST_PERIOD: u32 = 1_024;

/// The running totals of a run's counts, from which the contents of the event buffer are worked out at the end.
#[derive(Clone, Debug, Default)]
pub(super) struct History {
    /// The ticks at which the summary needs the totals; `at_marks` holds those totals.
    marks: [u32; 3],
    pub at_marks: [Counts; 3],
    event_capacity: u64,
    /// The last tick recorded, and the counts up to it.
    tick: u32,
    total: Counts,
    /// Running totals of the latest ticks, enough for the longest cycle. The last of them is for `tick`.
    totals: VecDeque<Counts>,
    /// Running totals from before those, only of the ticks that changed them.
    older: VecDeque<(u32, Counts)>,
    /// The length of the cycle, or 0 if none is known. The last so many ticks repeat for ever.
    period: u32,
}

impl History {
    pub(super) fn restart(&mut self, ticks: u32, event_capacity: u32) {
        self.marks = marks(ticks);
        self.at_marks = Default::default();
        self.event_capacity = event_capacity.into();
        self.tick = 0;
        self.total = Counts::default();
        self.period = 0;
        self.totals.clear();
        self.older.clear();
        self.totals.push_back(Counts::default());
    }

    /// Makes this a copy of `other`, reusing its own memory.
    pub(super) fn copy_from(&mut self, other: &Self) {
        let mut totals = std::mem::take(&mut self.totals);
        let mut older = std::mem::take(&mut self.older);
        totals.clone_from(&other.totals);
        older.clone_from(&other.older);
        *self = Self { totals, older, ..*other };
    }

    /// Estimates the memory that the history takes.
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.totals.len() * size_of::<Counts>() + self.older.len() * size_of::<(u32, Counts)>()
    }

    pub(super) fn is_cycling(&self) -> bool {
        self.period > 0
    }

    /// Adds the next tick, unless a cycle already says what it holds.
    #[inline(always)]
    pub(super) fn record(&mut self, counts: Counts) {
        if self.is_cycling() {
            return;
        }
        self.tick += 1;
        self.total += counts;
        self.totals.push_back(self.total);
        if self.marks.contains(&self.tick) || self.totals.len() > LONGEST_PERIOD as usize + 1 {
            self.tidy_up();
        }
    }

    /// Does the rare work of [`Self::record`]: saves the totals at a mark, and thins out or drops old ticks.
    #[cold]
    fn tidy_up(&mut self) {
        for (at_mark, _) in self.at_marks.iter_mut().zip(self.marks).filter(|&(_, mark)| mark == self.tick) {
            *at_mark = self.total;
        }
        let tick = self.earliest_recent_tick();
        if self.totals.len() > LONGEST_PERIOD as usize + 1
            && let Some(total) = self.totals.pop_front()
            && self.older.back().is_none_or(|&(_, before)| before != total)
        {
            self.older.push_back((tick, total));
        }
        while self.older.get(1).is_some_and(|&(_, total)| (self.total - total).events() > self.event_capacity) {
            self.older.pop_front();
        }
    }

    /// Declares that the last `period` ticks repeat for ever, and works out the totals at the marks still to come.
    pub(super) fn repeat_last(&mut self, period: u32) {
        self.period = period;
        for at in 0..self.marks.len() {
            if self.marks[at] > self.tick {
                self.at_marks[at] = self.total_at(self.marks[at]);
            }
        }
    }

    /// Returns the earliest tick whose totals are still known. No event of that tick, or of one before it, can be in
    /// the buffer at the end.
    pub(super) fn earliest_tick(&self) -> u32 {
        self.older.front().map_or(0, |&(tick, _)| tick)
    }

    fn earliest_recent_tick(&self) -> u32 {
        self.tick + 1 - self.totals.len() as u32
    }

    /// Returns the counts from tick 1 to `tick`, which is at least [`Self::earliest_tick`]. Ticks beyond those recorded
    /// follow from the cycle.
    pub(super) fn total_at(&self, tick: u32) -> Counts {
        let recorded = |tick: u32| match tick.checked_sub(self.earliest_recent_tick()) {
            Some(at) => self.totals[at as usize],
            None => self.older[self.older.partition_point(|&(other, _)| other <= tick) - 1].1,
        };
        if tick <= self.tick {
            return recorded(tick);
        }
        let start = self.tick - self.period;
        let periods = (tick - start) / self.period;
        let rest = (tick - start) % self.period;
        recorded(start + rest) + (recorded(self.tick) - recorded(start)) * periods.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_that_log_nothing_take_no_memory() {
        let mut history = History::default();
        history.restart(1_000_000, 4_096);
        for tick in 1..=1_000_000 {
            history.record(Counts { reactions: u64::from(tick % 100_000 == 0), ..Counts::default() });
        }
        assert!(history.bytes() < 40_000, "{}", history.bytes());
        let reactions = [0, 99_999, 100_000, 350_000, 999_999, 1_000_000].map(|tick| history.total_at(tick).reactions);
        assert_eq!(reactions, [0, 0, 1, 3, 9, 10]);
    }
}
