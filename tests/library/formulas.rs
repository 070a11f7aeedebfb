//! Formulas against published values, against `types`, and as PARI reads them.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use bezzel::{
    BigInt, Budget, Engine, Error, Family, Format, Formula, Options, Problem, Sequence, Status, types,
};

fn formula(board: &str, army: &str) -> Formula {
    match bezzel::formula(&Family::parse(board, army).unwrap(), &Options::default()).unwrap() {
        Sequence::Formula(formula) => *formula,
        other => panic!("{other:?}"),
    }
}

fn at(formula: &Formula, n: u64) -> String {
    formula.at(n, &Options::default().budget).unwrap().to_string()
}

#[test]
fn five_nightriders_agree_with_a_search_and_with_their_types() {
    let nightriders = formula("nxn", "5 nightriders");
    let mut options = Options::default();
    options.engine = Some(Engine::Search);
    for n in [5, 12, 13] {
        let problem = Problem::parse(&format!("{n}x{n}"), "5 nightriders").unwrap();
        assert_eq!(at(&nightriders, n), bezzel::count(&problem, &options).unwrap().count.to_string());
    }
    let types = types::count(&"nightrider".parse().unwrap(), 5, &Options::default()).unwrap();
    assert_eq!(nightriders.at_minus_one, Some(types.types.into()));
}

#[test]
fn a_large_constant_in_a_side_gives_the_counts_before_and_after_it() {
    for (board, army) in [("2000xn", "3 queens"), ("(n+700)x2n", "2 amazons 1 nightrider")] {
        let (family, formula) = (Family::parse(board, army).unwrap(), formula(board, army));
        for n in [1, 5, 349, 700, 1001, 1999, 2000, 4003] {
            let count = bezzel::count(&family.at(n).unwrap(), &Options::default()).unwrap().count;
            assert_eq!(at(&formula, n), count.to_string(), "{family} at n = {n}");
        }
    }
}

#[test]
fn a_period_that_is_too_long_is_declined_in_little_memory() {
    let mut options = Options::default();
    options.budget = options.budget.with_memory(20 << 20);
    let (family, mut found) = (Family::parse("nxn", "3 rider:1,100").unwrap(), Vec::new());
    let visit = |value: bezzel::Value| {
        found.push((value.basis, value.count.to_string()));
        Ok::<_, Error>(())
    };
    bezzel::values(&family, &[4..=4], &options, visit).unwrap();
    assert_eq!(found, [(bezzel::Basis::Counted, "560".to_owned())]);
}

/// Each with a term, its period and the n from which it holds.
#[test]
fn quasi_polynomials_of_the_oeis() {
    for (sequence, board, army, n, term, period, from) in [
        ("A061994", "nxn", "4 queens", 24, "1897176508", 6u32, 0),
        ("A108792", "nxn", "5 queens", 8, "46736", 60, 0),
        ("A176186", "nxn", "6 queens", 80, "50312888556807094572", 840, 0),
        ("A172127", "nxn", "4 bishops", 25, "4595235136", 2, 0),
        ("A173429", "nxn", "3 nightriders", 25, "33551812", 60, 0),
        ("A061998", "nxn", "5 kings", 22, "185205015936", 1, 4),
        ("A172135", "nxn", "4 knights", 24, "4215337872", 1, 6),
        ("A061991", "5xn", "5 queens", 24, "2141428", 1, 11),
    ] {
        let formula = formula(board, army);
        assert!(matches!(formula.status, Status::Proved(_)), "{sequence}");
        assert_eq!(
            (&*at(&formula, n), formula.period, formula.valid_from),
            (term, Some(period.into()), from),
            "{sequence}"
        );
    }
}

#[test]
fn a_side_that_only_seems_to_use_n_is_constant() {
    assert_eq!(at(&formula("4x(0*n+4)", "2 queens"), 9), "44");
    assert_eq!(at(&formula("(n-n+3)x3", "kings"), 9), "35");
}

/// The closed form for three kings is 44 at n = 0.
#[test]
fn a_script_lists_the_terms_before_its_closed_form_holds() {
    let kings = formula("nxn", "3 kings");
    for (format, definition) in [
        (Format::Sage, "a = lambda n: [0][n] if n in range(1) else n^6/6 "),
        (Format::Pari, "a(n) = if(setsearch([0..0], n), [0][n + 1], n^6/6 "),
        (Format::Mathematica, "a[0] = 0; a[n_] := n^6/6 "),
    ] {
        assert!(
            kings.write(format).lines().nth(1).unwrap().starts_with(definition),
            "{}",
            kings.write(format)
        );
    }
}

