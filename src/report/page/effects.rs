//! How stability and score vary with the swept parameters.

use super::chart::{self, Estimate, EstimatesChart, Unit};
use crate::sweep::Numbering;
use crate::tables::CensusRow;
use crate::text::counted;

/// A parameter with more values than this has them pooled.
const MOST_GROUPS: usize = 24;
const MOST_PAIRS: usize = 10;
/// Standard deviations for 95% confidence.
const Z: f64 = 1.96;

/// Of some runs. The scores are those of the kept ones.
#[derive(Clone, Copy, Default)]
pub(super) struct Pool {
    evaluated: u64,
    stable: u64,
    scores: f64,
    sum: f64,
    squares: f64,
}

impl Pool {
    pub(super) fn add_score(&mut self, score: f64) {
        self.scores += 1.0;
        self.sum += score;
        self.squares += score * score;
    }

    fn add(&mut self, other: &Self) {
        self.evaluated += other.evaluated;
        self.stable += other.stable;
        self.scores += other.scores;
        self.sum += other.sum;
        self.squares += other.squares;
    }

    /// Wilson's interval, which holds up for shares near 0 and 1.
    fn stable_share(&self) -> Option<Estimate> {
        let runs = self.evaluated as f64;
        let value = self.stable as f64 / self.evaluated as f64;
        let middle = value + Z * Z / (2.0 * runs);
        let spread = Z * ((value * (1.0 - value) + Z * Z / (4.0 * runs)) / runs).sqrt();
        let [low, high] = [middle - spread, middle + spread].map(|end| (end / (1.0 + Z * Z / runs)).clamp(0.0, 1.0));
        (self.evaluated > 0).then_some(Estimate { value, low, high })
    }

    fn mean_score(&self) -> Option<Estimate> {
        let value = self.sum / self.scores;
        let variance = (self.squares - self.sum * value).max(0.0) / (self.scores - 1.0).max(1.0);
        let spread = Z * (variance / self.scores).sqrt();
        (self.scores > 0.0).then_some(Estimate { value, low: value - spread, high: value + spread })
    }
}

/// A table of `what`, by the values of two parameters.
pub(super) struct HeatMap {
    pub what: &'static str,
    /// The names of the two parameters.
    pub rows: &'static str,
    pub columns: &'static str,
    /// The columns' values.
    pub labels: Vec<String>,
    pub lines: Vec<HeatLine>,
}

pub(super) struct HeatLine {
    pub label: String,
    pub cells: Vec<HeatCell>,
}

pub(super) struct HeatCell {
    pub text: String,
    /// Its shade, from 0 to 5.
    pub heat: u8,
    pub note: String,
}

/// A swept parameter, with its values in at most [`MOST_GROUPS`] groups.
struct Axis {
    name: &'static str,
    labels: Vec<String>,
    /// By the position of a value.
    groups: Vec<usize>,
}

pub(super) struct Effects {
    axes: Vec<Axis>,
    /// For each combination, its group on each axis.
    combinations: Vec<(Vec<usize>, Pool)>,
}

impl Effects {
    /// `pools` has each combination's scores.
    pub(super) fn new(numbering: &Numbering, census: &[CensusRow], pools: &[Pool]) -> Self {
        let axis = |(parameter, values): (&crate::parameters::Parameter, &[crate::parameters::Value])| {
            let mut order: Vec<_> = (0..values.len()).collect();
            order.sort_by_key(|&at| values[at].number());
            let mut labels = Vec::new();
            let mut groups = vec![0; values.len()];
            for group in order.chunks(values.len().div_ceil(MOST_GROUPS)) {
                group.iter().for_each(|&at| groups[at] = labels.len());
                let first = values[group[0]];
                let last = values[group[group.len() - 1]];
                labels.push(if first == last { first.to_string() } else { format!("{first}–{last}") });
            }
            Axis { name: parameter.name, labels, groups }
        };
        let axes: Vec<_> = numbering.plan.lists.swept().map(axis).collect();
        let combination = |row: &CensusRow| {
            let groups = numbering
                .value_positions(row.combination)
                .into_iter()
                .zip(&axes)
                .map(|(at, axis)| axis.groups[at])
                .collect();
            (
                groups,
                Pool { evaluated: row.census.evaluated, stable: row.census.stable, ..pools[row.combination as usize] },
            )
        };
        Self { combinations: census.iter().map(combination).collect(), axes }
    }

