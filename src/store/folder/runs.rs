//! Ranges of `run_id`s, and lists of such ranges.

use std::ops::Range;

/// Consecutive `run_id`s.
pub(crate) type Runs = Range<u64>;

/// The runs that both have.
pub(crate) fn common(a: &Runs, b: &Runs) -> Runs {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}

/// Whether any of `runs` is in one of the `ranges`.
pub(super) fn touches(ranges: &[Runs], runs: &Runs) -> bool {
    ranges.iter().any(|range| !common(range, runs).is_empty())
}

/// How many runs there are in ranges that do not overlap.
pub(crate) fn run_count(ranges: &[Runs]) -> u64 {
    ranges.iter().map(|runs| runs.end - runs.start).sum()
}

/// The same runs, in order and in as few ranges as possible.
pub(crate) fn joined(mut ranges: Vec<Runs>) -> Vec<Runs> {
    ranges.sort_by_key(|runs| runs.start);
    ranges.dedup_by(|later, earlier| {
        let joins = later.start <= earlier.end;
        if joins {
            earlier.end = earlier.end.max(later.end);
        }
        joins
    });
    ranges
}

/// "0 to 99", both ends included.
pub(crate) fn shown_runs(runs: &Runs) -> String {
    format!("{} to {}", runs.start, runs.end.saturating_sub(1))
}
