//! Holds each way to count by square against the reference engine.

use std::num::NonZeroUsize;

use proptest::prelude::*;

use super::*;
use crate::problem::{Orthodox, random};
use crate::run::Budget;

fn by_engine(problem: &Problem, engine: Option<Engine>) -> SquareCounts {
    count_by_square(problem, &Options { engine, ..Options::default() }).unwrap()
}

/// Returns the engines that have a way to find all the numbers in one run.
fn all_ways_give(expected: &SquareCounts, problem: &Problem) -> Vec<Engine> {
    assert_eq!(by_engine(problem, None).of_cell, expected.of_cell);
    if expected.count == BigUint::ZERO {
        return Vec::new();
    }
    let budget = Budget::default().with_threads(NonZeroUsize::new(2).unwrap());
    let options = &Options { budget, ..Options::default() };
    let counter = Counter { problem, count: &expected.count, options };
    let classes = classes::representatives(problem).unwrap();
    assert_eq!(
        counter.by_classes(&classes, &counter.men_to_give(&classes), 0.0).unwrap().0,
        expected.of_cell
    );
    let agrees = |&engine: &Engine| {
        let options = &Options { engine: Some(engine), ..options.clone() };
        let found = Counter { options, ..counter }.in_one_run(f64::INFINITY).ok().flatten();
        found.inspect(|found| assert_eq!(*found, expected.of_cell, "{engine}")).is_some()
    };
    let engines =
        [Engine::Sweep, Engine::Frontier, Engine::Lines, Engine::Rows, Engine::Search, Engine::Bound];
    engines.into_iter().filter(agrees).collect()
}

fn agrees_with_the_reference(problem: &Problem) {
    all_ways_give(&by_engine(problem, Some(Engine::Reference)), problem);
}

proptest! {
    #![proptest_config(random::config(40))]

    #[test]
    fn any_army(problem in random::problem(4, 2, random::piece())) {
        agrees_with_the_reference(&problem);
    }

    #[test]
    fn few_pieces(problem in random::problem(5, 3, random::piece())) {
        agrees_with_the_reference(&random::thinned(problem, 3));
    }

    #[test]
    fn any_rules(problem in random::ruled(random::problem(3, 2, random::piece()))) {
        agrees_with_the_reference(&problem);
    }

    #[test]
    fn weights(problem in random::weighted(random::ruled(random::problem(3, 2, random::piece())), 60)) {
        agrees_with_the_reference(&problem);
    }

    #[test]
    fn rooks_or_bishops_with_and_without_weights(
        problem in random::weighted(random::problem(4, 1, random::orthodox(&[Orthodox::Rook, Orthodox::Bishop])), 60),
    ) {
        agrees_with_the_reference(&problem);
        agrees_with_the_reference(&Problem { weights: None, ..problem });
    }

    #[test]
    fn fixed_placements(problem in random::fixed(random::ruled(random::problem(4, 2, random::piece())))) {
        agrees_with_the_reference(&random::thinned(problem, 4));
    }
}

/// The search's vector kernel, numbers of several limbs and a board's inner squares all need more room than the
/// reference engine has.
#[test]
fn on_larger_boards_one_run_agrees_with_a_count_for_each_square() {
    for (board, army, engine) in [
        ("10x10", "10 queens", Engine::Rows),
        ("7x9", "4..6 queens", Engine::Rows),
        ("3x70", "kings", Engine::Sweep),
        ("3x40", "20..24 kings", Engine::Frontier),
        ("11x12", "3 knights", Engine::Search),
        ("cylinder:9x7", "2 kings 1 wazir", Engine::Search),
        ("ferrers:3,3,5,9,9,9,12", "rooks", Engine::Lines),
    ] {
        let (problem, options) = (&Problem::parse(board, army).unwrap(), &Options::default());
        let mut expected = by_engine(problem, None);
        let counter = Counter { problem, count: &expected.count, options };
        let own_classes = Vec::from_iter(problem.board.geometry.cells());
        let men = counter.men_to_give(&own_classes);
        expected.of_cell = counter.by_classes(&own_classes, &men, 0.0).unwrap().0;
        let classes = classes::representatives(problem).unwrap();
        assert!(classes.iter().zip(&expected.of_cell).all(|(class, own)| expected.of_cell[class.0] == *own));
        let options = &Options { engine: Some(engine), ..Options::default() };
        let found = Counter { problem, count: &expected.count, options }.in_one_run(f64::INFINITY);
        assert_eq!(found.unwrap().unwrap(), expected.of_cell, "{board} {army}");
    }
}

#[test]
fn every_engine_that_should_has_a_way_of_its_own() {
    let rooks = Problem::parse("..#/.../#..", "2 rooks").unwrap();
    assert_eq!(all_ways_give(&by_engine(&rooks, Some(Engine::Reference)), &rooks).len(), 6);
}

#[test]
fn forced_and_impossible_squares_are_named() {
    let names = |squares: Vec<Square>| Vec::from_iter(squares.iter().map(Square::to_string)).join(",");
    let kings = by_engine(&Problem::parse("..#/#..", "max kings").unwrap(), None);
    assert_eq!((names(kings.forced()), names(kings.impossible())), ("a2,c1".into(), "b1,b2".into()));
    let refusal =
        count_by_square(&Problem::parse("4x4", "4 queens").unwrap().distinct(), &Options::default());
    assert_eq!(refusal.unwrap_err().complaint().field, Some("distinct"));
}
