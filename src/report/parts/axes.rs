//! The frame of a chart. All are drawn in a plot area of [`WIDTH`] × [`HEIGHT`].

use crate::support::text::{Percents, grouped};

pub(super) const WIDTH: f64 = 300.0;
pub(super) const HEIGHT: f64 = 130.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Number,
    Share(Percents),
}

impl Unit {
    pub(super) fn show(self, value: f64) -> String {
        match self {
            Self::Share(percents) => percents.show(value),
            Self::Number if value.abs() >= 1_000.0 || value == value.round() => grouped(value.round() as i64),
            Self::Number => format!("{value:.3}").trim_end_matches('0').trim_end_matches('.').to_owned(),
        }
    }
}

/// What a chart is of.
pub(crate) struct Titles {
    pub chart: String,
    /// What its two axes measure. The one that goes up has none if the chart's title says it.
    pub across: &'static str,
    pub up: &'static str,
}

/// A chart's titles, the lines across it, and the labels below it.
pub(crate) struct ChartAxes {
    pub titles: Titles,
    pub lines: Vec<GridLine>,
    pub marks: Vec<AxisMark>,
}

pub(crate) struct GridLine {
    pub y: f64,
    pub label: String,
}

pub(crate) struct AxisMark {
    pub x: f64,
    pub label: String,
}

/// From values to heights, with round numbers at both ends.
pub(super) struct Scale {
    low: f64,
    step: f64,
    steps: u32,
}

impl Scale {
    pub(super) fn over(values: impl Iterator<Item = f64>, smallest_step: f64) -> Self {
        let (low, high) =
            values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if low <= high { (low, high) } else { (0.0, 0.0) };
        Self::in_steps(4, low, high, smallest_step)
    }

    /// Round values from `low` to `high`. It takes two to tell an axis's scale.
    pub(super) fn round_values(low: f64, high: f64, smallest_step: f64) -> Vec<f64> {
        let within = |steps| {
            let scale = Self::in_steps(steps, low, high, smallest_step);
            scale.values().filter(|value| (low..=high).contains(value)).collect::<Vec<_>>()
        };
        Some(within(4)).filter(|values| values.len() > 1).unwrap_or_else(|| within(5))
    }

    /// Its step is the smallest round number of which so many reach from `low` to `high`.
    fn in_steps(steps: u32, low: f64, high: f64, smallest_step: f64) -> Self {
        let rough = ((high - low) / f64::from(steps)).max(smallest_step);
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|factor| factor * power)
            .find(|&step| step >= rough * 0.999)
            .unwrap_or(10.0 * power);
        let low = (low / step).floor() * step;
        Self { low, step, steps: (((high - low) / step - 1e-9).ceil() as u32).max(1) }
    }

    pub(super) fn y(&self, value: f64) -> f64 {
        rounded(HEIGHT - HEIGHT * (value - self.low) / (self.step * f64::from(self.steps)))
    }

    pub(super) fn values(&self) -> impl Iterator<Item = f64> {
        (0..=self.steps).map(|step| self.low + self.step * f64::from(step))
    }

    pub(super) fn axes(&self, titles: Titles, unit: Unit, marks: impl Iterator<Item = AxisMark>) -> ChartAxes {
        let lines = self.values().map(|value| GridLine { y: self.y(value), label: unit.show(value) });
        ChartAxes { titles, lines: lines.collect(), marks: marks.collect() }
    }
}

pub(super) fn rounded(coordinate: f64) -> f64 {
    (coordinate * 100.0).round() / 100.0
}

pub(super) fn mark(share: f64, label: &str) -> AxisMark {
    AxisMark { x: rounded(WIDTH * share), label: label.to_owned() }
}
