//! Cost-based choice of an engine for one connected component.
//!
//! Each engine offers its methods with their estimated steps and memory, or declines with a reason. The
//! planner knows nothing of what an engine can serve. It adjusts each estimate for shards, a GPU and the
//! memory at hand, and takes the cheapest.

use std::cell::Cell;

use super::room::check_room;
use super::{Cases, Leaf, Plan};
use crate::algebra::{CompactSort, Extreme};
use crate::engine::{Engine, Offer, Survey, suits_ranked};
use crate::error::{Complaint, Error, Result};
use crate::model::Model;
use crate::run::Budget;
use crate::run::checkpoint::key;

/// The engines, in the order of how long they take to estimate their cost, the quickest first. The frontier
/// engine is asked after them all, since its effort depends on their best offer. The ranked engine is asked after
/// that one, unless the model plainly suits it.
const ENGINES: [Engine; 7] =
    [Engine::Lines, Engine::Rows, Engine::Search, Engine::Sweep, Engine::Ranked, Engine::Bound, Engine::Sat];

/// From this many slots on, branch and bound is slow to make its offer. The frontier engine then has a quick look
/// first, which spares that on a strip. Hand-set.
const MIN_SLOTS_FOR_QUICK_LOOK: usize = 300;

/// Where the frontier engine has found a good order, ranked states seldom win. So they get only this share of the usual
/// effort. Hand-set.
const FRONTIER_DISCOUNT: f64 = 0.25;

/// An offer of fewer steps than this leaves the ranked engine too few to make its own.
const MIN_STEPS_FOR_RANKED: f64 = 2e6;

/// The ranked engine may be slow to make its offer in a poor order. So the frontier engine first looks for a better one,
/// in which a count takes at most so many steps. Hand-set.
const MOST_STEPS_BEFORE_RANKED: f64 = 1e10;

/// Added to the cost of a method whose tables may not fit the memory. Estimates of memory are loose, so such
/// a method is still tried before one that would certainly take hours. Hand-set: this is about three hours.
const OVER_MEMORY_PENALTY: f64 = 1e13;

/// If the cheapest offer costs less than this, which is about 10 ms, no dry run is made to improve the
/// estimates of the others. Hand-set.
const MIN_STEPS_FOR_DRY_RUN: f64 = 1e7;

/// A count by branch and bound is not begun past this estimate, which is thirty million years. The estimate is
/// nearly unbiased, so by Markov's inequality it is all but never a billion times too high.
const HOPELESS_STEPS: f64 = 1e24;

/// All shards must make the same plan on any machine, so they plan as if they had this much memory. Hand-set.
const SHARD_MEMORY: u64 = 16 << 30;

/// Where a GPU is asked for, the cost of a method that can use it is divided by this. It is a hand-set
/// preference, and no measurement of any one device.
const GPU_SPEEDUP: f64 = 30.0;

/// A board may have thousands of components, so the planner reports only this many of its decisions.
const MOST_REMARKS: usize = 24;

/// An engine that declines a model, with its reason.
type Refusal = (Engine, String);

fn has_answered(engine: Engine, offers: &[Offer], refusals: &[Refusal]) -> bool {
    offers.iter().any(|offer| offer.method.engine() == engine)
        || refusals.iter().any(|(own, _)| *own == engine)
}

/// Makes plans. [`Self::plan`] and [`Self::fixed`] are the ways in.
pub(crate) struct Planner<'a> {
    pub(super) budget: &'a Budget,
    /// The only engine that may be chosen, if the user has forced one.
    pub(super) forced: Option<Engine>,
    /// The engines that may not be chosen, because the caller runs them already.
    excluded: &'static [Engine],
    /// Whether placements will be drawn, for which the ranked engine keeps no tables.
    is_for_drawing: bool,
    /// Whether only the methods that find the occupancy of every slot may be chosen.
    is_for_occupancies: bool,
    /// The cost of the caller's own way to the answer. No dry run looks for a plan that is dearer.
    pub(super) cost_to_beat: Cell<f64>,
    /// Whether each leaf also keeps its second cheapest method, for verifying.
    pub keeps_runner_up: bool,
    /// The number of shards that share the units, if the plan is for a checkpoint or an estimate.
    shards: Option<usize>,
    /// Whether the count is itself the answer, so that the caller has no other way if it is hopeless.
    pub(super) is_for_a_count: bool,
    /// What is known as [`Survey::optimal`].
    optimal: Option<(usize, Extreme)>,
    /// The number of decisions that have been reported so far.
    remarks: Cell<usize>,
}

