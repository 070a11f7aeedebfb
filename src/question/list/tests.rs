//! Compares lists with the reference engine and with Burnside's lemma, and samples with lists.

use std::collections::{BTreeMap, BTreeSet};

use num_bigint::BigUint;
use proptest::prelude::*;

use super::*;
use crate::engine::{Engine, reference};
use crate::problem::Rule;
use crate::problem::random;
use crate::run::Budget;

type Position = (Vec<Man>, Option<Chequering>);

fn listed(problem: &Problem) -> Vec<Placement> {
    list(problem, &Options::default()).unwrap().map(Result::unwrap).collect()
}

/// A canonical form, which is the same for all the placements of a class.
fn canonical(placement: &Placement) -> Position {
    let classes = Classes::of(&placement.problem, &Budget::default()).unwrap();
    let image = |symmetry| {
        (
            placement.problem.image(symmetry, &placement.men),
            placement.chequering.map(|colours| classes.image(symmetry, colours)),
        )
    };
    classes.group.symmetries.iter().map(image).min().unwrap()
}

/// Whether the reference engine accepts the placement.
fn is_placement(placement: &Placement) -> bool {
    reference::check_position(&placement.problem, &placement.men, &Budget::default()).unwrap().0
}

/// Pearson's test on 40 draws for each placement, at five standard deviations.
fn samples_are_uniform(problem: &Problem, engine: Option<Engine>) {
    let mut tally: BTreeMap<Position, f64> =
        listed(problem).iter().map(|placement| (canonical(placement), 0.0)).collect();
    let cells = tally.len() as f64;
    let options = Options { engine, ..Options::default() };
    let mut draws = sample(problem, 1, &options).unwrap();
    for placement in draws.by_ref().take(40 * tally.len()) {
        *tally.get_mut(&canonical(&placement.unwrap())).expect("a sample is a placement") += 1.0;
    }
    assert_eq!(draws.next().is_none(), tally.is_empty());
    let chi_squared: f64 = tally.values().map(|seen| (seen - 40.0).powi(2) / 40.0).sum();
    assert!(
        chi_squared <= cells + 5.0 * (2.0 * cells).sqrt() + 10.0,
        "{problem}, {engine:?}: {chi_squared} for {cells} placements"
    );
}

fn some_problem() -> impl Strategy<Value = Problem> {
    prop_oneof![random::problem(4, 2, random::piece()), random::ruled(random::problem(3, 2, random::piece()))]
}

proptest! {
    #![proptest_config(random::config(150))]

    #[test]
    fn a_list_has_every_placement_once(problem in prop_oneof![some_problem(), random::fixed(some_problem())]) {
        let mut expected = Vec::new();
        reference::visit(&problem, &Budget::default(), &mut |men| expected.push(BTreeSet::from_iter(men.to_vec()))).unwrap();
        let mut found: Vec<_> = listed(&problem).into_iter().map(|placement| BTreeSet::from_iter(placement.men)).collect();
        expected.sort();
        found.sort();
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn a_distinct_list_has_every_class_once(problem in random::grouped(some_problem())) {
        let problem = problem.distinct();
        let (classes, table) = (listed(&problem), crate::symmetry(&problem, &Options::default()).unwrap());
        prop_assert_eq!(classes.iter().map(canonical).collect::<BTreeSet<_>>().len(), classes.len());
        prop_assert_eq!(BigUint::from(classes.len()), table.distinct);
        for orbits in table.orbits {
            prop_assert_eq!(BigUint::from(classes.iter().filter(|class| class.symmetry() == Some(&orbits.kind)).count()), orbits.number);
        }
    }

    #[test]
    fn symmetric_samples_are_uniform(problem in random::fixed(random::grouped(some_problem())), distinct: bool) {
        let problem = if distinct { problem.distinct() } else { problem };
        if listed(&problem).len() * problem.identifying_group().unwrap().table.order() < 400 {
            samples_are_uniform(&problem, None);
        }
    }

    #[test]
    fn samples_of_any_army_are_uniform(problem in random::grouped(random::ruled(random::problem(3, 2, random::piece()))), distinct: bool) {
        let problem = if distinct { problem.distinct() } else { problem };
        if listed(&problem).len() * problem.identifying_group().unwrap().table.order() < 400 {
            samples_are_uniform(&problem, None);
        }
    }
}

#[test]
fn every_engine_draws_uniformly() {
    let cases = [
        ("4x4", "kings", Engine::Sweep),
        ("3x4", "1..2 knights 1 king", Engine::Sweep),
        ("4x4", "rooks", Engine::Lines),
        ("4x4", "3..5 bishops", Engine::Lines),
        (".#../..#./#.../...#", "2..4 rooks", Engine::Lines),
        ("5x5", "3..5 queens", Engine::Rows),
        ("3x3", "rooks bishops", Engine::Search),
    ];
    for (board, army, engine) in cases {
        samples_are_uniform(&Problem::parse(board, army).unwrap(), Some(engine));
    }
    for (board, army, rule) in [
        ("2x12", "3..4 kings", Rule::Connected),
        ("3x3", "rooks knights", Rule::Attacks(3)),
        ("3x3", "grasshoppers", Rule::Maximal),
    ] {
        samples_are_uniform(
            &Problem::parse(board, army).unwrap().with_rules(&[rule]),
            Some(Engine::Frontier),
        );
    }
}

#[test]
fn huge_numbers_of_placements_are_sampled() {
    for (board, army) in
        [("16x16", "kings"), ("40x40", "40 rooks"), ("30x30", "58 bishops"), ("50x50", "9 queens")]
    {
        let draws = |seed| {
            sample(&Problem::parse(board, army).unwrap(), seed, &Options::default())
                .unwrap()
                .take(3)
                .map(Result::unwrap)
                .collect::<Vec<_>>()
        };
        let first = draws(1);
        assert!(first.iter().all(is_placement), "{board} {army}");
        assert!(first == draws(1) && first != draws(2), "{board} {army}");
    }
}

#[test]
fn restarts_find_fifty_queens_and_keep_the_list_whole() {
    let queens = Problem::parse("50x50", "50 queens").unwrap().distinct();
    let first: Vec<_> = list(&queens, &Options::default()).unwrap().take(20).map(Result::unwrap).collect();
    assert!(first.iter().all(is_placement));
    assert_eq!(first.iter().map(canonical).collect::<BTreeSet<_>>().len(), 20);
}
