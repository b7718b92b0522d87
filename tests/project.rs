//! The rules of `docs/architecture.md` that the compiler does not enforce.

use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).into_iter().map(|text| (path.to_owned(), text)).collect(),
    }
}

fn source_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

#[test]
fn a_module_uses_only_those_before_it() {
    let declared = include_str!("../src/lib.rs")
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
    let modules: Vec<_> = declared.collect();
    for (at, module) in modules.iter().enumerate().skip_while(|(_, module)| **module != "model") {
        let files = [source_folder().join(module), source_folder().join(format!("{module}.rs"))]
            .map(|path| sources(&path))
            .concat();
        assert!(!files.is_empty(), "{module}");
        for (path, text) in
            files.iter().filter(|(path, _)| !path.ends_with("tests.rs") && !path.parent().unwrap().ends_with("tests"))
        {
            let later = modules[at + 1..].iter().find(|later| text.contains(&format!("crate::{later}")));
            assert_eq!(later, None, "{} uses a later module", path.display());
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
    assert_eq!(files, ["avx2.rs", "avx512.rs"].map(|name| source_folder().join("engine/lanes/backend").join(name)));
}
