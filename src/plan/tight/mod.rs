//! Plans a tight packing: a count of as many pieces as a clique cover has room for.
//!
//! The reduced model has a cover constraint for each clique, and counts no pieces. An engine that takes covers does
//! better on it than on the original, so it competes only with the engines that take none.

#[cfg(test)]
mod tests;

use super::components::Components;
use super::{Plan, Planner};
use crate::algebra::Polynomial;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::model::{CliqueCover, Model, Slot, TightPacking};
use crate::run::checkpoint::key;

/// The engines that take covers. The others are the reduced model's rivals.
const ENGINES_WITH_COVERS: &[Engine] = &[Engine::Sweep, Engine::Ranked, Engine::Frontier, Engine::Bound];

/// The engines that may be slow to make an offer.
const SLOW_ENGINES: &[Engine] = &[Engine::Ranked, Engine::Frontier, Engine::Bound];

/// A model is not reduced if it is counted in fewer steps than the reduction may take: a fixed number, and so many
/// for each entry of [`Model::constraint_size`]. Rough, hand-set values.
const REDUCING_STEPS: f64 = 1e7;
const REDUCING_STEPS_PER_ENTRY: f64 = 500.0;

/// The original model verifies the reduced one if it takes fewer steps than this, a minute or two. Hand-set.
const MOST_VERIFYING_STEPS: f64 = 1e11;

/// A rival of more steps than this, which is years, is no way out if the reduced model is refused.
const HOPELESS_STEPS: f64 = 1e17;

/// A model with a clique cover that leaves no room for more pieces than are wanted.
struct Covered<'a> {
    model: &'a Model,
    cover: CliqueCover,
    /// The given pieces that are slots of this model.
    given: &'a [Slot],
}

