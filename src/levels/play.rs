//! The tests that a level's layouts are put to, with the event buffer of the playable game.

use crate::engine::{Engine, Runner};
use crate::error::{Error, Result, refuse};
use crate::model::{Rules, Scenario};
use crate::score::Life;
use crate::search::{PLAY_TICKS, WinGoal, move_counts};
use crate::stop::Stop;

/// The designers' test: so many living ticks in a row, within so many.
pub(crate) const TEST_DURATION: u32 = 200;
pub(crate) const TEST_TICKS: u32 = 900;
/// A level must be won within 200 ticks, and its circuit takes some to come alive.
const LONGEST_WIN: u32 = 180;

/// Refuses rules under which [`wins`] leaves a circuit too little time.
pub(crate) fn check_win_duration(&Rules { win_duration, .. }: &Rules) -> Result<()> {
    if win_duration > LONGEST_WIN {
        refuse!(
            "win_duration is {win_duration}; expected at most {LONGEST_WIN}, as a level must be won within {PLAY_TICKS} ticks. Its solution gets the designers' test without this setting"
        );
    }
    Ok(())
}

/// The layout as it runs after so many moves, where 0 is as loaded.
pub(crate) fn after_moves(layout: &Scenario, moves: u32) -> Scenario {
    Scenario { rules: layout.rules.moves(moves).event_capacity(Rules::PLAY_EVENT_CAPACITY), ..layout.clone() }
}

/// How its win check goes in 200 ticks.
pub(crate) fn life(layout: &Scenario, moves: u32, runner: &mut Runner) -> Result<Life> {
    runner.tally(&after_moves(layout, moves), PLAY_TICKS).map(|tally| tally.life).ok_or(Error::Stopped)
}

/// Whether it is won within so many ticks, under its rules as they are.
pub(super) fn is_won_within(ticks: u32, layout: &Scenario, runner: &mut Runner) -> Result<bool> {
    WinGoal { ticks, alive_ticks: 0 }.is_met_by(layout, runner).ok_or(Error::Stopped)
}

/// Whether it is won within 200 ticks.
pub(crate) fn wins(layout: &Scenario, moves: u32, runner: &mut Runner) -> Result<bool> {
    is_won_within(PLAY_TICKS, &after_moves(layout, moves), runner)
}

pub(super) fn passes_designers_test(layout: &Scenario, moves: u32, runner: &mut Runner) -> Result<bool> {
    let mut under_test = after_moves(layout, moves);
    under_test.rules.win_duration = TEST_DURATION;
    is_won_within(TEST_TICKS, &under_test, runner)
}

/// Whether a layout that is `own_moves` from its start wins as loaded, and in play both wins and passes the designers' test,
/// after those moves and after several other numbers.
pub(crate) fn is_solution(layout: &Scenario, own_moves: u32, runner: &mut Runner) -> Result<bool> {
    for moves in move_counts(layout, own_moves, 0) {
        if !wins(layout, moves, runner)? || (moves > 0 && !passes_designers_test(layout, moves, runner)?) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Has `reference` confirm that a solution wins as loaded and passes the designers' test after its own moves, and that
/// `losing_start`, if there is one, is not won.
pub(crate) fn confirm(solution: &Scenario, own_moves: u32, losing_start: Option<&Scenario>, stop: &Stop) -> Result<()> {
    let reference = &mut Runner::new(Engine::Reference.into(), stop.clone());
    let agrees = wins(solution, 0, reference)?
        && passes_designers_test(solution, own_moves.max(1), reference)?
        && !losing_start.map_or(Ok(false), |start| wins(start, 0, reference))?;
    match agrees {
        true => Ok(()),
        false => Err(Error::Failed("the reference engine does not confirm a level; this is a bug in cellsweep".into())),
    }
}
