pub(crate) struct Limits {
    pub time: Option<std::time::Duration>,
    pub evaluations: Option<u64>,
}
