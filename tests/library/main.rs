//! The public API, as a program uses it.

mod errors;
mod first_release;
mod operations;

use std::path::{Path, PathBuf};

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("data").join(name)
}
