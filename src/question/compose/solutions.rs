//! Looks for the solutions that have some clues.
//!
//! Backtracking goes first. If it takes long, a count, local search and the SAT solver get turns of about the same length.
//! One that fails leaves the question to the others. Turns are measured in steps, so the outcome depends on no clock.

use crate::algebra::Degrees;
use crate::engine::{Found, Listed, find_locally, lister, sat};
use crate::error::Result;
use crate::model::{Conflicts, Model, Part, Slot};
use crate::plan::Planner;
use crate::run::Budget;

/// The other methods first get a turn after so many steps of backtracking, and a brief search ends there. Like the next
/// three constants, it is hand-set. Under test the turns are short, so that small problems reach the other methods.
const FIRST_TURN_STEPS: u64 = if cfg!(test) { 100 } else { 3_500_000 };
/// Each turn of backtracking is this many times as long as all that went before.
const GROWTH: u64 = 4;
/// A count may take this many of its steps for each step of backtracking, whose steps are slower.
const COUNT_STEPS_A_STEP: f64 = 30.0;
/// The SAT solver gets one conflict for so many steps of backtracking.
const STEPS_A_CONFLICT: u64 = 20_000;

/// The placements of a model in which every kind is counted. A solution lists its slots in ascending order.
pub(super) struct Solutions<'a> {
    pub model: &'a Model,
    conflicts: Conflicts<'a>,
    pub budget: &'a Budget,
}

/// How much a search must find out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    /// A solution, if the first turn of backtracking finds one.
    Brief,
    /// Whether there is a solution. One that is only known to exist is returned with no slots.
    Existence,
    Solution,
}

impl<'a> Solutions<'a> {
    pub fn of(model: &'a Model, budget: &'a Budget) -> Self {
        Self { model, conflicts: Conflicts::of(model), budget }
    }

    /// Whether a slot conflicts with none of these clues.
    pub fn may_join(&self, clues: &[Slot], slot: Slot) -> bool {
        clues.iter().all(|&clue| !self.conflicts.conflict(clue, slot))
    }

    /// What is left to place beside the clues, unless it is plain that nothing completes them.
    pub fn rest(&self, clues: &[Slot]) -> Option<Part> {
        self.model.placing(clues).filter(|rest| !rest.model.is_infeasible())
    }

    /// The solution that has the clues and these slots of their rest.
    pub fn completed(clues: &[Slot], rest: &Part, slots: &[Slot]) -> Vec<Slot> {
        let mut solution = Vec::from_iter(slots.iter().map(|&slot| rest.origins[slot as usize]));
        solution.extend(clues);
        solution.sort_unstable();
        solution
    }

    /// A solution with these clues, if a short search decides that.
    pub fn briefly(&self, clues: &[Slot]) -> Result<Found> {
        self.search(clues, self.rest(clues), None, Wanted::Brief)
    }

    /// Whether some solution has the clues and lacks one slot.
    pub fn exists_without(&self, clues: &[Slot], lacked: Slot) -> Result<bool> {
        let rest = self.rest(clues).map(|rest| {
            let kept = rest.model.slots().filter(|&slot| rest.origins[slot as usize] != lacked);
            let mut part = rest.model.keeping(kept.collect());
            part.origins.iter_mut().for_each(|slot| *slot = rest.origins[*slot as usize]);
            part
        });
        Ok(self.search(clues, rest, None, Wanted::Existence)? != Found::Nothing)
    }

    /// A solution with these clues, other than one that is `known` to have them.
    pub fn find(&self, clues: &[Slot], known: Option<&[Slot]>) -> Result<Option<Vec<Slot>>> {
        let found = self.search(clues, self.rest(clues), known, Wanted::Solution)?;
        Ok(if let Found::Placement(solution) = found { Some(solution) } else { None })
    }

    /// The solution with these clues, if there is exactly one.
    pub fn only(&self, clues: &[Slot]) -> Result<Option<Vec<Slot>>> {
        let Some(first) = self.find(clues, None)? else { return Ok(None) };
        let second = self.search(clues, self.rest(clues), Some(&first), Wanted::Existence)?;
        Ok((second == Found::Nothing).then_some(first))
    }

    /// Looks for a solution that completes the clues within `rest`, other than one that is `known` to do so.
    fn search(
        &self,
        clues: &[Slot],
        rest: Option<Part>,
        known: Option<&[Slot]>,
        wanted: Wanted,
    ) -> Result<Found> {
        self.budget.check()?;
        let Some(rest) = rest.filter(|rest| !rest.model.is_infeasible()) else { return Ok(Found::Nothing) };
        let (model, budget) = (&rest.model, &self.budget.without_remarks());
        let if_new = |slots: &[Slot]| {
            Some(Self::completed(clues, &rest, slots))
                .filter(|found| Some(&found[..]) != known)
                .map(Found::Placement)
        };
        if model.len() == 0 {
            let holds = Degrees::admit(&model.window(), &model.powers(&[])) && model.others_hold(|_| false);
            return Ok(if_new(&[]).filter(|_| holds).unwrap_or(Found::Nothing));
        }
        let (mut search, mut turn_ends, mut is_counted) =
            (lister(model.clone(), &[], budget)?, FIRST_TURN_STEPS, false);
        loop {
            match search.advance(budget)? {
                Listed::Placement => {
                    if let Some(found) = if_new(search.placement()) {
                        return Ok(found);
                    }
                }
                Listed::NoMore => return Ok(Found::Nothing),
                Listed::NotYet => {}
            }
            let steps = search.steps();
            if steps < turn_ends {
                continue;
            } else if wanted == Wanted::Brief {
                return Ok(Found::Undecided);
            }
            turn_ends = steps.saturating_mul(GROWTH);
            if !is_counted && let Some(count) = count_within(model, COUNT_STEPS_A_STEP * steps as f64, budget)
            {
                if count == u8::from(known.is_some()).into() {
                    return Ok(Found::Nothing);
                } else if wanted == Wanted::Existence {
                    return Ok(Found::Placement(Vec::new()));
                }
                is_counted = true;
            }
            if wanted == Wanted::Solution
                && let Some(found) =
                    find_locally(model, &[], steps, budget).ok().flatten().and_then(|slots| if_new(&slots))
            {
                return Ok(found);
            }
            // A build without the solver gives an error here, and goes on without it.
            match sat::find(model, &[], Some(steps / STEPS_A_CONFLICT), budget) {
                Ok(Found::Nothing) => return Ok(Found::Nothing),
                Ok(Found::Placement(slots)) if let Some(found) = if_new(&slots) => return Ok(found),
                _ => budget.check()?,
            }
        }
    }
}

/// The number of placements, if some plan finds it in so many steps and within the budget.
fn count_within(model: &Model, steps: f64, budget: &Budget) -> Option<num_bigint::BigUint> {
    let plan = Planner::new(budget, None, false)
        .for_checkpoint()
        .without_enumeration(steps)
        .plan(model, &[])
        .ok()?;
    Some((plan.cost() <= steps).then(|| plan.execute(budget))?.ok()?.total())
}
