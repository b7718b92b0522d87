//! Tests that make the disk fail under a reader.

mod reading;
