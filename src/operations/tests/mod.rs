//! Tests that make the disk fail, which only the crate itself can. Those of the public API alone are in `tests/library`.

mod extending;
