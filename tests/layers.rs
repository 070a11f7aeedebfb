//! Data flows one way: a module imports only those that `lib.rs` lists before it.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|extension| extension != "rs") => Vec::new(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

/// What follows each `crate::` outside the tests and the comments.
fn imports(file: &Path) -> Vec<String> {
    let text = fs::read_to_string(file).unwrap();
    let code = text.lines().take_while(|line| *line != "mod tests {");
    let code: String = code.filter(|line| !line.trim_start().starts_with("//")).collect();
    let name = |rest: &str| rest.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    if file.ends_with("tests.rs") { Vec::new() } else { code.split("crate::").skip(1).map(name).collect() }
}

#[test]
fn a_module_imports_only_earlier_ones() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = fs::read_to_string(src.join("lib.rs")).unwrap();
    let layers: Vec<&str> = lib
        .lines()
        .filter_map(|line| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'))
        .collect();
    assert!(layers.len() > 5);
    for (index, layer) in layers.iter().enumerate() {
        for file in sources(src.join(layer)) {
            for import in imports(&file) {
                assert!(layers[..=index].contains(&import.as_str()), "{} imports {import}", file.display());
            }
        }
    }
}

#[test]
fn only_the_reference_engine_sees_the_problem() {
    for file in sources(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/engine")) {
        let is_reference = file
            .components()
            .any(|part| Path::new(&part).file_stem().is_some_and(|stem| stem == "reference"));
        let barred = if is_reference { "model" } else { "problem" };
        assert!(!imports(&file).iter().any(|import| import == barred), "{} imports {barred}", file.display());
    }
}
