//! Sweeps two parameters into a folder, adds seeds and a table to it, and prints its best runs.

use cellsweep::{Preset, Progress, Ranking, RunOptions, Sweep, Table};

fn main() -> cellsweep::Result<()> {
    let scratch = tempfile::tempdir()?;
    let options = RunOptions::new().on_warning(|warning| eprintln!("warning: {warning}")).on_progress(|progress| {
        if let Progress::SweepStarts(start) = progress {
            eprintln!("{} of {} runs are there already.", start.runs_made, start.runs);
        }
    });

    let sweep = Sweep::new(20).preset(Preset::Stocked).size([6]).ticks([200]).max_swap([2, 8]).start_stock([5, 10]);
    sweep.save(&scratch, &options)?;
    let outcome = sweep.count(30).tables([Table::Measures]).extend(true).save(&scratch, &options)?;
    let summary = outcome.summary()?;
    println!("{} of {} runs are stable.", summary.stable, summary.evaluated);

    for row in Ranking::new().by(["calm_index"]).filter("stable").count(3).rows(outcome.folder())? {
        println!("seed {}, max_swap {}: calm_index {}", row["seed"], row["max_swap"], row["calm_index"]);
    }
    Ok(())
}
