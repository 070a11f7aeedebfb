//! Refuses a count whose states are too many for the memory, before any of them is summed.

use crate::engine::{Engine, Method, Offer, Survey, memory_lacked, sweep_has_room};
use crate::error::{Error, Result, bytes_in_words};
use crate::run::Budget;

/// Fails if the `chosen` offer is a transfer matrix that cannot fit. The ranked engine has counted the states, and
/// takes the least memory for each. Where it has made no offer, the first states give a figure.
pub(super) fn check_room(chosen: &Offer, others: &[Offer], survey: &Survey, budget: &Budget) -> Result<()> {
    if budget.has_room(chosen.memory) || survey.forced == Some(Engine::Sweep) {
        return Ok(());
    }
    let ranked = others.iter().find(|offer| offer.method.engine() == Engine::Ranked);
    let needed = match (&chosen.method, ranked) {
        (Method::Ranked(_), _) => Some(("about", chosen.memory)),
        // A quota may spare a sweep most of the states.
        (Method::Sweep { .. }, _) if survey.has_quota() || sweep_has_room(survey, budget) => None,
        (Method::Sweep { .. }, Some(ranked)) => Some(("about", ranked.memory)),
        (&Method::Sweep { order }, None) => memory_lacked(survey, order, chosen.memory, budget),
        _ => None,
    };
    let Some((how, bytes)) = needed.filter(|&(_, bytes)| !budget.has_room(bytes)) else { return Ok(()) };
    budget.set_memory_needed(Some(format!("{how} {}", bytes_in_words(bytes))));
    Err(Error::OutOfMemory(budget.memory()))
}
