//! Reads the values that stand after a column and its sign, or in the brackets of `in`.
//!
//! They are cut out of the text, and not made of tokens, as they may be written the way a flag takes them: `rng=xoshiro`,
//! `name=level 1.json` or `run_id=1,2,10..20`. The type of what they are compared with says how each is read.

use std::ops::Range;

use serde_json::Value as Json;

use super::Field;
use super::term::Term;
use super::tokens::{QUOTES, quoted_length, unquoted};
use crate::sim::parameters::Parameter;
use crate::store::tables::{ColumnType, Table};
use crate::support::text::quoted;
use crate::support::{Item, Result, Steps, limits, number, switch};

/// Some values as they are written.
pub(super) struct WrittenValues<'a> {
    formula: &'a str,
    terms: &'a [Term],
    kind: ColumnType,
    /// Whether a closing bracket ends a value.
    is_in_brackets: bool,
    items: Vec<&'a str>,
    /// From the first to the last.
    pub span: Range<usize>,
}

impl<'a> WrittenValues<'a> {
    /// The one value that starts at this byte of the formula.
    pub(super) fn first(
        formula: &'a str,
        terms: &'a [Term],
        start: usize,
        kind: ColumnType,
        is_in_brackets: bool,
    ) -> Self {
        let mut values = Self { formula, terms, kind, is_in_brackets, items: Vec::new(), span: start..start };
        values.span.end = values.end_of_value(start);
        values.items.push(&formula[values.span.clone()]);
        values
    }

    /// Whether the first is a value, and not the start of a calculation.
    pub(super) fn starts_with_a_value(&self) -> bool {
        let text = self.items[0].trim();
        match self.kind {
            ColumnType::Text => !text.is_empty(),
            ColumnType::Bool => {
                is_quoted(text)
                    || (!text.is_empty()
                        && text.chars().all(char::is_alphabetic)
                        && !starts_a_condition(text, self.terms)
                        && Term::kind_of(self.terms, text).is_none())
            }
            ColumnType::Int64 | ColumnType::Float64 => is_quoted(text) || is_null(text) || is_number_or_range(text),
        }
    }

    /// Takes in those that follow after commas. Outside brackets, the list ends where another condition starts.
    pub(super) fn add_the_rest(&mut self) {
        while self.formula[self.span.end..].starts_with(',') {
            let end = self.end_of_value(self.span.end + 1);
            let item = &self.formula[self.span.end + 1..end];
            let text = item.trim();
            let is_value = match self.kind {
                ColumnType::Text => !starts_a_condition(text, self.terms),
                ColumnType::Bool => is_null(text) || switch(unquoted(text)).is_ok(),
                ColumnType::Int64 | ColumnType::Float64 => is_null(text) || is_number_or_range(unquoted(text)),
            };
            if !is_value && !self.is_in_brackets {
                return;
            }
            self.items.push(item);
            self.span.end = end;
        }
    }

    /// A value ends at a comma, at the bracket that closes around it, or at `and` or `or`. Quotes keep all those in it.
    fn end_of_value(&self, start: usize) -> usize {
        let text = self.formula[start..].trim_start();
        let after_quotes = self.formula.len() - text.len() + quoted_length(text).unwrap_or(0);
        let mut depth = 0;
        for (at, c) in self.formula[after_quotes..].char_indices() {
            let at = after_quotes + at;
            let is_end = match c {
                ',' => true,
                ')' => depth <= 0 && self.is_in_brackets,
                // A name may have those words in it.
                _ => after_logic(&self.formula[at..]).is_some_and(|next| {
                    self.kind != ColumnType::Text
                        || quoted_length(text).is_some()
                        || starts_a_condition(next, self.terms)
                }),
            };
            if is_end {
                return at;
            }
            depth += i32::from(c == '(') - i32::from(c == ')');
        }
        self.formula.len()
    }

    /// The single values and the ranges. `column` is what they are compared with, if that is just a column.
    pub(super) fn read(&self, column: Option<Field>) -> Result<(Vec<Json>, Vec<Steps>)> {
        let text = &self.formula[self.span.clone()];
        if matches!(self.kind, ColumnType::Int64 | ColumnType::Float64) {
            number::list(text)?;
            number::refuse_ambiguous_list(text)?;
        }
        // Outside brackets, 0,5 would pass for two values.
        let items = if self.kind == ColumnType::Float64 && !self.is_in_brackets { &[text][..] } else { &self.items };
        let mut values = Vec::new();
        let mut ranges = Vec::new();
        for &item in items {
            match Item::of(item) {
                Item::Range { text, first, last, step } if self.kind == ColumnType::Int64 => {
                    let ends = [number::any_whole(first)?, number::any_whole(last)?];
                    let step = number::any_whole(step.unwrap_or("1")).ok();
                    ranges.push(number::range(text, ends, step, limits::COMBINATIONS)?);
                }
                _ => values.push(self.read_one(item.trim(), column)?),
            }
        }
        Ok((values, ranges))
    }