impl<'a> Planner<'a> {
    pub fn new(budget: &'a Budget, forced: Option<Engine>, keeps_runner_up: bool) -> Self {
        Self {
            budget,
            forced,
            excluded: &[],
            is_for_drawing: false,
            is_for_occupancies: false,
            cost_to_beat: Cell::new(f64::INFINITY),
            keeps_runner_up,
            shards: None,
            optimal: None,
            is_for_a_count: false,
            remarks: Cell::new(0),
        }
    }

    /// Makes plans whose units suit the budget's checkpoint or estimate, if it has one.
    pub fn for_checkpoint(self) -> Self {
        Self { shards: self.budget.shards(), is_for_a_count: true, ..self }
    }

    /// Makes plans for the optima of a problem. No placement has a better number of this kind than its quota
    /// allows, so a count needs only the best term for each state.
    pub fn for_optima(self, optimal: Option<(usize, Extreme)>) -> Self {
        Self { optimal, ..self }
    }

    /// Makes plans for a caller that will draw placements.
    pub(super) fn for_drawing(self) -> Self {
        Self { is_for_drawing: true, ..self }
    }

    /// Chooses among the methods that find the occupancy of every slot.
    pub(super) fn for_occupancies(self) -> Self {
        Self { is_for_occupancies: true, ..self }
    }

    /// Makes plans that compete with some engines, on which the caller is spending `cost_to_beat` steps.
    pub(super) fn against(self, engines: &'static [Engine], cost_to_beat: f64) -> Self {
        Self { excluded: engines, cost_to_beat: Cell::new(cost_to_beat), ..self }
    }

    /// Makes the next plans for a caller that has a way of its own, of so many steps.
    pub fn competing_with(&self, cost_to_beat: f64) -> &Self {
        self.cost_to_beat.set(cost_to_beat);
        self
    }

    /// Makes plans that do not visit every placement, for a caller that can do so in `cost_to_beat` steps.
    pub fn without_enumeration(self, cost_to_beat: f64) -> Self {
        self.against(&[Engine::Bound], cost_to_beat)
    }

    /// The plan for a connected model, of which the problem has `copies` equal ones.
    pub(super) fn leaf(&self, model: Model, copies: u32) -> Result<Plan> {
        let takes_blockers = matches!(self.forced, Some(Engine::Bound | Engine::Frontier));
        if let Some((kind, least_cost)) = Cases::blocking_kind(&model).filter(|_| !takes_blockers) {
            let frontier = Planner {
                forced: Some(Engine::Frontier),
                remarks: self.remarks.clone(),
                cost_to_beat: self.cost_to_beat.clone(),
                ..*self
            };
            if self.forced.is_none()
                && self.allows(Engine::Frontier)
                && frontier.beats_cases(&model, least_cost)
            {
                return frontier.leaf(model, copies);
            }
            // A spent budget cuts the comparison short, and a checkpoint must not keep what that has chosen.
            self.budget.check()?;
            // Otherwise the cases win without a comparison. Random probes miss nearly all of a search with
            // blockers, so the estimate for that search is no guide.
            let cases = Cases::of(&model, kind, self.forced, self.budget)?;
            self.remark(|| {
                format!("{} cases, by where the blockers stand; about {:.0e} steps", cases.len(), cases.cost)
            });
            let quiet = self.budget.without_remarks();
            let planner = Planner { shards: self.shards, ..Planner::new(&quiet, None, false) };
            let whole = self.keeps_runner_up.then(|| planner.choose(&model, copies).ok());
            let leaf = whole.flatten().map(|(offer, _)| Box::new(Leaf { model, offer, runner_up: None }));
            return Ok(Plan::Cases(Box::new(cases), leaf));
        }
        let (offer, runner_up) = self.choose(&model, copies)?;
        Ok(Plan::Leaf(Box::new(Leaf { model, offer, runner_up })))
    }

