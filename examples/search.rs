//! Designs a healthy board on settings where random ones hardly ever are, and prints it.

use cellsweep::{Choices, Error, Goal, Input, Preset, RunOptions, Search};

fn main() -> cellsweep::Result<()> {
    let parameters = Choices::new().preset(Preset::Dense).max_swap([1]).parameters()?;
    let search = Search::new(Input::Seed(parameters, 1)).goal(Goal::Healthy).evaluations(50_000);
    let outcome = search.run(&RunOptions::new())?;

    let best = outcome.finds.first().ok_or_else(|| Error::Failed(outcome.reason.clone().unwrap_or_default()))?;
    println!("Score {} after {} evaluations.\n{}", best.summary().total_score, outcome.evaluations, best.map());
    Ok(())
}
