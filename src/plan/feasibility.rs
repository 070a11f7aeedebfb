//! Decides whether a model has a placement, by an algorithm portfolio.
//!
//! No one method is best on all models, so several take turns, each with a limit on its steps: branch and bound, an exact
//! count, backtracking with restarts, for riders a search by prices, for leapers a search by strips and by the linear
//! program, and for mixed armies the SAT solver. The caller raises the limit until one of them decides. The searches resume
//! where they stopped. The count cannot pause, so it begins only once its estimated cost is within reach.

use rand::SeedableRng;

use super::{Planner, Sampler};
use crate::algebra::Random;
use crate::engine::{
    Engine, Enumerator, FeasibilitySearch, Found, FractionalSearch, Listed, Lister, SparseSearch, sat,
};
use crate::error::{Error, Result};
use crate::model::{Model, Part};
use crate::run::Budget;

/// A count is tried once its estimate is at most this many times the limit on steps, because the estimates of
/// counts run high. Hand-set.
const COUNT_COST_ALLOWANCE: f64 = 10.0;
/// The steps that one conflict of the SAT solver is taken to cost. A rough, hand-set value.
const STEPS_PER_SAT_CONFLICT: u64 = 2000;

/// Backtracking with restarts gets the limit on steps divided by this. Hand-set.
const RESTARTS_DIVISOR: u64 = 8;

/// The search by prices is set up once that takes at most so many times the limit on steps. Where it suits, it is
/// mostly the best method, and gets the limit times the second number. Both are hand-set.
const SETUP_ALLOWANCE: u64 = 32;
const FRACTIONAL_FAVOUR: u64 = 16;

/// The search for sparse models gets the limit times this, and is set up once that pays for its setup. Hand-set.
const SPARSE_FAVOUR: u64 = 6;
/// On a long board, one pass of the frontier engine may well settle all the targets. There the search for sparse
/// models waits until it gets so many steps. Hand-set.
const LONG_BOARD_STEPS: u64 = 1_000_000_000;
/// The steps that branch and bound may take to split its search, for each symmetry. A rough, hand-set value.
const SPLIT_STEPS_PER_SYMMETRY: u64 = 20_000_000;

/// The SAT solver joins in for an army of so many kinds, with a conflict for each so many steps, once that gives it the
/// third number of conflicts. It begins afresh in each round. All are hand-set.
const FEWEST_KINDS_FOR_SAT: usize = 3;
const STEPS_FOR_A_CONFLICT: u64 = 10_000;
const FEWEST_CONFLICTS: u64 = 2000;

/// One decision problem, with the state of each method that works on it.
pub(super) struct Portfolio {
    part: Part,
    /// If an engine is forced, only that engine runs.
    engine: Option<Engine>,
    /// The engines that a count may not use, because they are at work on the problem in another way.
    excluded: &'static [Engine],
    /// Branch and bound once it has begun, or the reason why it cannot take the model.
    search: Option<Result<FeasibilitySearch>>,
    /// Why no count can be made, once that is known.
    count_refusal: Option<Error>,
    /// Backtracking with restarts, which takes only models whose constraints are all conflicts.
    lister: Option<Lister>,
    /// The search by prices, once the limit has repaid its setup. The inner `None` says that it does not suit.
    fractional: Option<Option<FractionalSearch>>,
    /// The search for sparse models, likewise.
    sparse: Option<Option<SparseSearch>>,
    /// The method that has decided, if `--verify` must avoid it.
    pub method: Option<&'static str>,
}

/// Separates two sorts of error. The outer one ends the whole question. The inner one says only that this
/// method cannot take the model, which leaves it to the other methods.
fn defer_refusal<T>(result: Result<T>) -> Result<Result<T>> {
    match result {
        Err(error @ (Error::Interrupted | Error::OutOfTime(_) | Error::Input(_))) => Err(error),
        other => Ok(other),
    }
}

impl Portfolio {
    pub fn new(part: Part, engine: Option<Engine>, excluded: &'static [Engine]) -> Self {
        Self {
            part,
            engine,
            excluded,
            search: None,
            count_refusal: None,
            lister: None,
            fractional: None,
            sparse: None,
            method: None,
        }
    }

    /// Works on the problem for about `steps` more steps. The slots of a placement are numbered as in the
    /// model that the part was taken from.
    pub fn run(&mut self, steps: u64, budget: &Budget) -> Result<Found> {
        let model = &self.part.model;
        let found = match self.engine {
            _ if model.is_infeasible() => Found::Nothing,
            Some(Engine::Sat) => sat::find(model, &[], Some(steps / STEPS_PER_SAT_CONFLICT), budget)?,
            Some(Engine::Bound) => self.branch_and_bound(steps, budget)??,
            Some(_) => self.count(budget)?,
            None => self.try_all(steps, budget)?,
        };
        Ok(match found {
            Found::Placement(slots) => {
                Found::Placement(slots.iter().map(|&slot| self.part.origins[slot as usize]).collect())
            }
            other => other,
        })
    }

