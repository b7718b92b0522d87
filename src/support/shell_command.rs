//! Every command that cellsweep prints, built so that it works as pasted: in a POSIX shell, or on Windows in cmd or
//! PowerShell.

use std::fmt::{self, Display};
use std::path::{Component, Path, PathBuf};

use serde::{Serialize, Serializer};
use serde_json::json;

use super::Spelling;
use super::text::{capitalized, printable_json, shell_text, shell_word};

/// A command of cellsweep's to go on with. It displays and serializes as its line.
#[derive(Clone, Debug)]
pub struct ShellCommand {
    line: String,
    name: &'static str,
    /// Those after the name, without quotes.
    words: Vec<Word>,
}

#[derive(Clone, Debug)]
enum Word {
    Flag(String),
    /// A number, true, false, or a name.
    Plain(String),
    Text(String),
}

impl Display for ShellCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line)
    }
}

impl Serialize for ShellCommand {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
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
    pub(crate) fn new(name: &'static str) -> Self {
        Self { line: format!("cellsweep {name}"), name, words: Vec::new() }
    }

    fn then(mut self, written: &str, word: Word) -> Self {
        self.line += &format!(" {written}");
        self.words.push(word);
        self
    }

    /// Flags and values that need no quoting, with spaces between them.
    pub(crate) fn flags(mut self, flags: &str) -> Self {
        for word in flags.split_whitespace() {
            self = self.then(
                word,
                word.strip_prefix("--").map_or(Word::Plain(word.to_owned()), |name| Word::Flag(name.to_owned())),
            );
        }
        self
    }

    pub(crate) fn path(self, path: &Path) -> Self {
        self.then(&shell_word(path), Word::Text(path.to_string_lossy().into_owned()))
    }

    /// A flag with any text as its value.
    pub(crate) fn option(self, flag: &str, text: &str) -> Self {
        self.flags(flag).then(&shell_text(text), Word::Text(text.to_owned()))
    }

    pub(crate) fn out(self, path: &Path) -> Self {
        self.flags("--out").path(path)
    }

    /// With an output whose name ends in a checksum of the command. Commands from any pages can then be pasted into one folder:
    /// only the same command has the same output.
    pub(crate) fn out_of_its_own(self, name: &Path) -> Self {
        let mut stem = name.file_stem().unwrap_or_default().to_owned();
        stem.push(format!("-{:06x}", crc32fast::hash(self.line.as_bytes()) >> 8));
        self.out(&PathBuf::from(stem).with_added_extension(name.extension().unwrap_or_default()))
    }

    /// Both commands, the second reading what this one prints.
    pub(crate) fn piped_to(self, next: &Self) -> Self {
        Self { line: format!("{self} | {next}"), ..self }
    }

    /// Starts DuckDB with what this command prints. On Windows that takes PowerShell, as cmd has no `$(…)`.
    pub(crate) fn in_duckdb(self) -> String {
        format!("duckdb -cmd \"$({self})\"")
    }

    /// The line, or for Python the call of the function that has the same name.
    pub(crate) fn spelled(&self, spelling: Spelling) -> String {
        match spelling {
            Spelling::Keywords => format!("cellsweep.{}({})", self.name, self.arguments()),
            Spelling::Flags | Spelling::Methods => self.line.clone(),
        }
    }

    /// Its paths and flags as the arguments of a call in Python.
    pub(crate) fn arguments(&self) -> String {
        let mut words = self.words.iter().peekable();
        let mut arguments = Vec::new();
        while let Some(word) = words.next() {
            let Word::Flag(flag) = word else {
                arguments.push(word.in_python());
                continue;
            };
            let keyword = flag.replace('-', "_");
            arguments.push(match (words.next_if(|next| !matches!(next, Word::Flag(_))), keyword.strip_prefix("no_")) {
                (Some(value), _) => format!("{keyword}={}", value.in_python()),
                (None, Some(turned_off)) => format!("{turned_off}=False"),
                (None, None) => format!("{keyword}=True"),
            });
        }
        arguments.join(", ")
    }
}

impl Word {
    fn in_python(&self) -> String {
        match self {
            Self::Plain(word) if word.parse::<i128>().is_ok() => word.clone(),
            Self::Plain(word) if word.parse::<bool>().is_ok() => capitalized(word),
            // Python reads JSON's text.
            Self::Flag(text) | Self::Plain(text) | Self::Text(text) => {
                printable_json(&json!(text).to_string()).into_owned()
            }
        }
    }
}
