//! A program's own scenarios: loading, varying, sending and drawing them.

use cellsweep::serde_json::{Value as Json, json};
use cellsweep::{Choices, Input, Record, RunList, RunOptions, Scenario};

use super::data;

const LEVEL: &str = "levels/myco-30-solution.json";

fn file(choices: Choices) -> Input {
    Input::File(data(LEVEL), choices)
}

fn row(input: impl Into<Input>) -> Record {
    RunList::new([input]).collect(&RunOptions::new()).unwrap()[0].to_json()
}

#[test]
fn a_programs_json_runs_as_a_file_and_its_faults_are_named_by_their_keys() {
    let mut level: Json = Scenario::read(data(LEVEL)).unwrap().to_json().parse().unwrap();
    let input = |level: &Json| Input::Json("myco-30-solution.json".into(), level.to_string().into());
    assert_eq!(row(input(&level)), row(file(Choices::new())));

    level["cells"][7]["slots"][1]["capacity"] = json!("many");
    let message = input(&level).load(&RunOptions::new()).unwrap_err().to_string();
    assert!(message.starts_with("myco-30-solution.json: cells[7].slots[1].capacity: expected"), "{message}");
}
