//! The one reader of numbers and lists, for flags, plans and conditions.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde_json::Value as Json;

use super::json_values::single_in_json;
use super::text::{grouped, quoted};
use super::{Error, Result, refuse};

/// From 2⁵³ on, a double skips some whole numbers.
const EXACT_REALS: f64 = (1u64 << 53) as f64;

/// Reads a whole number in `range`, also written as `1_000`, `4.0` or `1e3`.
///
/// # Errors
/// If the text is no such number, or seems to separate its thousands.
pub fn whole<T: Copy + Into<i128> + TryFrom<i128>>(text: &str, range: RangeInclusive<T>) -> Result<T> {
    refuse_separators(text, &[',', '.', ' ', '\''])?;
    checked(exact(text), range, text.trim())
}

/// Refuses a number that is not in `range`.
pub(crate) fn within(number: i64, range: RangeInclusive<i64>) -> Result<i64> {
    checked(Some(number.into()), range, number)
}

/// Reads a whole number in `range` from a plan or a row, where it is a number or text.
pub(crate) fn whole_in_json<T: Copy + Into<i128> + TryFrom<i128>>(json: &Json, range: RangeInclusive<T>) -> Result<T> {
    match single_in_json(json) {
        Json::String(text) => whole(text, range),
        Json::Number(number) => {
            let real = number.as_f64().unwrap_or(f64::NAN);
            // Such a number has been rounded as it was read.
            if number.is_f64() && real.abs() >= EXACT_REALS {
                refuse!(
                    "{number} is too large to be exact; write it as a whole number, without a point or an exponent"
                );
            }
            checked(number.as_i128().or((real.fract() == 0.0).then_some(real as i128)), range, number)
        }
        other => checked(None, range, other),
    }
}

/// `number` is `None` if what was `found` is no whole number.
fn checked<T: Copy + Into<i128> + TryFrom<i128>>(
    number: Option<i128>,
    range: RangeInclusive<T>,
    found: impl Display,
) -> Result<T> {
    let [lowest, highest] = [*range.start(), *range.end()].map(T::into);
    if let Some(number) = number.filter(|number| (lowest..=highest).contains(number))
        && let Ok(number) = T::try_from(number)
    {
        return Ok(number);
    }
    refuse!(
        "expected a whole number from {} to {}, found {}",
        grouped(lowest),
        grouped(highest),
        quoted(&found.to_string())
    )
}

pub(crate) fn any_whole(text: &str) -> Result<i64> {
    whole(text, i64::MIN..=i64::MAX)
}

/// Works on the digits, because a double would round whole numbers above 2⁵³.
fn exact(text: &str) -> Option<i128> {
    let text = text.trim().replace('_', "");
    let (decimal, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (before_point, after_point) = decimal.split_once('.').unwrap_or((decimal, ""));
    if !after_point.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let digits: i128 = format!("{before_point}{after_point}").parse().ok()?;
    let shift = exponent.parse::<i32>().ok()?.checked_sub(after_point.len().try_into().ok()?)?;
    let power = 10i128.checked_pow(shift.unsigned_abs())?;
    if shift >= 0 { digits.checked_mul(power) } else { (digits % power == 0).then_some(digits / power) }
}

/// Any finite number.
pub(crate) fn real(text: &str) -> Result<f64> {
    refuse_separators(text, &[',', ' ', '\''])?;
    let number = text.trim().replace('_', "").parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| Error::Invalid(format!("expected a number, found {}", quoted(text.trim()))))
}

/// Reads a number that may have decimals, or a percentage: `50%` is 0.5.
///
/// # Errors
/// If the text is neither.
pub fn real_or_percent(text: &str) -> Result<f64> {
    match text.trim().strip_suffix('%') {
        Some(percent) => Ok(real(percent)? / 100.0),
        None => real(text),
    }
}

/// Reads a number of seconds, which may have decimals.
///
/// # Errors
/// If the text is no such number.
pub fn seconds(text: &str) -> Result<Duration> {
    let duration = real(text).ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| Error::Invalid(format!("expected a number of seconds, found {}", quoted(text))))
}

