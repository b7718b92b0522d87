use std::error::Error as _;
use std::io;

use cellsweep::{
    Choices, Error, ErrorKind, Export, Folder, Input, Parameters, Ranking, Remedy, RunList, RunOptions, Scenario,
    Search, Solve, Sweep,
};

use super::data;

fn io_kind(error: &Error) -> Option<io::ErrorKind> {
    Some(error.source()?.downcast_ref::<io::Error>()?.kind())
}

#[test]
fn an_error_keeps_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let missing = folder.path().join("missing");
    let options = RunOptions::new();
    for error in [
        Scenario::read(&missing).unwrap_err(),
        Sweep::read(&missing).unwrap_err(),
        Input::File(missing.clone(), Choices::new()).load(&options).unwrap_err(),
    ] {
        assert_eq!((error.kind(), io_kind(&error)), (ErrorKind::Invalid, Some(io::ErrorKind::NotFound)), "{error}");
    }

    let too_long = folder.path().join("x".repeat(5_000));
    let error = Sweep::new(1).save(&too_long, &options).unwrap_err();
    assert!(error.kind() == ErrorKind::Failed && io_kind(&error).is_some(), "{error}");

    std::fs::write(folder.path().join("plan.json"), "{").unwrap();
    assert!(Folder::open(&folder, &options).unwrap_err().source().unwrap().is::<serde_json::Error>());
}

#[test]
fn a_refusal_names_its_remedy_and_no_flag() {
    let scratch = tempfile::tempdir().unwrap();
    let options = RunOptions::new();
    let [swept, damaged, file] = ["swept", "damaged", "file"].map(|name| scratch.path().join(name));
    let sweep = Sweep::new(2).ticks([1]);
    for folder in [&swept, &damaged] {
        sweep.save(folder, &options).unwrap();
    }
    std::fs::remove_file(damaged.join("runs/part-000000000000.parquet")).unwrap();
    std::fs::write(&file, "threads = 2").unwrap();
    let seed = || Input::Seed(Parameters::default(), 1);
    let top = |ranking: Ranking, folder| ranking.rows(&Folder::open(folder, &options)?);

    for (error, expected) in [
        (sweep.clone().count(3).save(&swept, &options).err(), Remedy::Extend),
        (sweep.clone().count(1).save(&swept, &options).err(), Remedy::OtherFolderOrOverwrite),
        (
            sweep.clone().count(1).extend(true).save(&swept, &options).err(),
            Remedy::WidenStoredPlan(swept.join("plan.json")),
        ),
        (Sweep::default().save(&swept, &options).err(), Remedy::GiveCount),
        (Sweep::read(&file).err(), Remedy::SetOption("threads")),
        (Sweep::read(data("finds/dense.json")).err(), Remedy::RunAsScenario(data("finds/dense.json"))),
        (Export::new(seed()).out(&file).run(&options).err(), Remedy::OverwriteAndKeep),
        (Export::new(Input::Folder(swept.clone())).run(&options).err(), Remedy::ChooseRun),
        (RunList::new([seed()]).out(&swept).collect(&options).err(), Remedy::OtherFolderOrOverwrite),
        (top(Ranking::new().by(["calm_index"]), &swept).err(), Remedy::AddTable("measures")),
        (top(Ranking::new(), &damaged).err(), Remedy::Resume(damaged.join("plan.json"))),
    ] {
        let error = error.unwrap();
        assert!(matches!(&error, Error::Refused { remedy, .. } if *remedy == expected), "{error:?}");
        assert!(error.kind() == ErrorKind::Invalid && !error.to_string().contains("--"), "{error}");
    }
}

#[test]
fn options_out_of_range_are_refused() {
    let options = RunOptions::new();
    let level = Scenario::read(data("scenarios/village.json")).unwrap();
    let folder = Folder::open(data("format-1"), &options).unwrap();
    let scratch = tempfile::tempdir().unwrap();
    for (error, message) in [
        (Solve::new().alive(201).level(&level, &options).err(), "alive is 201"),
        (Search::new(Input::Seed(Parameters::default(), 1)).finds(0).run(&options).err(), "finds is 0"),
        (Ranking::new().count(0).rows(&folder).err(), "count is 0"),
        (Sweep::new(1).max_swap([0]).save(&scratch, &options).err(), "max_swap: expected"),
        (Sweep::new(1).extend(true).overwrite(true).save(&scratch, &options).err(), "neither extend"),
        (cellsweep::RunSpec::new("long", level.clone(), u32::MAX).err(), "ticks: expected"),
        (level.clone().with_rules(level.rules().event_capacity(0)).err(), "event_capacity: expected"),
        (cellsweep::Shard::new(3, 2).err(), "no shard 3 of 2"),
    ] {
        let error = error.unwrap();
        assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains(message), "{error}");
    }
}
