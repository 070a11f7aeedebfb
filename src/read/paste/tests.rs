//! A decorated board reads as its clean form does, and what is in doubt is refused.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::read::Setup;

fn read(text: &str) -> Result<Problem> {
    Setup::from_drawing(text)?.own_army()?.problem()
}

fn clean(rows: &str) -> Problem {
    Setup::parse(&format!("rows:{rows}")).unwrap().own_army().unwrap().problem().unwrap()
}

#[test]
fn saved_and_pasted_boards_read_as_their_clean_form() {
    for text in [
        "..#\r#..\r",
        "..#\n\n#..",
        "```\n..#\n#..\n```",
        "title: 7\n..#\n#..",
        "Position\n..#/#..",
        "\t\tX\nX\t\t",
        ",,X\nX,,",
        "1,1,0,\n0,1,1,\n,,,",
        "\"1\";\"1\";\"0\"\n\"0\";\"1\";\"1\"",
        ",0,1,2\n0,1,1,0\n1,0,1,1",
        "1.000e+00 1.000e+00 0.000e+00\n0.000e+00 1.000e+00 1.000e+00",
        "|   | a | b | c |\n|---|:-:|---|---|\n| 2 |   |   | X |\n| 1 | X |   |   |",
        "┌───┬───┬───┐\n│   │   │ ■ │\n├───┼───┼───┤\n│ ■ │   │   │\n└───┴───┴───┘",
        "  abc\n2 ..# 2\n1 #.. 1\n  abc",
        "B = np.array([[1., 1., 0.],\n  [0., 1., 1.]], dtype=float32)",
        "[[ True  True False]\n [False  True  True]]",
        "matrix(ZZ, [[1,1,0],[0,1,1]])",
        "[1 1 0]\n[0 1 1]",
        "[1 1 0; 0 1 1]",
        "[['.', '.', '#'], ['#', '.', '.']]",
        "a2 b2\nb1, c1",
        "2x3: (1,2), (2,2), (2,1), (3,1)",
        "legend: o=open, +=closed\noo+\n+oo",
        "001\n100\nLegend: 0=open 1=closed",
    ] {
        assert_eq!(read(text), Ok(clean("..#/#..")), "{text}");
    }
    assert_eq!(read("…#\n♛…"), Ok(clean("...#/Q...")));
    assert_eq!(read("Position\n1Q/2 w - - 0 1\n"), Ok(clean(".Q/..")));
}

#[test]
fn what_may_be_misread_is_refused() {
    for text in [
        "X\n X\n  X",
        "..  \n  ..",
        "| X   |\n|   X |",
        "..# #..",
        "110;011",
        "10 11\n11 10",
        "1,,1\n,1,1",
        "1,0,\n,1,0",
        "---\n..#\n#..",
        "| a | b |\n| - | - |\n| - | X |",
        "|   |   |\n|---|---|\n| X |   |",
        "Q.\n..\n\n.Q\n..",
        "Cat\n..#\n#..",
        "a b\n. . .\n. . .",
        "3 . .\n1 . .",
        "[[1,0],[1,1]].T",
        "np.flipud([[1,0],[1,1]])",
        "[[1,0],[1,1]]\n[[1,0],[1,1]]",
        "[[1,0],[],[1,1]]",
        "[[1,0],1,1]",
        "[[1,0],[1,1]",
        "[[1,2],[2,1]]",
        "[1 0\n1 1]",
        "2x2: a1 c1",
        "a\tb\n\t\n",
        "legend: 1=closed\n10\n01",
    ] {
        assert!(matches!(read(text), Err(Error::Input(_))), "{text}: {:?}", read(text));
    }
}

/// Each text reads as these rows.
fn assert_read(rows: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(read(text), Ok(clean(rows)), "{text}");
    }
}

/// Each text is refused for a cause that has these words.
fn assert_refused(cause: &str, texts: &[&str]) {
    for text in texts {
        let result = read(text);
        assert!(matches!(&result, Err(Error::Input(own)) if own.cause.contains(cause)), "{text}: {result:?}");
    }
}

