//! A running total, as it stood after a few chosen ticks.

/// The chosen ticks in order, each with its total. Those from `taken` on are still to come.
#[derive(Default)]
pub(super) struct Readings<T> {
    totals: Vec<(u32, T)>,
    taken: usize,
}

impl<T: Copy + Default> Readings<T> {
    /// Starts a run in which these ticks are read.
    pub(super) fn restart(&mut self, ticks: impl Iterator<Item = u32>) {
        self.totals.clear();
        self.totals.extend(ticks.map(|tick| (tick, T::default())));
        self.totals.sort_unstable_by_key(|&(tick, _)| tick);
        self.taken = 0;
        self.record(0, T::default());
    }

    /// It must be called for each tick in turn.
    #[inline]
    pub(super) fn record(&mut self, tick: u32, total: T) {
        while let Some(reading) = self.totals.get_mut(self.taken).filter(|reading| reading.0 == tick) {
            reading.1 = total;
            self.taken += 1;
        }
    }

    /// Returns the total after one of the chosen ticks.
    pub(super) fn at(&self, tick: u32) -> T {
        self.totals[self.totals.partition_point(|&(other, _)| other < tick)].1
    }
}
