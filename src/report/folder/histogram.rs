//! Distributions, gathered in one pass.

use crate::report::parts::{BarChart, chart};

const FINE_BINS: usize = 4_096;
const MAX_BARS: usize = 32;
const RANGE_BARS: usize = 20;

/// Of whole numbers. Its bins double in width whenever a value falls outside them.
pub(super) struct Histogram {
    /// A value's bin is the value shifted right by `shift`, less `first`.
    counts: Vec<u64>,
    first: i64,
    shift: u32,
}

impl Histogram {
    pub(super) fn new() -> Self {
        Self { counts: Vec::new(), first: 0, shift: 0 }
    }

    #[inline]
    pub(super) fn add(&mut self, value: i64) {
        loop {
            match self.counts.get_mut((value >> self.shift).wrapping_sub(self.first) as usize) {
                Some(count) => return *count += 1,
                None => self.rebin(Some(value), FINE_BINS),
            }
        }
    }

    /// Fits the counts so far, and `value`, into at most `most` bins.
    fn rebin(&mut self, value: Option<i64>, most: usize) {
        let mut bins: Vec<_> = self
            .counts
            .iter()
            .zip(self.first..)
            .filter(|&(&count, _)| count > 0)
            .map(|(&count, bin)| (bin, count))
            .collect();
        bins.extend(value.map(|value| (value >> self.shift, 0)));
        let (low, high) =
            bins.iter().fold((i64::MAX, i64::MIN), |(low, high), &(bin, _)| (low.min(bin), high.max(bin)));
        let more = (0..63).find(|more| (high >> more).abs_diff(low >> more) < most as u64).unwrap_or(63);
        let used = (high >> more).abs_diff(low >> more) as usize + 1;
        // While values are coming, there is room to spare on both sides.
        let spare = if value.is_some() { FINE_BINS / 2 } else { 0 };
        self.first = (low >> more).saturating_sub(spare as i64);
        self.shift += more;
        self.counts = vec![0; used + 2 * spare];
        for &(bin, count) in &bins {
            self.counts[((bin >> more) - self.first) as usize] += count;
        }
    }

    /// `None` if nothing was added.
    pub(super) fn chart(mut self, column: &'static str) -> Option<BarChart> {
        self.counts.first()?;
        self.rebin(None, MAX_BARS);
        // A few values would make bars as wide as the chart.
        let margin = vec![0; 9usize.saturating_sub(self.counts.len()) / 2];
        let start = (self.first - margin.len() as i64) << self.shift;
        let counts = [&margin[..], &self.counts, &margin].concat();
        Some(chart::bars(column, column, start as f64, (1u64 << self.shift) as f64, &counts))
    }
}

/// Of real numbers whose range is known.
#[derive(Clone, Copy)]
pub(super) struct RangeHistogram {
    low: f64,
    span: f64,
    counts: [u64; RANGE_BARS],
}

impl RangeHistogram {
    pub(super) fn new(low: f64, high: f64) -> Self {
        Self { low, span: high - low, counts: [0; RANGE_BARS] }
    }

    pub(super) fn add(&mut self, value: f64) {
        self.counts[(((value - self.low) / self.span * RANGE_BARS as f64) as usize).min(RANGE_BARS - 1)] += 1;
    }

    /// `None` if nothing was added, or the range has no width.
    pub(super) fn chart(&self, title: &str, column: &'static str) -> Option<BarChart> {
        let can_be_drawn = self.span.is_normal() && self.counts.iter().any(|&count| count > 0);
        can_be_drawn.then(|| chart::bars(title, column, self.low, self.span / RANGE_BARS as f64, &self.counts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widening_the_bins_loses_and_misplaces_nothing() {
        let values: Vec<i64> = (0..5_000).map(|step| (step * step * 7_919) % 1_000_003 - 400_000 + step).collect();
        let mut histogram = Histogram::new();
        for &value in &values {
            histogram.add(value);
        }
        histogram.rebin(None, MAX_BARS);
        assert!((MAX_BARS / 2..=MAX_BARS).contains(&histogram.counts.len()));
        for (&count, bin) in histogram.counts.iter().zip(histogram.first..) {
            assert_eq!(count as usize, values.iter().filter(|&&value| value >> histogram.shift == bin).count());
        }
    }
}
