//! Glued and shaped boards against published values.

use bezzel::{Error, Family, Options, Problem, Setup};

fn count(problem: &Problem) -> String {
    bezzel::count(problem, &Options::default()).unwrap().count.to_string()
}

#[test]
fn sequences_of_the_oeis() {
    let terms = [
        ("A051906", "torus:nxn", "n queens", 13, "4524"),
        ("A190393", "torus:nxn", "n nightriders", 8, "1408"),
        ("A212269", "cylinder:nxn", "kings", 12, "13571363009654254429"),
        ("A182408", "torus:nxn", "knights", 6, "598078"),
        ("A359032", "staircase:n", "queens", 11, "124021"),
    ];
    for (sequence, board, army, n, term) in terms {
        assert_eq!(count(&Family::parse(board, army).unwrap().at(n).unwrap()), term, "{sequence}");
    }
}

#[test]
fn outlines_and_conditions_are_their_drawings() {
    let closed = |board, condition| Setup::parse(board)?.close(condition)?.army("rooks")?.problem();
    let drawn = |rows| Problem::parse(rows, "rooks");
    assert_eq!(Problem::parse("ferrers:1,0,3", "rooks"), drawn("##./##./.#."));
    assert_eq!(Problem::parse("staircase:3", "rooks"), drawn("##./#../..."));
    assert_eq!(closed("3x3", "row = col or row + 1 = col"), drawn("##./.##/..#"));
    assert_eq!(closed("3x3", "not (abs(row - column) <= 1) and row > 1"), drawn(".../.../#.."));
    assert_eq!(closed("@../...", "(row + col) mod 2 != 1"), drawn("@.#/.#."));
    for wrong in
        ["row", "row = ", "1 < row < 3", "row = k", "row and col = 1", "rank = 1", "1 / (row - 1) = 0"]
    {
        assert!(matches!(closed("3x3", wrong), Err(Error::Input(_))), "{wrong}");
    }
    assert!(closed("R./..", "row = 1").is_err());
}

#[test]
fn a_placement_on_a_torus_reads_back_as_one() {
    let torus = Problem::parse("torus:5x5", "5 queens").unwrap();
    let placement = bezzel::list(&torus, &Options::default()).unwrap().next().unwrap().unwrap();
    assert!(
        Problem::parse(&placement.fen().unwrap(), "5 queens").unwrap().to_string().starts_with("5×5 torus")
    );
}
