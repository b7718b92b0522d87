//! Reads a formula. Each method of the parser reads one line of this grammar:
//!
//! ```text
//! conditions = either {"," either}
//! either     = both {"or" both}
//! both       = negation {"and" negation}
//! negation   = ("not" | "!") negation | comparison
//! comparison = operand [sign (values | operand) | ["not"] "in" "(" values ")"]
//! sign       = "<" | "<=" | "=" | "!=" | ">=" | ">" | "is" ["not"]
//! operand    = quoted text | column of text | sum
//! sum        = product {("+" | "-") product}
//! product    = factor {("*" | "/") factor}
//! factor     = ("+" | "-") factor | atom ["^" factor]
//! atom       = number | column | term | function "(" either {"," either} ")" | "(" either ")"
//! ```
//!
//! `values` follow only a column on its own, and are read in `values.rs`. Only a condition, outside brackets, has several after a sign.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::fmt::Display;

use serde_json::Value as Json;

use super::Field;
use super::function::Function;
use super::node::Node;
use super::operation::{Binary, Unary};
use super::term::Term;
use super::tokens::{Token, TokenKind, mistake, token_from, unquoted};
use super::value_set::ValueSet;
use super::values::{WrittenValues, is_number_or_range, read_number};
use crate::store::tables::ColumnType;
use crate::support::text::{printable, quoted};
use crate::support::{Error, Result, Steps, number};

/// These bound the depth of the calls that read a formula, and of those that work it out.
const MAX_TOKENS: usize = 1_000;
const MAX_NESTING: usize = 50;
/// The same for the terms that a formula names, once those are written out.
const MAX_TOKENS_OF_TERMS: usize = 10_000;
const MAX_DEPTH_OF_A_TERM: usize = 400;

/// Each sign with the orderings that pass it.
const COMPARISONS: [(&str, &[Ordering]); 8] = [
    ("<=", &[Less, Equal]),
    (">=", &[Equal, Greater]),
    ("!=", &[Less, Greater]),
    ("<>", &[Less, Greater]),
    ("==", &[Equal]),
    ("=", &[Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
];

/// A formula as it has been read.
pub(super) struct Parsed<'a> {
    pub text: &'a str,
    pub root: Node,
    pub fields: Vec<Field>,
    /// With those of the terms that it names.
    pub tokens: usize,
    pub warning: Option<String>,
}

struct Parser<'a> {
    formula: &'a str,
    terms: &'a [Term],
    /// Whether commas outside brackets stand between conditions, or between the values of one.
    is_conditions: bool,
    /// The token that is to be read next.
    next: Token<'a>,
    tokens_read: usize,
    tokens_of_terms: usize,
    nesting: usize,
    open_brackets: usize,
    fields: Vec<Field>,
    warning: Option<String>,
}

/// Reads a formula that must name a column, by itself or through one of the `terms`.
pub(super) fn parse<'a>(formula: &'a str, terms: &'a [Term]) -> Result<Parsed<'a>> {
    Parser::new(formula, terms, false).formula_with_a_column()
}

/// Reads one that may also be a constant.
pub(super) fn parse_term<'a>(formula: &'a str, terms: &'a [Term]) -> Result<Parsed<'a>> {
    Parser::new(formula, terms, false).formula()
}

/// Reads conditions with commas between them.
pub(super) fn parse_conditions<'a>(text: &'a str, terms: &'a [Term]) -> Result<Vec<Parsed<'a>>> {
    let mut parser = Parser::new(text, terms, true);
    let mut conditions = vec![parser.formula_with_a_column()?];
    while parser.take_if(",") {
        conditions.push(parser.formula_with_a_column()?);
    }
    Ok(conditions)
}

impl<'a> Parser<'a> {
    fn new(formula: &'a str, terms: &'a [Term], is_conditions: bool) -> Self {
        let next = token_from(formula, 0);
        Self {
            formula,
            terms,
            is_conditions,
            next,
            tokens_read: 0,
            tokens_of_terms: 0,
            nesting: 0,
            open_brackets: 0,
            fields: Vec::new(),
            warning: None,
        }
    }

