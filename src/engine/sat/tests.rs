//! The formula and the solver against the reference engine.

use proptest::prelude::*;

use super::*;
use crate::algebra::Polynomial;
use crate::engine::reference;
use crate::error::Error;
use crate::model::{Compiled, Counted, Quotient, compile};
use crate::model::{Literal, variable};
use crate::problem::{Orthodox, Problem, Quota, Rule, Score, random};

/// Random problems under any rules, some of them with a score.
fn problems(side: usize, kinds: usize) -> impl Strategy<Value = Problem> {
    let score = (any::<bool>(), 0..10u64, prop_oneof![0..4u64, Just(99)])
        .prop_map(|(occupied, least, more)| Score { occupied, squares: Quota { least, most: least + more } });
    let ruled = random::ruled(random::problem(side, kinds, random::piece()));
    (ruled, prop_oneof![Just(None), score.prop_map(Some)]).prop_map(|(mut problem, score)| {
        problem.rules.score = score;
        problem
    })
}

fn compiled(problem: &Problem) -> Compiled<'_> {
    compile(problem, Counted::WhereNeeded, &Budget::default()).unwrap()
}

/// The placements that the reference engine finds, sorted.
fn placements(problem: &Problem, compiled: &Compiled) -> Vec<Vec<Slot>> {
    let mut placements = Vec::new();
    reference::visit(problem, &Budget::default(), &mut |men| {
        let stands = |&slot: &Slot| men.contains(&compiled.slots.men[slot as usize]);
        placements.push(compiled.model.slots().filter(stands).collect::<Vec<_>>());
    })
    .unwrap();
    placements.sort();
    placements
}

/// The solutions on the slots, sorted. Unit propagation must settle every other variable.
fn solutions(model: &Model, given: &[Slot]) -> Vec<Vec<Slot>> {
    let cnf = encode(model, given, &[Demand::of(model)], &Budget::default()).unwrap();
    let index = |literal: Literal| literal.unsigned_abs() as usize - 1;
    let mut uses = vec![Vec::new(); cnf.variables as usize];
    cnf.clauses().for_each(|clause| clause.iter().for_each(|&literal| uses[index(literal)].push(clause)));
    let mut solutions = Vec::new();
    let mut branches = vec![(vec![0; uses.len()], cnf.clauses().collect::<Vec<_>>())];
    'branches: while let Some((mut values, mut touched)) = branches.pop() {
        while let Some(clause) = touched.pop() {
            let mut open = clause.iter().copied().filter(|&literal| values[index(literal)] != -literal);
            let Some(unit) = open.next() else { continue 'branches };
            if open.all(|other| other == unit) && values[index(unit)] == 0 {
                values[index(unit)] = unit;
                touched.extend(&uses[index(unit)]);
            }
        }
        let Some(free) = values.iter().position(|&value| value == 0) else {
            solutions.push(model.slots().filter(|&slot| values[slot as usize] > 0).collect::<Vec<_>>());
            continue;
        };
        assert!(free < model.len());
        for sign in [1, -1] {
            values[free] = sign * variable(free as Slot);
            branches.push((values.clone(), uses[free].clone()));
        }
    }
    solutions.sort();
    solutions
}

fn has_the_same_placements(problem: &Problem) {
    let compiled = compiled(problem);
    let expected = placements(problem, &compiled);
    assert_eq!(solutions(&compiled.model, &compiled.given), expected);
    #[cfg(sat_solver)]
    match find(&compiled.model, &compiled.given, None, &Budget::default()).unwrap() {
        Found::Placement(slots) => assert!(expected.contains(&slots)),
        found => assert_eq!((found, expected), (Found::Nothing, vec![])),
    }
}

proptest! {
    #![proptest_config(random::config(300))]

    #[test]
    fn mixed_armies_under_any_rules(problem in problems(3, 2)) {
        has_the_same_placements(&problem);
    }

    #[test]
    fn long_lines(problem in random::problem(7, 1, random::orthodox(&[Orthodox::Queen]))) {
        has_the_same_placements(&problem);
    }

    #[test]
    fn orbits_weigh_their_size(problem in problems(3, 2), symmetry in 0..8usize) {
        let budget = Budget::default();
        let compiled = compile(&problem, Counted::EveryKind, &budget).unwrap();
        let symmetries = problem.symmetries();
        let symmetry = symmetries[symmetry % symmetries.len()];
        let mut found = Polynomial::ZERO;
        if let Some(Quotient { model: orbits, given, .. }) = compiled.fixed_by(&[symmetry]) {
            solutions(&orbits, &given).iter().for_each(|slots| found.add_term(orbits.powers(slots), 1u8.into()));
        }
        prop_assert_eq!(vec![found], reference::fixed(&problem, &[vec![symmetry]], &budget).unwrap());
    }
}

#[test]
fn bystanders_keep_off_long_lines() {
    has_the_same_placements(&Problem::parse("2x8", "1..2 rooks 0..3 kings").unwrap());
}

#[test]
fn a_formula_past_the_limit_is_refused() {
    let problem = Problem::parse("100x100", "5000 wazirs").unwrap().with_rules(&[Rule::Any]);
    let model = compiled(&problem).model;
    assert!(matches!(encode(&model, &[], &[Demand::of(&model)], &Budget::default()), Err(Error::Limit(_))));
}

#[cfg(sat_solver)]
#[test]
fn fifty_queens_are_completed_the_same_way_each_time() {
    let problem = Problem::parse("50x50", "50 queens").unwrap();
    let (model, given) = (compiled(&problem).model, [3, 50 * 20 + 7, 50 * 49 + 30]);
    let [first, second] = [(); 2].map(|()| find(&model, &given, Some(100_000), &Budget::default()).unwrap());
    assert_eq!(first, second);
    let Found::Placement(slots) = first else { panic!("{first:?}") };
    assert!(slots.len() == 50 && model.placing(&slots).is_some());
    assert!(given.iter().all(|slot| slots.contains(slot)));
}

#[cfg(sat_solver)]
#[test]
fn the_solver_stops_when_its_conflicts_time_or_memory_are_spent() {
    let problem = Problem::parse("16x16", "8 queens").unwrap().with_rules(&[Rule::Cover]);
    let model = compiled(&problem).model;
    let within = |conflicts, budget: Budget| find(&model, &[], conflicts, &budget);
    let moment = std::time::Duration::from_millis(200);
    assert_eq!(within(Some(100), Budget::default()), Ok(Found::Undecided));
    assert_eq!(within(None, Budget::default().with_timeout(moment)), Err(Error::OutOfTime(moment)));
    assert_eq!(within(None, Budget::default().with_memory(3 << 20)), Err(Error::OutOfMemory(3 << 20)));
}

#[cfg(not(sat_solver))]
#[test]
fn a_build_without_the_solver_says_so() {
    let error = find(&Model::default(), &[], None, &Budget::default()).unwrap_err();
    assert!(error.to_string().contains("the feature `sat`"));
}
