//! Tests that make the disk fail or forge a part, which only the crate itself can. Those of the public API alone are in
//! `tests/library`.

mod effects;
mod extending;
mod making;
mod reading;
mod verifying;
