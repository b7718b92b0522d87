//! The shapes within a chart: points, bars and lines.

use super::axes::{ChartAxes, HEIGHT, Scale, WIDTH, mark, rounded};
use super::{Titles, Unit};
use crate::analysis::effects::Estimate;
use crate::support::text::grouped;

const MAX_STRETCHES: usize = 600;

/// A point, perhaps with an interval, for each of some things in a row.
pub(crate) struct PointChart {
    pub axes: ChartAxes,
    pub points: Vec<Point>,
    pub crossings: Vec<CrossingMark>,
}

/// Where the line through the points passes some height. Places count from 0 for the first thing, and lie between two.
pub(crate) struct CrossingPlace {
    pub height: f64,
    pub at: f64,
    /// The ends of its interval.
    pub reach: [f64; 2],
    pub text: String,
}

pub(crate) struct CrossingMark {
    pub x: f64,
    pub y: f64,
    /// The band of its interval.
    pub left: f64,
    pub width: f64,
    pub text: String,
}

pub(crate) struct Point {
    /// Its position in the row. A thing without a value has no point.
    pub position: usize,
    pub x: f64,
    /// The heights of the value, and of the ends of its interval if it has one.
    pub y: f64,
    pub interval: Option<(f64, f64)>,
    pub text: String,
}

pub(crate) struct BarChart {
    pub axes: ChartAxes,
    pub bars: Vec<Bar>,
}

pub(crate) struct Bar {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub text: String,
}

pub(crate) struct LineChart {
    pub axes: ChartAxes,
    /// The points of an SVG polyline.
    pub path: String,
}

/// One estimate for each label, where there is one.
pub(crate) fn estimates(
    titles: Titles,
    unit: Unit,
    points: &[(String, Option<Estimate>)],
    crossings: Vec<CrossingPlace>,
) -> PointChart {
    let ends = points
        .iter()
        .filter_map(|(_, estimate)| *estimate)
        .flat_map(|estimate| estimate.interval.unwrap_or([estimate.value; 2]))
        .chain(crossings.iter().map(|crossing| crossing.height));
    let scale = match unit {
        Unit::Share(percents) => Scale::over(ends.chain([0.0]), percents.step()),
        Unit::Number => Scale::over(ends, 1e-3),
    };
    let share = |at: usize| (at as f64 + 0.5) / points.len() as f64;
    let characters: usize = points.iter().map(|(label, _)| label.chars().count() + 2).sum();
    let marks = points
        .iter()
        .enumerate()
        .step_by(characters.div_ceil(44).max(1))
        .map(|(at, (label, _))| mark(share(at), label));
    let drawn = points.iter().enumerate().filter_map(|(at, (label, estimate))| {
        let Estimate { value, interval } = (*estimate)?;
        let range = interval.map(|[low, high]| format!(" ({} to {})", unit.show(low), unit.show(high)));
        Some(Point {
            position: at,
            x: rounded(WIDTH * share(at)),
            y: scale.y(value),
            interval: interval.map(|[low, high]| (scale.y(low), scale.y(high))),
            text: format!("{label}: {}{}", unit.show(value), range.unwrap_or_default()),
        })
    });
    let x = |place: f64| rounded(WIDTH * (place + 0.5) / points.len() as f64);
    let crossings = crossings.into_iter().map(|CrossingPlace { height, at, reach: [from, to], text }| CrossingMark {
        x: x(at),
        y: scale.y(height),
        left: x(from),
        width: rounded(x(to) - x(from)),
        text,
    });
    PointChart { axes: scale.axes(titles, unit, marks), points: drawn.collect(), crossings: crossings.collect() }
}

/// Values from 0 up, each with its text. They are marked with their numbers, from 1.
pub(crate) fn curve(titles: Titles, values: Vec<Option<(f64, String)>>) -> PointChart {
    let scale = Scale::over(values.iter().flatten().map(|&(value, _)| value).chain([0.0]), 1.0);
    let count = values.len() as f64;
    let share = |number: f64| (number - 0.5) / count;
    let numbers = Scale::over([0.0, count].into_iter(), 1.0);
    let marked = numbers.values().filter(|&number| 1.0 < number && number <= count).chain([1.0]);
    let marks = marked.map(|number| mark(share(number), &Unit::Number.show(number)));
    let points = values.into_iter().enumerate().filter_map(|(position, value)| {
        let (value, text) = value?;
        Some(Point {
            position,
            x: rounded(WIDTH * share(position as f64 + 1.0)),
            y: scale.y(value),
            interval: None,
            text,
        })
    });
    PointChart { axes: scale.axes(titles, Unit::Number, marks), points: points.collect(), crossings: Vec::new() }
}

