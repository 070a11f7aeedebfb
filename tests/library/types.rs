//! Types of riders against published values, and against those that the manual gives.

use bezzel::types::{self, Army, Configuration, Recording, Rider};
use bezzel::{BigInt, Family, Options, Sequence, Verification};

fn rider(text: &str) -> Rider {
    text.parse().unwrap()
}

fn counts_are(rows: &[(&str, usize, &[u64])]) {
    for &(piece, first, expected) in rows {
        for (riders, &expected) in (first..).zip(expected) {
            let found = types::count(&rider(piece), riders, &Options::default()).unwrap().types;
            assert_eq!(found, expected.into(), "{riders} of {piece}");
        }
    }
}

/// Kotěšovec, "Non-attacking chess pieces"; Hanusa and Zaslavsky, "A q-Queens Problem. VII".
#[test]
fn published_counts() {
    counts_are(&[
        ("line:1,2", 0, &[1, 1, 1, 1, 1]),
        ("rook", 1, &[1, 2, 6, 24, 120, 720]),
        ("semiqueen", 1, &[1, 3, 17, 151, 1899, 31709]),
        ("queen", 1, &[1, 4, 36, 574, 14206, 501552]),
        ("generic:5", 1, &[1, 5, 65]),
        ("generic:6", 1, &[1, 6, 106]),
    ]);
}

#[test]
fn listing_confirms_lines_in_general_position() {
    let mut options = Options::default();
    options.verify = true;
    for (piece, riders, expected) in
        [("generic:4", 5, 14384u32), ("generic:5", 4, 1665), ("generic:6", 4, 4016)]
    {
        let answer = types::count(&rider(piece), riders, &options).unwrap();
        assert!(matches!(answer.verification, Verification::Agreed { .. }) && !answer.proved);
        assert_eq!(answer.types, expected.into());
    }
}

#[test]
#[ignore = "slow: cargo test --release --test library -- --ignored types::"]
fn the_table_of_the_manual() {
    counts_are(&[
        ("generic:3", 7, &[672475]),
        ("generic:3", 9, &[548200721]),
        ("queen", 7, &[23815368]),
        ("generic:4", 4, &[576, 14384, 515592, 25005744]),
        ("generic:5", 4, &[1665, 71769, 4689806]),
        ("queen+line:1,2+line:2,1", 4, &[3976, 261888, 26776506]),
        ("generic:6", 4, &[4016, 270840, 28684790]),
    ]);
}

#[test]
#[ignore = "slow: cargo test --release --test library -- --ignored types::"]
fn the_problem_spaces_of_the_manual() {
    for (piece, riders, expected) in [
        ("semiqueen", 4, [1776, 22, 11]),
        ("semiqueen", 5, [53880, 52, 26]),
        ("semiqueen", 6, [1725280, 96, 50]),
        ("semiqueen", 7, [61220844, 156, 84]),
        ("queen", 5, [1463872, 192, 120]),
        ("generic:4", 4, [26396, 80, 48]),
        ("generic:4", 5, [1556516, 192, 120]),
        ("generic:5", 4, [178808, 165, 100]),
        ("generic:6", 4, [792110, 306, 193]),
    ] {
        let answer = types::count_problem_spaces(&rider(piece), riders, &Options::default()).unwrap();
        let tally = answer.tally.unwrap();
        assert_eq!([tally.total, tally.most, tally.most_extra], expected, "{riders} of {piece}");
    }
}

/// The table of "Bounds for Combinatorial Types of Non-Attacking Riders".
#[test]
fn published_bounds() {
    let bounds = [
        (4, 3, "289/2", "289"),
        (5, 3, "16473/10", "18207/5"),
        (4, 4, "522", "2088"),
        (5, 4, "52722/5", "52200"),
        (4, 6, "3286", "36146"),
        (5, 5, "44902", "434434"),
    ];
    for (riders, lines, lower, upper) in bounds {
        let answer = types::count(&Rider::generic(lines).unwrap(), riders, &Options::default()).unwrap();
        assert_eq!([answer.lower.to_string(), answer.upper.to_string()], [lower, upper]);
    }
}

