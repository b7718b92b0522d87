use std::path::Path;

use super::cases::{Case, cases, read};
use super::{fast_methods, run_seeds, runner};
use crate::sim::engine::{Run, RunOutputs, Runner};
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

fn check(cases: &[Case]) {
    for (case, engine) in cases.iter().flat_map(|case| [(case, Engine::Reference), (case, Engine::Scalar)]) {
        let mut runner = runner(engine);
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
            assert_eq!(found, expected, "trace of {} on {engine:?}", case.name);
        }
        assert_eq!(lines.len(), expected_trace.map_or(0, Vec::len));
        case.check_summary(run.tally.into(), engine.name());
        let cells = run.cells.iter().map(|cell| (cell.slots.to_vec(), cell.strain()));
        if let Some(expected) = case.json.get("final") {
            assert_eq!(final_line(case, cells), *expected, "{} on {engine:?}", case.name);
        }
    }

    // Most cases after a move give no final stock, so there every method answers for its summary.
    let played: Vec<_> = cases.iter().filter(|case| !case.scenario.rules.is_as_loaded()).collect();
    let scenarios: Vec<_> = played.iter().map(|case| (&case.scenario, case.ticks)).collect();
    for method in fast_methods() {
        let outcomes = Runner::new(method, Stop::default()).run_all(&scenarios, RunOutputs::TALLY);
        for (case, outcome) in played.iter().zip(outcomes) {
            case.check_summary(outcome.unwrap().tally.into(), &format!("{method:?}"));
        }
    }

    // As one batch, so that lanes hold boards of different sizes and settings side by side.
    let (generated, seeds): (Vec<_>, Vec<_>) = cases.iter().filter_map(|case| Some((case, case.generated?))).unzip();
    for method in fast_methods() {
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

macro_rules! conforms {
    ($($file:ident),*) => {$(
        #[test]
        fn $file() {
            check(&cases(stringify!($file)));
        }
    )*};
}
conforms!(corners, generated, measures, myco, play, scenarios, seeds, stocked, traces, web, workloads);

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
        check(&read(&folder.join("conformance").join(file), &folder.join("game-files")));
    }
}
