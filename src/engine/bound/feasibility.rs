//! Decides whether a model has a placement, by branch and bound on all threads.
//!
//! The caller grants a number of steps at a time, so that it can alternate this search with others. A
//! checkpoint records the units that have no placement.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::depth_first::DepthFirst;
use super::split::{DEFAULT_UNITS, starts};
use super::tables::Tables;
use crate::engine::orbits::Starts;
use crate::engine::{Enumerator, Found, Listed};
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::checkpoint::{Task, key};
use crate::run::{Budget, Split};

/// A thread searches for so many steps, about a millisecond, before it looks whether another has succeeded.
/// Most searches end within their first turn, which is taken before any split into units.
const STEPS_PER_TURN: u64 = 1_000_000;
/// The number of units grows with the shards up to so many. Saved searches depend on the value.
const MOST_SHARDS: usize = 300;

pub(crate) struct FeasibilitySearch {
    tables: Arc<Tables>,
    /// Whether a first turn has failed to decide. Until then there are no units.
    has_had_first_turn: bool,
    units: Option<Units>,
    /// The index in [`Units::left`] of the first unit that no thread has taken.
    next: AtomicUsize,
    /// The searches that are part way through a unit, each with the number of its unit.
    paused: Mutex<Vec<(DepthFirst, usize)>>,
}

struct Units {
    starts: Starts,
    /// The units to search. Under a checkpoint, these are the units of its shard that are not known to be
    /// empty.
    left: Vec<usize>,
    /// Whether each unit has since been searched to its end. Nothing else may show that there is no
    /// placement.
    is_empty: Vec<AtomicBool>,
    task: Option<Task>,
}

impl Units {
    fn of(tables: &Tables, budget: &Budget) -> Result<Self> {
        let starts = starts(tables, DEFAULT_UNITS * budget.shards().unwrap_or(1).min(MOST_SHARDS), budget)?;
        let task = budget.checkpoint().map(|checkpoint| {
            let split = Split::new(Split::FEASIBILITY_SEARCH, starts.list.len(), starts.marks());
            checkpoint
                .task(key(&[&tables.model, &Split::FEASIBILITY_SEARCH, &checkpoint.shard().of()]), split)
        });
        let task = task.transpose()?;
        Ok(Self {
            left: task.as_ref().map_or_else(|| (0..starts.list.len()).collect(), Task::left),
            is_empty: starts.list.iter().map(|_| AtomicBool::new(false)).collect(),
            starts,
            task,
        })
    }
}

impl FeasibilitySearch {
    pub fn new(model: Model, budget: &Budget) -> Result<Self> {
        Ok(Self {
            tables: Arc::new(Tables::of(model, budget)?),
            has_had_first_turn: false,
            units: None,
            next: AtomicUsize::new(0),
            paused: Mutex::default(),
        })
    }

    /// A short search from the root, which needs no split into units.
    pub fn first_turn(&mut self, budget: &Budget) -> Result<Found> {
        let mut search = DepthFirst::new(Arc::clone(&self.tables), &[], budget)?.for_feasibility();
        Ok(match search.advance(STEPS_PER_TURN, budget)? {
            Listed::Placement => Found::Placement(search.placement().to_vec()),
            Listed::NoMore => Found::Nothing,
            Listed::NotYet => {
                self.has_had_first_turn = true;
                Found::Undecided
            }
        })
    }

    /// Searches on for about `step_limit` steps on each thread.
    pub fn run(&mut self, step_limit: u64, budget: &Budget) -> Result<Found> {
        if !self.has_had_first_turn
            && let decided @ (Found::Placement(_) | Found::Nothing) = self.first_turn(budget)?
        {
            return Ok(decided);
        }
        let fresh =
            || DepthFirst::new(Arc::clone(&self.tables), &[], budget).map(DepthFirst::for_feasibility);
        let Units { starts, left, is_empty, task } = match &mut self.units {
            Some(units) => units,
            unsplit => {
                budget.restart_progress();
                unsplit.insert(Units::of(&self.tables, budget)?)
            }
        };
        let (found, paused) =
            (OnceLock::<Vec<Slot>>::new(), || self.paused.lock().unwrap_or_else(PoisonError::into_inner));
        // A search that fails, as for want of memory, drops its unit. So the units are gone through again.
        if paused().is_empty() && self.next.load(Relaxed) >= left.len() {
            self.next.store(0, Relaxed);
        }
        budget.team(budget.threads(), left.len(), |budget, _| {
            let resumed = paused().pop();
            let mut is_busy = resumed.is_some();
            let (mut search, mut unit) = resumed.map_or_else(|| fresh().map(|search| (search, 0)), Ok)?;
            let end = search.steps().saturating_add(step_limit);
            while found.get().is_none() && search.steps() < end {
                if !is_busy {
                    let Some(&next) = left.get(self.next.fetch_add(1, Relaxed)) else { break };
                    if is_empty[next].load(Relaxed) {
                        continue;
                    }
                    unit = next;
                    search.start(&starts.list[unit]);
                }
                let outcome = search.advance(STEPS_PER_TURN, budget)?;
                is_busy = outcome == Listed::NotYet;
                match outcome {
                    Listed::Placement => _ = found.set(search.placement().to_vec()),
                    Listed::NoMore => {
                        is_empty[unit].store(true, Relaxed);
                        task.iter().for_each(|task| task.mark_empty(unit));
                        budget.advance(1.0 / left.len() as f64);
                    }
                    Listed::NotYet => {}
                }
            }
            paused().extend(is_busy.then_some((search, unit)));
            Ok(())
        })?;
        let is_over = left.iter().all(|&unit| is_empty[unit].load(Relaxed));
        Ok(found
            .into_inner()
            .map_or(if is_over { Found::Nothing } else { Found::Undecided }, Found::Placement))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Counted, compile};
    use crate::problem::{Problem, Rule};

    #[test]
    fn units_that_fail_are_searched_again() {
        // OEIS A002564: one class of covers.
        let problem = Problem::parse("11x11", "5 queens").unwrap().with_rules(&[Rule::Cover]);
        let (budget, cancelled) = (Budget::default(), Budget::default());
        let mut feasibility =
            FeasibilitySearch::new(compile(&problem, Counted::EveryKind, &budget).unwrap().model, &budget)
                .unwrap();
        feasibility.units = Some(Units::of(&feasibility.tables, &budget).unwrap());
        feasibility.has_had_first_turn = true;
        cancelled.cancel();
        let _ = feasibility.run(u64::MAX, &cancelled);
        // As if every unit had been taken by a search that failed.
        feasibility.next.store(usize::MAX / 2, Relaxed);
        assert!(matches!(feasibility.run(u64::MAX, &budget), Ok(Found::Placement(_))));
    }
}
