//! Confirms an optimum by a method that does not share the bound that proved it.

use super::{Optimisation, search};
use crate::engine::{Engine, Found, reference, sat};
use crate::error::{Error, Result};
use crate::model::{Counted, compile};
use crate::question::{Options, Verification};
use crate::run::Budget;

/// The reference engine verifies an optimum of up to this many slots, whose subsets it may all visit.
/// Hand-set.
const MOST_REFERENCE_SLOTS: usize = 16;

/// The SAT solver gives up after this many conflicts, and branch and bound after a round of so many steps. Each is
/// some minutes. Both are hand-set.
const MOST_SAT_CONFLICTS: u64 = 1_000_000;
const LAST_ROUND_STEPS: u64 = 1 << 36;

/// The second method is the reference engine on a tiny board. It is plain branch and bound if the SAT solver or a special `method` made
/// the proof, and otherwise the SAT solver. If the reference engine found the optimum, the default methods confirm it.
pub(super) fn verify(
    optimisation: &Optimisation,
    value: Option<u64>,
    method: Option<&str>,
    options: &Options,
) -> Result<Verification> {
    let (budget, problem) = (&options.budget, &optimisation.relaxed);
    let first = options.engine.map(Engine::name).or(method).unwrap_or("branch and bound").to_owned();
    let is_small = problem.board.geometry.size().saturating_mul(problem.army.len()) <= MOST_REFERENCE_SLOTS
        && reference::takes(problem);
    let again = |engine: Option<Engine>, last_round_steps: Option<u64>| {
        let options = Options { engine, budget: budget.without_checkpoint(), ..Options::default() };
        let bounds = search(optimisation, &options, last_round_steps)?;
        bounds.stopped.map_or(Ok(bounds.best.map(|(value, _)| value) == value), Err)
    };
    let (second, agrees) = match options.engine {
        Some(Engine::Reference) => ("the default methods", again(None, None)?),
        _ if is_small => ("reference", optimisation.by_reference(budget)?.map(|(value, _)| value) == value),
        engine if method.is_some() || engine == Some(Engine::Sat) => {
            match again(Some(Engine::Bound), Some(LAST_ROUND_STEPS)) {
                Err(Error::Limit(_) | Error::OutOfMemory(_) | Error::OutOfTime(_)) => {
                    return Ok(Verification::Unavailable("plain branch and bound does not settle it".into()));
                }
                agrees => ("branch and bound", agrees?),
            }
        }
        _ => {
            if let Err(lack) = Engine::Sat.check() {
                return Ok(Verification::Unavailable(lack.to_string()));
            }
            let Some(agrees) = has_nothing_better(optimisation, value, budget)? else {
                return Ok(Verification::Unavailable("the SAT solver does not settle it".into()));
            };
            ("sat", agrees)
        }
    };
    if agrees {
        Ok(Verification::Agreed { first, second: second.into() })
    } else {
        Err(Error::Disagreement(format!("{first} and {second} find different optima")))
    }
}

/// What the SAT solver says, unless it gives up.
fn has_nothing_better(
    optimisation: &Optimisation,
    value: Option<u64>,
    budget: &Budget,
) -> Result<Option<bool>> {
    for better in optimisation.better_than(value)? {
        let compiled = compile(&better, Counted::WhereNeeded, budget)?;
        match sat::find(&compiled.model, &compiled.given, Some(MOST_SAT_CONFLICTS), budget) {
            Ok(Found::Undecided) | Err(Error::Limit(_)) => return Ok(None),
            Ok(Found::Nothing) => {}
            found => return found.map(|_| Some(false)),
        }
    }
    Ok(Some(true))
}
