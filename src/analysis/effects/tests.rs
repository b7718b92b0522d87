use std::ops::RangeInclusive;

use serde_json::json;
use tempfile::TempDir;

use super::{Crossing, Crossings, Effects, EffectsOutcome, Estimate, SeedDifferences};
use crate::sim::Flag;
use crate::sim::parameters::Preset;
use crate::store::folder::Folder;
use crate::store::tables::Table;
use crate::support::RunOptions;
use crate::sweep::plan::{Keep, Shard};
use crate::sweep::{MemoryTables, Sweep};

/// A seed's board is the same in all twelve combinations, and fares much alike in them.
fn grid(count: u64) -> Sweep {
    let boards = Sweep::new(count).preset(Preset::Stocked).size([3]).ticks([16]).swap_rounds([1]);
    boards.start_stock([6, 7]).max_swap([3, 8]).need_desired([10, 13, 16])
}

fn saved(sweep: &Sweep) -> (TempDir, Folder) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = sweep.save(scratch.path(), &RunOptions::new().threads(1)).unwrap().folder().clone();
    (scratch, folder)
}

fn effects<const N: usize>(sweep: &Sweep, formulas: [&str; N]) -> [EffectsOutcome; N] {
    let (_scratch, folder) = saved(sweep);
    formulas.map(|formula| Effects::new().of(formula).run(&folder).unwrap())
}

/// Each pooled mean, or each effect, in an order that does not depend on the results.
fn estimates(outcome: &EffectsOutcome, are_effects: bool) -> Vec<Option<Estimate>> {
    let mut parameters: Vec<_> = outcome.parameters.iter().collect();
    parameters.sort_by_key(|parameter| parameter.name);
    let values = parameters.into_iter().flat_map(|parameter| &parameter.values);
    values.map(|value| if are_effects { value.effect } else { value.mean }).collect()
}

/// For each estimate that has an interval, whether that has the true value.
fn covers(outcome: &EffectsOutcome, truth: &EffectsOutcome, are_effects: bool) -> Vec<bool> {
    let pairs = estimates(outcome, are_effects).into_iter().zip(estimates(truth, are_effects));
    let covers = |(estimate, truth): (Option<Estimate>, Option<Estimate>)| {
        let [low, high] = estimate?.interval?;
        Some((low..=high).contains(&truth?.value))
    };
    pairs.filter_map(covers).collect()
}

#[track_caller]
fn assert_coverage(what: &str, covered: &[bool], expected: RangeInclusive<f64>) {
    let share = covered.iter().filter(|&&covers| covers).count() as f64 / covered.len() as f64;
    println!("{what}: {:.1}% of {} intervals cover the true value", 100.0 * share, covered.len());
    assert!(expected.contains(&share), "{what}: {share}");
}

/// Intervals that take the runs as independent fail this, as the last check shows.
#[test]
#[ignore = "slow: statistical"]
fn slow_intervals_cover_the_value_of_a_much_larger_sweep_90_to_99_times_in_100() {
    const FORMULAS: [&str; 2] = ["stable", "total_score"];
    const SEEDS: u64 = 50;
    let truths = effects(&grid(400 * SEEDS).seed(1_000_000), FORMULAS);
    let repeats: Vec<_> = (0..200).map(|repeat| effects(&grid(SEEDS).seed(repeat * SEEDS as i64), FORMULAS)).collect();
    for (at, truth) in truths.iter().enumerate() {
        for (are_effects, kind) in [(false, "pooled values"), (true, "effects")] {
            let covered: Vec<_> = repeats.iter().flat_map(|repeat| covers(&repeat[at], truth, are_effects)).collect();
            assert_coverage(&format!("{}, {kind}", truth.of), &covered, 0.90..=0.99);
        }
    }
    let by_runs = |[stable, _]: &[EffectsOutcome; 2]| {
        let [share, truth] = [stable, &truths[0]].map(|outcome| outcome.mean.unwrap().value);
        (share - truth).abs() <= 1.96 * (truth * (1.0 - truth) / stable.runs as f64).sqrt()
    };
    assert_coverage("stable, with runs as the unit", &repeats.iter().map(by_runs).collect::<Vec<_>>(), 0.0..=0.8);
}

