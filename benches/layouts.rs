//! Scattered layouts of one level for 21 ticks, in layouts a second on one thread. `CELLSWEEP_LEVEL` names another level.
//!
//! It builds against the first release too, so that `benches/figures.py layouts` can set today's sweep beside that
//! release's engine.
#![allow(missing_docs, reason = "criterion's macros make an undocumented function")]

use std::process::Command;
use std::time::Duration;

use cellsweep::Scenario;
use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::{Value as Json, json};

/// The cells of all layouts together. That is enough for starting the process to matter little.
const CELLS: u64 = 200_000;

/// The level with each cell on a random tile.
fn scattered(mut level: Json, seed: u64) -> Scenario {
    let [width, height] = ["width", "height"].map(|side| level["grid"][side].as_u64().unwrap());
    let is_open = |tile: &Json| !level["grid"]["rocks"].as_array().is_some_and(|rocks| rocks.contains(tile));
    let tiles = (0..width * height).map(|tile| json!({ "x": tile % width, "y": tile / width }));
    let mut tiles: Vec<_> = tiles.filter(is_open).collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    tiles.sort_by_cached_key(|_| random.next_u64());
    for (cell, tile) in level["cells"].as_array_mut().unwrap().iter_mut().zip(tiles) {
        ["x", "y"].into_iter().for_each(|axis| cell[axis] = tile[axis].clone());
    }
    Scenario::from_json(level.to_string()).unwrap()
}

fn layouts(criterion: &mut Criterion) {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/data/levels/myco-30.json");
    let path = std::env::var("CELLSWEEP_LEVEL").unwrap_or_else(|_| own.to_owned());
    let level: Json = serde_json::from_str(&Scenario::read(&path).unwrap().to_json()).unwrap();
    let count = CELLS / level["cells"].as_array().unwrap().len() as u64;
    let layouts: Vec<_> = (0..count).map(|seed| scattered(level.clone(), seed)).collect();

    let mut group = criterion.benchmark_group("layouts");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(count));
    // Only the engine, on layouts that are ready in memory.
    group.bench_function("steps", |bencher| {
        bencher.iter(|| layouts.iter().map(|layout| layout.run(21).total_score).sum::<i64>());
    });
    // A whole process, which also draws the layouts and writes Parquet. The first release knew no play.
    group.bench_function("sweep", |bencher| {
        bencher.iter(|| {
            let folder = tempfile::tempdir().unwrap();
            let flags = format!("sweep --as-loaded --layout scattered --ticks 21 --count {count} --threads 1 --out");
            let mut command = Command::new(env!("CARGO_BIN_EXE_cellsweep"));
            command.args(flags.split(' ')).arg(folder.path()).args(["--levels", &path]);
            assert!(command.output().unwrap().status.success());
        });
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    targets = layouts
}
criterion_main!(benches);
