//! cellsweep removes or replaces only what it has a checksum of. Any other file is refused, or kept under another name.

use std::path::Path;

use super::{Desk, RECORD, SMALL, all_files_in, files_in};

const SEARCH: &str = "search --preset stocked --size 5 --ticks 60";
const SOLVE: &str = "solve data/scenarios/village.json --evaluations 20000";

/// Each command that writes into a folder, with the names that it cannot do without.
fn writing_commands() -> [(String, &'static [&'static str]); 10] {
    const PART: &str = "runs/part-000000000000.parquet";
    [
        (format!("sweep {SMALL} --out"), &["plan.json", PART, "runs/empty.parquet", "census", ".work"]),
        (
            "run data/scenarios --out".into(),
            &["plan.json", PART, "runs/empty.parquet", "census", ".work", "scenarios/run-001.json"],
        ),
        (format!("{SEARCH} --out"), FOR_A_SEARCH),
        ("search --preset puzzle --size 4 --evaluations 5 --out".into(), FOR_A_SEARCH),
        (
            "sweep --levels data/levels --ticks 5 --out".into(),
            &["plan.json", PART, "runs/empty.parquet", "census", ".work"],
        ),
        (format!("{SOLVE} --out"), &["village-solution.json"]),
        (format!("{SOLVE} --evaluations 1 --out"), &["village-solution.json"]),
        (
            "levels make 1 --out".into(),
            &["level-001-solution.json", "level-001.txt", "level-001-solution.txt", "level-001-definition.json"],
        ),
        (
            "levels make --from data/scenarios/village.json --out".into(),
            &[
                "village.json",
                "village-solution.json",
                "village.txt",
                "village-solution.txt",
                "village-definition.json",
            ],
        ),
        ("top swept --by run_id:min --count 2 --export".into(), &["002-run-1.json", "002-run-1.txt"]),
    ]
}

const FOR_A_SEARCH: &[&str] = &[
    "plan.json",
    "runs/part-000000000000.parquet",
    "runs/empty.parquet",
    "census",
    ".work",
    "best.json",
    "closest.json",
    "finds/find-000.json",
];

/// Names that cellsweep uses, or did, or that file browsers leave, and that no command above needs.
const IN_NOBODYS_WAY: [&str; 13] = [
    ".DS_Store",
    "Thumbs.db",
    "run.log",
    ".work/lock",
    ".work/aside",
    ".work/sub/notes.txt",
    ".work/claim-0-60",
    ".work/stage-000000000000/runs",
    ".work/ready-0-60/census",
    "runs/mine.txt",
    "cells/part-000000000000.parquet",
    "scenarios/run-009.json",
    "village-closest.json",
];

/// Text, and a scenario that is just as `export` prints it but for a comment.
fn users_file(desk: &Desk, name: &str) -> String {
    let is_scenario = name.ends_with(".json") && name != "plan.json";
    if is_scenario { desk.read("data/finds/dense.json") + "// mine" } else { "mine".to_owned() }
}

#[test]
fn no_command_changes_a_users_file_under_a_name_that_cellsweep_uses() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --out swept"));
    let needed_by_some: std::collections::BTreeSet<_> =
        writing_commands().iter().flat_map(|(_, names)| *names).collect();
    for ((command, needed), overwrite) in writing_commands().iter().flat_map(|case| [(case, ""), (case, "--overwrite")])
    {
        let command = format!("{command} out {overwrite}");
        for name in *needed {
            desk.write(Path::new("out").join(name), users_file(&desk, name));
            let before = files_in(&desk.path("out"));
            desk.exits(2, &command).says("out");
            assert!(files_in(&desk.path("out")) == before, "{command} with {name}");
            std::fs::remove_dir_all(desk.path("out")).unwrap();
        }

        let others = needed_by_some.iter().copied().filter(|name| !needed.contains(name) && **name != ".work");
        for name in others.chain(&IN_NOBODYS_WAY) {
            desk.write(Path::new("out").join(name), users_file(&desk, name));
        }
        let before = files_in(&desk.path("out"));
        // The second time, cellsweep's own results are there too.
        for _ in 0..if overwrite.is_empty() { 1 } else { 2 } {
            let output = desk.command(&command).output().unwrap();
            assert!(matches!(output.status.code(), Some(0 | 3)), "{command}: {output:?}");
            let after = files_in(&desk.path("out"));
            assert!(after.len() > before.len(), "{command}");
            assert_eq!(before.iter().find(|&(name, bytes)| after.get(name) != Some(bytes)), None, "{command}");
        }
        std::fs::remove_dir_all(desk.path("out")).unwrap();
    }
}

