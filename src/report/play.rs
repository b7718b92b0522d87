//! Whether a level's verdict would be another in play, and why.

use crate::engine::Runner;
use crate::error::Result;
use crate::model::{Rules, Scenario};
use crate::search::can_be_joined;
use crate::standard::WinGoal;
use crate::text::grouped;

/// Runs the layout. `None` if it is not won in so many ticks.
pub(super) fn winning_tick(layout: &Scenario, ticks: u32, runner: &mut Runner) -> Result<Option<u32>> {
    WinGoal::new(ticks, 0).decide(layout, runner).map(|life| life.won_tick)
}

/// A sentence if the run, which is won in `won_tick` or never, would go the other way in play, before or after a move.
pub(crate) fn difference_in_play(
    runner: &mut Runner,
    scenario: &Scenario,
    ticks: u32,
    won_tick: Option<i64>,
) -> Result<Option<String>> {
    let own = scenario.rules;
    if !scenario.has_win_check() || own == own.in_play() || !can_be_joined(scenario) {
        return Ok(None);
    }
    let mut won_tick_under = |rules: Rules| match rules == own {
        true => Ok(won_tick),
        false => winning_tick(&Scenario { rules, ..scenario.clone() }, ticks, runner).map(|tick| tick.map(i64::from)),
    };
    let in_play = won_tick_under(own.in_play())?;
    if in_play.is_some() && won_tick.is_some() {
        return Ok(None);
    }
    let as_loaded = won_tick_under(own.event_capacity(Rules::PLAY_EVENT_CAPACITY))?;
    let [games, own] = [Rules::PLAY_EVENT_CAPACITY, own.event_capacity].map(grouped);
    let buffer = format!("the game's event buffer holds {games} events, where this run's holds {own}");
    let after_a_move = "after a move, mycos have no hints and cells no stock";
    Ok(match (won_tick, as_loaded, in_play) {
        (None, None, None) => None,
        (None, Some(tick), None) => Some(format!(
            "In play it is won untouched, in tick {tick}: {buffer}. But {after_a_move}, and then it is not won."
        )),
        (_, Some(_), Some(tick)) => Some(format!("In play it is won, in tick {tick}: {buffer}.")),
        (_, None, Some(tick)) => Some(format!("In play it is won, in tick {tick}: {after_a_move}.")),
        (Some(_), Some(_), None) => Some(format!("In play it is not won: {after_a_move}.")),
        (Some(_), None, None) => Some(format!("In play it is not won: {buffer}.")),
    })
}