#[test]
fn lists_have_their_lengths_and_small_positions() {
    let options = Options::default();
    for (piece, riders, length) in [
        ("generic:3", 3, 17),
        ("queen", 3, 36),
        ("semiqueen", 4, 151),
        ("queen", 4, 574),
        ("generic:4", 4, 576),
    ] {
        let list: Vec<Configuration> =
            types::list(&rider(piece), riders, &options).unwrap().map(Result::unwrap).collect();
        assert_eq!(list.len(), length);
        for drawn in list {
            let positions = Configuration::parse_positions(&drawn.to_string()).unwrap();
            let again = types::record(&rider(&drawn.rider().to_string()), &positions, &options).unwrap();
            assert_eq!(again.canonical(), drawn.recording());
            assert!(
                piece != "queen" || positions.iter().flatten().all(|at| (0..=30).contains(at)),
                "{drawn}"
            );
        }
    }
}

/// Figures 2 and 3 of "Bounds for Combinatorial Types of Non-Attacking Riders".
#[test]
fn the_published_examples() {
    let (three, options) = (rider("generic:3"), Options::default());
    let recording = |text: &str| text.parse::<Recording>().unwrap();
    let drawn = types::realise(&three, &recording("1,6,5"), &options).unwrap().unwrap();
    assert!(drawn.relabellings().unwrap().contains(&(vec![0, 2, 1], recording("6,1,2"))));
    assert_eq!(types::spaces(&three, 3), 34u32.into());
    let spaces = |third| {
        types::record(&rider("semiqueen"), &[[0, 0], [10, 20], third], &options)?.spaces(&options.budget)
    };
    // In the second drawing three lines meet at (0,10), and three at (10,10).
    assert_eq!([[-7, 11], [-7, 10]].map(|third| spaces(third).unwrap().len()), [34, 32]);

    let problems = types::problem_spaces(&drawn, &options).unwrap();
    let rivals = [recording("1,6,5,1,5,3"), recording("1,6,5,6,4,2")];
    for (own, other) in [(&rivals[0], &rivals[1]), (&rivals[1], &rivals[0])] {
        let extended = problems.iter().find(|extended| extended.recording() == *own).unwrap();
        let spaces = types::record(&three, &extended.positions()[..3], &options)
            .unwrap()
            .spaces(&options.budget)
            .unwrap();
        assert!(spaces.contains(own) && !spaces.contains(other));
    }
    assert_eq!(types::realise(&three, &recording("1,4,1"), &options), Ok(None));
}

#[test]
fn attacks_leaps_and_strange_recordings_are_refused_by_name() {
    let options = Options::default();
    let attack = types::record(&rider("queen"), &[[0, 0], [1, 2], [3, 3]], &options).unwrap_err();
    assert!(attack.to_string().starts_with("riders 1 at (0,0) and 3 at (3,3) attack each other along (1,1)"));
    assert!("amazon".parse::<Rider>().unwrap_err().to_string().contains("leap"));
    assert!("1,2".parse::<Recording>().is_err() && "1,0,2".parse::<Recording>().is_err());
    assert!(types::realise(&rider("rook"), &"5".parse().unwrap(), &options).is_err());
    assert!(matches!(types::count(&rider("queen"), 13, &options), Err(bezzel::Error::Limit(_))));
}

fn army_types(text: &str, options: &Options) -> types::ArmyTypes {
    types::count_army(&text.parse().unwrap(), options).unwrap()
}

fn verifying() -> Options {
    let mut options = Options::default();
    options.verify = true;
    options
}

/// The theorem is from Chaiken, Hanusa and Zaslavsky, "A q-Queens Problem. I. General Theory".
#[test]
fn an_army_has_the_types_that_its_formula_gives_at_minus_one() {
    for army in
        ["2 rooks 1 bishop", "1Q 1R 1B", "2R 2B", "2 white queens 1 black queen", "1 nightrider 2 rooks"]
    {
        let family = Family::parse("nxn", army).unwrap();
        let Ok(Sequence::Formula(formula)) = bezzel::formula(&family, &Options::default()) else {
            panic!("{army}")
        };
        assert_eq!(
            formula.at_minus_one,
            Some(BigInt::from(army_types(army, &Options::default()).types)),
            "{army}"
        );
    }
}

