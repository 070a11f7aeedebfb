//! Boards as people save or paste them, and `show`.

use crate::{bezzel, finish, run};

#[test]
fn utf_16_reads_in_both_byte_orders() {
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<_> = "\u{feff}□□■\r\n■□□\r\n".encode_utf16().flat_map(order).collect();
        assert_eq!(finish(&mut bezzel("poly - rooks"), &bytes).stdout, "1 + 4r + 3r^2\n");
    }
}

#[test]
fn a_skipped_title_is_mentioned_beside_the_answer() {
    let ending = finish(&mut bezzel("count - 1 rook"), b"\nExercise 4\n..#\n#..\n");
    assert_eq!((&*ending.stdout, &*ending.stderr), ("4\n", "skipped line 2 as a title: `Exercise 4`\n"));
}

#[test]
fn what_show_prints_reads_back() {
    let shown = run("show Q.#/r@. --given camel:c1").stdout;
    assert!(shown.ends_with("Q.#\nr@C\nC = camel\n"), "{shown}");
    assert_eq!(finish(&mut bezzel("show -"), shown.as_bytes()).stdout, shown);
}

#[test]
fn lists_of_squares_are_remarked_on_truly() {
    let ending = finish(&mut bezzel("count - 1 rook --invert"), b"a1 c2");
    let remark = "read a list of squares on a 2×3 board: they are open, or closed if it is inverted\n";
    assert_eq!((&*ending.stdout, &*ending.stderr), ("4\n", remark));
}

#[test]
fn lists_and_wrapped_fens_may_be_arguments() {
    for board in ["((1,0),(0,1))", "[(1,2),(2,1)]", "'[FEN \"2\"]'"] {
        assert_eq!(run(&format!("count {board} 1 rook")).stdout, "2\n", "{board}");
    }
}

#[test]
fn a_list_names_no_square_against_the_labels() {
    let list = |flags| finish(&mut bezzel(&format!("list - 1 rook {flags}")), b"1 .#\n2 ##\n");
    assert_eq!(["--format squares", "--format ranks", "--json"].map(|flags| list(flags).code), [2; 3]);
    assert_eq!(list("--format permutation").stdout, "1 0\n");
}

#[test]
fn an_optimum_or_an_explanation_names_no_square_against_the_labels() {
    for question in ["max - rooks", "min - rooks --json", "coverage - 1 rook", "explain - rooks --cell a1"] {
        let ending = finish(&mut bezzel(question), b"  a b\n1 . #\n2 . .\n");
        assert!(ending.code == 2 && ending.stderr.contains("labelled from the top"), "{ending:?}");
    }
}

#[test]
fn regions_may_come_on_standard_input() {
    let ending = finish(&mut bezzel("count 2x2 1 rook --regions -"), b"My level\nA,A\n,A\n");
    assert_eq!(
        (&*ending.stdout, &*ending.stderr),
        ("3\n", "in the regions, skipped line 1 as a title: `My level`\n")
    );
}

#[test]
fn colors_are_colours() {
    let count =
        |group| run(&format!("count 3x3 1 white king 1 black king --distinct --group all,{group}")).stdout;
    assert!(count("Colors") == count("colours") && count("colours") != count("all"));
}

#[test]
fn show_draws_in_a_file() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(finish(bezzel("show .#/Q. -o board.svg").current_dir(folder.path()), b"").code, 0);
    assert!(std::fs::read_to_string(folder.path().join("board.svg")).unwrap().contains("<svg"));
}

#[test]
fn refusals() {
    let files = [
        "Exercise 4\n\n. . #\n# .\n",
        "\n..#\n#o.\n",
        "Cat\n..#\n#..\n",
        "4\n..#\n#..\n",
        "..#\n#-.\n",
        "X\n X\n",
        "..# #..\n",
        "1,,1\n0,1,1\n",
        "Q.\n..\n\n.Q\n..\n",
        "[[[1]]]",
        "[[1, ..., 1]]",
        "a1 b0",
        "..\nlegend: o=opne\n",
        ".\0#\0\n\0",
        "1,NaN\n1,0\n",
        "Board: ..#\n.#.\n",
        ". #   . .\n. .   # .\n",
        "Key: 0 = free\n01\n00\n",
    ];
    let flags = [
        "2x2 rooks --legend o=open",
        "o./.. rooks --legend o",
        "o./.. rooks --legend o=open,o=wall",
        "r./.R 1 white rook 1 black rook",
        "2x2 rooks --close 'row + col mod 2 = 0'",
        "2x2 rooks --close 'row = col mod 3'",
        "2x2 betza:zB",
        "2x2 betza:fN",
        "2x2 betza:WY",
    ];
    let cases = files.map(|text| ("- rooks", text)).into_iter().chain(flags.map(|flags| (flags, "")));
    let refusal = |(arguments, text): (&str, &str)| {
        let ending = finish(&mut bezzel(&format!("count {arguments}")), text.as_bytes());
        assert_eq!((ending.code, &*ending.stdout), (2, ""), "{arguments} {text}");
        format!("$ bezzel count {arguments} <<< {text:?}\n{}\n", ending.stderr)
    };
    let messages: String = cases.map(refusal).collect();
    insta::assert_snapshot!(messages);
}

#[test]
fn pairs_are_cells_only_when_their_order_is_given() {
    let pairs = |flags| finish(&mut bezzel(&format!("poly - rooks {flags}")), b"1 1\n2 1\n2 2\n3 2\n");
    assert_eq!(pairs("--cells x,y --from 1").stdout, "1 + 4r + 3r^2\n");
    for (flags, advice) in [
        ("", "`--cells row,col`"),
        ("--cells x,y", "`--from 0` or `--from 1`"),
        ("--cells x,y --from 2", "write 0 or 1"),
        ("--from 1", "without `--cells`"),
    ] {
        let ending = pairs(flags);
        assert!(ending.code == 2 && ending.stderr.contains(advice), "{ending:?}");
    }
    assert_eq!(run("count torus:1x3:(0,0),(0,2) 2 kings --cells row,col").stdout, "0\n");
}

#[test]
fn a_star_battle_address_gives_the_regions() {
    let address = "https://puzz.link/p?starbattle/3/2/2/c8";
    let ending = run(&format!("count 2x3 rooks --regions {address} --per-region 1"));
    assert_eq!(ending.stdout, run("count 2x3 rooks --regions AAB/ABB").stdout);
    assert!(ending.stderr.contains("stars to 2"), "{ending:?}");
}

#[test]
fn regions_come_as_latex_or_under_names() {
    let expected = run("list 2x3 rooks --regions AAB/ABB").stdout;
    for grid in [r"\begin{array}{ccc} A & A & B \\ A & B & B \end{array}", ",V1,V2,V3\n1,7,7,8\n2,7,8,8"] {
        assert_eq!(
            finish(&mut bezzel("list 2x3 rooks --regions -"), grid.as_bytes()).stdout,
            expected,
            "{grid}"
        );
    }
}
