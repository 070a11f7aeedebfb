//! Tables read as their plain matrix does, and keep their names.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::read::{Setup, weights};

fn read(text: &str, legend: &str) -> Result<Problem> {
    Setup::from_drawing_with_legend(text, legend)?.own_army()?.problem()
}

fn assert_drawn(diagram: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(read(text, "").map(|problem| problem.start().diagram()), Ok(diagram.into()), "{text}");
    }
}

fn assert_refused(texts: &[(&str, &str)]) {
    for (text, cause) in texts {
        let result = read(text, "");
        assert!(matches!(&result, Err(Error::Input(own)) if own.cause.contains(cause)), "{text}: {result:?}");
    }
}

const JOBS: &str = "     cook  drive\nAnn   .      #\nBob   .      .";

#[test]
fn names_are_kept_however_the_table_is_written() {
    assert_drawn(
        JOBS,
        &[
            JOBS,
            ",cook,drive\nAnn,1,0\nBob,1,1",
            ",cook,drive/Ann,1,0/Bob,1,1",
            "Jobs;;;\n;;;\n;who;cook;drive\n;Ann;1,0;0,0\n;Bob;1,0;1,0",
            "sep=;\n;cook;drive\nAnn;yes;no\nBob;Yes;Yes",
            "\tcook\tdrive\nAnn\t✓\t\nBob\t✓\t✓",
            "| | **cook** | drive |\n|--|--|--|\n| Ann | | ✗ |\n| Bob | | |",
            "\"cook\" \"drive\"\n\"Ann\" 1 0\n\"Bob\" 1 1",
            "\"\",\"name\",\"cook\",\"drive\"\n\"1\",\"Ann\",TRUE,FALSE\n\"2\",\"Bob\",TRUE,TRUE",
            "      job\nperson cook drive\n   Ann    1     0\n   Bob    1     1",
            "job     cook  drive\nperson\nAnn        1      0\nBob        1      1",
            "# A tibble: 2 × 3\n  name   cook drive\n  <chr> <dbl> <dbl>\n1 Ann       1     0\n2 Bob       1     1",
            r"\begin{tabular}{l|cc} & \textbf{cook} & drive \\ \hline Ann & $1$ & 0 \\ Bob & 1 & 1 \end{tabular}",
        ],
    );
    let ticked = read(",cook,drive\nAnn,x,\nBob,x,x", "x=open").unwrap();
    assert_eq!(ticked.start().diagram(), JOBS);
}

#[test]
fn a_name_may_have_spaces_and_commas_or_look_like_a_mark() {
    for (text, rows, columns) in [
        (",walk dog,cook\n\"Lee, Ann\",1,0\nBob,1,1", ["Lee, Ann", "Bob"], ["walk dog", "cook"]),
        (
            "        Job 1  Job 2\nRoom 1      1      0\nRoom 2      1      1",
            ["Room 1", "Room 2"],
            ["Job 1", "Job 2"],
        ),
        (
            "         cook drive\nMary Ann    1     0\nBob         1     1",
            ["Mary Ann", "Bob"],
            ["cook", "drive"],
        ),
        ("name,K,Q\nAnn,1,0\nBob,1,1", ["Ann", "Bob"], ["K", "Q"]),
        ("id,cook,drive\n101,1,0\n102,1,1", ["101", "102"], ["cook", "drive"]),
        ("Name,0,1\nAnn,1,0\nBob,1,1", ["Ann", "Bob"], ["0", "1"]),
        ("Ann 1 0\nBob 1 1", ["Ann", "Bob"], ["a", "b"]),
        (",a\u{1b}[2Jb,\u{202e}cd\nAnn,1,0\nBob,1,1", ["Ann", "Bob"], ["a\u{fffd}[2Jb", "cd"]),
    ] {
        let problem = read(text, "").unwrap();
        let board = &problem.board;
        assert!(board.has_marks_of(&read(".#/..", "").unwrap().board), "{text}");
        assert!(*board.row_names == rows && *board.column_names == columns, "{text}: {board:?}");
        assert_eq!(read(&problem.start().diagram(), "").as_ref(), Ok(&problem), "{text}");
    }
}

#[test]
fn labels_that_only_count_are_no_names() {
    assert_drawn(
        ".#\n..",
        &[
            "     [,1] [,2]\n[1,]    1    0\n[2,]    1    1",
            "\"\",\"V1\",\"V2\"\n\"1\",1,0\n\"2\",1,1",
            "V1,V2\n1,0\n1,1",
            "Exercise four\n1 0\n1 1",
            "sep=:\n1:0\n1:1",
            "1,00E+00;0,00E+00\n1,00E+00;1,00E+00",
            "1E0,0E0\n1E0,1E0",
        ],
    );
}

