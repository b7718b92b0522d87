//! Whether a level's verdict would be another in play, and why.

use crate::engine::Runner;
use crate::error::{Error, Result};
use crate::model::{Rules, Scenario};
use crate::score::Summary;
use crate::text::grouped;

/// A sentence if the run, which has this summary, would go the other way in play.
pub(crate) fn difference_in_play(
    runner: &mut Runner,
    scenario: &Scenario,
    ticks: u32,
    summary: &Summary,
) -> Result<Option<String>> {
    let own = scenario.rules;
    let won_tick = summary.won_tick;
    if scenario.win.cells.is_empty() || own == own.in_play() {
        return Ok(None);
    }
    let mut won_tick_under = |rules: Rules| match rules == own {
        true => Ok(won_tick),
        false => runner
            .tally(&Scenario { rules, ..scenario.clone() }, ticks)
            .map(|tally| Summary::from(tally).won_tick)
            .ok_or(Error::Stopped),
    };
    let in_play = won_tick_under(own.in_play())?;
    if in_play.is_some() == won_tick.is_some() {
        return Ok(None);
    }
    let with_the_games_buffer = won_tick_under(own.event_capacity(Rules::PLAY_EVENT_CAPACITY))?;
    let reason = if with_the_games_buffer.is_some() == in_play.is_some() {
        let [games, own] = [Rules::PLAY_EVENT_CAPACITY, own.event_capacity].map(grouped);
        format!("the game's event buffer holds {games} events, where this run's holds {own}")
    } else {
        "after a move, mycos have no hints and cells no stock".to_owned()
    };
    let verdict = in_play.map_or_else(|| "is not won".to_owned(), |tick| format!("is won, in tick {tick}"));
    Ok(Some(format!("In play it {verdict}: {reason}.")))
}
