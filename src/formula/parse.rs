//! Reads a formula. Each method of the parser reads one line of this grammar:
//!
//! ```text
//! either     = both {"or" both}
//! both       = negation {"and" negation}
//! negation   = ("not" | "!") negation | comparison
//! comparison = sum [("<" | "<=" | "=" | "!=" | ">=" | ">") sum | "is" ["not"] "null"]
//! sum        = product {("+" | "-") product}
//! product    = factor {("*" | "/") factor}
//! factor     = ("+" | "-") factor | atom ["^" factor]
//! atom       = number | column | function "(" either {"," either} ")" | "(" either ")"
//! ```

use std::cmp::Ordering::{Equal, Greater, Less};
use std::fmt::Display;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::filter::COMPARISONS;
use super::tokens::{Token, TokenKind, mistake, token_from};
use super::{Field, Formula, Node};
use crate::store::tables::ColumnType;
use crate::support::text::quoted;
use crate::support::{Error, Result, lookup, number};

/// These bound the depth of the calls that read a formula, and of those that work it out.
const MAX_TOKENS: usize = 1_000;
const MAX_NESTING: usize = 50;

type Operation = fn(f64, f64) -> f64;

#[derive(Clone, Copy)]
enum Function {
    OfOne(fn(f64) -> f64),
    OfSeveral(Operation),
    /// The first that is not null.
    Coalesce,
}

const FUNCTIONS: [(&str, Function); 6] = [
    ("abs", Function::OfOne(f64::abs)),
    ("sqrt", Function::OfOne(f64::sqrt)),
    ("ln", Function::OfOne(f64::ln)),
    ("min", Function::OfSeveral(f64::min)),
    ("max", Function::OfSeveral(f64::max)),
    ("coalesce", Function::Coalesce),
];

struct Parser<'a> {
    formula: &'a str,
    /// The token that is to be read next.
    next: Token<'a>,
    tokens_read: usize,
    nesting: usize,
    fields: Vec<Field>,
}

pub(super) fn parse(formula: &str) -> Result<Formula> {
    let mut parser = Parser { formula, next: token_from(formula, 0), tokens_read: 0, nesting: 0, fields: Vec::new() };
    let root = parser.either()?;
    if parser.next.kind != TokenKind::End {
        return Err(parser.misplaced());
    }
    if parser.fields.is_empty() {
        return Err(mistake(formula, 0..formula.len(), "this names no column, so it is the same in every row"));
    }
    Ok(Formula { text: formula.to_owned(), fields: parser.fields, root, late: Vec::new() })
}

impl<'a> Parser<'a> {
    fn either(&mut self) -> Result<Node> {
        self.joined_by("or", true, Self::both)
    }

    fn both(&mut self) -> Result<Node> {
        self.joined_by("and", false, Self::negation)
    }

