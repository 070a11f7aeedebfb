//! Holds each automaton alone against its constraint, and their products against the reference engine, for
//! every sum and in random orders.

use proptest::prelude::*;
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::*;
use crate::algebra::{Degrees, Extreme, Polynomial, Random};
use crate::engine::transfer::{PieceCount, Transfer, Walk};
use crate::engine::{Engine, Method, Survey, reference};
use crate::error::Error;
use crate::model::{Counted, Model, Slot, Sort, Substitution, compile};
use crate::problem::{Problem, Quota, Rule, Score, random};
use crate::run::{Budget, Share};

/// Random problems under random rules, some with a score, and none with given pieces.
fn problems(side: usize, pieces: u64) -> impl Strategy<Value = Problem> {
    let score = (any::<bool>(), 0..6u64, 0..12u64)
        .prop_map(|(occupied, least, more)| Score { occupied, squares: Quota { least, most: least + more } });
    (random::ruled(random::problem(side, 2, random::piece())), prop::option::weighted(0.2, score)).prop_map(
        move |(mut problem, score)| {
            (problem.rules.score, problem.given) = (score, Vec::new());
            random::thinned(problem, pieces)
        },
    )
}

/// The model with a shuffled order in place of its first, if it has a slot of each kind.
fn shuffled(problem: &Problem, seed: u64) -> Option<Model> {
    let mut model = compile(problem, Counted::EveryKind, &Budget::default()).unwrap().model;
    model.orders[0].shuffle(&mut Random::seed_from_u64(seed));
    (model.kinds().len() == model.tallies.len()).then_some(model)
}

const ORDERS: [Order; 4] = [Order::Geometry(0), Order::Geometry(1), Order::Layers, Order::Greedy];

/// Whether the frontier in this order is within the engine's limits, which a shuffled order may not be.
fn fits(model: &Model, order: Order) -> bool {
    let model = model.with_score_as_kind();
    !matches!(Product::of(&model, &order.slots(&model), &Budget::default()), Err(Error::Limit(_)))
}

fn count(model: &Model, order: Order, sum: Sum) -> Polynomial {
    let (method, budget) = (Method::Frontier { order, sum }, Budget::default());
    let job = method.job(model, &budget).unwrap();
    let sum = job.sum(&mut (0..job.units()), &budget, &mut Share::new(&budget, 1.0)).unwrap();
    method.finish(model, sum, &budget).unwrap()
}

fn accepts(product: &Product, order: &[Slot], is_occupied: impl Fn(Slot) -> bool) -> bool {
    let words = product.key_words();
    let (mut key, mut next) = (vec![0; words], vec![0; 2 * words]);
    order.iter().enumerate().all(|(turn, &slot)| {
        product.stepper(turn, turn * turn * turn).successors(&key, &mut next);
        key.copy_from_slice(&next[words * usize::from(is_occupied(slot))..][..words]);
        key[0] & 1 == 0
    })
}

fn best(values: impl Iterator<Item = u32>, extreme: Extreme) -> Option<u32> {
    if extreme == Extreme::Max { values.max() } else { values.min() }
}

proptest! {
    #![proptest_config(random::config(200))]

    #[test]
    fn each_automaton_accepts_what_its_constraint_allows(problem in problems(3, 99), seed: u64, sets in prop::collection::vec(any::<[u64; 2]>(), 12)) {
        let Some(model) = shuffled(&problem, seed) else { return Ok(()) };
        let order = &model.orders[0];
        for (sort, constraint) in model.constraints().step_by(1 + seed as usize % 3).filter(|&(sort, _)| sort != Sort::Score) {
            let mut alone = Model { weights: model.weights.clone(), ..Model::default() };
            constraint.restrict(&Substitution::Renamed, &mut alone);
            let products = [Product::normalised(&alone, order, usize::MAX, &Budget::default()), Product::plain(&alone, order)];
            for bits in sets.iter().flat_map(|&[a, b]| [a, a & b, a & b & b >> 7]) {
                let is_occupied = |slot: Slot| bits >> slot & 1 == 1;
                for product in &products {
                    prop_assert_eq!(accepts(product.as_ref().unwrap(), order, is_occupied), constraint.holds(&is_occupied), "{:?} {:b}", sort, bits);
                }
            }
        }
    }

    #[test]
    fn exact_sums_and_residues_are_the_reference_engines(problem in prop_oneof![problems(3, 99), problems(4, 4)], seed: u64) {
        let Some(model) = shuffled(&problem, seed) else { return Ok(()) };
        let orders = &ORDERS[usize::from(model.len() > 18)..];
        prop_assume!(orders.iter().all(|&order| fits(&model, order)));
        let expected = reference::polynomial(&problem, &Budget::default()).unwrap();
        for &order in orders {
            prop_assert_eq!(&count(&model, order, Sum::Exact), &expected, "{:?}", order);
        }
        if model.score.is_none() {
            prop_assert_eq!(count(&model, Order::Geometry(1), Sum::Residues { bits: 130 }), expected);
        }
    }

    #[test]
    fn an_optimum_and_its_ways_are_the_reference_engines(problem in problems(3, 99), seed: u64, is_max: bool) {
        let Some(model) = shuffled(&problem, seed) else { return Ok(()) };
        let (budget, extreme) = (Budget::default(), if is_max { Extreme::Max } else { Extreme::Min });
        let order = ORDERS[seed as usize % 4];
        prop_assume!(fits(&model, order));
        let all = reference::polynomial(&problem, &budget).unwrap();

        let optimum = best(all.terms().map(|(powers, _)| powers.iter().sum()), extreme);
        let kinds = (0..=model.tallies.len()).map(|kind| kind < model.tallies.len()).collect();
        let objective = PieceCount { extreme, kinds, weights: Vec::new(), worst: None };
        let pass = OptimumPass { order, cost: 0.0, doubt: 1.0, reason: String::new() };
        let run = |worst, counts_ways| pass.run(&model, PieceCount { worst, ..objective.clone() }, counts_ways, &budget).unwrap();
        let found = |worst| run(worst, false).better;
        for worst in [None, optimum] {
            prop_assert_eq!(run(worst, true).ways, Some(all.single().coefficient(&[optimum.unwrap_or(0)])));
        }
        prop_assert_eq!(found(None).map(|slots| slots.len() as u32), optimum);
        if let Some(optimum) = optimum {
            prop_assert_eq!(found(Some(optimum)), None);
            let incumbent = if is_max { optimum.checked_sub(1) } else { Some(optimum + 1) };
            let slots = found(incumbent).unwrap();
            prop_assert!(slots.len() as u32 == optimum && Degrees::admit(&model.window(), &model.powers(&slots)));
            prop_assert!(model.constraints().all(|(_, constraint)| constraint.holds(&|slot| slots.contains(&slot))));
        }

        let mut free = problem.clone();
        free.army[0].quota = Quota { least: 0, most: if problem.rules.opposite_bishops { 2 } else { 99 } };
        let (all, mut model) = (reference::polynomial(&free, &budget).unwrap(), shuffled(&free, seed).unwrap());
        let optimum = best(all.terms().map(|(powers, _)| powers[0]), extreme).unwrap_or(1);
        if problem.rules.opposite_bishops && is_max {
            return Ok(());
        }
        model.tallies[0].degrees = Degrees::exactly(optimum);
        let optimal = all.terms().filter(|(powers, _)| powers[0] == optimum).map(|(powers, ways)| (powers.to_vec(), ways.clone()));
        prop_assert_eq!(count(&model, order, Sum::Optimal { kind: 0, extreme }), optimal.collect());
    }
}

