//! Whether a level's verdict would be another in play, or in the game's other simulator.

use crate::sim::WinGoal;
use crate::sim::engine::Runner;
use crate::sim::model::{Rules, Scenario, Simulator, can_be_joined};
use crate::support::Result;
use crate::support::text::grouped;

/// Where a level goes another way than in its run, each as a sentence.
#[derive(Clone, Debug, Default)]
pub(crate) struct OtherVerdicts {
    pub in_other_simulator: Option<String>,
    pub in_play: Option<String>,
}

impl OtherVerdicts {
    /// For a run that is won in `won_tick`, or never.
    pub(crate) fn new(runner: &mut Runner, scenario: &Scenario, ticks: u32, won_tick: Option<i64>) -> Result<Self> {
        Ok(Self {
            in_other_simulator: difference_between_simulators(runner, scenario, ticks, won_tick)?,
            in_play: difference_in_play(runner, scenario, ticks, won_tick)?,
        })
    }

    pub(crate) fn sentences(&self) -> impl Iterator<Item = &str> {
        self.in_other_simulator.iter().chain(&self.in_play).map(String::as_str)
    }
}

/// "won on csharp, not on web", for a run in the `own` simulator with which the other disagrees.
pub(crate) fn both_verdicts(own: Simulator, is_won: bool) -> String {
    let [winner, loser] = if is_won { [own, own.other()] } else { [own.other(), own] };
    format!("won on {}, not on {}", winner.name(), loser.name())
}

fn difference_between_simulators(
    runner: &mut Runner,
    scenario: &Scenario,
    ticks: u32,
    won_tick: Option<i64>,
) -> Result<Option<String>> {
    if !scenario.has_win_check() || !scenario.has_mycos() || !can_be_joined(scenario) {
        return Ok(None);
    }
    let own = scenario.rules.simulator;
    let in_other = Scenario { rules: scenario.rules.simulator(own.other()), ..scenario.clone() };
    let (tick, winner) = match (won_tick, winning_tick(&in_other, ticks, runner)?) {
        (Some(tick), None) => (tick, own),
        (None, Some(tick)) => (tick.into(), own.other()),
        _ => return Ok(None),
    };
    let [winner, loser] = [winner, winner.other()].map(Simulator::name);
    Ok(Some(format!(
        "The game's two simulators disagree: on {winner} it is won in tick {tick}, and on {loser} it is not won."
    )))
}

/// Runs the layout. `None` if it is not won in so many ticks.
pub(crate) fn winning_tick(layout: &Scenario, ticks: u32, runner: &mut Runner) -> Result<Option<u32>> {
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
    let mut won_tick_under = |rules: Rules| {
        if rules == own {
            Ok(won_tick)
        } else {
            winning_tick(&Scenario { rules, ..scenario.clone() }, ticks, runner).map(|tick| tick.map(i64::from))
        }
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
