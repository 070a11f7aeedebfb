//! Computes the polynomial of a problem, by a plan or by the reference engine. To verify, it computes the
//! polynomial again by another method.

use std::cell::OnceCell;

use super::{Options, Verification};
use crate::algebra::Polynomial;
use crate::engine::{Engine, Survey, reference};
use crate::error::{Complaint, Error, Result};
use crate::model::{Compiled, Counted, Model, compile};
use crate::plan::{Plan, Planner};
use crate::problem::{Equivalence, Problem, Symmetry};
use crate::run::checkpoint::Terms;
use crate::structure::{Task, route};

const REFERENCE: &str = "reference";

/// A second method may always take this many steps, which is about a quarter of an hour. Hand-set.
const MOST_VERIFYING_STEPS: f64 = 1e12;

/// A second method that takes more than [`MOST_VERIFYING_STEPS`] still runs if it costs at most this many times
/// the first. Hand-set.
const MOST_VERIFYING_RATIO: f64 = 1e3;

/// The reference engine shares the least with the others, so it is the second method wherever it takes at
/// most this many steps, which is about a second. Hand-set.
const MOST_REFERENCE_STEPS: f64 = 1e9;

/// The steps that the reference engine takes for each slot of each position that it visits. A rough, hand-set
/// value.
const REFERENCE_STEPS_PER_SLOT: f64 = 100.0;

/// For each subgroup, given by its generators, the polynomial of the placements that it fixes. With
/// [`Counted::WhereNeeded`], only the total of each polynomial has a meaning.
pub(super) fn solve(
    problem: &Problem,
    subgroups: &[Vec<Symmetry>],
    counted: Counted,
    options: &Options,
) -> Result<(Vec<Polynomial>, Verification)> {
    let question =
        ("solve", problem, subgroups, counted, options.engine, options.verify, options.uses_only_engines);
    let (sums, verification) = options.budget.answer_once(&question, || {
        let (sums, verification) = compute(problem, subgroups, counted, options)?;
        Ok((Vec::from_iter(sums.into_iter().map(Terms)), verification))
    })?;
    Ok((sums.into_iter().map(|Terms(sum)| sum).collect(), verification))
}

/// Lets a shard go on to its part of a further count. The inner result says that it has no whole answer to this one.
pub(super) fn deferring_partial<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error) if error != Error::Partial => Err(error),
        whole_or_partial => Ok(whole_or_partial),
    }
}

