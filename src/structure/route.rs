//! Chooses between the methods that see a problem's structure and the engines.

use super::{
    Offer, Task, cases, few_pieces, full_board, low_strip, packed_cylinder, reductions, rook_and_leap, twins,
};
use crate::algebra::{CompactSort, Polynomial};
use crate::error::{Error, Result};
use crate::formula::{Formulas, Member};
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
const LONG_STEPS: f64 = 1e10;
const LEAST_UNSAVED_GAIN: f64 = 1e3;

/// A second offer verifies the first only if it takes fewer steps than this, which is a minute or two. Hand-set.
const MOST_VERIFYING_STEPS: f64 = 1e11;

/// A checkpoint knows its problem by the models of its plans. So where the engines take fewer steps than this, they
/// keep the work. Hand-set.
const QUICK_STEPS: f64 = 1e8;

/// The offers for a task, the cheapest first. `members` are its places in families.
pub(super) fn offers<'a>(task: &Task<'a>, members: &'a [Member]) -> Result<Vec<Offer<'a>>> {
    let (mut offers, is_plain) = (Vec::from_iter(full_board::offer(task)), task.is_plain());
    if is_plain {
        offers.extend(few_pieces::offers(task, members));
        offers.extend(
            twins::offer(task)
                .into_iter()
                .chain(rook_and_leap::offers(task))
                .chain(packed_cylinder::offer(task)),
        );
    }
    if is_plain && offers.iter().all(|offer| offer.cost > planning_steps(task)) {
        offers.extend(
            reductions::offer(task)?.into_iter().chain(low_strip::offer(task)).chain(cases::offer(task)?),
        );
    }
    offers.retain(|offer| offer.cost <= MOST_STEPS);
    offers.compact_sort_by(|a, b| a.cost.total_cmp(&b.cost));
    Ok(offers)
}

/// The estimated steps to compile and plan a task's model.
pub(crate) fn planning_steps(Task { problem, .. }: &Task) -> f64 {
    let slots = problem.board.geometry.size() as f64 * problem.army.len() as f64;
    let is_slow = problem.rules.want_covers()
        || !problem.rules.want_peace()
        || problem.has_blockers_or_hoppers()
        || !problem.is_about_attacks_alone();
    (PLANNING_STEPS + PLANNING_STEPS_PER_SLOT * slots)
        * if is_slow { PLANNING_FACTOR_FOR_COVERS } else { 1.0 }
}

/// The engines' plan, with no remark and nothing stored.
pub(super) fn trial_plan(task: &Task) -> Result<Plan> {
    let budget = Planner::trial_budget(task.budget);
    Planner::new(&budget, None, false).fixed(&compile(task.problem, task.counted, &budget)?, task.generators)
}

/// The cost of a plan, which is infinite if the engines cannot take the problem.
pub(super) fn cost_of(plan: &Result<Plan>) -> Result<f64> {
    match plan {
        Ok(plan) => Ok(plan.cost()),
        Err(Error::Limit(_) | Error::OutOfMemory(_) | Error::Incomplete(_)) => Ok(f64::INFINITY),
        Err(error) => Err(error.clone()),
    }
}

