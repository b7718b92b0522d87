//! Values and traits that programs rely on from one release to the next.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Debug;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;

use cellsweep::arrow_array::RecordBatch;
use cellsweep::arrow_array::cast::AsArray;
use cellsweep::arrow_array::types::Int64Type;
use cellsweep::arrow_schema::{DataType, SchemaRef};
use cellsweep::{
    Choices, Engine, Error, ErrorKind, Flag, Parameters, Preset, RandomSource, Result, RunOptions, Scenario, Summary,
    Sweep, Table,
};

const FLAGS: [Flag; 5] = [Flag::HasSwaps, Flag::HasReactions, Flag::NotCollapsed, Flag::Broad, Flag::LowStrain];
const TABLES: [Table; 5] = [Table::Runs, Table::Measures, Table::Cells, Table::Ticks, Table::Census];

fn small_sweep() -> Sweep {
    let keys = [("preset", "stocked"), ("size", "4"), ("ticks", "30"), ("max_swap", "2..8:6"), ("seed", "5")];
    keys.iter().fold(Sweep::new(3), |sweep, (key, value)| sweep.set(key, value).unwrap())
}

fn column(batches: &[RecordBatch], name: &str) -> Vec<i64> {
    batches.iter().flat_map(|batch| batch[name].as_primitive::<Int64Type>().values().to_vec()).collect()
}

#[test]
fn types_keep_their_traits() {
    fn is_shareable<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
    fn is_a_value<T: Copy + Eq + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    is_shareable::<(Error, Scenario, Sweep)>();
    is_a_value::<(Engine, Flag, Parameters, Summary, Table)>();

    let _: Box<dyn std::error::Error + Send + Sync> = Error::Invalid("why".to_owned()).into();
    assert_eq!(Engine::default(), Engine::Auto);
    assert_eq!(HashSet::from([Parameters::default(), Choices::new().parameters().unwrap()]).len(), 1);
    assert!(BTreeSet::from(TABLES).into_iter().eq(TABLES));
    assert!(format!("{:?}", small_sweep().clone()).starts_with("Sweep"));
}

#[test]
fn a_seed_keeps_its_board_and_its_summary() -> Result<()> {
    let parameters = Choices::new().preset(Preset::Stocked).size([5]).rocks([2]).max_swap([4]).parameters()?;
    let scenario = Scenario::generate(&parameters, 7)?;
    let summary: Summary = scenario.clone().run(60);
    let counts = [summary.cells, summary.touching_pairs, summary.swaps, summary.reactions, summary.strain_events];
    let windows = [
        summary.window_ticks,
        summary.first_window_swaps,
        summary.first_window_reactions,
        summary.last_window_swaps,
        summary.last_window_reactions,
    ];
    let cells = [summary.active_cells, summary.glowing_cells, summary.strained_cells];
    let strain =
        [summary.overflow_events, summary.unmet_need_ticks, summary.source_blocked_ticks, summary.over_capacity_ticks];
    let scores =
        [summary.reaction_score, summary.flow_diversity_score, summary.settlement_score, summary.strain_penalty];
    assert_eq!((counts, windows, cells), ([23, 33, 1933, 1118, 310], [12, 396, 272, 380, 192], [23, 23, 11]));
    assert_eq!((strain, scores, summary.total_score), ([45, 265, 45, 45], [11180, 8, 1118, 355], 11951));
    assert_eq!((summary.won_tick, summary.alive_ticks, summary.sustained_ticks), (None::<i64>, 0i64, 0i64));
    assert_eq!(serde_json::to_value(summary).unwrap()["total_score"], summary.total_score);
    assert_eq!(summary.stable(), FLAGS.iter().all(|&flag| summary.has(flag)));
    assert_eq!(FLAGS.map(Flag::name), ["has_swaps", "has_reactions", "not_collapsed", "broad", "low_strain"]);
    Ok(())
}

#[test]
fn a_file_is_read_written_and_won() -> Result<()> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/scenarios/market.json");
    let scenario = Scenario::read(&path)?;
    assert_eq!(Scenario::from_json(std::fs::read(&path)?)?, scenario);
    assert_eq!(Scenario::from_json(scenario.to_json())?.run(10).won_tick, Some(3));
    Ok(())
}

#[test]
fn a_sweep_gives_its_rows_on_every_engine() -> Result<()> {
    for engine in [Engine::Auto, Engine::Reference, Engine::Scalar, Engine::Lanes] {
        let tables = small_sweep().tabulate(&RunOptions::new().engine(engine).threads(2))?;
        let batches = tables.batches(Table::Runs)?;
        assert_eq!(column(batches, "run_id"), [0, 1, 2, 3, 4, 5]);
        assert_eq!(column(batches, "total_score"), [3415, 4433, 3439, 3920, 5132, 3944]);
    }
    let mut rows = [0; 5];
    let sweep =
        small_sweep().set("tables", "measures,cells,ticks")?.set("keep", "has_swaps")?.set("skip_invalid", "true")?;
    sweep.stream(&RunOptions::new().threads(1), |table, batch| {
        let schema: SchemaRef = table.schema();
        assert!(batch.schema() == schema && *schema.field(0).data_type() == DataType::Int64);
        rows[TABLES.iter().position(|&other| other == table).unwrap()] += batch.num_rows();
        Ok(())
    })?;
    assert_eq!(rows, [6, 6, 96, 180, 2]);
    assert_eq!(TABLES.map(Table::name), ["runs", "measures", "cells", "ticks", "census"]);
    Ok(())
}

#[test]
fn a_sweep_is_written_once() -> Result<()> {
    let folder = tempfile::tempdir()?;
    small_sweep().save(&folder, &RunOptions::new())?;
    let part = folder.path().join("runs/part-000000000000.parquet");
    let written = std::fs::read(&part)?;
    small_sweep().save(folder.path(), &RunOptions::new())?;
    assert!(written.starts_with(b"PAR1") && std::fs::read(&part)? == written);
    Ok(())
}

#[test]
fn errors_keep_their_kinds() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let options = RunOptions::new();
    small_sweep().save(&folder, &options)?;
    let dotnet = Choices::new().rng([RandomSource::Dotnet]).parameters()?;
    let invalid = [
        Choices::new().set("preset", "dens").err(),
        Choices::new().size([2]).parameters().err(),
        Scenario::generate(&dotnet, 1 << 40).err(),
        Scenario::read(folder.path().join("missing.json")).err(),
        Scenario::from_json("{").err(),
        Sweep::new(1).set("threads", "2").err(),
        Sweep::new(1).set("size", "5,16")?.tabulate(&options).err(),
        Sweep::new(0).stream(&options, |_, _| Ok(())).err(),
        small_sweep().set("max_swap", "2,4,8")?.save(&folder, &options).err(),
    ];
    for error in invalid {
        assert_eq!(error.as_ref().map(Error::kind), Some(ErrorKind::Invalid), "{error:?}");
    }
    let failed = [
        small_sweep().save(folder.path().join("plan.json/below"), &options).err(),
        small_sweep().stream(&options, |_, _| Err(Error::Failed("enough".to_owned()))).err(),
        Some(std::io::Error::other("broken").into()),
    ];
    for error in failed {
        assert_eq!(error.as_ref().map(Error::kind), Some(ErrorKind::Failed), "{error:?}");
    }
    Ok(())
}