#[test]
fn a_table_with_two_readings_or_a_fault_is_refused() {
    assert_refused(&[
        (",cook,drive\nAnn,x,\nBob,x,x", "allowed, or one that is forbidden"),
        (",cook,drive\nAnn,1,\nBob,1,1", "open cell or a closed one"),
        (",cook,drive\n0,1,0\n1,1,1", "a title, or a heading"),
        ("id,cook,drive\n0,1,0\n1,1,1", "a title, or a heading"),
        (",cook,drive\nAnn,1,0\nBob,0,1\nTotal,1,1", "sums"),
        ("Key: 0 = free\n,cook,drive\nAnn,1,0\nBob,1,1", "title or a legend"),
        (",cook,drive\nAnn,1,0\nBob,NA,1", "`NA`"),
        (",cook,drive\nAnn,1\nBob,1,1", "cells"),
        ("     cook drive sing\nAnn   ✓    ✓\nBob   ✓         ✓", "word among the cells"),
        ("sep=,\n1,0\n0,1\n\n1,1\n0,1", "second board"),
        ("sep=,\n1,1,\n1,1,", "empty field"),
        ("Ann 1 0\nBob 1 0 1\nCyd 0 1 1", "3 cells"),
        ("Ann\nBob 1\nCyd 0", "line"),
    ]);
}

#[test]
fn latex_is_a_table() {
    assert_drawn(
        ".#\n..",
        &[
            r"\[ B = \left(\begin{array}{c|c} 1 & 0 \\ \hline 1 & 1 \\ \end{array}\right). \]",
            "\\begin{equation}\\label{eq:b}\n\\begin{bmatrix}\n1 & 0 \\\\[2pt] % 0 & 0 \\\\\n1 &\n1\n\\end{bmatrix}\n\\end{equation}",
            r"\begin{tabular}{|c|c|} \hline & $\times$ \\ \cline{1-2} & \\ \hline \end{tabular}",
            r"\begin{array}{c|cc} & a & b \\ 2 & \square & \blacksquare \\ 1 & \square & \square \end{array}",
        ],
    );
    assert_refused(&[
        (r"\begin{pmatrix} 1 & 0 \end{pmatrix}^T", "may change it"),
        (r"J - \begin{pmatrix} 1 & 0 \end{pmatrix}", "may change it"),
        (r"\begin{matrix} 1 \end{matrix} \begin{matrix} 0 \end{matrix}", "second table"),
        (r"\begin{matrix} 1 & \cdots & 0 \end{matrix}", "leaves cells out"),
        (r"\begin{tabular}{cc} \cellcolor{gray} & \end{tabular}", "shades"),
        (r"\begin{tabular}{cc} \multicolumn{2}{c}{1} \end{tabular}", "joins"),
        (r"\begin{matrix} o & + \\ . & . \end{matrix}", "`o`"),
        (r"\begin{matrix} o & . \\ w & . \end{matrix}", "`o`"),
        (r"\begin{matrix} 1 & 0 \\ 1 & 1", "never ended"),
    ]);
}

#[test]
fn matrix_market_opens_the_entries_that_are_not_zero() {
    assert_drawn(
        "#.#\n.##\n##.",
        &[
            "%%MatrixMarket matrix coordinate pattern general\n% a comment\n3 3 3\n1 2\n2 1\n\n3 3\n",
            "%%MatrixMarket matrix coordinate real symmetric\n3 3 3\n2 1 -0.5\n3 3 1e-400\n1 1 0.0",
            "%%matrixmarket MATRIX coordinate complex hermitian\n3 3 2\n2 1 0 1\n3 3 2 0",
            "%%MatrixMarket matrix array integer symmetric\n3 3\n0\n7\n0\n0\n0\n1",
        ],
    );
    assert_drawn("..\n#.", &["%%MatrixMarket matrix array real general\n2 2\n1\n0\n1\n1"]);
    assert_drawn("#.\n.#", &["%%MatrixMarket matrix array real skew-symmetric\n2 2\n3"]);
    assert_refused(&[
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 2\n1 1", "2 entries, but 1"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 1\n0 1", "row from 1 to 2"),
        ("%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 1 5", "a row and a column"),
        ("%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n1 2 1\n2 1 -1", "repeats"),
        ("%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 nan", "not a number"),
        ("%%MatrixMarket matrix coordinate pattern symmetric\n2 3 0", "square"),
        ("%%MatrixMarket vector coordinate real general\n2 1\n1 1", "`vector`"),
    ]);
    let huge = "%%MatrixMarket matrix coordinate pattern general\n9999999999 9999999999 0";
    assert!(matches!(read(huge, ""), Err(Error::Limit(_))));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1848),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_table_is_read_or_refused(
        start in proptest::sample::select(vec![
            "", "", ",cook,drive\n", "sep=;\n", "\\begin{array}{cc}", "%%MatrixMarket matrix array real symmetric\n",
            "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n", "https://puzz.link/p?starbattle/2/",
        ]),
        tokens in proptest::collection::vec(proptest::sample::select(vec![
            "0", "1", "1", "2", "1,0", "1e", "-", ".", "x", "✓", "é", "Ann", "Bob", "a", "b", " ", " ", "  ", "\t", "\n",
            "\n", "\n", ",", ",", ";", "|", "│", "\"", "/", "[", "]", "(", ")", "[1,]", "[,1]", "<dbl>", "&", "\\\\",
            "\\", "\\end{array}", "{", "}", "%", "2x2:", "\u{feff}",
        ]), 0..16),
    ) {
        let text = start.to_owned() + &tokens.concat();
        let board = || Setup::parse("2x2");
        for error in [
            read(&text, "").map(|problem| problem.start().diagram()).err(),
            weights::parse(&text, None).err(),
            Setup::from_cells(&text, "x,y", None).err(),
            board().and_then(|board| board.regions(&text, 1)).err(),
            board().and_then(|board| board.permutation(&text)?.army("rooks")).err(),
        ] {
            crate::read::tests::check_refusal(error);
        }
    }
}
