//! Holds puzzles against the list of all solutions, from the reference engine.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use proptest::prelude::*;

use super::*;
use crate::engine::reference;
use crate::problem::random;
use crate::run::Budget;

fn on_threads(threads: usize) -> Options {
    Options {
        budget: Budget::default().with_threads(NonZeroUsize::new(threads).unwrap()),
        ..Options::default()
    }
}

/// The fewest clues, by counting the solutions that hold each subset of each solution.
fn fewest_by_brute_force(all: &[Vec<Man>]) -> usize {
    let mut holders = BTreeMap::<Vec<Man>, usize>::new();
    for men in all {
        for subset in 0..1u32 << men.len() {
            let members = (0..men.len()).filter(|index| subset >> index & 1 == 1).map(|index| men[index]);
            *holders.entry(members.collect()).or_default() += 1;
        }
    }
    holders.iter().filter(|(_, holders)| **holders == 1).map(|(clues, _)| clues.len()).min().unwrap()
}

fn holds_against_brute_force(problem: &Problem, seed: u64) {
    let mut all = Vec::new();
    let added = |men: &[Man]| {
        Vec::from_iter(BTreeSet::from_iter(men.iter().copied().filter(|man| !problem.given.contains(man))))
    };
    reference::visit(problem, &Budget::default(), &mut |men| all.push(added(men))).unwrap();
    let having =
        |clues: &[Man]| Vec::from_iter(all.iter().filter(|men| clues.iter().all(|clue| men.contains(clue))));
    for clues in [Clues::Minimal, Clues::Fewest] {
        let composed = compose(problem, clues, seed, &on_threads(1));
        if all.is_empty() {
            return assert!(composed.unwrap_err().to_string().contains("no solution"));
        }
        let (puzzle, fewest) = (composed.unwrap(), fewest_by_brute_force(&all));
        let men = &puzzle.clues.men;
        assert_eq!(having(men), [&added(&puzzle.solution.men)]);
        assert_eq!(added(&puzzle.given.men), *men);
        for index in 0..men.len() {
            assert!(having(&[&men[..index], &men[index + 1..]].concat()).len() > 1, "a clue is needless");
        }
        assert!(puzzle.at_least <= fewest && (clues == Clues::Minimal || puzzle.is_proved()));
        assert_eq!(compose(problem, clues, seed, &on_threads(2)).unwrap(), puzzle);
    }
}

proptest! {
    #![proptest_config(random::config(80))]

    #[test]
    fn any_army(problem in random::problem(4, 2, random::piece()), seed: u64) {
        holds_against_brute_force(&random::thinned(problem, 5), seed);
    }

    #[test]
    fn any_rules(problem in random::ruled(random::problem(3, 2, random::piece())), seed: u64) {
        holds_against_brute_force(&random::thinned(problem, 6), seed);
    }

    #[test]
    fn fixed_placements(problem in random::fixed(random::ruled(random::problem(4, 2, random::piece()))), seed: u64) {
        holds_against_brute_force(&random::thinned(problem, 4), seed);
    }
}

#[test]
fn full_boards() {
    for (board, army) in [("7x7", "7 queens"), ("5x5", "5 rooks"), ("4x4", "4 kings"), ("4x4", "queens")] {
        holds_against_brute_force(&Problem::parse(board, army).unwrap(), 1);
    }
}

#[test]
fn seeds_give_different_puzzles_with_one_solution() {
    let (queens, options) =
        (Problem::parse("16x16", "16 queens").unwrap(), Options { verify: true, ..on_threads(1) });
    let puzzles = [0, 1, 2].map(|seed| compose(&queens, Clues::Minimal, seed, &options).unwrap());
    assert!(puzzles.iter().all(|puzzle| matches!(puzzle.verification, Verification::Agreed { .. })));
    assert_eq!(BTreeSet::from(puzzles.map(|puzzle| puzzle.solution.men)).len(), 3);
}

#[test]
fn a_search_for_the_fewest_that_is_stopped_gives_the_best_found() {
    let budget = Budget::default();
    let stopper = budget.clone();
    let budget = budget.with_remarks(move |remark| {
        if remark.starts_with("from 2 to") {
            stopper.cancel();
        }
    });
    let rooks = Problem::parse("6x6", "6 rooks").unwrap();
    let puzzle = compose(&rooks, Clues::Fewest, 0, &Options { budget, ..Options::default() }).unwrap();
    assert_eq!((puzzle.clues.men.len(), puzzle.at_least, puzzle.is_proved()), (5, 2, false));
    assert_eq!(puzzle.stopped, Some(Error::Interrupted));
}
