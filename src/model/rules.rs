//! The settings under which a board runs.

/// See [`PARAMETERS`](super::PARAMETERS) for what each one means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Rules {
    pub swap_rounds: u32,
    pub max_swap: u32,
    pub need_desired: u32,
    pub need_reserve: u32,
    pub need_overflow: bool,
    pub glow_ttl: u32,
    pub event_capacity: u32,
    pub flow_window: u32,
    pub win_duration: u32,
}

impl Rules {
    pub(crate) const GENERATED: Self = Self {
        swap_rounds: 1,
        max_swap: 8,
        need_desired: 100,
        need_reserve: 1,
        need_overflow: false,
        glow_ttl: 5,
        event_capacity: 262_144,
        flow_window: 30,
        win_duration: 30,
    };
    pub(crate) const FROM_FILE: Self = Self { event_capacity: 4_096, ..Self::GENERATED };
}
