//! Moves the cells of a level until it is won, and prints which have moved.

use cellsweep::{Error, RunOptions, Scenario, Solve};

fn main() -> cellsweep::Result<()> {
    let level = Scenario::from_json(include_str!("../data/scenarios/village.json"))?;
    let outcome = Solve::new().alive(180).evaluations(20_000).level(&level, &RunOptions::new())?;
    let (true, Some(layout), Some(won_tick)) = (outcome.solved, outcome.layout, outcome.won_tick) else {
        return Err(Error::Failed(outcome.problems.join(" ")));
    };

    println!("Won in tick {won_tick}, after {} evaluations.", outcome.evaluations);
    for (before, after) in level.cells().zip(layout.cells()).filter(|(before, after)| before.tile != after.tile) {
        println!("{}: {} to {}", before.id, before.tile, after.tile);
    }
    Ok(())
}
