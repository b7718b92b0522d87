//! What is said of levels leads with wins, and leaves out stability and the files that cannot be won.

use serde_json::json;

use super::Desk;

/// Two levels that are won at their own rate, one that is not, and a board that scores far more than any.
const FILES: &str = "data/levels/myco-30-solution.json data/levels/plain-20-solution.json data/levels/plain-20.json \
                     data/finds/dense.json --ticks 40";
const LEFT_OUT: &str = "1 file without a win condition is left out.";

#[track_caller]
fn assert_no_stability(text: &str) {
    assert!(["stable", "low_strain", "five flags"].iter().all(|word| !text.contains(word)), "{text}");
}

#[test]
fn run_starts_with_wins_and_lists_other_boards_apart() {
    let desk = Desk::new();
    let printed = desk.run(&format!("run {FILES}")).stdout;
    let (levels, boards) = printed.split_once("Without a win condition:").unwrap();
    assert!(levels.starts_with("2 of 3 levels are won.") && levels.contains("best_flow"), "{levels}");
    assert!(boards.contains("dense.json") && boards.contains("stable"), "{boards}");
    assert_no_stability(levels);

    for flags in ["", "--explain"] {
        let printed = desk.run(&format!("run data/levels/plain-20-solution.json --ticks 40 {flags}")).stdout;
        assert!(
            printed.lines().nth(2).unwrap().starts_with("Won in tick 8; alive in 35 ticks; best Flow "),
            "{printed}"
        );
        assert_no_stability(&printed);
    }
}

#[test]
fn a_sweep_its_effects_and_its_page_count_only_what_can_be_won() {
    let desk = Desk::new();
    let summary = desk.run(&format!("sweep --levels {FILES} --glow-ttl 100,200 --out out")).stdout;
    assert!(summary.starts_with(&format!("4 of 6 runs are won (66.7%). {LEFT_OUT}")), "{summary}");
    assert_no_stability(&summary);
    let summary = &desk.json("sweep out/plan.json --out out")[0];
    assert_eq!(json!([summary["evaluated"], summary["can_be_won"], summary["won"]]), json!([8, 6, 4]));

    let effects = desk.run("effects out").prints(LEFT_OUT).stdout;
    assert!(effects.starts_with("won: 66.7% of 6 runs") && !effects.contains("dense.json"), "{effects}");
    for (of, runs) in [("alive_ticks", 6), ("best_flow", 6), ("total_score", 8)] {
        assert_eq!(desk.json(&format!("effects out --of {of}"))[0]["runs"], runs, "{of}");
    }
    desk.run("report out --out page.html");
    let page = desk.read("page.html");
    let body = page.split_once("</details>").unwrap().1;
    assert!(page.contains("4 of 6 runs are won (66.7%)") && body.contains(LEFT_OUT) && !body.contains("dense.json"));
    assert_no_stability(body);
}

#[test]
fn top_and_the_page_of_a_list_do_so_too() {
    let desk = Desk::new();
    desk.run(&format!("run {FILES} --out ran"));
    desk.run(&format!("sweep --levels {FILES} --out swept"));
    for folder in ["ran", "swept"] {
        let names = |flags: &str| {
            let rows = desk.json(&format!("top {folder} {flags}"));
            rows.iter().map(|row| row["name"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
        };
        assert_eq!(names(""), ["plain-20-solution.json", "myco-30-solution.json", "plain-20.json"]);
        assert_eq!(names("--by total_score")[0], "dense.json");
        assert_eq!(names("--where cells=100"), ["dense.json"]);
        assert_no_stability(&desk.run(&format!("top {folder}")).prints("best_flow").says(LEFT_OUT).stdout);
        desk.run(&format!("top {folder} --csv")).prints("dense.json");
        desk.run(&format!("report {folder} --out page.html"));
        assert!(desk.read("page.html").contains("2 of 3 runs are won (66.7%)"));
    }
}

#[test]
fn a_folder_of_starts_and_solutions_stands_for_its_solutions() {
    let desk = Desk::new();
    desk.run("sweep --levels data/levels --ticks 40 --out out")
        .says("stands for its 3 solutions; to sweep its 3 other files too, name them")
        .prints("3 of 3 runs are won");
    desk.run("sweep --levels data/levels/*.json --ticks 40 --out named").has_no_warning().prints("3 of 6 runs are won");
    desk.run("sweep --levels data/levels data/levels/plain-20.json --ticks 40 --out both")
        .prints("3 of 4 runs are won");

    desk.run("sweep --levels data/scenarios --ticks 40 --out mixed")
        .says("no solution to stand for \"market.json\", \"rivals.json\"\n");

    // A start that a folder of results has already stays in its plan.
    desk.copy("data/levels/plain-20.json", "growing/plain-20.json");
    let sweep = "sweep --levels growing --ticks 40 --extend --out grown";
    desk.run(sweep).has_no_warning().prints("0 of 1 run");
    desk.copy("data/levels/plain-20-solution.json", "growing/plain-20-solution.json");
    desk.run(sweep).has_no_warning().prints("1 of 2 runs");
}
