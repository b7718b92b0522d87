//! `report`: self-contained HTML pages. Rust works out every number and shape, and the templates in `templates/` escape all text.
//!
//! The files of `templates/styles/` and `templates/scripts/` are joined into the page as it is compiled (`page.rs`), so the scripts
//! share one scope. To show a run tick by tick, a `Recording` packs each tick's changes into text, and `replay.js` unpacks them.

mod folder;
mod levels;
mod operation;
mod page;
mod parts;
mod scenario;

pub use operation::Report;