#[test]
fn a_file_that_the_user_names_is_replaced_only_if_asked() {
    let desk = Desk::new();
    // Both would take minutes, so the refusal comes before the work.
    for command in ["report --ticks 2e9", "export --preset dense --size 1000 --resources 16384"] {
        desk.write("mine", "mine");
        desk.exits(2, &format!("{command} --out mine")).says("--overwrite");
        desk.exits(2, &format!("{command} --out data")).says("is a folder");
        desk.exits(1, &format!("{command} --out mine/below")).says("cannot write in");
        assert_eq!(desk.read("mine"), "mine");
    }
    for flags in ["--overwrite", ""] {
        desk.run(&format!("export --out mine {flags}"));
        assert_eq!(desk.read("mine"), desk.run("export").stdout);
    }
    assert_eq!(desk.read("mine.kept"), "mine");
    desk.exits(2, "export --seed 2 --out mine").says("--overwrite");
    desk.run("export --seed 2 --out mine --overwrite").has_no_warning();
    desk.exits(2, "report --out mine").says("--overwrite");
}

#[test]
fn an_input_is_never_touched() {
    let desk = Desk::new();
    desk.run(&format!("{SEARCH} --out found"));
    desk.run("run data/scenarios --out ran");
    desk.run(&format!("sweep {SMALL} --out swept"));
    desk.copy("data/scenarios/village.json", "levels/a.json");
    desk.copy("data/scenarios/village.json", "levels/a-solution.json");
    let before = files_in(&desk.path(""));
    for command in [
        "search --from found/best.json --ticks 100000000 --out found",
        "run ran/scenarios --out ran",
        "run ran/../ran/scenarios/run-001.json --out ./ran",
        "sweep swept/plan.json --count 2 --out swept",
        "report data/scenarios/market.json --out data/scenarios/market.json",
        "export data/scenarios/market.json --out data/scenarios/market.json",
        "report data/levels/plain-20.json --out data/levels/plain-20-solution.json",
        "report data/made --out data/made/level-005-definition.json",
        "report swept --out swept/plan.json",
        "export ran --run-id 0 --out ran/scenarios/run-001.json",
        "solve levels/a.json levels/a-solution.json --evaluations 0 --out levels",
    ] {
        desk.exits(2, &format!("{command} --overwrite")).says("is an input");
        assert!(before.iter().all(|(name, bytes)| std::fs::read(desk.path(name)).unwrap() == *bytes), "{command}");
    }
    desk.run("sweep swept/plan.json --out swept --overwrite").says("Made 60 runs");
}

#[test]
fn own_results_are_replaced_but_not_once_they_are_edited() {
    let desk = Desk::new();
    for (command, file) in
        [(SEARCH, "best.json"), (SEARCH, "finds/find-000.json"), ("run data/scenarios", "scenarios/run-002.json")]
    {
        let path = format!("out/{file}");
        desk.run(&format!("{command} --out out --overwrite"));
        desk.run(&format!("{command} --max-swap 4 --out out --overwrite"));
        let edited = desk.read(&path).replace("\"capacity\":100", "\"capacity\":101");
        desk.write(&path, &edited);
        desk.exits(2, &format!("{command} --out out --overwrite")).says("has been changed");
        desk.run(&format!("sweep {SMALL} --out out --overwrite"));
        assert_eq!((desk.read(&path), files_in(&desk.path("out")).len()), (edited, 4));
        std::fs::remove_file(desk.path(&path)).unwrap();
    }
}

