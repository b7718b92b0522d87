use proptest::prelude::*;

use super::{ExtraTables, MeasuredRun, Measures, add_resilience, damage};
use crate::sim::engine::tests::cases::{Case, cases};
use crate::sim::engine::tests::runner;
use crate::sim::engine::tests::strategies::{config, parameters, scenario};
use crate::sim::engine::{RunOutputs, StrainCause};
use crate::sim::model::{CompactBoard, Role, Scenario};
use crate::store::tables::MeasuresRow;
use crate::support::{Engine, Stop};

fn measured(engine: Engine, scenario: &Scenario, ticks: u32) -> MeasuredRun {
    let mut runs = MeasuredRun::all(&mut runner(engine), &[(scenario, ticks)], ExtraTables::ALL).unwrap();
    add_resilience(&mut runner(engine), &[(scenario, ticks)], &mut runs).unwrap();
    runs.remove(0)
}

fn detailed(scenario: &Scenario, ticks: u32) -> MeasuredRun {
    measured(Engine::Scalar, scenario, ticks)
}

/// Three cells in a row, each making 2 a tick. `west` and `east` make grain and need salt; `pan` is the other way round.
fn rivals() -> Scenario {
    Scenario::from_json(include_str!("../../../data/scenarios/rivals.json")).unwrap()
}

fn measured_cases() -> Vec<Case> {
    ["measures", "degenerate"].into_iter().flat_map(cases).collect()
}

#[test]
fn measures_are_those_of_the_games_own_traces() {
    for case in measured_cases() {
        for engine in [Engine::Reference, Engine::Scalar, Engine::Auto] {
            check_measures(&case, measured(engine, &case.scenario, case.ticks).measures.unwrap());
        }
    }
}

fn check_measures(case: &Case, measures: Measures) {
    let found = MeasuresRow { run_id: 0, measures }.to_record();
    for (column, expected) in case.json["measures"].as_object().unwrap() {
        let is_close =
            expected.is_f64() && (expected.as_f64().unwrap() - found[column].as_f64().unwrap()).abs() < 1e-12;
        assert!(is_close || found[column] == *expected, "{column} of {}: {} for {expected}", case.name, found[column]);
    }
}

#[test]
fn the_byte_engines_give_the_measures_of_the_games_own_traces() {
    let cases = measured_cases();
    let compact: Vec<_> = cases.iter().filter(|case| case.scenario.to_compact().is_some()).collect();
    assert_eq!(compact.len(), 7);
    let scenarios: Vec<_> = compact.iter().map(|case| (&case.scenario, case.ticks)).collect();
    for engine in [Engine::Scalar, Engine::Lanes] {
        let runs = runner(engine).run_all(&scenarios, RunOutputs { measures: true, ..RunOutputs::TALLY });
        let resilience = damage::resilience(&mut runner(engine), &scenarios).unwrap();
        for ((case, run), resilience) in compact.iter().zip(runs).zip(resilience) {
            let mut measures = Measures::of(&run.unwrap()).unwrap();
            measures.resilience = Some(resilience);
            check_measures(case, measures);
        }
    }
}

/// In each tick `pan` has 1 salt to spare, and both edges have offers for it. They rank alike but for edge order, so
/// `west` gets it and the other edge carries nothing: one failed swap a tick, however many offers and rounds there are.
#[test]
fn failed_swaps_worked_out() {
    let mut scenario = rivals();
    assert_eq!(detailed(&scenario, 3).measures.unwrap().failed_swaps, 3);
    scenario.rules.swap_rounds = 4;
    assert_eq!(detailed(&scenario, 3).measures.unwrap().failed_swaps, 3);

    // With 2 to spare and swaps of 1, both edges carry one.
    scenario.cells[1].sources[0].rate = 3;
    scenario.rules.max_swap = 1;
    assert_eq!(detailed(&scenario, 1).measures.unwrap().failed_swaps, 0);
}