/// Counts by structure if that is the quicker way. Otherwise it returns the plan of `by_engines`, which is told the
/// cost that it has to beat.
pub(crate) fn route(
    task: &Task,
    planner: &Planner,
    by_engines: &dyn Fn(f64) -> Result<Plan>,
) -> Result<Plan> {
    let (budget, has_units) = (task.budget, task.budget.shards().is_some());
    // Every shard and every resumed run must choose alike, so their choice may not depend on earlier counts.
    let (none_yet, sampling) = (Formulas::default(), budget.for_work_without_units());
    let task =
        &Task { formulas: if has_units { &none_yet } else { task.formulas }, budget: &sampling, ..*task };
    let is_whole = task.generators.is_empty() && task.is_plain();
    let members =
        if is_whole { Member::all_of(task.problem, task.counted == Counted::EveryKind) } else { Vec::new() };
    let charge = |steps: f64| members.iter().for_each(|member| task.formulas.charge(member, steps));
    let charged = |plan: Plan| {
        charge(plan.cost() + plan.cost().min(planning_steps(task)));
        plan
    };
    let mut offers = offers(task, &members)?.into_iter();
    while let Some(offer) = offers.next() {
        let mut instead = "";
        if has_units && engines_keep_the_work(task, planner, &offer)? {
            break;
        } else if !has_units && offer.cost > planning_steps(task) {
            budget.remark(|| {
                format!("about {:.0e} steps by {}, unless an engine is quicker", offer.cost, offer.name)
            });
            let plan = by_engines(offer.cost);
            if cost_of(&plan)? <= offer.cost {
                return plan.map(charged);
            }
            instead = "instead, ";
        }
        budget.remark(|| format!("{instead}{}: {}", offer.name, offer.reason));
        let Some(counted) = budget.do_or_foresee(offer.cost, offer.count)? else {
            return Ok(Plan::Constant(Polynomial::ZERO));
        };
        if let Some(polynomial) = counted {
            charge(offer.cost);
            let second = if planner.keeps_runner_up { second_opinion(task, offers.next())? } else { None };
            return Ok(Plan::Found(polynomial, offer.name, second.map(Box::new)));
        }
        budget.remark(|| format!("not by {} after all", offer.name));
    }
    by_engines(f64::INFINITY).map(charged)
}

/// Under a checkpoint or an estimate: whether the engines have saved work on the task, or should do it for their units.
fn engines_keep_the_work(task: &Task, planner: &Planner, offer: &Offer) -> Result<bool> {
    let is_resumed = task.budget.checkpoint().is_some_and(|saved| saved.has_unclaimed_work());
    let planning = planning_steps(task);
    if !is_resumed && planning > offer.cost.max(QUICK_STEPS) {
        return Ok(false);
    }
    let plan = trial_plan(task);
    let is_saved = plan.as_ref().is_ok_and(|plan| planner.has_saved(plan));
    let gain = if offer.cost > LONG_STEPS { LEAST_UNSAVED_GAIN } else { 1.0 };
    Ok(is_saved
        || planning <= offer.cost.max(QUICK_STEPS) && cost_of(&plan)? <= QUICK_STEPS.max(gain * offer.cost))
}

/// A plan by which to verify. It is the engines', unless that takes long and another offer is cheaper.
fn second_opinion(task: &Task, other: Option<Offer>) -> Result<Option<Plan>> {
    let (mut plan, mut steps) = (None, planning_steps(task));
    if other.as_ref().is_none_or(|other| steps < other.cost.max(QUICK_STEPS)) {
        let trial = trial_plan(task);
        (steps, plan) = (cost_of(&trial)?, trial.ok());
    }
    let Some(other) =
        other.filter(|other| other.cost.max(QUICK_STEPS) <= steps && other.cost < MOST_VERIFYING_STEPS)
    else {
        return Ok(plan);
    };
    Ok((other.count)()?.map(|polynomial| Plan::Found(polynomial, other.name, None)).or(plan))
}

/// The estimated steps of [`count`].
pub(super) fn cost(task: &Task) -> Result<f64> {
    let best = offers(task, &[])?.first().map_or(f64::INFINITY, |offer| offer.cost);
    Ok(if best <= planning_steps(task) { best } else { best.min(cost_of(&trial_plan(task))?) })
}

/// As [`cost`], with the steps of planning where a plan would be made.
pub(crate) fn cost_with_planning(task: &Task) -> Result<f64> {
    let (best, planning) =
        (offers(task, &[])?.first().map_or(f64::INFINITY, |offer| offer.cost), planning_steps(task));
    Ok(if best <= planning { best } else { planning + best.min(cost_of(&trial_plan(task))?) })
}

/// Does a task that is part of another, by the best method and with no checkpoint.
pub(super) fn count(task: &Task) -> Result<Polynomial> {
    let budget = &task.budget.without_checkpoint();
    let planner = Planner::new(budget, None, false);
    let plan = &|cost| {
        planner.competing_with(cost).fixed(&compile(task.problem, task.counted, budget)?, task.generators)
    };
    route(&Task { budget, ..*task }, &planner, plan)?.execute(budget)
}