#[test]
fn listing_confirms_the_types_of_armies() {
    for army in [
        "3 rooks 2 bishops",
        "queen rook bishop semiqueen",
        "4 line:0,1 2 rooks",
        "3 line:0,1 2 line:1,1",
        "4 line:0,1 1 line:1,0 1 line:1,1",
    ] {
        assert!(matches!(army_types(army, &verifying()).verification, Verification::Agreed { .. }), "{army}");
    }
}

#[test]
fn an_army_of_one_piece_has_its_types_once_for_each_colouring() {
    let types = |army| army_types(army, &Options::default()).types;
    assert_eq!(types("5 queens 0 rooks"), 14206u32.into());
    assert_eq!(types("3 white queens 2 black queens"), (10 * 14206u32).into());
    // A queen parts every pair that she is in by all four lines.
    assert_eq!(types("4 queens 1 rook"), (5 * 14206u32).into());
}

#[test]
fn armies_without_types_are_refused_by_their_cause() {
    for (army, cause) in [
        ("2 rooks 1 knight", "leap"),
        ("rooks", "exact number"),
        ("rooks 1 bishop", "exact number"),
        ("1..2 rooks 1 bishop", "exact number"),
        ("k rooks 1 bishop", "exact number"),
        ("n rooks 1 bishop", "n has no value"),
        ("2 generic:3 1 rook", "generic lines"),
        ("generic:3", "generic lines"),
    ] {
        assert!(army.parse::<Army>().unwrap_err().to_string().contains(cause), "{army}");
    }
    let large = types::count_army(&"7R 6B".parse().unwrap(), &Options::default());
    assert!(matches!(large, Err(bezzel::Error::Limit(_))));
}

/// Lemma 2 of "Bounds for Combinatorial Types of Non-Attacking Riders".
#[test]
fn every_drawing_of_a_list_has_all_its_spaces() {
    let options = Options::default();
    for (piece, riders) in [("semiqueen", 4), ("queen", 3), ("nightrider+rook", 3)] {
        for drawn in types::list(&rider(piece), riders, &options).unwrap() {
            let spaces = drawn.unwrap().spaces(&options.budget).unwrap().len();
            assert_eq!(types::spaces(&rider(piece), riders), spaces.into(), "{piece}");
        }
    }
}

#[test]
fn many_riders_are_drawn_in_general_position() {
    let (options, queen) = (Options::default(), rider("queen"));
    let positions: Vec<_> = (0..11).map(|x| [x, 2 * x % 11]).collect();
    let given = types::record(&queen, &positions, &options).unwrap();
    let drawn = types::realise(&queen, &given.recording(), &options).unwrap().unwrap();
    assert!(!given.is_in_general_position() && drawn.recording() == given.recording());
    assert_eq!(types::spaces(&queen, 11), drawn.spaces(&options.budget).unwrap().len().into());
}

#[test]
fn drawing_the_problem_spaces_confirms_their_tally() {
    for (piece, riders) in
        [("semiqueen", 0), ("semiqueen", 2), ("rook", 4), ("semiqueen", 4), ("generic:5", 3)]
    {
        let answer = types::count_problem_spaces(&rider(piece), riders, &verifying()).unwrap();
        assert!(matches!(answer.verification, Verification::Agreed { .. }), "{riders} of {piece}");
    }
}

#[test]
fn slopes_in_general_position_agree_on_extra_spaces_but_not_on_problem_spaces() {
    let [first, second] = ["line:1,7+line:2,-51+line:13,-1", "line:3,11+line:17,5+line:19,-23"].map(|more| {
        types::count_problem_spaces(&rider(&format!("semiqueen+{more}")), 3, &Options::default()).unwrap()
    });
    assert_eq!([first.extra, second.extra], [(4 * 4016 - 124 * 106u32).into(), 2920u32.into()]);
    assert_ne!(first.tally.unwrap().total, second.tally.unwrap().total);
}
