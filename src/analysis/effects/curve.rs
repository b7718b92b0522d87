//! Where a mean passes a mark along one numeric parameter. Between two values, it is taken to run straight.
//!
//! A value is *surely* on one side if its interval lacks the mark. Chance can make the means go to and fro among the other values, so
//! a crossing is only sure between two values that are surely on opposite sides. Its interval is where the mean's interval has the mark.

use serde::Serialize;
use serde_json::Value as Json;

use super::Estimate;

/// A place where the mean passes the mark.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Crossing {
    /// Whether the mean is above the mark after it.
    pub rises: bool,
    /// The values of the parameter between which it lies.
    pub between: [Json; 2],
    /// Where a straight line between their means has the mark. For a share of the cells, it is in percent.
    pub at: f64,
    /// The ends of its 95% interval, in the same unit. One is `None` if no value on that side is surely on its side of the mark.
    /// Both are `at` if no seed plays a part.
    pub interval: [Option<f64>; 2],
}

impl Crossing {
    /// Whether it is more than chance, so that its interval has both ends.
    pub fn is_sure(&self) -> bool {
        self.interval.iter().all(Option::is_some)
    }
}

/// One value of the parameter, or a range of them.
pub(super) struct CurvePoint {
    /// Its lowest and its highest value, and the number midway between those.
    pub ends: [Json; 2],
    pub position: f64,
    /// Without an interval, it is exact.
    pub mean: Estimate,
}

/// The points in ascending order, and the mark.
pub(super) struct Curve<'a> {
    pub points: &'a [CurvePoint],
    pub mark: f64,
}

impl Curve<'_> {
    fn interval(&self, at: usize) -> [f64; 2] {
        self.points[at].mean.interval.unwrap_or([self.points[at].mean.value; 2])
    }

    /// A mean that is just the mark has reached it.
    pub(super) fn is_above(&self, at: usize) -> bool {
        self.points[at].mean.value >= self.mark
    }

    fn is_sure(&self, at: usize) -> bool {
        let [low, high] = self.interval(at);
        self.mark <= low || high < self.mark
    }

    /// Where the straight line from a height at this point to one at the next has the mark.
    fn passing(&self, at: usize, height: impl Fn(usize) -> f64) -> f64 {
        let way = (self.mark - height(at)) / (height(at + 1) - height(at));
        self.points[at].position + way * (self.points[at + 1].position - self.points[at].position)
    }

    /// The first and the last point of each stretch that has no sure point but at its ends.
    fn stretches(&self) -> Vec<[usize; 2]> {
        let last = self.points.len() - 1;
        let ends: Vec<_> = (0..=last).filter(|&at| at == 0 || at == last || self.is_sure(at)).collect();
        ends.array_windows().copied().collect()
    }

    pub(super) fn crossings(&self) -> Vec<Crossing> {
        let mut crossings = Vec::new();
        for [first, last] in self.stretches() {
            let changes: Vec<_> = (first..last).filter(|&at| self.is_above(at) != self.is_above(at + 1)).collect();
            // The end of an interval that is nearer to the mark.
            let nearer = |sure: usize| move |at: usize| self.interval(at)[usize::from(!self.is_above(sure))];
            let from = self.is_sure(first).then(|| self.passing(first, nearer(first)));
            let to = self.is_sure(last).then(|| self.passing(last - 1, nearer(last)));
            match changes[..] {
                [] => {}
                [there, .., back] if changes.len() % 2 == 0 => {
                    crossings.extend([self.crossing(&[there], [from, None]), self.crossing(&[back], [None, to])]);
                }
                _ => crossings.push(self.crossing(&changes, [from, to])),
            }
        }
        crossings
    }

    /// From an odd number of points, after each of which the mean changes sides.
    fn crossing(&self, changes: &[usize], interval: [Option<f64>; 2]) -> Crossing {
        let (first, last) = (changes[0], changes[changes.len() - 1] + 1);
        Crossing {
            rises: self.is_above(last),
            between: [self.points[first].ends[0].clone(), self.points[last].ends[1].clone()],
            at: self.passing(changes[changes.len() / 2], |at| self.points[at].mean.value),
            interval,
        }
    }

    /// The points whose side of the mark is open. That leaves out the nearest to each sure crossing, which may be right on it.
    pub(super) fn open_points(&self) -> Vec<usize> {
        let mut open = Vec::new();
        for [first, last] in self.stretches() {
            let mut unsure: Vec<_> = (first..=last).filter(|&at| !self.is_sure(at)).collect();
            if self.is_sure(first) && self.is_sure(last) && self.is_above(first) != self.is_above(last) {
                let gap = |&at: &usize| (self.points[at].mean.value - self.mark).abs();
                unsure.sort_by(|a, b| gap(b).total_cmp(&gap(a)));
                unsure.pop();
            }
            open.extend(unsure);
        }
        open.sort_unstable();
        open
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The means are at 0, 10, 20 and so on, each give or take 2. The mark is 50.
    fn found(means: &[f64]) -> (Vec<String>, Vec<usize>) {
        let point = |(&value, at): (&f64, i32)| CurvePoint {
            ends: [(10 * at).into(), (10 * at).into()],
            position: f64::from(10 * at),
            mean: Estimate { value, interval: Some([value - 2.0, value + 2.0]) },
        };
        let points: Vec<_> = means.iter().zip(0..).map(point).collect();
        let curve = Curve { points: &points, mark: 50.0 };
        let shown =
            |Crossing { rises, between: [from, to], at, interval }| format!("{rises} {from}..{to} {at} {interval:?}");
        (curve.crossings().into_iter().map(shown).collect(), curve.open_points())
    }

    #[test]
    fn a_rise_and_a_fall_are_both_found() {
        let expected = ["true 0..10 5 [Some(4.0), Some(6.0)]", "false 20..30 27.5 [Some(27.0), Some(28.0)]"];
        assert_eq!(found(&[40.0, 60.0, 80.0, 40.0]), (expected.map(String::from).to_vec(), vec![]));
    }

    #[test]
    fn going_to_and_fro_by_chance_is_one_crossing() {
        let (crossings, open) = found(&[46.0, 51.0, 49.0, 50.5, 54.5]);
        assert_eq!((crossings, open), (vec!["true 0..30 15 [Some(4.0), Some(33.75)]".to_owned()], vec![1, 2]));
    }

    #[test]
    fn a_peak_or_an_end_that_may_be_chance_has_open_intervals() {
        assert_eq!(
            found(&[41.0, 51.0, 41.0]).0,
            ["true 0..10 9 [Some(7.0), None]", "false 10..20 11 [None, Some(13.0)]"]
        );
        assert_eq!(found(&[41.0, 51.0]), (vec!["true 0..10 9 [Some(7.0), None]".to_owned()], vec![1]));
        assert_eq!(found(&[41.0, 49.0, 41.0]), (vec![], vec![1]));
    }
}
