//! `bezzel list`: its streams, its flags and its files.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::{Ending, bezzel, finish, run};

fn run_in(folder: &Path, arguments: &str) -> Ending {
    finish(bezzel(arguments).current_dir(folder), b"")
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let names: BTreeSet<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.into_iter().collect()
}

#[test]
fn every_format_reads_back_as_the_same_placement() {
    let list = |format| run(&format!("list 2x4 1R 1N --format {format}")).stdout;
    let (squares, fens, diagrams) = (list("squares"), list("fen"), list("diagram"));
    let count = squares.lines().collect::<BTreeSet<_>>().len();
    assert_eq!(format!("{count}\n"), run("count 2x4 1R 1N").stdout);
    assert_eq!((fens.lines().count(), diagrams.split("\n\n").count()), (count, count));
    for ((squares, fen), diagram) in squares.lines().zip(fens.lines()).zip(diagrams.split("\n\n")) {
        for board in [&format!("2x4 --given {squares}"), fen, "-"] {
            let again =
                finish(&mut bezzel(&format!("list {board} 1R 1N --format squares")), diagram.as_bytes());
            assert_eq!(again.stdout, format!("{squares}\n"), "{board}");
        }
    }
}

#[test]
fn a_piped_diagram_keeps_its_legend_and_sheds_its_caption() {
    for (board, flags, army) in [
        ("torus:nxn", "--n 5", "2 camels"),
        ("nxn", "--n 4 --distinct --chequered", "1 white rook 1 black rook"),
        ("hexagon:2", "--distinct", "1 rook"),
        (".r/..", "--legend r=r", "1 white rook 1 black rook"),
    ] {
        let listed = run(&format!("list {board} {army} {flags} --limit 1"));
        let again = finish(&mut bezzel(&format!("list - {army}")), listed.stdout.as_bytes());
        assert!(listed.stderr.is_empty() && again.stdout.contains(" = "), "{listed:?} {again:?}");
        assert!(listed.stdout.ends_with(&again.stdout), "{listed:?} {again:?}");
    }
}

#[test]
fn the_legend_follows_the_last_diagram_of_each_n() {
    let listed = run("list 1xn 1 camel --n 0..2").stdout;
    assert_eq!(listed, "n = 1\nC\nC = camel\n\nn = 2\nC.\n\nn = 2\n.C\nC = camel\n");
}

#[test]
fn no_placement_is_an_empty_answer() {
    let ending = run("list 3x3 3 queens");
    assert_eq!((ending.code, &*ending.stdout, &*ending.stderr), (0, "", "no placement obeys the rules\n"));
    assert_eq!(run("list 3x3 3 queens --sample 2").stderr, ending.stderr);
    let none_asked = run("list 4x4 4 queens --limit 0");
    assert_eq!((none_asked.code, &*none_asked.stdout, &*none_asked.stderr), (0, "", ""));
}

#[test]
fn a_sample_depends_on_its_seed_alone() {
    let sample = |seed| run(&format!("list 8x8 8 rooks --sample 5 --format permutation{seed}")).stdout;
    assert_eq!(sample("").lines().count(), 5);
    assert_eq!(sample(""), sample(" --seed 0"));
    assert_ne!(sample(""), sample(" --seed 1"));
}

#[test]
fn flags_without_a_meaning_are_refused() {
    for flags in [
        "--verify",
        "--engine rows",
        "--seed 1",
        "--sample 1 --limit 1",
        "--json --format fen",
        "--json -o a.svg",
    ] {
        let ending = run(&format!("list 4x4 4 queens {flags}"));
        let flag = flags.split(' ').next().unwrap();
        assert!(ending.code == 2 && ending.stdout.is_empty() && ending.stderr.contains(flag), "{ending:?}");
    }
}

#[test]
fn colour_comes_only_when_it_is_wanted() {
    let list = || bezzel("list 1x1 1 queen");
    assert_eq!(finish(list().env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE"), b"").stdout, "Q\n");
    assert!(finish(list().env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"), b"").stdout.contains('♛'));
}

#[test]
fn a_closed_pipe_ends_an_endless_list_quietly() {
    let mut child = bezzel("list 30x30 30 rooks --format permutation").spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first.split(' ').count(), 30);
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn the_extension_chooses_the_format() {
    let folder = tempfile::tempdir().unwrap();
    let starts: &[(&str, &[u8])] = &[
        ("a.SVG", b"<svg"),
        #[cfg(feature = "png")]
        ("b.png", b"\x89PNG"),
        ("c.Tex", b"\\documentclass"),
    ];
    for (name, start) in starts {
        fs::write(folder.path().join(name), "old").unwrap();
        let ending = run_in(folder.path(), &format!("list 4x4 4 queens -o {name}"));
        assert_eq!((ending.code, &*ending.stdout, &*ending.stderr), (0, "", ""));
        assert!(fs::read(folder.path().join(name)).unwrap().starts_with(start), "{name}");
    }
    assert_eq!(names(folder.path()).len(), starts.len());
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_input_is_read() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("folder.svg")).unwrap();
    for name in ["a.jpg", "svg", "missing/a.svg", "folder.svg", "a.svg/", &format!("{}.svg", "a".repeat(300))]
    {
        let ending = run_in(folder.path(), &format!("list - queens -o {name}"));
        assert!(ending.code == 2 && ending.stderr.contains(&format!("`{name}`")), "{ending:?}");
    }
    assert_eq!(names(folder.path()), ["folder.svg"]);
}

#[test]
fn a_failure_leaves_the_old_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old.tex"), "old").unwrap();
    for problem in ["8x8 8 rooks", "8x8 8 rooks --limit 1000", "8x8 8 rooks --sample 1001", "999x999 1 rook"]
    {
        let ending = run_in(folder.path(), &format!("list {problem} -o old.tex"));
        assert!(ending.code == 2 && ending.stderr.contains("limit"), "{ending:?}");
    }
    assert_eq!(names(folder.path()), ["old.tex"]);
    assert_eq!(fs::read_to_string(folder.path().join("old.tex")).unwrap(), "old");
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("real"), "old").unwrap();
    std::os::unix::fs::symlink("real", folder.path().join("link.svg")).unwrap();
    assert_eq!(run_in(folder.path(), "list 1x1 1 rook -o link.svg").code, 0);
    assert!(fs::read_to_string(folder.path().join("real")).unwrap().starts_with("<svg"));
}

#[test]
fn names_stay_with_the_rows_and_columns() {
    let list =
        |flags| finish(&mut bezzel(&format!("list {flags}")), b",cook,sing\nAnn,0,1\nBob,1,0\n").stdout;
    assert_eq!(list("- 2 rooks --invert --walls"), "     cook  sing\nAnn   R     @\nBob   @     R\n");
    let pieces = r#"[{"piece":"rook","square":"a1","row":"Bob","column":"cook"},{"piece":"rook","square":"b2","row":"Ann","column":"sing"}]"#;
    assert_eq!(list("- 2 rooks --json"), format!("{{\"pieces\":{pieces}}}\n"));
    assert_eq!(list("- 1 rook --distinct --format permutation").lines().count(), 1);
}
