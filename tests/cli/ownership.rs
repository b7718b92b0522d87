//! cellsweep removes or replaces only what it can tell that it wrote, or a file that the user named as the output.

use std::path::Path;

use super::{Desk, SMALL, files_in};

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
    desk.exits(2, "export --seed 2 --out mine").says("--overwrite");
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

/// Each file is made anew, as many editors do, which drops its extended attributes.
#[test]
fn a_page_or_an_export_is_known_by_its_text_and_so_is_an_edit() {
    let desk = Desk::new();
    desk.run(&format!("sweep {SMALL} --out one"));
    desk.run(&format!("sweep {SMALL} --seed 100 --out two"));
    let report = "report FOLDER --out page.html";
    let export = "top FOLDER --where run_id=0 --export ex --overwrite";
    for (command, file, from, to) in [
        (report, "page.html", "</body>", "<p>Mine</p></body>"),
        (export, "ex/001-run-0.json", "Edge\":8", "Edge\":3"),
        (export, "ex/001-run-0.txt", " -->", " -->\nMine"),
    ] {
        let save = |text: &str| {
            std::fs::remove_file(desk.path(file)).unwrap();
            desk.write(file, text);
        };
        desk.run(&command.replace("FOLDER", "one"));
        save(&desk.read(file));
        desk.run(&command.replace("FOLDER", "two"));
        let written = desk.read(file);
        save(&written.replace(from, to));
        desk.exits(2, &command.replace("FOLDER", "one"));
        assert!(desk.read(file).contains(to));
        save(&written);
    }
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
    desk.exits(2, &format!("sweep {SMALL} --out half")).says("part-000000000030.parquet is not cellsweep's");
    assert_eq!(desk.read("half/runs/part-000000000030.parquet"), "mine");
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
    desk.exits(2, "solve data/scenarios/village.json --alive 200 --time-limit 1e4 --out stale").says("--overwrite");
    desk.run(&format!("{SOLVE} --out stale --overwrite"));
    assert_eq!(desk.read("stale/village-solution.json"), desk.read("out/village-solution.json"));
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

#[cfg(any(target_os = "linux", target_os = "macos"))]
#[test]
fn where_files_keep_marks_the_solution_of_an_edited_level_is_still_known() {
    let desk = Desk::new();
    let keeps_marks =
        rustix::fs::setxattr(desk.path("data/plan.toml"), "user.test", b"1", rustix::fs::XattrFlags::empty()).is_ok();
    desk.run(&format!("{SOLVE} --out out"));
    desk.write("data/scenarios/village.json", desk.read("data/scenarios/village.json").replace("mill", "granary"));
    desk.exits(if keeps_marks { 0 } else { 2 }, &format!("{SOLVE} --out out --overwrite"));
    assert_eq!(desk.read("out/village-solution.json").contains("granary"), keeps_marks);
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
