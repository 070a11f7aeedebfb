//! Chooses between the methods that see a problem's structure and the engines.

use super::{Offer, Task, few_pieces, full_board, low_strip, reductions, rook_and_leap, twins};
use crate::algebra::{CompactSort, Polynomial};
use crate::error::{Error, Result};
use crate::formula::Member;
use crate::model::{Counted, compile};
use crate::plan::{Plan, Planner};

/// The steps to compile and plan a model: a fixed number, and so many for each slot. Under a rule that the
/// specialised engines do not take, planning takes the last factor times as long. Rough, hand-set values.
const PLANNING_STEPS: f64 = 1e6;
const PLANNING_STEPS_PER_SLOT: f64 = 3e3;
const PLANNING_FACTOR_FOR_COVERS: f64 = 30.0;

/// An offer of more steps than this, which is some hours, is not taken.
const MOST_STEPS: f64 = 1e13;

/// These methods save no work and have no units to share. So under a checkpoint, one that takes more than about ten
/// seconds must be this many times as cheap as the plan. Hand-set.
const MOST_UNSAVED_STEPS: f64 = 1e10;
const LEAST_UNSAVED_GAIN: f64 = 1e3;

/// The offers for a task, the cheapest first. `members` are its places in families.
pub(super) fn offers<'a>(task: &Task<'a>, members: &'a [Member]) -> Result<Vec<Offer<'a>>> {
    let (mut offers, is_plain) = (Vec::from_iter(full_board::offer(task)), task.is_plain());
    if is_plain {
        offers.extend(few_pieces::offers(task, members));
        offers.extend(twins::offer(task).into_iter().chain(rook_and_leap::offers(task)));
    }
    if is_plain && offers.iter().all(|offer| offer.cost > planning_steps(task)) {
        offers.extend(reductions::offer(task)?.into_iter().chain(low_strip::offer(task)));
    }
    offers.retain(|offer| offer.cost <= MOST_STEPS);
    offers.compact_sort_by(|a, b| a.cost.total_cmp(&b.cost));
    Ok(offers)
}

fn planning_steps(Task { problem, .. }: &Task) -> f64 {
    let slots = problem.board.geometry.size() as f64 * problem.army.len() as f64;
    let is_slow =
        problem.rules.want_covers() || !problem.rules.want_peace() || problem.has_blockers_or_hoppers();
    (PLANNING_STEPS + PLANNING_STEPS_PER_SLOT * slots)
        * if is_slow { PLANNING_FACTOR_FOR_COVERS } else { 1.0 }
}

/// The engines' plan, with no remark and nothing stored.
fn trial_plan(task: &Task) -> Result<Plan> {
    let budget = Planner::trial_budget(task.budget);
    Planner::new(&budget, None, false).fixed(&compile(task.problem, task.counted, &budget)?, task.generators)
}

/// The cost of a plan, which is infinite if the engines cannot take the problem.
fn cost_of(plan: &Result<Plan>) -> Result<f64> {
    match plan {
        Ok(plan) => Ok(plan.cost()),
        Err(Error::Limit(_) | Error::OutOfMemory(_) | Error::Incomplete(_)) => Ok(f64::INFINITY),
        Err(error) => Err(error.clone()),
    }
}

/// Counts by structure if that is the quicker way, and otherwise returns the engines' `plan`. A checkpoint that has
/// saved work of that plan goes on with it.
pub(crate) fn route(task: &Task, planner: &Planner, plan: &dyn Fn() -> Result<Plan>) -> Result<Plan> {
    let is_whole = task.generators.is_empty() && task.is_plain();
    let members =
        if is_whole { Member::all_of(task.problem, task.counted == Counted::EveryKind) } else { Vec::new() };
    let (budget, planning) = (task.budget, planning_steps(task));
    let (is_lasting, is_resumed) =
        (budget.shards().is_some(), budget.checkpoint().is_some_and(|saved| saved.has_unclaimed_work()));
    let charge = |steps: f64| {
        members.iter().filter(|_| !is_lasting).for_each(|member| task.formulas.charge(member, steps))
    };
    let mut rival = None;
    for offer in offers(task, &members)? {
        if offer.cost > planning || is_resumed {
            let rival = rival.get_or_insert_with(|| if is_lasting { trial_plan(task) } else { plan() });
            let gain = if is_lasting && offer.cost > MOST_UNSAVED_STEPS { LEAST_UNSAVED_GAIN } else { 1.0 };
            let is_saved = is_resumed && rival.as_ref().is_ok_and(|plan| planner.has_saved(plan));
            if is_saved || offer.cost > planning && gain * offer.cost >= cost_of(rival)? {
                break;
            }
        }
        let instead = if rival.is_some() && !is_lasting { "instead, " } else { "" };
        budget.remark(|| format!("{instead}{}: {}", offer.name, offer.reason));
        if let Some(polynomial) = (offer.count)()? {
            charge(offer.cost);
            let second = planner.keeps_runner_up.then(|| trial_plan(task).ok().map(Box::new)).flatten();
            return Ok(Plan::Found(polynomial, offer.name, second));
        }
        budget.remark(|| format!("not by {} after all", offer.name));
    }
    let plan = rival.filter(|_| !is_lasting).unwrap_or_else(plan)?;
    charge(planning.min(plan.cost()) + plan.cost());
    Ok(plan)
}

/// The estimated steps of [`count`].
pub(super) fn cost(task: &Task) -> Result<f64> {
    let best = offers(task, &[])?.first().map_or(f64::INFINITY, |offer| offer.cost);
    Ok(if best <= planning_steps(task) { best } else { best.min(cost_of(&trial_plan(task))?) })
}

/// Does a task that is part of another, by the best method and with no checkpoint.
pub(super) fn count(task: &Task) -> Result<Polynomial> {
    let budget = &task.budget.without_checkpoint();
    let planner = Planner::new(budget, None, false);
    let plan = &|| planner.fixed(&compile(task.problem, task.counted, budget)?, task.generators);
    route(&Task { budget, ..*task }, &planner, plan)?.execute(budget)
}
