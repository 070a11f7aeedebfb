//! Compares optima and their counts with those of all the placements that the reference engine lists.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::occupied_lines::tests::riders;
use crate::engine::reference;
use crate::problem::{Kind, Lines, Orthodox, random};

const GOALS: &[Goal] = &[
    Goal::Max,
    Goal::Min,
    Goal::Safe { least: false },
    Goal::Safe { least: true },
    Goal::Coverage { least: false, occupied: false },
    Goal::Coverage { least: false, occupied: true },
    Goal::Coverage { least: true, occupied: false },
    Goal::Coverage { least: true, occupied: true },
];

/// Whether the frontier engine was forced, and the problem is past one of its stated limits.
fn is_too_wide(error: &Error) -> bool {
    let names_limit = |cause: &str| cause.contains("1024 bits") || cause.contains("1024 attacks");
    matches!(error, Error::Input(own) if own.field == Some("engine") && names_limit(&own.cause))
}

fn agrees_with_every_placement(problem: &Problem, goal: Goal) {
    let mut by_value = BTreeMap::<u64, Vec<Vec<Man>>>::new();
    let mut add = |men: &[Man]| {
        let value = match goal {
            Goal::Coverage { occupied, .. } => reference::covered(problem, men, occupied).count(),
            Goal::Safe { .. } => problem.targets().count() - reference::covered(problem, men, true).count(),
            _ => problem.weights.as_ref().map_or(men.len(), |weights| weights.sum(men) as usize),
        };
        by_value.entry(value as u64).or_default().push(men.to_vec());
    };
    reference::visit(problem, &Budget::default(), &mut add).unwrap();
    let is_least =
        matches!(goal, Goal::Min | Goal::Coverage { least: true, .. } | Goal::Safe { least: true });
    let (value, optima) = if is_least { by_value.pop_first() } else { by_value.pop_last() }.unzip();
    let (optima, group) = (optima.unwrap_or_default(), problem.group().unwrap());
    let classes: BTreeSet<_> = optima
        .iter()
        .map(|men| group.symmetries.iter().map(|symmetry| problem.image(symmetry, men)).min())
        .collect();

    let sat = cfg!(sat_solver).then_some(Some(Engine::Sat));
    for engine in
        [None, Some(Engine::Bound), Some(Engine::Frontier), Some(Engine::Reference)].into_iter().chain(sat)
    {
        let options = Options {
            engine,
            will_count: problem.board.geometry.size().is_multiple_of(2),
            ..Options::default()
        };
        let found = match optimum(problem, goal, &options) {
            Err(Error::Input(_)) if goal == Goal::Min && value == Some(0) => return,
            Err(error) if is_too_wide(&error) => continue,
            found => found.unwrap(),
        };
        assert_eq!((found.value, found.bound, found.proved), (value, value, true), "{engine:?}");
        let counts = match found.count(&options) {
            Err(error) if is_too_wide(&error) => continue,
            counts => counts.unwrap(),
        };
        assert_eq!(
            [counts.count, counts.distinct],
            [optima.len(), classes.len()].map(BigUint::from),
            "{engine:?}"
        );
        if engine.is_none() {
            assert_eq!(found.classes(&options).unwrap().map(Result::unwrap).count(), classes.len());
            #[cfg(sat_solver)]
            found.prove(&mut std::io::sink(), &mut std::io::sink(), &options).unwrap();
        }
    }
}

