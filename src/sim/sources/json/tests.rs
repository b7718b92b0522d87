use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::ScenarioFile;
use crate::sim::engine::RunOutputs;
use crate::sim::engine::tests::runner;
use crate::sim::engine::tests::strategies::{config, scenario};
use crate::sim::model::{CellKind, Role, Rules, Scenario, Tile};
use crate::sim::parameters::Choices;
use crate::support::{Engine, Error, encodings_of};

const MARKET: &str = include_str!("../../../../data/scenarios/market.json");

/// The market, with the value at each JSON pointer set.
fn edited(edits: &[(&str, Json)]) -> String {
    let mut file: Json = serde_json::from_str(&Scenario::from_json(MARKET).unwrap().to_json()).unwrap();
    for (pointer, value) in edits {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match file.pointer_mut(parent).unwrap() {
            Json::Array(items) => items[key.parse::<usize>().unwrap()] = value.clone(),
            object => object[key] = value.clone(),
        }
    }
    format!("{file:#}")
}

fn refusal(text: &str) -> String {
    Scenario::from_json(text).unwrap_err().to_string()
}

#[test]
fn each_refusal_names_its_cause() {
    let slot = |resource| json!({ "resource": resource });
    for (pointer, value, message) in [
        ("/resources", json!([]), "\"resources\" is missing or empty"),
        ("/grid", Json::Null, "\"grid\" is missing"),
        ("/cells", json!([]), "\"cells\" is missing or empty"),
        ("/grid/width", json!(0), "\"width\" is 0; expected at least 1"),
        ("/grid/height", Json::Null, "the grid's \"height\" is missing"),
        ("/resources/1", json!(" "), "blank resource name"),
        ("/resources/1", json!("Grain"), "repeated resource name \"Grain\""),
        ("/cells/1/id", json!(""), "blank cell id"),
        ("/cells/1/id", json!("mill"), "repeated cell id \"mill\""),
        (
            "/cells/0/slots/1/resource",
            json!("salt"),
            "cell \"mill\": unknown resource \"salt\" (did you mean \"Salt\"?)",
        ),
        ("/cells/0/slots/1/role", json!("Needs"), "unknown role \"Needs\" (did you mean \"Need\"?)"),
        ("/cells/0/kind", json!("BlueMyco"), "unknown kind \"BlueMyco\""),
        ("/win/requiredCells/0", json!("mil"), "unknown required cell \"mil\" (did you mean \"mill\"?)"),
        ("/win/requiredResources/0", json!("Gold"), "unknown resource \"Gold\""),
        ("/cells/0/slots/1/resource", json!("Grain"), "it has two slots for \"Grain\""),
        ("/cells/0/slots", json!([slot("Salt")]), "it has a source of \"Grain\" but no slot for it"),
        ("/cells/0/x", json!(3), "its tile (3, 0) is off the 3 × 1 grid"),
        ("/grid/rocks/0/y", json!(-1), "the rock at (2, -1) is off the 3 × 1 grid"),
        ("/cells/1/x", json!(0), "cell \"pan\": its tile (0, 0) is taken by cell \"mill\""),
        ("/cells/1/x", json!(2), "its tile (2, 0) is taken by a rock"),
        ("/cells/0/kind", json!("RedMyco"), "a myco cannot have a source"),
        ("/cells/0/slots/1/quantity", json!(21), "\"quantity\" is 21; expected 0 to the capacity, 20"),
        ("/cells/0/slots/1/quantity", json!(-1), "\"quantity\" is -1"),
        ("/cells/0/sources/0/quantityPerTick", json!(0), "\"quantityPerTick\" is 0; expected at least 1"),
        ("/cells/0/sources/0/intervalTicks", json!(-2), "\"intervalTicks\" is -2; expected at least 1"),
        ("/cells/0/slots", json!([]), "it has 0 slots; expected 1 to 4"),
        ("/cells/0/slots", json!(vec![slot("Salt"); 5]), "it has 5 slots; expected 1 to 4"),
        ("/cells/0/x", json!(0.5), "expected a 32-bit whole number for \"x\", found \"0.5\""),
        ("/cells/0/x", json!(1u64 << 31), "expected a 32-bit whole number"),
        ("/cells", json!({}), "expected a list for \"cells\", found an object"),
    ] {
        let found = refusal(&edited(&[(pointer, value)]));
        assert!(found.contains(message), "{pointer}: {found}");
    }
    let output_myco = edited(&[("/cells/0/kind", json!("WhiteMyco")), ("/cells/0/sources", Json::Null)]);
    assert!(refusal(&output_myco).contains("a myco cannot have a SourceOutput slot"));
}