/// A pool deals these out to its batches, while a single combination takes each by itself.
#[test]
fn many_seeds_give_the_interval_that_they_would_one_by_one() {
    let sweep = grid(30_000).ticks([4]).start_stock([2]).need_desired([16]).max_swap([8]).glow_ttl([2, 3]);
    let [outcome] = effects(&sweep, ["total_score"]);
    let width = |estimate: Estimate| estimate.interval.map(|[low, high]| high - low).unwrap();
    let ratio = width(outcome.mean.unwrap()) / width(outcome.best[0].mean);
    assert!((0.95..1.05).contains(&ratio), "{ratio}");
}

#[test]
fn keeping_only_some_rows_changes_no_share_that_can_be_known() {
    let sweep = grid(60).size([4]).cells([13]).ticks([7]).tables([Table::Measures]).resilience(false);
    let formulas = ["stable", "healthy"];
    let [stable, healthy] = effects(&sweep, formulas);
    let figures = |outcome: &EffectsOutcome| {
        json!(EffectsOutcome { confirming_command: None, why_seeds_differ: None, ..outcome.clone() })
    };
    for keep in [Keep::STABLE, Flag::LowStrain.into()] {
        let [kept_stable, kept_healthy] = effects(&sweep.clone().keep(keep), formulas);
        assert_eq!([&kept_stable, &kept_healthy].map(figures), [&stable, &healthy].map(figures));
    }

    // Now some stable runs have no row, and only the census counts them.
    assert!(healthy.mean.unwrap().value < stable.mean.unwrap().value);
    let [counted] = effects(&sweep.keep(Keep::HEALTHY), ["stable"]);
    for are_effects in [false, true] {
        let both = estimates(&counted, are_effects)
            .into_iter()
            .flatten()
            .zip(estimates(&stable, are_effects).into_iter().flatten());
        for (counted, exact) in both {
            let [[low, high], [exact_low, exact_high]] = [counted, exact].map(|estimate| estimate.interval.unwrap());
            assert!((counted.value - exact.value).abs() < 1e-12 && low <= exact_low && exact_high <= high);
        }
    }
    assert!(counted.notes[0].contains("census") && (counted.seed_share - stable.seed_share).abs() < 1e-12);
}

#[test]
fn a_condition_on_the_parameters_gives_the_figures_of_the_smaller_sweep() {
    let (_scratch, folder) = saved(&grid(30));
    let smaller = effects(&grid(30).max_swap([8]).need_desired([13, 16]), ["stable", "total_score"]);
    for expected in smaller {
        let found =
            Effects::new().of(&expected.of).filter("max_swap=8").filter("need_desired>10").run(&folder).unwrap();
        assert_eq!([found.runs, found.combinations], [120, 4]);
        for are_effects in [false, true] {
            let shown = |outcome| format!("{:.6?}", estimates(outcome, are_effects));
            assert_eq!(shown(&found), shown(&expected));
        }
        let shares = |outcome: &EffectsOutcome| {
            let parameters: Vec<_> =
                outcome.parameters.iter().map(|parameter| (parameter.name, parameter.share)).collect();
            format!("{:.6?}", (parameters, outcome.seed_share, outcome.seed_alone_share))
        };
        assert_eq!(shares(&found), shares(&expected));
    }
}

/// Each of the three terms has the same variance.
#[test]
fn the_seeds_own_effect_is_told_from_what_it_does_with_the_parameters() {
    let [stock, seed] = ["(2*(start_stock=7)-1)", "(2*(seed>10)-1)"];
    let [outcome] = effects(&grid(20), [&format!("{stock} + {seed} + {seed}*(2*(max_swap=8)-1)")]);
    let shares = [outcome.parameters[0].share.unwrap(), outcome.seed_alone_share.unwrap(), outcome.seed_share];
    assert_eq!(shares.map(|share| format!("{share:.6}")), ["0.333333", "0.333333", "0.666667"]);
}

