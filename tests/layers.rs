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

/// A file without its tests and its comments.
fn code(file: &Path) -> String {
    let text = fs::read_to_string(file).unwrap();
    let code = text.lines().take_while(|line| *line != "mod tests {");
    code.filter(|line| !line.trim_start().starts_with("//")).collect()
}

fn names_after(prefix: &str, code: &str) -> Vec<String> {
    let name = |rest: &str| rest.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    code.split(prefix).skip(1).map(name).collect()
}

/// The modules that a file names through `crate::`.
fn imports(file: &Path) -> Vec<String> {
    if file.ends_with("tests.rs") { Vec::new() } else { names_after("crate::", &code(file)) }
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

/// The code of each file in these folders of `src`, without its tests and comments.
fn code_in(is_wanted: impl Fn(&str) -> bool) -> Vec<(PathBuf, String)> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let is_in = |file: &PathBuf| {
        is_wanted(&file.strip_prefix(&src).unwrap().iter().next().unwrap().to_string_lossy())
    };
    let files = sources(src.clone()).into_iter().filter(|file| is_in(file) && !file.ends_with("tests.rs"));
    files.map(|file| (file.clone(), code(&file))).collect()
}

#[test]
fn the_command_uses_only_what_is_public() {
    for (file, code) in code_in(|folder| folder == "command") {
        assert!(imports(&file).iter().all(|import| import == "command"), "{}", file.display());
        for name in names_after("bezzel::", &code) {
            let is_module = name.starts_with(char::is_lowercase)
                && !["backend", "files", "types"].contains(&name.as_str());
            assert!(!is_module, "{} uses {name}", file.display());
        }
    }
}

/// Each of these compiles for WebAssembly, and then fails or panics in a browser. A thread that is started
/// through `Builder` only fails to start, and the work goes on without it.
#[test]
fn the_core_opens_no_file_needs_no_thread_and_reads_no_system_clock() {
    for (file, code) in code_in(|folder| !["files", "command"].contains(&folder)) {
        if file.iter().any(|part| part == "gpu") {
            continue;
        }
        for barred in ["std::fs", "std::process", "println!", "thread::spawn", "thread::sleep", "SystemTime"]
        {
            assert!(!code.contains(barred), "{} uses {barred}", file.display());
        }
        let has_own_clock = code.contains("clock::Instant") || file.ends_with("run/clock.rs");
        assert!(!code.contains("Instant") || has_own_clock, "{}", file.display());
    }
}

#[test]
fn a_message_names_options_as_fields_and_never_as_flags() {
    let mut mentions = 0;
    for (file, code) in code_in(|folder| folder != "command") {
        // Serde and the formatter have methods whose names end in `field`.
        let code = code.replace("_field(", "(").replace(".field(", "(");
        for rest in ["field(\"", ".about(\""].iter().flat_map(|opening| code.split(opening).skip(1)) {
            let name = rest.split('"').next().unwrap();
            assert!(name == "command" || bezzel::Field::named(name).is_ok(), "{}: {name}", file.display());
            mentions += 1;
        }
        for field in bezzel::Request::FIELDS {
            assert!(
                !code.contains(&format!("`--{}", field.name)),
                "{} spells --{}",
                file.display(),
                field.name
            );
        }
    }
    assert!(mentions > 50);
}