#[test]
fn tall_cells_are_one_row() {
    assert_read(
        "#../.#.",
        &[
            "+---+---+---+\n|   |   |   |\n| X |   |   |\n|   |   |   |\n+---+---+---+\n\
         |   |   |   |\n|   | X |   |\n|   |   |   |\n+---+---+---+",
            "  +-+-+-+\n2 |X| | |\n  | | | |\n  +-+-+-+\n1 | |X| |\n  | | | |\n  +-+-+-+\n   a b c",
            "   |   |\n X |   |\n---+---+---\n   |   |\n   | X |",
        ],
    );
    assert_read("#./.#/../#.", &["|#|.|\n|.|#|\n+-+-+\n|.|.|\n|#|.|", "|X| |\n|--|--|\n| |X|\n| | |\n|X| |"]);
    assert_refused(
        "tall cells",
        &[
            "+-+-+\n|X| |\n| |X|\n+-+-+\n| | |\n|X| |\n+-+-+",
            "+-+-+\n| | |\n|X| |\n+-+-+\n| |X|\n+-+-+",
            "+-+-+\n| | |\n|X| |\n| | |\n+-+-+",
        ],
    );
}

#[test]
fn a_table_without_a_frame_keeps_its_outer_columns() {
    assert_read(
        ".#./.../.#.",
        &[
            "   | X |   \n---+---+---\n   |   |   \n---+---+---\n   | X |   \n",
            "   │ X │\n───┼───┼───\n   │   │\n───┼───┼───\n   │ X │",
            " a | b | c \n---+---+---\n   | X |   \n   |   |   \n   | X |   ",
        ],
    );
    assert_read("#../..#", &["X |   |\n  |   | X"]);
    assert_refused(
        "outside its outer bars",
        &["   | X |   \n   |   |   ", "X |   |\nX | X |", "   | X |\n-----------\n   |   |"],
    );
}

#[test]
fn labels_rules_boxes_and_code_are_ornament() {
    assert_read(
        "..#/#..",
        &[
            "[_][_][X]\n[X][_][_]",
            "[.] [.] [#]\n[#] [.] [.]",
            "2 [ ][ ][X]\n1 [X][ ][ ]\n   a  b  c",
            "1. . . #\n2. # . .",
            "1) ..#\n2) #..",
            "2:..#\n1:#..",
            "1. 1 1 0\n2. 0 1 1",
            "2. . #\n1# . .",
            "  1 2 3\nA . . #\nB # . .",
            "b) ..#\na) #..",
            "A 1 1 0\nB 0 1 1",
            "A | | |X|\nB |X| | |",
            "⭘ ⭘ #\n# ⭘ ⭘",
            "TRUE,TRUE,FALSE\nFALSE,TRUE,TRUE",
            "TRUE\tTRUE\tFALSE\nFALSE\tTRUE\tTRUE",
            "[(1,1,0),(0,1,1)]",
            "((1, 1, 0),\n (0, 1, 1))",
            "np.array(\n[(1,1,0),(0,1,1)]\n)",
            "[\"..#\",\"#..\"]",
            "board = [\n  '..#',\n  '#..',\n]",
            "('110', '011')",
            "Out[3]= {{1, 1, 0}, {0, 1, 1}}",
            "Out[3]: array([[1, 1, 0],\n\n [0, 1, 1]])",
            "[1 1 0]\n\n[0 1 1]",
            "|a|b|c|\n|-|-|-|\n|.|.|#|\n|#|.|.|",
            "| | |X|\n|-|-|-|\n|X| | |",
            "|---+---+---|\n| 1 | 1 | 0 |\n|---+---+---|\n| 0 | 1 | 1 |",
            "..#\n#..\n\nabc",
            "-------- Board --------\n..#\n#..",
            "title: ..# and so on\n..#\n#..",
            "n = 4\n..#\n#..",
            "n = 4, symmetry: half turn, dark a1\n..#\n#..",
        ],
    );
    assert_read(
        "../.#",
        &["|    | 0 | 1 |\n|---:|--:|--:|\n|  0 | 1 | 1 |\n|  1 | 1 | 0 |", "((1,1),(1,0))"],
    );
    assert_refused("label of a row", &["1...#\n2.#.."]);
    assert_refused("`A` in row 1", &["A..\nB.."]);
    assert_refused("heading", &["|   0 |   1 |\n|----:|----:|\n|   1 |   1 |\n|   1 |   0 |"]);
    assert_refused("whole rows", &["['..', '.', '.']"]);
}

