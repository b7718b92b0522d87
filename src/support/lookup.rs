//! Finding what a user has named, with a hint if it is mistyped.

use super::text::quoted;
use super::{Result, refuse};

/// ` (did you mean "x"?)` if one of `known` is a near miss, else nothing.
pub(crate) fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let fold = |text: &str| -> String { text.chars().take(80).flat_map(char::to_lowercase).collect() };
    let word = fold(word);
    known
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&word, &fold(candidate)), candidate))
        .filter(|&(likeness, _)| likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(String::new, |(_, candidate)| format!(" (did you mean {}?)", quoted(candidate)))
}

/// Finds `word` among named `options`, whatever its letter case and with `-` standing for `_`.
pub(crate) fn lookup<T>(kind: &str, word: &str, options: impl IntoIterator<Item = (&'static str, T)>) -> Result<T> {
    let wanted = word.trim().replace('-', "_");
    let mut names = Vec::new();
    for (name, option) in options {
        if name.eq_ignore_ascii_case(&wanted) {
            return Ok(option);
        }
        names.push(name);
    }
    let hint = did_you_mean(word, names.iter().copied());
    refuse!("unknown {kind} {}{hint}; expected one of {}", quoted(word), names.join(", "))
}

/// Reads `true` or `false`.
pub(crate) fn switch(text: &str) -> Result<bool> {
    lookup("value", text, [("true", true), ("false", false)])
}
