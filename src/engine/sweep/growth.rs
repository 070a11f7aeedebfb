//! Foresees the states of a sweep from the growth of its first ones. On a lattice each bit of the frontier multiplies
//! the states by about the same factor. The first rows, which have no past, show that factor or a smaller one.

use super::{Schedule, WIDEST};
use crate::engine::Survey;
use crate::engine::transfer::Walk;
use crate::model::Frontier;
use crate::run::Budget;

/// The states are followed until there are so many, but for at most so many turns for each bit of the frontier.
const FOLLOWED_STATES: usize = 1 << 12;
const TURNS_PER_BIT: usize = 4;

/// A slot of a lattice touches at most so many slots and covers.
const MOST_TOUCHES: usize = 64;

/// No transfer matrix takes fewer bytes for a state: two residues, for one of each two mirror images.
pub(in crate::engine) const LEAST_STATE_BYTES: f64 = 4.0;

/// A figure that is only extrapolated decides nothing unless it exceeds the memory by this factor. Hand-set.
const MARGIN: f64 = 30.0;

/// About the most states in one of the model's orders. There is no figure if they stay few, or if a slot touches so
/// much that the model is no lattice.
pub(in crate::engine) fn extrapolated_states(survey: &Survey, order: usize, budget: &Budget) -> Option<f64> {
    let (model, slots) = (survey.model, &survey.model.orders[order]);
    let frontier = Frontier::of(model, slots);
    let is_local = model.slots().all(|slot| survey.conflicts.reach(slot) <= MOST_TOUCHES)
        && model.cover_constraints.iter().all(|cover| cover.guards.len() <= MOST_TOUCHES);
    (is_local && frontier.width() <= WIDEST).then_some(())?;
    let schedule = Schedule::of(&survey.conflicts, slots, budget).ok()?;
    let mut walk = Walk::new(&schedule, budget).ok()?;
    while walk.turn < slots.len().min(TURNS_PER_BIT * schedule.width) {
        let states = walk.advance().ok()?.states;
        if states >= FOLLOWED_STATES {
            let bits = frontier.widths[walk.turn] + frontier.covers[walk.turn];
            return Some((states as f64).powf(frontier.width() as f64 / bits as f64));
        }
    }
    None
}

pub(in crate::engine) fn is_far_too_many(extrapolated_states: f64, budget: &Budget) -> bool {
    !budget.has_room(LEAST_STATE_BYTES * extrapolated_states / MARGIN)
}

/// About the fewest bytes in which a transfer matrix can hold the states of this order, if those are known in part, or
/// are far too many.
pub(crate) fn least_memory(survey: &Survey, order: usize, budget: &Budget) -> Option<f64> {
    let known = survey.states.borrow();
    let counted = known.get(&order).into_iter().flatten().map(|&(_, states)| states);
    let extrapolated =
        extrapolated_states(survey, order, budget).filter(|&states| is_far_too_many(states, budget));
    counted.chain(extrapolated).reduce(f64::max).map(|states| LEAST_STATE_BYTES * states)
}
