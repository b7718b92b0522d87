//! When a search, or the solving of a level, gives up.

use std::time::Duration;

const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// When a search, or the solving of a level, gives up.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Budget {
    pub time: Option<Duration>,
    /// Runs on an engine. Unlike time, this ends a search at the same point on any machine.
    pub evaluations: Option<u64>,
}

impl Budget {
    /// With neither limit given, there is a minute.
    pub(crate) fn time_allowed(self) -> Option<Duration> {
        self.time.or(self.evaluations.is_none().then_some(DEFAULT_TIME))
    }
}