/// 600 runs are no surer than their 50 seeds, which allow 3.84 / 53.84.
#[test]
fn at_0_and_100_percent_the_interval_goes_by_the_seeds() {
    let [never, always, constant] = effects(&grid(50), ["swaps < 0", "swaps >= 0", "0.1*ticks"]);
    let ends = |outcome: &EffectsOutcome| outcome.mean.unwrap().interval.unwrap().map(|end| format!("{end:.4}"));
    assert_eq!(
        [&never, &always, &constant].map(ends),
        [["0.0000", "0.0713"], ["0.9287", "1.0000"], ["1.6000", "1.6000"]]
    );
    for outcome in [never, always, constant] {
        assert!(outcome.parameters.iter().all(|parameter| parameter.share == Some(0.0)) && outcome.best.is_empty());
        assert!(outcome.notes[0].contains("the same in every run"));
    }
    let [one_seed] = effects(&grid(1), ["total_score"]);
    assert!(estimates(&one_seed, false).iter().all(|estimate| estimate.unwrap().interval.is_none()));
}

/// The first runs all have the lowest `start_stock`, so what they give for `max_swap` is far from the whole sweep's.
#[test]
fn an_unfinished_folder_claims_nothing_that_the_finished_one_denies() {
    let sweep = grid(200).start_stock([0, 5, 10]);
    let formulas = ["stable", "total_score"];
    let finished = effects(&sweep, formulas);
    for shard in [(1, 5), (1, 2), (3, 4)].map(|(number, of)| Shard::new(number, of).unwrap()) {
        let unfinished = effects(&sweep.clone().shard(shard), formulas);
        for (unfinished, finished) in unfinished.iter().zip(&finished) {
            assert!(unfinished.notes[0].starts_with("The sweep is unfinished"));
            assert!(
                [false, true].iter().all(|&are_effects| !covers(unfinished, finished, are_effects).contains(&false))
            );
        }
        assert!(
            !covers(&unfinished[0], &finished[0], false).is_empty() && unfinished[1].mean.unwrap().interval.is_none()
        );
    }
}

/// The first half of the combinations, with the lower scores, has ten times the runs.
#[test]
fn combinations_count_alike_while_seeds_are_added() {
    let sweep = grid(40).start_stock([0, 10]);
    let (scratch, _) = saved(&sweep);
    let wider = sweep.count(400).extend(true);
    let half = wider.clone().shard(Shard::new(1, 2).unwrap()).save(scratch.path(), &RunOptions::new()).unwrap();
    let unfinished = Effects::new().of("total_score").run(half.folder()).unwrap();
    let [finished] = effects(&wider, ["total_score"]);
    assert_eq!(covers(&unfinished, &finished, false), [true; 7]);
    let means = unfinished.parameters[0].values.iter().map(|value| value.mean.unwrap().value);
    assert!((unfinished.mean.unwrap().value - means.sum::<f64>() / 2.0).abs() < 1e-9);
}

#[test]
#[ignore = "slow: statistical"]
fn slow_a_sample_speaks_for_its_whole_grid_and_gives_idle_parameters_no_share() {
    const FORMULAS: [&str; 2] = ["stable", "total_score"];
    let wide = |count| {
        let settings = grid(count).start_stock(1..=8).max_swap(1..=8).need_desired(5..=12).source_rate(3..=6);
        settings.glow_ttl(1..=4).flow_window([4, 8])
    };
    let truths = effects(&wide(16), FORMULAS);
    for size in [256, 300, 700] {
        // With the same seeds, only the sample sets the two apart.
        for (sampled, truth) in effects(&wide(16).sample(size), FORMULAS).iter().zip(&truths) {
            assert_coverage(&format!("{} in a sample of {size}", truth.of), &covers(sampled, truth, false), 0.9..=1.0);
            let share = |outcome: &EffectsOutcome, name| {
                outcome.parameters.iter().find(|other| other.name == name).unwrap().share
            };
            let leading = truth.parameters[0].name;
            assert!((share(sampled, leading).unwrap() - share(truth, leading).unwrap()).abs() < 0.05);
            for idle in ["glow_ttl", "flow_window"] {
                assert_eq!([share(sampled, idle), share(truth, idle)], [None, Some(0.0)]);
                assert!(sampled.parameters.iter().any(|other| other.name == idle && other.is_too_small_to_tell));
                assert!(
                    sampled.interactions.iter().chain(&truth.interactions).all(|pair| !pair.parameters.contains(&idle))
                );
            }
        }
    }
    let [tiny] = effects(&wide(4).sample(5), ["total_score"]);
    assert!(tiny.notes[0].contains("too few") && tiny.mean.unwrap().interval.is_none());
    assert!(tiny.parameters.iter().all(|parameter| parameter.share.is_none()));
}

