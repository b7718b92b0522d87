//! What the event buffer holds, as far as the counts of ticks can tell.

use crate::sim::score::Counts;

/// Where the buffer starts.
#[derive(Clone, Copy)]
pub(super) struct BufferStart {
    /// The first tick whose flows are all in the buffer, and the first that has some there. They differ if it starts among a tick's swaps.
    pub all_flows_from: u32,
    pub some_flows_from: u32,
    /// The reactions that it holds.
    pub reactions: u64,
}

impl BufferStart {
    /// Of all events so far, so many are `dropped`, and `cut` is the tick of the oldest that is not. It takes the totals before that
    /// tick, after it, and now.
    #[inline]
    pub(super) fn new(dropped: u64, cut: u32, [earlier, after_cut, total]: [Counts; 3]) -> Self {
        let in_cut = after_cut - earlier;
        let dropped_in_cut = dropped - earlier.events();
        let dropped_reactions = dropped_in_cut.saturating_sub(in_cut.events_before_reactions()).min(in_cut.reactions);
        let all_flows_from = cut + u32::from(dropped_in_cut > in_cut.events_before_swaps());
        Self {
            all_flows_from,
            some_flows_from: if dropped_in_cut < in_cut.events_before_reactions() { cut } else { all_flows_from },
            reactions: total.reactions - earlier.reactions - dropped_reactions,
        }
    }
}