    fn read_one(&self, text: &str, column: Option<Field>) -> Result<Json> {
        let bare = unquoted(text);
        let parameter = column.and_then(|field| {
            Parameter::recorded().find(|parameter| field.table == Table::Runs && parameter.name == field.def.name)
        });
        Ok(match (self.kind, parameter) {
            _ if is_null(text) => Json::Null,
            (ColumnType::Text, Some(parameter)) => parameter.parse(bare)?.into(),
            (ColumnType::Text, None) => bare.into(),
            (ColumnType::Bool, _) => switch(bare)?.into(),
            (ColumnType::Float64, _) => number::real(bare)?.into(),
            (ColumnType::Int64, _) => {
                number::refuse_separators(bare, &['.'])?;
                read_number(bare)?
            }
        })
    }

    /// If they are probably not what was meant.
    pub(super) fn warning(&self, column: Field) -> Option<String> {
        let text = self.formula[self.span.clone()].trim();
        let has_logic = |item: &&str| {
            !is_quoted(item.trim()) && item.char_indices().any(|(at, _)| after_logic(&item[at..]).is_some())
        };
        if column.key() == "cells.needs" && self.items.len() > 1 && !text.contains(QUOTES) {
            let count = self.items.len();
            Some(format!("cells.needs is compared with {count} separate values; quote one that has commas: 'B,C,D'"))
        } else if self.kind == ColumnType::Text && self.items.iter().any(has_logic) {
            Some(format!(
                "{} is compared with all of {}; quote the text to show where it ends",
                column.key(),
                quoted(text)
            ))
        } else {
            None
        }
    }
}

/// A whole number stays exact.
pub(super) fn read_number(text: &str) -> Result<Json> {
    let real = number::real(text)?;
    Ok(number::any_whole(text).map_or(real.into(), Json::from))
}

fn is_null(text: &str) -> bool {
    text.eq_ignore_ascii_case("null")
}

fn is_quoted(text: &str) -> bool {
    unquoted(text).len() < text.len()
}

/// Whether it has no sign or name of a calculation. It may still be mistyped.
pub(super) fn is_number_or_range(text: &str) -> bool {
    let is_plain = |number: &str| {
        let digits =
            number.trim().trim_start_matches(['-', '+']).to_ascii_lowercase().replace("e-", "e").replace("e+", "e");
        digits.starts_with(|c: char| c.is_ascii_digit() || c == '.')
            && digits.chars().all(|c| c.is_ascii_digit() || ".e_ '".contains(c))
    };
    match Item::of(text) {
        Item::One(number) => is_plain(number),
        Item::Range { first, .. } => is_plain(first),
    }
}

/// What follows, if the text starts with a space and the word `and` or `or`.
fn after_logic(text: &str) -> Option<&str> {
    let word_on = text.strip_prefix(char::is_whitespace)?;
    ["and", "or"].into_iter().find_map(|logic| {
        let (word, next) = word_on.split_at_checked(logic.len())?;
        (word.eq_ignore_ascii_case(logic) && next.starts_with(|c: char| c.is_whitespace() || "(!".contains(c)))
            .then_some(next)
    })
}

/// Whether a text starts as a condition does, and not as a name would: with a comparison, or with what is true or false.
fn starts_a_condition(text: &str, terms: &[Term]) -> bool {
    let start = text.split(|c| c == ',' || QUOTES.contains(&c)).next().unwrap_or_default().to_ascii_lowercase();
    let mut words =
        start.split(|c: char| c.is_whitespace() || "()!".contains(c)).filter(|word| !word.is_empty() && *word != "not");
    let first = words.next().unwrap_or_default();
    let kind = Term::kind_of(terms, first);
    let is_switch = first == "won" || kind == Some(ColumnType::Bool);
    match words.next() {
        _ if start.contains(['<', '>', '=']) => true,
        None | Some("and" | "or") => is_switch,
        Some("is" | "in") => kind.is_some(),
        // As in `min(swaps, 3) > 2`, whose comparison comes after a comma.
        Some(word) => start.contains('(') && Term::kind_of(terms, word).is_some(),
    }
}
