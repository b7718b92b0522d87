//! Text for people: numbers, tables, and users' text shown so that it stays text.

mod percents;
mod shell;
mod spreadsheet;

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use serde_json::Value as Json;
use unicode_width::UnicodeWidthStr;
use unit_prefix::NumberPrefix;

pub use percents::percent;
pub(crate) use percents::{Percents, shown_share};
pub(crate) use shell::{shell_text, shell_word};
pub use spreadsheet::{csv_header, csv_lines};

/// A longer text sticks out of its column.
const MAX_COLUMN_WIDTH: usize = 100;

/// "line 3, column 7" for a byte offset.
pub(crate) fn position(text: &str, offset: usize) -> String {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.bytes().filter(|&byte| byte == b'\n').count() + 1;
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    format!("line {line}, column {column}")
}

/// Whether a character would steer a terminal or reorder the text around it.
pub(crate) fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn escape_where(text: &str, unsafe_to_print: impl Fn(char) -> bool, escape: fn(char) -> String) -> Cow<'_, str> {
    if !text.contains(&unsafe_to_print) {
        return text.into();
    }
    text.chars().map(|c| if unsafe_to_print(c) { escape(c) } else { c.to_string() }).collect()
}

/// The text, with the characters spelled out that would steer a terminal or reorder the text around them.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape_where(text, steers, |c| c.escape_default().to_string())
}

/// The same JSON, with the steering characters that JSON allows raw escaped too.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    escape_where(json, |c| c > '~' && steers(c), |c| format!("\\u{:04x}", u32::from(c)))
}

/// A user's word for a message: printable, in quotes and of bounded length.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}…\"", printable(&text[..end])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// A path as [`printable`] text.
pub fn shown_path(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

/// The number to three decimals.
pub(crate) fn to_thousandths(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}

/// 1234567 as "1,234,567".
pub fn grouped(number: impl Into<i128>) -> String {
    let number = number.into();
    let mut text = number.unsigned_abs().to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    if number < 0 { format!("-{text}") } else { text }
}

/// "1 cell", "2,000 cells".
pub fn counted(number: impl TryInto<i128>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(i128::MAX);
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// The start of a sentence about some of a number of things: "2 of 3 runs are", "1 of 3 runs is", "0 of 1 run is".
pub fn some_of(part: u64, whole: u64, noun: &str) -> String {
    let verb = if part == 1 || whole == 1 { "is" } else { "are" };
    format!("{} of {} {verb}", grouped(part), counted(whole, noun))
}

/// The first `most` items joined by commas, and how many more there are.
pub fn listed(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(most).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// "a, b and c".
pub(crate) fn joined(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// The same words at the start of a sentence.
pub(crate) fn capitalized(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().map_or_else(String::new, |first| first.to_uppercase().chain(letters).collect())
}

/// A column's value in a table for the terminal.
pub fn shown_json(value: &Json) -> String {
    match value {
        Json::Null => "-".to_owned(),
        Json::String(text) => printable(text).into_owned(),
        Json::Number(number) if number.is_f64() => shown_real(number.as_f64().unwrap_or_default()),
        other => other.to_string(),
    }
}

/// The value of a formula, which is a double even if it is whole.
pub(crate) fn shown_number(number: Option<f64>) -> String {
    match number {
        None => "-".to_owned(),
        Some(number) if number.abs() < 1e15 && (number.fract() == 0.0 || number.abs() >= 1_000.0) => {
            grouped(number.round() as i64)
        }
        Some(number) => shown_real(number),
    }
}

/// [Aligned](aligned) rows below their headings, set in from the margin.
pub(crate) fn indented_table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let headings = headings.iter().map(|&heading| heading.to_owned()).collect();
    textwrap::indent(&aligned([headings].into_iter().chain(rows)), "    ")
}

/// With three decimals, or as many more as three digits take.
fn shown_real(number: f64) -> String {
    match number.abs() {
        0.0 | 0.1..1e15 => format!("{number:.3}"),
        size @ 1e-9..0.1 => format!("{number:.decimals$}", decimals = (2.0 - size.log10().floor()) as usize),
        _ => format!("{number:.2e}"),
    }
}

/// A time in its two largest units, such as "3 hours 18 minutes".
pub fn shown_time(time: Duration) -> String {
    timeago::Formatter::new().num_items(2).ago("").convert(time.max(Duration::from_secs(1)))
}

/// A size in decimal units: "512 B", "8.00 GB".
pub fn shown_bytes(bytes: u128) -> String {
    match NumberPrefix::decimal(bytes as f64) {
        NumberPrefix::Standalone(bytes) => format!("{bytes} B"),
        NumberPrefix::Prefixed(prefix, size) => format!("{size:.2} {prefix}B"),
    }
}

/// Rows in columns, as wide as a terminal shows them. A column that holds numbers below its first row is set flush right.
pub fn aligned(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let is_number = |text: &String| text.chars().all(|c| c.is_ascii_digit() || "+-–.,%<>".contains(c));
    let mut columns = Vec::new();
    for at in 0..rows.iter().map(Vec::len).max().unwrap_or(0) {
        let texts = || rows.iter().filter_map(move |row| row.get(at));
        let width = texts().map(|text| text.width()).max().unwrap_or(0).min(MAX_COLUMN_WIDTH);
        columns.push((width, texts().skip(1).all(is_number) && texts().any(is_number)));
    }
    let mut table = String::new();
    for row in &rows {
        let mut line = String::new();
        for (text, &(width, is_flush_right)) in row.iter().zip(&columns) {
            let padding = " ".repeat(width.saturating_sub(text.width()));
            line.extend(if is_flush_right { [&padding, text.as_str(), "  "] } else { [text.as_str(), &padding, "  "] });
        }
        table.extend([line.trim_end(), "\n"]);
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\n\u{202E}é"), "a\\u{1b}[2J\\n\\u{202e}é");
    }

    #[test]
    fn a_small_or_huge_number_keeps_three_digits() {
        assert_eq!(
            [0.0, -0.25, 0.0123, 7.79e-4, 1e-17, 2.5e300].map(shown_real),
            ["0.000", "-0.250", "0.0123", "0.000779", "1.00e-17", "2.50e300"]
        );
    }

    #[test]
    fn wide_characters_keep_a_table_in_line() {
        let rows = [["name", "cells"], ["市場.json", "2"], ["e\u{301}.json", "10"]];
        assert_eq!(
            aligned(rows.map(|row| row.map(str::to_owned).into())),
            "name       cells\n市場.json      2\ne\u{301}.json        10\n"
        );
    }

    #[test]
    fn times_and_sizes_have_fitting_units() {
        assert_eq!(
            [0, 90, 11_885].map(|seconds| shown_time(Duration::from_secs(seconds))),
            ["1 second", "1 minute 30 seconds", "3 hours 18 minutes"]
        );
        assert_eq!([512, 8_000_000_000].map(shown_bytes), ["512 B", "8.00 GB"]);
    }

    #[test]
    fn a_verb_agrees_with_its_count() {
        assert_eq!(
            [(1, 1), (0, 1), (1, 3), (0, 3)].map(|(part, whole)| some_of(part, whole, "run")),
            ["1 of 1 run is", "0 of 1 run is", "1 of 3 runs is", "0 of 3 runs are"]
        );
    }

    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!([0, 999, 1000, -123456, 1234567].map(grouped), ["0", "999", "1,000", "-123,456", "1,234,567"]);
    }
}
