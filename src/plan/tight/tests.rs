//! Holds tight packings against the reference engine on boards, and against all subsets on random graphs.

use num_bigint::BigUint;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::algebra::Degrees;
use crate::engine::reference;
use crate::model::{Counted, Cover, Tally, Weight, compile};
use crate::plan::tests::unanimous;
use crate::problem::{Orthodox, Part, Piece, Problem, Quota, Rule, Vector, random};
use crate::run::{Budget, Checkpoint, Shard, Subject};

/// The terms from so many pieces on, by the reduction and every method for what is left, if a cover is found.
fn by_reduction(model: &Model, given: &[Slot], pieces: u32) -> Option<Polynomial> {
    let (mut model, budget) = (model.clone(), Budget::default());
    model.tallies[0].degrees.least = pieces;
    let planner = Planner::new(&budget, None, false);
    let covered = planner.covered(&model, given).unwrap()?;
    Some(unanimous(&planner.reduced(&covered, f64::INFINITY).unwrap()))
}

/// Compares the reduction with a model's whole polynomial, around its degree.
fn agrees(model: &Model, given: &[Slot], whole: &Polynomial) {
    let most = whole.terms().map(|(powers, _)| powers[0]).max().unwrap_or(1);
    for pieces in most.saturating_sub(1)..most + 3 {
        let wanted = whole.terms().filter(|(powers, _)| powers[0] >= pieces);
        let expected: Polynomial = wanted.map(|(powers, ways)| (powers.to_vec(), ways.clone())).collect();
        by_reduction(model, given, pieces).inspect(|found| assert_eq!(*found, expected, "{pieces} pieces"));
    }
    if model.suits_clique_cover() {
        assert!(CliqueCover::bound(model, 0, &Budget::default()).unwrap() >= most.into());
    }
}

/// Compares the placements of any number of pieces, and those that each symmetry fixes.
fn agrees_with_the_reference(mut problem: Problem) {
    problem.army[0].quota = Quota::ANY;
    let budget = Budget::default();
    let compiled = compile(&problem, Counted::EveryKind, &budget).unwrap().with_factors();
    let subgroups = Vec::from_iter(problem.symmetries().into_iter().take(8).map(|symmetry| vec![symmetry]));
    let expected = reference::fixed(&problem, &subgroups, &budget).unwrap();
    agrees(&compiled.model, &compiled.given, &expected[0]);
    for (generators, whole) in subgroups.iter().zip(&expected).skip(1) {
        compiled.fixed_by(generators).inspect(|quotient| agrees(&quotient.model, &quotient.given, whole));
    }
}

fn leaper() -> impl Strategy<Value = Piece> {
    let leap = select(vec![(0, 1), (1, 1), (1, 2), (0, 2), (1, 3)]).prop_map(|(x, y)| Vector { x, y });
    let part =
        (select(vec![Part::Leaper as fn(_) -> _, Part::Step]), leap).prop_map(|(part, leap)| part(leap));
    prop_oneof![
        random::orthodox(&[Orthodox::King, Orthodox::Knight]),
        vec(part, 1..=3).prop_map(|parts| Piece::new("fairy", &parts))
    ]
}

/// Models of a few slots of several sizes, with random pairs, covers and factors.
fn graph() -> impl Strategy<Value = Model> {
    (2..=11u32).prop_flat_map(|slots| {
        let sizes = prop_oneof![vec(Just(1), slots as usize), vec(select(vec![1, 2, 2, 4]), slots as usize)];
        let factors = prop_oneof![Just(Vec::new()), vec(1..5u8, slots as usize)];
        let pairs = vec((0..slots, 0..slots), 0..4 * slots as usize);
        (sizes, factors, pairs, vec(vec(0..slots, 2..=4), 0..=2)).prop_map(
            move |(sizes, factors, pairs, covers)| {
                let ascending = |mut slots: Vec<Slot>| {
                    slots.sort_unstable();
                    slots.dedup();
                    slots
                };
                Model {
                    weights: sizes.into_iter().map(|size| Weight { kind: 0, size }).collect(),
                    factors: factors.into_iter().map(BigUint::from).collect(),
                    tallies: vec![Tally { degrees: Degrees { least: 0, most: u32::MAX }, counted: true }],
                    pairs: pairs
                        .into_iter()
                        .filter(|(a, b)| a != b)
                        .map(|(a, b)| [a.min(b), a.max(b)])
                        .collect(),
                    cover_constraints: Vec::from_iter(
                        covers
                            .into_iter()
                            .map(|guards| Cover { guards: ascending(guards), rays: Vec::new() }),
                    ),
                    orders: vec![(0..slots).collect()],
                    ..Model::default()
                }
            },
        )
    })
}

