//! Narrow boards under any rules, against published values, through the public interface.

use bezzel::{BigInt, BigUint, Breach, Error, Family, Goal, Options, Problem, Rule, Sequence, Setup, Status};

fn count(board: &str, army: &str, rules: &[Rule]) -> BigUint {
    bezzel::count(&Problem::parse(board, army).unwrap().with_rules(rules), &Options::default()).unwrap().count
}

fn family(board: &str, army: &str, rules: &[Rule]) -> Family {
    Family::parse(board, army).unwrap().with_rules(rules)
}

const CONNECTED_COVER: &[Rule] = &[Rule::Cover, Rule::Connected];

#[test]
fn connected_sets_of_the_oeis() {
    let terms = [
        ("A287690", "8x8", "wazirs", CONNECTED_COVER, "12128014243816259"),
        ("A289180", "7x7", "kings", CONNECTED_COVER, "113637188081536"),
        ("A286985", "cylinder:2x20", "wazirs", CONNECTED_COVER, "639548595"),
        ("A381730", "8x8", "min wazirs", CONNECTED_COVER, "16288"),
        ("A290764", "2x27", "kings", &[Rule::Connected], "17157594341178"),
        ("A360874", "2x20", "rooks", &[Rule::Connected], "1096026940525"),
    ];
    for (sequence, board, army, rules, term) in terms {
        assert_eq!(count(board, army, rules).to_string(), term, "{sequence}");
    }
}

#[test]
fn a_check_names_two_pieces_that_no_attacks_join() {
    let breaches = |pieces| {
        let position =
            Setup::parse("4x4").unwrap().given(pieces).position(None).unwrap().with_rules(&[Rule::Connected]);
        bezzel::check(&position.problem().unwrap(), &Options::default()).unwrap().breaches
    };
    assert_eq!(breaches("Ra1,Nb1,Nd2"), []);
    assert!(matches!(breaches("Ra1,Nb1,Nd1")[..], [Breach::Disconnected(Some(_))]));
}

#[test]
fn a_spiral_is_one_path() {
    // A path of k cells has F(k + 2) independent sets.
    let side = 61;
    let mut rows = vec![vec!['#'; side]; side];
    let (mut row, mut column, mut cells) = (0, 0, 1);
    rows[0][0] = '.';
    let lengths = [side - 1].into_iter().chain((2..side).rev().step_by(2).flat_map(|length| [length; 2]));
    for (length, [down, right]) in lengths.zip([[0, 1], [1, 0], [0, -1], [-1, 0]].into_iter().cycle()) {
        for _ in 0..length {
            (row, column, cells) =
                (usize::wrapping_add_signed(row, down), usize::wrapping_add_signed(column, right), cells + 1);
            rows[row][column] = '.';
        }
    }
    let drawing = rows.iter().map(String::from_iter).collect::<Vec<_>>().join("/");
    let fibonacci = (0..cells).fold((BigUint::from(1u8), BigUint::from(1u8)), |(a, b), _| (&a + b, a)).0;
    assert_eq!(count(&drawing, "wazirs", &[Rule::Peace]), fibonacci);
    let fewest =
        bezzel::optimum(&Problem::parse(&drawing, "wazirs").unwrap(), Goal::Min, &Options::default())
            .unwrap();
    assert_eq!((fewest.value, fewest.proved), (Some(u64::div_ceil(cells, 3)), true));
}

#[test]
fn the_domination_numbers_of_grids() {
    // Chang, Clark and Hare, "Domination numbers of complete grid graphs I" (1994), and Jacobson and Kinch, "On the
    // domination number of products of graphs I" (1983).
    type ClosedForm = fn(u64) -> u64;
    let formulas: [(&str, ClosedForm); 3] = [
        ("3xn", |n| (3 * n + 4) / 4),
        ("5xn", |n| (6 * n + 8) / 5),
        ("6xn", |n| (10 * n + 12) / 7 - u64::from(n % 7 == 1)),
    ];
    let options = Options::default();
    for (board, expected) in formulas {
        let grids = Family::parse(board, "wazirs").unwrap();
        let formula = bezzel::optimum_formula(&grids, Goal::Min, &options).unwrap();
        for n in (20..35).chain([1_000_000_007]) {
            assert_eq!(formula.at(n, &options.budget), Ok(expected(n).into()), "{board} at {n}");
        }
        let fewest = bezzel::optimum(&grids.at(150).unwrap(), Goal::Min, &options).unwrap();
        assert_eq!((fewest.value, fewest.proved), (Some(expected(150)), true));
    }
}