/// Over 3 ticks `west` and `pan` react every time, and `east` lacks salt every time.
///
/// - total_score: 10 × 6 reactions + 2 × 2 resources + 6 reactions in the buffer − 3 unmet needs = 67
/// - resilience: copy 0 loses `west`, copy 1 loses `east` and the others lose nothing; a pair always reacts, so 6
/// - autonomy: 3 + 3 + 0. `east`'s episode never closes, so there are no repairs
/// - hoarding: `east` is given 60 of a further need, `Wool`, and holds it without reacting in all 3 ticks
/// - dead_loops: none, as both cells of each swap react in that tick. failed_swaps: 3, as above
#[test]
fn extended_score_worked_out() {
    let mut scenario = rivals();
    scenario.resources.push("Wool".into());
    scenario.cells[2].slots.push(crate::sim::model::Slot {
        resource: 2,
        role: Role::Need,
        quantity: 60,
        capacity: 100,
    });
    let MeasuredRun { summary, measures, .. } = detailed(&scenario, 3);
    let measures = measures.unwrap();
    assert_eq!([summary.total_score, measures.resilience.unwrap(), measures.repairs, measures.autonomy], [67, 6, 0, 6]);
    assert_eq!([measures.hoarding, measures.dead_loops, measures.failed_swaps], [3, 0, 3]);
    assert_eq!(measures.extended_score(), Some(67 + 6 + 6 - 3 - 3));
}

#[test]
fn each_cause_of_strain_is_told_apart() {
    let first_strain_of_east = |change: fn(&mut Scenario)| {
        let mut scenario = rivals();
        change(&mut scenario);
        detailed(&scenario, 5).details.cells[2].story.first_strain.map(|strain| (strain.tick, strain.cause))
    };
    assert_eq!(first_strain_of_east(|_| {}), Some((1, StrainCause::Outbid)));
    assert_eq!(first_strain_of_east(|scenario| scenario.cells[1].sources.clear()), Some((1, StrainCause::NoSupply)));
    assert_eq!(first_strain_of_east(|scenario| scenario.cells[1].slots.truncate(1)), Some((1, StrainCause::NoPayment)));
    let only_produces = |scenario: &mut Scenario| {
        scenario.cells[2].slots.truncate(1);
        scenario.cells[2].slots[0].capacity = 5;
    };
    assert_eq!(first_strain_of_east(only_produces), Some((3, StrainCause::SourceFull)));
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn every_quality_is_from_0_to_1(scenario in scenario(), ticks in 0..50u32) {
        let measures = detailed(&scenario, ticks).measures.unwrap();
        prop_assert!(measures.qualities.iter().all(|quality| (0.0..=1.0).contains(quality)), "{:?}", measures);
        prop_assert!(measures.failed_swaps >= 0 && measures.largest_group >= 1);
    }

    #[test]
    fn low_strain_is_lost_when_the_ticks_table_says(scenario in scenario(), ticks in 0..50u32) {
        let run = detailed(&scenario, ticks);
        let lost = run.details.ticks.iter().find(|record| 2 * record.strained_cells as usize > scenario.cells.len());
        prop_assert_eq!(run.summary.low_strain_lost_tick, lost.map(|record| record.tick.into()));
    }

    #[test]
    fn resilience_is_the_same_in_a_batch(parameters in parameters(), seed in any::<i64>()) {
        let board = CompactBoard::generate(&parameters.recipe, seed, &Stop::default()).unwrap();
        let scenario = Scenario::generate(&parameters, seed)?;
        let alone = damage::resilience(&mut runner(Engine::Reference), &[(&scenario, parameters.ticks)]).unwrap();
        let job = parameters.job(RunOutputs::TALLY);
        for engine in [Engine::Scalar, Engine::Lanes] {
            let batch = damage::resilience_of_boards(&mut runner(engine), &[(&job, &board); 2]).unwrap();
            prop_assert_eq!(batch, [alone.clone(), alone.clone()]);
        }
    }
}
