//! Pulls typed values out of lenient JSON. No tree is built, so memory follows the scenario and not the text.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Range;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::place::Places;
use super::remarks::FileRemarks;
use crate::support::text::{grouped, printable, quoted};
use crate::support::{Error, Result, did_you_mean, limits};

/// The deepest nesting that the game's parser accepts.
const NESTING_IN_THE_GAME: usize = 64;

/// A value and the offset at which it stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed<T> {
    pub value: T,
    pub at: usize,
}

/// A string from the file, and its offset.
pub(super) type Text<'a> = Placed<Cow<'a, str>>;

/// Reads JSON value by value, and collects [`FileRemarks`] on what the game would ignore or refuse.
pub(super) struct Reader<'a> {
    places: Places<'a>,
    scanner: Scanner<'a>,
    peeked: Option<Token<'a>>,
    depth: usize,
    /// The keys so far, of all objects.
    pub keys_read: u64,
    remarks: FileRemarks,
}

impl<'a> Reader<'a> {
    pub(super) fn new(places: Places<'a>) -> Self {
        let as_in_the_game = ScannerOptions {
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        Self {
            places,
            scanner: Scanner::new(places.text, &as_in_the_game),
            peeked: None,
            depth: 0,
            keys_read: 0,
            remarks: FileRemarks::default(),
        }
    }

    /// Checks that nothing follows, and returns what was noticed on the way.
    pub(super) fn finish(mut self) -> Result<FileRemarks> {
        if let Some(token) = self.next()? {
            return Err(self.unexpected("the end of the file", Some(token)));
        }
        Ok(self.remarks)
    }

    /// Returns where in the text the token last read lies.
    pub(super) fn span(&self) -> Range<usize> {
        self.scanner.token_start()..self.scanner.token_end()
    }

    /// Makes an error at the token last read.
    pub(super) fn error(&self, message: impl Display) -> Error {
        self.places.error(self.span().start, message)
    }

    /// Reads the next token that is not a comment, or `None` at the end of the text.
    #[inline]
    fn next(&mut self) -> Result<Option<Token<'a>>> {
        if self.peeked.is_some() { Ok(self.peeked.take()) } else { self.scan() }
    }

