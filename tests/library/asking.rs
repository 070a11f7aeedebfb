//! Ranges, quotas, weights, twisted boards, further pieces and symmetric placements, against published values.

use bezzel::{Army, BigUint, Board, Engine, Lines, Options, Piece, Problem, Request, Rule, Setup, Square};
use serde_json::{Value, json};

/// The terms of a request, which is given as its command, board and army, and then its further fields.
fn terms(command: &str, board: &str, army: &str, mut fields: Value) -> Vec<String> {
    (fields["command"], fields["board"], fields["army"]) = (command.into(), board.into(), army.into());
    let request: Request = serde_json::from_value(fields).unwrap();
    request.answers().unwrap().iter().map(|answer| request.term(answer).unwrap().to_string()).collect()
}

/// Holds the terms from n = `first` on against the published ones.
fn published(question: [&str; 3], mut fields: Value, first: usize, expected: &str) {
    let [command, board, army] = question;
    fields["n"] = format!("{first}..{}", first + expected.split(',').count() - 1).into();
    assert_eq!(terms(command, board, army, fields).join(","), expected, "{question:?}");
}

fn count(problem: &Problem) -> BigUint {
    bezzel::count(problem, &Options::default()).unwrap().count
}

#[test]
fn counted_attacks() {
    // OEIS A143875, A260090, A379726 and A001366.
    published(["count", "nxn", "kings"], json!({"rule": "pairs=..2"}), 1, "2,11,155,3280,124511,7623993");
    published(["max", "nxn", "kings"], json!({"rule": "attacks=..1", "no-count": true}), 1, "1,2,4,8,12,16");
    published(["min", "nxn", "kings"], json!({"rule": "cover=2..", "no-count": true}), 2, "2,3,8,8,10");
    published(["coverage", "nxn", "n queens"], json!({"safe": true, "no-count": true}), 1, "0,0,0,1,3,5");
}

#[test]
fn minimal_and_irredundant_sets() {
    // OEIS A286881, A286883, A303161, A286871 and A291100.
    published(["count", "nxn", "kings"], json!({"rule": "cover,minimal"}), 1, "1,4,12,256,971,85405");
    published(["count", "nxn", "queens"], json!({"rule": "cover,minimal"}), 1, "1,4,21,194,2579");
    published(["count", "nxn", "wazirs"], json!({"rule": "guard,minimal"}), 1, "0,4,6,169,2622");
    published(["count", "nxn", "kings"], json!({"rule": "irredundant"}), 1, "2,5,43,647,22049");
    published(
        ["count", "2xn", "wazirs"],
        json!({"rule": "irredundant,saturated"}),
        1,
        "2,6,9,18,54,99,216,512",
    );
}

#[test]
fn quotas() {
    // OEIS A000755, A225623, A277433 and A007016.
    published(["count", "nxn", "2n points"], json!({"per-line": "..2"}), 1, "0,1,2,11,32");
    let two_a_line = json!({"per-row": "..2", "per-column": "..2", "per-diagonal": "..2"});
    published(["count", "nxn", "2n points"], two_a_line, 1, "0,1,2,11,92");
    published(["min", "nxn", "points"], json!({"rule": "saturated", "per-line": "..2"}), 1, "1,4,4,4");
    published(
        ["count", "nxn", "n rooks"],
        json!({"quota": ["row = col: 1", "row + col = n + 1: 1"]}),
        1,
        "1,0,0,8,20,96",
    );
}

#[test]
fn a_range_may_depend_on_n() {
    // Each of n rooks attacks all the others only if they fill a row or a column.
    published(["count", "nxn", "n rooks"], json!({"rule": "attacks=n-1", "no-blocking": true}), 2, "4,6,8");
    // One cell of each row stays empty.
    published(["count", "nxn", "points"], json!({"per-row": "n-1"}), 1, "1,4,27,256");
}

#[test]
fn lines_go_round_a_torus() {
    // The 3×3 torus is the affine plane of order 3, in which 54 sets of four points have no three on a line.
    assert_eq!(terms("count", "torus:3x3", "4 points", json!({"per-line": "..2"})), ["54"]);
}

#[test]
fn twisted_boards() {
    // OEIS A137279, A182143 and A284663.
    published(["count", "mobius:nxn", "ceil(n/2) queens"], json!({}), 1, "1,4,0,16,40,192,560");
    published(["count", "mobius:2xn", "wazirs"], json!({}), 1, "3,5,15,33,83,197");
    published(["count", "mobius:2xn", "wazirs"], json!({"rule": "cover"}), 1, "3,15,51,179,663");
}

