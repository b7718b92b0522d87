//! Conditions on rows: those of `--where`, and those that parameters stand for.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use serde_json::Value as Json;

use super::order::has_open_bracket;
use super::{Field, Formula};
use crate::sim::parameters::{Parameter, Value, ValueKind, ValueLists};
use crate::store::tables::{ColumnDef, ColumnType, Scalar};
use crate::support::text::{printable, quoted};
use crate::support::{Item, Result, Steps, limits, number, refuse, switch};
use crate::sweep::plan::Keep;

/// Longer signs first, each with the orderings that pass it.
pub(super) const COMPARISONS: [(&str, &[Ordering]); 10] = [
    (" is not ", &[Less, Greater]),
    (" is ", &[Equal]),
    ("<=", &[Less, Equal]),
    (">=", &[Equal, Greater]),
    ("!=", &[Less, Greater]),
    ("<>", &[Less, Greater]),
    ("==", &[Equal]),
    ("=", &[Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
];
/// A longer range is not turned into its values.
const MAX_SPELLED_OUT: usize = 16;
const QUOTES: [char; 2] = ['\'', '"'];

#[derive(Clone, Debug)]
pub(crate) struct Filter {
    /// Those of a formula. Any other test is of the first, and if there are more, they must equal it.
    pub fields: Vec<Field>,
    test: Test,
    /// If the condition is probably not what was meant.
    pub warning: Option<String>,
}

#[derive(Clone, Debug)]
enum Test {
    Compared {
        passing: &'static [Ordering],
        with: Json,
    },
    /// `values` is sorted, and long ranges are kept apart, so that a long list costs little.
    Listed {
        values: Vec<Json>,
        ranges: Vec<Steps>,
        has_null: bool,
        is_negated: bool,
    },
    /// The formula is true.
    Holds(Formula),
}

/// The column's name, the orderings that pass, and the text of the values.
fn split_comparison(text: &str) -> Option<(&str, &'static [Ordering], &str)> {
    text.char_indices().take_while(|(_, c)| !QUOTES.contains(c)).find_map(|(at, _)| {
        COMPARISONS.iter().find_map(|&(sign, passing)| {
            let (found, values) = text[at..].split_at_checked(sign.len())?;
            found.eq_ignore_ascii_case(sign).then_some((&text[..at], passing, values))
        })
    })
}

/// A quote counts only where a value starts, so that an apostrophe within a name is just a character.
fn split_outside_quotes(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let mut open_quote = None;
    let mut previous = ',';
    for (at, c) in text.char_indices() {
        match open_quote {
            Some(quote) if c == quote => open_quote = None,
            None if QUOTES.contains(&c) && ",=<> ".contains(previous) => open_quote = Some(c),
            None if c == ',' => pieces.push(&text[std::mem::replace(&mut start, at + 1)..at]),
            _ => {}
        }
        previous = c;
    }
    pieces.push(&text[start..]);
    pieces
}

/// The column's name in `stable`, `not stable` or `!stable`.
fn without_negation(text: &str) -> &str {
    let text = text.trim();
    let not = text.split_once(' ').filter(|(word, _)| word.eq_ignore_ascii_case("not")).map(|(_, name)| name);
    text.strip_prefix('!').or(not).unwrap_or(text)
}

fn is_of_kind(name: &str, kind: ColumnType) -> bool {
    Field::named(name).is_ok_and(|field| field.def.kind == kind)
}

impl Filter {
    /// Conditions with commas between them. After a comparison, a piece that is no condition is one more of its values.
    pub(crate) fn parse_all(text: &str) -> Result<Vec<Self>> {
        let mut conditions: Vec<String> = Vec::new();
        for piece in split_outside_quotes(text) {
            let continues = |last: &&mut String| {
                let name = split_comparison(last).map(|(name, ..)| name);
                let holds_text = name.is_some_and(|name| is_of_kind(name, ColumnType::Text));
                if has_open_bracket(last) && !holds_text {
                    return true;
                }
                // Only text can be a word, so after another column a word is a mistyped condition.
                let is_word = piece.trim().starts_with(|c: char| c.is_alphabetic() || c == '!')
                    && !["null", "true", "false"].iter().any(|value| piece.trim().eq_ignore_ascii_case(value));
                let is_switch = is_of_kind(without_negation(piece), ColumnType::Bool);
                name.is_some() && split_comparison(piece).is_none() && !is_switch && (holds_text || !is_word)
            };
            match conditions.last_mut().filter(continues) {
                Some(last) => last.extend([",", piece]),
                None => conditions.push(piece.to_owned()),
            }
        }
        conditions.iter().map(|condition| Self::parse(condition)).collect()
    }

    fn parse(text: &str) -> Result<Self> {
        let comparison = split_comparison(text);
        let Some((field, passing, values)) =
            comparison.and_then(|(name, passing, values)| Some((Field::named(name).ok()?, passing, values)))
        else {
            return Self::of_formula(text);
        };
        // What is no list of values may be a formula. Whichever it looks like gives the error.
        Self::of_values(field, passing, values, text).or_else(|error| match Self::of_formula(text) {
            Ok(filter) if number::real(values).is_err() => Ok(filter),
            Err(mistake)
                if values.contains(['+', '*', '/', '^', '(']) || values.contains(" - ") || has_logic(values) =>
            {
                Err(mistake)
            }
            _ => Err(error),
        })
    }

    /// A column or formula that is true or false.
    fn of_formula(text: &str) -> Result<Self> {
        let formula = Formula::parse(text)?;
        if formula.kind() != ColumnType::Bool {
            refuse!(
                "{0} is not true or false; compare it, as in \"{0}>=1\" or \"{0}=null\"",
                printable(&formula.key())
            );
        }
        Ok(Self { fields: formula.fields.clone(), test: Test::Holds(formula), warning: None })
    }

    /// The condition `text`, which compares a column with a value, or with a list of them.
    fn of_values(field: Field, passing: &'static [Ordering], values: &str, text: &str) -> Result<Self> {
        let warning = warning_about(field, values);
        let mut list = read_values(field.def, values).map_err(|error| error.within(field.def.name))?;
        let test = match passing {
            [Equal] | [Less, Greater] => list.into_test(passing != [Equal]),
            _ if list.values.len() == 1 && list.ranges.is_empty() && !list.values[0].is_null() => {
                Test::Compared { passing, with: list.values.remove(0) }
            }
            _ => refuse!("{}: only = and != take a list or null", quoted(text.trim())),
        };
        Ok(Self { fields: vec![field], test, warning })
    }

    pub(crate) fn one_of(field: Field, values: Vec<Json>) -> Self {
        Self { fields: vec![field], test: List { values, ranges: Vec::new() }.into_test(false), warning: None }
    }

    /// Keeps the runs that a sweep of `choices` would make, as far as they are given.
    pub(crate) fn of_choices(choices: &ValueLists) -> Result<Vec<Self>> {
        let is_given = |column: &str| choices.given().any(|(parameter, _)| parameter.name == column);
        let mut filters = Vec::new();
        for (parameter, values) in choices.given() {
            if values.iter().any(|value| matches!(value, Value::Share(_))) {
                refuse!(
                    "a row has its cells as a number, so a share such as 100%, or a preset with one, cannot filter them"
                );
            }
            // `size` sets only the sides that are not given themselves.
            let columns =
                parameter.columns().into_iter().filter(|&column| column == parameter.name || !is_given(column));
            let fields = columns.map(Field::named).collect::<Result<Vec<_>>>()?;
            let mut list = List::default();
            for range in values.ranges() {
                match range.first {
                    Value::Int64(first) => {
                        list.add_range(Steps { first, last: range.last().number(), step: range.step })
                    }
                    single => list.values.push(single.into()),
                }
            }
            let test = list.into_test(false);
            filters.extend((!fields.is_empty()).then_some(Self { fields, test, warning: None }));
        }
        Ok(filters)
    }

    /// What is sure to keep every run that passes.
    pub(crate) fn implied_keep(&self) -> Keep {
        let passes = |scalar| self.admits(|_| scalar);
        match (&self.test, self.fields[0].def.kind) {
            (Test::Holds(formula), _) => formula.implied_keep(),
            (_, ColumnType::Bool) if passes(Scalar::Bool(false)) => Keep::ALL,
            _ if passes(Scalar::Null) => Keep::ALL,
            _ => self.fields[0].implied_keep(),
        }
    }

    /// Whether a row passes all the filters. Their fields follow each other in what `get` gives, from `first_field` on.
    #[inline]
    pub(crate) fn all_admit<'a>(filters: &[Self], mut first_field: usize, get: impl Fn(usize) -> Scalar<'a>) -> bool {
        filters.iter().all(|filter| {
            let passes = filter.admits(|field| get(first_field + field));
            first_field += filter.fields.len();
            passes
        })
    }

    /// `get` gives the row's value for each of [`Self::fields`]. A null passes only where null is listed.
    #[inline]
    pub(crate) fn admits<'a>(&self, get: impl Fn(usize) -> Scalar<'a>) -> bool {
        let scalar = get(0);
        let passes = match &self.test {
            Test::Holds(formula) => return formula.value(get) == Scalar::Bool(true),
            Test::Compared { passing, with } => {
                scalar.compare(with.into()).is_some_and(|order| passing.contains(&order))
            }
            Test::Listed { has_null, is_negated, .. } if scalar == Scalar::Null => *has_null && !is_negated,
            Test::Listed { values, ranges, is_negated, .. } => {
                let is_listed =
                    values.binary_search_by(|value| Scalar::from(value).compare(scalar).unwrap_or(Less)).is_ok()
                        || scalar.as_i64().is_some_and(|number| ranges.iter().any(|range| range.contains(number)));
                is_listed != *is_negated
            }
        };
        passes && (1..self.fields.len()).all(|other| get(other) == scalar)
    }
}

