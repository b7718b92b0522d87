use std::path::Path;

use super::cases::{Case, cases, read};
use super::{fast_methods, run_seeds, runner, scalar_methods};
use crate::sim::engine::lanes::byte_rules;
use crate::sim::engine::{Job, Run, RunOutputs, Runner};
use crate::sim::measures::Trace;
use crate::sim::model::{Rules, Scenario, Slot};
use crate::support::{Engine, Stop};

fn final_line(case: &Case, cells: impl Iterator<Item = (Vec<Slot>, u64)>) -> String {
    let slot = |slot: &Slot| format!("{}:{}", case.scenario.resource_name(slot.resource), slot.quantity);
    let cell = |(slots, strain): (Vec<Slot>, u64)| {
        format!("{}/{strain}", slots.iter().map(slot).collect::<Vec<_>>().join(","))
    };
    cells.map(cell).collect::<Vec<_>>().join(" ")
}

fn fits_the_lanes(case: &Case) -> bool {
    let Some((form, _)) = case.scenario.to_compact() else { return false };
    byte_rules(&Job::new(form, case.scenario.rules, case.ticks, RunOutputs::TALLY)).is_some()
}

/// `reference` and `general` hold any board, so they answer for every case.
fn check_cell_by_cell(cases: &[Case]) {
    let methods = || scalar_methods().chain([Engine::Reference.into()]);
    for (case, method) in cases.iter().flat_map(|case| methods().map(move |method| (case, method))) {
        let mut runner = Runner::new(method, Stop::default());
        let mut lines = Vec::new();
        let expected_trace = case.json["trace"].as_array();
        let trace = expected_trace.map(|_| {
            Trace::new(&case.scenario, 0..=24, None, |line| {
                lines.push(line.to_string());
                true
            })
        });
        let run = runner.observe(&case.scenario, case.ticks, trace).unwrap();
        for (found, expected) in std::iter::zip(&lines, expected_trace.into_iter().flatten()) {
            assert_eq!(found, expected, "trace of {} on {method:?}", case.name);
        }
        assert_eq!(lines.len(), expected_trace.map_or(0, Vec::len));
        case.check_summary(run.tally.into(), &format!("{method:?}"));
        let cells = run.cells.iter().map(|cell| (cell.slots.to_vec(), cell.strain()));
        if let Some(expected) = case.json.get("final") {
            assert_eq!(final_line(case, cells), *expected, "{} on {method:?}", case.name);
        }
    }

    // Without an observer, `general` is other code.
    for case in cases.iter().filter(|case| case.generated.is_none()) {
        let run = runner(Engine::Auto).run(&case.scenario, case.ticks, RunOutputs::TALLY).unwrap();
        case.check_summary(run.tally.into(), "auto");
    }
}

/// The byte engines leave a board that they cannot hold to `general`. So this takes the generated cases, and those from
/// files that the lanes hold. They go as one batch, so that boards of different sizes and settings are side by side.
fn check_byte_engines(cases: &[Case]) {
    let (generated, files): (Vec<_>, Vec<_>) = cases
        .iter()
        .filter(|case| case.generated.is_some() || fits_the_lanes(case))
        .partition(|case| case.generated.is_some());
    let seeds: Vec<_> = generated.iter().filter_map(|case| case.generated).collect();
    let scenarios: Vec<_> = files.iter().map(|case| (&case.scenario, case.ticks)).collect();
    for method in fast_methods() {
        let outcomes = Runner::new(method, Stop::default()).run_all(&scenarios, RunOutputs::TALLY);
        for (case, outcome) in files.iter().zip(outcomes) {
            case.check_summary(outcome.unwrap().tally.into(), &format!("{method:?}"));
        }
        for (case, outcome) in generated.iter().zip(run_seeds(method, &seeds, RunOutputs::CELL_ENDS)) {
            let Run { tally, cells: ends, .. } = outcome.unwrap();
            case.check_summary(tally.into(), &format!("{method:?}"));
            let cells = case.scenario.cells.iter().zip(ends).map(|(cell, end)| {
                (
                    cell.slots.iter().zip(end.stock).map(|(&slot, quantity)| Slot { quantity, ..slot }).collect(),
                    end.strain,
                )
            });
            assert_eq!(final_line(case, cells), case.json["final"], "{} on {method:?}", case.name);
        }
    }
}

/// Each file comes with the number of its cases that reach the lanes, so that none can leave them unnoticed.
macro_rules! conforms {
    ($($file:ident: $in_lanes:literal),*) => {$(
        #[test]
        fn $file() {
            let cases = cases(stringify!($file));
            check_cell_by_cell(&cases);
            check_byte_engines(&cases);
            assert_eq!(cases.iter().filter(|case| fits_the_lanes(case)).count(), $in_lanes);
        }
    )*};
}
conforms!(corners: 1, generated: 230, measures: 3, myco: 0, play: 2, scenarios: 16, seeds: 0, stocked: 12, traces: 8, web: 0, workloads: 15);

#[test]
fn the_generator_makes_the_games_boards() {
    for case in cases("seeds") {
        let fixture = Scenario::from_json(case.json["fixture"].to_string()).unwrap();
        assert_eq!(
            case.scenario,
            Scenario { rules: Rules::GENERATED, ticks: case.scenario.ticks, ..fixture },
            "{}",
            case.name
        );
    }
}

#[test]
#[ignore = "needs CELLSWEEP_GAME_DATA: a folder with game-files/ and conformance/"]
fn game_files() {
    let folder = std::env::var("CELLSWEEP_GAME_DATA").unwrap();
    let folder = Path::new(&folder);
    for file in ["game-files.jsonl", "game-files-play.jsonl"] {
        let cases = read(&folder.join("conformance").join(file), &folder.join("game-files"));
        check_cell_by_cell(&cases);
        check_byte_engines(&cases);
    }
}
