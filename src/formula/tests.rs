//! Checks each method of proof against direct counts, also beyond the terms that the proof used.

use num_bigint::BigInt;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::algebra::Polynomial;
use crate::model::{Counted, compile};
use crate::plan::Planner;
use crate::problem::{Board, Kind, Orthodox, Piece, Quota, random};

fn plain(sides: Vec<Length>, glue: Glue, army: Vec<(Piece, Quota)>) -> BoxFamily {
    let mut problem = Problem::parse("1x1", "kings").unwrap();
    (problem.board, problem.army) =
        (Board::open(Geometry::boxed(vec![1; sides.len()]).glued(glue)), Vec::new());
    for (piece, quota) in army {
        if problem.pieces().all(|other| !other.is_like(&piece)) {
            problem.army.push(Kind::new(piece, quota, &problem.board.geometry));
        }
    }
    BoxFamily { problem, sides }
}

fn direct(plain: &BoxFamily, n: usize) -> Polynomial {
    let Ok(sides) = plain.sides.iter().map(|side| side.at(n).try_into()).collect() else {
        return Polynomial::ZERO;
    };
    let (problem, budget) =
        (Problem { board: Board::open(plain.geometry(sides)), ..plain.problem.clone() }, Budget::default());
    let model = compile(&problem, Counted::EveryKind, &budget).unwrap().model;
    Planner::new(&budget, None, false).plan(&model, &[]).unwrap().execute(&budget).unwrap()
}

fn agrees(plain: &BoxFamily, proof: Option<Proof>, values: impl Iterator<Item = usize>) {
    let series = proof.unwrap().series;
    for n in values {
        assert_eq!(series.term(n as u64, |_| Ok(())).unwrap(), direct(plain, n).total().into(), "n = {n}");
    }
}

fn length() -> impl Strategy<Value = Length> {
    select(vec![(1, 0), (1, 0), (1, 0), (2, 0), (1, 1), (1, -5)])
        .prop_map(|(slope, start)| Length { slope, start })
}

/// An army of one kind or two, with at most `most` pieces in all.
fn few(piece: impl Strategy<Value = Piece>, most: u64) -> impl Strategy<Value = Vec<(Piece, Quota)>> {
    (vec(piece, 1..=2), 0..=1u64).prop_map(move |(pieces, slack)| {
        let numbers = if pieces.len() == 1 { [most, 0] } else { [most - 1, 1] };
        pieces.into_iter().zip(numbers.map(|most| Quota { least: most - slack.min(most), most })).collect()
    })
}

fn leaper() -> impl Strategy<Value = Piece> {
    random::piece().prop_filter("it rides", |piece| piece.rides().next().is_none())
}

proptest! {
    #![proptest_config(random::config(30))]

    #[test]
    fn flats_of_any_pieces(army in few(random::piece(), 3), columns in length(), rows in prop_oneof![3 => length(), 1 => Just(Length::fixed(4))]) {
        // Long rides have periods that take minutes.
        prop_assume!(army.iter().flat_map(|(piece, _)| piece.rides()).filter(|(x, y)| x.abs().max(y.abs()) > 1).count() <= 4);
        let plain = plain(vec![columns, rows], Glue::Flat, army);
        agrees(&plain, flats::rectangle::prove(&plain, &Budget::default()).unwrap(), (0..8).chain([19]));
    }

    #[test]
    fn flats_of_four_pieces_of_chess(army in few(random::orthodox(&Orthodox::ALL), 4)) {
        let plain = plain(vec![Length::N; 2], Glue::Flat, army);
        agrees(&plain, flats::rectangle::prove(&plain, &Budget::default()).unwrap(), [3, 6, 11].into_iter());
    }

    #[test]
    fn clusters_of_leapers(army in few(leaper(), 3), sides in vec(length(), 2), glue in select(vec![Glue::Flat, Glue::Cylinder, Glue::Torus])) {
        let plain = plain(sides, glue, army);
        agrees(&plain, clusters::prove(&plain, &Budget::default()).unwrap(), (0..6).chain([9, 17]));
    }

    #[test]
    fn strips(piece in random::piece(), least in 0..3u64, most in select(vec![3, u64::MAX]), along in length(), height in 1..=2usize, is_horizontal: bool) {
        let sides = if is_horizontal { vec![along, Length::fixed(height)] } else { vec![Length::fixed(height), along] };
        let (plain, budget) = (plain(sides, Glue::Flat, vec![(piece, Quota { least, most })]), Budget::default());
        agrees(&plain, Strip::of(&plain, &budget).unwrap().prove(f64::INFINITY).unwrap(), (0..6).chain([23]));

        // The denominator times the polynomials gives the numerator.
        let (Bivariate { numerator, denominator }, _) = plain.prove_by_pieces(&budget).unwrap().unwrap();
        let counts: Vec<_> = (0..12).map(|n| direct(&plain, n)).collect();
        for (n, pieces) in (0..12).flat_map(|n| (0..8).map(move |pieces| (n, pieces))) {
            let terms = denominator.iter().zip(counts[..=n].iter().rev()).flat_map(|(row, count)| {
                row.iter().zip((0..=pieces as u32).rev()).map(|(entry, rest)| entry * BigInt::from(count.coefficient(&[rest])))
            });
            prop_assert_eq!(terms.sum::<BigInt>(), numerator.get(n).and_then(|row| row.get(pieces)).cloned().unwrap_or_default());
        }
    }

    #[test]
    fn strips_of_mixed_armies(army in few(random::orthodox(&Orthodox::ALL), 4), height in 1..=3usize) {
        let plain = plain(vec![Length::N, Length::fixed(height)], Glue::Flat, army);
        agrees(&plain, Strip::of(&plain, &Budget::default()).unwrap().prove(1e10).unwrap(), [2, 5, 30].into_iter());
    }
}

