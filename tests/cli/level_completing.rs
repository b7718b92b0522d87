//! `levels make --from`.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::{Desk, files_in, with_a_level_that_is_never_solved};

const START: &str = "data/made/level-010.json";
const SOLUTION: &str = "data/made/level-010-solution.json";

#[test]
fn a_lone_start_gets_its_files_on_any_number_of_threads() {
    let desk = Desk::new();
    desk.copy(START, "mine/cave-12.json");
    desk.run("levels make --from mine --threads 3 --out out").says("Made 1 level");
    desk.run("levels make --from mine/cave-12.json --threads 1").has_no_warning();
    let files = files_in(&desk.path("mine"));
    assert!(files.len() == 5 && files == files_in(&desk.path("out")));
    assert_eq!(desk.read("mine/cave-12.json"), desk.read(START));
    assert_eq!(desk.read("mine/cave-12.txt"), desk.read("data/made/level-010.txt"));
    assert_eq!(desk.parse("mine/cave-12-definition.json")["levelNumber"], 12);
    desk.run("levels check mine");

    desk.run("levels make --from mine --seed 2 --overwrite").says("Made 0 levels, and kept 1");
    assert!(files_in(&desk.path("mine")) == files);

    // Another start of the same cells needs a new map and definition, but no new solution.
    desk.run(&format!("export {START} --layout scattered --out mine/cave-12.json --overwrite"));
    desk.exits(2, "levels make --from mine").says("cave-12.txt").says("--overwrite");
    desk.run("levels make --from mine --seed 2 --overwrite").says("Made 1 level").has_no_warning();
    assert_eq!(desk.read("mine/cave-12-solution.json"), desk.read("out/cave-12-solution.json"));
    desk.run("levels check mine");
}

#[test]
fn a_sound_solution_is_taken_and_a_stale_one_is_kept_under_another_name() {
    let desk = Desk::new();
    desk.edit(SOLUTION, |solution| solution["cells"].as_array_mut().unwrap().reverse());
    desk.run(&format!("levels make --from {START} --out out"));
    assert_eq!(desk.read("out/level-010-solution.json"), desk.read(SOLUTION));
    desk.run("levels check out");

    desk.edit(SOLUTION, |solution| solution["cells"][5]["slots"][1]["capacity"] = 99.into());
    let before = files_in(&desk.path("data/made"));
    desk.exits(2, "levels make --from data/made").says("level-010-solution.json").says("--overwrite").says("kept 4");
    assert!(files_in(&desk.path("data/made")) == before);
    desk.run(&format!("levels make --from {START} --overwrite")).says("level-010-solution.json.kept");
    assert_eq!(desk.read(&format!("{SOLUTION}.kept")).as_bytes(), before[Path::new("level-010-solution.json")]);
    desk.run("levels check data/made");

    desk.write("data/made/level-010.txt", "mine");
    desk.exits(2, &format!("levels make --from {START}")).says("level-010.txt does not agree with the level");
    desk.run(&format!("levels make --from {START} --overwrite"));
    assert_eq!(desk.read("data/made/level-010.txt.kept"), "mine");
}

