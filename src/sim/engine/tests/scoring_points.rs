//! One run with many scoring points, against a run of `reference` for each.

use proptest::prelude::*;
use proptest::sample::select;

use super::strategies::{config, parameters, scenario};
use super::{ALL_OUTPUTS, assert_jobs_agree, assert_scenarios_agree};
use crate::sim::engine::{Job, RunOutputs, ScoringPoint};
use crate::sim::parameters::{Parameters, parameters_from_text};

fn assert_points_agree(boards: Vec<(Parameters, Vec<ScoringPoint>, i64)>, max_strained: u32) {
    let with_job = |(parameters, mut points, seed): (Parameters, Vec<ScoringPoint>, i64)| {
        points.sort();
        let job = parameters.job(RunOutputs { max_strained, ..RunOutputs::CELL_ENDS });
        (Job { points: points.into(), ..job }, parameters.recipe, seed)
    };
    assert_jobs_agree(boards.into_iter().map(with_job).collect());
}

fn point() -> impl Strategy<Value = ScoringPoint> {
    let ticks = prop_oneof![select(&[0, 1, 48, 96, 97]), 1..400u32];
    (ticks, select(&[1, 5, 200]), select(&[1, 7, 50, 333, 4_096, 262_144]))
        .prop_map(|(ticks, glow_ttl, event_capacity)| ScoringPoint { ticks, glow_ttl, event_capacity })
}

proptest! {
    #![proptest_config(config(25))]

    #[test]
    fn each_point_is_what_a_run_of_its_own_gives(
        boards in proptest::collection::vec((parameters(), proptest::collection::vec(point(), 1..6), any::<i64>()), 1..24),
        max_strained in select(&[2, 6, u32::MAX, u32::MAX]),
    ) {
        let mut boards = boards;
        for point in boards.iter_mut().step_by(2).flat_map(|(_, points, _)| points) {
            point.glow_ttl = 4;
        }
        assert_points_agree(boards, max_strained);
    }
}

/// `components` looks at the early scoring points' buffers only after the whole run, when their ticks are long past.
#[test]
fn points_far_apart_agree() {
    let points = [(300, 700), (301, 90), (1_500, 700), (2_900, 90), (2_900, 700)];
    let points = points.map(|(ticks, event_capacity)| ScoringPoint { ticks, glow_ttl: 3, event_capacity });
    for (preset, interval) in [("dense", "1"), ("stocked", "1"), ("puzzle", "1100")] {
        let values = [("size", "4"), ("cells", "13"), ("source_interval", interval)];
        let parameters = parameters_from_text(Some(preset), &values).unwrap();
        assert_points_agree((0..6).map(|seed| (parameters, points.to_vec(), seed)).collect(), u32::MAX);
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn any_scenario_gives_at_each_length_what_a_run_of_its_own_does(
        scenario in scenario(),
        lengths in proptest::collection::btree_set(0..70u32, 2..5),
        max_strained in select(&[3, u32::MAX, u32::MAX]),
    ) {
        let lengths: Vec<_> = lengths.into_iter().map(|ticks| (&scenario, ticks)).collect();
        assert_scenarios_agree(&lengths, RunOutputs { max_strained, ..ALL_OUTPUTS });
    }
}
