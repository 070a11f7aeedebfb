//! Recurrences with polynomial coefficients, the growth of a count, and the polynomials of banded boards.

use std::io::Write;
use std::process::{Command, Stdio};

use bezzel::{BigInt, Error, Family, Format, Options, Recurrence, Sequence, Setup, Status};

fn rooks(board: &str, army: &str, close: &[&str], fixed: &[&str]) -> Family {
    let setup = close.iter().fold(Setup::parse(board).unwrap(), |setup, own| setup.close(own).unwrap());
    setup.army(army).unwrap().fixed_by(fixed)
}

fn recurrence(family: &Family) -> Recurrence {
    match bezzel::formula(family, &Options::default()).unwrap() {
        Sequence::Recurrence(recurrence) => *recurrence,
        other => panic!("{family}: {other:?}"),
    }
}

fn count(family: &Family, n: u64) -> BigInt {
    bezzel::count(&family.at(n).unwrap(), &Options::default()).unwrap().count.into()
}

const MENAGE: [&str; 2] = ["row = col", "row mod n + 1 = col"];

/// The rows of Burnside's table are as in Holt's "Rooks Inviolate" and Kraitchik's "Mathematical Recreations". The
/// derangements are OEIS A000166, the ménage numbers A000179, and Hertzsprung's numbers A002464.
#[test]
fn published_recurrences_are_found() {
    for (family, equation) in [
        (rooks("nxn", "n rooks", &[], &[]), "a(n) = n*a(n-1)"),
        (rooks("nxn", "n rooks", &[], &["flip-diagonal"]), "a(n) = a(n-1) + (n - 1)*a(n-2)"),
        (rooks("2nx2n", "2n rooks", &[], &["rotate-180"]), "a(n) = 2*n*a(n-1)"),
        (rooks("4nx4n", "4n rooks", &[], &["rotate-90"]), "a(n) = 2*(2*n - 1)*a(n-1)"),
        (rooks("nxn", "n rooks", &MENAGE[..1], &[]), "a(n) = (n - 1)*a(n-1) + (n - 1)*a(n-2)"),
        (
            rooks("nxn", "n rooks", &MENAGE, &[]),
            "(n - 2)*a(n) = (n^2 - 3*n + 3)*a(n-1) + (n^2 - 3*n + 3)*a(n-2) + (n - 1)*a(n-3)",
        ),
        (
            rooks("nxn", "n rook+king", &[], &[]),
            "a(n) = (n + 1)*a(n-1) - (n - 2)*a(n-2) - (n - 5)*a(n-3) + (n - 3)*a(n-4)",
        ),
    ] {
        assert_eq!(recurrence(&family).equation(Format::Text), equation);
    }
}

#[test]
fn recurrences_hold_far_past_the_counts_that_tested_them() {
    for family in [
        rooks("nxn", "n rooks", &[], &["rotate-90"]),
        rooks("nxn", "n rooks", &[], &["rotate-180"]),
        rooks("nxn", "n rooks", &[], &["flip-diagonal", "rotate-180"]),
        rooks("nxn", "n rooks", &["row = col", "row + col = n + 1"], &[]),
        rooks("nxn", "n rooks", &["row = col and row > 9"], &[]),
        rooks("(n-3)xn", "rooks", &[], &[]),
        rooks("1x2n", "n blockers", &[], &[]),
    ] {
        let found = recurrence(&family);
        let (last, budget) = (*found.checked().end(), Options::default().budget);
        assert!(matches!(found.status, Status::Fitted { terms, confirmed } if 2 * confirmed >= terms));
        assert!(matches!(found.at(last + 1, &budget), Err(Error::Input(_))));
        for n in [*found.checked().start(), last + 1, last + 40, last + 41] {
            assert_eq!(
                found.clone().extrapolating().at(n, &budget).unwrap(),
                count(&family, n),
                "{family} at {n}"
            );
        }
    }
}

/// Each of these also obeys a shorter recurrence with polynomial coefficients.
#[test]
fn a_constant_recurrence_comes_first() {
    for (board, army) in
        [("4x2n", "2n kings"), ("2x2n", "n kings"), ("1x(n+30)", "n kings"), ("1x(n+40)", "n blockers")]
    {
        let found = bezzel::formula(&Family::parse(board, army).unwrap(), &Options::default()).unwrap();
        assert!(matches!(found, Sequence::Formula(_)), "{board} {army}");
    }
}

/// The rooks of a staircase are counted by the Bell numbers, which obey no such recurrence (Klazar, "Bell numbers, their
/// relatives, and algebraic differential equations", 2003).
#[test]
fn bell_numbers_get_their_terms_and_no_guess() {
    let mut options = Options::default();
    options.budget = options.budget.with_memory(200_000);
    let found = bezzel::formula(&Family::parse("staircase:n", "rooks").unwrap(), &options).unwrap();
    let Sequence::Terms(terms) = found else { panic!("{found:?}") };
    assert_eq!(terms.counts[..6], [1u8, 2, 5, 15, 52, 203].map(Into::into));
    assert!(terms.counts.len() > 30);
}

#[test]
fn every_format_of_a_recurrence_shows_the_conjecture_and_its_range() {
    let found = recurrence(&rooks("nxn", "n rooks", &MENAGE, &[]));
    let last = found.checked().end().to_string();
    for &format in Format::ALL {
        let text = found.write(format);
        let mut shown = text.lines().skip(usize::from(format != Format::Table));
        assert!(shown.any(|line| line.contains("conjecture") && line.contains(&last)), "{text}");
    }
}

