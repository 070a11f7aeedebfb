//! A fit is a conjecture: it is tested far, says so in every form, and gives only the values that were counted.

use bezzel::{
    Basis, BigInt, Error, Family, Format, Formula, Obstacle, Options, Rule, Sequence, Setup, Status,
    Verification,
};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

fn family(board: &str, army: &str) -> Family {
    Family::parse(board, army).unwrap()
}

fn closed(board: &str, condition: &str, army: &str) -> Family {
    Setup::parse(board).unwrap().close(condition).unwrap().army(army).unwrap()
}

fn count(family: &Family, n: u64) -> BigInt {
    bezzel::count(&family.at(n).unwrap(), &Options::default()).unwrap().count.into()
}

fn fit_with(family: &Family, options: &Options) -> Formula {
    match bezzel::formula(family, options).unwrap() {
        Sequence::Formula(formula) if formula.checked().is_some() => *formula,
        other => panic!("{family}: {other:?}"),
    }
}

fn fit(family: &Family) -> Formula {
    fit_with(family, &Options::default())
}

fn last_checked(formula: &Formula) -> u64 {
    *formula.checked().unwrap().end()
}

fn conjecture(formula: &Formula, n: u64) -> BigInt {
    formula.clone().extrapolating().at(n, &Options::default().budget).unwrap()
}

fn names_the_option<T>(answer: bezzel::Result<T>) -> bool {
    matches!(answer, Err(Error::Input(complaint)) if complaint.to_string().contains("`extrapolate`"))
}

#[test]
fn a_fit_predicts_a_term_of_oeis_a061594() {
    assert_eq!(conjecture(&fit(&family("6x2n", "3n kings")), 19), 615604372260736u64.into());
}

/// Most of them begin like a simpler sequence.
#[test]
fn fits_hold_far_past_the_counts_that_tested_them() {
    let given = Setup::parse("3xn").unwrap().given("K(25,2)").army("2 kings").unwrap();
    for (family, n) in [
        (family("nxn", "3 rooks").distinct(), 40),
        (family("3xn", "kings").with_rules(&[Rule::Cover]).distinct(), 200),
        (family("14xn", "2 kings").distinct(), 90),
        (family("triangle:n", "3 rooks").distinct(), 100),
        (family("cylinder:8xn", "2 nightriders"), 120),
        (family("torus:7xn", "2 bishops"), 210),
        (family("2x(n/10)", "kings"), 1000),
        (family("2x(n/4/5)", "1 king"), 1000),
        (closed("1xn", "col = 1", "0..12 kings").with_rules(&[Rule::Any]), 160),
        (family("1xn", "0..9 kings rooks").distinct(), 160),
        (family("1x(n+30)", "n kings"), 400),
        (family("4x(0*n+4)", "2 queens").distinct(), 90),
        (family("4x4", "n blockers").with_rules(&[Rule::Cover]), 160),
        (closed("nxn", "row = 20", "1 king"), 200),
        (closed("1xn", "col mod 5 = 0 and col mod 7 = 0", "1 king"), 700),
        (closed("1xn", "8*col = n", "1 king"), 400),
        (closed("1x(n/3)", "col > 20", "1 king"), 900),
        (given.distinct(), 200),
    ] {
        let formula = fit(&family);
        assert!(last_checked(&formula) < n, "{family}");
        assert_eq!(conjecture(&formula, n), count(&family, n), "{family}");
    }
}

#[test]
fn a_family_whose_constants_outrun_any_test_gets_no_fit() {
    let obstacle = |family: Family| match bezzel::formula(&family, &Options::default()).unwrap() {
        Sequence::Terms(terms) => terms.obstacle,
        other => panic!("{family}: {other:?}"),
    };
    for family in [
        family("1x(n/1000)", "1 king"),
        closed("1xn", "col = 700", "1 king"),
        closed("1xn", "col mod 29 = 0 and col mod 31 = 0", "1 king"),
    ] {
        assert!(matches!(obstacle(family), Obstacle::TooFew { needed: 700.. }));
    }
    // It first holds in column 649.
    assert_eq!(obstacle(closed("1xn", "col^2 = 13*(row + 179)^2 + 1", "1 king")), Obstacle::Nonlinear);
}

#[test]
fn a_fit_gives_only_the_values_that_were_counted() {
    let (formula, budget) = (fit(&family("2x(n/3)", "kings")), Options::default().budget);
    let last = last_checked(&formula);
    assert_eq!((formula.at(30, &budget), formula.basis(last)), (Ok(1365.into()), Basis::Counted));
    assert_eq!((formula.terms().count() as u64, formula.basis(last + 1)), (last + 1, Basis::Conjectured));
    assert!(names_the_option(formula.at(last + 1, &budget)));
    assert!(names_the_option(formula.values(&[1..=2, 5..=last + 1], &budget, |_| panic!("a value came"))));
    assert_eq!(formula.extrapolating().terms().take(1000).count(), 1000);
}