#[test]
fn a_wrapped_fen_is_a_fen() {
    assert_read(
        ".Q/Q.",
        &["Board('1Q/q1 w - - 0 1')", "chess.Board(\"1Q/q1\")", "[FEN \"1Q/q1 w\"]", "Fen: 1Q/q1"],
    );
}

#[test]
fn squares_read_as_programs_list_them() {
    assert_read(
        "../#./##",
        &[
            "[(1,3),(2,3),(2,2)]",
            "{(1, 3), (2, 3), (2, 2)}",
            "cells = [\n  (1,3), (2,3),\n  (2,2),\n]",
            "((1,3),(2,3),(2,2))",
            "['a3','b3','b2']",
            "A3,B3,B2",
        ],
    );
    assert_refused("row of a matrix", &["[(1,1),(1,1)]", "(1,1)\n(1,1)"]);
    assert_refused("not a square", &["{(0,1),(1,0)}", "[(0,2),(1,0)]"]);
    assert_refused("FEN", &["Q3\nR3"]);
    assert_refused("follows the list", &["[(1,3)] [(2,3)]"]);
    assert_refused("names a square", &["Squares: a1 b2\nc3"]);
    assert!(read("Qa3,Rb2").is_err());
}

#[test]
fn an_operator_before_a_list_is_refused() {
    assert_refused(
        "before the list",
        &[
            "~np.array([[True,False],[True,True]])",
            "B = 1 - np.array([[1,0],[1,1]])",
            "B *= np.array([[1,0],\n[1,1]])",
            "A != [[1,0],[1,1]]",
            "J - sage.matrix([[1,0],[1,1]])",
        ],
    );
    assert_refused("closes nothing", &["np.flipud(\n[[1,0],[1,1]]\n)"]);
}

#[test]
fn two_boards_never_merge() {
    assert_refused(
        "board",
        &[
            "[1 0]\n[0 1]\n\n[1 1]\n[0 1]\n",
            "[\n[1 0]  [1 1]\n[0 1], [0 1]\n]",
            "[\n[1 0]\n[0 1],\n\n[1 1]\n[0 1]\n]",
            "[1 0]  [1 1]\n[0 1]  [0 1]",
            "[1 0; 0 1]\n[1 1; 0 1]",
            "['..', '.#']\n['..', '..']",
            ". . #     . . .\n. . .     # . .",
            "1 0\t1 1\n0 1\t0 1",
            "..\n.#\n\n..\n..\n#.",
            "1,0\n0,1\n,\n1,1\n0,1",
            "+-+-+ +-+-+\n|X| | | |X|\n+-+-+ +-+-+",
        ],
    );
}

#[test]
fn a_stray_empty_line_is_passed_with_a_remark() {
    let text = "..#\n\n.#.\n#..";
    assert_eq!((read(text), Setup::from_drawing(text).unwrap().notes().len()), (Ok(clean("..#/.#./#..")), 1));
}

#[test]
fn a_row_with_words_is_no_title() {
    assert_refused(
        "title or a row",
        &[
            "Board: ..#\n       .#.\n       #..",
            "..# <- top row\n.#.\n#..",
            "top: . . #\n. # .",
            "Board: [1 0]\n[0 1]",
            "|   | X | top\n| X |   |",
            "1,None,0\n1,1,0\n0,1,1",
        ],
    );
}

#[test]
fn the_foreign_mark_is_blamed() {
    for (text, mark) in [
        ("[[1,-1],[1,1]]", "`-1`"),
        ("[1, None, 0]", "`None`"),
        ("1 1\n1 0\nTotal 4", "`Total`"),
        ("1,NaN\n1,0", "`NaN`"),
        ("1,1\n#N/A,0", "`#N/A`"),
        ("Al 1 0\n1 1 1", "`Al`"),
        ("1 1\n. 0", "`.`"),
        (". .\n1 #", "`1`"),
    ] {
        assert_refused(mark, &[text]);
    }
}

#[test]
fn deep_and_huge_texts_are_refused() {
    assert!(matches!(read(&"[".repeat(1 << 20)), Err(Error::Input(_))));
    for text in ["1".repeat(4 << 20), ",".repeat(4 << 20), "zzzzzzzzzzzzzzzz99999999999999999999".into()] {
        assert!(matches!(read(&text), Err(Error::Limit(_))));
    }
}

