//! Input is read as it is meant, or refused with the cause. Nothing in it is dropped or left idle.

use bezzel::{Error, Family, Goal, Options, Problem, Result, Rule, Setup};

fn count(problem: Result<Problem>) -> String {
    bezzel::count(&problem.unwrap(), &Options::default()).unwrap().count.to_string()
}

/// The board that a file holds, in the usual marks.
fn drawn(text: &str, legend: &str) -> Result<String> {
    let problem = Setup::from_drawing_with_legend(text, legend)?.own_army()?.problem()?;
    Ok(problem.start().diagram().replace('\n', "/"))
}

/// Each text is refused in words that include these.
#[track_caller]
fn assert_refused<T: std::fmt::Debug>(words: &str, texts: &[&str], read: impl Fn(&str) -> Result<T>) {
    for text in texts {
        let result = read(text);
        assert!(
            matches!(&result, Err(Error::Input(own)) if own.to_string().contains(words)),
            "{text}: {result:?}"
        );
    }
}

#[track_caller]
fn assert_drawn(rows: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(drawn(text, "").as_deref(), Ok(rows), "{text}");
    }
}

#[test]
fn a_line_that_may_be_a_row_is_no_title() {
    let texts = [
        "#DIV/0!,1,0\n1,1,1\n0,1,1",
        "1;#VALUE!;#REF!\n1;1;1\n0;1;1",
        "#NAME?\t1\t0\n1\t1\t1",
        "#DIV/0! 1 0\n1 1 1",
        "#DIV/0!,,\n1,1,0",
        "#DIV/0!\n0\n1",
        "#NUM!,1\n1,1,0",
        "yes,no,yes\n1,1,0",
        "null null null\n1 1 0",
        "foo 1 bar\n1 1 0",
        "..# first\n...#\n#...",
        "foo,bar,foo\n1,1,0",
        "tree . hut\n. . #",
        "tree,,\n,,X\nX,,",
        "| tree |   | hut |\n|  | X |   |",
        "3 lsg\n2 ...\n1 ..#",
        "|lsg|\n|..#|",
        "..ace.#\n...#\n#...",
        ".ace top\n...#\n#...",
        "### # a wall\n..#\n#..",
        "Row 1 1 1 1\n1 1 0\n0 1 1",
    ];
    assert_refused("title or a row", &texts, |text| drawn(text, ""));
    assert_drawn("..#/#..", &["```..#\n#..\n```", "```..#\n#..```", "  ```text\n  ..#\n  #..\n  ```"]);
    assert_eq!(drawn("-:-\n:Q:\n-:-", ":=closed").unwrap(), ".#./#Q#/.#.");
    assert_refused("or a gap", &["My board,,\n,,\n,,X", ",,X\n,,\nlegend: X=wall,,"], |text| drawn(text, ""));
    assert_refused("`=`", &["-=-\n-X-\n---"], |text| drawn(text, ""));
}

#[test]
fn a_line_that_may_be_a_legend_is_no_title() {
    let texts = [
        "Key: 0 = free, 1 = blocked\n001\n100",
        "# 0=open, 1=closed\n001\n100",
        "Zero means free\n001\n100",
        "Rooks go on 0\n001\n100",
        "Use the zeros only\n001\n100",
        "hash = wall\n..#\n#..",
        "0 means open\n001\n100",
        "open=0 closed=1\n001\n100",
        "0: frei\n001\n100",
        "forbidden cells are marked 1\n001\n100",
        "forbidden (1)\n001\n100",
        "the ones are forbidden\n001\n100",
        "Legend (0 frei)\n001\n100",
        "3×3; 0=open\n001\n100",
        "X marks the spot\n..X\nX..",
        "stars are queens\n..*\n*..",
        "Board (# is allowed)\n..#\n#..",
        "Problem (N = nightrider)\n1N/2",
    ];
    assert_refused("title or a legend", &texts, |text| drawn(text, ""));
    assert_drawn(
        "..#/#..",
        &[
            "\"legend: 0=open, 1=closed\",,\n0,0,1\n1,0,0",
            "legend:;0=open;1=closed\n0;0;1\n1;0;0",
            "0,0,1\n1,0,0\n\"0=open\",\"1=closed\",",
            "# legend: 0=open, 1=closed\n001\n100",
            "**Legend:** 0=open, 1=closed\n001\n100",
            "| legend: 0=open | 1=closed |\n| 0 | 0 | 1 |\n| 1 | 0 | 0 |",
        ],
    );
}