    fn try_all(&mut self, steps: u64, budget: &Budget) -> Result<Found> {
        // The first turn of branch and bound is short, and mostly decides. Saved units must be claimed at once.
        let first_turn = match (&self.search, budget.checkpoint()) {
            (Some(_), _) => None,
            (None, Some(_)) => self.branch_and_bound(0, budget)?.ok(),
            (None, None) => self.with_search(budget, |search| search.first_turn(budget))?.ok(),
        };
        if let Some(found @ (Found::Placement(_) | Found::Nothing)) = first_turn {
            return Ok(found);
        }
        if let found @ (Found::Placement(_) | Found::Nothing) = self.by_prices(steps, budget)? {
            return Ok(found);
        }
        if let found @ (Found::Placement(_) | Found::Nothing) = self.as_sparse(steps, budget)? {
            self.method = Some(SparseSearch::NAME);
            return Ok(found);
        }
        let searched = if self.waits_for_sparse() {
            Ok(Found::Undecided)
        } else {
            self.branch_and_bound(steps, budget)?
        };
        if let Ok(found @ (Found::Placement(_) | Found::Nothing)) = searched {
            return Ok(found);
        }
        let allowance = COUNT_COST_ALLOWANCE * steps as f64;
        if self.count_refusal.is_none() && self.count_cost(allowance, budget)? <= allowance {
            match defer_refusal(self.count(budget))? {
                Ok(found) => return Ok(found),
                Err(error) => self.count_refusal = Some(error),
            }
        }
        if !self.part.model.has_only_conflicts() {
            return searched;
        }
        if let found @ (Found::Placement(_) | Found::Nothing) = self.by_solver(steps, budget)? {
            self.method = Some(Engine::Sat.name());
            return Ok(found);
        }
        // The lister is taken out while it runs, so that its state is dropped after an error.
        let mut lister = self.lister.take().unwrap_or_else(|| Lister::new(self.part.model.clone(), &[]));
        while lister.steps() < steps / RESTARTS_DIVISOR {
            match lister.advance(budget)? {
                Listed::Placement => return Ok(Found::Placement(lister.placement().to_vec())),
                Listed::NoMore => return Ok(Found::Nothing),
                Listed::NotYet => {}
            }
        }
        self.lister = Some(lister);
        Ok(Found::Undecided)
    }

    fn by_solver(&self, steps: u64, budget: &Budget) -> Result<Found> {
        let (model, conflicts) = (&self.part.model, steps / STEPS_FOR_A_CONFLICT);
        if conflicts < FEWEST_CONFLICTS
            || model.kinds().len() < FEWEST_KINDS_FOR_SAT
            || Engine::Sat.check().is_err()
        {
            return Ok(Found::Undecided);
        }
        Ok(defer_refusal(sat::find(model, &[], Some(conflicts), budget))?.unwrap_or(Found::Undecided))
    }

    fn by_prices(&mut self, steps: u64, budget: &Budget) -> Result<Found> {
        let model = &self.part.model;
        if self.fractional.is_none() && steps >= FractionalSearch::setup_steps(model) / SETUP_ALLOWANCE {
            self.fractional = Some(FractionalSearch::new(model));
        }
        let Some(Some(search)) = &mut self.fractional else { return Ok(Found::Undecided) };
        search.run(FRACTIONAL_FAVOUR.saturating_mul(steps), budget)
    }

    fn as_sparse(&mut self, steps: u64, budget: &Budget) -> Result<Found> {
        let (model, steps) = (&self.part.model, SPARSE_FAVOUR.saturating_mul(steps));
        let is_left_to_pass = || steps < LONG_BOARD_STEPS && SparseSearch::is_long(model);
        if self.sparse.is_none() && (matches!(self.fractional, Some(Some(_))) || !SparseSearch::suits(model))
        {
            self.sparse = Some(None);
        } else if self.sparse.is_none() && steps >= SparseSearch::setup_steps(model) && !is_left_to_pass() {
            self.sparse = Some(SparseSearch::new(model, budget)?);
        }
        let Some(Some(search)) = &mut self.sparse else { return Ok(Found::Undecided) };
        search.run(steps, budget)
    }

    /// Whether the search for sparse models is yet to be set up, or to take about the steps that a split into units would.
    fn waits_for_sparse(&self) -> bool {
        let split_steps = SPLIT_STEPS_PER_SYMMETRY * (1 + self.part.model.symmetries.len() as u64);
        self.sparse.as_ref().is_none_or(|search| {
            search.as_ref().and_then(SparseSearch::steps).is_some_and(|steps| steps < split_steps)
        })
    }

    /// The estimated cost of a count. With a larger `allowance`, the planner spends more on a good estimate.
    fn count_cost(&mut self, allowance: f64, budget: &Budget) -> Result<f64> {
        let quiet = budget.without_remarks();
        let planner = Planner::new(&quiet, None, false).for_drawing().against(self.excluded, allowance);
        let plan = defer_refusal(planner.plan(&self.part.model, &[]))?;
        Ok(plan
            .map_err(|refusal| self.count_refusal = Some(refusal))
            .map_or(f64::INFINITY, |plan| plan.cost()))
    }

    /// The inner error says why branch and bound cannot take the model.
    fn branch_and_bound(&mut self, steps: u64, budget: &Budget) -> Result<Result<Found>> {
        self.with_search(budget, |search| search.run(steps, budget))
    }

    fn with_search(
        &mut self,
        budget: &Budget,
        work: impl FnOnce(&mut FeasibilitySearch) -> Result<Found>,
    ) -> Result<Result<Found>> {
        let search = match &mut self.search {
            Some(search) => search,
            none => none.insert(defer_refusal(FeasibilitySearch::new(self.part.model.clone(), budget))?),
        };
        search.as_mut().map_or_else(|refusal| Ok(Err(refusal.clone())), |search| defer_refusal(work(search)))
    }

    /// Decides by an exact count. If there are placements, the sampler draws one of them.
    fn count(&self, budget: &Budget) -> Result<Found> {
        let model: &Model = &self.part.model;
        let mut sampler =
            Sampler::new(model.keeping(model.slots().collect()), self.engine, &budget.without_remarks());
        sampler.check_plan()?;
        Ok(sampler.draw(1, &mut Random::seed_from_u64(0))?.pop().map_or(Found::Nothing, Found::Placement))
    }
}