/// Only the larger capacity goes with the larger stock, so pooled over that, capacity seems to matter.
#[test]
fn a_parameter_gets_no_share_or_effect_for_another_that_goes_with_it() {
    let sweep = grid(5).start_stock([0, 50]).need_capacity([40, 100]).skip_invalid(true);
    let [outcome] = effects(&sweep, ["start_stock + swaps*0"]);
    let capacity = outcome.parameters.iter().find(|parameter| parameter.name == "need_capacity").unwrap();
    let larger = &capacity.values[1];
    assert_eq!([capacity.share.unwrap(), larger.mean.unwrap().value, larger.effect.unwrap().value], [0.0, 25.0, 0.0]);
    assert_eq!(outcome.parameters[0].values[1].effect.unwrap().value, 50.0);
    assert!(outcome.parameters[0].name == "start_stock" && outcome.notes[0].contains("make no board"));
}

/// In these samples, a pair with an idle parameter goes much as `source_rate` × `start_stock` does.
#[test]
fn a_sample_does_not_give_one_pair_the_interaction_of_another() {
    let sweep = Sweep::new(20).preset(Preset::Stocked).size([4]).ticks([40]).source_rate(2..=6).start_stock(0..=40);
    let sweep = sweep.max_swap(1..=8).need_reserve(1..=8).glow_ttl(1..=100).win_duration(1..=20);
    for outcome in
        [200, 256].into_iter().flat_map(|size| effects(&sweep.clone().sample(size), ["stable", "total_score"]))
    {
        let names: Vec<_> = outcome.interactions.iter().flat_map(|pair| pair.parameters).collect();
        assert_eq!(names[..2], ["source_rate", "start_stock"]);
        assert!(!names.contains(&"glow_ttl") && !names.contains(&"win_duration"), "{names:?}");
    }
}

fn with_boards(sweep: &Sweep) -> MemoryTables {
    sweep.clone().tables([Table::Boards]).tabulate(&RunOptions::new()).unwrap()
}

fn why(tables: &MemoryTables, formula: &str) -> SeedDifferences {
    Effects::new().of(formula).run_in_memory(tables, &RunOptions::new()).unwrap().why_seeds_differ.unwrap()
}

/// True for about that share of the seeds, whatever their boards are. Each `salt` gives other ones.
fn drawn_at_random(salt: u32, share: f64) -> String {
    let number = format!("sqrt(seed + {salt}.5) * 1e6");
    format!("{number} - floor({number}) < {share}")
}

#[test]
#[ignore = "slow: statistical"]
fn slow_the_features_tell_stable_stocked_boards_and_nothing_of_a_random_outcome() {
    let tables = with_boards(&Sweep::new(600).preset(Preset::Stocked));
    let stable = why(&tables, "stable");
    println!("{}", stable.summary);
    assert!(stable.held_out_auc.unwrap().value >= 0.85);
    assert_eq!((stable.features[0].name, stable.features[0].direction), ("product_evenness", Some("higher")));
    assert_eq!(why(&tables, "strained_cells").features[0].direction, Some("lower"));

    // One in a hundred may have a claim by chance, also where a few seeds are true in many combinations.
    let repeated = with_boards(&Sweep::new(200).size([6]).rocks([0]).cells([24]).ticks([1]).max_swap(1..=20));
    for (tables, share) in [(&tables, 0.5), (&repeated, 0.5), (&repeated, 0.05)] {
        let outcomes: Vec<_> = (0..200).map(|salt| why(tables, &drawn_at_random(1_000 * salt, share))).collect();
        let claims = |why: &SeedDifferences| why.features.iter().any(|feature| feature.direction.is_some());
        let with_claims = outcomes.iter().filter(|why| claims(why)).count();
        let mean = outcomes.iter().map(|why| why.held_out_auc.unwrap().value).sum::<f64>() / 200.0;
        println!("{with_claims} of 200 random outcomes have a claim, and their mean held-out AUC is {mean:.3}");
        assert!(with_claims <= 4 && !claims(&outcomes[0]) && (mean - 0.5).abs() < 0.02);
    }
}