proptest! {
    #![proptest_config(random::config(200))]

    #[test]
    fn any_army_under_any_rules(problem in random::ruled(random::problem(3, 2, random::piece())), goal in select(GOALS)) {
        agrees_with_every_placement(&problem, goal);
    }

    #[test]
    fn weights_under_any_rules(problem in random::weighted(random::ruled(random::problem(3, 2, random::piece())), 20), is_max: bool) {
        agrees_with_every_placement(&problem, if is_max { Goal::Max } else { Goal::Min });
    }

    #[test]
    fn weights_along_lines(
        problem in random::weighted(random::problem(4, 2, random::orthodox(&[Orthodox::Rook, Orthodox::Bishop, Orthodox::Queen])), 20),
        is_max: bool,
    ) {
        agrees_with_every_placement(&problem.with_rules(&[Rule::Peace]), if is_max { Goal::Max } else { Goal::Min });
    }

    #[test]
    fn one_piece_on_each_line(
        mut problem in random::ruled(random::problem(3, 2, random::piece())),
        lines in select(&[Lines::Rows, Lines::Columns][..]),
        goal in select(&GOALS[..3]),
    ) {
        problem.add_line_quota(lines, Quota::exactly(1)).unwrap();
        agrees_with_every_placement(&problem, goal);
    }

    #[test]
    fn symmetric_optima(problem in random::fixed(random::ruled(random::problem(3, 2, random::piece()))), goal in select(GOALS)) {
        prop_assume!(problem.is_kept_by_all(&problem.fixing().unwrap()));
        agrees_with_every_placement(&problem, goal);
    }

    #[test]
    fn few_pieces_that_block_each_other(problem in random::ruled(random::problem(4, 3, random::orthodox(&Orthodox::ALL))), goal in select(GOALS)) {
        agrees_with_every_placement(&random::thinned(problem, 4), goal);
    }

    #[test]
    fn covers_along_two_lines(problem in random::problem(4, 1, random::orthodox(&[Orthodox::Rook, Orthodox::Bishop]))) {
        agrees_with_every_placement(&problem.with_rules(&[Rule::Cover]), Goal::Min);
    }

    #[test]
    fn covers_and_safe_squares_by_riders(problem in riders(4), rule in select(&[Rule::Cover, Rule::Guard, Rule::Maximal, Rule::Any][..])) {
        let mut problem = random::thinned(problem, 4).with_rules(&[rule]);
        problem.army[0].quota.least = if rule == Rule::Any { 2 } else { 0 };
        agrees_with_every_placement(&problem, if rule == Rule::Any { Goal::Safe { least: false } } else { Goal::Min });
    }

    #[test]
    fn riders_with_counted_attacks(mut problem in riders(3), range in random::range(), sees_through: bool) {
        problem.rules.ignores_blocking = sees_through;
        agrees_with_every_placement(&problem.with_rules(&[Rule::AttacksBetween(0, u32::MAX).with_range(range)]), Goal::Max);
    }

    #[test]
    fn armies_of_riders(mut problem in riders(3), others in prop::collection::vec(0..=2u64, 1..=2)) {
        let kind = problem.army[0].clone();
        problem.army.extend(others.into_iter().map(|number| Kind { quota: Quota::exactly(number), ..kind.clone() }));
        random::vary_army(&mut problem, None, 3);
        prop_assume!(problem.board.geometry.size() <= 9);
        agrees_with_every_placement(&problem.with_rules(&[Rule::ColourPeace]), Goal::Max);
    }

    #[test]
    fn packings(problem in random::problem(5, 1, random::orthodox(&[Orthodox::Rook, Orthodox::Queen, Orthodox::King]))) {
        agrees_with_every_placement(&problem.with_rules(&[Rule::Peace]), Goal::Max);
    }
}

#[test]
fn k_is_found_where_the_numbers_do_not_all_grow() {
    for (board, army, goal) in [
        ("4x4", "k queens k knights", Goal::Max),
        ("4x4", "k rooks 5-k bishops", Goal::Max),
        ("3x4", "k kings 2k pawns", Goal::Min),
        ("4x4", "k/2 queens", Goal::Max),
        ("3x4", "2k kings", Goal::Max),
        ("3x4", "k+5 wazirs", Goal::Min),
        ("3x4", "k wazirs 1 king", Goal::Min),
    ] {
        let problem = Problem::parse(board, army).unwrap();
        let value =
            |engine| optimum(&problem, goal, &Options { engine, ..Options::default() }).unwrap().value;
        let expected = value(Some(Engine::Reference));
        assert!(expected.is_some() && [None, Some(Engine::Frontier)].map(value) == [expected; 2], "{army}");
    }
}

#[test]
fn a_proof_by_lines_is_verified_without_them() {
    let armies = |board, army| Problem::parse(board, army).unwrap().with_rules(&[Rule::ColourPeace]);
    for (problem, goal, method) in [
        (Problem::parse("10x10", "queens").unwrap(), Goal::Min, "occupied lines"),
        (armies("6x7", "k white queens k black queens"), Goal::Max, "colourings of the lines"),
        (armies("torus:7x7", "k white queens k black queens"), Goal::Max, "colourings of the lines"),
        (
            armies("#...../..#.../....../.#..../......", "k white queens 2k black queens"),
            Goal::Max,
            "colourings of the lines",
        ),
    ] {
        let found = optimum(&problem, goal, &Options { verify: true, ..Options::default() }).unwrap();
        assert_eq!(
            found.verification,
            Verification::Agreed { first: method.into(), second: "branch and bound".into() }
        );
    }
}