#[test]
fn errors_give_the_line_and_column() {
    assert!(
        refusal(&MARKET.replace("\"x\": 1,", "\"x\": 1")).starts_with("line 9, column 27: expected \",\" or \"}\"")
    );
    assert!(refusal(&MARKET[..200]).starts_with("line 6, column"));
}

#[test]
fn ordinary_variants_give_the_clean_file() {
    let clean = Scenario::from_json(MARKET).unwrap();
    let texts = [
        MARKET.replace('\n', "\r\n"),
        MARKET
            .replace("\"cells\"", "/* all */ \"CELLS\"")
            .replace("SourceOutput", "sourceoutput")
            .replace("quantityPerTick", "QuantityPerTick"),
        MARKET.replace(" }", ", }").replace("\"Salt\"]", "\"Salt\",]"),
        MARKET.replace(": 2 ", ": 2.0 ").replace(": 20", ": \"20\""),
    ];
    for text in &texts {
        assert_ne!(text, MARKET);
        for bytes in encodings_of(text) {
            let document = ScenarioFile::parse(&bytes).unwrap();
            assert_eq!(document.content(), bytes);
            assert_eq!((&document.scenario, document.warnings), (&clean, vec![]), "{:?} {text}", &bytes[..3]);
        }
    }
}

#[test]
fn what_is_missing_or_not_positive_takes_the_default() {
    let text = edited(&[
        ("/cells/0/kind", json!(" ")),
        ("/cells/0/slots/1", json!({ "resource": "Salt", "capacity": -5 })),
        ("/engine", json!({ "swapRoundsPerTick": 0, "glowTtlTicks": null })),
        ("/win/durationTicks", json!(-1)),
        ("/grid/rocks", json!([{ "x": 2 }, { "x": 2, "y": 0 }])),
    ]);
    let Scenario { cells, rocks, rules, .. } = Scenario::from_json(text).unwrap();
    assert_eq!(
        (cells[0].kind, cells[0].slots[1].role, cells[0].slots[1].capacity),
        (CellKind::Standard, Role::AcceptOnly, 100)
    );
    assert_eq!((rocks.len(), rules), (1, Rules::FROM_FILE.in_play()));
}

#[test]
fn an_unknown_key_is_warned_of_with_its_near_miss() {
    let warnings = ScenarioFile::parse(MARKET.replace("capacity", "capasity").as_bytes()).unwrap().warnings;
    assert_eq!(
        warnings,
        ["line 7, column 104: unknown key \"capasity\" in a slot is ignored (did you mean \"capacity\"?)"]
    );
}