impl Planner<'_> {
    /// The plan for the placements with the `given` slots, if they are a tight packing and gain by it. `rest` is the
    /// model once those are placed, and `unreduced` are its components.
    pub(super) fn tight(
        &self,
        model: &Model,
        given: &[Slot],
        rest: &Model,
        unreduced: &Components,
    ) -> Result<Option<Plan>> {
        // A seed's samples depend on the cost of a plan, so only the plan of a count is reduced.
        if !self.is_for_a_count || unreduced.models().next().is_none() {
            return Ok(None);
        }
        // Given pieces cut the cliques around them, so a cover is more easily found before they are placed.
        let mut covered = self.covered(model, given)?;
        if covered.is_none() && !given.is_empty() {
            covered = self.covered(rest, &[])?;
        }
        let Some(covered) = covered else { return Ok(None) };
        let Some(rival) = self.rival_cost(rest, unreduced)? else { return Ok(None) };

        let placed = if covered.given.is_empty() { given } else { &[] };
        let constant = Polynomial::monomial(model.powers(placed), model.factor(placed));
        let reduced = match self.reduced(&covered, rival) {
            // The original has more states still, so the refusal stands.
            Err(refusal @ Error::OutOfMemory(_)) if rival > HOPELESS_STEPS => return Err(refusal),
            plan => self.unless_refused(plan)?,
        };
        let Some(reduced) = reduced.filter(|plan| plan.cost() <= rival) else {
            self.remark(|| "instead, without the tight packing:".into());
            return Ok(None);
        };
        let factors = vec![(Plan::Constant(constant), 1), (reduced, 1)];
        let second = if self.keeps_runner_up { self.second_opinion(unreduced)? } else { None };
        Ok(Some(Plan::Tight(
            Box::new(Plan::Product { factors, window: model.window() }),
            second.map(Box::new),
        )))
    }

    fn covered<'a>(&self, model: &'a Model, given: &'a [Slot]) -> Result<Option<Covered<'a>>> {
        if !model.suits_clique_cover() || wanted(model) == 0 {
            return Ok(None);
        }
        let cover = CliqueCover::within(model, wanted(model).into(), self.budget)?;
        Ok(cover.map(|cover| Covered { model, cover, given }))
    }

    /// The cost that the reduced model has to beat, or `None` if the model is to stay as it is. A checkpoint stores
    /// that cost, so a resumed run chooses alike. One that has only the original's plans goes on with those.
    fn rival_cost(&self, rest: &Model, unreduced: &Components) -> Result<Option<f64>> {
        let budget = Self::trial_budget(self.budget);
        let cost_without = |engines: &'static [Engine], cost_to_beat: f64| {
            let planner = Planner::new(&budget, self.forced, false).against(engines, cost_to_beat);
            let plan = self.unless_refused(unreduced.clone().plan(&planner));
            plan.map(|plan| plan.map_or(f64::INFINITY, |plan| plan.cost()))
        };
        let compute = || -> Result<Option<f64>> {
            // A forced engine gets the original model if it takes that.
            if self.forced.is_some() {
                return Ok(Some(cost_without(&[], f64::INFINITY)?).filter(|cost| cost.is_infinite()));
            }
            let reducing = REDUCING_STEPS + REDUCING_STEPS_PER_ENTRY * rest.constraint_size() as f64;
            if cost_without(SLOW_ENGINES, reducing)? < reducing {
                return Ok(None);
            }
            cost_without(ENGINES_WITH_COVERS, f64::INFINITY).map(Some)
        };
        let Some(checkpoint) = self.budget.checkpoint() else { return compute() };
        let key = key(&[&self.plan_key(rest).as_str(), &"tight"]);
        let mut cost = None;
        if !checkpoint.has(&key) {
            if unreduced.models().any(|model| checkpoint.has(&self.plan_key(model))) {
                return Ok(None);
            }
            cost = compute()?;
            if cost.is_none() {
                return Ok(None);
            }
        }
        Ok(checkpoint.plan(key, || Ok(cost.map(f64::to_bits)))?.map(f64::from_bits))
    }

    /// The plan for a covered model, by its reduction.
    fn reduced(&self, Covered { model, cover, given }: &Covered, rival: f64) -> Result<Plan> {
        let pieces = wanted(model);
        let is_reached = cover.halves() == 2 * u64::from(pieces);
        let packing = if is_reached { model.tight_packing(cover, given, self.budget)? } else { None };
        let Some(TightPacking { model: reduced, factor }) = packing else {
            self.remark(|| "no engine is needed: a clique cover shows that so many pieces cannot fit".into());
            return Ok(Plan::ZERO);
        };
        self.remark(|| {
            let (slots, left) = (model.len(), reduced.len());
            format!(
                "a tight packing: a clique cover has room for just {pieces} pieces, so each clique holds one; \
                 {left} of {slots} slots are left to decide"
            )
        });
        // Nearly every probe of branch and bound meets a dead end here, so its estimate would be far too low.
        let planner = Planner::new(self.budget, self.forced, self.keeps_runner_up)
            .for_checkpoint()
            .without_enumeration(rival.min(self.cost_to_beat.get()));
        let plan = planner.plan(&reduced, &[])?;
        let pieces = Polynomial::monomial(model.power_of(model.kind(0), pieces), factor);
        Ok(Plan::Product { factors: vec![(Plan::Constant(pieces), 1), (plan, 1)], window: model.window() })
    }

    /// The plan of the original model, if that is cheap enough to verify by.
    fn second_opinion(&self, unreduced: &Components) -> Result<Option<Plan>> {
        let quiet = self.budget.without_remarks();
        let planner = Planner::new(&quiet, None, false).for_checkpoint();
        let plan =
            self.unless_refused(unreduced.clone().plan(planner.competing_with(MOST_VERIFYING_STEPS)))?;
        Ok(plan.filter(|plan| plan.cost() < MOST_VERIFYING_STEPS))
    }

    /// A plan, or `None` if the engines decline its model. A forced engine that declines is a fault of the input.
    fn unless_refused(&self, plan: Result<Plan>) -> Result<Option<Plan>> {
        match plan {
            Err(Error::Limit(_) | Error::OutOfMemory(_) | Error::Incomplete(_)) => Ok(None),
            Err(Error::Input(_)) if self.forced.is_some() => Ok(None),
            plan => plan.map(Some),
        }
    }
}

/// The least number of pieces of a model's only kind.
fn wanted(model: &Model) -> u32 {
    model.tallies[model.kind(0)].degrees.least
}
