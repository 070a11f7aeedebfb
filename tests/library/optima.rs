//! Covers and optima against published values, through the public interface.

use std::time::Duration;

use bezzel::{Budget, Error, Family, Goal, Options, Problem, Rule};

const COVERAGE: Goal = Goal::Coverage { least: false, occupied: false };

fn square(n: u64, army: &str, rules: &[Rule]) -> Problem {
    Family::parse("nxn", army).unwrap().with_rules(rules).at(n).unwrap()
}

#[test]
fn covers_of_the_oeis() {
    let terms = [
        ("A133791", 8, "kings", Rule::Cover, "11546079143118274625"),
        ("A287070", 5, "queens", Rule::Cover, "33487853"),
        ("A146303", 8, "queens", Rule::Maximal, "10188"),
        ("A288956", 9, "kings", Rule::Maximal, "391918650"),
    ];
    for (sequence, n, army, rule, term) in terms {
        assert_eq!(
            bezzel::count(&square(n, army, &[rule]), &Options::default()).unwrap().count.to_string(),
            term,
            "{sequence}"
        );
    }
}

#[test]
fn optima_of_the_oeis() {
    let terms = [
        ("A075458", 10, "queens", Rule::Cover, Goal::Min, 5, Some("8")),
        ("A002566", 8, "queens", Rule::Guard, Goal::Min, 5, Some("352")),
        ("A006075", 10, "knights", Rule::Cover, Goal::Min, 16, None),
        // Yaglom and Yaglom, Challenging Mathematical Problems with Elementary Solutions.
        ("n rooks", 30, "rooks", Rule::Cover, Goal::Min, 30, None),
        ("n bishops", 21, "bishops", Rule::Cover, Goal::Min, 21, None),
        ("A347554", 10, "kings", Rule::Cover, Goal::Min, 16, Some("581571283")),
        ("A018807", 8, "kings", Rule::Peace, Goal::Max, 16, Some("281571")),
        ("A190394", 10, "nightriders", Rule::Peace, Goal::Max, 24, None),
        ("A286069", 25, "antelopes", Rule::Peace, Goal::Max, 313, None),
        ("A001366", 6, "n queens", Rule::Any, Goal::Coverage { least: true, occupied: true }, 31, None),
    ];
    let options = Options::default();
    for (sequence, n, army, rule, goal, value, count) in terms {
        let found = bezzel::optimum(&square(n, army, &[rule]), goal, &options).unwrap();
        assert_eq!((found.value, found.proved), (Some(value), true), "{sequence}");
        assert!(
            count.is_none_or(|count| found.count(&options).unwrap().count.to_string() == count),
            "{sequence}"
        );
    }
}

#[test]
fn optima_of_riders_by_their_lines() {
    let (armies, safe) = ("k white queens k black queens", Goal::Safe { least: false });
    let terms = [
        ("A075458", "16x16", "queens", &[Rule::Cover][..], Goal::Min, 9),
        ("A075458", "23x23", "queens", &[Rule::Cover], Goal::Min, 12),
        ("A075324", "12x12", "queens", &[Rule::Cover, Rule::Peace], Goal::Min, 7),
        ("A274138", "8x11", "queens", &[Rule::Cover], Goal::Min, 6),
        ("A051754", "12x12", "queens", &[Rule::Attacks(1)], Goal::Max, 16),
        ("A063724", "8x8", "queens", &[Rule::Attacks(4)], Goal::Max, 21),
        ("A250000", "9x9", armies, &[Rule::ColourPeace], Goal::Max, 12),
        ("A279405", "torus:9x9", armies, &[Rule::ColourPeace], Goal::Max, 7),
        ("A279405", "torus:10x10", armies, &[Rule::ColourPeace], Goal::Max, 12),
        ("A001366", "9x9", "9 queens", &[Rule::Any], safe, 18),
        ("A342151", "8x8", "20 queens", &[Rule::Any], safe, 4),
    ];
    for (sequence, board, army, rules, goal, value) in terms {
        let problem = Problem::parse(board, army).unwrap().with_rules(rules);
        let found = bezzel::optimum(&problem, goal, &Options::default()).unwrap();
        assert_eq!((found.value, found.proved), (Some(value), true), "{sequence} on {board}");
    }
}

/// That 64 squares need bishops of one colour, and that the king never stands on the unguarded
/// square, is classical. The numbers are those of the manual.
#[test]
fn the_eight_officers() {
    let (officers, options) =
        (Problem::parse("8x8", "officers").unwrap().opposite_bishops(), Options::default());
    let found = bezzel::optimum(&officers, COVERAGE, &options).unwrap();
    let counts = found.count(&options).unwrap();
    assert_eq!(found.value, Some(63));
    let tally = "nothing in 116, king in 0, queen in 10, rook in 1, bishop in 7, knight in 10";
    assert_eq!(
        counts.to_string(),
        format!("1152 ways, 144 up to symmetry\non the unguarded square: {tally}")
    );
}

#[test]
fn max_and_min_serve_as_numbers() {
    let count = |board, army| {
        bezzel::count(&Problem::parse(board, army).unwrap(), &Options::default()).map(|answer| answer.count)
    };
    assert_eq!(count("8x8", "max knights"), Ok(2u32.into()));
    assert_eq!(count("6x6", "min queens"), Ok(4u32.into()));
    assert_eq!(count("2x2", "3 queens max kings"), Ok(0u32.into()));
    assert!(matches!(count("4x4", "k queens"), Err(Error::Input(_))));
}

#[test]
fn no_placement_is_an_answer_and_an_empty_winner_is_refused() {
    let options = Options::default();
    let found =
        bezzel::optimum(&square(4, "queens", &[Rule::Peace, Rule::Guard]), Goal::Min, &options).unwrap();
    assert_eq!((found.value, found.proved), (None, true));
    let refusal = bezzel::optimum(&square(4, "queens", &[Rule::Peace]), Goal::Min, &options).unwrap_err();
    assert!(refusal.to_string().contains("peace,cover"));
}

#[test]
fn out_of_time_there_is_a_best_placement_and_a_bound() {
    let mut options = Options::default();
    options.budget = Budget::default().with_timeout(Duration::from_secs(1));
    let found = bezzel::optimum(&square(24, "knights", &[Rule::Cover]), Goal::Min, &options).unwrap();
    assert!(!found.proved && matches!(found.stopped, Some(Error::OutOfTime(_))));
    assert!(found.bound < found.value && found.example.unwrap().check(&Budget::default()).unwrap().holds);
}
