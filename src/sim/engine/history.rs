//! A run's counts, tick by tick, for as far back as the event buffer can reach. Memory follows the buffer, not the
//! ticks.

use std::collections::VecDeque;

use super::ScoringPoint;
use crate::sim::score::{Counts, marks, window_ends};

/// The longest cycle that is looked for, in ticks.
pub(super) const MAX_PERIOD: u32 = 1_024;

/// The running totals of a run's counts, from which its windows and the contents of its event buffer are worked out.
#[derive(Clone, Debug, Default)]
pub(super) struct History {
    /// The last tick recorded, and the counts up to it.
    tick: u32,
    total: Counts,
    /// Running totals of the latest ticks, enough for the longest cycle. The last of them is for `tick`.
    totals: VecDeque<Counts>,
    /// Running totals from before those, only of the ticks that changed them, as far back as the buffer now reaches.
    older: VecDeque<(u32, Counts)>,
    /// Of those from further back, the ones that some scoring point needs.
    kept: Vec<(u32, Counts)>,
    /// The length of the cycle, or 0 if none is known. The last so many ticks repeat for ever.
    period: u32,
}

/// What a job's scoring points will ask of a [`History`].
#[derive(Debug, Default)]
pub(super) struct Needs {
    /// The ticks whose totals are read, and those of the scoring points themselves. Both are sorted.
    marks: Vec<u32>,
    ends: Vec<u32>,
    /// The largest of any scoring point.
    event_capacity: u64,
}

impl Needs {
    pub(super) fn of(points: &[ScoringPoint]) -> Self {
        let ends: Vec<_> = points.iter().map(|point| point.ticks).collect();
        let mut marks: Vec<_> =
            ends.iter().flat_map(|&ticks| marks(ticks).into_iter().chain(window_ends(ticks))).chain([1]).collect();
        marks.sort_unstable();
        let event_capacity = points.iter().map(|point| point.event_capacity.into()).max().unwrap_or(0);
        Self { marks, ends, event_capacity }
    }
}

impl History {
    pub(super) fn restart(&mut self) {
        self.tick = 0;
        self.total = Counts::default();
        self.period = 0;
        self.totals.clear();
        self.older.clear();
        self.kept.clear();
        self.totals.push_back(Counts::default());
    }

    /// Estimates the memory that the history takes.
    pub(super) fn bytes(&self) -> usize {
        let thinned = self.older.len() + self.kept.len();
        size_of::<Self>() + self.totals.len() * size_of::<Counts>() + thinned * size_of::<(u32, Counts)>()
    }

    /// The length of the cycle, once one is known.
    pub(super) fn period(&self) -> Option<u32> {
        (self.period > 0).then_some(self.period)
    }

    /// Adds the next tick, unless a cycle already says what it holds.
    #[inline(always)]
    pub(super) fn record(&mut self, counts: Counts, needs: &Needs) {
        if self.period > 0 {
            return;
        }
        self.tick += 1;
        let total = self.total + counts;
        self.total = total;
        self.totals.push_back(total);
        if self.totals.len() > MAX_PERIOD as usize + 1 {
            self.thin_out(needs);
        }
    }

    /// Takes the earliest tick out of `totals`, and drops what no scoring point can need any more.
    #[cold]
    fn thin_out(&mut self, needs: &Needs) {
        let tick = self.earliest_recent_tick();
        if let Some(total) = self.totals.pop_front()
            && self.older.back().is_none_or(|&(_, before)| before != total)
        {
            self.older.push_back((tick, total));
        }
        while let Some(&(next_tick, next_total)) = self.older.get(1)
            && (self.total - next_total).events() > needs.event_capacity
        {
            // The first entry holds for the ticks from its own up to the next one's.
            let first = self.older[0];
            let first_from = |ticks: &[u32]| ticks.get(ticks.partition_point(|&tick| tick < first.0)).copied();
            let is_in_buffer_at = |end| (self.total_at(end) - next_total).events() <= needs.event_capacity;
            if first_from(&needs.marks).is_some_and(|mark| mark < next_tick)
                || first_from(&needs.ends).is_some_and(|end| end < self.tick && is_in_buffer_at(end))
            {
                self.kept.push(first);
            }
            self.older.pop_front();
        }
    }

    /// Declares that the last `period` ticks repeat for ever.
    pub(super) fn repeat_last(&mut self, period: u32) {
        self.period = period;
    }

    fn earliest_recent_tick(&self) -> u32 {
        self.tick + 1 - self.totals.len() as u32
    }

    /// Returns the counts up to each of the [`marks`] of a run of so many ticks.
    pub(super) fn at_marks(&self, ticks: u32) -> [Counts; 3] {
        marks(ticks).map(|mark| self.total_at(mark))
    }

    /// Returns the counts from tick 1 to `tick`. Ticks beyond those recorded follow from the cycle.
    ///
    /// They are exact for tick 1, at the ends of a scoring point's windows, and as far back from it as the buffer reaches.
    /// Elsewhere they may be those of an earlier tick.
    pub(super) fn total_at(&self, tick: u32) -> Counts {
        if tick <= self.tick {
            return self.recorded(tick);
        }
        let start = self.tick - self.period;
        let periods = (tick - start) / self.period;
        let rest = (tick - start) % self.period;
        self.recorded(start + rest) + (self.total - self.recorded(start)) * periods.into()
    }

    fn recorded(&self, tick: u32) -> Counts {
        if let Some(at) = tick.checked_sub(self.earliest_recent_tick()) {
            return self.totals[at as usize];
        }
        let is_not_later = |&(other, _): &(u32, Counts)| other <= tick;
        let older = self.older.range(..self.older.partition_point(is_not_later)).next_back();
        let entry = older.or_else(|| self.kept[..self.kept.partition_point(is_not_later)].last());
        entry.map_or_else(Counts::default, |&(_, total)| total)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_that_log_nothing_take_no_memory() {
        let mut history = History::default();
        let needs = Needs::of(&[ScoringPoint { ticks: 1_000_000, glow_ttl: 1, event_capacity: 4_096 }]);
        history.restart();
        for tick in 1..=1_000_000 {
            history.record(Counts { reactions: u64::from(tick % 100_000 == 0), ..Counts::default() }, &needs);
        }
        assert!(history.bytes() < 40_000, "{}", history.bytes());
        let reactions = [0, 99_999, 100_000, 350_000, 999_999, 1_000_000].map(|tick| history.total_at(tick).reactions);
        assert_eq!(reactions, [0, 0, 1, 3, 9, 10]);
    }

    #[test]
    fn an_early_point_does_not_keep_all_the_ticks_after_it() {
        let mut history = History::default();
        let needs = Needs::of(&[5_000, 1_000_000].map(|ticks| ScoringPoint { ticks, glow_ttl: 1, event_capacity: 50 }));
        history.restart();
        for _ in 0..1_000_000 {
            history.record(Counts { reactions: 1, ..Counts::default() }, &needs);
        }
        assert!(history.bytes() < 40_000, "{}", history.bytes());
        for tick in [1_000, 4_000, 200_000, 800_000].into_iter().chain(4_950..=5_000) {
            assert_eq!(history.total_at(tick).reactions, u64::from(tick));
        }
    }
}