#[test]
fn a_line_that_can_only_be_a_title_is_skipped() {
    assert_drawn(
        "..#/#..",
        &[
            "Exercise 1, forbidden positions\n110\n011",
            "1. Eight queens\n110\n011",
            "Saved 2021-01-10\n1 1 0\n0 1 1",
            "Rooks,,\n,,\n1E+00,1,0\n0,1,1",
            "\"title: 1, 1, 0\",,\n1,1,0\n0,1,1",
            "cook,drive,sing\n1,1,0\n0,1,1",
            "My board,,\n,,X\nX,,",
            "# forbidden positions\n. . #\n# . .",
            "Board (1 = open, 0 = forbidden)\n110\n011",
            "Board (X = not allowed)\n..X\nX..",
            "2 x 3 board for rooks\n..x\nx..",
            "Rooks - exercise 4\n--#\n#--",
        ],
    );
}

#[test]
fn a_title_does_not_change_a_list_of_squares_unseen() {
    assert_refused("gives a size", &["Board 8x8\na1 b2", "The 4 x 4 board\na1 b2"], |text| drawn(text, ""));
    let forbidden = "Forbidden squares\na1 b2";
    assert_refused("`invert`", &[forbidden], |text| drawn(text, ""));
    let inverted = Setup::from_drawing(forbidden).unwrap().invert().army("rooks").unwrap().problem();
    assert_eq!(inverted, Problem::parse(".#/#.", "rooks"));
}

#[test]
fn an_uneven_indent_is_refused() {
    let texts = [
        "[][]\n  [][]",
        "[ ][X]\n   [ ][ ]",
        "[.]\n   [.]",
        "[1 1]\n    [1 0]",
        "|.|.|\n  |.|.|",
        "| X |   |\n    |   |   |",
        ".#\n ..",
        ". #\n  . .",
        ".\t#\n\t.\t.",
        "1 0\n  1 1",
        "1,0\n  1,1",
        "2 .#\n1   ..",
        "|.#  |\n|  ..|",
        "../ ..",
        "X X\nX X",
        "   \n X \n   ",
    ];
    assert_refused("indent", &texts, |text| drawn(text, ""));
    assert_drawn(
        "..#/#..",
        &[
            "   ..#\n   #..",
            ". . #\n # . .",
            "1,1,0\n 0,1,1",
            "..# / #..",
            " True  True False\nFalse  True  True",
        ],
    );
    let tall: String = (1..=10).rev().map(|rank| format!("{rank} .#\n")).collect();
    assert_eq!(drawn(&tall, "").unwrap(), [".#"; 10].join("/"));
}

#[test]
fn labels_are_not_overruled() {
    let setup = |text: &str| Setup::from_drawing(text);
    let otherwise = ["1 R.\n2 .#", "0 R.\n1 .#", "R. 1\n.# 2", "A R .\nB . #", "0 1 2\nR . .\n. . #"];
    assert_refused("labelled", &otherwise, |text| setup(text)?.given("Ra1").army("rooks"));
    assert_refused("labelled", &otherwise, |text| setup(text)?.targets("a1").army("rooks"));
    assert_refused("labelled", &otherwise, |text| setup(text)?.position(None));
    assert_refused("labelled", &otherwise, |text| setup(text)?.naming_squares());
    assert_refused("`row` counts", &["2 ..\n1 .#", "0 ..\n1 .#"], |text| setup(text)?.close("row = 1"));
    let rooks = |setup: Result<Setup>| count(setup.and_then(|setup| setup.army("2 rooks")?.problem()));
    assert_eq!(rooks(setup("1 ...\n2 .##")), "2");
    assert_eq!(rooks(setup("1 ...\n2 .##").and_then(|setup| setup.close("row = 1 and col = 3"))), "1");
    assert_eq!(rooks(setup("2 ...\n1 .##").map(|setup| setup.given("Ra1"))), "2");
}

