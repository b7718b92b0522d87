//! The rules of `docs/architecture.md` that the compiler does not enforce.

use std::path::{Path, PathBuf};

/// The commands, compiled as a program of its own would be. So `cargo clippy --all-targets` fails if they use anything that is not public.
#[cfg(all(clippy, feature = "cli"))]
#[expect(dead_code, reason = "it is only compiled")]
#[path = "../src/cli/mod.rs"]
mod cli;

fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).into_iter().map(|text| (path.to_owned(), text)).collect(),
    }
}

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The first name of every path that starts at the crate's root, also within `crate::{…}`.
fn names_used(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    for (at, root) in text.match_indices("crate::") {
        let mut depth = 0;
        let mut name = Some(String::new());
        for c in text[at + root.len()..].chars() {
            match (c, &mut name) {
                ('a'..='z' | 'A'..='Z' | '0'..='9' | '_', Some(name)) => name.push(c),
                (' ' | '\r' | '\n', Some(name)) if name.is_empty() => {}
                _ => {
                    names.extend(name.take().filter(|name| !name.is_empty()));
                    depth += i32::from(c == '{') - i32::from(c == '}');
                    if depth <= 0 {
                        break;
                    }
                    name = (depth == 1 && "{,".contains(c)).then(String::new);
                }
            }
        }
    }
    names
}

#[test]
fn every_form_of_import_is_seen() {
    let text = "use crate::{a::{x, y}, b,\n    c::z};\nuse crate::d::{e, f};\nlet _ = crate::g::h(1, i);";
    assert_eq!(names_used(text), ["a", "b", "c", "d", "g"]);
}

/// A name that the root only passes on is refused too, as it would hide which module is used.
#[test]
fn a_module_uses_only_those_before_it() {
    let declared = include_str!("../src/lib.rs")
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    let modules: Vec<_> = declared.collect();
    for (at, module) in modules.iter().enumerate() {
        let folder = source_folder().join(module);
        let files = [sources(&folder), sources(&folder.with_extension("rs"))].concat();
        assert!(!files.is_empty(), "{module}");
        for (path, text) in files {
            let within = path.strip_prefix(source_folder()).unwrap();
            if within.iter().any(|name| name == "tests" || name == "tests.rs") {
                continue;
            }
            let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            let code = code.join("\n");
            for name in names_used(&code) {
                assert!(modules[..=at].contains(&name.as_str()), "{} uses {name}", path.display());
            }
            let way_to_the_root = "super::".repeat(within.iter().count() - usize::from(path.ends_with("mod.rs")));
            let outside_tests = code.split("#[cfg(test)]\nmod tests {").next().unwrap().split("#[cfg(all(test").next();
            assert!(
                !outside_tests.unwrap().contains(&way_to_the_root),
                "{} leaves its module by super",
                path.display()
            );
        }
    }
}

#[test]
fn only_the_lane_back_ends_lift_the_ban_on_unsafe_code() {
    let mut files: Vec<_> = sources(&source_folder())
        .into_iter()
        .filter(|(_, text)| text.contains("unsafe_code"))
        .map(|(path, _)| path)
        .collect();
    files.sort();
    assert_eq!(files, ["avx2.rs", "avx512.rs"].map(|name| source_folder().join("sim/engine/lanes/backend").join(name)));
}
