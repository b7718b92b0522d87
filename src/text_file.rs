//! Reading users' text files: their size and their encodings.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result, refuse};
use crate::text::position;

/// How a text file was stored, so that an edited copy can be stored the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        let marked_units = || std::iter::once(0xFEFF).chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithMark => ["\u{FEFF}", text].concat().into(),
            Self::Utf16Little => marked_units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Big => marked_units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, Encoding)> {
    match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => Ok((decode_utf8(rest)?.into(), Encoding::Utf8WithMark)),
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => refuse!("the text is UTF-32; save it as UTF-8 or UTF-16"),
        [0xFF, 0xFE, rest @ ..] => Ok((decode_utf16(rest, u16::from_le_bytes)?.into(), Encoding::Utf16Little)),
        [0xFE, 0xFF, rest @ ..] => Ok((decode_utf16(rest, u16::from_be_bytes)?.into(), Encoding::Utf16Big)),
        // JSON and TOML start with an ASCII character, so a zero byte gives unmarked UTF-16 away.
        [1..=127, 0, ..] => Ok((decode_utf16(bytes, u16::from_le_bytes)?.into(), Encoding::Utf16Little)),
        [0, 1..=127, ..] => Ok((decode_utf16(bytes, u16::from_be_bytes)?.into(), Encoding::Utf16Big)),
        _ => Ok((decode_utf8(bytes)?.into(), Encoding::Utf8)),
    }
}

fn decode_utf8(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|error| {
        let valid = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        Error::Invalid(format!("{}: the text is not UTF-8; save it as UTF-8 or UTF-16", position(&valid, valid.len())))
    })
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, odd_byte) = bytes.as_chunks();
    match char::decode_utf16(pairs.iter().copied().map(unit)).collect() {
        Ok(text) if odd_byte.is_empty() => Ok(text),
        _ => refuse!("the text starts as UTF-16 but is cut short or damaged"),
    }
}

/// Reads a whole input file of at most `limit` bytes.
pub(crate) fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = std::fs::File::open(path).map_err(|cause| Error::Invalid(format!("cannot be opened: {cause}")))?;
    check_length(file.metadata().map_or(0, |metadata| metadata.len()), limit)?;
    read_stream(file, limit)
}

/// Reads a whole stream of at most `limit` bytes.
pub(crate) fn read_stream(stream: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = stream.take(limit + 1).read_to_end(&mut bytes);
    read.map_err(|cause| Error::Invalid(format!("cannot be read: {cause}")))?;
    check_length(bytes.len() as u64, limit)?;
    Ok(bytes)
}

pub(crate) fn check_length(length: u64, limit: u64) -> Result<()> {
    if length > limit {
        refuse!("is larger than the limit of {} MiB", limit >> 20);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_decodes_to_what_it_encoded() {
        for encoding in [Encoding::Utf8, Encoding::Utf8WithMark, Encoding::Utf16Little, Encoding::Utf16Big] {
            let bytes = encoding.encode("{ \"🍄\": é }");
            assert_eq!(decode(&bytes).unwrap(), ("{ \"🍄\": é }".into(), encoding));
        }
    }
}