/// The values that a column is compared with.
#[derive(Default)]
struct List {
    values: Vec<Json>,
    ranges: Vec<Steps>,
}

impl List {
    fn add_range(&mut self, range: Steps) {
        if range.count() <= MAX_SPELLED_OUT {
            self.values.extend(range.values().map(Json::from));
        } else {
            self.ranges.push(range);
        }
    }

    fn into_test(self, is_negated: bool) -> Test {
        let Self { mut values, ranges } = self;
        let has_null = values.extract_if(.., |value| value.is_null()).count() > 0;
        values.sort_by(|a, b| Scalar::from(a).compare(b.into()).unwrap_or(Equal));
        Test::Listed { values, ranges, has_null, is_negated }
    }
}

fn warning_about(field: Field, values: &str) -> Option<String> {
    let count = split_outside_quotes(values).len();
    match field.def.kind {
        _ if field.key() == "cells.needs" && count > 1 && !values.contains(QUOTES) => {
            Some(format!("cells.needs is compared with {count} separate values; quote one that has commas: 'B,C,D'"))
        }
        ColumnType::Text if has_logic(values) && !is_quoted(values.trim()) => Some(format!(
            "{} is compared with all of {}; put a comma between a test of text and another",
            field.key(),
            quoted(values)
        )),
        _ => None,
    }
}