/// Commands that write into `OUT`, each with flags that make it write something else under the same names.
fn rewriting_commands() -> [(String, &'static str); 12] {
    [
        (format!("sweep {SMALL} --out OUT"), "--seed 100"),
        ("sweep --levels data/scenarios/village.json --ticks 5 --out OUT".into(), "--max-swap 3"),
        ("run data/scenarios/village.json --out OUT".into(), "--max-swap 3"),
        (format!("{SEARCH} --out OUT"), "--seed 2"),
        ("search --preset puzzle --size 4 --evaluations 5 --out OUT".into(), "--seed 2"),
        (format!("{SOLVE} --out OUT"), "--seed 2"),
        (format!("{SOLVE} --evaluations 1 --alive 200 --out OUT"), "--seed 2"),
        ("levels make 1 --out OUT".into(), "--seed 2"),
        ("levels make --from data/scenarios/village.json --out OUT".into(), "--seed 2"),
        ("top swept --by run_id:min --count 1 --export OUT".into(), "--count 2"),
        ("export --size 5 --cells 5 --out OUT/board.json".into(), "--seed 2"),
        ("report --size 5 --cells 5 --ticks 5 --out OUT/page.html".into(), "--seed 2"),
    ]
}

/// The content with its last digit but for those of a page's checksum changed.
fn with_one_number_edited(mut content: Vec<u8>) -> Vec<u8> {
    let end = if content.starts_with(b"<!doctype") { content.len() - 20 } else { content.len() };
    let at = content[..end].iter().rposition(u8::is_ascii_digit).unwrap();
    content[at] ^= 1;
    content
}

#[test]
fn an_edit_to_a_copy_of_any_output_outlives_overwriting() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --out swept"));
    for (number, (command, other_flags)) in rewriting_commands().iter().enumerate() {
        desk.command(&command.replace("OUT", &format!("{number}"))).output().unwrap();
        let written = all_files_in(&desk.path(format!("{number}")));
        assert!(!written.is_empty(), "{command}");
        for (name, content) in written.iter().filter(|(name, _)| !name.ends_with(RECORD)) {
            for flags in ["", other_flags] {
                // Only the bytes are copied, as by git or a plain `cp`.
                for (name, content) in &written {
                    desk.write(Path::new("copy").join(name), content);
                }
                let edited = with_one_number_edited(content.clone());
                desk.write(Path::new("copy").join(name), &edited);
                let again = format!("{} {flags} --overwrite", command.replace("OUT", "copy"));
                let output = desk.command(&again).output().unwrap();
                assert!(matches!(output.status.code(), Some(0 | 2 | 3)), "{again}: {output:?}");
                assert!(files_in(&desk.path("copy")).values().any(|found| *found == edited), "{again}: {name:?}");
                std::fs::remove_dir_all(desk.path("copy")).unwrap();
            }
        }
    }
}

/// Git on Windows gives every text file other line ends. A part's seal is of the very bytes, so folders of results are left out.
#[test]
fn an_unedited_copy_is_still_cellsweeps_even_with_the_line_ends_of_windows() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --out swept"));
    for (number, (command, other_flags)) in rewriting_commands().iter().enumerate() {
        desk.command(&command.replace("OUT", &format!("{number}"))).output().unwrap();
        let written = all_files_in(&desk.path(format!("{number}")));
        let is_results = written.contains_key(Path::new("plan.json"));
        for (name, content) in &written {
            let converted = || String::from_utf8_lossy(content).replace('\n', "\r\n").into_bytes();
            desk.write(Path::new("copy").join(name), if is_results { content.clone() } else { converted() });
        }
        let before = files_in(&desk.path("copy"));
        let again = format!("{} {other_flags} --overwrite", command.replace("OUT", "copy"));
        let output = desk.command(&again).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 3)), "{again}: {output:?}");
        let after = files_in(&desk.path("copy"));
        assert!(after != before, "{again}");
        let is_second = |name: &Path| [".kept", "-2.json"].iter().any(|end| name.to_string_lossy().ends_with(end));
        assert!(!after.keys().any(|name| is_second(name)), "{again}: {:?}", after.keys());
        std::fs::remove_dir_all(desk.path("copy")).unwrap();
    }
}

#[test]
fn a_designers_solution_is_never_replaced_by_one_for_other_settings() {
    let desk = Desk::new();
    for name in ["myco-50.json", "myco-50-solution.json"] {
        desk.copy(&format!("data/levels/{name}"), &format!("l/{name}"));
    }
    let before = files_in(&desk.path("l"));
    for flag in ["", "--overwrite"] {
        let refusal = desk.exits(2, &format!("solve l --source-rate 8 --win-duration 200 --ticks 900 --out l {flag}"));
        assert!(!refusal.says("myco-50.json is an input").stderr.contains("--overwrite"));
        assert!(files_in(&desk.path("l")) == before);
    }
}

