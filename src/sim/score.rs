//! Counts in, summary and flags out. The game's formulas live here and nowhere else.

use strum::IntoStaticStr;

use std::ops::{Add, AddAssign, Mul, Sub};

/// What happened in a stretch of ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    pub overflows: u64,
    pub swaps: u64,
    pub reactions: u64,
    pub unmet_needs: u64,
}

impl Counts {
    /// Events logged. Within a tick they come in this order.
    pub(crate) fn events(&self) -> u64 {
        self.events_before_reactions() + self.reactions + self.unmet_needs
    }

    pub(crate) fn events_before_swaps(&self) -> u64 {
        2 * self.overflows
    }

    pub(crate) fn events_before_reactions(&self) -> u64 {
        self.events_before_swaps() + 3 * self.swaps
    }

    pub(crate) fn strain(&self) -> u64 {
        strain(self.unmet_needs, self.overflows)
    }

    pub(crate) fn strain_events(&self) -> u64 {
        self.unmet_needs + self.overflows
    }

    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self {
            overflows: operation(self.overflows, other.overflows),
            swaps: operation(self.swaps, other.swaps),
            reactions: operation(self.reactions, other.reactions),
            unmet_needs: operation(self.unmet_needs, other.unmet_needs),
        }
    }
}

impl Add for Counts {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        self.combine(other, u64::add)
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Counts {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self.combine(other, u64::sub)
    }
}

impl Mul<u64> for Counts {
    type Output = Self;
    fn mul(self, times: u64) -> Self {
        self.combine(self, |count, _| count * times)
    }
}

pub(crate) const POINTS_PER_REACTION: i64 = 10;
pub(crate) const POINTS_PER_RESOURCE: i64 = 2;
/// An overflow raises two of a cell's strain counters.
pub(crate) const STRAIN_PER_OVERFLOW: u64 = 2;

pub(crate) fn strain(unmet_needs: u64, overflows: u64) -> u64 {
    unmet_needs + STRAIN_PER_OVERFLOW * overflows
}

/// A run is about so many windows long.
pub(crate) const WINDOWS: usize = 5;

/// The length of the first and of the last window.
pub(crate) fn window(ticks: u32) -> u32 {
    (ticks / WINDOWS as u32).max(1).min(ticks)
}

/// The tick after which a run's last window starts.
pub(crate) fn before_last_window(ticks: u32) -> u32 {
    ticks - window(ticks)
}

/// The last tick of each of the consecutive windows of a run. The fifth takes what is left over.
pub(crate) fn window_ends(ticks: u32) -> [u32; WINDOWS] {
    std::array::from_fn(|at| if at + 1 < WINDOWS { ticks.min((at as u32 + 1) * window(ticks)) } else { ticks })
}

/// The ticks after which counts are read: the end of the first window, the eve of the last one, and the end.
pub(crate) fn marks(ticks: u32) -> [u32; 3] {
    [window(ticks), before_last_window(ticks), ticks]
}

/// The most strained cells that `low_strain` allows.
pub(crate) fn strain_allowance(cells: u32) -> u32 {
    cells / 2
}

/// The fewest active cells that `broad` allows.
pub(crate) fn min_active(cells: i64) -> i64 {
    (cells / 5).max(3)
}

/// What the event buffer holds when the score is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Buffered {
    pub resources: u32,
    pub reactions: u64,
}

/// The score components that can differ from 0.
pub(crate) struct GameScore {
    reaction: i64,
    flow_diversity: i64,
    settlement: i64,
    strain: i64,
}

impl GameScore {
    pub(crate) fn new(so_far: Counts, buffered: Buffered) -> Self {
        Self {
            reaction: POINTS_PER_REACTION * so_far.reactions as i64,
            flow_diversity: POINTS_PER_RESOURCE * i64::from(buffered.resources),
            settlement: buffered.reactions as i64,
            strain: so_far.strain() as i64,
        }
    }

    pub(crate) fn total(&self) -> i64 {
        self.reaction + self.flow_diversity + self.settlement - self.strain
    }
}

/// Works out *Flow*, the score that the playable game shows: the swaps of the last ten ticks, divided by ten and rounded, halves up.
#[derive(Default)]
pub(crate) struct FlowMeter {
    /// The run's swaps up to each of those ticks, at the tick's last digit.
    swaps_so_far: [u64; 10],
}

