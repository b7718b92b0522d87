//! Paths as words of a command.

use std::path::Path;

use super::{shown_path, steers};

/// A path as one word of a command, quoted so that it works as pasted: in a POSIX shell, or on Windows in cmd or PowerShell.
pub(crate) fn shell_word(path: &Path) -> String {
    // Without this it would be taken for a flag, or for standard input.
    let is_dashed = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let path = if is_dashed { Path::new(".").join(path) } else { path.to_owned() };
    quoted_word(&path)
}

/// The same for a flag's value, such as a formula.
pub(crate) fn shell_text(text: &str) -> String {
    quoted_word(Path::new(text))
}

fn quoted_word(word: &Path) -> String {
    if cfg!(windows) { windows_word(word) } else { posix_word(word.as_os_str().as_encoded_bytes()) }
}

fn windows_word(path: &Path) -> String {
    let text = shown_path(path);
    let is_plain = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-./\\:".contains(c));
    // A backslash before the closing quote would escape it.
    let closing = if text.ends_with('\\') { "\\\"" } else { "\"" };
    if is_plain { text } else { format!("\"{text}{closing}") }
}

/// Bytes that a terminal should not be shown, or cannot show, are left to `printf`.
fn posix_word(bytes: &[u8]) -> String {
    let printable = str::from_utf8(bytes).ok().filter(|text| !text.contains(steers));
    match printable.and_then(|text| shlex::try_quote(text).ok()) {
        Some(word) => word.into_owned(),
        None => {
            // The shell drops the line breaks at the end of what printf gives.
            let breaks = bytes.iter().rev().take_while(|&&byte| byte == b'\n').count();
            let escape = |&byte: &u8| {
                if byte.is_ascii_alphanumeric() || b"_./".contains(&byte) {
                    char::from(byte).to_string()
                } else {
                    format!("\\{byte:03o}")
                }
            };
            let escaped: String = bytes[..bytes.len() - breaks].iter().map(escape).collect();
            format!("\"$(printf '{escaped}')\"{}", r"$'\n'".repeat(breaks))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_quoted_for_their_shell() {
        assert_eq!(posix_word(b"it's $HOME"), r#""it's "'$HOME'"#);
        assert_eq!(posix_word(b"a\x1b\xFF\n"), r#""$(printf 'a\033\377')"$'\n'"#);
        assert_eq!([r"C:\runs", r"my runs\"].map(|path| windows_word(path.as_ref())), [r"C:\runs", r#""my runs\\""#]);
    }
}