fn compute(
    problem: &Problem,
    subgroups: &[Vec<Symmetry>],
    counted: Counted,
    options: &Options,
) -> Result<(Vec<Polynomial>, Verification)> {
    let budget = &options.budget;
    let is_reference = options.engine == Some(Engine::Reference);
    if is_reference && budget.shards().is_some() {
        let complaint = Complaint::new("the reference engine has no units to keep, share or sample");
        return Err(complaint.about("engine").mend("choose another engine").into());
    }
    if is_reference {
        budget.remark(|| "engine reference, as asked".into());
        if !options.verify {
            return Ok((reference::fixed(problem, subgroups, budget)?, Verification::NotAsked));
        }
    }
    // The symmetries that must fix every placement join each subgroup, so that only their quotient is counted.
    let (fixing, unfixed) = (problem.fixing()?, problem.unfixed().with_implied_number());
    let unfixed = Problem { equivalence: Equivalence::default(), ..unfixed };
    let (model, mut lease) = (OnceCell::new(), budget.lease(0)?);
    let compiled = || {
        model
            .get_or_init(|| Ok(compile(&unfixed, counted, budget)?.with_factors()))
            .as_ref()
            .map_err(Error::clone)
    };
    let swaps_sides = subgroups.iter().flatten().chain(&fixing).any(Symmetry::swaps_sides);
    let planner =
        || Planner::new(budget, options.engine.filter(|_| !is_reference), options.verify).for_checkpoint();
    let for_model = OnceCell::new();
    let plan = |subgroup: &Vec<Symmetry>| {
        let generators = &[&subgroup[..], &fixing].concat();
        let by_engines = |cost_to_beat| {
            // The problem's optimum must be the model's too. It is not if a symmetry swaps the colours, which ties
            // the numbers of two kinds together, or if only the army's numbers keep the model from having fewer pieces.
            let compiled = compiled()?;
            let optimal = options.optimal.filter(|_| !swaps_sides && !compiled.has_implied_covers);
            for_model
                .get_or_init(|| planner().for_optima(optimal))
                .competing_with(cost_to_beat)
                .fixed(compiled, generators)
        };
        let task = Task { problem: &unfixed, generators, counted, formulas: &options.formulas, budget };
        let is_free = options.engine.is_none() && !options.uses_only_engines;
        let plan = if is_free { route(&task, &planner(), &by_engines) } else { by_engines(f64::INFINITY) }?;
        // The compiled model's own lease covers its copies, but not its quotients.
        lease.grow(if generators.is_empty() { 0 } else { plan.bytes() }).map(|()| plan)
    };
    let plans = subgroups.iter().map(plan).collect::<Result<Vec<_>>>()?;
    // A shard has no whole answer, but must still go on to its share of the second method.
    let answers = match Plan::execute_all(&plans, budget) {
        Err(Error::Partial) if options.verify => Err(Error::Partial),
        answers if options.verify => Ok(answers?),
        answers => return Ok((answers?, Verification::NotAsked)),
    };

    let cost = |plans: &[Plan]| plans.iter().map(Plan::cost).sum::<f64>();
    let reference_steps = |compiled: &Compiled| {
        // Of all the rules, only peace without blockers or hoppers prunes the reference engine's search.
        let (model, is_pruned) =
            (&compiled.model, problem.rules.want_peace() && !problem.has_blockers_or_hoppers());
        let bare =
            Model { weights: model.weights.clone(), tallies: model.tallies.clone(), ..Model::default() };
        Survey::of(if is_pruned { model } else { &bare }).placements()
            * REFERENCE_STEPS_PER_SLOT
            * model.len() as f64
    };
    let (others, second) = if is_reference
        || reference::takes(problem)
            && compiled().is_ok_and(|compiled| reference_steps(compiled) < MOST_REFERENCE_STEPS)
    {
        budget.check_whole()?;
        (reference::fixed(problem, subgroups, budget)?, REFERENCE.to_owned())
    } else {
        match Plan::with_runners_up(&plans) {
            Some(second) if cost(&second) < MOST_VERIFYING_STEPS.max(MOST_VERIFYING_RATIO * cost(&plans)) => {
                budget.remark(|| format!("verifying by {}", Plan::methods(&second)));
                (Plan::execute_all(&second, budget)?, Plan::methods(&second))
            }
            second => {
                let reason = second.map_or("no other engine can count this".into(), |second| {
                    format!("{} would take about {:.0e} steps", Plan::methods(&second), cost(&second))
                });
                return Ok((answers?, Verification::Unavailable(reason)));
            }
        }
    };
    let (answers, first) = (answers?, Plan::methods(&plans));
    answers
        .iter()
        .zip(&others)
        .try_for_each(|(answer, other)| compare(counted, (answer, &first), (other, &second)))?;
    Ok((answers, Verification::Agreed { first, second }))
}

fn compare(
    counted: Counted,
    (a, first): (&Polynomial, &str),
    (b, second): (&Polynomial, &str),
) -> Result<()> {
    let (total_a, total_b) = (a.total(), b.total());
    if total_a != total_b {
        Err(Error::Disagreement(format!(
            "{first} counts {total_a} placements, and {second} counts {total_b}"
        )))
    } else if counted == Counted::EveryKind && a != b {
        Err(Error::Disagreement(format!("{first} and {second} give different polynomials")))
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_answer_that_differs_is_an_error() {
        let [one, x, two] =
            [(0, 1u8), (1, 1), (0, 2)].map(|(power, number)| Polynomial::monomial(vec![power], number));
        let verdict = |counted, other| compare(counted, (&one, "sweep"), (other, "search"));
        assert!(matches!(verdict(Counted::WhereNeeded, &two), Err(Error::Disagreement(_))));
        assert!(matches!(verdict(Counted::EveryKind, &x), Err(Error::Disagreement(_))));
        assert_eq!(verdict(Counted::WhereNeeded, &x), Ok(()));
    }
}
