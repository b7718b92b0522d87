//! The values of one parameter. They are held as ranges, so a million of them can take as little memory as one.

use foldhash::HashSet;
use serde::Serialize;
use serde::Serializer;
use serde_json::Value as Json;

use super::{Parameter, Value};
use crate::support::text::{grouped, quoted};
use crate::support::{Error, Item, Result, items_in_json, limits, number, refuse};

/// A stored plan spells out a shorter range, as that is easier to use.
const MIN_STORED_RANGE: usize = 10;
/// It has a longer list as one text, as an array would take many times the memory to read.
const MAX_STORED_ARRAY: usize = 1_000;

/// Distinct values, in the order in which they were given. The ranges follow from the values alone, however those were written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ValueList(Vec<ValueRange>);

/// Values that rise in equal steps, or a single one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ValueRange {
    pub first: Value,
    pub step: i64,
    pub len: usize,
    /// The position of its first value in the list.
    start: usize,
}

impl ValueRange {
    fn single(value: Value) -> Self {
        Self { first: value, step: 1, len: 1, start: 0 }
    }

    fn get(self, at: usize) -> Value {
        match self.first {
            Value::Int64(first) => Value::Int64(first + self.step * at as i64),
            Value::Share(first) => Value::Share(first + (self.step * at as i64) as u32),
            single => single,
        }
    }

    pub(crate) fn last(self) -> Value {
        self.get(self.len - 1)
    }

    /// As it is written in a plan.
    fn to_text(self) -> String {
        if self.len < MIN_STORED_RANGE {
            return (0..self.len).map(|at| self.get(at).to_string()).collect::<Vec<_>>().join(", ");
        }
        let step = match self.first {
            Value::Share(_) => format!(":{}", Value::Share(self.step as u32)),
            _ if self.step == 1 => String::new(),
            _ => format!(":{}", self.step),
        };
        format!("{}..{}{step}", self.first, self.last())
    }
}

impl From<Value> for ValueList {
    fn from(value: Value) -> Self {
        Self(vec![ValueRange::single(value)])
    }
}

impl ValueList {
    /// Drops the repeats. `values` may be endless, and is then refused.
    pub(super) fn new(values: impl Iterator<Item = Result<Value>>) -> Result<Self> {
        let mut list = Self::default();
        for value in values {
            if list.len() == limits::COMBINATIONS {
                return Err(too_many_values());
            }
            list.push(value?);
        }
        if list.is_empty() {
            refuse!("expected at least one value");
        }
        if list.0.is_sorted_by(|a, b| a.last().rank() < b.first.rank()) {
            return Ok(list);
        }
        let mut seen = HashSet::default();
        let mut distinct = Self::default();
        for value in list.iter().filter(|&value| seen.insert(value)) {
            distinct.push(value);
        }
        Ok(distinct)
    }

    /// Reads a value or an array of values. A text may be a range such as `4..32:4`, or a list of values and ranges.
    pub(super) fn read(parameter: &Parameter, json: &Json) -> Result<Self> {
        let mut ranges = Vec::new();
        for item in items_in_json(json) {
            if let Json::String(text) = item {
                refuse_long_lists(text)?;
                let items = number::list(text)?;
                number::refuse_ambiguous_list(text)?;
                for item in items {
                    ranges.push(range_of(parameter, item)?);
                }
            } else {
                ranges.push(ValueRange::single(parameter.read(item)?));
            }
        }
        Self::new(ranges.into_iter().flat_map(|range| (0..range.len).map(move |at| Ok(range.get(at)))))
    }

    fn push(&mut self, value: Value) {
        let start = self.len();
        if let Some(range) = self.0.last_mut()
            && matches!((range.first, value), (Value::Int64(_), Value::Int64(_)) | (Value::Share(_), Value::Share(_)))
        {
            let step = value.number() - range.last().number();
            if step > 0 && (range.len == 1 || step == range.step) {
                range.step = step;
                range.len += 1;
                return;
            }
        }
        self.0.push(ValueRange { first: value, step: 1, len: 1, start });
    }

