//! Finds an optimum, and a placement that has it, by dynamic programming in the (max, +) or (min, +) semiring.

use num_bigint::BigUint;
use rand::SeedableRng;

use super::choice::{Choice, Refusal};
use super::estimate::Estimate;
use super::orders::Hypergraph;
use super::{Order, Product};
use crate::algebra::{Extreme, Polynomial, Random};
use crate::engine::Survey;
use crate::engine::transfer::{self, PieceCount, Summation, Table, Target, Unit};
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::checkpoint::{Encode, key};
use crate::run::{Budget, Split, Work};

/// Finding a placement takes two passes, and copies each table once. Hand-set.
const TRACEBACK_FACTOR: f64 = 2.0;

/// A rough width up to this is narrow. It is that of queens on about five rows. Hand-set.
const NARROW_WIDTH: f64 = 14.0;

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
    /// The factor by which that may well be too low.
    pub doubt: f64,
    /// The frontier, in words for the user.
    pub reason: String,
}

/// What a pass has found.
#[derive(Default)]
pub(crate) struct Outcome {
    /// A best placement, unless none beats the incumbent.
    pub better: Option<Vec<Slot>>,
    /// The number of best placements, if it was asked for.
    pub ways: Option<BigUint>,
}

/// The sums for an objective. A kind keeps its variable only if its quota forbids something.
fn summation<'a>(
    survey: &Survey<'a>,
    order: &'a [Slot],
    objective: &PieceCount,
    counts_ways: bool,
) -> Summation<'a> {
    let binds = |kind: usize| {
        let quota = survey.model.tallies[kind].degrees;
        let own = survey.clique_partitions.iter().find(|(other, _)| *other == kind);
        quota.least > 0 || own.is_some_and(|(_, partitions)| quota.most < partitions[0].capacity)
    };
    Summation::optimum(survey, order, objective.clone(), &binds, counts_ways)
}

impl OptimumPass {
    /// Whether one of the geometry's orders is that of a narrow strip, where a pass is likely to be quick. This
    /// costs far less than a plan.
    pub fn is_narrow(model: &Model) -> bool {
        let model = model.with_score_as_kind();
        let graph = Hypergraph::of(&model);
        model
            .orders
            .iter()
            .map(|order| graph.width(order))
            .any(|width| width <= NARROW_WIDTH && width * width <= model.len() as f64)
    }

    /// Plans a pass. The order is chosen as if for a rival of `effort` steps, and the dry run ends once the pass
    /// looks dearer than `cost_to_beat`. The model must have a slot of each kind whose quota asks for one.
    pub fn plan(
        model: &Model,
        objective: &PieceCount,
        [effort, cost_to_beat]: [f64; 2],
        budget: &Budget,
    ) -> Result<Planned> {
        let model = model.with_score_as_kind();
        let plan = || {
            let choice = Choice::of(&model, effort, &|_, _| true, budget)?;
            let survey = Survey::of(&model);
            let estimate = Estimate::of(
                &choice,
                &survey,
                &summation(&survey, &choice.slots, objective, false),
                cost_to_beat,
                budget,
            )?;
            // The traceback keeps a table for each segment, and for each turn of one segment.
            let tables = 2.0 * (model.len() as f64).sqrt();
            estimate.admit(estimate.memory(tables), budget)?;
            let cost = estimate.key_steps + TRACEBACK_FACTOR * estimate.sum_steps;
            Ok(Self {
                order: choice.order,
                cost,
                doubt: estimate.doubt,
                reason: estimate.reason(choice.order),
            })
        };
        let planned = match plan() {
            Ok(pass) => Planned::Pass(pass),
            Err(Refusal { is_final: false, .. }) => Planned::NotYet,
            Err(Refusal { reason, .. }) => Planned::Declined(reason),
        };
        budget.check().map(|()| planned)
    }

    /// Looks for a placement that is better than the incumbent's value, which is [`PieceCount::worst`]. The ways
    /// cannot be counted under a checkpoint.
    pub fn run(
        &self,
        original: &Model,
        mut objective: PieceCount,
        counts_ways: bool,
        budget: &Budget,
    ) -> Result<Outcome> {
        let model = original.with_score_as_kind();
        let (order, survey) = (self.order.slots(&model), Survey::of(&model));
        let product = Product::of(&model, &order, budget)?;
        let (incumbent, is_max, mut outcome) =
            (objective.worst, objective.extreme == Extreme::Max, Outcome::default());
        // A traceback can neither be saved nor hold the ways. If either is wanted, a pass for the value comes
        // first. It keeps the incumbent's value too, so its result is the same whatever the incumbent is.
        let is_saved = budget.checkpoint().is_some_and(|checkpoint| checkpoint.shard().of() == 1);
        if counts_ways || is_saved {
            let terms = self.value_pass(
                original,
                &product,
                &summation(&survey, &order, &objective, counts_ways),
                &objective,
                budget,
            )?;
            let values = || terms.terms().filter_map(|(powers, ways)| Some((*powers.last()?, ways)));
            let best = values().map(|(value, _)| value).reduce(if is_max { u32::max } else { u32::min });
            outcome.ways = counts_ways
                .then(|| values().filter(|&(value, _)| Some(value) == best).map(|(_, ways)| ways).sum());
            let is_better =
                |&best: &u32| incumbent.is_none_or(|value| !objective.extreme.from(best).contains(value));
            let Some(best) = best.filter(is_better) else { return Ok(outcome) };
            objective.worst = Some(best);
        } else if let Some(value) = incumbent {
            let Some(better) = value.checked_add_signed(if is_max { 1 } else { -1 }) else {
                return Ok(outcome);
            };
            objective.worst = Some(better);
        }
        let choose = |table: &Table, _: &mut Random| {
            let best = table.terms().max_by_key(|&(_, rank, _)| rank);
            Vec::from_iter(best.map(|(powers, rank, _)| Target { powers, rank }))
        };
        budget.restart_progress();
        let summation = summation(&survey, &order, &objective, false);
        outcome.better =
            transfer::sample(&product, &summation, &choose, &mut Random::seed_from_u64(0), budget)?.pop();
        outcome.better.iter_mut().for_each(|slots| slots.retain(|&slot| (slot as usize) < original.len()));
        Ok(outcome)
    }

    /// The last table of a pass, which a checkpoint saves as it goes.
    fn value_pass(
        &self,
        model: &Model,
        product: &Product,
        summation: &Summation,
        objective: &PieceCount,
        budget: &Budget,
    ) -> Result<Polynomial> {
        let identify = || {
            let order = serde_json::to_string(&self.order).expect("an order is plain data");
            let (order, is_max) = (order.as_str(), objective.extreme == Extreme::Max);
            let mut parts: Vec<&dyn Encode> = vec![model, &"optimum", &order, &is_max, &objective.kinds];
            parts.extend((!objective.weights.is_empty()).then_some(&objective.weights as &dyn Encode));
            let key = key(&parts);
            (key, Split::new(Split::FEASIBILITY_SEARCH, 1, []))
        };
        budget.restart_progress();
        budget.sum(Work { units: 1, threads: 1, weight: 1.0 }, identify, &|units, _, share| {
            units
                .next()
                .map_or(Ok(Polynomial::ZERO), |_| transfer::run(product, summation, Unit::Pass(0), share))
        })
    }
}
