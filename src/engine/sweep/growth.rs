//! Foresees the states of a sweep from the growth of its first ones. On a lattice each bit of the frontier multiplies
//! the states by about the same factor. The first rows, which have no past, show that factor or a smaller one.

use super::{Schedule, WIDEST};
use crate::engine::Survey;
use crate::engine::survey::CountedLayer;
use crate::engine::transfer::Walk;
use crate::model::Frontier;
use crate::run::Budget;

/// The states are followed until there are so many, but no further than a square board would go.
const FOLLOWED_STATES: usize = 1 << 12;

/// A slot of a lattice touches at most so many slots and covers.
const MOST_TOUCHES: usize = 64;

/// No transfer matrix takes fewer bytes for a state: two residues, for one of each two mirror images.
pub(in crate::engine) const LEAST_STATE_BYTES: f64 = 4.0;

/// A sweep takes at least so many.
pub(in crate::engine) const LEAST_SWEPT_BYTES: f64 = 40.0;

/// A sweep's estimate is believed if so many states come within the first tenth of the turns. Hand-set.
const MANY_EARLY_STATES: f64 = 1e7;

/// A figure that is only extrapolated decides nothing unless it exceeds the memory by this factor. Hand-set.
const MARGIN: f64 = 30.0;

fn is_local(Survey { model, conflicts, .. }: &Survey) -> bool {
    model.slots().all(|slot| conflicts.reach(slot) <= MOST_TOUCHES)
        && model.cover_constraints.iter().all(|cover| cover.guards.len() <= MOST_TOUCHES)
}

/// About the most states in one of the model's orders. There is no figure if they stay few, or if a slot touches so
/// much that the model is no lattice.
pub(in crate::engine) fn extrapolated_states(survey: &Survey, order: usize, budget: &Budget) -> Option<f64> {
    let (model, slots) = (survey.model, &survey.model.orders[order]);
    let frontier = Frontier::of(model, slots);
    (is_local(survey) && frontier.width() <= WIDEST).then_some(())?;
    let schedule = Schedule::of(&survey.conflicts, slots, budget).ok()?;
    let mut walk = Walk::new(&schedule, budget).ok()?;
    while walk.turn < slots.len().min(schedule.width.pow(2) / 2) {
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

/// For a sweep on which the ranked engine has made no offer: the memory that it lacks, if that is all but certain, with
/// words that say what sort of figure it is.
pub(crate) fn memory_lacked(
    survey: &Survey,
    order: usize,
    estimate: f64,
    budget: &Budget,
) -> Option<(&'static str, f64)> {
    let known = survey.counted_states.borrow();
    let counted = known.iter().flat_map(|known| &known.layers).map(|layer| layer.states);
    let extrapolated =
        extrapolated_states(survey, order, budget).filter(|&states| is_far_too_many(states, budget));
    let least = LEAST_STATE_BYTES * counted.chain(extrapolated).fold(0.0, f64::max);
    if !budget.has_room(least) {
        return Some(("upwards of", least));
    }
    let is_early =
        |layer: &CountedLayer| layer.states > MANY_EARLY_STATES && 10 * layer.turns <= survey.model.len();
    let has_many = known.as_ref().is_some_and(|known| !known.is_whole && known.layers.iter().any(is_early));
    (has_many && is_local(survey) && !budget.has_room(estimate / MARGIN / MARGIN))
        .then_some(("up to", estimate))
}
