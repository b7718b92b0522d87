//! Every command that cellsweep prints, built so that it works as pasted: in a POSIX shell, or on Windows in cmd or
//! PowerShell.

use std::fmt::{self, Display};
use std::path::{Component, Path, PathBuf};

use super::text::{shell_text, shell_word};

#[derive(Clone, Debug)]
pub(crate) struct ShellCommand(String);

impl Display for ShellCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A path that means the same file from any working folder. A page needs such paths, as it is read later and elsewhere.
pub(crate) fn whole_path(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    // A `..` would tie it to a folder that it only passes through. Links beyond the last one keep their names.
    let through = whole.ancestors().find(|start| start.components().next_back() == Some(Component::ParentDir));
    let resolved = through.and_then(|start| Some(start.canonicalize().ok()?.join(whole.strip_prefix(start).ok()?)));
    resolved.unwrap_or(whole)
}

impl ShellCommand {
    pub(crate) fn new(name: &str) -> Self {
        Self(format!("cellsweep {name}"))
    }

    /// Flags and values that need no quoting, with spaces between them.
    pub(crate) fn flags(self, flags: &str) -> Self {
        if flags.is_empty() { self } else { Self(format!("{self} {flags}")) }
    }

    pub(crate) fn path(self, path: &Path) -> Self {
        Self(format!("{self} {}", shell_word(path)))
    }

    /// A flag with any text as its value.
    pub(crate) fn option(self, flag: &str, text: &str) -> Self {
        Self(format!("{self} {flag} {}", shell_text(text)))
    }

    pub(crate) fn out(self, path: &Path) -> Self {
        self.flags("--out").path(path)
    }

    /// With an output whose name ends in a checksum of the command. Commands from any pages can then be pasted into one folder:
    /// only the same command has the same output.
    pub(crate) fn out_of_its_own(self, name: &Path) -> Self {
        let mut stem = name.file_stem().unwrap_or_default().to_owned();
        stem.push(format!("-{:06x}", crc32fast::hash(self.0.as_bytes()) >> 8));
        self.out(&PathBuf::from(stem).with_added_extension(name.extension().unwrap_or_default()))
    }

    /// Both commands, the second reading what this one prints.
    pub(crate) fn piped_to(self, next: &Self) -> Self {
        Self(format!("{self} | {next}"))
    }

    /// Starts DuckDB with what this command prints. On Windows that takes PowerShell, as cmd has no `$(…)`.
    pub(crate) fn in_duckdb(self) -> String {
        format!("duckdb -cmd \"$({self})\"")
    }
}
