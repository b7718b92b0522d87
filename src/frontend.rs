//! What the command and the Python package share beyond the documented API. It may change in any release.

pub use crate::store::tables::records_of;
pub use crate::support::text::{
    aligned, counted, grouped, listed, percent, printable, printable_json, shown_bytes, shown_json, shown_path,
    shown_time, some_of,
};
pub use crate::support::{
    GRACE, Spelled, Spelling, chance as parse_chance, real_or_percent as parse_real_or_percent,
    seconds as parse_seconds, unless_saving, whole as parse_whole,
};
