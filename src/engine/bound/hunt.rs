//! Looks for one placement, a stretch at a time, on all threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Tables, UNITS, Walk, starts};
use crate::algebra::Polynomial;
use crate::engine::orbits::Starts;
use crate::engine::{Found, Listed, Lists};
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::checkpoint::{Task, key};
use crate::run::{Budget, Split};

/// Most hunts end within this many steps, before they are split or use threads.
const GLANCE: usize = 1_000_000;

pub(crate) struct Hunt {
    tables: Arc<Tables>,
    units: Option<Units>,
    /// The first of the units left that no walk has taken.
    next: AtomicUsize,
    /// The walks that are part way through a unit, each with it.
    paused: Mutex<Vec<(Walk, usize)>>,
}

struct Units {
    starts: Starts,
    /// Under a checkpoint, only its shard's, and only those that are not known to be empty.
    left: Vec<usize>,
    task: Option<Task>,
}

impl Units {
    fn of(tables: &Tables, budget: &Budget) -> Result<Self> {
        let starts = starts(tables, UNITS * budget.shards().unwrap_or(1).min(300), budget)?;
        let task = budget.checkpoint().map(|checkpoint| {
            let split = Split::new(Split::HUNT, starts.list.len(), starts.marks());
            checkpoint.task(key(&(&tables.model, Split::HUNT, checkpoint.shard().of())), split)
        });
        let task = task.transpose()?;
        Ok(Self {
            left: task.as_ref().map_or_else(|| (0..starts.list.len()).collect(), Task::left),
            starts,
            task,
        })
    }
}

impl Hunt {
    pub fn new(model: Model, budget: &Budget) -> Result<Self> {
        Ok(Self {
            tables: Arc::new(Tables::of(model, budget)?),
            units: None,
            next: AtomicUsize::new(0),
            paused: Mutex::default(),
        })
    }

    /// Goes on for about so many steps on each thread.
    pub fn pursue(&mut self, patience: usize, budget: &Budget) -> Result<Found> {
        let fresh = || Walk::new(Arc::clone(&self.tables), &[], budget).map(Walk::hunting);
        let Units { starts, left, task } = match &mut self.units {
            Some(units) => units,
            unsplit => {
                let mut walk = fresh()?;
                match walk.advance(GLANCE, budget)? {
                    Listed::Placement => return Ok(Found::Placement(walk.standing().to_vec())),
                    Listed::NoMore => return Ok(Found::Nothing),
                    Listed::NotYet => budget.restart_progress(),
                }
                unsplit.insert(Units::of(&self.tables, budget)?)
            }
        };
        let (found, paused) =
            (OnceLock::<Vec<Slot>>::new(), || self.paused.lock().unwrap_or_else(PoisonError::into_inner));
        budget.team(budget.threads(), left.len(), |budget, _| {
            let resumed = paused().pop();
            let mut is_busy = resumed.is_some();
            let (mut walk, mut unit) = resumed.map_or_else(|| fresh().map(|walk| (walk, 0)), Ok)?;
            let end = walk.steps().saturating_add(patience);
            while found.get().is_none() && walk.steps() < end {
                if !is_busy {
                    let Some(&next) = left.get(self.next.fetch_add(1, Relaxed)) else { break };
                    unit = next;
                    walk.start(&starts.list[unit]);
                }
                let outcome = walk.advance(GLANCE, budget)?;
                is_busy = outcome == Listed::NotYet;
                match outcome {
                    Listed::Placement => _ = found.set(walk.standing().to_vec()),
                    Listed::NoMore => {
                        task.iter().for_each(|task| task.bank(&[unit], Polynomial::ZERO));
                        budget.advance(1.0 / left.len() as f64);
                    }
                    Listed::NotYet => {}
                }
            }
            paused().extend(is_busy.then_some((walk, unit)));
            Ok(())
        })?;
        let is_over = paused().is_empty() && self.next.load(Relaxed) >= left.len();
        Ok(found
            .into_inner()
            .map_or(if is_over { Found::Nothing } else { Found::Undecided }, Found::Placement))
    }
}