/// Whether a family has a proof. If so, it must agree with the engines at those of these n whose boards are small.
fn holds_on(family: &Family, values: impl Iterator<Item = u64>) -> bool {
    let budget = Budget::default();
    let (first, problem) = (0..9).find_map(|n| Some((n, family.at(n).ok()?))).unwrap();
    let Some(Proof { series, .. }) = prove(family, first, &problem, 2e9, &budget).unwrap() else {
        return false;
    };
    // The engines list the placements of hoppers one by one.
    let most_cells = if problem.has_blockers_or_hoppers() { 42 } else { 400 };
    for (n, problem) in values.filter(|&n| n >= first).map(|n| (n, family.at(n).unwrap())) {
        if problem.board.geometry.size() > most_cells {
            break;
        }
        let model = compile(&problem, Counted::WhereNeeded, &budget).unwrap().model;
        let count = Planner::new(&budget, None, false).plan(&model, &[]).unwrap().execute(&budget).unwrap();
        assert_eq!(series.term(n, |_| Ok(())).unwrap(), count.total().into(), "{family} at n = {n}");
    }
    true
}

/// Two or three pieces, as text.
fn small_army() -> impl Strategy<Value = String> {
    let names = ["queen", "rook", "bishop", "king", "amazon", "knight", "pawn", "semiqueen", "grasshopper"];
    let piece =
        || prop_oneof![5 => select(names.to_vec()), 1 => select(vec!["nightrider", "line:1,2", "rider:0,2"])];
    (piece(), piece(), select(vec!["2", "0..2", "3"]), any::<bool>()).prop_map(
        |(one, other, number, is_mixed)| {
            if is_mixed && one != other && number != "3" {
                format!("{number} {one} 1 {other}")
            } else {
                format!("{number} {one}")
            }
        },
    )
}

/// A condition that closes the cells beyond a straight edge, or beyond several.
fn edge() -> impl Strategy<Value = String> {
    let line = (-2..=2i8, 1..=2i8, 0..=2i8, -3..=3i8, select(vec!["<", "<=", ">", ">="]));
    prop_oneof![
        4 => line.prop_map(|(a, b, c, d, sign)| format!("({a})*row + {b}*col {sign} {c}*n + ({d})")),
        1 => (0..3u8).prop_map(|width| format!("abs(row - col) > {width}")),
        1 => (0..3u8).prop_map(|start| format!("row > col + (n + {start})/2 or col < ceil(row/2) - {start}")),
        1 => Just("abs(2*row - n - 1) + abs(2*col - n - 1) > n".to_owned()),
        1 => Just("min(row + col, 2*row) < n".to_owned()),
    ]
}

