//! The rules of `docs/architecture.md` that the compiler does not enforce.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The commands, compiled as a program of its own would be. So `cargo clippy --all-targets` fails if they
/// use anything that is not public.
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

/// Each file's module path, with its code, but for comments and tests.
fn modules() -> BTreeMap<Vec<String>, String> {
    let mut modules = BTreeMap::new();
    for (path, text) in sources(&source_folder()) {
        let within = path.strip_prefix(source_folder()).unwrap().with_extension("");
        let names = within.iter().map(|name| name.to_str().unwrap().to_owned());
        let module: Vec<_> = names.filter(|name| !["mod", "lib"].contains(&name.as_str())).collect();
        if path.extension().is_some_and(|extension| extension == "rs") && !module.iter().any(|name| name == "tests") {
            let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            let lines = lines.take_while(|line| !line.ends_with("mod tests {"));
            modules.insert(module, lines.collect::<Vec<_>>().join("\n"));
        }
    }
    modules
}

/// The paths of a `use` tree, such as `a::{b, c::{d, e}}`.
fn paths_in(tree: &str) -> Vec<Vec<String>> {
    let mut paths = Vec::new();
    let mut path = Vec::new();
    let mut brace_depths = Vec::new();
    for piece in tree.replace("::", " ").split_inclusive(['{', '}', ',']).chain([","]) {
        let names = piece.trim_end_matches(['{', '}', ',']).split_whitespace().take_while(|&name| name != "as");
        let before = path.len();
        path.extend(names.map(str::to_owned));
        if piece.ends_with('{') {
            brace_depths.push(path.len());
            continue;
        }
        if path.len() > before {
            paths.push(path.iter().filter(|name| *name != "self").cloned().collect());
        }
        if piece.ends_with('}') {
            brace_depths.pop();
        }
        path.truncate(brace_depths.last().copied().unwrap_or(0));
    }
    paths
}

#[test]
fn every_form_of_import_is_seen() {
    let paths = paths_in("crate::{a::{self, x as y}, b,\n    c::z}");
    assert_eq!(
        paths.iter().map(|path| path.join("/")).collect::<Vec<_>>(),
        ["crate/a", "crate/a/x", "crate/b", "crate/c/z"]
    );
    let used = spelled_out("use crate::d::e;\npub(in crate::f) fn f() { crate::g::h(1, crate::i::J::new()) }");
    assert_eq!(used.iter().map(|path| path.join("/")).collect::<Vec<_>>(), ["g/h", "i/J"]);
}

/// What a module imports or passes on, as paths from the crate's root, each with whether it is passed on.
fn imports(module: &[String], code: &str) -> Vec<(Vec<String>, bool)> {
    let mut imports = Vec::new();
    for (at, _) in code.match_indices("use ") {
        let visibility = code[..at].rsplit('\n').next().unwrap().trim_start();
        if !visibility.is_empty() && !visibility.starts_with("pub") {
            continue;
        }
        for path in paths_in(code[at + "use ".len()..].split(';').next().unwrap()) {
            let mut whole = module.to_vec();
            for name in path {
                match name.as_str() {
                    "crate" => whole.clear(),
                    "super" => whole.truncate(whole.len() - 1),
                    _ => whole.push(name),
                }
            }
            imports.push((whole, !visibility.is_empty()));
        }
    }
    imports
}

/// The paths from the crate's root that the code spells out where it uses them.
fn spelled_out(code: &str) -> Vec<Vec<String>> {
    let mut paths = Vec::new();
    for (at, root) in code.match_indices("crate::") {
        if code[..at].ends_with("use ") || code[..at].ends_with("(in ") {
            continue;
        }
        let written = code[at + root.len()..].split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).next();
        let mut path: Vec<_> = written.unwrap().split("::").map(str::to_owned).collect();
        // What follows a type is one of its members.
        if let Some(of_type) = path.iter().position(|name| name.starts_with(char::is_uppercase)) {
            path.truncate(of_type + 1);
        }
        paths.push(path);
    }
    paths
}

/// For each module, those that define what it uses. A name that is only passed on is followed to its definition.
fn dependencies() -> BTreeMap<Vec<String>, BTreeSet<Vec<String>>> {
    let modules = modules();
    let all: BTreeMap<_, _> = modules.iter().map(|(module, code)| (module.clone(), imports(module, code))).collect();
    let home_of = |path: &[String]| {
        let mut path = path.to_vec();
        loop {
            let depth = (0..=path.len()).rfind(|&depth| all.contains_key(&path[..depth])).unwrap();
            let passed_on =
                all[&path[..depth]].iter().find(|(other, _)| other.last() == path.get(depth) && *other != path);
            match passed_on {
                Some((other, _)) if depth + 1 == path.len() => path.clone_from(other),
                _ => return path[..depth].to_vec(),
            }
        }
    };
    let mut dependencies = BTreeMap::new();
    for (module, imports) in &all {
        let imported = imports.iter().filter(|(_, is_passed_on)| !is_passed_on).map(|(path, _)| path.clone());
        let used = imported.chain(spelled_out(&modules[module])).map(|path| home_of(&path));
        dependencies.insert(module.clone(), used.filter(|used| used != module).collect());
    }
    dependencies
}

#[test]
fn a_folder_uses_only_those_before_it() {
    let declared = include_str!("../src/lib.rs").lines();
    let order: Vec<_> =
        declared.filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';')).collect();
    let rank = |module: &[String]| order.iter().position(|folder| module.first().is_some_and(|first| first == folder));
    let dependencies = dependencies();
    assert!(dependencies.values().flatten().count() > 1_000);
    for (module, all_used) in &dependencies {
        for used in all_used {
            assert!(rank(used) <= rank(module), "{module:?} uses {used:?}");
        }
    }
}

/// Takes away the files that use none of the rest, and those that none of the rest use, until only circles are left.
#[test]
fn no_files_use_each_other_in_a_circle() {
    let mut left = dependencies();
    loop {
        let before = left.clone();
        let used: BTreeSet<_> = before.values().flatten().collect();
        left.retain(|module, uses| used.contains(module) && uses.iter().any(|other| before.contains_key(other)));
        if left.len() == before.len() {
            break;
        }
    }
    assert!(left.is_empty(), "{:?}", left.keys());
}

#[test]
fn a_type_name_has_one_meaning() {
    let mut homes = BTreeMap::new();
    for (module, code) in modules() {
        for line in code.lines().filter(|line| !line.starts_with(' ')) {
            let mut words = line
                .split([' ', '<', '(', ';', ':'])
                .skip_while(|word| !["struct", "enum", "trait", "type"].contains(word));
            if let Some(name) = words.nth(1) {
                assert_eq!(homes.insert(name.to_owned(), module.clone()), None, "{name} is in {module:?} too");
            }
        }
    }
    assert!(homes.contains_key("Scenario"));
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