/// Reads a chance from 0 to 1, also written as a percentage: `0.5` or `50%`.
///
/// # Errors
/// If the text is no such number.
pub fn chance(text: &str) -> Result<f64> {
    real_or_percent(text).ok().filter(|chance| (0.0..=1.0).contains(chance)).ok_or_else(|| {
        Error::Invalid(format!("expected a chance from 0 to 1, or from 0% to 100%, found {}", quoted(text.trim())))
    })
}

/// The digits of `text`, if it is one number with `separator` between its thousands.
fn without_separators(text: &str, separator: char) -> Option<String> {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let (first, rest) = text.trim().split_once(separator)?;
    let leading = first.trim_start_matches('-');
    let starts_well = (1..=3).contains(&leading.len()) && is_digits(leading) && !leading.starts_with('0');
    let goes_on_well = rest.split(separator).all(|group| group.len() == 3 && is_digits(group));
    (starts_well && goes_on_well).then(|| text.trim().replace(separator, ""))
}

/// Such a separator means a decimal point, or a list, to other people, so it is never guessed at.
pub(crate) fn refuse_separators(text: &str, separators: &[char]) -> Result<()> {
    match separators.iter().find_map(|&separator| without_separators(text, separator)) {
        Some(digits) => refuse!("{} seems to separate thousands; write {digits}", quoted(text.trim())),
        None => Ok(()),
    }
}

/// An item of a list, with its values still as text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item<'a> {
    One(&'a str),
    /// `first..last` or `first..last:step`, with both ends included.
    Range {
        text: &'a str,
        first: &'a str,
        last: &'a str,
        step: Option<&'a str>,
    },
}

impl<'a> Item<'a> {
    pub(crate) fn of(text: &'a str) -> Self {
        let Some((first, rest)) = text.split_once("..") else { return Self::One(text) };
        let (last, step) = rest.split_once(':').map_or((rest, None), |(last, step)| (last, Some(step)));
        Self::Range { text, first, last, step }
    }
}

/// Splits a list at its commas. Refuses `1,000`, as nobody writes 0 as `000`.
pub(crate) fn list(text: &str) -> Result<Vec<Item<'_>>> {
    let is_thousands = |item: &str| item.starts_with('0') && item.bytes().take_while(u8::is_ascii_digit).count() == 3;
    if text.split(',').skip(1).any(is_thousands) {
        refuse_separators(text, &[','])?;
        refuse!("{} seems to separate thousands, but commas make a list; write 1000 for 1,000", quoted(text));
    }
    Ok(text.split(',').map(Item::of).collect())
}

/// Refuses a list that looks as if a number in it had its thousands separated: `65,536`, `4096,65,536` or `4096..65,536`. A space
/// after the comma makes it a list.
pub(crate) fn refuse_ambiguous_list(text: &str) -> Result<()> {
    let value = |word: &str| word.trim().parse::<u64>().unwrap_or(0);
    let numbers =
        || text.split(',').flat_map(|item| item.split(':').take(1)).flat_map(|item| item.split("..")).map(value);
    let is_in_order = numbers().is_sorted() || numbers().is_sorted_by(|a, b| a >= b);
    // In a longer list that is in order, as in 1,2,4,8,100, the other commas show what this one is.
    let is_clearly_a_list = is_in_order && without_separators(text, ',').is_none();
    if is_clearly_a_list {
        return Ok(());
    }
    for (left, right) in text.split(',').zip(text.split(',').skip(1)) {
        let before = left.rsplit("..").next().unwrap_or(left).trim_start();
        let after = right.split("..").next().unwrap_or(right).trim_end();
        let [low, high] = [before, after].map(value);
        // Lists that are meant go up in modest or round steps, as 50,100 and 10,100 do.
        let is_plausible = || low < high && (high <= 5 * low || (high <= 10 * low && high.is_multiple_of(low)));
        if let Some(digits) = without_separators(&format!("{before},{after}"), ',')
            && !is_plausible()
        {
            refuse!(
                "{before},{after} can be read in two ways; write {digits} for one number, or \"{before}, {after}\" for two"
            );
        }
    }
    Ok(())
}

