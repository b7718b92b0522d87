//! 95% confidence intervals, from how much the seeds differ.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The standard deviations on each side of a 95% interval.
const Z: f64 = 1.959_963_984_540_054;
/// Beyond so many degrees of freedom, Student's t differs from that by less than 0.02%.
const AS_GOOD_AS_NORMAL: f64 = 10_000.0;
/// An effect counts if chance would give one as large less often than this.
pub(super) const CHANCE: f64 = 0.01;
/// Sums that differ by less than this share of their size are equal, but for rounding.
pub(super) const ROUNDING: f64 = 1e-12;

/// A value, with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// What the runs give.
    pub value: f64,
    /// The lower and the upper end. `None` if the runs cannot say, as with a single seed, or if no seed plays a part.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    pub(super) fn exactly(value: f64) -> Self {
        Self { value, interval: Some([value; 2]) }
    }

    pub(super) fn without_interval(value: f64) -> Self {
        Self { value, interval: None }
    }

    /// Student's interval.
    pub(super) fn of_mean(value: f64, spread: Option<Variance>) -> Self {
        let margin = spread.map(Variance::margin).filter(|margin| margin.is_finite());
        Self { value, interval: margin.map(|margin| [value - margin, value + margin]) }
    }

    /// Wilson's interval for a share of so many independent trials. It holds up near 0 and 1.
    pub(super) fn of_share(value: f64, trials: f64) -> Self {
        let middle = value + Z * Z / (2.0 * trials);
        let margin = Z * ((value * (1.0 - value) + Z * Z / (4.0 * trials)) / trials).sqrt();
        let [low, high] = [middle - margin, middle + margin].map(|end| end / (1.0 + Z * Z / trials));
        Self { value, interval: Some([low.clamp(0.0, value), high.clamp(value, 1.0)]) }
    }

    /// For a value that is the same with each of so many seeds. A few of all seeds may yet give anything within `range`: as
    /// many as Wilson's interval allows for what has never been seen.
    pub(super) fn of_unanimous(value: f64, seeds: f64, range: [f64; 2]) -> Self {
        let unseen = Z * Z / (seeds + Z * Z);
        Self { value, interval: Some(range.map(|end| value + unseen * (end - value))) }
    }

    /// With the margin of a further, independent error. `None` is one of unknown size.
    pub(super) fn widened(self, margin: Option<f64>) -> Self {
        let Self { value, interval } = self;
        let widen = |([low, high], margin): ([f64; 2], f64)| {
            [value - (value - low).hypot(margin), value + (high - value).hypot(margin)]
        };
        Self { value, interval: interval.zip(margin).map(widen) }
    }

    /// Less an estimate that is independent of it. Each end of the interval comes from the two margins on its side (Newcombe's way).
    pub(super) fn minus(self, other: Self) -> Self {
        let value = self.value - other.value;
        let ends = |([low, high], [other_low, other_high]): ([f64; 2], [f64; 2])| {
            [
                value - (self.value - low).hypot(other_high - other.value),
                value + (high - self.value).hypot(other.value - other_low),
            ]
        };
        Self { value, interval: self.interval.zip(other.interval).map(ends) }
    }

    /// Cuts the interval off where no value can be.
    pub(super) fn within(self, [least, most]: [f64; 2]) -> Self {
        Self { interval: self.interval.map(|ends| ends.map(|end| end.clamp(least, most))), ..self }
    }
}

/// The variance of an estimate, and on how many degrees of freedom that is known.
#[derive(Clone, Copy, Debug)]
pub(super) struct Variance {
    pub variance: f64,
    pub freedom: f64,
}

impl Variance {
    /// From what each of some independent batches adds to the estimate's error. `None` for fewer than two.
    ///
    /// Where a few batches make most of the variance, as with rare events, it is less well known than their number suggests.
    /// So the degrees of freedom are Satterthwaite's, from the errors' fourth powers.
    pub(super) fn of_errors(errors: impl Iterator<Item = f64>) -> Option<Self> {
        let [batches, squares, fourths] = errors.fold([0.0; 3], |[batches, squares, fourths], error| {
            [batches + 1.0, squares + error.powi(2), fourths + error.powi(4)]
        });
        let unevenness = (fourths - squares * squares / batches).max(0.0);
        let freedom = (2.0 * squares * squares / unevenness).min(batches - 1.0).max(1.0);
        (batches >= 2.0).then_some(Self { variance: squares * batches / (batches - 1.0), freedom })
    }

    /// Half the width of the interval.
    pub(super) fn margin(self) -> f64 {
        let student = if self.freedom < AS_GOOD_AS_NORMAL { StudentsT::new(0.0, 1.0, self.freedom).ok() } else { None };
        student.map_or(Z, |student| student.inverse_cdf(0.975)) * self.variance.sqrt()
    }

    /// How many independent trials would pin a share down as well (Korn and Graubard's effective sample size).
    pub(super) fn effective_trials(self, share: f64) -> f64 {
        share * (1.0 - share) * (Z / self.margin()).powi(2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(estimate: Estimate) -> [String; 2] {
        estimate.interval.unwrap().map(|end| format!("{end:.4}"))
    }

    #[test]
    fn intervals_match_the_textbook() {
        assert_eq!(ends(Estimate::of_share(0.0, 100.0)), ["0.0000", "0.0370"]);
        assert_eq!(ends(Estimate::of_unanimous(1.0, 100.0, [0.0, 1.0])), ["0.9630", "1.0000"]);
        assert_eq!(ends(Estimate::of_share(0.2, 50.0)), ["0.1124", "0.3304"]);
        // The mean of 2, 4, 6 and 8 has a standard error of 1.291, and t is 3.182 for three degrees of freedom.
        let spread = Variance::of_errors([-3.0, -1.0, 1.0, 3.0].map(|error| error / 4.0).into_iter());
        assert_eq!(ends(Estimate::of_mean(5.0, spread)), ["0.8915", "9.1085"]);
        // Newcombe's own example: 56 of 70 against 48 of 80.
        assert_eq!(ends(Estimate::of_share(0.8, 70.0).minus(Estimate::of_share(0.6, 80.0))), ["0.0524", "0.3339"]);
        assert!(Variance::of_errors([0.0].into_iter()).is_none());
    }
}
