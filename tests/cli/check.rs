//! `bezzel check`: its exit codes, its diagrams and its pictures.

use std::fs;

use crate::{bezzel, finish, run};

#[test]
fn one_failing_n_fails_the_run_and_the_others_are_still_answered() {
    let ending = run("check nxn --given Qa1 --rule cover --n 1..4 --json --verify");
    let holds = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["holds"] == true;
    assert_eq!(ending.stdout.lines().map(holds).collect::<Vec<_>>(), [true, true, false, false]);
    assert_eq!((ending.code, ending.stderr.matches("check and reference agree").count()), (1, 4));
}

#[test]
fn a_huge_board_is_answered_without_a_diagram() {
    let ending = run("check 1000x1000 --given Qa1 --targets all1000,b3 --verify");
    assert_eq!(
        (ending.code, &*ending.stdout),
        (0, "the rules hold\nattacks: none\nunguarded: b3\nsafe: 1 square\n")
    );
    assert!(ending.stderr.starts_with("not verified"), "{ending:?}");
}

#[test]
fn a_terminal_gets_unguarded_squares_in_red() {
    let mut command = bezzel("check rows:.R@.");
    let ending = finish(command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"), b"");
    assert!(ending.stdout.contains("m + ") && ending.stdout.contains("48;5;210m(♜)"), "{ending:?}");
    assert_eq!(ending.stdout.matches("48;5;210m").count(), 2);
}

#[test]
fn a_position_that_fails_is_still_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let ending = finish(bezzel("check nxn --given Ra1,Rb1 --n 2..3 -o rooks.svg").current_dir(&folder), b"");
    assert_eq!(ending.code, 1);
    let picture = fs::read_to_string(folder.path().join("rooks.svg")).unwrap();
    assert_eq!(picture.matches("\"#R\"").count(), 4);
}

#[test]
fn targets_that_no_rule_covers_may_cut_the_group() {
    let ending = run("count 2x2 1 rook --targets a1 --distinct");
    assert_eq!(ending.stdout, "3\n");
    assert!(ending.stderr.contains("only cut the group"), "{ending:?}");
}

#[test]
fn the_fen_of_a_game_is_a_position() {
    let ending = run("check 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1' --json");
    assert_eq!(ending.code, 1);
    assert!(
        ending.stdout.contains(r#"["a8","a7"]"#) && !ending.stdout.contains(r#"["a7","b8"]"#),
        "{ending:?}"
    );
}

#[test]
fn a_permutation_is_a_position() {
    let given = run("check 4x4 4 queens --given Qb4,Qd3,Qa2,Qc1");
    for question in ["4x4 4 queens --permutation 2,4,1,3", "4x4 queens --permutation '[1, 3, 0, 2]'"] {
        let ending = run(&format!("check {question}"));
        assert_eq!((ending.code, &ending.stdout), (0, &given.stdout), "{question}");
    }
    assert_eq!(run("check nxn n queens --n 4 --permutation 1,2,3,4").code, 1);
    assert_eq!(run("check nxn n queens --n 4..5 --permutation 2,4,1,3").code, 2);
}