#[test]
fn what_only_the_game_refuses_is_read_with_a_warning_and_can_be_repaired() {
    let strict = edited(&[]);
    let nested =
        |levels| strict.replacen('{', &format!("{{\"notes\": {}{},", "[".repeat(levels), "]".repeat(levels)), 1);
    let nulls = [
        "/cells/0/x",
        "/grid/rocks/0/y",
        "/cells/0/slots/1/quantity",
        "/cells/0/slots/1/capacity",
        "/cells/0/slots/1/role",
        "/cells/0/sources/0/quantityPerTick",
        "/cells/0/sources/0/intervalTicks",
        "/engine/glowTtlTicks",
        "/engine/allowNeedOverflowPayments",
        "/win/durationTicks",
    ];
    let mut files = nulls.map(|pointer| (edited(&[(pointer, Json::Null)]).into_bytes(), "null for")).to_vec();
    files.extend([
        (strict.replace(": ", ":\u{A0}").into(), "a non-breaking space"),
        (strict.replace("mill", "m\till").into(), "a raw tab"),
        (strict.replace("pan", "p\\\\\r\nan").into(), "line break"),
        (strict.replace("\"x\":", "\"x\"\u{A0}/* a */ // b\n:").into(), "a comment before a colon"),
        (nested(64).replace("[]", "[\u{A0}]").into(), "nesting beyond 64"),
    ]);
    let refusals = |document: &ScenarioFile| {
        document
            .warnings
            .iter()
            .filter(|warning| warning.contains("the game would refuse"))
            .cloned()
            .collect::<String>()
    };
    for (bytes, cause) in files {
        let document = ScenarioFile::parse(&bytes).unwrap();
        assert!(refusals(&document).contains(cause), "{cause}: {:?}", document.warnings);
        let scenario = document.scenario.clone();
        let repaired = document.repaired().unwrap();
        assert_eq!((refusals(&repaired), &repaired.scenario), (String::new(), &scenario), "{cause}");
        serde_json::from_str::<Json>(&repaired.text.replace("/* a */ // b", "")).unwrap();
    }
    let harmless =
        [edited(&[("/cells/0/kind", Json::Null), ("/grid/rocks", Json::Null), ("/win", Json::Null)]), nested(63)];
    assert!(harmless.iter().all(|text| refusals(&ScenarioFile::parse(text.as_bytes()).unwrap()).is_empty()));
}

#[test]
fn other_encodings_are_read_as_the_game_reads_them() {
    let read = |text: String| ScenarioFile::parse(&encoding_rs::WINDOWS_1252.encode(&text).0);
    let commented = read(MARKET.replace("Two cells", "Café cells")).unwrap();
    assert_eq!((commented.scenario, commented.warnings), (Scenario::from_json(MARKET).unwrap(), vec![]));

    let with_myco = edited(&[("/cells/1", json!({ "id": "pan", "kind": "RedMyco", "x": 1 }))]);
    let named = read(with_myco.replace("mill", "café").replace("pan", "cèpe")).unwrap();
    assert_eq!([&named.scenario.cells[0].id, &named.scenario.cells[1].id], ["caf\u{FFFD}", "c\u{FFFD}pe"]);
    assert!(named.warnings[0].contains("save the file as UTF-8"));

    let clashing = read(edited(&[]).replace("mill", "é").replace("pan", "è")).err().unwrap().to_string();
    assert!(clashing.contains("repeated cell id") && clashing.contains("not UTF-8"), "{clashing}");
    let without_mark = Scenario::from_json(&encodings_of(MARKET)[2][2..]).unwrap_err().to_string();
    assert!(without_mark.contains("not UTF-8"), "{without_mark}");
}

#[test]
fn limits_are_refused_and_a_vast_grid_is_not() {
    assert!(
        refusal(&format!("{{\"notes\": {}", "[".repeat(1_000_000))).contains("nested deeper than the limit of 256")
    );
    let names: Json = (0..20_000).map(|number| number.to_string()).collect();
    assert!(refusal(&edited(&[("/resources", names)])).contains("\"resources\" has more than the limit of 16,384"));
    let vast =
        Scenario::from_json(edited(&[("/grid/width", json!(i32::MAX)), ("/grid/height", json!(i32::MAX))])).unwrap();
    assert_eq!(vast.run(10), Scenario::from_json(MARKET).unwrap().run(10));
}

/// Files of earlier releases are recognised by being just what `to_json` gives.
#[test]
fn writing_gives_the_bytes_of_a_stored_find() {
    let stored = include_str!("../../../../data/finds/among-rocks.json").replace("\r\n", "\n");
    assert_eq!(Scenario::from_json(&stored).unwrap().to_json(), stored);
}

