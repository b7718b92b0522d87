//! Results go to standard output; progress, warnings and errors to standard error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use cellsweep::frontend::{Spelling, printable_json};
use cellsweep::{Error, Remedy, Result};
use serde::Serialize;

static READER_LEFT: AtomicBool = AtomicBool::new(false);

/// A reader that has seen enough, such as `head`, is no failure: files are still written.
pub(super) fn print(text: impl Display) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match out.write_all(text.to_string().as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => READER_LEFT.store(true, Ordering::Relaxed),
        Err(error) => return Err(Error::Failed(format!("cannot write to standard output: {error}"))),
        Ok(()) => {}
    }
    Ok(())
}

pub(super) fn has_reader() -> bool {
    !READER_LEFT.load(Ordering::Relaxed)
}

pub(super) fn json_line(value: impl Serialize) -> String {
    format!("{}\n", printable_json(&serde_json::to_string(&value).expect("results have only text for keys")))
}

pub(super) fn note(text: impl Display) {
    // There is nowhere left to report a failure.
    let _ = writeln!(std::io::stderr().lock(), "{text}");
}

pub(super) fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

pub(super) fn error(error: &Error) {
    note(format_args!("error: {}", error.describe(in_flags)));
}

pub(super) fn in_flags(remedy: &Remedy) -> String {
    Spelling::Flags.advice(remedy)
}
