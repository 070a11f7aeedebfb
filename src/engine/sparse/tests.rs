//! Holds each method alone against the reference engine, and the methods against each other on larger boards.

use std::cell::Cell;
use std::num::NonZeroUsize;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use super::*;
use crate::engine::reference;
use crate::model::{Conflicts, Counted, compile};
use crate::problem::{Orthodox, Piece, Problem, Quota, Rule, random};

/// Random problems may be dense, and are left open after so many steps.
const FEW_STEPS: u64 = 10_000_000;

#[derive(Clone, Copy, Debug)]
enum Only {
    Tree,
    Strips,
}

/// The model for exactly so many pieces, and a search of it by one method, unless that declines.
fn search(problem: &Problem, pieces: u32, only: Only, budget: &Budget) -> Option<(Model, SparseSearch)> {
    let mut problem = problem.clone();
    problem.army[0].quota = Quota::exactly(pieces.into());
    let model = compile(&problem, Counted::EveryKind, budget).ok()?.model.placing(&[])?.model;
    let (program, quota) = linearise(&model)?;
    let mut search = SparseSearch::of(program, quota, Simd::chosen().unwrap(), budget).unwrap();
    match only {
        Only::Tree => search.strips = None,
        Only::Strips => (search.tree, search.strips) = (None, Some(StripSearch::new(&search.program)?)),
    }
    Some((model, search))
}

/// Whether there is a placement, if the method decides within the steps. A placement is held against the model.
fn decide(problem: &Problem, pieces: u32, only: Only, steps: u64, budget: &Budget) -> Option<bool> {
    let (model, mut search) = search(problem, pieces, only, budget)?;
    match search.run(steps, budget).unwrap() {
        Found::Placement(slots) => {
            let conflicts = Conflicts::of(&model);
            assert_eq!(slots.len(), pieces as usize);
            assert!(model.others_hold(|slot| slots.contains(&slot)));
            assert!((0..slots.len()).all(|i| (0..i).all(|j| !conflicts.conflict(slots[i], slots[j]))));
            Some(true)
        }
        Found::Nothing => Some(false),
        Found::Undecided => None,
    }
}

fn piece() -> impl Strategy<Value = Piece> {
    prop_oneof![random::orthodox(&[Orthodox::Knight, Orthodox::King]), random::piece()]
}

fn linear(problems: impl Strategy<Value = Problem>) -> impl Strategy<Value = Problem> {
    let rules = select(vec![
        vec![Rule::Cover],
        vec![Rule::Guard],
        vec![Rule::Peace],
        vec![Rule::Cover, Rule::Peace],
        vec![Rule::CoverBetween(2, u32::MAX)],
        vec![Rule::CoverBetween(1, 3)],
        vec![Rule::GuardBetween(0, 2)],
    ]);
    (problems, rules).prop_map(|(problem, rules)| problem.with_rules(&rules))
}

#[test]
fn each_method_agrees_with_the_reference_engine() {
    let problems = prop_oneof![
        2 => linear(random::problem(4, 1, piece())),
        1 => random::ruled(random::problem(3, 1, piece())),
    ];
    // For each method, how often it has refuted and how often it has found.
    let decided: [[Cell<usize>; 2]; 2] = Default::default();
    let outcome =
        TestRunner::new(random::config(80)).run(&(problems, 1..=2usize), |(mut problem, threads)| {
            prop_assume!(problem.army.len() == 1);
            (problem.army[0].quota, problem.given) = (Quota::ANY, Vec::new());
            let budget = &Budget::default().with_threads(NonZeroUsize::new(threads).unwrap());
            let Ok(polynomial) = reference::polynomial(&problem, budget) else { return Ok(()) };
            let sizes: Vec<u32> = polynomial.terms().map(|(powers, _)| powers[0]).collect();
            let (fewest, most) =
                (sizes.first().map_or(2, |&size| size), sizes.last().map_or(3, |&size| size));
            for pieces in [fewest.saturating_sub(1), fewest, most, most + 1] {
                for only in [Only::Tree, Only::Strips] {
                    if let Some(exists) = decide(&problem, pieces, only, FEW_STEPS, budget) {
                        prop_assert_eq!(exists, sizes.contains(&pieces), "{:?} for {} pieces", only, pieces);
                        decided[only as usize][usize::from(exists)].update(|times| times + 1);
                    }
                }
            }
            Ok(())
        });
    outcome.unwrap();
    assert!(decided.as_flattened().iter().all(|times| times.get() >= 20), "{decided:?}");
}

