//! What several pages are made of: boards, charts, sortable tables and verdicts.

mod axes;
mod board;
pub(crate) mod chart;
mod sortable;
mod verdict;

pub(crate) use axes::{Titles, Unit};
pub(crate) use board::{BoardPicture, CellShapes, ROCK, cell_name};
pub(crate) use chart::{BarChart, CrossingPlace, LineChart, PointChart, Series, estimates};
pub(crate) use sortable::{Entry, RowTarget, SortableHeading, SortableRow, SortableTable};
pub(crate) use verdict::Badge;