#[test]
fn a_size_line_is_read_and_checked() {
    assert_refused("or a row", &["1 1\n1", "1 1\n0"], |text| drawn(text, ""));
    assert_drawn(
        "..#/#..",
        &["2 3\n110\n011", "3 2\n..#\n#..", "2x3\n\n. . #\n# . .", "Title\n2,3,\n1,1,0\n0,1,1"],
    );
    assert_drawn(".#/#.", &["2\n10\n01", "2 2\n1 0\n0 1", "2\n[[1,0],[0,1]]", "2\n.#/#."]);
    assert_drawn("../.#", &["1 1\n1 0", "11\n10", "1 2\n1 1\n1 0", "2 11\n1 10", "11 2\n10 1"]);
    let ten = ["1111111110"; 10].join("\n");
    assert_eq!(drawn(&format!("10\n{ten}"), ""), drawn(&ten, ""));
    assert_refused("size", &["1\n0", "3\n..\n..", "3\n...\n...", "4x4\na1 b2"], |text| drawn(text, ""));
}

#[test]
fn a_legend_names_digits_among_letters_and_whole_words() {
    for (text, legend) in [
        ("KK0\n0KK", "K=open,0=closed"),
        ("..0\n0..", "0=closed"),
        ("110\n011", "0=closed"),
        ("112\n211", "2=closed"),
        ("[1,1,NaN;NaN,1,1]", "NaN=closed"),
        ("1.0,1.0,nan\nnan,1.0,1.0", "nan=closed"),
        ("  1   1 NaN\nNaN   1   1", "NaN=closed"),
        ("1,1,#N/A\n#N/A,1,1", "#N/A=closed"),
        ("1 1 -1\n-1 1 1", "-1=closed"),
        ("yes,yes,no\nno,yes,yes", "yes=open; no=closed"),
        ("[[False,False,True],[True,False,False]]", "True=closed,False=open"),
        ("oo+\n+oo", "o=open,+=closed,W=wall"),
    ] {
        assert_eq!(drawn(text, legend).as_deref(), Ok("..#/#.."), "{text}");
    }
    assert_eq!(drawn("0.0\n...", "0=closed").unwrap(), "#.#/...");
    let torus = Setup::parse_with_legend("torus:oo+/+oo", "o=open,+=closed").unwrap().army("kings");
    assert_eq!(torus, Family::parse("torus:..#/#..", "kings"));
}

#[test]
fn a_legend_without_effect_is_refused() {
    assert_refused("not drawn", &["X=open", "o=closed", ".=open,X=open"], |legend| drawn("..x\nx..", legend));
    assert_refused("not drawn", &["legend: O=open\n110\n011", "legend: blank=closed\n,X\nX,"], |text| {
        drawn(text, "")
    });
    assert_refused("not an entry", &["x*=open", "'x'=open"], |legend| drawn("..x\nx..", legend));
}

fn holds(setup: Result<Setup>, army: Option<&str>, rule: Rule) -> Result<bool> {
    Ok(bezzel::check(&setup?.position(army)?.with_rules(&[rule]).problem()?, &Options::default())?.holds)
}

#[test]
fn check_needs_pieces_and_sure_holes() {
    let check = |text: &str| holds(Setup::from_drawing(text), None, Rule::Cover);
    assert_refused("no piece", &["*.\n.*", "10\n01", "A1 B2 C4 D3", "8/8"], check);
    assert_refused("dark square", &["-*-\n*B*\n-*-", ".#.\n#B#\n.#.", "■□■\n□B□\n■□B"], check);
    assert_refused("may be a piece", &["Q..\n..*", "Qxx\nxx.", "Q.#\n..X"], check);
    assert_refused("may be a piece", &["Q..\n..X"], |text| {
        holds(Setup::from_drawing(text), Some("queens kings"), Rule::Peace)
    });
    assert_eq!(
        ["Q..\n..#", "Q..\n..X", "legend: *=closed\n-*-\n*B*\n-*-"].map(check),
        [Ok(true), Ok(true), Ok(true)]
    );
    assert_eq!(check("legend: *=open\n-*-\n*B*\n-*-"), Ok(false));
}

