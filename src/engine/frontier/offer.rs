//! The frontier engine's offers to count a model.

use super::choice::{Choice, Refusal, setup_steps};
use super::estimate::Estimate;
use super::{Order, Sum};
use crate::algebra::moduli;
use crate::engine::{Method, Offer, Survey, sweep};
use crate::model::{Frontier, bits_for};
use crate::run::Budget;

/// In the geometry's orders, a sweep is challenged only if its keys have more bits than this, and so many times
/// more than this engine's. Both are hand-set.
const FEWEST_SWEPT_BITS: usize = 40;
const LEAST_SHARING: usize = 2;
/// An order from the graph must be narrower by this factor to make up for its slower states, or against a long
/// sweep by the second. Hand-set.
const MUCH_NARROWER: f64 = 0.5;
const NARROWER: f64 = 0.8;
/// A board that is no strip is tried only if it has covers, and its sweep takes more steps than this. Hand-set.
const FEWEST_SWEPT_STEPS: f64 = 1e9;

pub(in crate::engine) fn offers(original: &Survey, budget: &Budget) -> Result<Vec<Offer>, String> {
    let (rival, model) = (original.cost_to_beat, original.model.with_score_as_kind());
    let optimal =
        original.optimal.filter(|&(kind, _)| model.kinds().contains(&kind) && model.factors.is_empty());
    // Whether a sweep could do the same work, with the same sums.
    let is_swept = rival.is_finite()
        && !original.thorough
        && optimal.is_none()
        && original.model.sort_outside(sweep::SORTS).is_none();
    // The sweep makes its states faster. It loses only to a narrower order, or where long lines give it many bits
    // that this engine shares.
    let swept_bits =
        || model.orders.iter().map(|order| Frontier::of(&model, order).width()).min().unwrap_or(0);
    let is_promising = |width: f64, geometric_width: f64| {
        let is_strip = width * width <= 2.0 * model.len() as f64;
        let may_have_long_lines =
            is_strip || !model.cover_constraints.is_empty() && rival > FEWEST_SWEPT_STEPS;
        !is_swept
            || width < if rival > FEWEST_SWEPT_STEPS { NARROWER } else { MUCH_NARROWER } * geometric_width
            || may_have_long_lines && swept_bits() > FEWEST_SWEPT_BITS
    };
    let plan = || {
        let choice = Choice::of(&model, rival, &is_promising, budget)?;
        if is_swept
            && matches!(choice.order, Order::Geometry(_))
            && LEAST_SHARING * choice.bits > swept_bits()
        {
            return Err(Refusal::no_narrower());
        }
        let rewritten = original.model.score.as_ref().map(|_| Survey::of(&model));
        let survey = rewritten.as_ref().unwrap_or(original);
        let sum = optimal.map_or(Sum::Exact, |(kind, extreme)| Sum::Optimal { kind, extreme });
        let estimate = Estimate::of(&choice, survey, &sum.summation(survey, &choice.slots), rival, budget)?;
        let offer = |sum: Sum, cost: f64, memory: f64| {
            estimate.admit(memory, budget)?;
            let (method, reason) =
                (Method::Frontier { order: choice.order, sum }, estimate.reason(choice.order));
            Ok::<_, Refusal>(Offer {
                method,
                cost: setup_steps(&model) + estimate.doubt * cost,
                memory,
                reason,
            })
        };
        let whole = offer(sum, estimate.key_steps + estimate.sum_steps, estimate.memory(2.0));
        // The terms of a score are added up in the end, so their residues would need a carry between digits.
        let has_residues = sum == Sum::Exact && original.model.score.is_none() && model.factors.is_empty();
        if budget.has_room(estimate.memory(2.0)) || !has_residues {
            return whole.map(|offer| vec![offer]);
        }
        let bits = bits_of_count(survey);
        let cost = estimate.key_steps * moduli(bits).len() as f64 + 2.0 * estimate.sum_steps;
        let by_residues =
            offer(Sum::Residues { bits }, cost, estimate.key_bytes + 2.0 * estimate.coefficient_bytes)?;
        Ok(whole.into_iter().chain([by_residues]).collect())
    };
    plan().map_err(|refusal| refusal.reason)
}

/// An upper bound on the bits of the number of placements. A clique of k slots has k + 1 placements.
fn bits_of_count(survey: &Survey) -> usize {
    let cliques = survey.clique_partitions.iter().flat_map(|(_, partitions)| partitions[0].members());
    1 + cliques.map(|clique| bits_for(clique.len() + 1)).sum::<usize>()
}