    fn formula_with_a_column(&mut self) -> Result<Parsed<'a>> {
        let start = self.next.start;
        let parsed = self.formula()?;
        if parsed.fields.is_empty() {
            return Err(mistake(
                self.formula,
                start..self.next.start,
                "this names no column, so it is the same in every row",
            ));
        }
        Ok(parsed)
    }

    /// Reads up to the end, or to the comma before the next condition.
    fn formula(&mut self) -> Result<Parsed<'a>> {
        let start = self.next.start;
        self.tokens_read = 0;
        self.tokens_of_terms = 0;
        let root = self.either()?;
        let next_piece = self.formula[self.next.span().end..].split(',').next().unwrap_or_default();
        let is_before_a_condition = self.is_conditions && self.next.is(",") && !is_number_or_range(next_piece);
        if self.next.kind != TokenKind::End && !is_before_a_condition {
            return Err(self.misplaced());
        }
        let text = self.formula[start..self.next.start].trim_end();
        let tokens = self.tokens_read + self.tokens_of_terms;
        Ok(Parsed { text, root, fields: std::mem::take(&mut self.fields), tokens, warning: self.warning.take() })
    }

    fn either(&mut self) -> Result<Node> {
        self.joined_by("or", true, Self::both)
    }

    fn both(&mut self) -> Result<Node> {
        self.joined_by("and", false, Self::negation)
    }

    /// Conditions with the word between them. One that is `decisive` decides for all.
    fn joined_by(&mut self, word: &str, decisive: bool, operand: fn(&mut Self) -> Result<Node>) -> Result<Node> {
        let mut left = operand(self)?;
        while self.next.is(word) {
            let token = self.next;
            self.advance();
            let right = operand(self)?;
            left =
                Node::Logic { decisive, sides: [self.condition(token, left)?, self.condition(token, right)?].into() };
        }
        Ok(left)
    }

    fn negation(&mut self) -> Result<Node> {
        let token = self.next;
        if !(self.take_if("not") || self.take_if("!")) {
            return self.comparison();
        }
        let operand = self.nested(Self::negation)?;
        Ok(Node::Comparison(&[Equal], [self.condition(token, operand)?, Node::Constant(0.into())].into()))
    }

    /// Refuses an operand of `word` that is a number.
    fn condition(&self, word: Token<'a>, operand: Node) -> Result<Node> {
        match operand.kind(&self.fields) {
            ColumnType::Bool => Ok(operand),
            _ => Err(self.at(
                word,
                format_args!("{} takes what is true or false, such as stable or swaps > 0", quoted(word.text)),
            )),
        }
    }

    fn comparison(&mut self) -> Result<Node> {
        let first = self.next;
        let left = self.operand()?;
        let is_text = left.kind(&self.fields) == ColumnType::Text;
        let is_not_in = self.next.is("not") && token_from(self.formula, self.next.span().end).is("in");
        if is_not_in {
            self.advance();
        }
        if self.take_if("in") {
            return self.list_in_brackets(left, is_not_in);
        }

        let sign = self.next;
        let passing: &[_] = if self.take_if("is") {
            if self.take_if("not") { &[Less, Greater] } else { &[Equal] }
        } else if let Some(&(_, passing)) = COMPARISONS.iter().find(|(sign, _)| self.take_if(sign)) {
            passing
        } else {
            return if is_text { Err(self.holds_text(first)) } else { Ok(left) };
        };
        if let Some(comparison) = self.comparison_with_values(&left, passing)? {
            return Ok(comparison);
        }
        if matches!(passing, [Equal] | [Less, Greater]) && self.take_if("null") {
            return Ok(Node::IsNull { operand: left.into(), is_negated: passing != [Equal] });
        }
        if sign.is("is") {
            return Err(self.expected("null"));
        }
        let right = self.operand()?;
        if is_text != (right.kind(&self.fields) == ColumnType::Text) {
            return Err(self.at(sign, "text can only be compared with text"));
        }
        Ok(Node::Comparison(passing, [left, right].into()))
    }

    /// `None` unless `left` is a column, and values follow its sign.
    fn comparison_with_values(&mut self, left: &Node, passing: &'static [Ordering]) -> Result<Option<Node>> {
        let &Node::Column(at) = left else { return Ok(None) };
        let kind = self.fields[at].def.kind;
        let takes_lists = self.is_conditions && self.open_brackets == 0;
        let mut written = WrittenValues::first(self.formula, self.terms, self.next.start, kind, self.open_brackets > 0);
        if !(takes_lists || kind == ColumnType::Text) || !written.starts_with_a_value() {
            return Ok(None);
        }
        if takes_lists {
            written.add_the_rest();
        }
        let (mut values, ranges) = self.take_values(&written, left)?;
        let operand = left.clone().into();
        let is_negated = passing != [Equal];
        let is_single = values.len() == 1 && ranges.is_empty();
        Ok(Some(match passing {
            _ if is_single && !values[0].is_null() => {
                Node::Comparison(passing, [left.clone(), Node::Constant(values.remove(0))].into())
            }
            [Equal] | [Less, Greater] if is_single => Node::IsNull { operand, is_negated },
            [Equal] | [Less, Greater] => Node::In { operand, values: ValueSet::new(values, ranges), is_negated },
            _ => return Err(mistake(self.formula, written.span, "only = and != take a list or null")),
        }))
    }

    fn list_in_brackets(&mut self, operand: Node, is_negated: bool) -> Result<Node> {
        let opening = self.next;
        if !self.take_if("(") {
            return Err(self.expected("\"(\" and a list of values"));
        }
        if self.next.is(")") {
            return Err(self.expected("a value"));
        }
        self.open_brackets += 1;
        let mut written =
            WrittenValues::first(self.formula, self.terms, self.next.start, operand.kind(&self.fields), true);
        written.add_the_rest();
        let (values, ranges) = self.take_values(&written, &operand)?;
        self.close(opening)?;
        Ok(Node::In { operand: operand.into(), values: ValueSet::new(values, ranges), is_negated })
    }

    /// Reads the values that `operand` is compared with, and goes on after them.
    fn take_values(&mut self, written: &WrittenValues<'_>, operand: &Node) -> Result<(Vec<Json>, Vec<Steps>)> {
        let column = if let &Node::Column(at) = operand { Some(self.fields[at]) } else { None };
        self.warning = self.warning.take().or_else(|| written.warning(column?));
        self.next = token_from(self.formula, written.span.end);
        written.read(column).map_err(|error| match column {
            Some(field) => mistake(self.formula, written.span.clone(), error.within(field.def.name)),
            None => mistake(self.formula, written.span.clone(), error),
        })
    }

    fn operand(&mut self) -> Result<Node> {
        let token = self.next;
        self.check_limits()?;
        if token.kind == TokenKind::Quoted {
            self.advance();
            return Ok(Node::Constant(unquoted(token.text).into()));
        }
        if token.kind == TokenKind::Word
            && Term::named(self.terms, token.text).is_none()
            && let Ok(field) = Field::named(token.text)
            && field.def.kind == ColumnType::Text
        {
            self.advance();
            return Ok(Node::Column(field.position_in(&mut self.fields)));
        }
        self.sum()
    }

    fn holds_text(&self, token: Token<'a>) -> Error {
        self.at(token, format_args!("{} holds text, which can only be compared", printable(token.text)))
    }

    fn sum(&mut self) -> Result<Node> {
        self.chain([("+", Binary::Add), ("-", Binary::Subtract)], Self::product)
    }

    fn product(&mut self) -> Result<Node> {
        self.chain([("*", Binary::Multiply), ("/", Binary::Divide)], Self::factor)
    }

    /// Operands with any of the signs between them, to be worked out from left to right.
    fn chain(&mut self, signs: [(&str, Binary); 2], operand: fn(&mut Self) -> Result<Node>) -> Result<Node> {
        let mut left = operand(self)?;
        while let Some(&(_, operation)) = signs.iter().find(|(sign, _)| self.take_if(sign)) {
            left = Node::Binary(operation, [left, operand(self)?].into());
        }
        Ok(left)
    }

    fn check_limits(&self) -> Result<()> {
        if self.nesting == MAX_NESTING || self.tokens_read > MAX_TOKENS {
            let limits = format!("a formula can have {MAX_TOKENS} numbers, names and signs, nested {MAX_NESTING} deep");
            return Err(self.at(self.next, limits));
        }
        Ok(())
    }

    /// Reads a part that may hold more of its own kind, within the limits.
    fn nested(&mut self, read: fn(&mut Self) -> Result<Node>) -> Result<Node> {
        self.check_limits()?;
        self.nesting += 1;
        let node = read(self)?;
        self.nesting -= 1;
        Ok(node)
    }

    fn factor(&mut self) -> Result<Node> {
        self.nested(|parser| {
            if parser.take_if("-") {
                let operand = parser.factor()?;
                if let Node::Constant(constant) = &operand
                    && let Some(whole @ 1..) = constant.as_i64()
                {
                    return Ok(Node::Constant((-whole).into()));
                }
                return Ok(Node::Unary(Unary::Negate, operand.into()));
            }
            if parser.take_if("+") {
                return parser.factor();
            }
            let base = parser.atom()?;
            let has_power = parser.take_if("^") || parser.take_if("**");
            Ok(if has_power { Node::Binary(Binary::Power, [base, parser.factor()?].into()) } else { base })
        })
    }

    fn atom(&mut self) -> Result<Node> {
        let token = self.next;
        if self.take_if("(") {
            self.open_brackets += 1;
            let inner = self.either()?;
            return self.close(token).map(|()| inner);
        }
        if token.kind == TokenKind::Quoted {
            return Err(self.holds_text(token));
        }
        if !matches!(token.kind, TokenKind::Number | TokenKind::Word) {
            return Err(self.expected("a number, a column or \"(\""));
        }
        self.advance();
        match token.kind {
            TokenKind::Number => read_number(token.text).map(Node::Constant).map_err(|error| {
                let joins_a_name = token.text.trim_start_matches(|c: char| !c.is_alphabetic()).len() > 2;
                self.at(token, format_args!("{error}{}", if joins_a_name { "; to multiply, write *" } else { "" }))
            }),
            _ if self.next.is("(") => self.call(token),
            _ if token.is("true") || token.is("false") => Ok(Node::Constant(token.is("true").into())),
            _ if token.is("won") => {
                Ok(Node::IsNull { operand: self.column(token, "won_tick")?.into(), is_negated: true })
            }
            _ => match Term::named(self.terms, token.text) {
                Some(term) => self.term(token, term),
                None => self.column(token, token.text),
            },
        }
    }

    fn term(&mut self, token: Token<'a>, term: &Term) -> Result<Node> {
        self.tokens_of_terms += term.tokens;
        let (node, depth) = term.written_out(&mut self.fields);
        if self.tokens_of_terms > MAX_TOKENS_OF_TERMS || depth > MAX_DEPTH_OF_A_TERM {
            let limits = format!("{MAX_TOKENS_OF_TERMS} numbers, names and signs, {MAX_DEPTH_OF_A_TERM} deep");
            return Err(self.at(token, format_args!("written out, the terms in a formula can have {limits}")));
        }
        Ok(node)
    }

    fn call(&mut self, name: Token<'a>) -> Result<Node> {
        let function = Function::named(name.text).map_err(|error| self.at(name, error))?;
        let opening = self.next;
        self.advance();
        self.open_brackets += 1;
        let mut values = vec![self.either()?];
        while self.next.is(",") {
            self.check_comma()?;
            self.advance();
            values.push(self.either()?);
        }
        self.close(opening)?;
        function.of(values, &self.fields).map_err(|takes| self.at(name, format_args!("{} takes {takes}", name.text)))
    }

    /// Refuses the next token, a comma between values, if it could be one within a number, as in `min(swaps, 65,536)`.
    fn check_comma(&self) -> Result<()> {
        let is_of_a_word = |c: char| c.is_alphanumeric() || "_.".contains(c);
        let (before, after) = self.formula.split_at(self.next.start);
        let start = before.trim_end_matches(is_of_a_word).len();
        let end = self.formula.len() - after[1..].trim_start_matches(is_of_a_word).len();
        let pair = &self.formula[start..end];
        if !pair.chars().all(|c| c.is_ascii_digit() || c == ',') {
            return Ok(());
        }
        let checked = number::list(pair).and_then(|_| number::refuse_ambiguous_list(pair));
        checked.map_err(|error| mistake(self.formula, start..end, error))
    }

    /// The column of this name, which `token` stands for.
    fn column(&mut self, token: Token<'a>, name: &str) -> Result<Node> {
        let terms = self.terms.iter().map(|term| term.name.as_str());
        let field = Field::named_beside(name, terms).map_err(|error| self.at(token, error))?;
        if field.def.kind == ColumnType::Text {
            return Err(self.holds_text(token));
        }
        Ok(Node::Column(field.position_in(&mut self.fields)))
    }

    fn close(&mut self, opening: Token<'a>) -> Result<()> {
        self.open_brackets -= 1;
        if self.next.kind == TokenKind::End {
            return Err(self.at(opening, "this \"(\" is never closed"));
        }
        if self.take_if(")") { Ok(()) } else { Err(self.misplaced()) }
    }

    fn advance(&mut self) {
        self.next = token_from(self.formula, self.next.span().end);
        self.tokens_read += 1;
    }

    fn take_if(&mut self, text: &str) -> bool {
        let is_next = self.next.is(text);
        if is_next {
            self.advance();
        }
        is_next
    }

    /// The error for a token that follows a whole value, and does not go on from it.
    fn misplaced(&self) -> Error {
        let message = match self.next.text.to_ascii_lowercase().as_str() {
            ")" => "this \")\" closes nothing",
            "," => "a comma is out of place here; write numbers as 0.7 and 1000",
            "&" | "|" => "conditions are joined by the words \"and\" and \"or\"",
            text if COMPARISONS.iter().any(|&(sign, _)| sign == text) => "a comparison has only two sides",
            _ => return self.expected("+, -, * or /"),
        };
        self.at(self.next, message)
    }

    fn expected(&self, what: &str) -> Error {
        let found = if self.next.kind == TokenKind::End { "the end".to_owned() } else { quoted(self.next.text) };
        self.at(self.next, format_args!("expected {what}, found {found}"))
    }

    fn at(&self, token: Token<'a>, message: impl Display) -> Error {
        mistake(self.formula, token.span(), message)
    }
}
