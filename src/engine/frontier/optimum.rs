//! Finds an optimum, and a placement that has it, by dynamic programming in the (max, +) or (min, +) semiring.

use rand::SeedableRng;

use super::choice::{Choice, Refusal};
use super::estimate::Estimate;
use super::{Order, Product};
use crate::algebra::{Extreme, Random};
use crate::engine::Survey;
use crate::engine::transfer::{self, Objective, Summation, Table, Target, Unit};
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::checkpoint::key;
use crate::run::{Budget, Split, Work};

/// Finding a placement takes two passes, and copies each table once. Hand-set.
const TRACEBACK_FACTOR: f64 = 2.0;

/// What planning a pass has found.
pub(crate) enum Planned {
    Pass(OptimumPass),
    /// Planning needs more effort than it was allowed.
    NotYet,
    /// The engine cannot take the model, for this reason.
    Declined(String),
}

/// A pass over a model, which is planned and not yet run.
pub(crate) struct OptimumPass {
    pub(super) order: Order,
    /// The estimated steps.
    pub cost: f64,
    /// The frontier, in words for the user.
    pub reason: String,
}

/// The sums for an objective. A kind keeps its variable only if its quota forbids something.
fn summation<'a>(survey: &Survey<'a>, order: &'a [Slot], objective: &Objective) -> Summation<'a> {
    let binds = |kind: usize| {
        let quota = survey.model.tallies[kind].degrees;
        let own = survey.clique_partitions.iter().find(|(other, _)| *other == kind);
        quota.least > 0 || own.is_some_and(|(_, partitions)| quota.most < partitions[0].capacity)
    };
    Summation::optimum(survey, order, objective.clone(), &binds, false)
}

impl OptimumPass {
    /// Plans a pass, with an effort in proportion to `cost_to_beat`. The model must have a slot, and a slot of
    /// each kind whose quota asks for one.
    pub fn plan(model: &Model, objective: &Objective, cost_to_beat: f64, budget: &Budget) -> Result<Planned> {
        let model = model.with_score_as_kind();
        let plan = || {
            let choice = Choice::of(&model, cost_to_beat, &|_, _| true, budget)?;
            let survey = Survey::of(&model);
            let estimate = Estimate::of(
                &choice,
                &survey,
                &summation(&survey, &choice.slots, objective),
                cost_to_beat,
                budget,
            )?;
            // The traceback keeps a table for each segment, and for each turn of one segment.
            let tables = 2.0 * (model.len() as f64).sqrt();
            estimate.admit(estimate.memory(tables), budget)?;
            let cost = estimate.key_steps + TRACEBACK_FACTOR * estimate.sum_steps;
            Ok(Self { order: choice.order, cost, reason: estimate.reason(choice.order) })
        };
        let planned = match plan() {
            Ok(pass) => Planned::Pass(pass),
            Err(Refusal { is_final: false, .. }) => Planned::NotYet,
            Err(Refusal { reason, .. }) => Planned::Declined(reason),
        };
        budget.check().map(|()| planned)
    }

    /// A best placement, or `None` if none is better than [`Objective::worst`].
    pub fn run(
        &self,
        original: &Model,
        mut objective: Objective,
        budget: &Budget,
    ) -> Result<Option<Vec<Slot>>> {
        let model = original.with_score_as_kind();
        let (order, survey) = (self.order.slots(&model), Survey::of(&model));
        let product = Product::of(&model, &order, budget)?;
        budget.restart_progress();
        let incumbent = objective.worst;
        // A traceback cannot be saved. So under a checkpoint, a pass that can be saved finds the value first. It
        // keeps the incumbent's value too, so that its result is the optimum whatever the incumbent is.
        if budget.shards() == Some(1) {
            let summation = summation(&survey, &order, &objective);
            let identify = || {
                let is_max = objective.extreme == Extreme::Max;
                let method = serde_json::to_string(&self.order).unwrap_or_default();
                (
                    key(&[original, &"optimum", &method.as_str(), &is_max, &objective.kinds]),
                    Split::new(Split::FEASIBILITY_SEARCH, 1, []),
                )
            };
            let terms =
                budget.sum(Work { units: 1, threads: 1, weight: 1.0 }, identify, &|units, _, share| {
                    units.next().map_or(Ok(Default::default()), |_| {
                        transfer::run(&product, &summation, Unit::Pass(0), share)
                    })
                })?;
            let values = terms.terms().filter_map(|(powers, _)| powers.last().copied());
            let best = if objective.extreme == Extreme::Max { values.max() } else { values.min() };
            let is_better =
                |&best: &u32| incumbent.is_none_or(|value| !objective.extreme.from(best).contains(value));
            let Some(best) = best.filter(is_better) else { return Ok(None) };
            objective.worst = Some(best);
            budget.restart_progress();
        } else if let Some(value) = incumbent {
            let better =
                if objective.extreme == Extreme::Max { value.checked_add(1) } else { value.checked_sub(1) };
            let Some(better) = better else { return Ok(None) };
            objective.worst = Some(better);
        }
        let choose = |table: &Table, _: &mut Random| {
            let best = table.terms().max_by_key(|&(_, rank, _)| rank);
            Vec::from_iter(best.map(|(powers, rank, _)| Target { powers, rank }))
        };
        let summation = summation(&survey, &order, &objective);
        let mut found =
            transfer::sample(&product, &summation, &choose, &mut Random::seed_from_u64(0), budget)?.pop();
        found.iter_mut().for_each(|slots| slots.retain(|&slot| (slot as usize) < original.len()));
        Ok(found)
    }
}
