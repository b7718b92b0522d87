//! Moves the cells of a level until it is won, and prints the moves.

use cellsweep::{Error, RunOptions, Scenario, Solve};

fn main() -> cellsweep::Result<()> {
    let level = Scenario::from_json(include_str!("../data/scenarios/village.json"))?;
    let outcome = Solve::new().alive(180).evaluations(20_000).level(&level, &RunOptions::new())?;
    let (true, Some(won_tick)) = (outcome.solved, outcome.won_tick_in_play) else {
        return Err(Error::Failed(outcome.problems.join(" ")));
    };

    println!("Won in tick {won_tick}, after {} evaluations.", outcome.evaluations);
    for step in &outcome.moves {
        println!("{}: {} to {}", step.cell, step.from, step.to);
    }
    Ok(())
}
