//! Solves an optimisation problem outright, by one pass of the frontier engine.
//!
//! The pass gives nothing until it ends. So it waits until its estimated cost is within reach of what the other
//! methods have had, and then uses their incumbent to prune.

use super::targets::{Objective, TargetValues};
use crate::algebra::Degrees;
use crate::engine::{Engine, OptimumPass, Outcome, PieceCount, Planned};
use crate::error::{Complaint, Error, Result};
use crate::run::Budget;

/// A pass is made once its estimate is at most this many times the steps of a round. Hand-set.
const COST_ALLOWANCE: f64 = 30.0;

/// A longer dry run may lower an estimate by about this factor. Hand-set.
const MOST_OVERESTIMATE: f64 = 5.0;

/// Branch and bound seldom closes a gap on a large board, so past this many slots the allowances grow with the
/// number of slots. Hand-set.
const FEW_SLOTS: f64 = 1000.0;

/// On a narrow board the allowances are this many times as large. The width is measured once a round has the
/// second number of steps. Both are hand-set.
const NARROW_FAVOUR: f64 = 20.0;
const STEPS_BEFORE_MEASURING: u64 = 3_000_000;

/// Planning has the effort that suits a rival of this many times the steps of a round. Hand-set.
const PLANNING_ALLOWANCE: f64 = 0.5;

pub(super) struct FrontierPass {
    objective: PieceCount,
    is_forced: bool,
    counts_ways: bool,
    /// The estimate of the last plan. No new one is made until that is nearly within reach.
    last_cost: f64,
    is_narrow: Option<bool>,
}

/// The result of a try.
pub(super) enum Attempt {
    Solved(Outcome),
    NotYet,
    /// There will never be a pass.
    Declined,
}

impl FrontierPass {
    /// Returns `None` if another engine is forced, or if the objective is not a sum over the slots or the squares.
    pub fn new(targets: &TargetValues, engine: Option<Engine>, counts_ways: bool) -> Option<Self> {
        let kinds = targets.model.tallies.len();
        let counts: Vec<bool> = match &targets.objective {
            Objective::Pieces => (0..=kinds).map(|kind| kind < kinds).collect(),
            Objective::Score => (0..=kinds).map(|kind| kind == kinds).collect(),
            Objective::Weight(_) => vec![false; kinds + 1],
            Objective::Listed(values) => {
                let growing =
                    (0..kinds).find(|&kind| is_only_growing(kind, values, &targets.model.window()))?;
                (0..=kinds).map(|kind| kind == growing).collect()
            }
        };
        let weights =
            if let Objective::Weight(weights) = &targets.objective { weights.clone() } else { Vec::new() };
        let objective = PieceCount { extreme: targets.extreme, kinds: counts, weights, worst: None };
        (targets.model.len() > 0 && engine.is_none_or(|engine| engine == Engine::Frontier)).then_some(Self {
            objective,
            is_forced: engine.is_some(),
            counts_ways,
            last_cost: 0.0,
            is_narrow: None,
        })
    }

    /// Looks for the best placement, if that takes no more than a few rounds of so many `steps`.
    pub fn try_within(
        &mut self,
        targets: &TargetValues,
        incumbent: Option<usize>,
        steps: u64,
        budget: &Budget,
    ) -> Result<Attempt> {
        let size = (targets.model.len() as f64 / FEW_SLOTS).max(1.0);
        let is_narrow = steps >= STEPS_BEFORE_MEASURING
            && *self.is_narrow.get_or_insert_with(|| OptimumPass::is_narrow(&targets.model));
        let favour = if is_narrow { NARROW_FAVOUR } else { 1.0 };
        let steps = if self.is_forced { f64::INFINITY } else { steps as f64 * size * favour };
        if self.last_cost > MOST_OVERESTIMATE * COST_ALLOWANCE * steps {
            return Ok(Attempt::NotYet);
        }
        let pass = match OptimumPass::plan(
            &targets.model,
            &self.objective,
            [PLANNING_ALLOWANCE * steps, COST_ALLOWANCE * steps],
            budget,
        )? {
            Planned::Pass(pass) if pass.doubt * pass.cost <= COST_ALLOWANCE * steps => pass,
            Planned::Pass(pass) => {
                self.last_cost = pass.cost;
                return Ok(Attempt::NotYet);
            }
            Planned::NotYet => return Ok(Attempt::NotYet),
            Planned::Declined(reason) if self.is_forced => {
                let complaint =
                    Complaint::new(format!("the frontier engine cannot find this optimum: {reason}"));
                return Err(complaint
                    .about("engine")
                    .mend("leave the choice of engine to the planner")
                    .into());
            }
            Planned::Declined(reason) => {
                budget.remark(|| format!("not frontier, as {reason}"));
                return Ok(Attempt::Declined);
            }
        };
        budget.remark(|| {
            format!("engine frontier for the optimum: {}; about {:.0e} steps", pass.reason, pass.cost)
        });
        let value = |rank: usize| match &targets.objective {
            Objective::Listed(_) => {
                let window = targets.windows(rank)?.concat();
                Ok(window
                    .iter()
                    .zip(&self.objective.kinds)
                    .find(|(_, counts)| **counts)
                    .map_or(0, |(own, _)| own.least))
            }
            _ => Ok::<_, Error>(targets.value(rank) as u32),
        };
        let objective = PieceCount { worst: incumbent.map(value).transpose()?, ..self.objective.clone() };
        match pass.run(&targets.model, objective, self.counts_ways, budget) {
            // A number of pieces that no k gives is no answer.
            Ok(Outcome { better: Some(slots), .. }) if targets.rank_of(&slots).is_none() => {
                Ok(Attempt::Declined)
            }
            Ok(outcome) => Ok(Attempt::Solved(outcome)),
            Err(Error::OutOfMemory(_) | Error::Limit(_)) if !self.is_forced => Ok(Attempt::Declined),
            Err(error) => Err(error),
        }
    }
}

/// Whether each value asks for more pieces of this kind than the one before, and leaves the other quotas as
/// they are.
fn is_only_growing(kind: usize, values: &[(u64, Vec<Degrees>)], quotas: &[Degrees]) -> bool {
    let fits = |window: &[Degrees]| {
        window[kind].span() == 1
            && (0..quotas.len()).all(|other| other == kind || window[other] == quotas[other])
    };
    values.iter().all(|(_, window)| fits(window))
        && values.is_sorted_by(|a, b| a.1[kind].least < b.1[kind].least)
}
