//! `rooks`, `count --by-square` and `compose`: their refusals, their exit codes and their files.

use super::{bezzel, finish, run};

#[test]
fn what_has_no_meaning_is_refused_with_its_cause() {
    for (arguments, cause) in [
        ("rooks 3x3 --close 'row = col' --q", "defined for Ferrers boards"),
        ("rooks 3x3 --given Ra1", "no piece on it"),
        ("rooks 2001x2", "the limit is 2000"),
        ("count 4x4 4 queens --by-square --distinct", "no squares of its own"),
        ("count 4x4 4 queens --by-square --estimate", "cannot be used with"),
        ("count 2000x2000 1 king --by-square", "too large for a table"),
        ("compose 3x3 3 queens", "no solution"),
        ("compose 4x4 4 queens --given Qa1", "has the given pieces"),
        ("compose 2x2 2 rooks --weights 0,1/1,2", "weights"),
        ("compose 4x4 4 queens --distinct", "not one class"),
    ] {
        let ending = run(arguments);
        assert!(ending.code == 2 && ending.stdout.is_empty() && ending.stderr.contains(cause), "{ending:?}");
    }
}

#[test]
fn a_proof_that_runs_out_of_time_still_gives_its_puzzle() {
    let ending = run("compose 14x14 14 rooks --fewest --timeout 2 --json");
    let puzzle: serde_json::Value = serde_json::from_str(&ending.stdout).unwrap();
    assert_eq!(
        (ending.code, puzzle["clues"].as_u64(), puzzle["proved"].as_bool()),
        (3, Some(13), Some(false))
    );
}

#[test]
fn names_stay_text_in_a_heat_map() {
    let folder = tempfile::tempdir().unwrap();
    let table = b",cook,<b>&sing\nAnn,1,1\nBob_$,0,1\n";
    for (name, markup) in [("map.svg", "<b>"), ("map.tex", "Bob_$")] {
        let mut command = bezzel(&format!("count - 2 rooks --by-square -o {name}"));
        let ending = finish(command.current_dir(folder.path()), table);
        assert!(ending.stdout.contains("forced      Ann: cook, Bob_$: <b>&sing"), "{ending:?}");
        assert!(!std::fs::read_to_string(folder.path().join(name)).unwrap().contains(markup));
    }
}
