//! The methods for large boards, through the public questions.

use bezzel::Rule::{Connected, Cover, Guard, Maximal, Peace};
use bezzel::{Budget, Error, Estimate, Family, Goal, Options, Problem, Verification, count, optimum};

fn with(budget: Budget) -> Options {
    let mut options = Options::default();
    options.budget = budget;
    options
}

#[test]
fn terms_of_the_oeis() {
    let terms = [
        ("A002464", "nxn", "n rook+king", &[Peace][..], 20, "327460573946510746"),
        ("A089222", "torus:nxn", "n rook+king", &[Peace][..], 18, "675098760648204"),
        ("A110128", "nxn", "n rook+alfil", &[Peace][..], 18, "1084657970877416"),
        ("A189358", "nxn", "n rook+camel", &[Peace][..], 14, "3131979014"),
        ("A137432", "cylinder:2nx2n", "n^2 kings", &[Peace][..], 12, "222770819826574"),
        ("A018807", "2nx2n", "n^2 kings", &[Peace][..], 11, "10749154284380665611224"),
        ("A172519", "torus:nxn", "4 queens", &[Peace][..], 30, "11716668000"),
        ("A179426", "torus:nxn", "6 kings", &[Peace][..], 30, "634036069773900"),
        ("A190395", "nxn", "3 grasshoppers", &[Peace][..], 40, "681198492"),
        ("A193982", "triangle:n", "4 rooks", &[Peace][..], 40, "10092478197"),
        ("A287065", "nxn", "rooks", &[Cover][..], 10, "1267413006543912045144741284411"),
        ("A295898", "nxn", "bishops", &[Cover][..], 10, "1227434056896855478379496125625"),
        ("A303208", "nxn", "rooks", &[Guard][..], 9, "2414913046805958120844234"),
        ("A290615", "staircase:n", "rooks", &[Maximal][..], 15, "604202693"),
        ("A303211", "nxn", "min rooks", &[Guard][..], 12, "57451559904"),
        ("A289196", "nxn", "rooks", &[Cover, Connected][..], 7, "556170787050565"),
    ];
    for (entry, board, army, rules, n, term) in terms {
        let problem = Family::parse(board, army).unwrap().with_rules(rules).at(n).unwrap();
        assert_eq!(count(&problem, &Options::default()).unwrap().count.to_string(), term, "{entry}");
    }
}

#[test]
fn tight_packings_of_kings_up_to_symmetry() {
    // OEIS A319096.
    let terms = [
        1,
        14,
        459,
        35312,
        4072108,
        638653285,
        128441726634,
        31872148398195,
        9490641145219266,
        3321018871480028710u64,
    ];
    for (n, term) in (1..).zip(terms) {
        let kings = Family::parse("2nx2n", "n^2 kings").unwrap().at(n).unwrap().distinct();
        assert_eq!(count(&kings, &Options::default()).unwrap().count, term.into(), "{n}");
    }
}

#[test]
fn tight_packings_on_boards_too_wide_for_a_sweep() {
    let cases = [
        // The knights fill one colour.
        ("60x60", "max knights", 2u128),
        ("61x61", "max knights", 1),
        // Every other row holds kings, which stand left up to one of 21 places and right from there on.
        ("41x40", "max kings", 21u128.pow(21)),
        // The rows of blocks shift on their own, or the columns do. Four placements are of both sorts.
        ("torus:20x20", "100 kings", 4 * 2u128.pow(10) - 4),
        ("60x60", "1801 zebras", 0),
    ];
    for (board, army, expected) in cases {
        let problem = Problem::parse(board, army).unwrap();
        assert_eq!(count(&problem, &Options::default()).unwrap().count, expected.into(), "{board} {army}");
    }
}

#[test]
fn a_tight_packing_is_verified_without_its_reduction() {
    let mut options = Options::default();
    options.verify = true;
    let answer = count(&Problem::parse("20x20", "100 kings").unwrap(), &options).unwrap();
    let Verification::Agreed { first, second } = answer.verification else { panic!("{answer:?}") };
    assert!(first.contains("tight") && !second.contains("tight"), "{first} and {second}");
}

#[test]
fn an_optimum_from_a_count_comes_with_a_placement() {
    let rooks = Problem::parse("12x12", "rooks").unwrap();
    let fewest = optimum(&rooks, Goal::Min, &Options::default()).unwrap();
    assert_eq!((fewest.value, fewest.proved), (Some(12), true));
    assert_eq!(fewest.example.as_ref().unwrap().pieces().len(), 12);
    // A rook on every row, or on every column.
    let expected = 2 * 12u64.pow(12) - (1..=12).product::<u64>();
    assert_eq!(fewest.count(&Options::default()).unwrap().count, expected.into());
}

#[test]
fn a_second_method_verifies_where_no_engine_can() {
    let mut options = Options::default();
    options.verify = true;
    let answer = count(&Problem::parse("5000x7001", "3 kings").unwrap().distinct(), &options).unwrap();
    assert!(matches!(answer.verification, Verification::Agreed { .. }));
}

#[test]
fn an_estimate_leaves_a_long_method_undone() {
    let estimate = Estimate::start();
    let options = with(Budget::default().with_estimate(&estimate));
    assert_eq!(count(&Problem::parse("90000x70001", "7 queens").unwrap(), &options), Err(Error::Partial));
    assert!(estimate.forecast().at_least && estimate.forecast().sampled == 0);
}

#[test]
fn twin_lines_keep_within_the_memory() {
    let rooks = Problem::parse("300x300", "rooks").unwrap().with_rules(&[Cover]);
    let answer = count(&rooks, &with(Budget::default().with_memory(1 << 20)));
    assert!(matches!(answer, Err(Error::OutOfMemory(_))), "{answer:?}");
}

#[test]
fn an_oblong_shares_its_count_with_its_transpose_only_if_the_moves_allow() {
    let shared = Options::default();
    for (army, board) in
        ["kings", "pawns", "line:1,2"].into_iter().flat_map(|army| [(army, "3x5"), (army, "5x3")])
    {
        let problem = Problem::parse(board, army).unwrap();
        assert_eq!(count(&problem, &shared), count(&problem, &Options::default()), "{board} {army}");
    }
}