#[test]
fn solving_a_made_level_again_leaves_it_whole() {
    let desk = Desk::new();
    desk.run("levels make 5,6 --out made");
    let before = desk.read("made/level-005-solution.json");
    desk.run(
        "solve made --seed 9 --evaluations 100000 --alive 190 --win-duration 200 --ticks 900 --out made --overwrite",
    );
    assert_ne!(desk.read("made/level-005-solution.json"), before);
    desk.run("levels check made");
    desk.run("levels make --from made").says("kept 2");

    // Neither the user's own definition nor another level of the same name lets the solution be replaced.
    desk.edit("made/level-006-definition.json", |definition| definition["mode"] = "Mine".into());
    desk.copy("data/scenarios/village.json", "other/level-005.json");
    let before = files_in(&desk.path("made"));
    assert_eq!(desk.json("solve made/level-006.json --seed 3 --out made --overwrite")[0]["already_solved"], true);
    desk.exits(2, "solve made/level-006.json --alive 200 --out made --overwrite").says("would not fit");
    desk.exits(2, "solve other --out made --overwrite").says("another level");
    assert!(files_in(&desk.path("made")) == before);
}

#[test]
#[ignore = "slow: a race, which takes many tries"]
fn slow_two_processes_that_make_levels_in_one_folder_leave_no_level_with_files_of_both() {
    let desk = Desk::new();
    for (out, flag) in [("kept", ""), ("replaced", "--overwrite")] {
        let start = |seed| desk.command(&format!("levels make 1..8 --seed {seed} --out {out} {flag}")).spawn().unwrap();
        for child in [1, 2, 3].map(start) {
            // With so few cells, another seed's level can be a copy, which is not made.
            let output = child.wait_with_output().unwrap();
            assert!(matches!(output.status.code(), Some(0 | 3)), "{output:?}");
        }
        desk.run(&format!("levels check {out}"));
        desk.run(&format!("levels make --from {out}")).says("Made 0 levels");
    }
}

#[test]
fn a_key_that_the_user_adds_to_a_plan_outlives_extending_and_overwriting() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --out out"));
    desk.edit("out/plan.json", |plan| {
        plan["note"] = "for the paper".into();
        plan["segments"][0]["note"] = "first try".into();
    });
    desk.run("sweep out/plan.json --count 70 --extend --out out").has_no_warning();
    let extended = desk.parse("out/plan.json");
    assert_eq!((&extended["note"], &extended["segments"][0]["note"]), (&"for the paper".into(), &"first try".into()));
    desk.run(&format!("sweep {SMALL} --out out --overwrite")).says("is kept as");
    assert_eq!(desk.parse("out/plan.json.kept"), extended);
}

#[test]
fn a_rerun_clears_the_drafts_of_a_killed_process_but_not_those_of_a_living_one() {
    let desk = Desk::new();
    desk.run("levels make 1 --out out");
    desk.write("out/.cellsweep-killed.tmp", "half");
    let living = std::fs::File::create(desk.path("out/.cellsweep-living.tmp")).unwrap();
    living.lock().unwrap();
    desk.run("levels make 1 --out out").says("kept 1");
    assert!(!desk.path("out/.cellsweep-killed.tmp").exists() && desk.path("out/.cellsweep-living.tmp").exists());
}

#[test]
fn a_search_is_refused_before_its_board_is_generated() {
    let desk = Desk::new();
    desk.write("out/best.json", "mine");
    desk.exits(2, "search --preset dense --size 1000 --resources 16384 --time-limit 1 --out out").says("best.json");
}

#[test]
fn a_run_with_nothing_to_write_leaves_the_earlier_results() {
    let desk = Desk::new();
    desk.run("run data/scenarios --out out");
    desk.exits(2, "run data/scenraios --out out --overwrite").says("left as it was");
    assert_eq!(desk.rows("out").len(), 4);
}