#[test]
fn the_methods_agree_where_they_must_branch_and_sweep() {
    let (budget, optima) = (&Budget::default(), Cell::new(0));
    let outcome =
        TestRunner::new(random::config(25)).run(&linear(random::problem(7, 1, piece())), |mut problem| {
            problem.given.clear();
            let mut answers = Vec::new();
            // Up to the first change, which is at an optimum.
            for pieces in 1..=30 {
                let Some(exists) = decide(&problem, pieces, Only::Tree, FEW_STEPS, budget) else { break };
                answers.push(exists);
                if exists != answers[0] {
                    let by_strips = [pieces - 1, pieces]
                        .map(|pieces| decide(&problem, pieces, Only::Strips, FEW_STEPS, budget));
                    prop_assert!(by_strips[0] != Some(exists) && by_strips[1] != Some(!exists));
                    optima.update(|optima| optima + usize::from(by_strips.iter().all(Option::is_some)));
                    break;
                }
            }
            Ok(())
        });
    outcome.unwrap();
    assert!(optima.get() >= 5);
}

#[test]
fn each_method_gives_published_optima() {
    let budget = &Budget::default();
    // OEIS A006075, A094087, A302401, A251419 and A189889.
    for (board, army, rule, optimum, beyond) in [
        ("11x11", "knights", Rule::Cover, 21, 20),
        ("torus:8x8", "wazirs", Rule::Cover, 16, 15),
        ("9x9", "kings", Rule::Guard, 15, 14),
        ("triangle:13", "wazirs", Rule::Cover, 17, 16),
        ("torus:7x7", "kings", Rule::Peace, 10, 11),
    ] {
        let problem = Problem::parse(board, army).unwrap().with_rules(&[rule]);
        for only in [Only::Tree, Only::Strips] {
            let answers = [optimum, beyond].map(|pieces| decide(&problem, pieces, only, u64::MAX, budget));
            assert_eq!(answers, [Some(true), Some(false)], "{board} {only:?}");
        }
    }
}

#[test]
fn a_torus_gains_its_translations() {
    let problem = Problem::parse("torus:6x6", "wazirs").unwrap().with_rules(&[Rule::Cover]);
    let (model, search) = search(&problem, 8, Only::Tree, &Budget::default()).unwrap();
    assert!(search.program.symmetries.len() + 1 >= 36.max(model.symmetries.len() + 1));
}

#[test]
fn every_instruction_set_searches_the_same_tree() {
    let budget = &Budget::default().with_threads(NonZeroUsize::MIN);
    let problem = Problem::parse("11x11", "knights").unwrap().with_rules(&[Rule::Cover, Rule::Peace]);
    let program = search(&problem, 22, Only::Tree, budget).unwrap().1.program;
    let searches = Simd::available().into_iter().map(|simd| {
        let mut tree = TreeSearch::new(&program, simd, budget).unwrap();
        (tree.run(&program, u64::MAX, budget).unwrap(), tree.slack, tree.steps)
    });
    let searches: Vec<_> = searches.collect();
    assert!(searches.iter().all(|search| *search == searches[0]));
}

#[test]
fn short_memory_leaves_the_question_open() {
    let problem = Problem::parse("12x12", "wazirs").unwrap().with_rules(&[Rule::Cover]);
    let mut search = search(&problem, 34, Only::Strips, &Budget::default()).unwrap().1;
    assert_eq!(search.run(u64::MAX, &Budget::default().with_memory(2000)).unwrap(), Found::Undecided);
}
