use super::{Desk, files_in, with_a_level_that_is_never_solved};

#[test]
fn a_solution_wins_and_differs_only_in_coordinates() {
    let desk = Desk::new();
    let level = desk.read("data/scenarios/village.json").replace("\"grid\"", "\"author\": \"\\u00e9\", \"grid\"");
    desk.write("village.json", &level);
    let solve = "solve village.json data/scenarios/market.json --alive 180 --evaluations 20000";
    desk.run(&format!("{solve} --threads 1 --out one")).prints("the start layout already wins");
    let outcome = &desk.json(&format!("{solve} --threads 3 --out three"))[0];
    assert!(files_in(&desk.path("one")) == files_in(&desk.path("three")));

    let row = &desk.json("run one/village-solution.json --ticks 200 --event-capacity 65536 --engine reference")[0];
    assert!(row["won_tick"] == outcome["won_tick"] && row["alive_ticks"].as_i64() >= Some(180));
    let without_digits = |text: String| text.replace(|c: char| c.is_ascii_digit(), "");
    assert_eq!(without_digits(desk.read("one/village-solution.json")), without_digits(level));
}

#[test]
fn an_unsolved_level_is_never_named_a_solution() {
    let desk = Desk::new();
    desk.exits(3, "solve data/scenarios/village.json --evaluations 1 --out out")
        .says("Dark at the end")
        .prints("NOT solved");
    assert_eq!(
        files_in(&desk.path("out")).into_keys().collect::<Vec<_>>(),
        [std::path::Path::new("village-closest.json")]
    );
    desk.write(
        "dry.json",
        desk.read("data/scenarios/market.json").replace("{ \"resource\": \"Salt\", \"quantityPerTick\": 2 }", ""),
    );
    desk.exits(3, "solve dry.json --out out").says("needs \"Salt\" to react, which nothing can supply");
    desk.exits(2, "solve data/scenarios/rivals.json --out out").says("no win condition");
}

#[test]
fn solving_uses_all_its_evaluations_on_any_threads() {
    let desk = with_a_level_that_is_never_solved();
    for threads in [1, 3] {
        let solve = format!("solve hard.json --evaluations 2500 --threads {threads} --json --out {threads}");
        assert_eq!(desk.exits(3, &solve).lines()[0]["evaluations"], 2500);
    }
    assert!(files_in(&desk.path("1")) == files_in(&desk.path("3")));
}