#[test]
fn moving_cells_changes_only_their_coordinates() {
    let text = MARKET.replace("\"x\": 0, \"y\": 0,", "\"note\": [1], /* no place */");
    let moved = ScenarioFile::parse(&encodings_of(&text)[3])
        .unwrap()
        .with_cells_moved(&[Tile { x: 1, y: 0 }, Tile { x: 0, y: 0 }])
        .unwrap();
    let expected = text.replace("\"x\": 1,", "\"x\": 0,").replace("{ \"id\": \"mill\"", "{ \"x\": 1, \"id\": \"mill\"");
    assert_eq!(moved, expected.as_bytes());
}

#[test]
fn new_settings_reach_a_file_however_it_has_or_lacks_their_keys() {
    let choices = Choices::new().source_rate([6]).source_interval([2]).start_stock([3]).need_capacity([50]);
    let settings = choices.max_swap([5]).need_overflow([true]).win_duration([7]).overrides().unwrap();
    let cell = r#"{"id":"a","mine":1,"slots":[{"resource":"A","role":"Need"}],"sources":[{"resource":"A","quantityPerTick":"4"}]}"#;
    for sections in [
        "",
        r#","engine":null,"win":null"#,
        r#","engine":{},"win":{ /* none */ }"#,
        r#","engine":{"mine":1},"win":{"requiredCells":["a"]}"#,
        r#","engine":{"maxSwapQuantityPerEdge":5},"engine":{"MAXSWAPQUANTITYPEREDGE":2.0}"#,
    ] {
        let text = format!(r#"{{"resources":["A"],"grid":{{"width":1,"height":1}},"cells":[{cell}]{sections}}}"#);
        let file = ScenarioFile::parse(text.as_bytes()).unwrap();
        let (expected, was_strict) = (settings.applied_to(file.scenario.clone()).unwrap(), file.is_strict_utf8());
        let changed = file.with_settings(&settings).unwrap();
        assert_eq!((&changed.scenario, changed.is_strict_utf8()), (&expected, was_strict), "{sections}");
        let kept = |text: &str| ["\"mine\":1", "/* none */"].map(|part| text.matches(part).count());
        assert_eq!(kept(&String::from_utf8(changed.content()).unwrap()), kept(&text));
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn writing_then_reading_is_the_identity(mut scenario in scenario(), ticks in 498..502u32) {
        scenario.ticks = ticks;
        prop_assert_eq!(Scenario::from_json(scenario.to_json()).unwrap(), scenario);
    }

    #[test]
    fn a_mutated_file_is_refused_in_plain_words_or_runs(
        scenario in scenario(),
        edits in proptest::collection::vec((any::<proptest::sample::Index>(), 0..12usize, "[-0-9\"\\\\{}\\[\\],:./*eu\u{0}\u{1b}é]{0,4}|null|2147483647"), 1..4),
    ) {
        let mut bytes = scenario.to_json().into_bytes();
        for (place, length, text) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + length % 6 * (length / 6)), text.bytes());
        }
        match Scenario::from_json(&bytes) {
            Ok(mutant) => {
                // What is accepted must be valid by the builder's checks, survive a round trip, and run alike on both engines.
                prop_assert_eq!(&mutant.to_builder().build()?, &mutant);
                prop_assert_eq!(&Scenario::from_json(mutant.to_json())?, &mutant);
                let by_the_rules = runner(Engine::Reference).run(&mutant, 12, RunOutputs::TALLY).unwrap();
                prop_assert_eq!(mutant.run(12), by_the_rules.tally.into());
            }
            Err(error) => {
                let message = error.to_string();
                let names_its_place = message.starts_with("line ") || message.contains(" is missing") || message.contains("UTF-");
                prop_assert!(matches!(error, Error::Invalid(_)) && names_its_place && !message.contains(char::is_control), "{:?}", error);
            }
        }
    }
}
