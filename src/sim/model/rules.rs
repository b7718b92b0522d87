//! The settings under which a board runs.

use strum::{IntoStaticStr, VariantArray, VariantNames};

/// Gives a struct a method for each of these fields, which sets it.
macro_rules! setters {
    ($owner:ty { $($field:ident: $type:ty),* $(,)? }) => {
        impl $owner {$(
            #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
            #[must_use]
            pub fn $field(self, $field: $type) -> Self {
                Self { $field, ..self }
            }
        )*}
    };
}
pub(crate) use setters;

/// Which of the game's two simulators a run follows. They differ only in what mycos choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr, VariantArray, VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Simulator {
    /// The one in C#, which the game's makers call authoritative.
    CSharp,
    /// The one of the game's web build.
    Web,
}

impl Simulator {
    pub(crate) const ALL: [Self; 2] = [Self::CSharp, Self::Web];

    /// Its name in a plan, and in the column `simulator`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn other(self) -> Self {
        match self {
            Self::CSharp => Self::Web,
            Self::Web => Self::CSharp,
        }
    }
}

/// The game's settings: all that decides a run, besides its board and its length.
///
/// Each number must be from 1 to 2,147,483,647, but `moves` can be 0. That is checked where the rules are used.
///
/// ```
/// let level = cellsweep::Scenario::read("data/scenarios/village-solution.json")?;
/// let on_the_web = level.rules().simulator(cellsweep::Simulator::Web);
/// assert!(level.with_rules(on_the_web)?.run(200).won_tick.is_some());
/// # Ok::<(), cellsweep::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// Swap rounds in a tick.
    pub swap_rounds: u32,
    /// The most units that go each way in one swap.
    pub max_swap: u32,
    /// The stock at which a cell stops asking.
    pub need_desired: u32,
    /// The stock of a need that is never offered.
    pub need_reserve: u32,
    /// Whether a full need still takes payment, and drops the excess.
    pub need_overflow: bool,
    /// Ticks that a glow lasts.
    pub glow_ttl: u32,
    /// The length of the event buffer, from which the score and the win check read.
    pub event_capacity: u32,
    /// How many ticks back the win check looks.
    pub flow_window: u32,
    /// Living ticks in a row that win.
    pub win_duration: u32,
    /// The moves that a player has made; 0 for a board as it is loaded. A move restarts the run without the mycos' hints
    /// and the cells' stock, and the number of moves settles the mycos' ties.
    pub moves: u32,
    /// Whose rules the mycos follow.
    pub simulator: Simulator,
}

setters!(Rules {
    swap_rounds: u32,
    max_swap: u32,
    need_desired: u32,
    need_reserve: u32,
    need_overflow: bool,
    glow_ttl: u32,
    event_capacity: u32,
    flow_window: u32,
    win_duration: u32,
    moves: u32,
    simulator: Simulator,
});

/// The rules of a generated board. A file that sets none has the same, but for an event buffer of 4,096, or if it has a win
/// condition, the same [in play](Rules::in_play).
impl Default for Rules {
    fn default() -> Self {
        Self::GENERATED
    }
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
        moves: 0,
        simulator: Simulator::CSharp,
    };
    pub(crate) const FROM_FILE: Self = Self { event_capacity: 4_096, ..Self::GENERATED };
    /// The length of the playable game's event buffer.
    pub(crate) const PLAY_EVENT_CAPACITY: u32 = 65_536;

    /// These rules as a player meets them: with the game's event buffer of 65,536, and after one move unless they have
    /// some already.
    #[must_use]
    pub fn in_play(self) -> Self {
        Self { moves: self.moves.max(1), event_capacity: Self::PLAY_EVENT_CAPACITY, ..self }
    }

    /// These rules before any move. If they had one, the event buffer of play gives way to a plain file's, of 4,096.
    #[must_use]
    pub fn as_loaded(self) -> Self {
        self.as_loaded_like(Self::FROM_FILE)
    }

    /// These rules before any move, with the event buffer of `plain` in place of play's.
    pub(crate) fn as_loaded_like(self, plain: Self) -> Self {
        let has_buffer_of_play = !self.is_as_loaded() && self.event_capacity == Self::PLAY_EVENT_CAPACITY;
        let event_capacity = if has_buffer_of_play { plain.event_capacity } else { self.event_capacity };
        Self { moves: 0, event_capacity, ..self }
    }

    /// These rules, with those of `other` for which the game's format has no place.
    pub(crate) fn with_saved_of(self, other: Self) -> Self {
        Self { event_capacity: other.event_capacity, moves: other.moves, simulator: other.simulator, ..self }
    }

    /// The rules of a file that sets none. A level runs in play.
    pub(crate) fn of_a_bare_file(has_win_check: bool) -> Self {
        if has_win_check { Self::FROM_FILE.in_play() } else { Self::FROM_FILE }
    }

    /// Whether the run starts with the stock and the hints that the board has. After a move it does not.
    pub(crate) fn is_as_loaded(&self) -> bool {
        self.moves == 0
    }
}