    fn pooled(&self, count: usize, place: impl Fn(&[usize]) -> usize) -> Vec<Pool> {
        let mut pools = vec![Pool::default(); count];
        self.combinations.iter().for_each(|(groups, pool)| pools[place(groups)].add(pool));
        pools
    }

    pub(super) fn by_parameter(&self) -> Vec<EstimatesChart> {
        let charts = self.axes.iter().enumerate().map(|(at, axis)| {
            let pools = self.pooled(axis.labels.len(), |groups| groups[at]);
            let points = |estimate: fn(&Pool) -> Option<Estimate>| {
                axis.labels.iter().cloned().zip(pools.iter().map(estimate)).collect::<Vec<_>>()
            };
            [
                chart::estimates(&format!("Stable share by {}", axis.name), Unit::Share, &points(Pool::stable_share)),
                chart::estimates(
                    &format!("Mean total_score by {}", axis.name),
                    Unit::Number,
                    &points(Pool::mean_score),
                ),
            ]
        });
        charts.flatten().collect()
    }

    /// The pairs whose groups differ most come first. With nothing stable, they show the score.
    pub(super) fn heat_maps(&self) -> Vec<HeatMap> {
        let has_stable = self.combinations.iter().any(|(_, pool)| pool.stable > 0);
        let (what, unit, estimate): (_, _, fn(&Pool) -> _) = if has_stable {
            ("Stable share", Unit::Share, Pool::stable_share)
        } else {
            ("Mean total_score", Unit::Number, Pool::mean_score)
        };
        let pairs =
            (0..self.axes.len()).flat_map(|first| (first + 1..self.axes.len()).map(move |second| (first, second)));
        let heat_map = |(first, second): (usize, usize)| {
            let rows = &self.axes[first];
            let columns = &self.axes[second];
            let pools = self.pooled(rows.labels.len() * columns.labels.len(), |groups| {
                groups[first] * columns.labels.len() + groups[second]
            });
            let values = pools.iter().filter_map(estimate).map(|estimate| estimate.value);
            let (low, high) =
                values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)));
            let cell = |pool: &Pool| match estimate(pool) {
                None => HeatCell { text: "–".to_owned(), heat: 0, note: "no runs".to_owned() },
                Some(Estimate { value, low: from, high: to }) => HeatCell {
                    text: unit.show(value),
                    heat: (5.99 * (value - low) / (high - low)) as u8,
                    note: format!("{} to {}, from {}", unit.show(from), unit.show(to), counted(pool.evaluated, "run")),
                },
            };
            let lines = rows.labels.iter().zip(pools.chunks(columns.labels.len()));
            let lines =
                lines.map(|(label, pools)| HeatLine { label: label.clone(), cells: pools.iter().map(cell).collect() });
            let labels = columns.labels.clone();
            (high - low, HeatMap { what, rows: rows.name, columns: columns.name, labels, lines: lines.collect() })
        };
        let mut maps: Vec<_> = pairs.map(heat_map).collect();
        maps.sort_by(|a, b| b.0.total_cmp(&a.0));
        maps.into_iter().take(MOST_PAIRS).map(|(_, map)| map).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_the_textbook() {
        let share = Pool { evaluated: 100, stable: 0, ..Pool::default() }.stable_share().unwrap();
        assert_eq!([share.low, share.high].map(|end| format!("{end:.4}")), ["0.0000", "0.0370"]);
        let mut pool = Pool::default();
        [2.0, 4.0, 6.0, 8.0].into_iter().for_each(|score| pool.add_score(score));
        // The variance is 20 / 3, so the standard error is 1.291.
        assert_eq!(format!("{:.2}", pool.mean_score().unwrap().high), "7.53");
    }
}
