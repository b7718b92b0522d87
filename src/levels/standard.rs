//! What a solution is. `solve`, `levels make`, `levels check` and the pages all go by the [`Standard`] here.
//!
//! | In both simulators | A solution | A hint |
//! |---|---|---|
//! | in play, wins within 200 ticks | after several numbers of moves | after its own moves, and after one |
//! | in play, passes the designers' test | after the same | |
//! | as loaded, wins within 200 ticks | yes | |
//!
//! A made level is the first candidate that meets it. So a test that is added or dropped changes what a seed makes.

use crate::sim::engine::{RunOutputs, Runner};
use crate::sim::model::{Rules, Scenario, Simulator};
use crate::sim::{Life, PLAY_TICKS, WinGoal};
use crate::support::text::counted;
use crate::support::{Engine, Error, Result, Stop, refuse};

/// A level must be won within 200 ticks, and its circuit takes some to come alive.
const MAX_WIN_DURATION: u32 = 180;

/// One run of a layout in the playable game, and what it has to reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WinTest {
    pub simulator: Simulator,
    /// 0 is as loaded.
    pub moves: u32,
    pub event_capacity: u32,
    pub goal: WinGoal,
}

impl WinTest {
    /// The run whose figures are shown, which is also the one that a level makes by default.
    pub(crate) const PLAY: Self =
        Self { simulator: Simulator::CSharp, moves: 1, event_capacity: Rules::PLAY_EVENT_CAPACITY, goal: WinGoal::WIN };
    /// The run of a start, until the player's first move.
    pub(crate) const UNTOUCHED: Self = Self { moves: 0, ..Self::PLAY };

    /// A level's rules as they are in this run.
    pub(crate) fn rules(self, own: Rules) -> Rules {
        let Self { simulator, moves, event_capacity, goal } = self;
        Rules { simulator, moves, event_capacity, win_duration: goal.win_duration.unwrap_or(own.win_duration), ..own }
    }

    /// The layout with those rules.
    pub(crate) fn applied_to(self, layout: &Scenario) -> Scenario {
        Scenario { rules: self.rules(layout.rules), ..layout.clone() }
    }

    /// Runs the layout for all the ticks of the goal.
    pub(crate) fn life(self, layout: &Scenario, runner: &mut Runner) -> Result<Life> {
        runner
            .run(&self.applied_to(layout), self.goal.ticks, RunOutputs::TALLY)
            .map(|run| run.tally.life)
            .ok_or(Error::Stopped)
    }

    pub(crate) fn is_passed_by(self, layout: &Scenario, runner: &mut Runner) -> Result<bool> {
        self.goal.decide(&self.applied_to(layout), runner).map(|life| self.goal.is_met(life))
    }

    /// What is wrong with a layout that fails it, as in "once a player has laid it out, it is not won within 200 ticks".
    pub(crate) fn failure(self) -> String {
        let when = match self.moves {
            0 => "when a player comes back to it".to_owned(),
            1 => "once a player has laid it out".to_owned(),
            moves => format!("once a player has laid it out with {}", counted(moves, "move")),
        };
        let place = if self.simulator == Simulator::Web { " in the web build" } else { "" };
        let WinGoal { ticks, alive_ticks, win_duration } = self.goal;
        let what = match (win_duration, alive_ticks) {
            (Some(duration), _) => {
                format!("does not stay alive for {duration} ticks in a row within {}", counted(ticks, "tick"))
            }
            (None, 0) => format!("is not won within {}", counted(ticks, "tick")),
            (None, _) => {
                format!("is not won with {} within {}", counted(alive_ticks, "living tick"), counted(ticks, "tick"))
            }
        };
        format!("{when}{place}, it {what}")
    }
}

/// The tests that a layout has to pass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Standard {
    /// The run whose figures are shown. The others have its goal and its event buffer, and its moves are among theirs.
    pub shown: WinTest,
    pub has_designers_test: bool,
    pub is_hint: bool,
}

impl Standard {
    pub(crate) const SOLUTION: Self = Self { shown: WinTest::PLAY, has_designers_test: true, is_hint: false };

    /// That of a hint, which only has to meet the goal in play.
    pub(crate) fn for_a_hint(self) -> Self {
        Self { has_designers_test: false, is_hint: true, ..self }
    }

