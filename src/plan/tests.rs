//! Compares every method of every engine with the reference engine, on one thread and on two.

use proptest::prelude::*;

use super::*;
use crate::engine::{Engine, Method, Survey, reference};
use crate::model::{Counted, compile};
use crate::problem::{Lines, Orthodox, Problem, Quota, Rule, random};
use crate::run::Budget;

/// Every method that is offered for a model, with each search split both coarsely and finely.
fn offers(model: &Model) -> Vec<Offer> {
    let mut survey = Survey::of(model);
    survey.thorough = true;
    // The ranked engine declines riders, and takes long over them if it is forced.
    survey.forced = (model.len() <= 12).then_some(Engine::Ranked);
    let offers =
        Engine::ALL.iter().flat_map(|engine| engine.offers(&survey, &Budget::default()).unwrap_or_default());
    let variants = |offer: Offer| {
        let methods = match offer.method {
            Method::Sweep { .. } => (0..model.orders.len()).map(|order| Method::Sweep { order }).collect(),
            Method::Rows { .. } => [1, 2, 60].map(|units| Method::Rows { units }).to_vec(),
            Method::Search { .. } | Method::Pairs => {
                [1, 2, 60].map(|units| Method::Search { units }).to_vec()
            }
            Method::Bound { .. } => [1, 2, 60].map(|units| Method::Bound { units }).to_vec(),
            Method::Lines(_)
            | Method::Permanent { .. }
            | Method::Ranked(_)
            | Method::Sieve
            | Method::Seam { .. }
            | Method::Halves { .. }
            | Method::Frontier { .. } => Vec::new(),
        };
        let variants: Vec<_> = methods.into_iter().map(|method| Offer { method, ..offer.clone() }).collect();
        variants.into_iter().chain([offer])
    };
    offers.flat_map(variants).collect()
}

/// Returns the plan's answer, after asserting that all methods agree at each leaf.
pub(crate) fn unanimous(plan: &Plan) -> Polynomial {
    let budget = Budget::default();
    for leaf in plan.leaves() {
        let expected = leaf.count(None, 1, 1.0, &budget).unwrap();
        for offer in offers(&leaf.model) {
            let other = Leaf { offer, ..leaf.clone() };
            for threads in 1..=2 {
                let found = other.count(None, threads, 1.0, &budget).unwrap();
                assert_eq!(
                    found, expected,
                    "{:?} on {threads} threads, against {:?}",
                    other.offer.method, leaf.offer.method
                );
            }
        }
    }
    plan.execute(&budget).unwrap()
}

fn answer(problem: &Problem, counted: Counted) -> Polynomial {
    let budget = Budget::default();
    let compiled = compile(problem, counted, &budget).unwrap().with_factors();
    unanimous(&Planner::new(&budget, None, false).plan(&compiled.model, &compiled.given).unwrap())
}

fn agrees_with_the_reference(problem: &Problem) {
    let expected = reference::polynomial(problem, &Budget::default()).unwrap();
    assert_eq!(answer(problem, Counted::EveryKind), expected);
    assert_eq!(answer(problem, Counted::WhereNeeded).total(), expected.total());
}

proptest! {
    #![proptest_config(random::config(300))]

    #[test]
    fn any_army(problem in random::problem(4, 3, random::piece())) {
        agrees_with_the_reference(&problem);
    }

    #[test]
    fn any_rules(problem in random::ruled(random::problem(3, 2, random::piece()))) {
        agrees_with_the_reference(&problem);
    }

    #[test]
    fn few_pieces_under_any_rules(problem in random::ruled(random::problem(4, 3, random::piece()))) {
        agrees_with_the_reference(&random::thinned(problem, 4));
    }

    #[test]
    fn cases_by_the_blockers_and_one_search_agree(problem in random::ruled(random::problem(4, 2, random::piece()))) {
        let (budget, problem) = (Budget::default(), random::thinned(problem, 5));
        let compiled = compile(&problem, Counted::EveryKind, &budget).unwrap();
        let plan = |engine| Planner::new(&budget, engine, false).plan(&compiled.model, &compiled.given).unwrap();
        prop_assert_eq!(plan(None).execute(&budget), plan(Some(Engine::Bound)).execute(&budget));
    }

    #[test]
    fn weights_under_any_rules(problem in random::weighted(random::ruled(random::problem(3, 2, random::piece())), 60)) {
        agrees_with_the_reference(&problem);
    }

    #[test]
    fn quotas_on_lines(
        problem in random::problem(4, 1, random::piece()),
        quotas in prop::collection::vec((prop::sample::select(&[Lines::Rows, Lines::Columns, Lines::All][..]), 0..=2u64, 0..=1u64), 1..=2),
        is_peace: bool,
    ) {
        let mut problem = random::thinned(problem.with_rules(&[if is_peace { Rule::Peace } else { Rule::Any }]), 6);
        for (lines, most, slack) in quotas {
            let least = if lines == Lines::All { 0 } else { most.saturating_sub(slack) };
            problem.add_line_quota(lines, Quota { least, most }).unwrap();
        }
        agrees_with_the_reference(&problem);
        prop_assert_eq!(answer(&problem.clone().with_implied_number(), Counted::EveryKind), answer(&problem, Counted::EveryKind));
    }

    #[test]
    fn permanents(problem in random::weighted(random::problem(5, 1, random::orthodox(&[Orthodox::Rook, Orthodox::Bishop])), 58)) {
        agrees_with_the_reference(&problem);
    }

    #[test]
    fn rooks_or_bishops(problem in random::problem(5, 1, random::orthodox(&[Orthodox::Rook, Orthodox::Bishop]))) {
        agrees_with_the_reference(&problem);
    }

    #[test]
    fn queens(problem in random::problem(7, 1, random::orthodox(&[Orthodox::Queen]))) {
        agrees_with_the_reference(&problem);
    }
}

