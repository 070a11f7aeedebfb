//! Puts the targets of an optimum to local search, and says how much of a round it gets.

use super::targets::{Objective, TargetValues};
use crate::algebra::Degrees;
use crate::engine::{LocalGoal, LocalSearch, SparseSearch};
use crate::error::{Error, Result};
use crate::model::{Model, Slot};
use crate::problem::Extreme;
use crate::run::Budget;

// These are hand-set.

/// Local search gets a round's steps divided by this, unless the proof is far off.
const DIVISOR: u64 = 8;
/// A proof is far off if it has lasted until a round of the first number of steps, and has not nearly ended. Local search then
/// gets all the round's steps, up to the second number.
const LONG_ROUND_STEPS: u64 = 250_000_000;
const MOST_GENEROUS_STEPS: u64 = 2_500_000_000;
/// It also gets steps for so many passes over the model, so that even a short round gets past the setup of a large model.
const PASSES: u64 = 10;
/// The search for sparse models takes several times a round's steps, so beside it a round counts as this many times as long.
const SPARSE_FACTOR: u64 = 9;

/// Local search, which is set up when it is first needed. By default there is none.
#[derive(Default)]
pub(super) struct Heuristics {
    /// The slots to begin from.
    setup: Option<Vec<Slot>>,
    search: Option<LocalSearch>,
    attempts: usize,
    is_sparse: Option<bool>,
}

impl Heuristics {
    pub fn new(start: Vec<Slot>) -> Self {
        Self { setup: Some(start), ..Self::default() }
    }

    /// The steps of local search for each target, in a round of so many.
    pub fn steps(&mut self, steps: u64, model: &Model, is_nearly_solved: bool) -> u64 {
        let longer = steps.saturating_mul(SPARSE_FACTOR);
        let is_sparse =
            longer >= LONG_ROUND_STEPS && *self.is_sparse.get_or_insert_with(|| SparseSearch::suits(model));
        let steps = if is_sparse { longer } else { steps };
        let generous =
            if steps >= LONG_ROUND_STEPS && !is_nearly_solved { steps.min(MOST_GENEROUS_STEPS) } else { 0 };
        generous.max(steps / DIVISOR).saturating_add(PASSES * model.constraint_size() as u64)
    }

    /// Looks for a placement of this rank or a better one. Each attempt takes another of the rank's windows.
    pub fn search(
        &mut self,
        targets: &TargetValues,
        rank: usize,
        steps: u64,
        budget: &Budget,
    ) -> Result<Option<Vec<Slot>>> {
        let TargetValues { model, objective, extreme, .. } = targets;
        if let Some(start) = self.setup.take() {
            self.search = match LocalSearch::new(model, *extreme == Extreme::Max, &start, budget) {
                Err(Error::OutOfMemory(_)) => None,
                search => Some(search?),
            };
        }
        let windows = targets.windows(rank).unwrap_or_default();
        self.attempts += 1;
        let (Some(window), Some(search)) =
            (windows.get(self.attempts % windows.len().max(1)), &mut self.search)
        else {
            return Ok(None);
        };
        // A better number of pieces is welcome too, and the orbits of a symmetry may not add up to this one.
        let widened = |(own, quota): (&Degrees, Degrees)| match (objective, extreme) {
            (Objective::Pieces, Extreme::Min) => Degrees { least: quota.least, ..*own },
            (Objective::Pieces, Extreme::Max) => Degrees { most: quota.most, ..*own },
            _ => *own,
        };
        let value = targets.value(rank) as usize;
        let misses = model
            .score
            .as_ref()
            .map(|score| if *extreme == Extreme::Max { score.covers.len() - value } else { value });
        let goal = LocalGoal {
            window: window.iter().zip(model.window()).map(widened).collect(),
            most_misses: misses.unwrap_or(0),
        };
        search.search(&goal, steps, budget)
    }
}