/// Across the combinations, the outcome goes with `needs_next_door` and most other features.
#[test]
fn features_are_compared_within_a_combination_only() {
    let tables = with_boards(&Sweep::new(150).ticks([0]).resources([4, 12]));
    let formula = format!("(resources = 4) + ({})", drawn_at_random(0, 0.5));
    assert!(why(&tables, &formula).features.iter().all(|feature| feature.direction.is_none()));
    let SeedDifferences { features, held_out_auc, .. } = why(&tables, "resources - reciprocal_edges");
    assert_eq!((features[0].name, features[0].direction), ("reciprocal_edges", Some("lower")));
    assert!(features[0].auc.unwrap().value == 1.0 && held_out_auc.unwrap().value > 0.99);
}

fn crossings(sweep: &Sweep, effects: Effects) -> Crossings {
    let options = RunOptions::new().threads(1);
    effects.run_in_memory(&sweep.tabulate(&options).unwrap(), &options).unwrap().crossings.unwrap()
}

#[test]
#[ignore = "slow: statistical"]
fn slow_a_crossings_interval_covers_that_of_a_much_larger_sweep_90_to_99_times_in_100() {
    const SEEDS: u64 = 100;
    let along_stock = |count| grid(count).max_swap([8]).need_desired([16]).start_stock(0..=14);
    let along_ticks = |count| grid(count).need_desired([16]).ticks((4..=40).step_by(4));
    for (name, sweep) in [("start_stock", &along_stock as &dyn Fn(u64) -> Sweep), ("ticks", &along_ticks)] {
        let found = |sweep: Sweep| {
            let all = crossings(&sweep, Effects::new().crossing(0.5));
            all.parameters.into_iter().find(|parameter| parameter.name == name).unwrap().crossings
        };
        let [truth] = &found(sweep(200 * SEEDS).seed(1_000_000))[..] else { panic!("{name} has no single crossing") };
        let covers = |repeat: u64| match &found(sweep(SEEDS).seed((repeat * SEEDS) as i64))[..] {
            [Crossing { interval: [Some(low), Some(high)], .. }] => (low..=high).contains(&&truth.at),
            _ => false,
        };
        assert_coverage(&format!("the crossing along {name}"), &Vec::from_iter((0..300).map(covers)), 0.90..=0.99);
    }
}

/// The table of values pools those of this parameter into ranges.
#[test]
fn every_crossing_is_found_between_two_neighbouring_values_of_its_slice() {
    let sweep = Sweep::new(50).size([2]).rocks([0]).cells([1]).ticks([0]).max_swap(1..=60).glow_ttl([1, 2]);
    let peak = Effects::new().of("glow_ttl = 2 and max_swap > 17 and max_swap <= 41").crossing(0.25);
    let found = crossings(&sweep, peak.clone().filter("glow_ttl=2")).parameters;
    let places: Vec<_> =
        found[0].crossings.iter().map(|one| (one.rises, json!(one.between), one.at, one.is_sure())).collect();
    assert_eq!(
        (found.len(), places),
        (1, vec![(true, json!([17, 18]), 17.25, true), (false, json!([41, 42]), 41.75, true)])
    );
    assert!(crossings(&sweep, peak.filter("glow_ttl=1")).parameters[0].crossings.is_empty());
}

#[test]
fn a_crossing_is_exact_without_seeds_and_not_sure_with_one() {
    let along_ticks = Effects::new().of("ticks").crossing(15.0);
    let levels = Sweep::default().levels(["data/scenarios/village.json"]).ticks([10, 20]);
    for (sweep, interval, seeds) in
        [(levels, [Some(15.0); 2], None), (Sweep::new(1).ticks([10, 20]), [None; 2], Some(100))]
    {
        let found = crossings(&sweep, along_ticks.clone());
        assert_eq!((found.parameters[0].crossings[0].interval, found.seeds_needed), (interval, seeds));
    }
}
