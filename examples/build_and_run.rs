//! Builds a scenario in which two farms compete for one salt pan, and runs it as it is and with more salt.

use cellsweep::{CellSpec, Rules, RunList, RunOptions, RunSpec, Scenario};

fn rivals(salt_rate: u32) -> cellsweep::Result<Scenario> {
    Scenario::builder(3, 1)
        .cell(CellSpec::new("west", 0, 0).produces("Grain", 2).needs("Salt"))
        .cell(CellSpec::new("pan", 1, 0).produces("Salt", salt_rate).needs("Grain"))
        .cell(CellSpec::new("east", 2, 0).produces("Grain", 2).needs("Salt"))
        .rules(Rules::default().max_swap(1))
        .build()
}

fn main() -> cellsweep::Result<()> {
    for salt_rate in [2, 3] {
        let summary = rivals(salt_rate)?.run(50);
        println!("salt {salt_rate}: score {}, stable {}", summary.total_score, summary.stable());
    }

    let list = RunList::new([RunSpec::new("rivals", rivals(2)?, 50)?]).explain(true);
    for result in list.collect(&RunOptions::new())? {
        print!("\n{result}");
    }
    Ok(())
}