#[test]
fn a_strip_with_no_placement_has_no_optimum() {
    let options = Options::default();
    let guards =
        bezzel::optimum_formula(&family("1xn", "wazirs", &[Rule::Guard]), Goal::Min, &options).unwrap();
    assert_eq!((&guards.no_placement[..], guards.at(2, &options.budget)), (&[1][..], Ok(2.into())));
    assert!(guards.at(1, &options.budget).is_err());
    // A bishop on one row attacks nothing.
    let never = bezzel::optimum_formula(&family("1xn", "bishops", &[Rule::Guard]), Goal::Min, &options);
    assert!(matches!(never, Err(Error::Input(_))));
}

#[test]
fn strips_have_proved_formulas_under_every_rule() {
    let options = Options::default();
    for (board, army, rules) in [
        ("3xn", "kings", &[Rule::Cover][..]),
        ("3xn", "knights", &[Rule::Guard]),
        ("2xn", "queens", &[Rule::Maximal]),
        ("3xn", "rooks", &[Rule::Attacks(1)]),
        ("2xn", "grasshoppers", &[Rule::Peace]),
        ("2xn", "rooks blockers", &[Rule::Peace]),
        ("2xn", "rooks knights", &[Rule::Cover]),
        ("2xn", "kings knights", &[Rule::KindPeace]),
        ("2xn", "white rooks black kings", &[Rule::ColourPeace]),
        ("2xn", "rooks", &[Rule::Connected]),
        ("cylinder:2xn", "wazirs", CONNECTED_COVER),
    ] {
        let strips = family(board, army, rules);
        let Sequence::Formula(formula) = bezzel::formula(&strips, &options).unwrap() else {
            panic!("{army}")
        };
        assert!(matches!(formula.status, Status::Proved(_)), "{board} {army}");
        let counted = BigInt::from(bezzel::count(&strips.at(70).unwrap(), &options).unwrap().count);
        assert_eq!(formula.at(70, &options.budget), Ok(counted), "{board} {army}");
    }
}

#[test]
fn a_long_strip_is_counted_by_its_matrix_in_little_memory() {
    let mut options = Options::default();
    options.budget = options.budget.with_memory(8 << 20);
    let mut by_engine = Options::default();
    by_engine.engine = Some(bezzel::Engine::Frontier);
    for (board, army, rule) in [
        ("3x101", "rooks", Rule::Guard),
        ("120x2", "3.. queens", Rule::Attacks(1)),
        ("3x3001", "kings", Rule::Attacks(2)),
    ] {
        let problem = Problem::parse(board, army).unwrap().with_rules(&[rule]);
        assert_eq!(bezzel::count(&problem, &options), bezzel::count(&problem, &by_engine), "{board} {army}");
    }
    // OEIS A290764: the terms 3, 15, 54, … are (3^(n+2) - 6n - 9)/4.
    let kings = Problem::parse("2x100000", "kings").unwrap().with_rules(&[Rule::Connected]);
    let expected = (BigUint::from(3u8).pow(100_002) - 9u8 - 600_000u32) / 4u8;
    assert_eq!(bezzel::count(&kings, &options).unwrap().count, expected);
}

#[test]
fn a_search_that_probes_cannot_measure_does_not_win_on_a_strip() {
    let remarks = std::sync::Arc::new(std::sync::Mutex::new(String::new()));
    let (mut options, heard) = (Options::default(), remarks.clone());
    options.budget = options.budget.with_remarks(move |remark| heard.lock().unwrap().push_str(remark));
    bezzel::count(&Problem::parse("1x36", "grasshoppers").unwrap().with_rules(&[Rule::Attacks(1)]), &options)
        .unwrap();
    assert!(remarks.lock().unwrap().contains("engine frontier"));
}

#[test]
fn a_hopeless_count_names_the_width_of_its_frontier() {
    let mut options = Options::default();
    options.budget = options.budget.with_memory(5 << 20);
    let refusal =
        bezzel::count(&Problem::parse("12x12", "wazirs").unwrap().with_rules(CONNECTED_COVER), &options);
    assert!(
        matches!(refusal, Err(Error::Incomplete(complaint)) if complaint.cause.contains("its frontier has"))
    );
}
