//! From a problem to its polynomial: by a plan or by the reference engine, and again to verify.

use super::{Options, Verification};
use crate::algebra::Polynomial;
use crate::engine::{Engine, Survey, reference};
use crate::error::{Error, Result};
use crate::model::{Counted, compile};
use crate::plan::Planner;
use crate::problem::Problem;

const REFERENCE: &str = "reference";

/// A second opinion may cost this many steps, or this many times the first, whichever is more.
const PATIENCE: (f64, f64) = (1e12, 1e3);

/// The reference engine shares the least with the others, so it verifies while it costs no more.
const REFERENCE_PATIENCE: f64 = 1e9;

/// With [`Counted::WhereNeeded`], only the polynomial's total has a meaning.
pub(super) fn solve(
    problem: &Problem,
    counted: Counted,
    options: &Options,
) -> Result<(Polynomial, Verification)> {
    let budget = &options.budget;
    let is_reference = options.engine == Some(Engine::Reference);
    if is_reference {
        budget.remark(|| "engine reference, as asked".into());
        if !options.verify {
            return Ok((reference::polynomial(problem, budget)?, Verification::NotAsked));
        }
    }
    let compiled = compile(problem, counted, budget)?;
    let planner = Planner::new(budget, options.engine.filter(|_| !is_reference), options.verify);
    let plan = planner.plan(&compiled.model, &compiled.given)?;
    let answer = plan.execute(budget)?;
    if !options.verify {
        return Ok((answer, Verification::NotAsked));
    }

    let visits = || Survey::of(&compiled.model).placements() * 100.0 * compiled.model.len() as f64;
    let (second, method) = if is_reference || reference::takes(problem) && visits() < REFERENCE_PATIENCE {
        (reference::polynomial(problem, budget)?, REFERENCE.to_owned())
    } else {
        match plan.second_opinion() {
            Some(second) if second.cost() < PATIENCE.0.max(PATIENCE.1 * plan.cost()) => {
                budget.remark(|| format!("verifying by {}", second.methods()));
                (second.execute(budget)?, second.methods())
            }
            second => {
                let reason = second.map_or("no other engine can count this".into(), |second| {
                    format!("{} would take about {:.0e} steps", second.methods(), second.cost())
                });
                return Ok((answer, Verification::Unavailable(reason)));
            }
        }
    };
    let verification = compare(counted, (&answer, plan.methods()), (&second, method))?;
    Ok((answer, verification))
}

fn compare(
    counted: Counted,
    (a, first): (&Polynomial, String),
    (b, second): (&Polynomial, String),
) -> Result<Verification> {
    let (total_a, total_b) = (a.total(), b.total());
    if total_a != total_b {
        Err(Error::Disagreement(format!(
            "{first} counts {total_a} placements, and {second} counts {total_b}"
        )))
    } else if counted == Counted::EveryKind && a != b {
        Err(Error::Disagreement(format!("{first} and {second} give different polynomials")))
    } else {
        Ok(Verification::Agreed { first, second })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_answer_that_differs_is_an_error() {
        let [one, x, two] =
            [(0, 1u8), (1, 1), (0, 2)].map(|(power, number)| Polynomial::monomial(vec![power], number));
        let verdict = |counted, other| compare(counted, (&one, "sweep".into()), (other, "search".into()));
        assert!(matches!(verdict(Counted::WhereNeeded, &two), Err(Error::Disagreement(_))));
        assert!(matches!(verdict(Counted::EveryKind, &x), Err(Error::Disagreement(_))));
        assert!(matches!(verdict(Counted::WhereNeeded, &x), Ok(Verification::Agreed { .. })));
    }
}