impl FlowMeter {
    /// Returns the Flow of a tick. It must be called for each tick in turn.
    pub(crate) fn record(&mut self, tick: u32, swaps_so_far: u64) -> u32 {
        let ten_ticks_ago = std::mem::replace(&mut self.swaps_so_far[tick as usize % 10], swaps_so_far);
        ((swaps_so_far - ten_ticks_ago + 5) / 10) as u32
    }
}

/// What a player sees of a run: how the win check went, and the best Flow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Life {
    pub won_tick: Option<u32>,
    pub alive_ticks: u32,
    pub sustained_ticks: u32,
    /// `None` without a win check.
    pub best_flow: Option<u32>,
}

impl Life {
    /// Before the first tick.
    pub(crate) fn new(has_win_check: bool) -> Self {
        Self { best_flow: has_win_check.then_some(0), ..Self::default() }
    }

    /// Notes one tick's check and Flow, and returns whether it wins the scenario.
    pub(crate) fn record(&mut self, tick: u32, alive: bool, flow: u32, win_duration: u32) -> bool {
        self.best_flow = self.best_flow.max(Some(flow));
        self.alive_ticks += u32::from(alive);
        self.sustained_ticks = if alive { self.sustained_ticks + 1 } else { 0 };
        let wins = self.won_tick.is_none() && self.sustained_ticks >= win_duration;
        if wins {
            self.won_tick = Some(tick);
        }
        wins
    }
}

/// All that an engine reports about a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub ticks: u32,
    pub cells: u32,
    pub touching_pairs: u32,
    /// Counts from tick 1 up to each of [`marks`].
    pub at_marks: [Counts; 3],
    pub buffered: Buffered,
    pub active_cells: u32,
    pub glowing_cells: u32,
    pub strained_cells: u32,
    pub low_strain_lost_tick: Option<u32>,
    pub life: Life,
}

impl Tally {
    pub(crate) fn total(&self) -> Counts {
        self.at_marks[2]
    }

    /// Notes whether `low_strain` is lost in this tick.
    pub(crate) fn check_strain(&mut self, tick: u32, strained_cells: u32) {
        if self.low_strain_lost_tick.is_none() && strained_cells > strain_allowance(self.cells) {
            self.low_strain_lost_tick = Some(tick);
        }
    }
}

/// The game's numbers for one run. Each field is the `runs` column of the same name; see `docs/tables.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each column is described once, where it is declared")]
pub struct Summary {
    pub cells: i64,
    pub touching_pairs: i64,
    pub swaps: i64,
    pub reactions: i64,
    pub strain_events: i64,
    pub overflow_events: i64,
    pub window_ticks: i64,
    pub first_window_swaps: i64,
    pub first_window_reactions: i64,
    pub last_window_swaps: i64,
    pub last_window_reactions: i64,
    pub active_cells: i64,
    pub glowing_cells: i64,
    pub strained_cells: i64,
    pub unmet_need_ticks: i64,
    pub source_blocked_ticks: i64,
    pub over_capacity_ticks: i64,
    pub reaction_score: i64,
    pub flow_diversity_score: i64,
    pub settlement_score: i64,
    pub strain_penalty: i64,
    pub total_score: i64,
    pub won_tick: Option<i64>,
    pub alive_ticks: i64,
    pub sustained_ticks: i64,
    pub low_strain_lost_tick: Option<i64>,
    pub best_flow: Option<i64>,
}

