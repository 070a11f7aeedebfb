//! Holds local search against the reference engine, under any rules.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::state::State;
use super::*;
use crate::engine::reference;
use crate::model::{Counted, compile};
use crate::problem::{Man, Problem, random};

fn problems() -> impl Strategy<Value = Problem> {
    random::ruled(random::problem(4, 2, random::piece())).prop_map(|problem| random::thinned(problem, 4))
}

proptest! {
    #![proptest_config(random::config(150))]

    #[test]
    fn a_state_knows_whether_a_constraint_is_broken(problem in problems(), flips in prop::collection::vec(any::<prop::sample::Index>(), 12)) {
        let model = compile(&problem, Counted::EveryKind, &Budget::default()).unwrap().model;
        let (mut state, empty) = (State::new(model.clone(), true), State::new(model.clone(), true));
        let flips = Vec::from_iter(flips.iter().filter(|_| model.len() > 0).map(|index| index.index(model.len()) as Slot));
        for &slot in flips.iter().chain(&flips) {
            state.flip(slot);
            let holds = model.constraints().all(|(_, constraint)| constraint.holds(&|slot| state.placed.contains(slot)));
            prop_assert_eq!(state.broken.items.is_empty(), holds);
        }
        // Each slot has changed an even number of times.
        prop_assert!(model.slots().all(|slot| state.quick_price(slot) == empty.quick_price(slot)));
    }

    #[test]
    fn what_is_found_is_a_placement(problem in problems()) {
        let budget = Budget::default();
        let (compiled, mut all) = (compile(&problem, Counted::EveryKind, &budget).unwrap(), BTreeSet::new());
        reference::visit(&problem, &budget, &mut |men| _ = all.insert(BTreeSet::from_iter(men.iter().copied()))).unwrap();
        let found = find_locally(&compiled.model, &compiled.given, 1_000_000, &budget).unwrap();
        let men = found.map(|slots| slots.iter().map(|&slot| compiled.slots.men[slot as usize]).collect::<BTreeSet<Man>>());
        prop_assert!(men.is_none_or(|men| all.contains(&men)));
    }
}

#[test]
fn it_finds_rare_placements_under_each_sort_of_constraint() {
    use crate::problem::Rule::{Attacks, Connected, Cover, Guard, Peace};
    // OEIS A006075, A051754 and A381091, and pieces that block each other.
    let problems = [
        ("60x60", "60 queens", &[Peace][..]),
        ("14x14", "32 knights", &[Cover]),
        ("12x12", "16 queens", &[Attacks(1)]),
        ("9x9", "5 queens", &[Cover, Connected]),
        ("7x7", "officers", &[Guard]),
    ];
    for (board, army, rules) in problems {
        let (problem, budget) = (Problem::parse(board, army).unwrap().with_rules(rules), Budget::default());
        let model = compile(&problem, Counted::EveryKind, &budget).unwrap().model;
        assert!(find_locally(&model, &[], 3_000_000_000, &budget).unwrap().is_some(), "{problem}");
    }
}