fn by_subsets(model: &Model, given: &[Slot]) -> Polynomial {
    let mut sum = Polynomial::ZERO;
    for subset in 0..1u32 << model.len() {
        let has = |slot: Slot| subset >> slot & 1 == 1;
        if given.iter().all(|&slot| has(slot))
            && model.constraints().all(|(_, constraint)| constraint.holds(&has))
        {
            let slots = Vec::from_iter(model.slots().filter(|&slot| has(slot)));
            sum.add_term(model.powers(&slots), model.factor(&slots));
        }
    }
    sum
}

proptest! {
    #![proptest_config(random::config(150))]

    #[test]
    fn leapers(problem in random::problem(4, 1, leaper()), must_cover in prop::bool::weighted(0.2)) {
        agrees_with_the_reference(if must_cover { problem.with_rules(&[Rule::Peace, Rule::Cover]) } else { problem });
    }

    #[test]
    fn kings(problem in random::problem(5, 1, random::orthodox(&[Orthodox::King]))) {
        agrees_with_the_reference(problem);
    }

    #[test]
    fn weights(problem in random::weighted(random::problem(4, 1, leaper()), 60)) {
        agrees_with_the_reference(problem);
    }

    #[test]
    fn graphs(model in graph(), given in vec(0..2u32, 0..=1)) {
        agrees(&model, &given, &by_subsets(&model, &given));
    }
}

fn model_of(board: &str, army: &str) -> Model {
    let problem = Problem::parse(board, army).unwrap();
    compile(&problem, Counted::WhereNeeded, &Budget::default()).unwrap().model
}

fn packing_of(board: &str, army: &str) -> Model {
    let (model, budget) = (model_of(board, army), Budget::default());
    let cover = CliqueCover::within(&model, wanted(&model).into(), &budget).unwrap().expect(board);
    model.tight_packing(&cover, &[], &budget).unwrap().expect(board).model
}

#[test]
fn propagation_leaves_few_slots() {
    let cases = [
        ("10x10", "50 knights", 2),
        ("11x11", "61 knights", 0),
        ("7x6", "12 kings", 24),
        // With its corners closed, the greedy partition takes the wrong blocks.
        ("#....#/....../....../....../....../#....#", "9 kings", 28),
    ];
    for (board, army, most) in cases {
        assert!(packing_of(board, army).len() <= most, "{board} {army}: {}", packing_of(board, army).len());
    }
}

#[test]
fn kings_are_decided_block_by_block_and_keep_their_symmetries() {
    let model = packing_of("4x4", "4 kings");
    assert_eq!((model.cover_constraints.len(), model.symmetries.len()), (4, 7));
    assert!(!model.tallies[0].counted && model.pairs == model_of("4x4", "4 kings").pairs);
    assert_eq!(model.orders[0], [0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15]);
    assert_eq!(model.orders[1], [0, 4, 1, 5, 8, 12, 9, 13, 2, 6, 3, 7, 10, 14, 11, 15]);
}

fn is_reduced(planner: &Planner, model: &Model) -> bool {
    matches!(planner.plan(model, &[]).unwrap(), Plan::Tight(..))
}

#[test]
fn riders_small_boards_forced_engines_and_samples_keep_their_plans() {
    let (budget, kings) = (Budget::default(), model_of("20x20", "100 kings"));
    let counting = |engine| Planner::new(&budget, engine, false).for_checkpoint();
    assert!(is_reduced(&counting(None), &kings));
    assert!(!is_reduced(&counting(Some(Engine::Sweep)), &kings));
    assert!(!is_reduced(&Planner::new(&budget, None, false), &kings));
    for (board, army) in
        [("14x14", "14 queens"), ("4x4x4", "16 rooks"), ("20x20", "99 kings"), ("8x8", "16 kings")]
    {
        assert!(!is_reduced(&counting(None), &model_of(board, army)), "{board} {army}");
    }
}

/// Probes would promise branch and bound a few milliseconds for the 155,117,520 placements on each colour.
#[test]
fn a_tight_packing_is_not_counted_one_by_one() {
    let budget = Budget::default();
    let plan = Planner::new(&budget, None, false).for_checkpoint().plan(&model_of("30x30", "450 pawns"), &[]);
    let methods = Plan::methods(&[plan.unwrap()]);
    assert!(methods.contains("tight") && !methods.contains("bound"), "{methods}");
}

#[test]
fn a_checkpoint_keeps_the_model_that_it_began_with() {
    let kings = model_of("20x20", "100 kings");
    for begins_reduced in [false, true] {
        let budget = Budget::default().with_checkpoint(&Checkpoint::new(Subject::default(), Shard::WHOLE));
        let mut first = Planner::new(&budget, None, false).for_checkpoint();
        first.is_for_a_count = begins_reduced;
        assert_eq!(is_reduced(&first, &kings), begins_reduced);
        assert_eq!(is_reduced(&Planner::new(&budget, None, false).for_checkpoint(), &kings), begins_reduced);
    }
}