/// On boards too large for the reference engine, the other engines check one another. These boards need keys
/// and bitsets of several words, sums of several limbs, and replayed rows.
#[test]
fn the_engines_agree_on_larger_boards() {
    use Engine::{Lines, Rows, Search, Sweep};
    let cases = [
        ("9x9", "9 queens", [Rows, Search]),
        ("10x10", "7..10 amazons", [Rows, Search]),
        ("4x40", "3 queens", [Rows, Sweep]),
        ("9x9", "2..3 nightriders", [Sweep, Search]),
        ("25x25", "2 leaper:5,6", [Sweep, Search]),
        ("6x6", "0..2 queens rooks bishops", [Sweep, Search]),
        ("3x190", "1 king 2 knights", [Sweep, Search]),
        ("3x1400", "3 rooks", [Lines, Search]),
        ("6x60", "bishops", [Sweep, Lines]),
        ("9x9", "rooks", [Sweep, Lines]),
    ];
    for (board, army, engines) in cases {
        let budget = Budget::default();
        let problem = Problem::parse(board, army).unwrap();
        let compiled = compile(&problem, Counted::EveryKind, &budget).unwrap();
        let plan = |engine| Planner::new(&budget, Some(engine), false).plan(&compiled.model, &[]).unwrap();
        let [first, second] = engines.map(|engine| plan(engine).execute(&budget).unwrap());
        assert!(first == second && first != Polynomial::ZERO, "{board} {army}");
    }
}

#[test]
fn the_ways_to_count_matchings_agree_past_one_word() {
    use rand::{Rng, SeedableRng};
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut row = |_| (0..11).map(|_| if random.random_bool(0.1) { '#' } else { '.' }).collect::<String>();
    let problem = Problem::parse(&(0..90).map(&mut row).collect::<Vec<_>>().join("/"), "rooks").unwrap();
    let budget = Budget::default();
    let model = compile(&problem, Counted::EveryKind, &budget).unwrap().model;
    let ways = offers(&model).into_iter().filter(|offer| offer.method.engine() == Engine::Lines);
    let answers: Vec<_> = ways
        .map(|offer| {
            Leaf { model: model.clone(), offer, runner_up: None }.count(None, 1, 1.0, &budget).unwrap()
        })
        .collect();
    assert!(answers.len() == 3 && answers[0].coefficient(&[11]).bits() > 64);
    assert!(answers.iter().all(|answer| *answer == answers[0]));
}

/// Dominating sets of riders merge into far fewer states than the sweep's estimate predicts.
#[test]
fn a_sweep_gets_a_dry_run_before_a_long_search() {
    let (budget, problem) =
        (Budget::default(), Problem::parse("10x10", "10 bishops").unwrap().with_rules(&[Rule::Cover]));
    let plan = Planner::new(&budget, None, false)
        .plan(&compile(&problem, Counted::EveryKind, &budget).unwrap().model, &[]);
    assert_eq!(Plan::methods(&[plan.unwrap()]), "sweep");
}

/// Probes that take each slot with probability one half see only a corner of this search tree, and would make
/// branch and bound look cheap.
#[test]
fn a_range_of_few_pieces_is_not_counted_one_by_one() {
    let (budget, problem) = (Budget::default(), Problem::parse("13x13", "0..5 zebras").unwrap());
    let model = compile(&problem, Counted::EveryKind, &budget).unwrap().model;
    assert_ne!(Plan::methods(&[Planner::new(&budget, None, false).plan(&model, &[]).unwrap()]), "bound");
}

#[test]
fn the_dry_run_of_a_hopeless_sweep_stops_early() {
    for side in [20, 24] {
        let problem = Problem::parse(&format!("{side}x{side}"), &format!("{side} queens")).unwrap();
        let budget = Budget::default();
        let model = compile(&problem, Counted::WhereNeeded, &budget).unwrap().model;
        Planner::new(&budget, None, false).plan(&model, &[]).unwrap();
        assert!(budget.peak() < 20 << 20, "{side}: {}", budget.peak());
    }
}

#[test]
fn a_spent_budget_does_not_choose_cases() {
    let (budget, problem) = (Budget::default(), Problem::parse("4x4", "2 rooks 1 blocker").unwrap());
    let mut model = compile(&problem, Counted::WhereNeeded, &budget).unwrap().model;
    let spent = Budget::default();
    spent.cancel();
    // A cover with no slot settles each case before its plan looks at the budget.
    model.cover_constraints.push(Default::default());
    assert!(
        Cases::blocking_kind(&model).is_some()
            && Planner::new(&budget, None, false).leaf(model.clone(), 1).is_ok()
    );
    assert_eq!(
        Planner::new(&spent, None, false).leaf(model, 1).err(),
        Some(crate::error::Error::Interrupted)
    );
}
