mod trace;
pub(crate) use trace::Trace;
