//! Telling by its content whether a file under one of a folder's names is cellsweep's.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::Manifest;

const PARQUET: &[u8] = b"PAR1";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TableFile {
    /// Parquet, with cellsweep's writer and columns named in its footer.
    Whole,
    /// What a kill, a power cut or a broken copy leaves of such a file: its start, or zeros.
    Torn,
    Other,
}

/// A link is never cellsweep's. A file that is gone counts as torn, as there is nothing to keep.
pub(super) fn table_file(path: &Path) -> TableFile {
    let examined = path.symlink_metadata().and_then(|metadata| match metadata.is_file() {
        true => examine(File::open(path)?, metadata.len()),
        false => Ok(TableFile::Other),
    });
    examined.unwrap_or_else(
        |error| if error.kind() == io::ErrorKind::NotFound { TableFile::Torn } else { TableFile::Other },
    )
}

/// This looks at bytes, because a Parquet reader should never be given a damaged file.
fn examine(mut file: File, length: u64) -> io::Result<TableFile> {
    let mut read = |start: u64, most: u64| {
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(start))?;
        (&file).take(most).read_to_end(&mut bytes).map(|_| bytes)
    };
    let head = read(0, PARQUET.len() as u64)?;
    if !PARQUET.starts_with(&head) && head.iter().any(|&byte| byte != 0) {
        return Ok(TableFile::Other);
    }
    let [a, b, c, d, b'P', b'A', b'R', b'1'] = read(length.saturating_sub(8), 8)?[..] else {
        return Ok(TableFile::Torn);
    };
    let footer_length = u64::from(u32::from_le_bytes([a, b, c, d]));
    let footer = read(length.saturating_sub(8 + footer_length), footer_length)?;
    let has = |text: &[u8]| footer.windows(text.len()).any(|window| window == text);
    Ok(if has(b"parquet-rs") && has(b"run_id") { TableFile::Whole } else { TableFile::Other })
}

/// For a file of the work folder: a table's file or a plan, however much of it has been written.
pub(super) fn is_unfinished_file(path: &Path) -> bool {
    table_file(path) != TableFile::Other || Manifest::is_ours(path)
}
