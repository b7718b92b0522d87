//! A program's own scenarios: loading, varying, sending and drawing them.

use cellsweep::frontend::records_of;
use cellsweep::serde_json::{Value as Json, json};
use cellsweep::{
    CellSpec, Choices, Input, LayoutKind, Preset, Record, RunList, RunOptions, RunSpec, Scenario, Sweep, Table,
};

use super::data;

const LEVEL: &str = "levels/myco-30-solution.json";

fn file(choices: Choices) -> Input {
    Input::File(data(LEVEL), choices)
}

fn row(input: impl Into<Input>) -> Json {
    json!(RunList::new([input]).collect(&RunOptions::new()).unwrap()[0])
}

fn varied(input: Input, steps: impl IntoIterator<Item = Choices>) -> cellsweep::Result<RunSpec> {
    let options = RunOptions::new();
    steps.into_iter().try_fold(input.load(&options)?, |spec, choices| spec.varied(&choices, &options))
}

fn stocked(choices: Choices) -> Input {
    Input::Seed(choices.preset(Preset::Stocked).size([4]).parameters().unwrap(), 7)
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

#[test]
fn a_varied_run_has_the_row_and_the_command_of_one_that_was_loaded_so() {
    let first = Choices::new().start_stock([3]).max_swap([2]).in_play(true);
    let then = |choices: Choices| choices.ticks([40]).max_swap([5]).source_rate([6]);
    let nudged = first.clone().layout([LayoutKind::Nudged]).seed(3);
    for (input, first) in [(file as fn(Choices) -> Input, &first), (stocked, &first), (file, &nudged)] {
        let spec = varied(input(Choices::new()), [first.clone(), then(Choices::new())]).unwrap();
        let expected = input(then(first.clone()));
        assert_eq!(spec.command(), expected.load(&RunOptions::new()).unwrap().command());
        assert_eq!(row(spec), row(expected.clone()));

        let list = RunList::new([input(first.clone())]).varied(then(Choices::new()));
        assert_eq!(json!(list.collect(&RunOptions::new()).unwrap()[0]), row(expected));
    }
}

#[test]
fn play_can_be_left_again() {
    for input in [file, stocked] {
        let steps = [true, false].map(|is_on| Choices::new().in_play(is_on));
        assert_eq!(row(varied(input(Choices::new()), steps).unwrap()), row(input(Choices::new().as_loaded(true))));
    }
}

#[test]
fn switching_play_keeps_what_it_need_not_change() {
    let rules = |own, is_on| varied(file(own), [Choices::new().in_play(is_on)]).unwrap().scenario().rules();
    assert_eq!(rules(Choices::new().event_capacity([70_000]), false).event_capacity, 70_000);
    assert_eq!(rules(Choices::new().moves([3]), true).moves, 3);
}

#[test]
fn a_drawn_layout_is_not_drawn_again() {
    for second in [LayoutKind::Given, LayoutKind::Nudged] {
        let steps = [LayoutKind::Nudged, second].map(|layout| Choices::new().layout([layout]));
        assert!(varied(file(Choices::new()), steps).unwrap_err().to_string().contains("drawn already"));
    }
}

#[test]
fn a_variation_that_could_do_nothing_is_refused() {
    for (input, choices, message) in [
        (file as fn(Choices) -> Input, Choices::new().size([5]), "size is for generating a board"),
        (stocked, Choices::new().preset(Preset::Dense), "preset is for generating a board"),
        (stocked, Choices::new().seed(2), "seed does nothing to a board that is there already"),
        (stocked, Choices::new().layout([LayoutKind::Compact]), "does not apply to generated boards"),
        (stocked, Choices::new().start_stock([101]), "start_stock"),
        (file, Choices::new().max_swap([1, 2]), "max_swap: expected one value"),
    ] {
        let found = varied(input(Choices::new()), [choices]).unwrap_err().to_string();
        assert!(found.contains(message), "{found}");
    }
}

/// The scenario's own JSON would lose the ticks, the moves and the event buffer.
#[test]
fn a_run_that_is_sent_as_a_record_keeps_its_row() {
    let in_play = Choices::new().in_play(true).ticks([40]).source_rate([5]);
    let nudged = in_play.clone().layout([LayoutKind::Nudged]).seed(3);
    for input in [stocked(in_play.clone()), file(in_play), file(nudged), file(Choices::new())] {
        let spec = input.load(&RunOptions::new()).unwrap();
        let sent = RunSpec::from_record(&spec.to_record(), &RunOptions::new()).unwrap();
        assert_eq!(sent.scenario(), spec.scenario());
        let row_sent = row(sent);
        assert_eq!(row_sent, row(input));
        assert!(spec.input_columns().iter().all(|(column, value)| row_sent[column] == *value));
    }
    assert!(RunSpec::from_record(&Record::new(), &RunOptions::new()).is_err());
}

#[test]
fn an_image_has_each_cell_and_keeps_names_as_text() {
    let cell = CellSpec::new("</svg>", 1, 0).produces("<script>\u{1b}\u{FFFF}", 1);
    let scenario = Scenario::builder(3, 1).cell(cell).rock(0, 0).build().unwrap();
    let image = RunSpec::new("a & b", scenario, 5).unwrap().to_svg().unwrap();
    assert_eq!(
        ["<g class=\"cell", "class=\"rock\"", "<svg", "</svg>"].map(|part| image.matches(part).count()),
        [1, 1, 3, 3]
    );
    assert!(!image.contains("<script") && !image.contains(['\u{1b}', '\u{FFFF}']) && !image.contains("a & b"));

    let sized = |size| Input::Seed(Choices::new().preset(Preset::Dense).size([size]).parameters().unwrap(), 1);
    let has_image = [100, 101].map(|size| sized(size).load(&RunOptions::new()).unwrap().to_svg().is_some());
    assert_eq!(has_image, [true, false]);
}

#[test]
fn a_run_under_another_name_has_the_same_result() {
    for input in [stocked(Choices::new().ticks([40])), file(Choices::new().in_play(true))] {
        let spec = input.load(&RunOptions::new()).unwrap().named("mine");
        assert_eq!(spec.name(), Some("mine"));
        let named = row(RunSpec::from_record(&spec.to_record(), &RunOptions::new()).unwrap());
        let original = row(input);
        assert!(named["name"] == "mine" && named["seed"].is_null());
        assert!(["ticks", "moves", "total_score", "won_tick"].iter().all(|&column| named[column] == original[column]));
    }
}

#[test]
fn runs_keep_their_settings_as_levels_of_a_sweep_and_need_no_names_of_their_own() {
    let options = RunOptions::new();
    let own = [Choices::new().in_play(true).ticks([25]), Choices::new().ticks([40]), Choices::new().ticks([40])];
    let specs = own.map(|own| file(own).load(&options).unwrap());
    let swept = |given: Choices| -> Vec<_> {
        let tables = Sweep::default().levels_of(specs.clone()).choices(given).tabulate(&options).unwrap();
        tables.batches(Table::Runs).unwrap().iter().flat_map(records_of).collect()
    };
    let rows = swept(Choices::new());
    let names: Vec<_> = rows.iter().map(|row| &row["name"]).collect();
    assert_eq!(names, ["myco-30-solution.json", "myco-30-solution.json (2)"]);
    for (swept, spec) in rows.iter().zip(&specs) {
        let alone = row(spec.clone());
        assert!(
            ["ticks", "moves", "event_capacity", "total_score"].iter().all(|&column| swept[column] == alone[column])
        );
    }
    assert!(swept(Choices::new().ticks([7])).iter().all(|row| row["ticks"] == 7));
}
