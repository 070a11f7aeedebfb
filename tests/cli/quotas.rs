//! Quotas, clues and weights in `check`, in files, and in a checkpoint.

use std::fs;

use crate::{bezzel, finish, run};

#[test]
fn check_says_where_each_rule_and_limit_fails() {
    let flags = [
        "--rule pairs=..1,connected,attacks=2..,cover=..1,guard=1..2",
        "--rule irredundant,minimal,saturated --per-row ..2",
        "--rule any,minimal",
        "--rule any,saturated",
        "--rule any --per-row 1 --per-column ..1 --per-diagonal ..1 --per-line ..1",
        "--rule any --quota 'a1,d3: 2' --clue 'c2: ..1' --only 'row > 2' --fixed flip-left-right",
    ];
    let verdict = |flags: &str| {
        let text = run(&format!("check 3x4 --given Ka1,Kb1,Kb2 {flags}")).stdout;
        format!("{flags}\n{}\n", &text[..text.find("\nattacks:").unwrap()])
    };
    insta::assert_snapshot!(flags.map(verdict).concat());
}

#[test]
fn shards_of_a_permanent_merge_without_the_file_of_weights() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| finish(bezzel(arguments).current_dir(&folder), b"");
    let row = |row: u64| (1..=20).map(|column| (row * column % 7).to_string()).collect::<Vec<_>>().join(";");
    fs::write(
        folder.path().join("w.csv"),
        (1..=20).map(row).collect::<Vec<_>>().join("\r\n").replace('0', "9"),
    )
    .unwrap();
    let question = "count 20x20 20 rooks --weights w.csv --engine lines";
    let whole = run(question).stdout;
    for shard in 1..=2 {
        assert_eq!(run(&format!("{question} --shard {shard}/2 --checkpoint {shard}.part")).code, 0);
    }
    fs::remove_file(folder.path().join("w.csv")).unwrap();
    assert!(whole.len() > 20);
    assert_eq!(run("merge 1.part 2.part").stdout, whole);
}

#[test]
fn questions_of_several_counts_merge_from_shards() {
    for question in [
        "count 5x5 3 kings --probability",
        "poly 4x4 3 queens --by pairs",
        "poly 4x4 2 rooks --by safe --distinct",
        "symmetry 5x5 kings --fixed flip-diagonal",
        "max 5x5 kings --fixed flip-diagonal --json",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let run = |arguments: &str| finish(bezzel(arguments).current_dir(&folder), b"");
        for shard in 1..=2 {
            let ending = run(&format!("{question} --shard {shard}/2 --checkpoint {shard}.part"));
            assert_eq!(ending.code, 0, "{question}: {}", ending.stderr);
        }
        let merged = run("merge 1.part 2.part");
        assert_eq!((merged.code, merged.stdout), (0, run(question).stdout), "{question}: {}", merged.stderr);
    }
}

#[test]
fn burnsides_sum_is_shown_only_where_it_counts_the_classes() {
    let table = run("symmetry 4x4 4 rooks --fixed flip-diagonal").stdout;
    assert!(table.contains("\ndistinct = 5\n") && table.trim_end().ends_with(" 14"), "{table}");
}

#[test]
fn classes_of_optima_are_printed_only_by_name() {
    let ending = run("max nxn kings --n 4 --distinct --print count");
    assert!(ending.code == 2 && ending.stderr.contains("`--print distinct`"), "{ending:?}");
    assert_eq!(run("max nxn n rooks --n 4 --print distinct --symmetry none").stdout, "4 1\n");
}

#[test]
fn shards_of_a_weighted_optimum_merge_to_the_whole_answer() {
    let row = |r: u64| {
        (0..14)
            .map(|c| ((r * r * c + 28 * c * c * c + 189 * r) % 101).to_string())
            .collect::<Vec<_>>()
            .join(",")
    };
    let weights = (0..14).map(row).collect::<Vec<_>>().join("/");
    let question = format!("max 14x14 queens --weights {weights} --no-count --threads 1");
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| finish(bezzel(arguments).current_dir(&folder), b"");
    for shard in 1..=2 {
        assert_eq!(run(&format!("{question} --shard {shard}/2 --checkpoint {shard}.part")).code, 0);
    }
    let (merged, whole) = (run("merge 1.part 2.part").stdout, run(&question).stdout);
    assert!(whole.starts_with("a weight of 1113, proved"), "{whole}");
    assert_eq!(merged.lines().next(), whole.lines().next());
}

#[test]
fn the_fewest_are_counted_where_their_number_implies_a_quota() {
    // Any ten queens, one on each row, cover the board.
    assert_eq!(run("count 10x4 min queens --per-row 1").stdout, format!("{}\n", 4u32.pow(10)));
    let fewest = "min 4x4 rooks --rule peace --regions AABB/AABB/CCDD/CCDD --json --engine";
    for engine in ["frontier", "reference"] {
        assert!(run(&format!("{fewest} {engine}")).stdout.contains(r#""count":"16""#), "{engine}");
    }
}

#[test]
fn a_graph_says_which_quota_it_leaves_to_the_army() {
    let says =
        |flags: &str| run(&format!("export 2x2 2 kings --format graph {flags}")).stdout.contains("imply");
    assert!(says("--per-row 1") && !says("--per-row ..1"));
}

#[test]
fn a_shard_counts_no_more_pairs_than_its_pieces_can_make() {
    let folder = tempfile::tempdir().unwrap();
    let shard = "poly 5x5 3 queens --by pairs --shard 1/2 --checkpoint part -v";
    let remarks = finish(bezzel(shard).current_dir(&folder), b"").stderr;
    assert!((1..=5).contains(&remarks.matches("for a component").count()), "{remarks}");
}

#[test]
fn a_joined_board_with_no_cell_has_one_class_under_shifts() {
    for glue in ["cylinder", "torus", "mobius", "klein"] {
        for size in ["0x0", "0x3", "2x0"] {
            let ending = run(&format!("count {glue}:{size} kings --distinct --group all,shifts"));
            assert_eq!((ending.code, &*ending.stdout), (0, "1\n"), "{glue}:{size}");
        }
    }
}
