//! Holds every variant against the reference engine, and on larger boards against the frontier engine, on every
//! instruction set.

use std::num::NonZeroUsize;

use proptest::prelude::*;

use super::offer::candidates;
use super::transpose::{Row, Transpose};
use super::variant::{Extent, Variant};
use super::{Count, offers};
use crate::algebra::Polynomial;
use crate::engine::simd::{Portable, Simd, with_isa};
use crate::engine::{Engine, Job, Method, Survey, reference};
use crate::error::Error;
use crate::model::{Counted, Model, compile};
use crate::plan::Planner;
use crate::problem::{Problem, Quota, Rule, random};
use crate::run::{Budget, Share};

const RULES: [&[Rule]; 5] =
    [&[Rule::Peace], &[Rule::Cover], &[Rule::Guard], &[Rule::Maximal], &[Rule::Peace, Rule::Cover]];

/// Variants of more steps than this would make the tests slow.
const MOST_STEPS: f64 = 3e6;

fn survey(model: &Model) -> Survey<'_> {
    let mut survey = Survey::of(model);
    survey.forced = Some(Engine::Ranked);
    survey
}

fn sum(model: &Model, variant: Variant, simd: Simd, budget: &Budget) -> Polynomial {
    let mut job = Count::new(model, variant, budget).unwrap();
    job.simd = simd;
    job.sum(&mut (0..job.units()), budget, &mut Share::new(budget, 0.0)).unwrap()
}

/// Asserts that every variant of at most so many steps gives this polynomial, and returns those variants.
fn agree(model: &Model, expected: &Polynomial, most_steps: f64) -> Vec<Variant> {
    let mut candidates = candidates(&survey(model), &Budget::default()).unwrap();
    candidates.retain(|candidate| candidate.offer.cost <= most_steps);
    let budgets = [1, 2].map(|threads| Budget::default().with_threads(NonZeroUsize::new(threads).unwrap()));
    for candidate in &candidates {
        for (simd, budget) in Simd::available().into_iter().zip(budgets.iter().cycle()) {
            let found = candidate.variant.finish(model, sum(model, candidate.variant, simd, budget), budget);
            assert_eq!(found.as_ref(), Ok(expected), "{:?} by {}", candidate.variant, simd.name());
        }
    }
    candidates.iter().map(|candidate| candidate.variant).collect()
}

fn model(problem: &Problem, counted: Counted) -> Model {
    compile(problem, counted, &Budget::default()).unwrap().with_factors().model
}

fn agrees_with_the_reference(mut problem: Problem, rules: &[Rule], has_quotas: bool) {
    problem.given.clear();
    problem.army.iter_mut().filter(|_| !has_quotas).for_each(|kind| kind.quota = Quota::ANY);
    let problem = problem.with_rules(rules);
    let counted = model(&problem, Counted::EveryKind);
    let sorts = Engine::Ranked.sorts().unwrap();
    if counted.len() == 0 || counted.is_infeasible() || counted.sort_outside(sorts).is_some() {
        return;
    }
    let expected = reference::polynomial(&problem, &Budget::default()).unwrap();
    agree(&counted, &expected, MOST_STEPS);
    if !has_quotas {
        let total = Polynomial::monomial(counted.powers(&[]), expected.total());
        agree(&model(&problem, Counted::WhereNeeded), &total, MOST_STEPS);
    }
}

proptest! {
    #![proptest_config(random::config(150))]

    #[test]
    fn one_kind(problem in random::problem(4, 1, random::piece()), rules in prop::sample::select(&RULES[..]), has_quotas: bool) {
        agrees_with_the_reference(problem, rules, has_quotas);
    }

    #[test]
    fn two_kinds_with_weights(problem in random::weighted(random::problem(3, 2, random::piece()), 60), rules in prop::sample::select(&RULES[..]), has_quotas: bool) {
        agrees_with_the_reference(problem, rules, has_quotas);
    }

    #[test]
    fn vectors_transpose_as_scalars_do(rows: [Row; 8]) {
        let square = rows[..4].try_into().unwrap();
        for simd in Simd::available() {
            let found = with_isa!(simd, isa => (isa.transpose_4(square), isa.transpose_8(rows)));
            prop_assert_eq!(found, (Portable.transpose_4(square), Portable.transpose_8(rows)));
        }
    }
}