#[test]
fn diagrams_read_back_with_their_legends() {
    let setup = Setup::parse("Q.#./.@../....").unwrap().given("amazon:a1,leaper:1,5:d2");
    let army = "queens amazons leaper:1,5";
    let problem = setup.army(army).unwrap().problem().unwrap();
    let (start, verdict) = (problem.start(), crate::check(&problem, &crate::Options::default()).unwrap());
    let shown = format!("{problem}\n{}\n{}", start.diagram(), start.legend().unwrap());
    for text in [shown, verdict.diagram().unwrap()] {
        assert_eq!(Setup::from_drawing(&text).unwrap().army(army).unwrap().problem().unwrap(), problem);
    }
}

/// Rows of marks, two or more each way, with an open and a closed cell.
fn boards() -> impl Strategy<Value = Vec<Vec<char>>> {
    let mark = || proptest::sample::select(vec!['.', '.', '.', '#', '#', '@', 'Q', 'b']);
    (2..12usize, 2..30usize).prop_flat_map(move |(rows, columns)| {
        proptest::collection::vec(proptest::collection::vec(mark(), columns), rows).prop_map(|mut board| {
            (board[0][0], board[1][1]) = ('.', '#');
            board
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1848),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn ornament_changes_nothing(
        board in boards(),
        marks in proptest::sample::select(vec![".#", "-X", "_x", "·*", "□■", "10"]),
        glue in proptest::sample::select(vec!["", " ", "  ", "\t", ",", "; ", " | ", "│"]),
        end in proptest::sample::select(vec!["\n", "\r\n", "\r", " \n\n"]),
        [ranks, files, frame, title, indent] in any::<[bool; 5]>(),
    ) {
        let marks: Vec<_> = marks.chars().collect();
        let plain = |mark| if marks[0] == '1' && mark != '.' { '#' } else { mark };
        let rows: Vec<String> = board.iter().map(|row| row.iter().map(|&mark| plain(mark)).collect()).collect();
        let is_table = glue.contains([',', ';', '|', '│']);
        let frame = frame && !glue.contains([',', ';']);
        let mut lines = Vec::new();
        for (rank, row) in (1..=rows.len()).rev().zip(&rows) {
            let cells = row.chars().map(|mark| ".#".find(mark).map_or(mark, |index| marks[index]).to_string());
            let cells = cells.collect::<Vec<_>>().join(glue);
            let label = if ranks { format!("{rank:>2}{}", if is_table && !frame { glue } else { " " }) } else { "".into() };
            lines.push(if frame { format!("{label}| {cells} |") } else { label + &cells });
        }
        if frame {
            lines.insert(0, "+-----+".into());
            lines.push("└─────┘".into());
        }
        if files {
            lines.push((1..=board[0].len() as u64).map(crate::problem::file_name).collect::<Vec<_>>().join(glue));
        }
        if title {
            lines.insert(0, "Exercise 4, forbidden positions".into());
        }
        let text: String = lines.iter().map(|line| format!("{}{line}{end}", if indent { "   " } else { "" })).collect();
        prop_assert_eq!(read(&format!("\u{feff}{text}")), Ok(clean(&rows.join("/"))), "{}", text);
        prop_assert_eq!(Setup::from_drawing(&text).unwrap().notes().len(), usize::from(title));
    }

    #[test]
    fn any_text_is_read_or_refused(
        tokens in proptest::collection::vec(proptest::sample::select(vec![
            ".", "#", "-", "0", "1", "2", "1.0", "…", "♛", "\u{fe0e}", " ", "\t", "\n", "\n", "\r", ",", ";", "|",
            "│", "+", "─", "/", "[", "]", "{", "(", ")", "\"", "a", "b", "a1", "2x2:", "0x", ":", "Word", "=",
            "'", "TRUE", "A", "B", "n = ", "Fen:", "[ ]", "-+-", "legend:", "open", "betza:", "f", "N",
        ]), 0..14),
    ) {
        let text = tokens.concat();
        let with_legend = Setup::from_drawing_with_legend("..", &text);
        for error in [read(&text).err(), with_legend.err(), Problem::parse("1x1", &format!("betza:{text}")).err()] {
            crate::read::tests::check_refusal(error);
        }
    }
}