    fn scan(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            let previous_end = self.span().end;
            let token = self.scanner.scan().map_err(|error| {
                let message = format!("not valid JSON ({})", printable(&error.kind().to_string()));
                self.places.error(error.range().start, message)
            })?;
            if previous_end < self.span().start {
                self.check_spaces(previous_end..self.span().start);
            }
            match token {
                Some(Token::CommentLine(_) | Token::CommentBlock(_)) => {
                    self.remarks.note_leniency(self.span().start, "a comment");
                    continue;
                }
                Some(Token::String(_)) => self.check_string(),
                _ => {}
            }
            return Ok(token);
        }
    }

    /// Remarks on any white space between two tokens that JSON does not allow.
    #[inline(never)]
    fn check_spaces(&mut self, gap: Range<usize>) {
        for (at, space) in
            self.places.text[gap.clone()].char_indices().filter(|(_, c)| !matches!(c, ' ' | '\t' | '\r' | '\n'))
        {
            let name = if space == '\u{A0}' { "a non-breaking space" } else { "a space that JSON does not allow" };
            let span = gap.start + at..gap.start + at + space.len_utf8();
            self.remarks.game_refuses(format_args!("{name} (U+{:04X})", u32::from(space)), (span, " ".into()));
        }
    }

    /// Remarks on any raw control character in the string last read.
    fn check_string(&mut self) {
        for (at, &byte) in self.span().zip(&self.places.text.as_bytes()[self.span()]) {
            if let control @ ..b' ' = byte {
                let what = "a raw tab, line break or other control character in a string";
                self.remarks.game_refuses(what, (at..at + 1, format!("\\u{control:04x}")));
            }
        }
    }

    /// Remarks that the token last read is a null where the game wants the default spelled out, and returns no value.
    fn null_for<T>(&mut self, key: &str, default: &str) -> Result<Option<T>> {
        self.remarks.game_refuses(format_args!("null for \"{key}\""), (self.span(), default.into()));
        Ok(None)
    }

    /// Consumes the next token if it is the `wanted` one, and returns whether it was.
    fn take(&mut self, wanted: &Token<'a>) -> Result<bool> {
        self.peeked = self.next()?;
        Ok(self.peeked.take_if(|token| token == wanted).is_some())
    }

    fn unexpected(&self, expected: impl Display, found: Option<Token<'_>>) -> Error {
        let found = match found {
            None => "the end of the file".to_owned(),
            Some(Token::OpenBrace) => "an object".to_owned(),
            Some(Token::OpenBracket) => "a list".to_owned(),
            Some(Token::Null) => "null".to_owned(),
            Some(Token::String(text)) => format!("the text {}", quoted(&text)),
            Some(token) => quoted(token.as_str()),
        };
        self.error(format_args!("expected {expected}, found {found}"))
    }

    /// Reads an object, calling `field` for each of its `keys` that is there. Returns its offset, or `None` for null.
    pub(super) fn object(
        &mut self,
        what: &str,
        keys: &[&'static str],
        mut field: impl FnMut(&mut Self, &'static str) -> Result<()>,
    ) -> Result<Option<usize>> {
        let start = match self.next()? {
            Some(Token::OpenBrace) => self.span().start,
            Some(Token::Null) => return Ok(None),
            other => return Err(self.unexpected(format_args!("an object for {what}"), other)),
        };
        let mut seen = 0u32;
        self.items(&Token::CloseBrace, |reader| {
            let key = reader.key()?;
            let exact = keys.iter().position(|&known| known == key.value);
            let Some(index) = exact.or_else(|| keys.iter().position(|known| known.eq_ignore_ascii_case(&key.value)))
            else {
                let hint = || did_you_mean(&key.value, keys.iter().copied());
                reader
                    .remarks
                    .warn(key.at, || format!("unknown key {} in {what} is ignored{}", quoted(&key.value), hint()));
                return reader.skip_value();
            };
            if exact.is_none() {
                reader.remarks.note_leniency(key.at, format_args!("{} for \"{}\"", quoted(&key.value), keys[index]));
            }
            if seen & 1 << index != 0 {
                reader
                    .remarks
                    .warn(key.at, || format!("\"{}\" is repeated in {what}; the last one counts", keys[index]));
            }
            seen |= 1 << index;
            field(reader, keys[index])
        })?;
        Ok(Some(start))
    }

    /// Reads a list of at most `limit` items. `item` returns `None` for null, which a list may not hold.
    pub(super) fn list<T>(
        &mut self,
        key: &str,
        limit: usize,
        mut item: impl FnMut(&mut Self) -> Result<Option<T>>,
    ) -> Result<Option<Vec<T>>> {
        match self.next()? {
            Some(Token::OpenBracket) => {}
            Some(Token::Null) => return Ok(None),
            other => return Err(self.unexpected(format_args!("a list for \"{key}\""), other)),
        }
        let mut items = Vec::new();
        self.items(&Token::CloseBracket, |reader| {
            let item = item(reader)?.ok_or_else(|| reader.error(format_args!("\"{key}\" holds a null")))?;
            if items.len() == limit {
                return Err(
                    reader.error(format_args!("\"{key}\" has more than the limit of {}", grouped(limit as u64)))
                );
            }
            items.push(item);
            Ok(())
        })?;
        Ok(Some(items))
    }

    /// Calls `item` for each entry of the object or list just opened, up to `close`. A trailing comma is allowed.
    fn items(&mut self, close: &Token<'a>, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.span().start;
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(self.error(format_args!("nested deeper than the limit of {} levels", limits::NESTING)));
        }
        while !self.take(close)? {
            item(self)?;
            match self.next()? {
                Some(Token::Comma) => {
                    let comma = self.span().start;
                    if self.take(close)? {
                        self.remarks.note_leniency(comma, "a trailing comma");
                        break;
                    }
                }
                Some(token) if token == *close => break,
                other => return Err(self.unexpected(format_args!("\",\" or \"{}\"", close.as_str()), other)),
            }
        }
        if self.depth == NESTING_IN_THE_GAME + 1 {
            // Only the value of an unknown key can be this deep, so cutting it off changes no scenario.
            let repair = (start..self.span().end, "null".into());
            self.remarks.game_refuses(format_args!("nesting beyond {NESTING_IN_THE_GAME} levels"), repair);
        }
        self.depth -= 1;
        Ok(())
    }

    /// Reads a key and its colon.
    fn key(&mut self) -> Result<Text<'a>> {
        let key = match self.next()? {
            Some(Token::String(value)) => Placed { value, at: self.span().start },
            other => return Err(self.unexpected("a key in double quotes", other)),
        };
        self.keys_read += 1;
        let key_end = self.span().end;
        match self.next()? {
            Some(Token::Colon) => {}
            other => return Err(self.unexpected("\":\"", other)),
        }
        if self.places.text[key_end..self.span().start].contains('/') {
            self.remarks.game_refuses("a comment before a colon", (key_end..key_end, ":".into()));
            self.remarks.repairs.push((self.span(), String::new()));
        }
        Ok(key)
    }

    pub(super) fn skip_value(&mut self) -> Result<()> {
        match self.next()? {
            Some(Token::OpenBrace) => {
                self.items(&Token::CloseBrace, |reader| reader.key().and_then(|_| reader.skip_value()))
            }
            Some(Token::OpenBracket) => self.items(&Token::CloseBracket, Self::skip_value),
            Some(Token::String(_) | Token::Number(_) | Token::Boolean(_) | Token::Null) => Ok(()),
            other => Err(self.unexpected("a value", other)),
        }
    }

    /// Reads a string, or `None` for null.
    pub(super) fn text(&mut self, key: &str) -> Result<Option<Text<'a>>> {
        match self.next()? {
            Some(Token::String(value)) => Ok(Some(Placed { value, at: self.span().start })),
            Some(Token::Null) => Ok(None),
            other => Err(self.unexpected(format_args!("text in double quotes for \"{key}\""), other)),
        }
    }

    /// Reads a string for which the game takes no null. A null gives `None`, and a repair that puts in `default`.
    pub(super) fn name(&mut self, key: &str, default: &str) -> Result<Option<Text<'a>>> {
        self.text(key)?.map_or_else(|| self.null_for(key, &format!("\"{default}\"")), |text| Ok(Some(text)))
    }

    /// Reads a whole number written as `4`, `4.0` or `"4"`, or `None` for null. `default` is the number that means the
    /// same as leaving the key out.
    pub(super) fn integer(&mut self, key: &str, default: i32) -> Result<Option<Placed<i32>>> {
        let token = self.next()?;
        let number = match &token {
            Some(Token::Null) => return self.null_for(key, &default.to_string()),
            // Nearly all numbers are plain digits, which are much quicker to read as such.
            Some(Token::Number(digits)) => digits.parse::<i32>().map(f64::from).or_else(|_| digits.parse()).ok(),
            Some(Token::String(digits)) => digits.trim().parse().ok(),
            _ => None,
        };
        match number.filter(|&number| f64::from(number as i32) == number) {
            Some(number) => Ok(Some(Placed { value: number as i32, at: self.span().start })),
            None => Err(self.unexpected(format_args!("a 32-bit whole number for \"{key}\""), token)),
        }
    }

    /// Reads a number or a string, as text; or `None` for null. `expected` says what it stands for.
    pub(super) fn value_as_written(&mut self, key: &str, expected: &str) -> Result<Option<Cow<'a, str>>> {
        match self.next()? {
            Some(Token::Number(digits)) => Ok(Some(digits.into())),
            Some(Token::String(text)) => Ok(Some(text)),
            Some(Token::Null) => Ok(None),
            other => Err(self.unexpected(format_args!("{expected} for \"{key}\""), other)),
        }
    }

    /// Reads `true` or `false`, or `None` for null.
    pub(super) fn switch(&mut self, key: &str) -> Result<Option<bool>> {
        match self.next()? {
            Some(Token::Boolean(on)) => Ok(Some(on)),
            Some(Token::Null) => self.null_for(key, "false"),
            other => Err(self.unexpected(format_args!("true or false for \"{key}\""), other)),
        }
    }
}