/// These need several limbs, strips and batches, and rows that repeat.
#[test]
fn every_route_agrees_with_the_frontier_engine_on_larger_boards() {
    let with_holes = ["............"; 5].join("/") + "/...#....#.../" + &["............"; 8].join("/");
    let lopsided = [".........", "..#......"].join("/") + &"/.........".repeat(12);
    let cases = [
        ("17x16", "wazirs", 0),
        ("14x14", "kings", 0),
        ("7x7", "knights", 0),
        ("9x9", "kings", 1),
        ("8x7", "wazirs", 2),
        ("9x8", "kings", 3),
        ("hexagon:6", "wazirs", 0),
        ("triangle:12", "wazirs", 1),
        ("3x3x9", "wazirs", 0),
        ("5x9", "kings wazirs", 0),
        ("7x8", "9..11 kings", 0),
        (&with_holes, "kings", 0),
        (&lopsided, "wazirs", 0),
        (&lopsided, "kings", 1),
        ("torus:11x11", "kings", 0),
        ("torus:7x6", "5 wazirs", 0),
        ("torus:5x8", "wazirs", 1),
        ("cylinder:9x12", "wazirs", 0),
        ("mobius:7x9", "kings", 0),
        ("klein:7x8", "kings", 0),
    ];
    let (budget, mut seen) = (Budget::default(), Vec::new());
    for (board, army, rules) in cases {
        let model =
            model(&Problem::parse(board, army).unwrap().with_rules(RULES[rules]), Counted::WhereNeeded);
        let plan = Planner::new(&budget, Some(Engine::Frontier), false).plan(&model, &[]).unwrap();
        let variants = agree(&model, &plan.execute(&budget).unwrap(), 1e8);
        assert!(!variants.is_empty(), "{board} {army}");
        seen.extend(
            variants
                .iter()
                .map(|own| (own.route.extent, own.route.is_mirrored, own.has_residues(), own.is_batch)),
        );
    }
    for has_primes in [false, true] {
        for (extent, is_mirrored) in
            [Extent::Whole, Extent::Halves].into_iter().flat_map(|own| [(own, false), (own, true)])
        {
            assert!(seen.contains(&(extent, is_mirrored, has_primes, has_primes)), "{extent:?}");
        }
        assert!(seen.contains(&(Extent::Seam, false, has_primes, true)));
    }
}

fn best(model: &Model, shards: usize, budget: &Budget) -> Variant {
    let mut survey = survey(model);
    survey.shards = shards;
    let Method::Ranked(variant) = offers(&survey, budget).unwrap()[0].method else { unreachable!() };
    variant
}

#[test]
fn a_torus_has_one_run_for_each_bracelet() {
    let model = model(&Problem::parse("torus:12x12", "wazirs").unwrap(), Counted::WhereNeeded);
    // The bracelets of 12 beads in which no two black ones are neighbours.
    let is_least = |beads: &u32| {
        let turns = |beads: u32| (0..12).map(move |by| (beads << by | beads >> (12 - by)) & 0xFFF);
        turns(*beads).nth(1).is_some_and(|turned| turned & beads == 0)
            && turns(*beads).chain(turns(beads.reverse_bits() >> 20)).min() == Some(*beads)
    };
    assert_eq!(best(&model, 1, &Budget::default()).runs, (0..1 << 12).filter(is_least).count());
}

#[test]
fn residues_are_taken_for_little_memory_and_for_many_shards() {
    let model = model(&Problem::parse("60x20", "wazirs").unwrap(), Counted::WhereNeeded);
    assert_eq!(best(&model, 1, &Budget::default()).primes, 0);
    assert!(best(&model, 1, &Budget::default().with_memory(1 << 20)).has_residues());
    assert!(best(&model, 32, &Budget::default()).units() > 16);
}

#[test]
fn the_spare_prime_catches_a_wrong_residue() {
    let (model, budget) =
        (model(&Problem::parse("9x9", "kings").unwrap(), Counted::WhereNeeded), Budget::default());
    let candidates = candidates(&survey(&model), &budget).unwrap();
    let variant = candidates.iter().find(|candidate| candidate.variant.has_residues()).unwrap().variant;
    for prime in 0..variant.primes {
        let mut sum = sum(&model, variant, Simd::Portable(Portable), &budget);
        sum.add(Polynomial::from_iter([super::residues::term(&model, 0, prime, 1)]));
        assert!(matches!(variant.finish(&model, sum, &budget), Err(Error::Disagreement(_))), "{prime}");
    }
}