    /// Whether the forced engine counts a model in fewer steps than its cases would take at the least. A
    /// checkpoint that has saved work keeps the choice that it was made with.
    fn beats_cases(&self, model: &Model, least_cost: f64) -> bool {
        if let Some(checkpoint) = self.budget.checkpoint().filter(|_| self.shards.is_some()) {
            if checkpoint.has(&self.plan_key(model)) {
                return true;
            }
            if checkpoint.has(&Cases::key(model)) || checkpoint.has_unclaimed_work() {
                return false;
            }
        }
        let mut survey = Survey::of(model);
        (survey.cost_to_beat, survey.optimal) = (least_cost / self.shards.unwrap_or(1) as f64, self.optimal);
        let budget = self.planning_budget();
        let offers = self.forced.and_then(|engine| engine.offers(&survey, &budget).ok()).unwrap_or_default();
        offers.iter().any(|offer| offer.cost < survey.cost_to_beat && budget.has_room(offer.memory))
    }

    pub(super) fn plan_key(&self, model: &Model) -> String {
        key(&[model, &self.forced.map(Engine::name), &self.keeps_runner_up])
    }

    fn planning_budget(&self) -> Budget {
        if self.shards > Some(1) {
            self.budget.clone().with_memory(SHARD_MEMORY)
        } else {
            self.budget.clone()
        }
    }

    /// A budget for a plan that is only compared. It stores and reports nothing, and all shards get the same plan.
    pub fn trial_budget(budget: &Budget) -> Budget {
        Planner::new(budget, None, false)
            .for_checkpoint()
            .planning_budget()
            .without_checkpoint()
            .without_remarks()
    }

    /// Whether the checkpoint has saved work on some model of this plan.
    pub fn has_saved(&self, plan: &Plan) -> bool {
        let has = |model: &Model| {
            let keys = [self.plan_key(model), Cases::key(model)];
            self.budget.checkpoint().is_some_and(|checkpoint| keys.iter().any(|key| checkpoint.has(key)))
        };
        match plan {
            Plan::Constant(_) | Plan::Found(..) => false,
            Plan::Leaf(leaf) => has(&leaf.model),
            Plan::Cases(cases, _) => has(&cases.model),
            Plan::Tight(plan, _) => self.has_saved(plan),
            Plan::Product { factors, .. } => factors.iter().any(|(factor, _)| self.has_saved(factor)),
        }
    }

    /// The best offer and the next best. A checkpoint stores both, so a resumed run never chooses again.
    pub(super) fn choose(&self, model: &Model, copies: u32) -> Result<(Offer, Option<Offer>)> {
        let Some(shards) = self.shards else { return self.compare(model, copies) };
        let plan = || {
            let (offer, second) = self.compare(model, copies)?;
            Ok((
                offer.for_shards(shards),
                second.filter(|_| self.keeps_runner_up).map(|offer| offer.for_shards(shards)),
            ))
        };
        let Some(checkpoint) = self.budget.checkpoint() else { return plan() };
        let (offer, second) = checkpoint.plan(self.plan_key(model), plan)?;
        // Another question may have stored a plan for the same model, which relies on what it knew.
        let is_valid =
            |offer: &Offer| offer.method.optimal().is_none_or(|optimal| Some(optimal) == self.optimal);
        if is_valid(&offer) && second.iter().all(is_valid) { Ok((offer, second)) } else { plan() }
    }

