//! Criterion benches, each on one thread. `benches/compare.py` runs them against another commit.
#![allow(missing_docs, reason = "criterion's macros make an undocumented function")]

use std::hint::black_box;
use std::process::Command;
use std::time::Duration;

use cellsweep::arrow_array::RecordBatch;
use cellsweep::{Choices, Engine, Preset, RunOptions, Scenario, Sweep};
use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};

fn sweep(count: u64, keys: &[(&str, &str)]) -> Sweep {
    keys.iter().fold(Sweep::new(count), |sweep, (key, value)| sweep.set(key, value).unwrap())
}

/// Makes all of a sweep's rows in memory, and returns how many there are.
fn rows(sweep: &Sweep, engine: Engine) -> usize {
    let mut rows = 0;
    let count = |_, batch: RecordBatch| {
        rows += batch.num_rows();
        Ok(())
    };
    sweep.stream(&RunOptions::new().threads(1).engine(engine), count).unwrap();
    rows
}

/// `elements` is the unit of throughput that one call of `work` gets through.
fn bench<T>(criterion: &mut Criterion, name: &str, elements: u64, mut work: impl FnMut() -> T) {
    let (group, function) = name.split_once('/').unwrap();
    let mut group = criterion.benchmark_group(group);
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(elements));
    group.bench_function(function, |bencher| bencher.iter(&mut work));
}

/// In runs a second.
fn engines(criterion: &mut Criterion) {
    for preset in ["sparse", "dense", "puzzle", "stocked"] {
        let on_scalar = if preset == "sparse" { 2_000 } else { 8 };
        for (name, engine, count) in
            [("reference", Engine::Reference, 1), ("scalar", Engine::Scalar, on_scalar), ("lanes", Engine::Lanes, 64)]
        {
            let sweep = sweep(count, &[("preset", preset)]);
            bench(criterion, &format!("{name}/{preset}"), count, || rows(&sweep, engine));
        }
    }
    let keeping = sweep(10_000, &[("preset", "dense"), ("keep", "stable")]);
    bench(criterion, "auto/dense-keep-stable", 10_000, || rows(&keeping, Engine::Auto));
    let reading = sweep(64, &[("preset", "dense"), ("ticks", "100..500:100"), ("glow_ttl", "2,5")]);
    bench(criterion, "auto/dense-shared-runs", 640, || rows(&reading, Engine::Auto));
}

/// In runs a second, to set beside those of `engines`.
fn tables(criterion: &mut Criterion) {
    for (preset, engine, count) in [
        ("sparse", Engine::Scalar, 500),
        ("dense", Engine::Lanes, 64),
        ("puzzle", Engine::Lanes, 64),
        ("stocked", Engine::Lanes, 64),
    ] {
        for (group, resilience) in [("measures", "false"), ("resilience", "true")] {
            let sweep = sweep(count, &[("preset", preset), ("tables", "measures"), ("resilience", resilience)]);
            bench(criterion, &format!("{group}/{preset}"), count, || rows(&sweep, engine));
        }
    }
    for (table, preset, count) in
        [("cells", "sparse", 500), ("cells", "dense", 64), ("ticks", "sparse", 500), ("ticks", "dense", 64)]
    {
        let sweep = sweep(count, &[("preset", preset), ("tables", table)]);
        bench(criterion, &format!("{table}/{preset}"), count, || rows(&sweep, Engine::Auto));
    }
    let keeping = sweep(64, &[("preset", "stocked"), ("keep", "healthy")]);
    bench(criterion, "measures/stocked-keep-healthy", 64, || rows(&keeping, Engine::Auto));
}

/// In cells a second.
fn generator(criterion: &mut Criterion) {
    for rng in ["xoshiro", "dotnet"] {
        let parameters = Choices::new().preset(Preset::Sparse).set("rng", rng).unwrap().parameters().unwrap();
        bench(criterion, &format!("generator/{rng}"), 100, || Scenario::generate(&parameters, black_box(1)).unwrap());
    }
}

/// In rows a second, of runs so short that writing them is most of the work.
fn parquet(criterion: &mut Criterion) {
    let sweep = sweep(50_000, &[("size", "2"), ("cells", "3"), ("rocks", "0"), ("ticks", "5")]);
    let options = RunOptions::new().threads(1);
    bench(criterion, "parquet/runs", 50_000, || sweep.save(tempfile::tempdir().unwrap(), &options).unwrap());
}

/// In cell-ticks a second.
fn single_boards(criterion: &mut Criterion) {
    let level = Scenario::from_json(include_str!("../data/scenarios/village-solution.json")).unwrap();
    bench(criterion, "board/myco-level", 10 * 200, || level.run(200));
    let large = sweep(1, &[("preset", "dense"), ("size", "100"), ("ticks", "50")]);
    bench(criterion, "board/10000-cells", 10_000 * 50, || rows(&large, Engine::Auto));
}

/// In runs a second: mostly of mycos that choose, and mostly of swaps.
fn levels(criterion: &mut Criterion) {
    for (name, level, layout, ticks, count) in [
        ("level/scattered", "myco-30", "scattered", "21", 1_000),
        ("level/nearly-solved", "myco-50-solution", "nudged", "200", 20),
    ] {
        let path = format!("{}/data/levels/{level}.json", env!("CARGO_MANIFEST_DIR"));
        let sweep = sweep(count, &[("levels", &path), ("layout", layout), ("ticks", ticks)]);
        bench(criterion, name, count, || rows(&sweep, Engine::Auto));
    }
}

/// In evaluations a second, on settings where the search never ends early.
fn search(criterion: &mut Criterion) {
    bench(criterion, "search/puzzle", 2_000, || {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_cellsweep"));
        command
            .args("search --preset puzzle --size 8 --ticks 100 --evaluations 2000 --threads 1 --out".split(' '))
            .arg(folder.path());
        assert_eq!(command.output().unwrap().status.code(), Some(3));
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    targets = engines, tables, generator, parquet, single_boards, levels, search
}
criterion_main!(benches);
