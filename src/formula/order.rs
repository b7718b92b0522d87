//! What rows are ranked by, and which way.

use super::tokens::{TokenKind, token_from};
use super::{Field, Formula, Never, Score};
use crate::store::tables::Better;
use crate::support::text::quoted;
use crate::support::{Result, limits, lookup, refuse};

#[derive(Clone, Debug)]
pub(crate) struct Order {
    /// As it was written.
    pub formula: Formula,
    /// What rows are compared by. Never is later than any tick there.
    pub ranked: Formula,
    pub lowest_first: bool,
}

impl Order {
    /// A column or formula, perhaps followed by `:min` or `:max`. Without those, the lowest comes first if `is_ascending`, or
    /// if it is a column that is better low.
    pub(crate) fn parse(text: &str, is_ascending: bool, score: &Score) -> Result<Self> {
        let (formula, way) = match text.rsplit_once(':') {
            Some((formula, way)) if !is_unfinished(formula) => (formula, Some(way)),
            _ => (text, None),
        };
        let formula = score.formula(formula)?;
        let lowest_first = match way {
            Some(way) => lookup("direction", way, [("min", true), ("max", false), ("asc", true), ("desc", false)])?,
            None => is_ascending || formula.better() == Some(Better::Low),
        };
        Ok(Self { ranked: formula.with_never(Never::AFTER_ANY)?, formula, lowest_first })
    }

    /// Whether it is a column whose null means never.
    pub(crate) fn can_be_never(&self) -> bool {
        self.formula.column().is_some_and(|field| field.def.is_null_for_never())
    }

    /// A value, negated if the lowest comes first.
    pub(crate) fn merit(&self, value: f64) -> f64 {
        if self.lowest_first { -value } else { value }
    }

    /// What the first are: "best" if that is known, and else "highest" or "lowest".
    pub(crate) fn superlative(&self) -> &'static str {
        match (self.formula.better(), self.lowest_first) {
            (Some(Better::Low), true) | (Some(Better::High), false) => "best",
            (_, true) => "lowest",
            (_, false) => "highest",
        }
    }

    /// Several of those, with commas between them.
    pub(crate) fn parse_all(text: &str, is_ascending: bool, score: &Score) -> Result<Vec<Self>> {
        split_formulas(text)?.iter().map(|piece| Self::parse(piece, is_ascending, score)).collect()
    }

    /// Refuses more orders than a ranking takes. Each row that it holds has a value for each.
    pub(crate) fn check_count(count: usize) -> Result<()> {
        if count > limits::RANKING_KEYS {
            refuse!("rows can be ranked by at most {} columns or formulas", limits::RANKING_KEYS);
        }
        Ok(())
    }

    /// The fields of each of the orders in turn.
    pub(crate) fn fields_of(orders: &[Self]) -> Vec<Field> {
        orders.iter().flat_map(|order| order.ranked.fields.iter().copied()).collect()
    }
}

/// Cuts a text at the commas between its formulas. A comma within brackets or quotes belongs to its formula.
pub(crate) fn split_formulas(text: &str) -> Result<Vec<String>> {
    let mut pieces: Vec<String> = Vec::new();
    for piece in text.split(',') {
        let is_digit = |c: char| c.is_ascii_digit();
        match pieces.last_mut() {
            Some(last) if is_unfinished(last) => last.extend([",", piece]),
            Some(last) if last.ends_with(is_digit) && piece.starts_with(is_digit) => refuse!(
                "{} has a comma between digits; write numbers as 0.7 and 1000, or put a space after a comma between formulas",
                quoted(text)
            ),
            _ => pieces.push(piece.to_owned()),
        }
        Order::check_count(pieces.len())?;
    }
    Ok(pieces)
}

/// Whether it ends within brackets or quotes.
pub(super) fn is_unfinished(text: &str) -> bool {
    let mut open_brackets = 0;
    let mut token = token_from(text, 0);
    while token.kind != TokenKind::End && !token.is("'") && !token.is("\"") {
        open_brackets += i32::from(token.is("(")) - i32::from(token.is(")"));
        token = token_from(text, token.span().end);
    }
    open_brackets > 0 || token.kind != TokenKind::End
}