#[test]
#[ignore = "needs PARI's gp on the path"]
fn pari_runs_the_exported_recurrences_and_periods() {
    let recurrences =
        [rooks("nxn", "n rooks", &MENAGE, &[]), rooks("(n-3)xn", "rooks", &[], &[])].map(|family| {
            let found = recurrence(&family).extrapolating();
            (found.write(Format::Pari), Vec::from_iter(found.terms().take(71)))
        });
    let Ok(Sequence::Formula(queens)) =
        bezzel::formula(&rooks("nxn", "4 queens", &[], &[]), &Options::default())
    else {
        panic!()
    };
    let forms = [queens.clone().with_residues().unwrap(), queens.with_coefficients().unwrap()]
        .map(|formula| (formula.write(Format::Pari), Vec::from_iter(formula.terms().take(71))));
    for (script, terms) in recurrences.into_iter().chain(forms) {
        let mut gp = Command::new("gp")
            .args(["-q", "-f"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        writeln!(gp.stdin.take().unwrap(), "{script}\nfor(n = 0, 70, print(a(n)))").unwrap();
        let expected: String = terms.iter().map(|term| format!("{term}\n")).collect();
        assert_eq!(String::from_utf8(gp.wait_with_output().unwrap().stdout).unwrap(), expected, "{script}");
    }
}

#[test]
fn the_growth_is_that_of_the_closed_form() {
    for (board, army, growth) in [
        // (4·2^n - (-1)^n)/3, and the Fibonacci numbers.
        ("2xn", "kings", "a(n) ~ 4*2^n/3"),
        ("1xn", "kings", "a(n) ~ c*d^n, with c about 1.17082039325 and d about 1.61803398875"),
        ("4x2n", "2n kings", "a(n) ~ 17*n*3^n"),
        ("1x(n/2)", "blockers", "a(n) = O(d^n), with d about 1.41421356237"),
    ] {
        let found = bezzel::formula(&Family::parse(board, army).unwrap(), &Options::default()).unwrap();
        let Sequence::Formula(formula) = found else { panic!() };
        assert_eq!(formula.growth.unwrap().write(Format::Text), growth);
    }
}

fn band(board: &str, condition: &str, army: &str) -> Family {
    Setup::parse(board).unwrap().close(condition).unwrap().invert().army(army).unwrap()
}

/// The coefficients of x^0 to x^`last` in a generating function of two variables.
fn expansion([above, below]: [&[Vec<BigInt>]; 2], last: usize) -> Vec<Vec<BigInt>> {
    let mut rows = Vec::<Vec<BigInt>>::new();
    for n in 0..=last {
        let mut row = above.get(n).cloned().unwrap_or_default();
        for (factor, earlier) in below[1..].iter().zip(rows.iter().rev()) {
            row.resize(row.len().max(factor.len() + earlier.len()), BigInt::ZERO);
            for (power, entry) in factor.iter().enumerate() {
                row[power..].iter_mut().zip(earlier).for_each(|(sum, other)| *sum -= entry * other);
            }
        }
        while row.pop_if(|top| *top == BigInt::ZERO).is_some() {}
        rows.push(row);
    }
    rows
}

/// Kaplansky, "Solution of the problème des ménages", 1943: k rooks have 2n/(2n - k)·C(2n - k, k) placements.
#[test]
fn the_menage_board_has_kaplanskys_rook_numbers() {
    let family = band("nxn", &MENAGE.join(" or "), "rooks");
    let formula = bezzel::polynomial_formula(&family, &Options::default()).unwrap();
    assert!(matches!(formula.status, Status::Proved(_)));
    for (n, row) in expansion(formula.generating_function(), 90).into_iter().enumerate().skip(2) {
        let number =
            |k: usize| num_integer::binomial(BigInt::from(2 * n - k), k.into()) * 2 * n / (2 * n - k);
        assert_eq!(row, Vec::from_iter((0..=n).map(number)));
    }
}

#[test]
fn the_function_of_a_band_gives_later_polynomials() {
    for (family, is_proved) in [
        (band("nxn", "abs(row - col) <= 1", "rooks"), true),
        (band("nxn", "(col - row) mod n <= 2", "rooks"), true),
        (band("nx(n+2)", "col = row or col = row + 2 or row = 1 and col >= n", "rooks"), true),
        (band("nxn", "row = col and row > 4", "rooks"), true),
        (band("nxn", "row = col or row = 1", "rooks"), false),
        (band("nxn", "abs(row - col) <= 1", "kings"), false),
    ] {
        let formula = bezzel::polynomial_formula(&family, &Options::default()).unwrap();
        assert_eq!(formula.checked().is_none(), is_proved, "{family}");
        let polynomial =
            bezzel::polynomial(&family.at(101).unwrap(), &Options::default()).unwrap().polynomial;
        let row = expansion(formula.generating_function(), 101).pop().unwrap();
        assert!(
            row.iter().zip(0..).all(|(entry, k)| *entry == polynomial.coefficient(&[k]).into()),
            "{family}"
        );
        assert_eq!(row.iter().sum::<BigInt>(), polynomial.total().into());
    }
    let wide = rooks("nxn", "rooks", &MENAGE, &[]);
    let refusal = bezzel::polynomial_formula(&wide, &Options::default()).unwrap_err().to_string();
    assert!(refusal.contains("narrow") && refusal.contains("invert"), "{refusal}");
}
