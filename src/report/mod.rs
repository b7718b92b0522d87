//! `report`: self-contained HTML pages. Rust works out every number and shape, and the templates in `templates/` escape all text.

mod folder;
mod levels;
mod operation;
mod page;
mod parts;
mod scenario;

pub use operation::Report;