proptest! {
    #![proptest_config(random::config(40))]

    #[test]
    fn flats_on_polygons(army in small_army(), board in select(vec!["nxn", "nxn", "nx(n+1)", "(n-2)x2n", "staircase:n"]), edge in edge(), is_inverted in proptest::bool::weighted(0.2)) {
        let setup = crate::read::Setup::parse(board).unwrap().close(&edge);
        let setup = setup.map(|setup| if is_inverted { setup.invert() } else { setup });
        let Ok(family) = setup.and_then(|setup| setup.army(&army)) else { return Ok(()) };
        holds_on(&family, (0..9).chain([14, 19]));
    }

    #[test]
    fn flats_on_outlines_and_tori(army in small_army(), board in select(vec!["triangle:n", "hexagon:n", "triangle:2n-3", "torus:nxn", "torus:nxn", "torus:(2n-1)x(2n-1)", "torus:2nx2n", "torus:nx2n", "torus:(3n-3)x(2n-2)"])) {
        let Some(family) = Family::parse(board, &army).ok().filter(|family| family.at(5).is_ok()) else { return Ok(()) };
        holds_on(&family, (0..9).chain([12]));
    }
}

#[test]
fn polygons_and_tori_have_proofs() {
    for (board, army) in [
        ("staircase:n", "3 queens"),
        ("staircase:n", "1 amazon 2 bishops"),
        ("triangle:n", "4 rooks"),
        ("hexagon:n", "3 rooks"),
        ("torus:nxn", "4 queens"),
        ("torus:nxn", "3 nightriders"),
        ("torus:nxn", "3 amazons"),
        ("torus:2nxn", "3 queens"),
    ] {
        assert!(holds_on(&Family::parse(board, army).unwrap(), 0..13), "{board} {army}");
    }
}

/// Strips of one or two rows under random rules, lying or standing, some of them glued.
fn ruled_strip() -> impl Strategy<Value = BoxFamily> {
    let piece = prop_oneof![3 => random::orthodox(&Orthodox::ALL), 1 => random::piece()];
    let glue = prop_oneof![4 => Just(Glue::Flat), 1 => Just(Glue::Cylinder), 1 => Just(Glue::Torus)];
    (random::ruled(random::problem(3, 2, piece)), length(), 1..=2usize, any::<bool>(), glue).prop_map(
        |(mut problem, along, height, is_horizontal, glue)| {
            let geometry = Geometry::boxed(vec![1, 1]).glued(glue);
            problem.army =
                problem.army.into_iter().map(|kind| Kind::new(kind.piece, kind.quota, &geometry)).collect();
            let problem = Problem {
                board: Board::open(geometry),
                given: Vec::new(),
                targets: None,
                regions: None,
                restrictions: Default::default(),
                ..problem
            };
            let sides = if is_horizontal {
                vec![along, Length::fixed(height)]
            } else {
                vec![Length::fixed(height), along]
            };
            BoxFamily { problem, sides }
        },
    )
}

proptest! {
    #![proptest_config(random::config(40))]

    #[test]
    fn strips_under_any_rules(family in ruled_strip(), is_max: bool) {
        let budget = Budget::default();
        let strip = Strip::of(&family, &budget).unwrap();
        let Some(proof) = strip.prove(3e8).unwrap() else { return Ok(()) };
        let extreme = if is_max { Extreme::Max } else { Extreme::Min };
        let optimum = strip.prove_optimum(extreme);
        for n in (family.first()..7).chain([43]) {
            let polynomial = direct(&family, n);
            prop_assert_eq!(proof.series.term(n as u64, |_| Ok(())).unwrap(), polynomial.total().into(), "n = {}", n);
            let sizes = polynomial.terms().map(|(powers, _)| powers.iter().sum::<u32>());
            let best = if is_max { sizes.max() } else { sizes.min() };
            if let Ok((Proof { series, .. }, no_placement)) = &optimum {
                let term = (!no_placement.contains(&(n as u64))).then(|| series.term(n as u64, |_| Ok(())).unwrap());
                prop_assert_eq!(term, best.map(BigInt::from), "n = {}", n);
            }
        }
        prop_assert!(matches!(optimum, Ok(_) | Err(crate::error::Error::Input(_))));
    }
}

#[test]
fn a_fit_waits_until_the_board_is_large_enough() {
    let fits = |board, army, terms: &[i64]| {
        let (family, terms) =
            (Family::parse(board, army).unwrap(), Vec::from_iter(terms.iter().copied().map(BigInt::from)));
        let fitter = Fitter::new(&family, &family.at(0).unwrap(), 0).unwrap();
        fitter.fit(&terms, &Budget::default()).unwrap().is_some()
    };
    let squares: Vec<i64> = (0..20).map(|n| n * n).collect();
    assert!(fits("nxn", "2 kings", &squares) && !fits("nxn", "2 kings", &[&squares[..], &[7]].concat()));
    assert!(
        !fits("nxn", "2 leaper:1,30", &squares)
            && !fits("25xn", "2 kings", &squares)
            && !fits("nxn", "25 queens", &[0; 40])
    );
}