    /// Conditions with the word between them. One that is `decisive` decides for all.
    fn joined_by(&mut self, word: &str, decisive: bool, operand: fn(&mut Self) -> Result<Node>) -> Result<Node> {
        let mut left = operand(self)?;
        while let Some(token) = Some(self.next).filter(|_| self.take_if(word)) {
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
        Ok(Node::Comparison(&[Equal], [self.condition(token, operand)?, Node::Number(0.0)].into()))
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
        let left = self.sum()?;
        if self.take_if("is") {
            let is_negated = self.take_if("not");
            return match self.take_if("null") {
                true => Ok(Node::IsNull { operand: left.into(), is_negated }),
                false => Err(self.expected("null")),
            };
        }
        let Some(&(_, passing)) = COMPARISONS.iter().find(|(sign, _)| self.take_if(sign)) else { return Ok(left) };
        match passing {
            [Equal] | [Less, Greater] if self.take_if("null") => {
                Ok(Node::IsNull { operand: left.into(), is_negated: passing != [Equal] })
            }
            _ => Ok(Node::Comparison(passing, [left, self.sum()?].into())),
        }
    }

    fn sum(&mut self) -> Result<Node> {
        self.chain([("+", f64::add), ("-", f64::sub)], Self::product)
    }

    fn product(&mut self) -> Result<Node> {
        self.chain([("*", f64::mul), ("/", f64::div)], Self::factor)
    }

    /// Operands with any of the signs between them, to be worked out from left to right.
    fn chain(&mut self, signs: [(&str, Operation); 2], operand: fn(&mut Self) -> Result<Node>) -> Result<Node> {
        let mut left = operand(self)?;
        while let Some(&(_, operation)) = signs.iter().find(|(sign, _)| self.take_if(sign)) {
            left = Node::Binary(operation, [left, operand(self)?].into());
        }
        Ok(left)
    }

    /// Reads a part that may hold more of its own kind, within the limits.
    fn nested(&mut self, read: fn(&mut Self) -> Result<Node>) -> Result<Node> {
        if self.nesting == MAX_NESTING || self.tokens_read > MAX_TOKENS {
            let limits = format!("a formula can have {MAX_TOKENS} numbers, names and signs, nested {MAX_NESTING} deep");
            return Err(self.at(self.next, limits));
        }
        self.nesting += 1;
        let node = read(self)?;
        self.nesting -= 1;
        Ok(node)
    }

    fn factor(&mut self) -> Result<Node> {
        self.nested(|parser| {
            if parser.take_if("-") {
                return Ok(Node::Unary(f64::neg, parser.factor()?.into()));
            }
            if parser.take_if("+") {
                return parser.factor();
            }
            let base = parser.atom()?;
            let has_power = parser.take_if("^") || parser.take_if("**");
            Ok(if has_power { Node::Binary(f64::powf, [base, parser.factor()?].into()) } else { base })
        })
    }

    fn atom(&mut self) -> Result<Node> {
        let token = self.next;
        if self.take_if("(") {
            let inner = self.either()?;
            return self.close(token).map(|()| inner);
        }
        if !matches!(token.kind, TokenKind::Number | TokenKind::Word) {
            return Err(self.expected("a number, a column or \"(\""));
        }
        self.advance();
        match token.kind {
            TokenKind::Number => number::real(token.text).map(Node::Number).map_err(|error| {
                let joins_a_name = token.text.trim_start_matches(|c: char| !c.is_alphabetic()).len() > 2;
                self.at(token, format_args!("{error}{}", if joins_a_name { "; to multiply, write *" } else { "" }))
            }),
            _ if self.next.is("(") => self.call(token),
            _ if token.is("true") || token.is("false") => Ok(Node::Number(token.is("true").into())),
            _ if token.is("won") => {
                Ok(Node::IsNull { operand: self.column(token, "won_tick")?.into(), is_negated: true })
            }
            _ => self.column(token, token.text),
        }
    }

    fn call(&mut self, name: Token<'a>) -> Result<Node> {
        let function = lookup("function", name.text, FUNCTIONS).map_err(|error| self.at(name, error))?;
        let opening = self.next;
        self.advance();
        let first = self.either()?;
        let mut others = Vec::new();
        while self.next.is(",") {
            self.check_comma()?;
            self.advance();
            others.push(self.either()?);
        }
        self.close(opening)?;
        match function {
            Function::OfOne(operation) if others.is_empty() => Ok(Node::Unary(operation, first.into())),
            Function::OfOne(_) => Err(self.at(name, format_args!("{} takes one value", name.text))),
            _ if others.is_empty() => {
                Err(self.at(name, format_args!("{} takes two or more values of one row", name.text)))
            }
            Function::Coalesce => {
                Ok(others.into_iter().fold(first, |left, right| Node::Coalesce([left, right].into())))
            }
            Function::OfSeveral(operation) => {
                Ok(others.into_iter().fold(first, |left, right| Node::Binary(operation, [left, right].into())))
            }
        }
    }

    /// The column of this name, which `token` stands for.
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

    fn column(&mut self, token: Token<'a>, name: &str) -> Result<Node> {
        let field = Field::named(name).map_err(|error| self.at(token, error))?;
        if field.def.kind == ColumnType::Text {
            return Err(self.at(token, format_args!("{} holds text, and a formula takes numbers", field.key())));
        }
        let position = self.fields.iter().position(|&other| other == field).unwrap_or(self.fields.len());
        self.fields.extend((position == self.fields.len()).then_some(field));
        Ok(Node::Column(position))
    }

    fn close(&mut self, opening: Token<'a>) -> Result<()> {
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
        self.next.is(text).then(|| self.advance()).is_some()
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