/// Bars of equal width, the first starting at `start`. They count the runs by their value of `column`.
pub(crate) fn bars(title: &str, column: &'static str, start: f64, width: f64, counts: &[u64]) -> BarChart {
    let scale = Scale::over(counts.iter().map(|&count| count as f64).chain([0.0]), 1.0);
    let bar = WIDTH / counts.len() as f64;
    let edge = |at: usize| Unit::Number.show(start + width * at as f64);
    let drawn = counts.iter().enumerate().filter(|&(_, &count)| count > 0).map(|(at, &count)| {
        // Even a single run stays in sight.
        let y = scale.y(count as f64).min(HEIGHT - 1.0);
        let range = if width == 1.0 { edge(at) } else { format!("from {} to below {}", edge(at), edge(at + 1)) };
        let text = format!("{range}: {}", grouped(count));
        Bar { x: rounded(bar * at as f64), y, width: rounded(bar - 0.6), height: rounded(HEIGHT - y), text }
    });
    // A whole value that has a bar of its own is marked below the bar's middle.
    let shift = if width == 1.0 { 0.5 } else { 0.0 };
    let span = width * counts.len() as f64;
    let marked = Scale::round_values(start - shift, start - shift + span, width);
    let marks = marked.into_iter().map(|value| mark((value + shift - start) / span, &Unit::Number.show(value)));
    let titles = Titles { chart: title.to_owned(), across: column, up: "runs" };
    BarChart { axes: scale.axes(titles, Unit::Number, marks), bars: drawn.collect() }
}

/// A value for each tick from 1. A long run is thinned to each stretch's extremes, so that no spike is lost.
#[derive(Clone)]
pub(crate) struct Series {
    ticks: usize,
    ticks_in_a_stretch: usize,
    /// The lowest and the highest value of each stretch.
    extremes: Vec<[i64; 2]>,
}

impl Series {
    pub(crate) fn new(ticks: u32) -> Self {
        let ticks = ticks as usize;
        Self { ticks, ticks_in_a_stretch: ticks.div_ceil(MAX_STRETCHES).max(1), extremes: Vec::new() }
    }

    /// Ticks must come in order.
    pub(crate) fn add(&mut self, tick: u32, value: i64) {
        match self.extremes.get_mut((tick as usize - 1) / self.ticks_in_a_stretch) {
            Some([low, high]) => (*low, *high) = (value.min(*low), value.max(*high)),
            None => self.extremes.push([value; 2]),
        }
    }

    pub(crate) fn chart(&self, title: &str) -> LineChart {
        let scale = Scale::over(self.extremes.iter().flatten().map(|&value| value as f64).chain([0.0]), 1.0);
        let share = |tick: usize| tick as f64 / self.ticks.max(1) as f64;
        let mut path = Vec::new();
        for (extremes, stretches) in self.extremes.iter().zip(1..) {
            let x = rounded(WIDTH * share(self.ticks.min(stretches * self.ticks_in_a_stretch)));
            path.extend(extremes.map(|value| format!("{x},{}", scale.y(value as f64))));
        }
        path.dedup();
        let marks = (0..=self.ticks)
            .step_by(self.ticks.div_ceil(5).max(1))
            .map(|tick| mark(share(tick), &grouped(tick as u64)));
        let titles = Titles { chart: title.to_owned(), across: "tick", up: "" };
        LineChart { axes: scale.axes(titles, Unit::Number, marks), path: path.join(" ") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_histogram_has_marks_enough_to_tell_its_scale() {
        let labels = |start, width, count| {
            let marks = bars("", "", start, width, &vec![1; count]).axes.marks;
            marks.into_iter().map(|mark| mark.label).collect::<Vec<_>>()
        };
        assert_eq!(labels(150.0, 25.0, 33), ["200", "400", "600", "800"]);
        assert_eq!(labels(0.0, 0.05, 20), ["0", "0.5", "1"]);
        for width in [1, 2, 5, 25, 20_000] {
            for (first, count) in (-30..30).flat_map(|first| (5..50).map(move |count| (first, count))) {
                let labels = labels(f64::from(first * width), f64::from(width), count);
                assert!((2..=5).contains(&labels.len()), "{count} bars of {width} from bar {first}: {labels:?}");
            }
        }
    }

    #[test]
    fn a_long_series_is_thinned_and_keeps_its_spike() {
        let mut series = Series::new(1_200_000);
        for tick in 1..=1_200_000 {
            series.add(tick, if tick == 4_001 { 9 } else { 2 });
        }
        assert_eq!((series.extremes.len(), &series.extremes[1..4]), (600, &[[2, 2], [2, 9], [2, 2]][..]));
    }
}
