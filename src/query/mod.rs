//! Getting things back out of a folder: rankings, and the scenario behind a row.

mod census;
mod field;
mod filter;
mod rank;
mod replay;
mod scan;
mod sql;
mod subject;

pub(crate) use field::{Field, Order};
pub(crate) use filter::Filter;
pub(crate) use rank::{Leaders, MOST_ROWS, ParetoFront};
pub(crate) use replay::Replay;
pub(crate) use scan::{Place, Results};
pub(crate) use sql::Sql;
pub(crate) use subject::Subject;
