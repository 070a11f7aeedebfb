//! Looks for one placement, a stretch at a time, on all threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Tables, UNITS, Walk, starts};
use crate::engine::orbits::Starts;
use crate::engine::{Found, Listed, Lists};
use crate::error::Result;
use crate::model::{Model, Slot};
use crate::run::Budget;

/// Most hunts end within this many steps, before they are split or use threads.
const GLANCE: usize = 1_000_000;

pub(crate) struct Hunt {
    tables: Arc<Tables>,
    starts: Option<Starts>,
    /// The first unit that no walk has taken.
    next: AtomicUsize,
    /// The walks that are part way through a unit.
    paused: Mutex<Vec<Walk>>,
}

impl Hunt {
    pub fn new(model: Model, budget: &Budget) -> Result<Self> {
        Ok(Self {
            tables: Arc::new(Tables::of(model, budget)?),
            starts: None,
            next: AtomicUsize::new(0),
            paused: Mutex::default(),
        })
    }

    /// Goes on for about so many steps on each thread.
    pub fn pursue(&mut self, patience: usize, budget: &Budget) -> Result<Found> {
        let fresh = || Walk::new(Arc::clone(&self.tables), &[], budget).map(Walk::hunting);
        let starts = match &mut self.starts {
            Some(starts) => starts,
            unsplit => {
                let mut walk = fresh()?;
                match walk.advance(GLANCE, budget)? {
                    Listed::Placement => return Ok(Found::Placement(walk.standing().to_vec())),
                    Listed::NoMore => return Ok(Found::Nothing),
                    Listed::NotYet => budget.restart_progress(),
                }
                unsplit.insert(starts(&self.tables, UNITS, budget)?)
            }
        };
        let (found, paused) =
            (OnceLock::<Vec<Slot>>::new(), || self.paused.lock().unwrap_or_else(PoisonError::into_inner));
        budget.team(budget.threads(), starts.list.len(), |budget, _| {
            let resumed = paused().pop();
            let (mut is_busy, mut walk) = (resumed.is_some(), resumed.map_or_else(fresh, Ok)?);
            let end = walk.steps().saturating_add(patience);
            while found.get().is_none() && walk.steps() < end {
                if !is_busy {
                    let Some(start) = starts.list.get(self.next.fetch_add(1, Relaxed)) else { break };
                    walk.start(start);
                }
                let outcome = walk.advance(GLANCE, budget)?;
                is_busy = outcome == Listed::NotYet;
                match outcome {
                    Listed::Placement => _ = found.set(walk.standing().to_vec()),
                    Listed::NoMore => budget.advance(1.0 / starts.list.len() as f64),
                    Listed::NotYet => {}
                }
            }
            paused().extend(is_busy.then_some(walk));
            Ok(())
        })?;
        let is_over = paused().is_empty() && self.next.load(Relaxed) >= starts.list.len();
        Ok(found
            .into_inner()
            .map_or(if is_over { Found::Nothing } else { Found::Undecided }, Found::Placement))
    }
}
