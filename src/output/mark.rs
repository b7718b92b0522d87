//! A checksum in an extended attribute of a file that cellsweep wrote, as game files have no place for one. Windows, many
//! file systems and most copies do without it.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    /// The file is as cellsweep wrote it.
    Intact,
    /// It has been edited since.
    Stale,
    Absent,
}

fn digits(content: &[u8]) -> Vec<u8> {
    format!("{:08x}", crc32fast::hash(content)).into_bytes()
}

impl Mark {
    pub(super) fn of(path: &Path, content: &[u8]) -> Self {
        system::read(path).map_or(Self::Absent, |mark| if mark == digits(content) { Self::Intact } else { Self::Stale })
    }

    /// Does nothing where the file system keeps no marks.
    pub(super) fn set(path: &Path, content: &[u8]) {
        let _ = system::write(path, &digits(content));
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
