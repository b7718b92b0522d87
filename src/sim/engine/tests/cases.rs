//! Reads conformance cases: inputs with the results that the game gave. See `data/README.md`.

use std::path::Path;

use serde_json::Value as Json;

use crate::sim::Summary;
use crate::sim::model::{Scenario, Simulator};
use crate::sim::parameters::{Parameters, parameters_from_text};
use crate::sim::sources::ScenarioFile;

pub(crate) struct Case {
    pub name: String,
    pub json: Json,
    pub scenario: Scenario,
    pub ticks: u32,
    pub generated: Option<(Parameters, i64)>,
}

pub(crate) fn cases(file: &str) -> Vec<Case> {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("data/conformance");
    read(&data.join(format!("{file}.jsonl")), &data)
}

pub(crate) fn read(path: &Path, game_files: &Path) -> Vec<Case> {
    let text = std::fs::read_to_string(path).unwrap();
    let cases: Vec<_> = text.lines().map(|line| Case::new(serde_json::from_str(line).unwrap(), game_files)).collect();
    assert!(!cases.is_empty());
    cases
}

/// The game ran each case, so a warning that it would refuse one is wrong.
fn accepted_by_the_game(document: ScenarioFile) -> Scenario {
    assert!(!document.is_refused_by_the_game(), "{:?}", document.warnings);
    document.scenario
}

impl Case {
    fn new(json: Json, game_files: &Path) -> Self {
        let generated = json["generate"].as_object().map(|generate| {
            let given = generate.iter().chain(json["rules"].as_object().into_iter().flatten());
            let given = given.filter(|(name, _)| *name != "seed").map(|(name, value)| (name.as_str(), value));
            let all = given.chain(["ticks", "event_capacity"].map(|name| (name, &json[name])));
            let texts: Vec<_> = all.map(|(name, value)| (name, value.to_string())).collect();
            let values: Vec<_> =
                texts.iter().map(|(name, text)| (*name, text.as_str())).chain([("rng", "dotnet")]).collect();
            (parameters_from_text(None, &values).unwrap(), generate["seed"].as_i64().unwrap())
        });
        let mut scenario = match (generated, json["file"].as_str()) {
            (Some((parameters, seed)), _) => Scenario::generate(&parameters, seed),
            (_, Some(file)) => ScenarioFile::read(&game_files.join(file)).map(accepted_by_the_game),
            _ => ScenarioFile::parse(json["scenario"].to_string().as_bytes()).map(accepted_by_the_game),
        }
        .unwrap();
        scenario.rules.event_capacity = json["event_capacity"].as_u64().unwrap() as u32;
        scenario.rules.moves = json["moves"].as_u64().unwrap_or(0) as u32;
        if json["simulator"] == "web" {
            scenario.rules.simulator = Simulator::Web;
        }
        let name = json["name"].as_str().unwrap().to_owned();
        let ticks = json["ticks"].as_u64().unwrap() as u32;
        Self { name, json, scenario, ticks, generated }
    }

    pub(crate) fn check_summary(&self, summary: Summary, engine: &str) {
        let mut found = serde_json::to_value(summary).unwrap();
        found["stable"] = summary.stable().into();
        found["rocks"] = self.scenario.rocks.len().into();
        found["failed_swap_count"] = 0.into();
        for (column, expected) in self.json["expect"].as_object().unwrap() {
            assert_eq!(found.get(column), Some(expected), "{column} of {} on {engine}", self.name);
        }
    }
}
