//! The values that a column is held against, as in `max_swap in (2, 4, 10..20)`.

use std::cmp::Ordering;

use serde_json::Value as Json;

use crate::store::tables::Scalar;
use crate::support::Steps;

/// A longer range is not turned into its values.
const MAX_SPELLED_OUT: usize = 16;

/// The values are sorted, and long ranges are kept apart, so that a long list costs little.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ValueSet {
    pub values: Vec<Json>,
    pub ranges: Vec<Steps>,
    pub has_null: bool,
}

impl ValueSet {
    pub(super) fn new(mut values: Vec<Json>, mut ranges: Vec<Steps>) -> Self {
        for short in ranges.extract_if(.., |range| range.count() <= MAX_SPELLED_OUT) {
            values.extend(short.values().map(Json::from));
        }
        let has_null = values.extract_if(.., |value| value.is_null()).count() > 0;
        values.sort_unstable_by(|a, b| Scalar::from(a).compare(b.into()).unwrap_or(Ordering::Equal));
        Self { values, ranges, has_null }
    }

    /// Of a null, that is only known if null is among the values.
    #[inline]
    pub(super) fn contains(&self, scalar: Scalar<'_>) -> Option<bool> {
        if scalar == Scalar::Null {
            return self.has_null.then_some(true);
        }
        let order_of = |value: &Json| Scalar::from(value).compare(scalar).unwrap_or(Ordering::Less);
        let is_in_a_range = |number| self.ranges.iter().any(|range| range.contains(number));
        Some(self.values.binary_search_by(order_of).is_ok() || scalar.as_i64().is_some_and(is_in_a_range))
    }
}
