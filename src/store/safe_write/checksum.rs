//! The checksum of a text file, and the last line in which a page carries its own.

/// A CRC-32 that leaves carriage returns out, as git and editors add those on Windows.
pub(crate) fn checksum(content: &[u8]) -> String {
    let mut hasher = crc32fast::Hasher::new();
    for piece in content.split(|&byte| byte == b'\r') {
        hasher.update(piece);
    }
    format!("{:08x}", hasher.finalize())
}

/// The page with a last line, a comment, that holds its checksum.
pub(crate) fn with_checksum(page: &str) -> String {
    format!("{page}\n{}\n", last_line(page.as_bytes()))
}

/// Whether a page is just as [`with_checksum`] gave it.
pub(super) fn has_own_checksum(page: &[u8]) -> bool {
    let page = page.trim_ascii_end();
    let Some(end) = page.iter().rposition(|&byte| byte == b'\n') else { return false };
    page[end + 1..] == *last_line(&page[..end]).as_bytes()
}

fn last_line(before: &[u8]) -> String {
    format!("<!-- cellsweep checksum {} -->", checksum(before))
}
