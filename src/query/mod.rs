//! Getting things back out of a folder: rankings, and the scenario behind a row.

mod field;
mod rank;
mod scan;
mod subject;

pub(crate) use field::{Field, Filter, Order};
pub(crate) use rank::{Leaders, MOST_ROWS, ParetoFront};
pub(crate) use scan::{Place, Results};
pub(crate) use subject::Subject;