#[test]
fn check_reads_a_game_and_a_problemists_knight() {
    let check = |fen: &str| holds(Setup::parse(fen).map(Setup::coloured), None, Rule::ColourPeace);
    assert_eq!(["4k3/8/3S4/8", "4k3/8/4S3/8", "4K3/8/3s4/8"].map(check), [Ok(false), Ok(true), Ok(false)]);
    assert_refused("nightrider", &["S1/1N", "s1/1N", "S./.N"], check);
    // A black pawn attacks downward.
    assert_eq!(
        ["p1/1R w - - 0 1", "1R/p1"].map(|fen| holds(Setup::parse(fen), None, Rule::Peace)),
        [Ok(false), Ok(true)]
    );
    let knights = |army: &str, given: &str| Setup::parse("3x3")?.given(given).army(army)?.problem();
    assert_eq!(knights("2S", "Sa1"), knights("2N", "Na1"));
    assert_refused("nightrider", &["Sa1,Nb1"], |given| knights("knights", given));
    assert_refused("nightrider", &["KSN"], |army| knights(army, ""));
}

#[test]
fn a_condition_without_effect_is_refused() {
    let close = |board: &'static str| move |condition: &str| Setup::parse(board)?.close(condition);
    let remainders = [
        "(row-col) mod 5 = 0 or (row-col) mod 5 = -1",
        "(row-col) mod 5 = 5",
        "(row-col) mod 5 != -1",
        "(row-col) mod 5 >= -1 and row > 1",
        "-1 = (row-col) mod n",
        "(row-col) mod n < 0",
        "((row-col) mod n) != n",
    ];
    assert_refused("remainder", &remainders, close("nxn"));
    assert_refused(
        "never holds",
        &["row = 0", "abs(row-col) = -1", "row + col = 1 or row = 2"],
        close("nxn"),
    );
    assert_refused(
        "no cell",
        &["row = 1 and row = 2", "row = n + 1", "row = 1 or 2*row = 2*col + 1"],
        close("nxn"),
    );
    assert_refused(
        "no cell",
        &["row = 6", "row = col or col - row = 5", "row < 2 and row > 3"],
        close("5x5"),
    );
    for condition in [
        "row = 40",
        "row = 1000",
        "row mod 29 = 0 and row mod 31 = 0",
        "abs(row-col) > 3",
        "row >= 1 and col = n",
        "row mod 2 <= 1 and n = 7",
    ] {
        assert!(close("nxn")(condition).is_ok(), "{condition}");
    }
    let band = |board| close(board)("abs(row-col) > 2").and_then(|setup| setup.army("3 rooks")?.at(3));
    assert_eq!([count(band("3x3")), count(band("nxn"))], ["6", "6"]);
    let menage = close("5x5")("(row-col) mod 5 = 0 or (row-col) mod 5 = 4").unwrap();
    assert_eq!(count(menage.army("5 rooks").unwrap().problem()), "13");
}

#[test]
fn a_word_without_effect_is_refused() {
    assert_refused("restricts nothing", &["q./..", "q . .\n. . ."], |board| {
        Problem::parse(board, "2 queens")
    });
    assert_eq!(
        count(Setup::parse_with_legend("q../...", "q=queen").and_then(|setup| setup.army("2Q")?.problem())),
        "1"
    );
    let sums =
        ["rooks + bishops", "rooks+bishops", "2 rook +king", "2 rooks + 3 bishops", "leaper:1,2+ king"];
    assert_refused("compound", &sums, |army| Problem::parse("2x3", army));
    assert!(
        ["n + 1 rooks", "2 fers+kings", "leaper:1,2 (n + 1) rooks"]
            .iter()
            .all(|army| Family::parse("2x3", army).is_ok())
    );
    assert_refused("`walls`", &["3x3", "hexagon:2"], |board| Setup::parse(board)?.walls().army("rooks"));
    let opposite = |army: &str| Family::parse("3x3", army)?.opposite_bishops().problem();
    assert_refused("no effect", &["1 bishop", "1 white bishop 1 black bishop"], opposite);
    let coloured = |army: &str| Family::parse("3x3", army)?.with_rules(&[Rule::ColourPeace]).problem();
    assert_refused("no effect", &["2 white kings"], coloured);
    assert_refused("no open cell", &["XAA/BBB"], |grid| {
        Setup::parse("X../...")?.regions(grid, 1)?.army("rooks")?.problem()
    });
}

