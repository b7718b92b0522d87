//! Which page a folder gets. What pages show is tested in a browser, in `tests/tools`.

use super::{Desk, with_game_files};

#[test]
fn a_folder_that_is_neither_results_nor_levels_is_refused_with_the_cause() {
    let desk = Desk::new();
    desk.write("notes/read-me.txt", "mine");
    desk.exits(2, "report notes --out page.html").says("has no plan.json").says("nor has it any level");
    desk.exits(2, "report data/finds --out page.html").says("none of its scenarios has a win condition");
    desk.exits(2, "report data/levels --of won --out page.html").says("only the page of a whole sweep");
    desk.exits(2, "export data/levels").says("has no plan.json");

    // Its copies of the levels must not pass for a folder of levels.
    desk.run("run data/levels --ticks 5 --out ran");
    std::fs::remove_file(desk.path("ran/plan.json")).unwrap();
    desk.exits(2, "report ran --out page.html").says("is not a cellsweep folder");
    assert!(!desk.path("page.html").exists());
}

/// The census of that release counts no wins, so they have to be taken from the rows.
#[test]
fn the_wins_in_a_folder_of_the_first_release_are_counted() {
    let desk = Desk::new();
    let won = desk.rows("data/format-1-run").iter().filter(|row| !row["won_tick"].is_null()).count();
    desk.run("report data/format-1-run --out page.html");
    assert!(won == 1 && desk.read("page.html").contains("1 of 1 run is won (100.0%)."));
}

#[test]
fn a_pages_commands_do_not_lead_through_other_folders() {
    let desk = Desk::new();
    desk.run("report data/levels/../scenarios/market.json --out page.html");
    let page = desk.read("page.html").replace('\\', "/");
    assert!(page.contains("/data/scenarios/market.json") && !page.contains("levels/.."));
}

#[test]
#[ignore = "needs CELLSWEEP_GAME_DATA: a folder with game-files/"]
fn game_files_are_drawn_by_their_wins() {
    let desk = with_game_files();
    for (flag, won, only_as_loaded) in [("", 46, 0), ("--as-loaded", 54, 8)] {
        desk.run(&format!("run game/fixtures game/levels {flag} --out {won}"));
        desk.run(&format!("report {won} --out {won}.html"));
        let page = desk.read(&format!("{won}.html"));
        assert!(page.contains(&format!("{won} of 99 runs are won")) && !page.contains("not stable"));
        assert_eq!(page.matches("! won, but not in play").count(), only_as_loaded);
    }
}
