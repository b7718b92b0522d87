//! The checksum by which cellsweep knows that a file is as it wrote it.
//!
//! Where a format has room, it is the file's last line. A game file has none, so there it is an extended attribute, which
//! Windows lacks, and which git, most copies and many editors drop.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    /// The file is as cellsweep wrote it.
    Intact,
    /// It has been edited since.
    Stale,
    Absent,
}

const LABEL: &str = "cellsweep checksum ";

pub(crate) fn checksum(content: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(content))
}

/// `text` with a last line that holds its checksum. That line is a comment in HTML.
pub(crate) fn with_checksum(text: &str) -> String {
    format!("{text}{}", last_line(text.as_bytes()))
}

fn last_line(before: &[u8]) -> String {
    format!("\n<!-- {LABEL}{} -->\n", checksum(before))
}

impl Mark {
    pub(super) fn of(path: &Path, content: &[u8]) -> Self {
        let (before, last) = content.split_at(content.len().saturating_sub(last_line(b"").len()));
        let has_label = || content.windows(LABEL.len()).any(|window| window == LABEL.as_bytes());
        match system::read(path) {
            Some(mark) if mark == checksum(content).as_bytes() => Self::Intact,
            _ if last == last_line(before).as_bytes() => Self::Intact,
            None if !has_label() => Self::Absent,
            _ => Self::Stale,
        }
    }

    /// Does nothing where the file system keeps no marks.
    pub(super) fn set(path: &Path, content: &[u8]) {
        let _ = system::write(path, checksum(content).as_bytes());
    }
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
mod system {
    use std::path::Path;

    const NAME: &str = "user.cellsweep";

    pub(super) fn read(path: &Path) -> Option<Vec<u8>> {
        let mut mark = [0; 8];
        rustix::fs::getxattr(path, NAME, &mut mark).ok().map(|length| mark[..length].to_vec())
    }

    pub(super) fn write(path: &Path, mark: &[u8]) -> std::io::Result<()> {
        Ok(rustix::fs::setxattr(path, NAME, mark, rustix::fs::XattrFlags::empty())?)
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
mod system {
    use std::path::Path;

    pub(super) fn read(_: &Path) -> Option<Vec<u8>> {
        None
    }

    pub(super) fn write(_: &Path, _: &[u8]) -> std::io::Result<()> {
        Ok(())
    }
}