    /// Collects the engines' offers, and returns the best one that is allowed, with the best of the rest.
    fn compare(&self, model: &Model, copies: u32) -> Result<(Offer, Option<Offer>)> {
        let shards = self.shards.unwrap_or(1);
        let budget = &self.planning_budget();
        let mut survey = Survey::of(model);
        (survey.thorough, survey.optimal) = (self.keeps_runner_up, self.optimal);
        (survey.forced, survey.shards) = (self.forced, shards);
        let (mut offers, mut refusals) = self.first_offers(&mut survey, budget)?;
        let effective_cost = |offer: &Offer| {
            let cost = offer.cost * offer.method.imbalance(shards);
            let cost = if offer.method.takes_gpu(budget) { cost / GPU_SPEEDUP } else { cost };
            if budget.has_room(offer.memory) { cost } else { cost + OVER_MEMORY_PENALTY }
        };
        let least_cost = |offers: &[Offer]| {
            let allowed = offers.iter().filter(|offer| self.allows(offer.method.engine()));
            allowed.map(effective_cost).fold(self.cost_to_beat.get(), f64::min)
        };
        // A sweep's estimate can be far too high, so before a long run a losing sweep gets a dry run.
        let refine = |offers: &mut [Offer], survey: &Survey| {
            let cheapest = least_cost(offers);
            for offer in
                offers.iter_mut().filter(|_| self.forced.is_none() && cheapest > MIN_STEPS_FOR_DRY_RUN)
            {
                if effective_cost(offer) > cheapest
                    && let Some(refined) = offer.after_dry_run(survey, cheapest / shards as f64, budget)
                {
                    *offer = refined;
                }
            }
        };
        refine(&mut offers, &survey);
        // To verify, it is enough to beat the second best offer.
        offers.compact_sort_by(|a, b| effective_cost(a).total_cmp(&effective_cost(b)));
        survey.cost_to_beat = least_cost(offers.get(usize::from(survey.thorough)..).unwrap_or_default());
        if (survey.thorough || self.allows(Engine::Frontier))
            && survey.cost_to_beat > Engine::Frontier.estimation_cost(model)
            && !has_answered(Engine::Frontier, &offers, &refusals)
        {
            match self.offers(Engine::Frontier, &survey, budget) {
                Ok(more) => offers.extend(more),
                Err(reason) => refusals.push((Engine::Frontier, reason)),
            }
        }
        if (survey.thorough || self.allows(Engine::Ranked))
            && !has_answered(Engine::Ranked, &offers, &refusals)
        {
            survey.cost_to_beat = self.cost_for_ranked_to_beat(&offers, survey.thorough, budget);
            if survey.cost_to_beat > MIN_STEPS_FOR_RANKED {
                match self.offers(Engine::Ranked, &survey, budget) {
                    Ok(more) => {
                        offers.extend(more);
                        refine(&mut offers, &survey);
                    }
                    Err(reason) => refusals.push((Engine::Ranked, reason)),
                }
            }
        }
        self.budget.check()?;
        offers.compact_sort_by(|a, b| effective_cost(a).total_cmp(&effective_cost(b)));
        let Some(best) = offers.iter().position(|offer| self.allows(offer.method.engine())) else {
            return Err(self.refusal(&refusals));
        };
        let offer = offers.remove(best);
        if self.is_for_a_count && self.shards <= Some(1) {
            check_room(&offer, &offers, &survey, budget)?;
        }
        if self.is_for_a_count
            && self.shards.is_none()
            && self.forced.is_none()
            && offer.method.engine() == Engine::Bound
            && offer.cost > HOPELESS_STEPS
            && let Some((_, reason)) = refusals.iter().find(|(engine, _)| *engine == Engine::Frontier)
        {
            let cause = format!(
                "no engine can finish this: a search would take about {:.0e} steps, and {reason}",
                offer.cost
            );
            return Err(Error::Incomplete(
                Complaint::new(cause).mend("ask about a narrower board, or fewer pieces").into(),
            ));
        }
        self.remark(|| {
            let others = offers.iter().map(|other| format!("{} about {:.0e}", other.method.name(), other.cost));
            let declined = refusals.iter().map(|(engine, reason)| format!("not {engine}, as {reason}"));
            let rest: String = others.chain(declined).map(|other| format!("; {other}")).collect();
            let times = if copies > 1 { format!(" ({copies} alike)") } else { String::new() };
            let (slots, name, reason, cost) = (model.len(), offer.method.name(), &offer.reason, offer.cost);
            format!("engine {name} for a component of {slots} slots{times}: {reason}; about {cost:.0e} steps{rest}")
        });
        Ok((offer, offers.into_iter().next()))
    }