#[test]
fn symmetric_placements() {
    // OEIS A033148, A000901, A321614, A143879 and A326611.
    published(["count", "nxn", "n queens"], json!({"fixed": "rotate-90"}), 12, "8,8,0,0,64,128");
    published(
        ["count", "2nx2n", "2n rooks"],
        json!({"distinct": true, "symmetry": "half turn"}),
        1,
        "0,0,7,74,882",
    );
    let mirrors = json!({"distinct": true, "group": "flip-left-right,flip-top-bottom"});
    published(["count", "4x2n", "2n kings"], mirrors, 1, "4,23,106,473");
    let diagonals = json!({"rule": "pairs=..2", "fixed": "flip-diagonal,flip-antidiagonal"});
    published(["count", "nxn", "kings"], diagonals, 1, "2,3,7,12,41,85");
    published(["count", "triangle:n", "rooks"], json!({"fixed": "rotate-120"}), 1, "2,1,1,4,3,5,10");
}

#[test]
fn further_pieces_equal_the_known_ones_where_they_should() {
    let polynomial = |board, army: &str| {
        let problem = Problem::parse(board, army).unwrap().with_rules(&[Rule::AttacksBetween(0, 1)]);
        bezzel::polynomial(&problem, &Options::default()).unwrap().polynomial
    };
    for (board, one, other) in [
        ("3x4", "betza:R3", "rooks"),
        ("3x4", "betza:R1", "wazirs"),
        ("3x4", "betza:fRbR", "line:0,1"),
        ("3x4", "betza:gQ3", "grasshoppers"),
        ("3x4", "betza:mRcpR", "cannons"),
        ("3x4", "betza:nN", "maos"),
        ("3x4", "red pawns", "white pawns"),
        ("2x2x3", "leaper:0,0,1+leaper:0,1,1+leaper:1,1,1", "kings"),
        ("2x2x3", "rider:1,0,0+rider:1,1,0+rider:1,1,1", "queens"),
    ] {
        assert_eq!(polynomial(board, one), polynomial(board, other), "{one}");
    }
    // Two cannons cannot attack each other. Of three in a row the outer two do, and the fourth is no help.
    assert_eq!(count(&Problem::parse("1x4", "cannons").unwrap()), 11u8.into());
    // The four long diagonals of a cube each hold at most one piece.
    assert_eq!(count(&Problem::parse("2x2x2", "leaper:1,1,1").unwrap()), 81u8.into());
    // OEIS A328283: three armies of queens.
    let armies = "k white queens k black queens k red queens";
    published(["max", "nxn", armies], json!({"rule": "colour-peace", "no-count": true}), 3, "0,1,1");
}

#[test]
fn a_permanent_is_exact_past_one_word() {
    // A matrix of rank 1 has the permanent n! times the product of its diagonal.
    let rooks = Problem::parse("14x14", "14 rooks").unwrap();
    let rooks = rooks.with_weights(|square| 1_000_003 * square.file() * (square.rank() + 1)).unwrap();
    let expected: BigUint =
        (1..=14u64).map(|line| BigUint::from(1_000_003 * line * (line + 1)) * line).product();
    for engine in [Engine::Lines, Engine::Frontier] {
        let mut options = Options::default();
        options.engine = Some(engine);
        assert_eq!(bezzel::count(&rooks, &options).unwrap().count, expected, "{engine}");
    }
}

#[test]
fn values_and_text_state_the_same_problem() {
    let square = |text: &str| text.parse::<Square>().unwrap();
    let built =
        Problem::new(Board::rectangle(2, 3).unwrap().mobius().unwrap(), Army::new().with(Piece::mao(), ..))
            .and_then(|problem| problem.with_line_quota(Lines::Rows, ..3))
            .and_then(|problem| problem.with_quota(["a1", "b2"].map(square), 1..))
            .and_then(|problem| problem.with_clue(square("c1"), 0..=1))
            .and_then(|problem| problem.with_only(["a1", "b1", "c1"].map(square)))
            .and_then(|problem| problem.with_weights(|square| square.file() + 3 * (2 - square.rank())));
    let read = Setup::parse("mobius:2x3")
        .and_then(|setup| setup.per_line(Lines::Rows, "..2"))
        .and_then(|setup| setup.quota("b2, a1: 1.."))
        .and_then(|setup| setup.clue("c1: 0..1"))
        .and_then(|setup| setup.only("row = 2"))
        .and_then(|setup| setup.weights("1,2,3/4,5,6"))
        .and_then(|setup| setup.army("maos")?.problem());
    assert_eq!(built.unwrap(), read.unwrap());
}