/// Reads a list of whole numbers and ranges, all within `bounds`.
pub(crate) fn wholes(text: &str, bounds: RangeInclusive<u32>) -> Result<Vec<u32>> {
    let mut numbers = Vec::new();
    for item in list(text)? {
        match item {
            Item::One(text) => numbers.push(whole(text, bounds.clone())?),
            Item::Range { text, first, last, step } => {
                let ends = [whole(first, bounds.clone())?, whole(last, bounds.clone())?].map(i64::from);
                let steps = range(text, ends, step.map_or(Ok(1), any_whole).ok(), usize::MAX)?;
                numbers.extend(steps.values().map(|value| value as u32));
            }
        }
    }
    Ok(numbers)
}

/// The whole numbers from `first` to at most `last`, `step` apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Steps {
    pub first: i64,
    pub last: i64,
    pub step: i64,
}

impl Steps {
    pub(crate) fn count(self) -> usize {
        (self.last.abs_diff(self.first) / self.step.unsigned_abs()) as usize + 1
    }

    pub(crate) fn values(self) -> impl Iterator<Item = i64> {
        (self.first..=self.last).step_by(self.step as usize)
    }

    pub(crate) fn contains(self, number: i64) -> bool {
        (self.first..=self.last).contains(&number)
            && number.abs_diff(self.first).is_multiple_of(self.step.unsigned_abs())
    }
}

/// The values of the range `text`, from its ends and its step as they have been read. There may be `most` of them.
pub(crate) fn range(text: &str, [first, last]: [i64; 2], step: Option<i64>, most: usize) -> Result<Steps> {
    let text = quoted(text);
    let Some(step) = step.filter(|&step| step > 0) else { refuse!("the step of the range {text} must be above zero") };
    if first > last {
        refuse!("the range {text} is empty; write the lower end first");
    }
    if last.abs_diff(first) / step.unsigned_abs() >= most as u64 {
        refuse!("the range {text} has more than the limit of {} values", grouped(most as u64));
    }
    Ok(Steps { first, last, step })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_whole_number_is_read_exactly() {
        for text in ["1500", " +1500 ", "1_500", "1500.0", "1500.00", "1500.", "1.5e3", "15E2", "15000e-1", "01500"] {
            assert_eq!(any_whole(text).unwrap(), 1_500, "{text}");
        }
        assert_eq!(any_whole("-9.007199254740993e15").unwrap(), -9_007_199_254_740_993);
        for text in ["", ".", "e3", "1.5", "1e-1", "1e19", "1e999", ".-5", "0x10", "inf", "NaN", "1,5", "1e-2147483648"]
        {
            assert!(any_whole(text).unwrap_err().to_string().starts_with("expected a whole number"), "{text}");
        }
    }

    #[test]
    fn separators_of_thousands_are_refused_with_the_plain_number() {
        for text in ["12,000", "12.000", "12 000", "12'000"] {
            assert!(any_whole(text).unwrap_err().to_string().ends_with("write 12000"), "{text}");
        }
        for text in ["1,000", "4,096", "1,048,576", "5,1,000", "1..1,000", "1,000..2,000"] {
            assert!(list(text).unwrap_err().to_string().contains("seems to separate thousands"), "{text}");
        }
        assert!(["1,0", "1,01", "1,1000", "1,0.5"].iter().all(|text| list(text).unwrap().len() == 2));
    }

    #[test]
    fn only_a_list_that_looks_like_one_number_is_refused() {
        let refusal = |text| refuse_ambiguous_list(text).unwrap_err().to_string();
        for text in ["65,536", "262,144", "1,500", "16,384"] {
            assert!(refusal(text).contains(&format!("write {} for one", text.replace(',', ""))), "{text}");
        }
        for text in ["4096,65,536", "65,536,262,144", "4096, 65,536", "4096..65,536"] {
            assert!(refusal(text).contains("write 65536 for one number, or \"65, 536\" for two"), "{text}");
        }
        for text in
            ["10,100", "1,2,4,8,100", "1..9,500", "50,100", "100,200,500", "2,8", "65, 536", "1000,500", "0,100", "500"]
        {
            assert!(refuse_ambiguous_list(text).is_ok(), "{text}");
        }
    }
}