/// Whether it is one value in quotes.
fn is_quoted(text: &str) -> bool {
    let inner = |&quote: &char| text.strip_prefix(quote)?.strip_suffix(quote).filter(|inner| !inner.contains(quote));
    QUOTES.iter().any(|quote| inner(quote).is_some())
}

fn has_logic(text: &str) -> bool {
    text.split_whitespace().any(|word| word.eq_ignore_ascii_case("and") || word.eq_ignore_ascii_case("or"))
}

fn read_values(def: &ColumnDef, text: &str) -> Result<List> {
    let items = match def.kind {
        ColumnType::Int64 => {
            number::list(text).and_then(|items| number::refuse_ambiguous_list(text).map(|()| items))?
        }
        // In a list, 0,5 would pass for two values.
        ColumnType::Float64 => vec![Item::One(text)],
        ColumnType::Bool | ColumnType::Text => split_outside_quotes(text).into_iter().map(Item::One).collect(),
    };
    let mut list = List::default();
    for item in items {
        match item {
            Item::One(text) => list.values.push(read_value(def, text.trim())?),
            Item::Range { text, first, last, step } => {
                let ends = [number::any_whole(first)?, number::any_whole(last)?];
                let step = number::any_whole(step.unwrap_or("1")).ok();
                list.add_range(number::range(text, ends, step, limits::COMBINATIONS)?);
            }
        }
    }
    Ok(list)
}

fn read_value(def: &ColumnDef, text: &str) -> Result<Json> {
    let bare = QUOTES.iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text);
    Ok(match def.kind {
        _ if text.eq_ignore_ascii_case("null") => Json::Null,
        ColumnType::Text => match Parameter::recorded().find(|parameter| parameter.name == def.name) {
            Some(parameter) if parameter.kind() == ValueKind::Name => parameter.parse(bare)?.into(),
            _ => bare.into(),
        },
        ColumnType::Bool => switch(bare)?.into(),
        ColumnType::Float64 => number::real(bare)?.into(),
        ColumnType::Int64 => {
            number::refuse_separators(bare, &['.'])?;
            number::any_whole(bare).map(Json::from).or_else(|_| number::real(bare).map(Json::from))?
        }
    })
}
