//! Cuts a formula into numbers, words, texts and signs, and points at a place in it.

use std::fmt::Display;
use std::ops::Range;

use super::Field;
use crate::support::Error;
use crate::support::text::printable;

pub(super) const QUOTES: [char; 2] = ['\'', '"'];
const LONG_SIGNS: [&str; 6] = ["<=", ">=", "!=", "<>", "==", "**"];
/// No column's name has more words.
const MAX_WORDS_PER_NAME: usize = 4;
/// An error shows this many characters on each side of the mistake.
const CONTEXT: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Number,
    Word,
    /// Text in quotes.
    Quoted,
    Sign,
    /// It follows the last token, and has no text.
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// Its first byte in the formula.
    pub start: usize,
}

impl Token<'_> {
    pub(super) fn is(&self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    pub(super) fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// The first token that starts at this byte or later.
pub(super) fn token_from(formula: &str, from: usize) -> Token<'_> {
    let rest = formula[from..].trim_start();
    let (kind, length) = match rest.chars().next() {
        None => (TokenKind::End, 0),
        Some('0'..='9' | '.') => (TokenKind::Number, number_length(rest)),
        Some(first) if first.is_alphabetic() || first == '_' => (TokenKind::Word, name_length(rest)),
        Some(_) if LONG_SIGNS.iter().any(|sign| rest.starts_with(sign)) => (TokenKind::Sign, 2),
        Some(first) => {
            quoted_length(rest).map_or((TokenKind::Sign, first.len_utf8()), |length| (TokenKind::Quoted, length))
        }
    };
    Token { kind, text: &rest[..length], start: formula.len() - rest.len() }
}

/// The length of the text in quotes that it starts with, if it does.
pub(super) fn quoted_length(text: &str) -> Option<usize> {
    let quote = text.chars().next().filter(|first| QUOTES.contains(first))?;
    Some(text[1..].find(quote)? + 2)
}

/// Without the quotes around it, if it has those.
pub(super) fn unquoted(text: &str) -> &str {
    QUOTES.iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

fn word_length(text: &str) -> usize {
    text.find(|c: char| !(c.is_alphanumeric() || "_.".contains(c))).unwrap_or(text.len())
}

/// With the sign of its exponent, as in `1e-5`.
fn number_length(text: &str) -> usize {
    let length = word_length(text);
    match text[length..].strip_prefix(['+', '-']) {
        Some(exponent) if text[..length].ends_with(['e', 'E']) => length + 1 + word_length(exponent),
        _ => length,
    }
}

/// A name may be written as a flag is, such as `total-score`. So a hyphen is a minus unless it joins words into a column's name.
fn name_length(text: &str) -> usize {
    let first = word_length(text);
    let next_end = |&end: &usize| text[end..].strip_prefix('-').map(|rest| end + 1 + word_length(rest));
    let ends = std::iter::successors(Some(first), next_end).take(MAX_WORDS_PER_NAME).skip(1);
    ends.filter(|&end| Field::named(&text[..end]).is_ok()).last().unwrap_or(first)
}

/// The message, and below it the formula with `span` underlined.
pub(super) fn mistake(formula: &str, span: Range<usize>, message: impl Display) -> Error {
    let shown = |text: &str| printable(text).chars().collect::<Vec<_>>();
    let before = shown(&formula[..span.start]);
    let before: String = before[before.len().saturating_sub(CONTEXT)..].iter().collect();
    let [wrong, after] =
        [&formula[span.clone()], &formula[span.end..]].map(|text| shown(text).iter().take(CONTEXT).collect::<String>());
    let indent = " ".repeat(before.chars().count());
    let marks = "^".repeat(wrong.chars().count().max(1));
    Error::Invalid(format!("{message}\n  {before}{wrong}{after}\n  {indent}{marks}"))
}