#[test]
fn ordinary_variants_of_a_start_give_plain_files() {
    let desk = Desk::new();
    desk.write("mine/marked.json", format!("\u{feff}{}", desk.read(START)));
    desk.write("mine/marked-solution.json", format!("\u{feff}{}", desk.read(SOLUTION)));
    desk.write(
        "mine/WIDE.JSON",
        [0xFEFF].into_iter().chain(desk.read(START).encode_utf16()).flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    desk.run("levels make --from mine --out mine/out").says("Made 2 levels");
    desk.run("levels make --from mine --out mine/out").says("kept 2");
    for (copy, clean) in [("marked", START), ("marked-solution", SOLUTION), ("WIDE", START)] {
        assert_eq!(desk.read(&format!("mine/out/{copy}.json")), desk.read(clean));
    }
    desk.run("levels make --from mine/WIDE.JSON mine/marked.json --out mine").has_no_warning();
    desk.run("levels check mine").says("No problem in 4 levels");
}

#[test]
fn what_is_wrong_with_a_start_is_said() {
    let desk = with_a_level_that_is_never_solved();
    desk.write("loose.json", desk.read(START).replacen('{', "{ // a note\n", 1));
    desk.copy(SOLUTION, "won.json");
    desk.run("levels make --from loose.json won.json --out out")
        .says("its copy is written anew")
        .says("won.json is won untouched");
    let checks = desk.exits(3, "levels check out --json").lines();
    assert_eq!(json!([checks[0]["problems"], checks[1]["problems"]]), json!([[], ["start_wins"]]));

    desk.exits(2, "levels make --from hard.json --out none").says("expected at most 180");
    desk.run(&format!("export {START} --source-interval 300 --out idle.json"));
    desk.exits(3, "levels make --from idle.json --time-limit 0.2 --out none").says("idle.json is not made");
    desk.exits(2, &format!("levels make --from {SOLUTION} --out none")).says("give the level's start");
    desk.exits(2, "levels make --from data/finds/dense.json --out none").says("it has no win condition");
    desk.exits(2, "levels make --from nowhere.json --out none").says("nowhere.json");
    assert!(!desk.path("none").exists());
}

/// Each key and each type in a JSON value. A list stands for the different forms of its items.
fn form(json: &Json) -> Json {
    match json {
        Json::Object(members) => members.iter().map(|(key, value)| json!([key, form(value)])).collect(),
        Json::Array(items) => {
            let forms: std::collections::BTreeSet<_> = items.iter().map(|item| form(item).to_string()).collect();
            json!({ "list": forms })
        }
        Json::Number(number) => json!(if number.is_f64() { "real" } else { "whole" }),
        Json::String(_) => json!("text"),
        Json::Bool(_) => json!("switch"),
        Json::Null => json!("null"),
    }
}

#[test]
#[ignore = "needs CELLSWEEP_GAME_DATA: a folder with game-files/"]
fn game_files_are_mended_with_the_games_own_maps_and_keys() {
    let desk = super::with_game_files();
    desk.run("levels make --from game/levels --out out").says("Made 44 levels").says("level-018.json is won untouched");

    let checks = desk.exits(3, "levels check out --json").lines();
    assert_eq!(checks.len(), 44);
    for (check, level) in checks.iter().zip(1..) {
        assert_eq!(check["problems"], if level == 18 { json!(["start_wins"]) } else { json!([]) }, "level {level}");
        assert_eq!(
            desk.read(&format!("out/level-{level:03}.json")),
            desk.read(&format!("game/levels/level-{level:03}.json"))
        );
    }
    for map in ["level-005.txt", "level-012.txt", "level-027.txt", "level-030.txt", "level-027-solution.txt"] {
        assert_eq!(desk.read(&format!("out/{map}")), desk.read(&format!("game/records/{map}")));
    }
    let newest = form(&desk.parse("game/records/level-030-definition.json"));
    for definition in ["out/level-030-definition.json", "data/made/level-025-definition.json"] {
        assert_eq!(form(&desk.parse(definition)), newest);
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_the_start_does_not_lead_out_of_the_folder_to_write() {
    let desk = Desk::new();
    desk.copy(START, "mine/cave.json");
    std::fs::create_dir(desk.path("out")).unwrap();
    std::os::unix::fs::symlink(desk.path("mine/cave.json"), desk.path("out/cave.json")).unwrap();
    desk.run("levels make --from mine/cave.json --out out");
    assert_eq!(["mine", "out"].map(|folder| files_in(&desk.path(folder)).len()), [1, 5]);
}

/// The map calls that a product, but the check of a definition goes by the `SourceOutput` slot alone.
#[test]
fn a_source_that_feeds_another_kind_of_slot_gets_a_definition_that_agrees() {
    let desk = Desk::new();
    for file in [START, SOLUTION] {
        desk.edit(file, |level| level["cells"][0]["slots"][0]["role"] = "AcceptOnly".into());
    }
    desk.run(&format!("levels make --from {START} --out out"));
    desk.run("levels check out");
}