#[test]
fn a_compound_is_the_union_of_its_parts() {
    // Of the 351 pairs in the cube, 54 share a face, 72 only an edge and 32 only a corner.
    for (piece, pairs) in
        [("wazir+fers", 225), ("betza:WF", 225), ("king", 193), ("betza:K", 193), ("king+wazir", 193)]
    {
        assert_eq!(count(Problem::parse("3x3x3", &format!("2 {piece}"))), pairs.to_string(), "{piece}");
    }
    let attacks = |board: &str, piece: &str, square: &str| {
        let setup = Setup::parse(board).unwrap().given(&format!("{piece}:{square}"));
        let verdict =
            bezzel::check(&setup.position(None).unwrap().problem().unwrap(), &Options::default()).unwrap();
        verdict.unguarded().collect::<std::collections::BTreeSet<_>>()
    };
    let parts = [
        "king",
        "queen",
        "rook",
        "bishop",
        "wazir",
        "fers",
        "pawn",
        "line:1,0",
        "line:0,1",
        "line:1,-1",
        "semiqueen",
    ];
    for (board, square) in [("4x4x4", "(2,2,2)"), ("hexagon:4", "d4"), ("5x5", "b3")] {
        for (one, other) in parts.iter().flat_map(|one| parts.map(|other| (one, other))) {
            let unguarded = &attacks(board, one, square) & &attacks(board, other, square);
            assert_eq!(
                attacks(board, &format!("{one}+{other}"), square),
                unguarded,
                "{one}+{other} on {board}"
            );
        }
    }
    let both = Setup::parse("2x2x2").unwrap().given("wazir+fers:(1,1,1),K(2,2,2)").army("kings wazir+fers");
    assert_eq!(both.unwrap().problem().unwrap().start().squares(), "wazir+fers:(1,1,1),K(2,2,2)");
}

#[test]
fn regions_are_read_as_boards_are() {
    let regions = |board: &str, grid: &str| {
        let problem =
            Setup::parse(board)?.regions(grid, 1)?.army("kings")?.with_rules(&[Rule::Any]).problem()?;
        bezzel::list(&problem, &Options::default())?
            .map(|placement| Ok(placement?.squares()))
            .collect::<Result<Vec<_>>>()
    };
    for grid in [
        "# my level\nABC\nA.C",
        "# my level\nA B C\nA . C",
        "Level\n\n```text\nABC\nA.C\n```\n",
        "\u{feff}My level,,\r\nA,B,C\r\nA,,C\r\n",
        "A\tB\tC\nA\t\tC",
        ",A,B,C,\n,A,,C,\n,,,,",
        "2 3\n1 2 3\n1 . 3",
        "  a b c\n2 A B C\n1 A . C",
        "+---+---+---+\n| A | B | C |\n+---+---+---+\n| A |   | C |\n+---+---+---+",
        "red green blue\nred - blue",
        "[[10, 11, 12], [10, '.', 12]]",
        "['ABC', 'A.C']",
        "123/1.3/",
        "# Saved by Ann\n# Drawn by Bob\n1E+00,2,3.0\n1,,3",
    ] {
        assert_eq!(regions("2x3", grid), regions("2x3", "ABC/A.C"), "{grid}");
    }
    assert_eq!(regions("2x3", "ABC/A.C").unwrap().len(), 8);
    assert_eq!(regions("2x2x2", "AA\nAB\n\nAB\nBB").unwrap().len(), 16);
    assert_eq!(regions("triangle:3", "  top\n top low\nlow low low").unwrap().len(), 8);
    assert_refused("missing value", &["1,NaN,2\n1,1,2", "#DIV/0!,1,2\n1,1,2"], |grid| regions("2x3", grid));
    assert_refused("but the board has 2", &["DEF\nABC\nA.C", "ABC"], |grid| regions("2x3", grid));
}

