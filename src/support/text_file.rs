//! Reading users' text files: their size and their encodings.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use encoding_rs::WINDOWS_1252;

use super::text::counted;
use super::{Error, Result, limits, refuse};

/// How a text file was stored, so that an edited copy can be stored the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16Little,
    Utf16Big,
    Windows1252,
}

impl Encoding {
    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        let marked_units = || std::iter::once(0xFEFF).chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithMark => ["\u{FEFF}", text].concat().into(),
            Self::Utf16Little => marked_units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Big => marked_units().flat_map(u16::to_be_bytes).collect(),
            Self::Windows1252 => WINDOWS_1252.encode(text).0.into_owned(),
        }
    }
}

pub(crate) struct Decoded<'a> {
    pub text: Cow<'a, str>,
    /// UTF-16 is always written with a byte-order mark, even if it came without one.
    pub encoding: Encoding,
    pub oddity: Option<Oddity>,
}

/// A way of storing text that the game does not read as it was meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Oddity {
    Utf16WithoutMark,
    NotUtf8,
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark. Bytes that are not UTF-8 are taken for Windows-1252.
pub(crate) fn decode(bytes: &[u8]) -> Result<Decoded<'_>> {
    let utf16 = |bytes, encoding, oddity| {
        let unit = if encoding == Encoding::Utf16Little { u16::from_le_bytes } else { u16::from_be_bytes };
        Ok(Decoded { text: decode_utf16(bytes, unit)?.into(), encoding, oddity })
    };
    match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => decode_utf8(rest, Encoding::Utf8WithMark),
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => refuse!("the text is UTF-32; save it as UTF-8 or UTF-16"),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, Encoding::Utf16Little, None),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, Encoding::Utf16Big, None),
        // JSON and TOML start with an ASCII character, so a zero byte gives unmarked UTF-16 away.
        [1..=127, 0, ..] => utf16(bytes, Encoding::Utf16Little, Some(Oddity::Utf16WithoutMark)),
        [0, 1..=127, ..] => utf16(bytes, Encoding::Utf16Big, Some(Oddity::Utf16WithoutMark)),
        _ => decode_utf8(bytes, Encoding::Utf8),
    }
}

fn decode_utf8(bytes: &[u8], encoding: Encoding) -> Result<Decoded<'_>> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Ok(Decoded { text: text.into(), encoding, oddity: None });
    }
    if bytes.utf8_chunks().nth(limits::FOREIGN_BYTES).is_some() {
        refuse!("is no text: more than {} of it are not UTF-8", counted(limits::FOREIGN_BYTES, "byte"));
    }
    let pieces = bytes
        .utf8_chunks()
        .flat_map(|chunk| [chunk.valid().into(), WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0]);
    // A file that has UTF-8 too may hold characters that Windows-1252 lacks.
    let has_utf8 = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    let encoding = if has_utf8 { encoding } else { Encoding::Windows1252 };
    Ok(Decoded { text: pieces.collect::<String>().into(), encoding, oddity: Some(Oddity::NotUtf8) })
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
    let file = std::fs::File::open(path).map_err(|cause| Error::unreadable("cannot be opened", cause))?;
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    check_length(length, limit)?;
    read_into(Vec::with_capacity(length as usize + 1), file, limit)
}

/// `None` for anything but a readable file of at most `limit` bytes. Opening a pipe could wait for ever.
pub(crate) fn read_if_file(path: &Path, limit: u64) -> Option<Vec<u8>> {
    path.is_file().then(|| read_file(path, limit).ok()).flatten()
}

/// Reads a whole stream of at most `limit` bytes.
pub(crate) fn read_stream(stream: impl Read, limit: u64) -> Result<Vec<u8>> {
    read_into(Vec::new(), stream, limit)
}

fn read_into(mut bytes: Vec<u8>, stream: impl Read, limit: u64) -> Result<Vec<u8>> {
    let read = stream.take(limit + 1).read_to_end(&mut bytes);
    read.map_err(|cause| Error::unreadable("cannot be read", cause))?;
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
            let decoded = decode(&bytes).unwrap();
            assert_eq!((&*decoded.text, decoded.encoding, decoded.oddity), ("{ \"🍄\": é }", encoding, None));
        }
    }

    #[test]
    fn bytes_that_are_not_utf8_are_windows_1252() {
        let [plain, mixed] = [&b"caf\xE9 \x80"[..], b"caf\xE9 \xF0\x9F\x8D\x84"].map(|bytes| decode(bytes).unwrap());
        assert_eq!((&*plain.text, plain.encoding.encode(&plain.text)), ("café €", b"caf\xE9 \x80".to_vec()));
        assert_eq!((&*mixed.text, mixed.encoding), ("café 🍄", Encoding::Utf8));
    }
}
