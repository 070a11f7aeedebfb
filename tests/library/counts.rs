//! Counts against published values and closed forms, through the public interface.

use std::time::Duration;

use bezzel::{BigUint, Budget, Engine, Error, Family, Options, Problem, Verification};

fn count_with(board: &str, army: &str, options: &Options) -> Result<BigUint, Error> {
    Ok(bezzel::count(&Problem::parse(board, army)?, options)?.count)
}

fn count(board: &str, army: &str) -> BigUint {
    count_with(board, army, &Options::default()).unwrap()
}

fn factorial(n: u32) -> BigUint {
    (1..=n).map(BigUint::from).product()
}

/// An n×n drawing, closed where the test holds.
fn drawing(n: u32, is_closed: impl Fn(u32, u32) -> bool) -> String {
    let row = |row| (0..n).map(|column| if is_closed(row, column) { '#' } else { '.' }).collect::<String>();
    (0..n).map(row).collect::<Vec<_>>().join("/")
}

#[test]
fn sequences_of_the_oeis() {
    let terms = [
        ("A000170", "nxn", "n queens", 14, "365596"),
        ("A002465", "nxn", "n bishops", 17, "2584158975023147147264"),
        ("A006506", "nxn", "wazirs", 15, "52521741712869136440040654451875316861275"),
        ("A018807", "2nx2n", "n^2 kings", 7, "1027533353168"),
        ("A051223", "nxn", "n amazons", 15, "32516"),
        ("A061991", "5xn", "5 queens", 24, "2141428"),
        ("A061994", "nxn", "4 queens", 20, "365106738"),
        ("A061998", "nxn", "5 kings", 16, "6558317232"),
        ("A063443", "nxn", "kings", 16, "44222017282082621251230960522832336"),
        ("A099152", "nxn", "n semiqueens", 12, "4698655"),
        ("A141243", "nxn", "knights", 11, "96325314726538906164"),
        ("A185085", "nxn", "n nightriders", 7, "1414678"),
        ("A189837", "nxn", "n rook+nightrider", 13, "96402"),
        ("A189843", "nxn", "n rook+line:2,2", 10, "887576"),
        ("A201540", "nxn", "n knights", 10, "1120204619108"),
        ("A287227", "nxn", "queens", 10, "7535369"),
    ];
    for (sequence, board, army, n, term) in terms {
        let problem = Family::parse(board, army).unwrap().at(n).unwrap();
        assert_eq!(
            bezzel::count(&problem, &Options::default()).unwrap().count.to_string(),
            term,
            "{sequence}"
        );
    }
}

#[test]
fn full_boards_have_factorials() {
    assert_eq!(count("120x120", "120 rooks"), factorial(120));
    assert_eq!(
        count("30x50", "20 rooks"),
        factorial(30) / factorial(10) * factorial(50) / factorial(30) / factorial(20)
    );
}

#[test]
fn derangements_and_menages_follow_their_formulas() {
    let n = 60;
    let derangements =
        (2..=n).fold([1u8.into(), BigUint::ZERO], |[a, b]: [BigUint; 2], n| [b.clone(), (a + b) * (n - 1)]);
    assert_eq!(count(&drawing(n, |row, column| row == column), "60 rooks"), derangements[1]);

    // Touchard's formula.
    let term = |k: u32| {
        factorial(2 * n - k - 1) * (2 * n) * factorial(n - k) / factorial(k) / factorial(2 * n - 2 * k)
    };
    let menages =
        (0..=n).step_by(2).map(term).sum::<BigUint>() - (1..=n).step_by(2).map(term).sum::<BigUint>();
    assert_eq!(
        count(&drawing(n, |row, column| column == row || column == (row + 1) % n), "60 rooks"),
        menages
    );
}

#[test]
fn a_long_strip_of_kings_has_fibonacci_numbers() {
    let fibonacci = (0..3000).fold([1u8.into(), 2u8.into()], |[a, b]: [BigUint; 2], _| [b.clone(), a + b]);
    assert_eq!(count("1x3000", "kings"), fibonacci[0]);
}

#[test]
fn pieces_that_never_meet_have_binomials() {
    assert_eq!(count("20x20", "150 leaper:30,31"), factorial(400) / factorial(150) / factorial(250));
    assert_eq!(count("1x300", "line:0,1 step:0,1"), BigUint::from(3u8).pow(300));
}

#[test]
fn two_knights_on_a_large_board_follow_their_formula() {
    let n = 300u64;
    assert_eq!(count("300x300", "2 knights"), (n * n * (n * n - 1) / 2 - 4 * (n - 1) * (n - 2)).into());
}

#[test]
fn free_numbers_on_long_strips_are_bounded_by_the_lines() {
    assert_eq!(count("1x30000", "queens rooks"), 60001u32.into());
    assert_eq!(count("3x500", "queens"), count("3x500", "0..3 queens"));
    assert_eq!(count("2x100", "rooks bishops"), count("100x2", "rooks bishops"));
    assert_eq!(count("3x30", "rooks kings"), count("30x3", "rooks kings"));
}

#[test]
fn a_third_coordinate_is_not_the_number_of_the_next_kind() {
    assert!(matches!(Problem::parse("4x4", "leaper:1,2,3 rooks"), Err(Error::Input(_))));
    assert_eq!(count("4x4", "leaper:1,2, 3 rooks"), count("4x4", "knights 3 rooks"));
}

#[test]
fn verifying_names_two_methods_or_says_that_there_is_one() {
    let mut options = Options::default();
    options.verify = true;
    let verify =
        |board, army| bezzel::count(&Problem::parse(board, army).unwrap(), &options).unwrap().verification;
    assert!(
        matches!(verify("5x5", "5 queens"), Verification::Agreed { second, .. } if second == "reference")
    );
    assert!(
        matches!(verify("11x11", "11 queens"), Verification::Agreed { first, second } if first != second)
    );
    assert!(matches!(verify("14x14", "kings"), Verification::Agreed { first, second } if first != second));
    let pairs = Problem::parse("5x60", "kings").unwrap().with_rules(&[bezzel::Rule::Attacks(1)]);
    assert!(matches!(bezzel::count(&pairs, &options).unwrap().verification, Verification::Unavailable(_)));
}

#[test]
fn a_forced_engine_that_cannot_serve_is_refused() {
    let mut options = Options::default();
    options.engine = Some(Engine::Lines);
    let refusal = count_with("8x8", "8 queens", &options).unwrap_err();
    assert!(matches!(&refusal, Error::Input(complaint) if complaint.cause.contains("more than two lines")));
}

#[test]
fn every_engine_stops_when_its_budget_is_spent() {
    let hopeless = [
        ("60x60", "knights", Engine::Sweep),
        ("30x30", "30 queens", Engine::Rows),
        ("14x14", "rooks bishops", Engine::Search),
        ("12x12", "kings", Engine::Reference),
    ];
    for (board, army, engine) in hopeless {
        let mut options = Options::default();
        options.engine = Some(engine);
        options.budget = Budget::default().with_timeout(Duration::from_millis(150));
        assert!(matches!(count_with(board, army, &options), Err(Error::OutOfTime(_))), "{engine}");
        options.budget = Budget::default();
        options.budget.cancel();
        assert_eq!(count_with(board, army, &options), Err(Error::Interrupted), "{engine}");
    }
    let mut options = Options::default();
    options.budget = Budget::default().with_memory(20 << 20);
    assert_eq!(count_with("60x60", "knights", &options), Err(Error::OutOfMemory(20 << 20)));
    assert!(matches!(count_with("2000x2000", "kings", &options), Err(Error::Limit(_))));
}
