//! `bezzel explain`.

use super::{bezzel, finish, run};

#[test]
fn the_last_line_is_what_poly_prints() {
    for problem in [
        "2x3 rooks bishops --variables s,t",
        "8x8 8 queens",
        "6x6 rooks bishops",
        "4x4 1..2 kings 2 knights amazons --given Ka1",
        ".@../r..#/..b. rooks bishops",
        "3x3 queens --given Qa1,Qb2",
        "0x0 rooks",
        "6x6 6 rooks --close 'row = col' --given Ra1",
        "6x6 6 rooks --close 'row = col' --per-row 1",
        "5x5 4 rooks --close 'row = col' --rule peace,cover",
        "5x5 rooks 1 queen --close 'row = col' --given Qa1",
        "32x32 3 rooks --close '(row * col + row) % 3 = 1'",
        "nxn n bishops --n 1..4",
    ] {
        let [explain, poly] =
            ["explain", "poly"].map(|command| run(&format!("{command} {problem} --verify")));
        assert_eq!((explain.code, poly.code), (0, 0), "{problem}: {}", explain.stderr);
        assert_eq!(explain.stdout.lines().last(), poly.stdout.lines().last(), "{problem}");
    }
}

#[test]
fn a_refusal_names_its_cause() {
    for (arguments, cause) in [
        ("2x3 rooks --cell d1", "d1 is off the board"),
        ("2x3 rooks --cell a0", "a0 is off the board"),
        ("2x3 rooks --cell 11", "`11` is not a cell"),
        ("../#. rooks --cell a1", "a1 is closed"),
        ("../@. rooks --cell a1", "a1 is a wall"),
        ("3x3 rooks --given Ra1 --cell a1", "holds a given piece"),
        ("3x3 rooks --given Ra1 --cell a3", "would attack a given piece"),
        ("3x3 1 rook --given Ra1 --cell b2", "no piece left"),
        ("3x3 rooks --given Ra1,Ra2 --cell c3", "the given pieces conflict"),
        ("3x3 rooks --cell a1 --depth 0", "at depth 0"),
        ("3x3 rooks --cell a1,B2:a2", "B2:a2 allows no piece on that board"),
        ("3x3 rooks --cell a1,B2:d4", "B2:d4 is off the board"),
        ("3x3 rooks --cell B99:a1", "a board that the tree does not have"),
        ("3x3 rooks --cell a1,B.3:a2", "a board that the tree does not have"),
        ("3x3 rooks --cell B.0:a1", "`B.0` is not a board"),
        ("3x3 rooks --cell a1,", "is not a cell"),
        ("3x3 rooks --format pari", "latex"),
        ("3x3 rooks --distinct", "cannot take `--distinct`"),
        ("3x3 rooks --chequered", "cannot take `--chequered`"),
        ("3x3 rooks --engine sweep", "cannot take `--engine`"),
        ("1000000000x0 rooks", "the limit is 1024"),
        ("33x32 rooks", "the limit is 1024"),
        ("32x32 queens --depth 4000000000", "the limit is 500 boards"),
        ("nxn rooks --n 1..2 -o tree.svg", "one value of n"),
    ] {
        let ending = run(&format!("explain {arguments}"));
        assert_eq!((ending.code, ending.stdout.as_str()), (2, ""), "{arguments}");
        assert!(ending.stderr.contains(cause), "{arguments}: {}", ending.stderr);
    }
}

