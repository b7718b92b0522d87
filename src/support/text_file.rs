//! Reading users' text files, up to a limit on their size.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use serde::de::DeserializeOwned;

use super::text::{counted, position, printable};
use super::{Error, Result, limits, refuse};

/// Reads text as the game does: as UTF-8 unless a byte-order mark says UTF-16, and with U+FFFD for bytes that are neither.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// TOML knows LF and CRLF, but not the lone CR of some editors.
pub(crate) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Reads a text that has [line feeds](with_line_feeds).
pub(crate) fn parse_toml<T: DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let place = position(text, error.span().map_or(0, |span| span.start));
        let message = format!("{place}: not valid TOML: {}", printable(error.message()));
        Error::Unreadable { message, cause: error.into() }
    })
}

/// Reads a whole input file of at most `limit` bytes.
pub(crate) fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = std::fs::File::open(path).map_err(|cause| Error::unreadable("cannot be opened", cause))?;
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    check_length(length, limit)?;
    read_into(Vec::with_capacity(length as usize + 1), file, limit)
}

/// `None` for anything but a readable file of at most `limit` bytes. Opening a pipe could wait for ever.
pub(crate) fn read_if_file(path: &Path, limit: u64) -> Option<Vec<u8>> {
    if path.is_file() { read_file(path, limit).ok() } else { None }
}

/// Reads a whole stream of at most `limit` bytes.
pub(crate) fn read_stream(stream: impl Read, limit: u64) -> Result<Vec<u8>> {
    read_into(Vec::new(), stream, limit)
}

fn read_into(mut bytes: Vec<u8>, stream: impl Read, limit: u64) -> Result<Vec<u8>> {
    let read = stream.take(limit + 1).read_to_end(&mut bytes);
    read.map_err(|cause| Error::unreadable("cannot be read", cause))?;
    check_length(bytes.len() as u64, limit)?;
    if bytes.len() > limits::FOREIGN_BYTES && bytes.utf8_chunks().nth(limits::FOREIGN_BYTES).is_some() {
        refuse!("is no text: more than {} of it are not UTF-8", counted(limits::FOREIGN_BYTES, "byte"));
    }
    Ok(bytes)
}

pub(crate) fn check_length(length: u64, limit: u64) -> Result<()> {
    if length > limit {
        refuse!("is larger than the limit of {} MiB", limit >> 20);
    }
    Ok(())
}

/// The text as editors save it: in UTF-8 without and with a byte-order mark, and in both orders of UTF-16.
#[cfg(test)]
pub(crate) fn encodings_of(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{FEFF}{text}");
    let utf16 = |bytes_of: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes_of).collect();
    [text.into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
}