#[test]
fn something_else_in_a_parts_place_is_set_aside() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --out out"));
    for (flags, kept) in [("", "parquet.kept"), ("--overwrite", "parquet-2.kept")] {
        desk.write("out/runs/part-000000000000.parquet", "mine");
        desk.run(&format!("sweep {SMALL} --out out {flags}")).says("is kept as");
        assert_eq!(
            (desk.read(&format!("out/runs-part-000000000000.{kept}")), desk.rows("out").len()),
            ("mine".into(), 60)
        );
    }
    desk.run(&format!("sweep {SMALL} --shard 1/2 --out half"));
    desk.write("half/runs/part-000000000030.parquet", "mine");
    desk.run(&format!("sweep {SMALL} --out half")).says("is kept as");
    assert_eq!((desk.read("half/runs-part-000000000030.parquet.kept"), desk.rows("half").len()), ("mine".into(), 60));
}

#[test]
fn a_valid_solution_counts_as_done_and_any_other_is_noticed_before_solving() {
    let desk = Desk::new();
    desk.run(&format!("{SOLVE} --out out"));
    desk.write(
        "theirs/village-solution.json",
        format!("// mine\n{}", desk.read("data/scenarios/village-solution.json")),
    );
    desk.copy("out/village-solution.json", "by-hand/village-solution.json");
    for flags in
        ["--seed 2 --out out", "--out theirs", "--out theirs --overwrite", "--seed 2 --out by-hand --overwrite"]
    {
        let before = files_in(&desk.path(""));
        let outcome = &desk.json(&format!("{SOLVE} {flags}"))[0];
        assert!(outcome["solved"] == true && outcome["already_solved"] == true && outcome["evaluations"] == 0);
        assert!(files_in(&desk.path("")) == before);
    }

    desk.copy("data/scenarios/village.json", "stale/village-solution.json");
    let unending = "solve data/scenarios/village.json --alive 200 --time-limit 1e4";
    desk.exits(2, &format!("{unending} --out stale --overwrite")).says("is not cellsweep's");
    desk.exits(2, &format!("{unending} --out out")).says("--overwrite");
}

#[test]
fn a_closest_layout_takes_a_free_name() {
    let desk = Desk::new();
    desk.exits(3, &format!("{SOLVE} --evaluations 1 --out out"));
    let first = desk.read("out/village-closest.json");
    desk.exits(3, &format!("{SOLVE} --evaluations 2 --alive 200 --out out")).says("village-closest-2.json");
    assert_eq!(desk.read("out/village-closest.json"), first);
    desk.exits(3, &format!("{SOLVE} --evaluations 2 --alive 200 --out out --overwrite"));
    assert_eq!(desk.read("out/village-closest.json"), desk.read("out/village-closest-2.json"));
}

#[test]
fn the_solution_of_an_edited_level_is_still_known() {
    let desk = Desk::new();
    desk.run(&format!("{SOLVE} --out out"));
    desk.write("data/scenarios/village.json", desk.read("data/scenarios/village.json").replace("mill", "granary"));
    desk.run(&format!("{SOLVE} --out out --overwrite"));
    assert!(desk.read("out/village-solution.json").contains("granary"));
}

#[cfg(unix)]
#[test]
fn nothing_is_emptied_or_replaced_through_a_link() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --out other"));
    desk.copy("data/scenarios/village.json", "other/level.json");
    let before = files_in(&desk.path("other"));
    let link = |target: &str, name: &str| {
        std::fs::create_dir_all(desk.path(name).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(desk.path(target), desk.path(name)).unwrap();
    };
    for (target, name, command) in [
        ("other", "a/.work", format!("sweep {SMALL} --out a")),
        ("other/runs", "b/runs", format!("sweep {SMALL} --out b")),
        ("other/level.json", "c/best.json", format!("{SEARCH} --out c")),
        ("other/level.json", "d/village-solution.json", format!("{SOLVE} --out d")),
    ] {
        link(target, name);
        desk.exits(2, &format!("{command} --overwrite")).says("is a link");
    }
    link("other/runs", "e/.work/stage-000000000000");
    link("other/level.json", "e/.work/lock");
    link("other/runs", "e/cells");
    desk.run(&format!("sweep {SMALL} --out e --overwrite"));
    assert!(files_in(&desk.path("other")) == before);

    link("real.json", "named.json");
    desk.run("export --out named.json");
    assert!(
        desk.path("named.json").is_symlink() && desk.read("real.json") == desk.run("export --out /dev/stdout").stdout
    );
}
