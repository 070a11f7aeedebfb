//! Compares Burnside's lemma on the quotient models with the orbits of listed placements.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::*;
use crate::engine::reference;
use crate::model::compile;
use crate::plan::Planner;
use crate::plan::tests::unanimous;
use crate::problem::{Man, Orthodox, random};
use crate::run::Budget;

/// The orbits of the placements, each placement with a colouring of the board.
fn orbits(problem: &Problem) -> BTreeSet<BTreeSet<(Vec<Man>, bool)>> {
    let (geometry, group) = (&problem.board.geometry, problem.group().unwrap());
    let is_dark = |cell| geometry.position(cell).0.iter().sum::<i64>() % 2 == 0;
    let mut orbits = BTreeSet::new();
    let mut add = |men: &[Man]| {
        for colouring in [false, true].into_iter().take(problem.chequerings()) {
            let image = |symmetry| {
                let swaps = geometry.cells().any(|cell| {
                    geometry.image(symmetry, cell).is_some_and(|image| is_dark(image) != is_dark(cell))
                });
                (problem.image(symmetry, men), problem.chequerings() == 2 && colouring != swaps)
            };
            orbits.insert(group.symmetries.iter().map(image).collect());
        }
    };
    reference::visit(problem, &Budget::default(), &mut add).unwrap();
    orbits
}

fn burnside_counts_the_orbits(problem: &Problem) {
    let (orbits, options) = (orbits(problem), Options::default());
    let mut sizes = BTreeMap::<usize, BigUint>::new();
    orbits.iter().for_each(|orbit| *sizes.entry(orbit.len()).or_default() += 1u8);
    let table = symmetry(problem, &options).unwrap();
    assert_eq!(table.orbit_sizes(), sizes);
    assert_eq!(table.count, orbits.iter().map(BTreeSet::len).sum::<usize>().into());
    assert_eq!(
        table.fixed.iter().map(|(_, fixed)| fixed).sum::<BigUint>(),
        &table.distinct * table.fixed.len()
    );

    let powers = |men: &[Man]| {
        (0..problem.army.len()).map(|kind| men.iter().filter(|man| man.kind == kind).count() as u32).collect()
    };
    let expected: Polynomial =
        orbits.iter().map(|orbit| (powers(&orbit.first().unwrap().0), 1u8.into())).collect();
    let distinct = problem.clone().distinct();
    match crate::polynomial(&distinct, &options) {
        Ok(answer) => assert_eq!(answer.polynomial, expected),
        Err(_) => assert!(problem.group().unwrap().swaps_sides()),
    }
    assert_eq!(crate::count(&distinct, &options).unwrap().count, orbits.len().into());
}

/// The classes that have a fixed member are counted and listed, in all and by their kind of symmetry.
fn symmetric_classes_are_counted(problem: &Problem) {
    let (options, group) = (Options::default(), problem.group().unwrap());
    let all = reference::polynomial(problem, &options.budget).unwrap().total();
    assert_eq!(crate::count(problem, &options).unwrap().count, all);
    let Ok(table) = symmetry(problem, &options) else {
        return assert!(unnormalised_fixing(problem, &group).is_err());
    };
    assert_eq!(table.orbit_sizes().values().sum::<BigUint>(), orbits(problem).len().into());
    let distinct = problem.clone().distinct();
    let by_kind = table
        .orbits
        .iter()
        .map(|orbits| (problem.clone().distinct_with_symmetry(&orbits.kind), &orbits.number));
    for (problem, number) in by_kind.chain([(distinct, &table.distinct)]) {
        assert_eq!(crate::count(&problem, &options).unwrap().count, *number);
        assert_eq!(
            BigUint::from(crate::list(&problem, &options).unwrap().map(Result::unwrap).count()),
            *number
        );
    }
}

/// On each quotient, every method agrees with the reference engine.
fn engines_agree_on_quotients(problem: &Problem, counted: Counted) {
    let (budget, group) = (Budget::default(), problem.group().unwrap());
    let subgroups: Vec<_> = all_subgroups(&group, &mut budget.lease(0).unwrap(), &budget)
        .unwrap()
        .classes
        .iter()
        .map(|class| group.members(&class.generators))
        .collect();
    let compiled = compile(problem, counted, &budget).unwrap().with_factors();
    for (subgroup, expected) in subgroups.iter().zip(reference::fixed(problem, &subgroups, &budget).unwrap())
    {
        let found = unanimous(&Planner::new(&budget, None, false).fixed(&compiled, subgroup).unwrap());
        assert!(if counted == Counted::EveryKind && !group.swaps_sides() {
            found == expected
        } else {
            found.total() == expected.total()
        });
    }
}

proptest! {
    #![proptest_config(random::config(150))]

    #[test]
    fn any_army(problem in random::grouped(random::problem(4, 2, random::piece()))) {
        burnside_counts_the_orbits(&problem);
    }

    #[test]
    fn any_rules(problem in random::grouped(random::ruled(random::problem(3, 2, random::piece())))) {
        burnside_counts_the_orbits(&problem);
    }

    #[test]
    fn symmetric_placements(problem in random::fixed(random::grouped(prop_oneof![random::problem(4, 2, random::piece()), random::ruled(random::problem(3, 2, random::piece()))]))) {
        let mut problem = problem;
        problem.equivalence.chequered = false;
        symmetric_classes_are_counted(&problem);
    }

    #[test]
    fn three_colours(problem in random::grouped(random::ruled(random::problem(3, 3, random::piece())))) {
        burnside_counts_the_orbits(&random::thinned(problem, 3));
    }

    #[test]
    fn weighted_quotients(problem in random::weighted(random::ruled(random::problem(3, 2, random::piece())), 60)) {
        engines_agree_on_quotients(&problem, Counted::EveryKind);
    }

    #[test]
    fn quotients_of_any_army(problem in random::problem(4, 2, random::piece()), is_total: bool) {
        engines_agree_on_quotients(&problem, if is_total { Counted::WhereNeeded } else { Counted::EveryKind });
    }

    #[test]
    fn quotients_under_any_rules(problem in random::grouped(random::ruled(random::problem(3, 2, random::piece()))), is_total: bool) {
        engines_agree_on_quotients(&problem, if is_total { Counted::WhereNeeded } else { Counted::EveryKind });
    }

    #[test]
    fn quotients_of_riders(problem in random::problem(6, 1, random::orthodox(&[Orthodox::Rook, Orthodox::Queen])), is_total: bool) {
        engines_agree_on_quotients(&problem, if is_total { Counted::WhereNeeded } else { Counted::EveryKind });
    }
}
