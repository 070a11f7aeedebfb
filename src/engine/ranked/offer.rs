//! The engine's offers, and the orders that it tries for them.

use super::comparison::{Candidate, Comparison, Order};
use super::effort::Effort;
use super::seam::Seam;
use super::steps::{Items, Key};
use crate::algebra::CompactSort;
use crate::engine::{Offer, Survey, sweep};
use crate::model::{Frontier, Slot};
use crate::run::Budget;

/// The steps to cut an order into passes, for each slot and each square of the frontier's width. A rough, hand-set value.
const STEPS_TO_CUT: f64 = 6.0;

/// A lattice has at least so many times as many slots as its frontier. Hand-set.
const FEWEST_ROWS: usize = 4;

/// Orders are tried if they are wider than the narrowest by at most one part in this many.
const NEAR_WIDTH: usize = 8;

/// The bits of an order's frontier that a first row can fix.
fn seam_bits(survey: &Survey, order: &[Slot]) -> usize {
    Seam::of(&Items::of(&survey.conflicts, order)).map_or(0, |seam| seam.items.len())
}

/// Whether the model is a lattice of many rows with no quota. Under a quota a search may be far quicker, and with few
/// rows the frontier engine may find a far better order.
pub(crate) fn suits_ranked(survey: &Survey) -> bool {
    let has_rows = |order: &Vec<Slot>| {
        let (width, most) = (Frontier::of(survey.model, order).width(), order.len() / FEWEST_ROWS);
        width <= most || width < Key::BITS as usize && width <= most + seam_bits(survey, order)
    };
    !survey.has_quota() && survey.model.orders.iter().any(has_rows)
}

pub(in crate::engine) fn offers(survey: &Survey, budget: &Budget) -> Result<Vec<Offer>, String> {
    let candidates = candidates(survey, budget)?;
    if survey.has_quota() && survey.forced.is_none() && !budget.has_room(candidates[0].offer.memory) {
        return Err("its states do not fit the memory, and it drops none for a quota".into());
    }
    // To verify what no sweep has room for, a variant that shares neither its passes nor its sums is offered too.
    let differs = |other: &&Candidate| {
        let [own, other] = [&candidates[0], other].map(|candidate| candidate.variant);
        own.route != other.route && (own.has_residues() || other.has_residues())
    };
    let is_needed = survey.thorough && !sweep::sweep_has_room(survey, budget);
    let second = candidates.iter().find(differs).filter(|_| is_needed);
    Ok([&candidates[0]].into_iter().chain(second).map(|candidate| candidate.offer.clone()).collect())
}

/// At least one, the best first: those that fit the memory by their steps, and then the others by their memory.
pub(super) fn candidates(survey: &Survey, budget: &Budget) -> Result<Vec<Candidate>, String> {
    let model = survey.model;
    let mut frontiers =
        Vec::from_iter(model.orders.iter().map(|order| Frontier::of(model, order)).enumerate());
    let narrowest = frontiers.iter().map(|(_, frontier)| frontier.width()).min().unwrap_or(0);
    if narrowest >= Key::BITS as usize {
        return Err(format!("its frontier would hold {narrowest} slots, and the limit is {}", Key::BITS - 1));
    }
    let cutting = STEPS_TO_CUT * (model.len() * (narrowest + 2).pow(2)) as f64;
    let effort =
        Effort::against(survey.cost_to_beat, cutting).ok_or("another engine takes less than its setup")?;
    frontiers.retain(|(_, frontier)| frontier.width() <= narrowest + narrowest / NEAR_WIDTH);
    // Orders with the same widths are taken to be images of each other.
    frontiers.dedup_by(|(_, a), (_, b)| (&a.widths, &a.covers) == (&b.widths, &b.covers));
    let order = |(number, _): (usize, Frontier)| Order {
        number,
        seam_bits: seam_bits(survey, &model.orders[number]),
        foreseen: sweep::extrapolated_states(survey, number, budget),
    };
    let mut orders: Vec<Order> = frontiers.into_iter().map(order).collect();
    // A seam that fixes a good part of the frontier outweighs any difference in the states.
    orders.compact_sort_by_key(|order| (4 * order.seam_bits < narrowest, order.foreseen.map(f64::to_bits)));
    let mut comparison = Comparison::new(survey, effort, budget);
    for order in &orders {
        comparison.try_order(order).map_err(|error| error.to_string())?;
    }
    comparison.finish()
}