#[test]
fn cells_are_coloured_only_where_colour_is_wanted() {
    let mut forced = bezzel("explain 2x3 rooks bishops");
    let coloured = finish(forced.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"), b"");
    assert!(coloured.stdout.contains("48;5;231m . \x1b[0m"), "{}", coloured.stdout);
    assert!(!run("explain 2x3 rooks bishops").stdout.contains('\x1b'));
}

const DERANGEMENTS: &str = "explain 5x5 5 rooks --close 'row = col'";

/// The derangements are OEIS A000166, and the ménage numbers A000179.
#[test]
fn few_forbidden_cells_go_by_inclusion_and_exclusion() {
    let text = run(DERANGEMENTS).stdout;
    for line in ["C(B1) = (1 + r)^5", "= 5! - 5·4! + 10·3! - 10·2! + 5·1! - 1·0!", "= 44\n"] {
        assert!(text.contains(line), "{text}");
    }
    let text = run("explain 8x8 8 rooks --close 'row = col or (row + 1) % 8 = col % 8'").stdout;
    assert!(text.contains("= 8! - 16·7! + 104·6! ") && text.ends_with("\n4738r^8\n"), "{text}");
    for flag in ["--direct", "--cell a1"] {
        let text = run(&format!("{DERANGEMENTS} {flag}")).stdout;
        assert!(!text.contains("forbidden") && text.ends_with("\n44r^5\n"), "{text}");
    }
}

#[test]
fn a_later_board_is_named_by_its_number_or_its_route() {
    let [by_number, by_route] = ["a1,B3:c2", "'(1, 1), B.3:(3,2)'"]
        .map(|cells| run(&format!("explain 2x3 rooks bishops --cell {cells}")).stdout);
    assert!(by_number.contains("B3, split on c2"), "{by_number}");
    assert_eq!(by_number, by_route);
}

#[test]
fn a_worksheet_shows_no_answer() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("tree.svg");
    for (flags, is_shown) in [("", true), ("--worksheet", false)] {
        let printed = |more: &str| run(&format!("{DERANGEMENTS} {flags} {more}")).stdout;
        let (text, beside) = (printed(""), printed(&format!("-o '{}'", file.display())));
        assert_eq!((text.contains("44"), text.contains("1 + r")), (is_shown, is_shown), "{text}");
        assert_eq!(beside.contains("44"), is_shown);
        for form in [printed("--format latex"), std::fs::read_to_string(&file).unwrap()] {
            assert_eq!(
                ["44r", "1 + r", "10·3!", r"10 \cdot"].iter().any(|part| form.contains(part)),
                is_shown
            );
        }
    }
    assert!(!run("explain 3x3 4 rooks --worksheet").stdout.contains("fit"));
}

#[test]
#[ignore = "needs pdflatex and TikZ: cargo test --test cli -- --ignored latex_fragments"]
fn latex_fragments_compile_and_fit_the_page() {
    let folder = tempfile::tempdir().unwrap();
    let problems = [
        "5x5 5 rooks --close 'row = col'",
        "5x5 5 rooks --close 'row = col' --worksheet",
        "4x6 rooks --close 'row = col or row + 1 = col'",
        "2x3 rooks bishops --cell a1 --worksheet",
        "2x3 1 leaper:1,3 black rook+king --variables x_1,long_name_2",
        "4x4 4 queens --given Qb1",
        "hexagon:2 2 kings --rule cover --depth 1",
        "2x2x2 rooks --depth 1",
        "1x250 3 kings --depth 1",
        "250x1 kings --depth 0",
        "nxn rooks --n 0..2",
    ];
    let mut inputs = String::new();
    for (index, problem) in problems.iter().enumerate() {
        let ending = run(&format!("explain {problem} --format latex"));
        assert_eq!(ending.code, 0, "{problem}: {}", ending.stderr);
        assert!(ending.stdout.is_ascii() && ending.stdout.contains(r"\usepackage{tikz}"), "{problem}");
        std::fs::write(folder.path().join(format!("{index}.tex")), ending.stdout).unwrap();
        inputs += &format!("Problem {index}.\\input{{{index}}}\n");
    }
    for options in ["12pt", "twocolumn"] {
        let document = format!(
            "\\documentclass[{options}]{{article}}\\usepackage{{tikz}}\\begin{{document}}\n{inputs}\\end{{document}}\n"
        );
        std::fs::write(folder.path().join("sheet.tex"), document).unwrap();
        let mut pdflatex = std::process::Command::new("pdflatex");
        pdflatex.args(["-interaction=nonstopmode", "-halt-on-error", "sheet.tex"]).current_dir(&folder);
        let status = pdflatex.output().unwrap().status;
        let log =
            String::from_utf8_lossy(&std::fs::read(folder.path().join("sheet.log")).unwrap()).into_owned();
        assert!(status.success() && !log.contains("Overfull") && !log.contains("Missing character"), "{log}");
    }
}