    /// The offers of the [`ENGINES`], and the reasons of those that decline.
    fn first_offers(&self, survey: &mut Survey, budget: &Budget) -> Result<(Vec<Offer>, Vec<Refusal>)> {
        let (mut offers, mut refusals, model) = (Vec::<Offer>::new(), Vec::new(), survey.model);
        let (is_thorough, mut has_looked) = (survey.thorough, false);
        for engine in ENGINES.into_iter().filter(|&engine| is_thorough || self.allows(engine)) {
            self.budget.check()?;
            let estimating = engine.estimation_cost(model);
            let is_cheaper = |cost: f64| !is_thorough && cost < MIN_STEPS_FOR_RANKED;
            if engine == Engine::Ranked
                && (offers.iter().any(|offer| is_cheaper(offer.cost)) || !suits_ranked(survey))
            {
                continue;
            }
            let quick_look = match engine {
                Engine::Ranked => MOST_STEPS_BEFORE_RANKED,
                Engine::Bound if model.len() >= MIN_SLOTS_FOR_QUICK_LOOK && !has_looked => estimating,
                _ => 0.0,
            };
            if quick_look > 0.0 && self.allows(Engine::Frontier) && !is_thorough {
                let costs = offers.iter().map(|offer| offer.cost);
                survey.cost_to_beat = costs.fold(self.cost_to_beat.get().min(quick_look), f64::min);
                match self.offers(Engine::Frontier, survey, budget) {
                    Ok(quick) => {
                        offers.extend(quick.into_iter().filter(|offer| offer.cost < survey.cost_to_beat))
                    }
                    // It would refuse again, since the cost to beat can only fall.
                    Err(reason) if engine == Engine::Ranked && survey.cost_to_beat < quick_look => {
                        refusals.push((Engine::Frontier, reason))
                    }
                    Err(_) => {}
                }
                has_looked = true;
            }
            // An offer, or the caller's own way, may already cost less than it would take to ask the next engine.
            let is_outbid = engine == Engine::Bound && self.cost_to_beat.get() < estimating;
            if !is_thorough && (is_outbid || offers.iter().any(|offer| offer.cost < estimating)) {
                break;
            }
            let is_ranked =
                |offer: &Offer| offer.method.engine() == Engine::Ranked && budget.has_room(offer.memory);
            if engine == Engine::Bound
                && !is_thorough
                && model.cover_constraints.is_empty()
                && offers.iter().any(is_ranked)
            {
                continue;
            }
            if engine == Engine::Ranked {
                survey.cost_to_beat = self.cost_for_ranked_to_beat(&offers, is_thorough, budget);
            }
            match self.offers(engine, survey, budget) {
                Ok(more) => offers.extend(more),
                Err(reason) => refusals.push((engine, reason)),
            }
        }
        Ok((offers, refusals))
    }

    /// The least cost of the offers that may be chosen and fit the memory. To verify, it is enough to beat the second.
    fn cost_for_ranked_to_beat(&self, offers: &[Offer], is_thorough: bool, budget: &Budget) -> f64 {
        let rivals =
            offers.iter().filter(|offer| self.allows(offer.method.engine()) && budget.has_room(offer.memory));
        let cost = |offer: &Offer| {
            offer.cost * if offer.method.engine() == Engine::Frontier { FRONTIER_DISCOUNT } else { 1.0 }
        };
        let mut costs: Vec<f64> = rivals.map(cost).collect();
        costs.compact_sort_by(f64::total_cmp);
        costs.get(usize::from(is_thorough)).map_or(f64::INFINITY, |&cost| cost).min(self.cost_to_beat.get())
    }

    fn offers(&self, engine: Engine, survey: &Survey, budget: &Budget) -> Result<Vec<Offer>, String> {
        if self.is_for_occupancies {
            engine.occupancy_offers(survey, budget)
        } else {
            engine.offers(survey, budget)
        }
    }

    fn allows(&self, engine: Engine) -> bool {
        let is_useless = engine == Engine::Sat || engine == Engine::Ranked && self.is_for_drawing;
        self.forced.map_or(!is_useless && !self.excluded.contains(&engine), |forced| forced == engine)
    }

    /// The error for a model that no allowed engine takes.
    fn refusal(&self, refusals: &[Refusal]) -> Error {
        match refusals.iter().find(|(engine, _)| Some(*engine) == self.forced) {
            Some((engine, reason)) => {
                Complaint::new(format!("the {engine} engine cannot count this: {reason}"))
                    .about("engine")
                    .mend("leave the choice of engine to the planner")
                    .into()
            }
            None => {
                let reasons: Vec<_> =
                    refusals.iter().map(|(engine, reason)| format!("{engine}: {reason}")).collect();
                Complaint::new(format!("the problem is too large for every engine ({})", reasons.join("; ")))
                    .past_limit()
            }
        }
    }

    /// Reports a decision, unless [`MOST_REMARKS`] have been reported already.
    pub(super) fn remark(&self, remark: impl FnOnce() -> String) {
        match self.remarks.replace(self.remarks.get() + 1) {
            ..MOST_REMARKS => self.budget.remark(remark),
            MOST_REMARKS => self.budget.remark(|| "and so on for the other components".into()),
            _ => {}
        }
    }
}
