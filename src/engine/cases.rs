//! A search for one placement that is split into numbered cases.
//!
//! The cases are units of work, so they get threads, progress, checkpoints, shards and an estimate from here. The
//! caller grants a number of steps at a time. A case that outlasts a whole grant begins again under a later one.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::Found;
use crate::algebra::Polynomial;
use crate::error::{Error, Result};
use crate::model::Slot;
use crate::run::checkpoint::{Task, key};
use crate::run::{Budget, Poller, Split, Work};

/// Cases that together have a placement exactly if the problem has one.
pub(crate) trait Cases: Send + Sync {
    fn len(&self) -> usize;

    /// The name of the method, and numbers that stand for its cases. A checkpoint tells splits apart by them.
    fn marks(&self) -> (&'static str, Vec<u64>);

    /// Returns `Ok` if the case has no placement.
    fn refute(&self, case: usize, meter: &mut Meter) -> Result<(), Halt>;
}

/// Why the search of a case has ended early.
pub(crate) enum Halt {
    Found(Vec<Slot>),
    OutOfSteps,
    Failed(Error),
}

/// Counts the steps of one thread, of about a nanosecond each.
pub(crate) struct Meter<'a> {
    poller: Poller<'a>,
    spent: u64,
    limit: u64,
    /// Set once another thread has a placement.
    found: &'a OnceLock<Vec<Slot>>,
}

impl Meter<'_> {
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Halt> {
        self.spent = self.spent.saturating_add(steps as u64);
        self.poller.record(steps).map_err(Halt::Failed)?;
        if self.spent > self.limit || self.found.get().is_some() { Err(Halt::OutOfSteps) } else { Ok(()) }
    }
}

pub(crate) struct CaseSearch {
    cases: Box<dyn Cases>,
    /// The cases that are not refuted, in the order of their next turns. Under a shard, only its own.
    open: Vec<usize>,
    /// The number of cases, or of the shard's own.
    all: usize,
    task: Option<Task>,
    /// The share of the cases that the last call of [`Self::run`] refuted.
    pub last_progress: f64,
}

impl CaseSearch {
    /// `problem` is called for a key that tells the decision problem from all others, if there is a checkpoint.
    pub fn new(cases: Box<dyn Cases>, problem: impl FnOnce() -> String, budget: &Budget) -> Result<Self> {
        let task = budget.checkpoint().map(|checkpoint| {
            let (method, marks) = cases.marks();
            let split = Split::new(Split::FEASIBILITY_SEARCH, cases.len(), marks);
            checkpoint.task(key(&[&problem().as_str(), &method, &checkpoint.shard().of()]), split)
        });
        let task = task.transpose()?;
        Ok(Self {
            open: task.as_ref().map_or_else(|| (0..cases.len()).collect(), Task::left),
            all: task.as_ref().map_or(cases.len(), Task::len),
            cases,
            task,
            last_progress: 0.0,
        })
    }

    /// The share of the cases that are refuted.
    fn progress(&self) -> f64 {
        1.0 - self.open.len() as f64 / self.all.max(1) as f64
    }

    /// Searches on for about so many steps on each thread.
    pub fn run(&mut self, steps: u64, budget: &Budget) -> Result<Found> {
        let is_refuted: Vec<AtomicBool> = self.open.iter().map(|_| AtomicBool::new(false)).collect();
        let (found, taken) = (OnceLock::new(), AtomicUsize::new(0));
        budget.restart_progress();
        budget.advance(self.progress());
        let outcome = budget.team(budget.threads(), self.open.len(), |budget, queue| {
            let mut meter = Meter { poller: Poller::new(budget), spent: 0, limit: 0, found: &found };
            for place in queue {
                taken.fetch_max(place + 1, Relaxed);
                meter.limit = meter.spent.saturating_add(steps);
                match self.cases.refute(self.open[place], &mut meter) {
                    Ok(()) => {
                        is_refuted[place].store(true, Relaxed);
                        self.task.iter().for_each(|task| task.mark_empty(self.open[place]));
                        budget.advance(1.0 / self.all as f64);
                    }
                    Err(Halt::Found(slots)) => _ = found.set(slots),
                    Err(Halt::OutOfSteps) => {}
                    Err(Halt::Failed(error)) => return Err(error),
                }
                if meter.spent >= steps || found.get().is_some() {
                    break;
                }
            }
            Ok(())
        });
        let (taken, before) = (taken.into_inner(), self.progress());
        let places = (taken..self.open.len()).chain(0..taken);
        self.open =
            places.filter(|&place| !is_refuted[place].load(Relaxed)).map(|at| self.open[at]).collect();
        self.last_progress = self.progress() - before;
        match found.into_inner() {
            Some(slots) => Ok(Found::Placement(slots)),
            None => outcome.map(|_| if self.open.is_empty() { Found::Nothing } else { Found::Undecided }),
        }
    }

    /// Times a sample of the cases, for the budget's estimate.
    pub fn sample(&self, budget: &Budget) -> Result<()> {
        let work = Work { units: self.cases.len(), threads: budget.threads(), weight: 1.0 };
        let identify = || unreachable!("an estimate has no checkpoint");
        let timed = budget.sum(work, identify, &|cases, budget, share| {
            let found = &OnceLock::new();
            let mut meter = Meter { poller: Poller::new(budget), spent: 0, limit: u64::MAX, found };
            for case in cases {
                if let Err(Halt::Failed(error)) = self.cases.refute(case, &mut meter) {
                    return Err(error);
                }
                share.add_finished(|| Ok(Polynomial::ZERO))?;
            }
            Ok(Polynomial::ZERO)
        });
        timed.map(drop)
    }
}