fn model(board: &str, army: &str, rules: &[Rule]) -> Model {
    let problem = Problem::parse(board, army).unwrap().with_rules(rules);
    compile(&problem, Counted::WhereNeeded, &Budget::default()).unwrap().model
}

#[test]
fn a_score_that_given_pieces_have_settled_still_binds() {
    let mut problem = Problem::parse("1x5", "kings").unwrap();
    problem.targets = Some(vec![crate::problem::Cell(1)]);
    for (squares, ways) in [(0, 0u8), (1, 5), (2, 0)] {
        problem.rules.score =
            Some(Score { occupied: false, squares: Quota { least: squares, most: squares } });
        let model = compile(&problem, Counted::WhereNeeded, &Budget::default()).unwrap().model;
        assert_eq!(
            count(&model.placing(&[0]).unwrap().model, Order::Layers, Sum::Exact).total(),
            ways.into()
        );
    }
}

/// These need several shards, keys and sums of several words, and replayed rows.
#[test]
fn larger_boards_agree_with_the_sweep() {
    for (board, army, rule) in [
        ("9x40", "kings", Rule::Peace),
        ("5x30", "wazirs", Rule::Cover),
        ("3x25", "0..30 knights", Rule::Guard),
        ("3x70", "2 leaper:1,30", Rule::Peace),
    ] {
        let (model, budget) = (model(board, army, &[rule]), Budget::default());
        let method = Method::Sweep { order: 1 };
        let expected = method
            .job(&model, &budget)
            .unwrap()
            .sum(&mut (0..1), &budget, &mut Share::new(&budget, 1.0))
            .unwrap();
        assert_ne!(expected, Polynomial::ZERO);
        for sum in [Sum::Exact, Sum::Residues { bits: model.len() }] {
            assert_eq!(count(&model, Order::Geometry(1), sum), expected, "{board} {army}");
        }
    }
}

#[test]
fn a_longer_strip_has_no_more_states_and_makes_no_more_keys() {
    for (army, rule) in [("kings", Rule::Attacks(1)), ("rooks", Rule::Cover), ("queens", Rule::Peace)] {
        let [short, long] = ["3x30", "3x90"].map(|board| {
            let (model, budget) = (model(board, army, &[rule]), Budget::default());
            let product = Product::of(&model, &model.orders[1], &budget).unwrap();
            let mut walk = Walk::new(&product, &budget).unwrap();
            let made = product.sequence().iter().map(|_| (walk.advance().unwrap().states, walk.has_replayed));
            made.filter(|&(_, is_replayed)| !is_replayed).map(|(states, _)| states).sum::<usize>()
        });
        assert!(long <= 2 * short, "{army}: {short} and {long}");
    }
}

#[test]
fn an_order_from_the_graph_follows_a_corridor_and_its_branches() {
    let comb = (0..41)
        .map(|row| if row == 20 { ".".repeat(41) } else { ".#".repeat(20) + "." })
        .collect::<Vec<_>>()
        .join("/");
    for rule in [Rule::Peace, Rule::Cover] {
        let (model, budget) = (model(&comb, "wazirs", &[rule]), Budget::default());
        let product = Product::of(&model, &Order::Layers.slots(&model), &budget).unwrap();
        assert!((0..product.len()).all(|turn| product.width(turn) <= 10));
    }
}

#[test]
fn a_frontier_too_wide_for_the_memory_is_declined_with_its_width() {
    let model = model("14x14", "knights", &[Rule::Attacks(1)]);
    let reason =
        Engine::Frontier.offers(&Survey::of(&model), &Budget::default().with_memory(50 << 20)).unwrap_err();
    assert!(reason.contains(" bits and about ") && reason.contains("memory"), "{reason}");
}