    /// The tests for a layout of a level that is `own_moves` from its start. Those of one run follow each other.
    pub(crate) fn tests(self, level: &Scenario, own_moves: u32) -> Vec<WinTest> {
        let mut tests = Vec::new();
        for moves in self.move_counts(level, own_moves) {
            for &simulator in simulators_of(level) {
                tests.push(WinTest { simulator, moves, ..self.shown });
                if self.has_designers_test && moves > 0 {
                    tests.push(WinTest { simulator, moves, goal: WinGoal::DESIGNERS_TEST, ..self.shown });
                }
            }
        }
        tests
    }

    /// The number of moves settles the mycos' ties, and a player seldom takes the shortest way. 0 is as loaded.
    fn move_counts(self, level: &Scenario, own: u32) -> Vec<u32> {
        let mut counts = vec![1];
        if !self.is_hint {
            counts.push(0);
        }
        if level.has_mycos() {
            let longer = if self.is_hint { &[][..] } else { &[own + 1, 2 * own + 3, 100] };
            for &count in [own.max(1)].iter().chain(longer).chain(&[self.shown.moves]) {
                if !counts.contains(&count) {
                    counts.push(count);
                }
            }
        }
        counts
    }

    /// The first test that the layout fails, if it fails any.
    pub(crate) fn first_failure(
        self,
        layout: &Scenario,
        own_moves: u32,
        runner: &mut Runner,
    ) -> Result<Option<WinTest>> {
        for test in self.tests(layout, own_moves) {
            if !test.is_passed_by(layout, runner)? {
                return Ok(Some(test));
            }
        }
        Ok(None)
    }

    pub(crate) fn is_met_by(self, layout: &Scenario, own_moves: u32, runner: &mut Runner) -> Result<bool> {
        self.first_failure(layout, own_moves, runner).map(|failure| failure.is_none())
    }

    /// The tests that `reference` repeats: those as loaded, and those after the layout's own moves.
    pub(crate) fn tests_to_confirm(self, level: &Scenario, own_moves: u32) -> Vec<WinTest> {
        let own = if level.has_mycos() { own_moves.max(1) } else { 1 };
        self.tests(level, own_moves).into_iter().filter(|test| [0, own].contains(&test.moves)).collect()
    }

    /// Has `reference` confirm a layout that meets the standard.
    pub(crate) fn confirm(self, layout: &Scenario, own_moves: u32, stop: &Stop) -> Result<()> {
        self.tests_to_confirm(layout, own_moves).into_iter().try_for_each(|test| confirm(test, layout, true, stop))
    }
}

/// Fails unless `reference` agrees on whether the layout `passes` the test.
pub(crate) fn confirm(test: WinTest, layout: &Scenario, passes: bool, stop: &Stop) -> Result<()> {
    if test.is_passed_by(layout, &mut Runner::new(Engine::Reference.into(), stop.clone()))? != passes {
        return Err(Error::Failed("the reference engine does not confirm a level; this is a bug in cellsweep".into()));
    }
    Ok(())
}

/// The simulators that can differ on a level.
pub(crate) fn simulators_of(level: &Scenario) -> &'static [Simulator] {
    if level.has_mycos() { &Simulator::ALL } else { &[Simulator::CSharp] }
}

/// The simulator and the tick in which a start is won before any move, if it is within 200 ticks.
pub(crate) fn win_untouched(start: &Scenario, runner: &mut Runner) -> Result<Option<(Simulator, u32)>> {
    for &simulator in simulators_of(start) {
        let untouched = WinTest { simulator, ..WinTest::UNTOUCHED }.applied_to(start);
        if let Some(tick) = WinGoal::WIN.decide(&untouched, runner)?.won_tick {
            return Ok(Some((simulator, tick)));
        }
    }
    Ok(None)
}

/// Refuses rules under which a circuit has too little time to win.
pub(crate) fn check_win_duration(&Rules { win_duration, .. }: &Rules) -> Result<()> {
    if win_duration > MAX_WIN_DURATION {
        refuse!(
            "win_duration is {win_duration}; expected at most {MAX_WIN_DURATION}, as a level must be won within {PLAY_TICKS} ticks. Its solution gets the designers' test without this setting"
        );
    }
    Ok(())
}