#[test]
fn the_coverage_of_given_pieces_needs_no_search() {
    let coverage = |board: &str, given: &str, occupied| {
        let problem =
            Setup::parse(board).unwrap().given(given).army("1 queen 1 king").unwrap().problem().unwrap();
        let (goal, options) = (Goal::Coverage { least: false, occupied }, Options::default());
        let optimum = bezzel::optimum(&problem, goal, &options).unwrap();
        let counts = optimum.count(&options).unwrap();
        assert_eq!((optimum.proved, counts.count, counts.distinct), (true, 1u8.into(), 1u8.into()));
        assert_eq!(optimum.classes(&options).unwrap().count(), 1);
        optimum.value
    };
    // The queen has 399 squares each way and 401 on its diagonals, and the king adds 3.
    assert_eq!(coverage("400x400", "Q(2,5),K(400,1)", false), Some(1202));
    assert_eq!(coverage("400x400", "Q(2,5),K(400,1)", true), Some(1204));
    assert_eq!(coverage("3x3", "Qb2,Ka1", false), Some(9));
}

#[test]
fn a_refusal_blames_its_field() {
    use bezzel::types::{Configuration, Recording, Rider};
    use bezzel::{Format, Outline, Piece, Variables};

    let board = |text| Setup::parse(text).unwrap();
    let at_3 = |family: Result<Family>| family.and_then(|family| family.at(3)).err();
    let refusals = [
        ("board", Setup::parse("8x").err()),
        ("board", Setup::from_drawing("..\n.?").err()),
        ("board", Setup::from_drawing("legend: o=opn\n..\n.o").err()),
        ("board", Setup::from_drawing("2 ..\n1 .#").unwrap().close("row = 1").err()),
        ("board", board("2x(1-2)").regions("AB", 1).err()),
        ("board", board("../..").position(None).err()),
        ("board", at_3(Family::parse("nx(n-4)", "rooks"))),
        ("board", at_3(Family::parse("staircase:1000n", "rooks"))),
        ("board", at_3(Family::parse("Q./..", "rooks"))),
        ("legend", Setup::parse_with_legend("../.o", "o=opn").err()),
        ("legend", Setup::parse_with_legend("../..", "o=open").err()),
        ("legend", Setup::parse_with_legend("../..", "board=2x").err()),
        ("legend", Setup::parse_with_legend("2x2", "o=open").err()),
        ("army", at_3(Family::parse("2x2", "quens"))),
        ("army", at_3(Family::parse("2x2", "n-4 queens"))),
        ("close", board("2x2").close("row =").err()),
        ("close", board("2x2").close("row = 5").err()),
        ("close", at_3(board("Q./..").close("row = col").unwrap().army("queens"))),
        ("given", at_3(board("2x2").given("quen:a1").army("queens"))),
        ("given", at_3(board("2x2").given("Qc3").army("queens"))),
        ("targets", at_3(board("2x2").targets("c3").army("queens"))),
        ("regions", board("2x2").regions("../..", 1).err()),
        ("regions", at_3(board("nxn").regions("AB/AB", 1).unwrap().army("queens"))),
        ("rule", "war".parse::<Rule>().err()),
        ("rule", "attacks".parse::<Rule>().err()),
        ("rule", at_3(Family::parse("2x2", "rooks").map(|family| family.with_rules(&[Rule::ColourPeace])))),
        ("opposite-bishops", at_3(Family::parse("2x2", "3B").map(Family::opposite_bishops))),
        ("variables", Variables::single().renamed("x,y").err()),
        ("variables", Variables::single().renamed("I").unwrap().suit(Format::Pari).err()),
        ("piece", "quen".parse::<Piece>().err()),
        ("piece", "knight".parse::<Rider>().err()),
        ("record", Configuration::parse_positions("1").err()),
        ("realise", "1,2".parse::<Recording>().err()),
        ("cell", Outline::default().with_cell("a").err()),
    ];
    for (index, (field, error)) in refusals.into_iter().enumerate() {
        let complaint = error.unwrap_or_else(|| panic!("case {index} is accepted")).complaint();
        assert_eq!(complaint.field, Some(field), "{complaint}");
    }
}