#[test]
fn a_value_needs_the_time_and_the_memory_of_its_budget() {
    let (kings, budget) = (formula("2xn", "kings"), Budget::default());
    assert_eq!(kings.at(400_000_000, &budget.clone().with_memory(1 << 18)), Err(Error::OutOfMemory(1 << 18)));
    assert_eq!(kings.at(1000, &budget.clone().with_memory(1 << 18)), Ok((BigInt::from(4) << 1000u32) / 3));
    assert_eq!(
        kings.at(400_000_000, &budget.with_timeout(Duration::ZERO)),
        Err(Error::OutOfTime(Duration::ZERO))
    );
}

#[test]
fn long_strips_and_near_squares_are_counted_by_their_formulas() {
    for (board, family, army) in [("5x1000000", "5xn", "5 queens"), ("1000000x999999", "nx(n-1)", "3 queens")]
    {
        let count = bezzel::count(&Problem::parse(board, army).unwrap(), &Options::default()).unwrap().count;
        assert_eq!(count.to_string(), at(&formula(family, army), 1_000_000));
    }
}

#[test]
fn the_value_at_minus_one_is_the_number_of_types() {
    for (piece, riders) in [
        ("queen", 4),
        ("queen", 5),
        ("semiqueen", 5),
        ("bishop", 4),
        ("rook+line:1,2+line:1,-1", 4),
        ("queen+line:1,2", 3),
    ] {
        let formula = formula("nxn", &format!("{riders} {piece}"));
        let types = types::count(&piece.parse().unwrap(), riders, &Options::default()).unwrap().types;
        assert_eq!(
            (formula.at_minus_one, formula.counts_types),
            (Some(BigInt::from(types)), true),
            "{piece}"
        );
    }
    for (board, army, types) in [("nxn", "2 rooks 1 bishop", 68), ("nx(2n+1)", "3 queens", 36)] {
        assert!(formula(board, army).to_string().contains(&format!("at n = -1: {types}, the number of")));
    }
    for (board, army) in [
        ("nxn", "2 rider:2,2"),
        ("nxn", "3 grasshoppers"),
        ("nxn", "2 kings"),
        ("nxn", "0..2 rooks"),
        ("nx2n", "2 queens"),
        ("staircase:n", "2 queens"),
        ("torus:nxn", "2 queens"),
    ] {
        assert!(!formula(board, army).to_string().contains("n = -1"), "{board} {army}");
    }
}

#[test]
fn huge_boards_are_counted_as_the_engines_count_them() {
    let count = |board, army, engine| {
        let mut options = Options::default();
        options.engine = engine;
        bezzel::polynomial(&Problem::parse(board, army).unwrap(), &options).unwrap().polynomial
    };
    for (board, army) in [
        ("30x23", "0..3 knights"),
        ("torus:21x24", "1 king 2 pawns"),
        ("9x8x7", "3 kings"),
        ("48x48", "3 queens"),
        ("40x60", "1 amazon 1..2 bishops"),
        ("3x1500", "3 queens"),
        ("53x67", "2 nightriders"),
    ] {
        assert_eq!(count(board, army, None), count(board, army, Some(Engine::Search)), "{board} {army}");
    }
    // CSES 1072, and OEIS A047659.
    assert_eq!(count("10000x10000", "2 knights", None).total().to_string(), "4999999550119992");
    assert_eq!(count("1000x1000", "3 queens", None).total().to_string(), "165006570844330000");
}

#[test]
#[ignore = "needs PARI's gp on the path"]
fn pari_evaluates_the_exported_text_to_the_same_numbers() {
    for (board, army) in [
        ("nxn", "3 nightriders"),
        ("nxn", "4 amazons"),
        ("6x2n", "3n kings"),
        ("1xn", "kings"),
        ("2xn", "kings"),
        ("4xn", "knights"),
        ("2xn", "3 rooks"),
    ] {
        let formula = formula(board, army).extrapolating();
        let script = format!(
            "{}\nfor(n = 0, 70, print(a(n), \" \", polcoef(gf + O(x^71), n)))\n",
            formula.write(Format::Pari)
        );
        let mut gp = Command::new("gp")
            .args(["-q", "-f"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        gp.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
        let expected: String = formula.terms().take(71).map(|term| format!("{term} {term}\n")).collect();
        assert_eq!(String::from_utf8(gp.wait_with_output().unwrap().stdout).unwrap(), expected, "{script}");
    }
}
