//! The most or the fewest pieces, read off the chess polynomial where that is cheap.

use super::{Task, twins};
use crate::algebra::{Extreme, Powers};
use crate::error::Result;
use crate::problem::Quota;

/// A polynomial of more steps than this, about a minute, is not counted. A search may well be quicker.
const MOST_STEPS: f64 = 6e10;

/// For the fewest pieces, the polynomial is first cut off at this power, and then at one part in so many more each time.
const FIRST_CUT: u64 = 4;
const CUT_GROWTH_DIVISOR: u64 = 3;

/// The numbers of each kind in the placements that have the most pieces, or the fewest. Returns `None` if no method
/// here is cheap. The task must count every kind.
pub(crate) fn best_numbers(task: &Task, extreme: Extreme) -> Result<Option<Vec<Powers>>> {
    let cells = task.problem.board.geometry.size() as u64;
    let mut cut = if extreme == Extreme::Min { FIRST_CUT } else { u64::MAX };
    while task.is_plain() {
        let mut problem = task.problem.clone();
        problem.army.iter_mut().for_each(|kind| {
            kind.quota = Quota { most: kind.quota.most.min(cut.max(kind.quota.least)), ..kind.quota }
        });
        let cut_off = Task { problem: &problem, ..*task };
        let Some(offer) = twins::offer(&cut_off).filter(|offer| offer.cost <= MOST_STEPS) else { break };
        let Some(polynomial) = (offer.count)()? else { break };
        let total = |powers: &[u32]| powers.iter().copied().map(u64::from).sum::<u64>();
        let totals = polynomial.terms().map(|(powers, _)| total(powers));
        let best = if extreme == Extreme::Min { totals.min() } else { totals.max() };
        if cut >= cells || best.is_some_and(|best| best <= cut) {
            task.budget.remark(|| format!("{}, for the optimum: {}", offer.name, offer.reason));
            let optimal = polynomial.terms().filter(|(powers, _)| Some(total(powers)) == best);
            return Ok(Some(optimal.map(|(powers, _)| powers.to_vec()).collect()));
        }
        cut += cut / CUT_GROWTH_DIVISOR;
    }
    Ok(None)
}