impl From<Tally> for Summary {
    fn from(tally: Tally) -> Self {
        let [first_window, before_last_window, total] = tally.at_marks;
        let last_window = total - before_last_window;
        let score = GameScore::new(total, tally.buffered);
        Self {
            cells: tally.cells.into(),
            touching_pairs: tally.touching_pairs.into(),
            swaps: total.swaps as i64,
            reactions: total.reactions as i64,
            strain_events: total.strain_events() as i64,
            overflow_events: total.overflows as i64,
            window_ticks: window(tally.ticks).into(),
            first_window_swaps: first_window.swaps as i64,
            first_window_reactions: first_window.reactions as i64,
            last_window_swaps: last_window.swaps as i64,
            last_window_reactions: last_window.reactions as i64,
            active_cells: tally.active_cells.into(),
            glowing_cells: tally.glowing_cells.into(),
            strained_cells: tally.strained_cells.into(),
            unmet_need_ticks: total.unmet_needs as i64,
            source_blocked_ticks: total.overflows as i64,
            over_capacity_ticks: total.overflows as i64,
            reaction_score: score.reaction,
            flow_diversity_score: score.flow_diversity,
            settlement_score: score.settlement,
            strain_penalty: score.strain,
            total_score: score.total(),
            won_tick: tally.life.won_tick.map(i64::from),
            alive_ticks: tally.life.alive_ticks.into(),
            sustained_ticks: tally.life.sustained_ticks.into(),
            low_strain_lost_tick: tally.low_strain_lost_tick.map(i64::from),
            best_flow: tally.life.best_flow.map(i64::from),
        }
    }
}

/// One of the five parts of the game's "stable" signal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Flag {
    /// Something was swapped in the last window.
    HasSwaps,
    /// Something reacted in the last window.
    HasReactions,
    /// The last window has at least a quarter of the first one's reactions.
    NotCollapsed,
    /// A fifth of the cells, and at least three, are active.
    Broad,
    /// At most half of the cells are strained.
    LowStrain,
}

impl Flag {
    pub(crate) const ALL: [Self; 5] =
        [Self::HasSwaps, Self::HasReactions, Self::NotCollapsed, Self::Broad, Self::LowStrain];

    /// The name of its column.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::HasSwaps => "Something was swapped in the last window",
            Self::HasReactions => "Something reacted in the last window",
            Self::NotCollapsed => "The last window has at least a quarter of the first one's reactions",
            Self::Broad => "A fifth of the cells, and at least three, are active",
            Self::LowStrain => "At most half of the cells are strained",
        }
    }

    /// What is wrong with a run that lacks it, as part of a sentence.
    pub(crate) fn failure(self) -> &'static str {
        match self {
            Self::HasSwaps => "nothing is swapped at the end",
            Self::HasReactions => "nothing reacts at the end",
            Self::NotCollapsed => "the reactions have died down",
            Self::Broad => "too few cells take part",
            Self::LowStrain => "too many cells are strained",
        }
    }
}

/// A flag's condition with the numbers filled in.
pub(crate) struct Condition {
    pub column: &'static str,
    pub value: i64,
    pub threshold: i64,
    pub at_most: bool,
}

impl Condition {
    /// By how much the value misses its threshold; 0 if the flag holds.
    pub(crate) fn shortfall(&self) -> i64 {
        (if self.at_most { self.value - self.threshold } else { self.threshold - self.value }).max(0)
    }

    pub(crate) fn requirement(&self) -> String {
        format!(
            "{} {}",
            if self.at_most { "at most" } else { "at least" },
            crate::support::text::grouped(self.threshold)
        )
    }
}

impl Summary {
    pub(crate) fn condition(&self, flag: Flag) -> Condition {
        let (column, value, threshold) = match flag {
            Flag::HasSwaps => ("last_window_swaps", self.last_window_swaps, 1),
            Flag::HasReactions => ("last_window_reactions", self.last_window_reactions, 1),
            Flag::NotCollapsed => {
                ("last_window_reactions", self.last_window_reactions, self.first_window_reactions / 4)
            }
            Flag::Broad => ("active_cells", self.active_cells, min_active(self.cells)),
            Flag::LowStrain => ("strained_cells", self.strained_cells, strain_allowance(self.cells as u32).into()),
        };
        Condition { column, value, threshold, at_most: flag == Flag::LowStrain }
    }

    /// Whether the flag holds.
    pub fn has(&self, flag: Flag) -> bool {
        self.condition(flag).shortfall() == 0
    }

    /// The flags that do not hold.
    pub fn failed_flags(&self) -> impl Iterator<Item = Flag> {
        Flag::ALL.into_iter().filter(|&flag| !self.has(flag))
    }

    /// Whether all five flags hold.
    pub fn stable(&self) -> bool {
        Flag::ALL.iter().all(|&flag| self.has(flag))
    }
}
