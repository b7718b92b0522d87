//! How a message says where in some JSON a thing stands.

use std::fmt::{Display, Write};

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use crate::support::Error;
use crate::support::text::{position, printable};

/// A path of keys shows at most so many of them, each with at most so many characters.
const MAX_STEPS: usize = 8;
const MAX_KEY: usize = 40;

/// The text of a scenario, for naming places in it by their offsets.
#[derive(Clone, Copy)]
pub(super) struct Places<'a> {
    pub text: &'a str,
    pub naming: Naming,
}

/// What a place is called.
#[derive(Clone, Copy)]
pub(super) enum Naming {
    /// "line 3, column 7", for a file.
    ByLine,
    /// `cells[2].slots[0].role`, for JSON that a program has made, and that nobody has seen as text.
    ByKeys,
}

/// One step from an object or a list to something in it.
enum Step {
    /// With the key that was read last, until its value has ended.
    Object(Option<String>),
    List(usize),
}

impl Places<'_> {
    /// The message, with the place of offset `at` in front.
    pub(super) fn message(self, at: usize, message: impl Display) -> String {
        let place = match self.naming {
            Naming::ByLine => position(self.text, at),
            Naming::ByKeys => keys_to(self.text, at),
        };
        if place.is_empty() { message.to_string() } else { format!("{place}: {message}") }
    }

    pub(super) fn error(self, at: usize, message: impl Display) -> Error {
        Error::Invalid(self.message(at, message))
    }
}

/// The path to the key or value that starts at this offset. It is empty for the outermost value.
fn keys_to(text: &str, at: usize) -> String {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut steps = Vec::new();
    while let Ok(Some(token)) = scanner.scan()
        && scanner.token_start() <= at
    {
        match (token, steps.last_mut()) {
            (Token::OpenBrace, _) if scanner.token_start() < at => steps.push(Step::Object(None)),
            (Token::OpenBracket, _) if scanner.token_start() < at => steps.push(Step::List(0)),
            (Token::CloseBrace | Token::CloseBracket, _) => drop(steps.pop()),
            (Token::String(word), Some(Step::Object(key @ None))) => *key = Some(word.chars().take(MAX_KEY).collect()),
            (Token::Comma, Some(Step::Object(key))) => *key = None,
            (Token::Comma, Some(Step::List(index))) => *index += 1,
            _ => {}
        }
    }
    let mut path = String::new();
    for step in steps.iter().take(MAX_STEPS) {
        // Writing to a string cannot fail.
        let _ = match step {
            Step::Object(None) => Ok(()),
            Step::Object(Some(key)) => write!(path, "{}{}", if path.is_empty() { "" } else { "." }, printable(key)),
            Step::List(index) => write!(path, "[{index}]"),
        };
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_leads_to_a_key_a_value_or_a_whole_object() {
        let text = r#"{"a": [1, {"b": "x,]"}, {"c": {"d": true}, "e": null}], "f": 2}"#;
        for (start, path) in [
            ("{\"a", ""),
            ("1", "a[0]"),
            ("\"x", "a[1].b"),
            ("{\"c", "a[2]"),
            ("true", "a[2].c.d"),
            ("\"e", "a[2].e"),
            ("2", "f"),
        ] {
            assert_eq!(keys_to(text, text.find(start).unwrap()), path);
        }
    }
}