#[test]
fn values_without_a_proof_are_counted_or_refused() {
    let (riders, options, mut found) =
        (family("cylinder:8xn", "2 nightriders"), Options::default(), Vec::new());
    let keep = |value: bezzel::Value| {
        found.push((value.n, value.count, value.basis));
        Ok::<_, Error>(())
    };
    bezzel::values(&riders, &[1..=1, 36..=36], &options, keep).unwrap();
    assert_eq!(found, [(1, 0u8.into(), Basis::Counted), (36, 38448u32.into(), Basis::Counted)]);
    let refused =
        bezzel::values(&riders, &[36..=36, 1 << 40..=1 << 40], &options, |_| panic!("a value came"));
    assert!(names_the_option(refused));
}

#[test]
fn every_format_shows_the_conjecture_and_its_range() {
    let formula = fit(&family("cylinder:nxn", "2 queens"));
    let last = last_checked(&formula).to_string();
    for &format in Format::ALL {
        let text = formula.write(format);
        // A table has only counts.
        let is_comment = |line: &&str| {
            format != Format::Table && line.starts_with(['#', '%', '(']) || line.starts_with(r"\\")
        };
        let mut shown = text.lines().filter(|line| !is_comment(line));
        assert!(shown.any(|line| line.contains("conjecture") && line.contains(&last)), "{text}");
    }
    assert!(formula.write(Format::Latex).lines().all(|line| line.contains("conjecture")));
    assert!(!formula.to_string().contains("n = -1"), "{formula}");
    let json = serde_json::to_value(&formula).unwrap();
    assert_eq!((&json["status"], &json["conjectured"]), (&"fitted".into(), &true.into()));
    assert_eq!(json["checked"].to_string(), format!(r#"{{"from":0,"to":{last}}}"#));
}

#[test]
fn verifying_a_fit_says_which_counts_it_compared() {
    let mut options = Options::default();
    options.verify = true;
    let formula = fit_with(&family("cylinder:nxn", "1 rook"), &options);
    let first = format!("the counts for n = 0 to {}", last_checked(&formula));
    assert_eq!(
        formula.verification,
        Verification::Agreed { first, second: "those of a second method".into() }
    );
}

/// Strips whose length, closed cells or pieces have a divisor, a modulus, a threshold or a long move.
fn strip() -> impl Strategy<Value = Family> {
    let length = prop_oneof![
        3 => Just("n".to_owned()),
        1 => (0..9u8, 2..8u8).prop_map(|(start, divisor)| format!("((n+{start})/{divisor})")),
    ];
    let condition = prop_oneof![
        3 => Just(None),
        1 => (2..12u8).prop_map(|modulus| Some(format!("(row + col) mod {modulus} = 0"))),
        1 => (2..6u8, 2..6u8).prop_map(|(a, b)| Some(format!("col mod {a} = 0 and n mod {b} = 1"))),
        1 => (5..30u8).prop_map(|column| Some(format!("col = {column}"))),
    ];
    let army = prop_oneof![
        (0..3u8, 3..14u8).prop_map(|(x, y)| format!("2 leaper:{x},{y}")),
        (1..3u8, 1..6u8).prop_map(|(x, y)| format!("2 rider:{x},{y}")),
        Just("2 queens".to_owned()),
    ];
    (select(vec!["", "cylinder:", "cylinder:", "torus:"]), 1..4u8, length, condition, army).prop_map(
        |(glue, height, length, condition, army)| {
            let board = format!("{glue}{height}x{length}");
            condition.map_or_else(|| family(&board, &army), |condition| closed(&board, &condition, &army))
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1848),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_formula_differs_from_a_later_count(family in strip(), far in 0..300u64) {
        match bezzel::formula(&family, &Options::default()).unwrap() {
            Sequence::Formula(formula) => {
                let next = match formula.status {
                    Status::Fitted { terms, confirmed } => {
                        prop_assert!(2 * confirmed >= terms);
                        prop_assert!(names_the_option(formula.at(terms as u64, &Options::default().budget)));
                        terms as u64
                    }
                    _ => 0,
                };
                for n in (next..next + 24).chain([2 * next + far, 420]) {
                    prop_assert_eq!(conjecture(&formula, n), count(&family, n), "{} at n = {}", family, n);
                }
            }
            Sequence::Terms(terms) => {
                for (n, term) in (terms.first..).zip(terms.counts).step_by(97) {
                    prop_assert_eq!(BigInt::from(term), count(&family, n));
                }
            }
            other => panic!("{family}: {other:?}"),
        }
    }
}
