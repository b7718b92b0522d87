//! Getting things back out of a folder: rankings, and the scenario behind a row.

mod field;
mod filter;
mod rank;
mod scan;
mod stored;
mod subject;

pub(crate) use field::{Field, Order};
pub(crate) use filter::Filter;
pub(crate) use rank::{Leaders, MOST_ROWS, ParetoFront};
pub(crate) use scan::{Place, Results};
pub(crate) use subject::Subject;