    pub(crate) fn len(&self) -> usize {
        self.0.last().map_or(0, |range| range.start + range.len)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value at a position, which it must have.
    pub(crate) fn get(&self, at: usize) -> Value {
        let range = self.0[self.0.partition_point(|range| range.start <= at) - 1];
        range.get(at - range.start)
    }

    /// Its value, if it has just one.
    pub(crate) fn single(&self) -> Option<Value> {
        (self.len() == 1).then(|| self.get(0))
    }

    pub(crate) fn ranges(&self) -> &[ValueRange] {
        &self.0
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Value> {
        self.0.iter().flat_map(|range| (0..range.len).map(|at| range.get(at)))
    }

    pub(crate) fn contains(&self, value: Value) -> bool {
        self.iter().any(|other| other == value)
    }

    /// Its positions, from that of the lowest value to that of the highest. Shares come after numbers.
    pub(crate) fn ascending_positions(&self) -> Vec<usize> {
        let mut positions: Vec<_> = (0..self.len()).collect();
        positions.sort_by_key(|&at| self.get(at).rank());
        positions
    }
}

/// As a stored plan has it.
impl Serialize for ValueList {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        if let Some(value) = self.single() {
            Json::from(value).serialize(serializer)
        } else if self.len() <= MAX_STORED_ARRAY && self.0.iter().all(|range| range.len < MIN_STORED_RANGE) {
            serializer.collect_seq(self.iter().map(Json::from))
        } else {
            self.0.iter().map(|range| range.to_text()).collect::<Vec<_>>().join(", ").serialize(serializer)
        }
    }
}

/// Refuses a text, in TOML or JSON too, that has a list beyond the limit. Reading that would take far more memory than the text.
pub(crate) fn refuse_long_lists(text: &str) -> Result<()> {
    let mut commas = 0;
    for byte in text.bytes() {
        match byte {
            b',' if commas == limits::COMBINATIONS => return Err(too_many_values()),
            b',' => commas += 1,
            b'[' | b']' | b'{' | b'}' | b'=' | b':' => commas = 0,
            _ => {}
        }
    }
    Ok(())
}

fn too_many_values() -> Error {
    Error::Invalid(format!("the list has more than the limit of {} values", grouped(limits::COMBINATIONS as u64)))
}

fn range_of(parameter: &Parameter, item: Item<'_>) -> Result<ValueRange> {
    let (text, first, last, step) = match item {
        Item::One(text) => return Ok(ValueRange::single(parameter.parse(text)?)),
        Item::Range { text, first, last, step } => {
            (text, parameter.parse(first)?, parameter.parse(last)?, step.unwrap_or("1"))
        }
    };
    let step = match (first, last) {
        (Value::Int64(_), Value::Int64(_)) => number::whole(step, 1..=i64::MAX).ok(),
        (Value::Share(_), Value::Share(_)) => parameter
            .parse(&format!("{}%", step.trim().trim_end_matches('%')))
            .ok()
            .map(Value::number)
            .filter(|&step| step > 0),
        _ => refuse!("the range {} must join two numbers or two shares", quoted(text)),
    };
    let steps = number::range(text, [first.number(), last.number()], step, limits::COMBINATIONS)?;
    Ok(ValueRange { first, step: steps.step, len: steps.count(), start: 0 })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::sim::parameters::table::PARAMETERS;

    fn cells(text: &str) -> ValueList {
        ValueList::read(&PARAMETERS[Parameter::index_of("cells").unwrap()], &text.into()).unwrap()
    }

    #[test]
    fn a_stored_list_keeps_its_long_ranges_and_reads_back_the_same() {
        for (text, stored) in [
            ("7", json!(7)),
            ("2..8:3, 1", json!([2, 5, 8, 1])),
            ("1..1000000", json!("1..1000000")),
            ("1, 2, 3, 4, 5, 6, 7, 8, 9, 10", json!("1..10")),
            ("900, 10..205:10, 20, 50%", json!("900, 10..200:10, 50%")),
            ("1%..100%:0.5", json!("1%..100%:0.5%")),
        ] {
            assert_eq!(serde_json::json!(cells(text)), stored);
            assert!(stored.as_str().is_none_or(|stored| cells(stored) == cells(text)), "{text}");
        }
    }

    #[test]
    fn a_value_is_found_by_its_position() {
        let list = cells("9, 4..12:4, 8, 1, 25%..100%:37.5");
        assert!((0..list.len()).map(|at| list.get(at)).eq(list.iter()));
        assert_eq!(list.ascending_positions(), [4, 1, 2, 0, 3, 5, 6, 7]);
    }
}
